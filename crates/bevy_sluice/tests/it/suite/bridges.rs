//! Each test runs with its bridge on and off.

use bevy::{ecs::system::RunSystemOnce, prelude::*};
use bevy_sluice::{prelude::*, wetmap::Texel};

use super::*;

pub fn on_and_off<T>(bridge: Bridge, run: impl Fn(&mut App) -> T) -> [T; 2] {
    [true, false].map(|is_on| {
        let mut app = calm_app();
        app.world_mut().resource_mut::<Bridges>().set(bridge, is_on);
        run(&mut app)
    })
}

fn texel(app: &mut App, canvas: Entity, local: Vec3) -> Texel {
    let point = *app.world().get::<Transform>(canvas).unwrap() * local;
    app.world_mut()
        .run_system_once(move |wet: WetQuery| wet.at(canvas, point, 0.05).unwrap().texel)
        .unwrap()
}

#[track_caller]
fn assert_near(measured: f32, expected: f32, within: f32) {
    assert!(
        (measured - expected).abs() <= within,
        "{measured} is not within {within} of {expected}"
    );
}

#[test]
fn a_floating_crate_is_wet_to_its_waterline_is_washed_and_then_drips_and_dries() {
    let [on, off] = on_and_off(Bridge::WaterWetmap, |app| {
        app.insert_resource(WetSettings {
            dry_ticks: 600,
            ..default()
        });
        let water = app
            .world_mut()
            .spawn(WaterBody::new(WaterKind::Lake, WaterShape::Sea))
            .id();
        let cargo = paintable(app, "crate", vec3(2.0, 1.0, 2.0), default());
        app.world_mut()
            .entity_mut(cargo)
            .insert((RigidBody::Dynamic, density(499.0)));
        wait_for_files(app);
        paint(
            app,
            cargo,
            Paint::below(Vec3::Y, Dir3::Y)
                .with_liquid(Liquid::PAINT)
                .with_amount(60)
                .with_age(600),
        );
        run_ticks(app, 590);
        let [under, over] = [-0.2, 0.3].map(|y| texel(app, cargo, vec3(1.0, y, 0.0)));

        app.world_mut().despawn(water);
        app.world_mut().entity_mut(cargo).insert(FIXED);
        let dripped = |app: &App| {
            app.world()
                .get::<WetCanvas>(cargo)
                .unwrap()
                .ledger()
                .dripped
        };
        let before = dripped(app);
        run_ticks(app, 700);
        let ledger = app.world().get::<WetCanvas>(cargo).unwrap().ledger();
        assert_eq!((ledger.wet, ledger.painted), (0, ledger.accounted()));
        (
            under.liquid,
            under.dry > 0,
            over.liquid,
            over.dry > 0,
            dripped(app) > before,
        )
    });
    assert_eq!(on, (Some(Liquid::WATER), false, None, true, true));
    assert_eq!(off, (None, true, None, true, false));
}

#[test]
fn oil_is_slippery_exactly_where_it_lies_and_water_only_until_it_dries() {
    let [on, off] = on_and_off(Bridge::WetmapMaterials, |app| {
        app.insert_resource(WetSettings {
            dry_ticks: 300,
            spread_rate: 0.0,
            ..default()
        });
        let floor = floor(app);
        wait_for_files(app);
        for (liquid, z) in [(Liquid::OIL, -2.0), (Liquid::WATER, 2.0)] {
            paint(
                app,
                floor,
                Paint::stroke(vec3(-4.0, 0.05, z), vec3(4.0, 0.05, z), 0.6).with_liquid(liquid),
            );
        }
        let slide = |app: &mut App, z: f32| {
            let puck = puck(app, -3.0, z, 0.0);
            run_ticks(app, 3);
            app.world_mut()
                .entity_mut(puck)
                .insert(moving_at(Vec3::X * 3.0));
            run_ticks(app, 20);
            let slowing = (3.0 - velocity(app, puck).x) * 3.0;
            app.world_mut().despawn(puck);
            slowing / 9.81
        };
        let fresh = [-2.0, -1.0, 2.0].map(|z| slide(app, z));
        run_ticks(app, 300);
        let later = slide(app, 2.0);
        run_ticks(app, 2);
        assert_eq!(
            app.world_mut()
                .query::<&ContactModifier>()
                .iter(app.world())
                .count(),
            0
        );
        [fresh[0], fresh[1], fresh[2], later]
    });
    for ((on, off), friction) in on.into_iter().zip(off).zip([0.05, 0.5, 0.25, 0.5]) {
        assert_near(on, friction, 0.01);
        assert_near(off, 0.5, 0.01);
    }
}

