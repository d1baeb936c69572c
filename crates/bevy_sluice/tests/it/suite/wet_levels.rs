//! What the bridges do with levels and rain.

use bevy::{ecs::system::RunSystemOnce, prelude::*};
use bevy_sluice::{
    prelude::*,
    wetmap::{PaintWorld, Snapshot, Tread, WetBelow, WetLevel, WetRain},
};

use super::{bridges::on_and_off, *};

/// Puts paintable things under one level, in place of their canvases.
fn level_of(app: &mut App, parts: &[Entity]) -> Entity {
    let world = app.world_mut();
    parts
        .iter()
        .for_each(|&part| _ = world.entity_mut(part).remove::<WetCanvas>());
    world.spawn(WetLevel::default()).add_children(parts).id()
}

/// A floor, with a roof over the half of it where Z is above 0.
fn porch(app: &mut App) -> Entity {
    let parts = [
        floor(app),
        paintable(
            app,
            "roof",
            vec3(8.0, 0.1, 4.0),
            Transform::from_xyz(0.0, 2.0, 2.0),
        ),
    ];
    level_of(app, &parts)
}

fn texel(app: &mut App, level: Entity, point: Vec3) -> bevy_sluice::wetmap::Texel {
    (app.world_mut()
        .run_system_once(move |wet: WetQuery| wet.at(level, point, 0.05).unwrap().texel))
    .unwrap()
}

#[test]
fn rain_and_a_puddle_of_oil_are_slippery_and_ground_under_a_roof_is_not() {
    let [on, off] = on_and_off(Bridge::WetmapMaterials, |app| {
        porch(app);
        app.insert_resource(WetRain::new(50.0));
        app.world_mut()
            .commands()
            .paint_world(Paint::pour(vec3(-2.5, 1.0, 3.0), 6.0).with_liquid(Liquid::OIL));
        app.world_mut().flush();
        run_ticks(app, 120);
        [-2.0, 1.0, 3.0].map(|z| {
            let puck = puck(app, -3.0, z, 0.0);
            run_ticks(app, 3);
            app.world_mut()
                .entity_mut(puck)
                .insert(moving_at(Vec3::X * 3.0));
            run_ticks(app, 20);
            ((3.0 - velocity(app, puck).x) * 3.0 / 9.81 * 20.0).round() / 20.0
        })
    });
    assert_eq!([on, off], [[0.25, 0.5, 0.05], [0.5; 3]]);
}

#[test]
fn a_piece_of_a_level_soaks_up_its_own_porosity() {
    let [on, off] = on_and_off(Bridge::WetmapMaterials, |app| {
        app.insert_resource(WetSettings {
            dry_ticks: 100,
            spread_rate: 0.0,
            ..default()
        });
        let floor = floor(app);
        app.world_mut()
            .entity_mut(floor)
            .insert(Surface::named("sand"));
        let level = level_of(app, &[floor]);
        run_ticks(app, 2);
        app.world_mut()
            .get_mut::<WetLevel>(level)
            .unwrap()
            .paint(Paint::sphere(Vec3::Y * 0.05, 0.3));
        run_ticks(app, 101);
        texel(app, level, Vec3::ZERO).dry
    });
    assert_eq!([on, off], [255 - 230, 255 - 38]);
}

#[test]
fn rain_rings_the_sea_and_feeds_flowing_water() {
    let [on, off] = on_and_off(Bridge::WaterWetmap, |app| {
        let pond = WaterBody::new(WaterKind::Lake, WaterShape::Rectangle(Vec2::splat(10.0)));
        let pond = app.world_mut().spawn((pond, FlowingWater::new(1.0))).id();
        wait_for_files(app);
        run_ticks(app, 2);
        app.insert_resource(WetRain::new(180.0));
        run_ticks(app, 3600);
        let rained = app
            .world_mut()
            .run_system_once(move |water: WaterQuery| water.ledger(pond).unwrap().rained)
            .unwrap();
        (app.world().resource::<WaterRain>().0, rained)
    });
    // A minute of it is 3 mm, on 100 m². The water takes it a millimetre at a time.
    assert!(
        on.0 == 180.0 && (0.19..0.31).contains(&on.1) && off == (0.0, 0.0),
        "{on:?} and {off:?}"
    );
}

