//! A boat from a model.

use std::f32::consts::PI;

use bevy::prelude::*;
use bevy_sluice_core::{Checkpoint, state_digest};
use bevy_sluice_water::*;

use super::*;

#[test]
fn a_boat_weighs_what_it_displaces_and_floats_level_at_its_draught() {
    for (radii, scale) in [(LAUNCH, 1.0), (LAUNCH.zyx(), 1.0), (LAUNCH * 100.0, 0.04)] {
        let (mut app, _) = still(WaterKind::Ocean);
        let boat = bowl(
            &mut app,
            radii,
            Transform::from_xyz(0.0, 0.2, 0.0).with_scale(Vec3::splat(scale)),
        );
        let radii = radii * scale;
        *edit(&mut app, boat) = Boat::new(radii.y / 2.0).with_freeboard(radii.y / 2.0);
        run_ticks(&mut app, 1200);
        // The cap of an ellipsoid, which a proxy with flat faces falls a little short of.
        let cap = 5.0 / 24.0 * PI * radii.element_product();
        let hull = hull_of(&app, boat);
        assert_near(hull.mass() / (1025.0 * cap), 0.93, 0.07);
        assert_near(hull.length() / (2.0 * radii.max_element()), 0.866, 0.02);
        assert_near(height(&app, boat), 0.0, 0.01);
        assert!(heel_degrees(&app, boat) < 0.3 && !hull.is_decked() && is_asleep(&app, boat));
        assert_eq!(
            ask(&mut app, |water| water.immersion(Vec3::NEG_Y * 0.2)),
            0.0
        );
    }
}

#[test]
fn a_box_with_a_mast_gets_its_rim_and_its_deck_from_its_model_and_can_be_changed_and_removed() {
    let (mut app, _) = still(WaterKind::Ocean);
    let [hull, mast] = [vec3(10.0, 2.0, 3.0), vec3(0.3, 12.0, 0.3)]
        .map(|size| Mesh3d(app.world_mut().add_asset(Cuboid::from_size(size))));
    let barge = app.world_mut().spawn((Boat::new(0.5), hull)).id();
    fit(&mut app, barge, mast, Vec3::Y * 6.0);
    for draught in [0.5, 1.2] {
        edit::<Boat>(&mut app, barge).draught = draught;
        run_ticks(&mut app, 1200);
        let hull = hull_of(&app, barge);
        assert_near(hull.freeboard(), 2.0 - draught, 0.001);
        assert_near(hull.mass(), 1025.0 * 30.0 * draught, 20.0);
        assert_near(height(&app, barge), 1.0 - draught, 0.01);
        assert!(hull.is_decked());
    }
    app.world_mut().entity_mut(barge).remove::<Boat>();
    run_ticks(&mut app, 2);
    let barge = app.world().entity(barge);
    assert!(
        !(barge.contains::<RigidBody>()
            || barge.contains::<DryHull>()
            || barge.contains::<Immersion>())
    );
}

#[test]
fn the_plugins_are_not_ready_until_a_new_boat_has_its_body() {
    let mut app = app_with(WaterBody::sea(), 0.0);
    let boat = bowl(&mut app, LAUNCH, default());
    assert!(!app.world_mut().run_system_cached(sluice_ready).unwrap());
    run_frame(&mut app, 0);
    assert!(app.world_mut().run_system_cached(sluice_ready).unwrap());
    assert!(app.world().entity(boat).contains::<RigidBody>());
}

#[test]
fn cargo_rests_anywhere_on_a_deck() {
    let (mut app, _) = still(WaterKind::Ocean);
    let mesh = Cylinder::new(1.0, 2.0)
        .mesh()
        .build()
        .scaled_by(vec3(3.0, 1.0, 10.0));
    let hull = Mesh3d(app.world_mut().add_asset(mesh));
    app.world_mut().spawn((Boat::new(1.0), hull));
    let places = [Vec2::ZERO, vec2(1.5, 2.0), vec2(-1.0, -6.0), vec2(0.0, 8.0)];
    let cargo = places.map(|place| {
        drop_in(
            &mut app,
            cuboid(0.3, 0.2, 0.3),
            500.0,
            Transform::from_xyz(place.x, 1.5, place.y),
        )
    });
    run_ticks(&mut app, 600);
    for (cargo, place) in cargo.into_iter().zip(places) {
        assert_near(
            get::<Transform>(&app, cargo)
                .translation
                .distance(place.extend(1.2).xzy()),
            0.0,
            0.1,
        );
    }
}