#[test]
fn a_character_s_footing_knows_of_oil() {
    let [on, off] = on_and_off(Bridge::WetmapMaterials, |app| {
        let floor = floor(app);
        let character = (
            character(),
            capsule(0.5, 0.3),
            Transform::from_xyz(0.0, 0.82, 0.0),
        );
        let character = app.world_mut().spawn(character).id();
        wait_for_files(app);
        paint(
            app,
            floor,
            Paint::sphere(Vec3::Y * 0.05, 0.5).with_liquid(Liquid::OIL),
        );
        run_ticks(app, 5);
        app.world()
            .get::<Footing>(character)
            .unwrap()
            .grip()
            .unwrap()
            .friction
    });
    assert_eq!([on, off], [0.05, 0.5]);
}

#[test]
fn sand_soaks_up_its_porosity_and_glass_nothing() {
    let [on, off] = on_and_off(Bridge::WetmapMaterials, |app| {
        app.insert_resource(WetSettings {
            dry_ticks: 100,
            spread_rate: 0.0,
            ..default()
        });
        let floor = floor(app);
        wait_for_files(app);
        ["sand", "glass"].map(|name| {
            app.world_mut()
                .entity_mut(floor)
                .insert(Surface::named(name))
                .get_mut::<WetCanvas>()
                .unwrap()
                .clear();
            paint(
                app,
                floor,
                Paint::sphere(Vec3::Y * 0.05, 1.0).with_liquid(Liquid::PAINT),
            );
            run_ticks(app, 101);
            texel(app, floor, Vec3::Y * 0.1).dry
        })
    });
    assert_eq!([on, off], [[255 - 230, 255], [255 - 38; 2]]);
}

#[test]
fn a_circuit_fills_a_lock_until_a_gauge_is_under_which_lifts_a_raft_and_raises_the_wind() {
    let [on, off] = on_and_off(Bridge::WiringWater, |app| {
        let world = app.world_mut();
        let lock = world
            .spawn(WaterBody::new(
                WaterKind::Canal,
                WaterShape::Rectangle(Vec2::splat(6.0)),
            ))
            .id();
        let gauge = world.spawn(Transform::from_xyz(2.0, 1.0, 0.0)).id();
        world.spawn(Circuit::new([Wire::new(gauge, "out", lock, "full")]));
        let raft = puck(app, 0.0, 0.0, 0.0);
        wire(app, gauge, r#"(outputs: {"out": Sensor("Depth")})"#);
        wire(
            app,
            lock,
            r#"(outputs: {"out": Sensor("WaterLevel")}, actions: [
            (when: Logic(Less, Input("full"), Constant(0.25)), effects: [Custom("SetLevel", (speed: 0.5), {"level": Constant(9)})]),
            (when: Input("full"), threshold: 0.25, effects: [Custom("SetWind", (), {"speed": Constant(7), "direction": Constant(90)})]),
        ])"#,
        );
        run_ticks(app, 60);
        let after_a_second = place(app, lock).y;
        run_ticks(app, 400);
        [
            after_a_second,
            output(app, lock),
            output(app, gauge),
            place(app, raft).y,
            app.world().resource::<WaterWind>().speed,
        ]
    });
    for ((on, off), expected) in on.into_iter().zip(off).zip([0.5, 1.25, 0.25, 1.25, 7.0]) {
        assert_near(on, expected, 0.015);
        assert_near(off, 0.0, 0.015);
    }
}

