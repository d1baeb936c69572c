use bevy::{math::ops, prelude::*};
use bevy_sluice_core::testing::*;
use bevy_sluice_water::*;

use crate::*;

/// A plane that rises toward +X by `slope`, through sea level at X 0, under a parent that carries the mark.
fn spawn_beach(app: &mut App, slope: f32, length: f32) -> Entity {
    let mesh = Mesh3d(
        app.world_mut()
            .add_asset(Plane3d::new(Vec3::Y, vec2(length, 40.0))),
    );
    app.world_mut()
        .spawn((
            WaterBed,
            Transform::from_rotation(Quat::from_rotation_z(ops::atan(slope))),
        ))
        .with_child(mesh)
        .id()
}

/// A sea whose breakers are all there is to it, with a period of 8 s.
fn surf_on(slope: f32, length: f32, wind_speed: f32) -> App {
    let mut profile = WaterKind::Ocean.profile();
    (profile.surf_period, profile.wave_energy, profile.surf) = (8.0, 0.25, 4.0);
    let mut app = app(WaterPlugin);
    spawn_beach(&mut app, slope, length);
    let body = WaterBody::sea().with_profile(app.world_mut().add_asset(profile));
    app.insert_resource(WaterWind::new(wind_speed, 0.0))
        .world_mut()
        .spawn(body);
    app
}

/// The heights at each X, ten times a second for 64 s.
fn record<const N: usize>(app: &mut App, places: [f32; N]) -> Vec<[f32; N]> {
    let moment = |_| {
        run_frame(app, 6);
        ask(app, |water| {
            places.map(|x| water.sample(Vec3::X * x).unwrap().height)
        })
    };
    (0..640).map(moment).collect()
}

fn range(heights: impl Iterator<Item = f32> + Clone) -> f32 {
    heights.clone().fold(f32::MIN, f32::max) - heights.fold(f32::MAX, f32::min)
}

#[test]
fn depth_is_measured_to_marked_terrain_and_follows_it() {
    let mut app = app_with(WaterBody::sea(), 0.0);
    let beach = spawn_beach(&mut app, 0.1, 100.0);
    let post = Mesh3d(app.world_mut().add_asset(Cuboid::new(2.0, 20.0, 2.0)));
    app.world_mut()
        .spawn((post, Transform::from_xyz(-30.0, 0.0, 0.0)));
    let depths = |app: &mut App| {
        run_ticks(app, 120);
        Vec2::from([-30.0, 10.0].map(|x| sample(app, x, 0.3).unwrap().depth))
    };
    assert!(depths(&mut app).abs_diff_eq(vec2(3.0, -1.0), 0.001));
    app.world_mut()
        .get_mut::<Transform>(beach)
        .unwrap()
        .translation
        .y = -2.0;
    assert!(depths(&mut app).abs_diff_eq(vec2(5.0, 1.0), 0.001));
    app.world_mut().despawn(beach);
    assert_eq!(depths(&mut app), Vec2::splat(1000.0));
}

#[test]
fn breakers_run_shoreward_and_shorten_by_the_dispersion_relation() {
    // Each in a wind whose surf reaches that depth.
    for (depth, wind_speed, expected) in [
        (10.0, 15.0, 70.9),
        (5.0, 10.0, 53.1),
        (2.0, 6.0, 34.7),
        (1.0, 4.0, 24.8),
    ] {
        let mut app = surf_on(0.025, 450.0, wind_speed);
        // How far the 8 s part of the motion lags over 4 m.
        let heights = record(&mut app, [-2.0, 2.0].map(|offset| offset - depth / 0.025));
        let [seaward, shoreward] = [0, 1].map(|place| {
            let turned = |(moment, heights): (usize, &[f32; 2])| {
                Vec2::from_angle(moment as f32 / 80.0 * std::f32::consts::TAU) * heights[place]
            };
            heights.iter().enumerate().map(turned).sum::<Vec2>()
        });
        let length = 4.0 * std::f32::consts::TAU / seaward.angle_to(shoreward);
        assert!(
            (length / expected - 1.0).abs() < 0.1,
            "{length} m long in {depth} m"
        );
    }
}

#[test]
fn a_wave_grows_until_it_breaks_near_078_of_the_depth() {
    let heights = record(
        &mut surf_on(0.025, 250.0, 8.0),
        [-200.0, -100.0, -60.0, -48.0],
    );
    let mean_height = |place: usize| {
        heights
            .chunks(80)
            .map(|wave| range(wave.iter().map(move |heights| heights[place])))
            .sum::<f32>()
            / 8.0
    };
    let [deep, shoaled, broken, spent] = [0, 1, 2, 3].map(mean_height);
    assert!(
        shoaled > deep,
        "{deep} m offshore and {shoaled} m further in"
    );
    for (height, depth) in [(broken, 1.5), (spent, 1.2)] {
        assert!(
            (0.7..0.88).contains(&(height / depth)),
            "{height} m high in {depth} m"
        );
    }
}

#[test]
fn a_cliff_has_no_surf() {
    let swash = |slope| {
        range(
            record(&mut surf_on(slope, 100.0, 8.0), [0.0])
                .iter()
                .map(|heights| heights[0]),
        )
    };
    assert!(swash(0.05) > 0.15);
    assert!(swash(2.0) < 0.01);
}

#[test]
fn a_sea_that_has_risen_has_the_surf_of_one_that_started_there() {
    let [risen, fresh] = [0.0, 2.1].map(|first_level| {
        let mut app = app_with(
            (WaterBody::sea(), Transform::from_xyz(0.0, first_level, 0.0)),
            7.0,
        );
        spawn_beach(&mut app, 0.05, 100.0);
        run_ticks(&mut app, 1);
        let world = app.world_mut();
        world
            .query_filtered::<&mut Transform, With<WaterBody>>()
            .single_mut(world)
            .unwrap()
            .translation
            .y = 2.1;
        run_ticks(&mut app, 900);
        record(&mut app, [10.0, 25.0, 38.0])
    });
    assert!(risen == fresh);
}

#[test]
fn a_lake_follows_terrain_that_comes_and_goes_under_it() {
    let mut app = app_with(
        WaterBody::new(WaterKind::Lake, WaterShape::Rectangle(Vec2::splat(80.0))),
        0.0,
    );
    let beach = spawn_beach(&mut app, 0.1, 100.0);
    for (z, expected) in [(0.0, 3.0), (500.0, 12.0), (900.0, 12.0), (0.0, 3.0)] {
        app.world_mut()
            .get_mut::<Transform>(beach)
            .unwrap()
            .translation
            .z = z;
        run_ticks(&mut app, 30);
        assert!(
            (sample(&mut app, -30.0, 0.0).unwrap().depth - expected).abs() < 0.001,
            "terrain at {z}"
        );
    }
}
