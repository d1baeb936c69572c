use bevy::{math::DVec3, prelude::*, time::TimeUpdateStrategy};
use bevy_sluice_core::testing::*;
use bevy_sluice_water::*;
use big_space::prelude::*;

use crate::*;

fn beach() -> impl Bundle {
    terrain(Vec2::ZERO, 128, |place| 0.06 * (place.x - 100.0))
}

fn coast() -> App {
    let mut app = app(WaterPlugin);
    app.insert_resource(WaterWeather::NATURAL);
    app.world_mut().spawn(beach());
    app.world_mut().spawn((
        WaveZone::circle(10.0, 0.5),
        Transform::from_xyz(-60.0, 0.0, 60.0),
    ));
    in_wind(app, WaterBody::sea(), 12.0)
}

/// The heights along a line of the whole world, from the open sea up the beach.
fn transect(app: &mut App) -> Vec<f32> {
    let origin = app.world().resource::<WorldOrigin>().offset();
    let places =
        (-30..30).map(|step| (DVec3::new(3.5 * f64::from(step), 0.0, 60.0) - origin).as_vec3());
    ask(app, |water| {
        places
            .map(|place| water.sample(place).unwrap().height + origin.y as f32)
            .collect()
    })
}

#[track_caller]
fn assert_same_sea(ours: &mut App, theirs: &mut App) {
    for (ours, theirs) in transect(ours).into_iter().zip(transect(theirs)) {
        assert_near(ours, theirs, 0.001);
    }
}

#[test]
fn a_shift_of_the_origin_moves_the_surface_by_under_a_millimetre() {
    let [mut shifted, mut still] = [coast(), coast()];
    for by in [
        Vec3::X * 1024.0,
        vec3(-777.7, 0.0, 777.7),
        vec3(0.0, 13.3, -777.7),
    ] {
        ShiftOrigin(by).apply(shifted.world_mut());
        for ticks in [0, 1, 400] {
            run_ticks(&mut shifted, ticks);
            run_ticks(&mut still, ticks);
            assert_same_sea(&mut shifted, &mut still);
        }
    }
}

#[test]
fn a_snapshot_brings_back_the_origin_of_its_time() {
    let [mut saved, mut fresh] = [coast(), coast()];
    for app in [&mut saved, &mut fresh] {
        let world = app.world_mut();
        let sea = world
            .query_filtered::<Entity, With<WaterBody>>()
            .single(world)
            .unwrap();
        world.entity_mut(sea).insert(Name::new("sea"));
    }
    ShiftOrigin(vec3(777.7, 0.0, 50.0)).apply(saved.world_mut());
    run_ticks(&mut saved, 50);
    Snapshot::capture(saved.world_mut())
        .unwrap()
        .restore(fresh.world_mut())
        .unwrap();
    run_ticks(&mut saved, 1);
    run_ticks(&mut fresh, 1);
    assert_eq!(
        saved.world().resource::<WorldOrigin>(),
        fresh.world().resource::<WorldOrigin>()
    );
    assert_same_sea(&mut saved, &mut fresh);
}

#[test]
fn the_sea_stays_put_as_big_space_moves_its_origin() {
    fn follow_big_space(mut commands: Commands, grid: Single<&Grid, With<BigSpace>>) {
        commands.queue(FollowOrigin(
            grid.cell_to_float(&grid.local_floating_origin().cell()),
        ));
    }
    let mut floating = App::new();
    floating
        .add_plugins((
            MinimalPlugins,
            AssetPlugin::default(),
            big_space::plugin::BigSpaceMinimalPlugins,
            WaterPlugin,
        ))
        .add_systems(
            PostUpdate,
            follow_big_space.after(TransformSystems::Propagate),
        )
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(0))
        .insert_resource(WaterWind::new(12.0, 0.0));
    floating.finish();
    let world = floating.world_mut();
    let space = world.spawn(BigSpaceRootBundle::default()).id();
    let [player, ..] = [
        world.spawn(FloatingOrigin).id(),
        world.spawn(WaterBody::sea()).id(),
        world.spawn(beach()).id(),
    ]
    .map(|entity| {
        world
            .entity_mut(entity)
            .insert((CellCoord::default(), ChildOf(space)))
            .id()
    });
    floating.update();
    let mut still = app(WaterPlugin);
    still
        .insert_resource(WaterWind::new(12.0, 0.0))
        .world_mut()
        .spawn(beach());
    still.world_mut().spawn(WaterBody::sea());

    for _ in 0..2 {
        floating
            .world_mut()
            .entity_mut(player)
            .insert(Transform::from_xyz(1500.0, 0.0, 0.0));
        for ticks in [1, 100] {
            run_ticks(&mut floating, ticks);
            run_ticks(&mut still, ticks);
            assert_same_sea(&mut floating, &mut still);
        }
    }
    assert_eq!(
        floating.world().resource::<WorldOrigin>().offset().x,
        4000.0
    );
}