#[test]
fn the_sea_wets_and_washes_a_fixed_wall_and_soaks_a_tread() {
    let [on, off] = on_and_off(Bridge::WaterWetmap, |app| {
        let wall = paintable(app, "wall", vec3(4.0, 4.0, 1.0), default());
        let level = level_of(app, &[wall]);
        let stain = Paint::hit(Vec3::Z * 0.5, Vec3::Z, 0.5)
            .with_amount(80)
            .with_age(u16::MAX);
        app.world_mut()
            .get_mut::<WetLevel>(level)
            .unwrap()
            .paint(stain);
        app.world_mut()
            .spawn(WaterBody::new(WaterKind::Lake, WaterShape::Sea));
        let raft = puck(app, 9.0, 9.0, 0.0);
        app.world_mut()
            .entity_mut(raft)
            .insert(Tread::drag(0.4, 0.05));
        run_ticks(app, 300);
        let texels = [-0.3, 0.3].map(|y| texel(app, level, vec3(0.0, y, 0.5)));
        (
            texels.map(|texel| (texel.liquid, texel.dry)),
            app.world()
                .get::<Tread>(raft)
                .unwrap()
                .load()
                .map(|load| load.0),
        )
    });
    assert_eq!(
        on,
        ([(Some(Liquid::WATER), 0), (None, 80)], Some(Liquid::WATER))
    );
    assert_eq!(off, ([(None, 80); 2], None));
}

#[test]
fn a_circuit_senses_rain_in_the_open_and_none_under_a_roof() {
    let mut app = calm_app();
    porch(&mut app);
    let gauges = [-2.0, 2.0].map(|z| app.world_mut().spawn(Transform::from_xyz(0.0, 0.1, z)).id());
    for gauge in gauges {
        wire(&mut app, gauge, r#"(outputs: {"out": Sensor("Wetness")})"#);
    }
    app.insert_resource(WetRain::new(50.0));
    run_ticks(&mut app, 120);
    assert_eq!(
        gauges.map(|gauge| output(&mut app, gauge)),
        [64.0 / 255.0, 0.0]
    );
}

#[test]
fn a_hull_dries_down_to_the_line_that_the_game_gave_it_also_after_a_snapshot() {
    let [mut app, mut resumed] = [(); 2].map(|()| calm_app());
    let [(hulls, moored), (twins, _)] = [&mut app, &mut resumed].map(|app| {
        let hulls = [0.0, 9.0].map(|x| {
            let hull = puck(app, x, 0.0, 0.0);
            let mesh = Mesh3d(app.world_mut().add_asset(Rectangle::default()));
            let canvas = WetCanvas::new(1056, 1024);
            let name = Name::new(format!("hull {x}"));
            app.world_mut()
                .entity_mut(hull)
                .insert((name, mesh, canvas));
            hull
        });
        app.world_mut().entity_mut(hulls[1]).insert(WetBelow(0.1));
        let moored = app.world_mut().spawn((WetCanvas::default(), WetBelow(1.0)));
        let moored = moored.id();
        wait_for_files(app);
        (hulls, moored)
    });
    let line = |app: &App, entity| app.world().get::<WetBelow>(entity).unwrap().0;
    let sea = WaterBody::new(WaterKind::Lake, WaterShape::Sea);
    let sea = (sea, Transform::from_xyz(0.0, 0.2, 0.0));
    let sea = app.world_mut().spawn(sea).id();
    run_ticks(&mut app, 12);
    app.world_mut().despawn(sea);
    run_ticks(&mut app, 2);
    let reached = hulls.map(|hull| line(&app, hull));
    assert!(reached.iter().all(|&height| height > 0.2), "{reached:?}");

    let snapshot = Snapshot::capture(app.world_mut()).unwrap();
    snapshot.restore(resumed.world_mut()).unwrap();
    for (app, hulls) in [(&mut app, hulls), (&mut resumed, twins)] {
        run_ticks(app, 1200);
        assert!((reached[0] - line(app, hulls[0]) - 0.8).abs() < 0.01);
        assert_eq!(line(app, hulls[1]), 0.1);
    }
    assert_eq!(line(&app, moored), 1.0);
}