#[test]
fn a_circuit_sets_a_spring_and_a_pump_and_reads_the_current_and_the_discharge_between() {
    use bevy_sluice::water::{FlowPump, FlowSource};
    let [on, off] = on_and_off(Bridge::WiringWater, |app| {
        let world = app.world_mut();
        let at = |z: f32| Transform::from_xyz(0.0, 0.0, z);
        // It is 2 m deep and 2 m wide, and runs toward the elements' forward.
        let canal = WaterBody::new(WaterKind::River, WaterShape::Rectangle(vec2(2.0, 20.0)));
        world.spawn((canal, FlowingWater::new(0.5).with_roughness(0.2)));
        let [spring, drain] =
            [9.0, -9.0].map(|z| world.spawn((FlowSource::new(0.0, 1.0), at(z))).id());
        let [outlet, current, discharge] = [8.0, 0.0, 0.0].map(|z| world.spawn(at(z)).id());
        let pump = world
            .spawn((FlowPump::new(outlet, 0.0, 1.0), at(-8.0)))
            .id();
        for (element, rate) in [(spring, 1.0), (drain, -1.0), (pump, 0.6)] {
            let effect = format!(r#"Custom("SetFlowRate", (), {{"rate": Constant({rate})}})"#);
            wire(
                app,
                element,
                &format!("(actions: [(when: Constant(1), effects: [{effect}])])"),
            );
        }
        wire(app, current, r#"(outputs: {"out": Sensor("Current")})"#);
        wire(
            app,
            discharge,
            r#"(outputs: {"out": Sensor("Discharge", (width: 3))})"#,
        );
        run_ticks(app, 4000);
        [output(app, discharge), output(app, current)]
    });
    assert_near(on[0], 1.6, 0.03);
    assert_near(on[1], 0.4, 0.01);
    assert_eq!(off, [0.0; 2]);
}

#[test]
fn a_circuit_sprays_oil_under_a_puck_on_a_slope_and_senses_it() {
    let [on, off] = on_and_off(Bridge::WiringWetmap, |app| {
        let floor = floor(app);
        let puck = puck(app, 0.0, 0.0, 0.0);
        // A fifth of its weight, which dry friction holds.
        app.world_mut()
            .entity_mut(puck)
            .insert(force(Vec3::X * 8.0 * 9.81 * 0.2));
        let [nozzle, of_oil, of_water] =
            [1.0, 0.1, 0.1].map(|y| app.world_mut().spawn(Transform::from_xyz(0.0, y, 0.0)).id());
        wait_for_files(app);
        wire(
            app,
            nozzle,
            r#"(actions: [(when: Constant(1), fire: Rising, effects: [Custom("Spray", (liquid: "oil", direction: (0, -1, 0), radius: 0.6))])])"#,
        );
        wire(app, of_oil, r#"(outputs: {"out": Sensor("Wetness")})"#);
        wire(
            app,
            of_water,
            r#"(outputs: {"out": Sensor("Wetness", (liquid: "water"))})"#,
        );
        run_ticks(app, 60);
        let is_stained = app.world().get::<WetCanvas>(floor).unwrap().ledger().wet > 0;
        (
            is_stained,
            output(app, of_oil) > 0.5,
            output(app, of_water),
            place(app, puck).x > 0.2,
        )
    });
    assert_eq!(
        [on, off],
        [(true, true, 0.0, true), (false, false, 0.0, false)]
    );
}

#[test]
fn a_belt_starts_for_metal_alone_and_turns_to_ice() {
    let [on, off] = on_and_off(Bridge::WiringMaterials, |app| {
        let belt = floor(app);
        wire(
            app,
            belt,
            r#"(actions: [
            (when: Constant(1), effects: [Custom("SetConveyor", (), {"x": Sensor("Touching", "metal")})]),
            (when: OnInteract(1), effects: [Custom("SetSurface", "ice")]),
        ])"#,
        );
        let puck = puck(app, -3.0, 0.0, 0.0);
        let speed_as = |app: &mut App, surface: &'static str| {
            app.world_mut()
                .entity_mut(puck)
                .insert(Surface::named(surface));
            run_ticks(app, 60);
            velocity(app, puck).x
        };
        let [wood, steel] = ["wood", "steel"].map(|surface| speed_as(app, surface));
        app.world_mut().trigger(Interact::with(belt));
        // The belt stops, and ice slows the puck by 0.03 g.
        [wood, steel, speed_as(app, "wood")]
    });
    for ((on, off), expected) in on.into_iter().zip(off).zip([0.0, 1.0, 1.0 - 0.03 * 9.81]) {
        assert_near(on, expected, 0.02);
        assert_near(off, 0.0, 0.001);
    }
}

#[test]
fn the_settings_file_switches_bridges_and_sets_grips() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(
        folder.path().join("a.ron"),
        r#"(bridges: (off: [WiringWater], grip: {"glue": 3}))"#,
    )
    .unwrap();
    let mut app = app_with_assets(
        folder.path(),
        SluicePlugins::default().with_settings("a.ron"),
    );
    run_frame(&mut app, 0);
    wait_for_files(&mut app);
    let bridges = app.world().resource::<Bridges>();
    assert_eq!(
        (
            bridges.is_on(Bridge::WiringWater),
            bridges.is_on(Bridge::WaterWetmap),
            bridges.grip("glue")
        ),
        (false, true, 3.0)
    );
}

#[test]
fn a_mirrored_nozzle_sprays_the_way_that_it_points() {
    let mut app = calm_app();
    let [ahead, behind] = [1.0, -1.0].map(|z| {
        paintable(
            &mut app,
            "wall",
            vec3(2.0, 2.0, 0.1),
            Transform::from_xyz(0.0, 0.0, z),
        )
    });
    let nozzle = app
        .world_mut()
        .spawn(Transform::from_scale(vec3(1.0, 1.0, -1.0)))
        .id();
    wait_for_files(&mut app);
    wire(
        &mut app,
        nozzle,
        r#"(actions: [(when: Constant(1), effects: [Custom("Spray", ())])])"#,
    );
    run_ticks(&mut app, 3);
    assert_eq!(
        [ahead, behind].map(|wall| app.world().get::<WetCanvas>(wall).unwrap().ledger().wet > 0),
        [true, false]
    );
}