#[test]
fn each_wrong_value_gets_one_warning_and_the_boat_floats_on() {
    let mistakes: [(fn(&mut App, Entity), &str); 10] = [
        (
            |app, boat| _ = fit(app, boat, Foil::fin(f32::NAN), Vec3::ZERO),
            "Foil is left out: `area`",
        ),
        (
            |app, boat| _ = fit(app, boat, Foil::sail(1.0).with_angle(45.0), Vec3::ZERO),
            "`angle`",
        ),
        (
            |app, _| _ = app.world_mut().spawn(Foil::fin(1.0)),
            "no rigid body",
        ),
        (
            |app, boat| _ = fit(app, boat, Leak::new(-1.0), Vec3::ZERO),
            "Leak is left out: `area`",
        ),
        (
            |app, boat| _ = fit(app, boat, Leak::new(1.0), Vec3::NAN),
            "not finite",
        ),
        (
            |app, boat| {
                _ = fit(
                    app,
                    boat,
                    Propeller::new(1.0).with_throttle(2.0),
                    Vec3::ZERO,
                )
            },
            "`throttle`",
        ),
        (
            |app, boat| edit::<Bilge>(app, boat).volume = f32::NAN,
            "`volume`",
        ),
        (
            |app, boat| edit::<SimulatedWake>(app, boat).scale = -1.0,
            "`scale`",
        ),
        (
            |app, boat| edit::<Boat>(app, boat).draught = 9.0,
            "only 1.6",
        ),
        (
            |app, _| _ = app.world_mut().spawn(Boat::new(1.0)),
            "no mesh",
        ),
    ];
    for (mistake, words) in mistakes {
        let (mut app, _) = still(WaterKind::Ocean);
        let boat = bowl(&mut app, LAUNCH, default());
        run_ticks(&mut app, 3);
        let said = warnings(|| {
            mistake(&mut app, boat);
            run_ticks(&mut app, 20);
        });
        assert!(
            matches!(&said[..], [line] if line.contains(words)),
            "{words}: {said:?}"
        );
        assert_near(height(&app, boat), 0.0, 0.03);
    }
}

/// Two launches, of which one leaks and has the other's wake coming.
fn regatta() -> (App, Entity) {
    let mut app = app_with((Name::new("sea"), WaterBody::sea()), 3.0);
    let boats = [Vec3::ZERO, vec3(5.0, 0.0, 12.0)].map(|place| motor_boat(&mut app, place));
    for (boat, name) in boats.into_iter().zip(["first", "second"]) {
        app.world_mut().entity_mut(boat).insert(Name::new(name));
    }
    fit(&mut app, boats[1], Leak::new(0.01), Vec3::NEG_Y * 0.3);
    run_ticks(&mut app, 3);
    (app, boats[1])
}

fn state(app: &mut App, boat: Entity) -> (u64, f32, Vec<f32>) {
    let heights = (0..30)
        .map(|z| sample(app, 3.0, -z as f32).unwrap().height)
        .collect();
    (
        state_digest(app.world_mut()),
        get::<Bilge>(app, boat).volume,
        heights,
    )
}

#[test]
fn wakes_and_the_water_aboard_come_back_from_a_checkpoint() {
    let (mut app, boat) = regatta();
    run_ticks(&mut app, 420);
    let (checkpoint, before) = (Checkpoint::capture(app.world_mut()), state(&mut app, boat));
    run_ticks(&mut app, 90);
    let after = state(&mut app, boat);
    checkpoint.restore(app.world_mut());
    assert!(state(&mut app, boat) == before && before.1 > 0.05);
    run_ticks(&mut app, 90);
    assert!(state(&mut app, boat) == after);
}

#[test]
fn wakes_and_the_water_aboard_reach_another_app_in_a_snapshot_and_are_in_the_digest() {
    let [(mut app, boat), (mut joiner, its_boat)] = [regatta(), regatta()];
    run_ticks(&mut app, 420);
    let snapshot = Snapshot::capture(app.world_mut()).unwrap();
    for app in [&mut app, &mut joiner] {
        let before = state(app, boat);
        Snapshot::from_bytes(snapshot.as_bytes())
            .unwrap()
            .restore(app.world_mut())
            .unwrap();
        assert_eq!(state(app, boat) == before, before.1 > 0.05);
        run_ticks(app, 90);
    }
    let shared = state(&mut app, boat);
    assert!(shared == state(&mut joiner, its_boat));

    edit::<Bilge>(&mut joiner, its_boat).bail(0.001);
    assert_ne!(state_digest(joiner.world_mut()), shared.0);
    // A boat does not feel its own wake, so only that wake can tell these two apart.
    let digests = [1.0, 0.5].map(|scale| {
        let (mut app, _) = still(WaterKind::Ocean);
        let boat = motor_boat(&mut app, Vec3::ZERO);
        edit::<SimulatedWake>(&mut app, boat).scale = scale;
        run_ticks(&mut app, 120);
        (get::<Transform>(&app, boat), state_digest(app.world_mut()))
    });
    assert!(digests[0].0 == digests[1].0 && digests[0].1 != digests[1].1);
}
