//! What holds on every physics engine.

use bevy::prelude::*;
use bevy_sluice_wiring::*;

use super::*;
use crate::{actor, element, firing_ticks, interact, sender, shots, trace};

#[test]
fn a_projectile_flies_along_the_rotation_reports_its_hit_and_expires() {
    let mut app = app(WiringPlugin);
    let spec = ProjectileSpec::default()
        .with_speed(12.0)
        .with_gravity(0.0)
        .with_lifetime(1.0);
    let aimed = Transform::default().looking_to(Vec3::X, Vec3::Y);
    let gun = actor(
        &mut app,
        Action::when(OutputFormula::OnInteract(1.0)).with_effect(Effect::SpawnProjectile(spec)),
        (aimed, ball(0.5)),
    );
    let wall = app
        .world_mut()
        .spawn((
            GROUND,
            cuboid(0.1, 2.0, 2.0),
            Transform::from_xyz(8.0, 0.0, 0.0),
        ))
        .id();
    run_ticks(&mut app, 1);
    app.world_mut().trigger(Interact::with(gun));
    run_ticks(&mut app, 15);
    let before = shots(&mut app)[0];
    run_ticks(&mut app, 15);
    assert!((shots(&mut app)[0] - before).abs_diff_eq(Vec3::X * 3.0, 1e-3));

    let mut hits = Vec::new();
    for _ in 0..31 {
        run_ticks(&mut app, 1);
        hits.extend(
            app.world_mut()
                .resource_mut::<Messages<ProjectileHit>>()
                .drain()
                .map(|hit| (hit.element, hit.collider)),
        );
    }
    assert_eq!(hits, [(gun, wall)]);
    assert_eq!(shots(&mut app), []);
}

#[test]
fn a_sleeping_body_falls_through_a_block_that_opens() {
    let mut app = app(WiringPlugin);
    let coords = ivec3(2, 0, -1);
    app.world_mut().spawn(Block::solid(coords));
    let cargo = (
        RigidBody::Dynamic,
        cuboid(0.2, 0.2, 0.2),
        Transform::from_xyz(2.0, 0.7, -1.0),
    );
    let cargo = app.world_mut().spawn(cargo).id();
    let lever = actor(
        &mut app,
        Action::when(OutputFormula::OnInteract(1.0)).with_effect(Effect::SetBlockCollidability {
            coords,
            solid: false,
        }),
        (),
    );
    run_ticks(&mut app, 300);
    assert!(is_asleep(&app, cargo));
    app.world_mut().trigger(Interact::with(lever));
    run_ticks(&mut app, 60);
    assert!(app.world().get::<Transform>(cargo).unwrap().translation.y < -3.5);
}

#[test]
fn a_lift_carries_a_body_that_had_fallen_asleep_on_it() {
    let mut app = app(WiringPlugin);
    let rise = Action::when(OutputFormula::OnInteract(1.0)).with_effect(Effect::MoveTo {
        position: Vec3::Y * 2.0,
        speed: 1.0,
    });
    let lift = actor(&mut app, rise, (KINEMATIC, cuboid(1.0, 0.1, 1.0)));
    let cargo = app
        .world_mut()
        .spawn((
            RigidBody::Dynamic,
            cuboid(0.2, 0.2, 0.2),
            Transform::from_xyz(0.0, 0.3, 0.0),
        ))
        .id();
    run_ticks(&mut app, 300);
    interact(&mut app, lift);
    run_ticks(&mut app, 180);
    assert!((app.world().get::<Transform>(cargo).unwrap().translation.y - 2.3).abs() < 0.02);
}

#[test]
fn a_plate_feels_what_rests_on_it_even_asleep() {
    let mut app = app(WiringPlugin);
    let plate = element(&mut app, OutputFormula::OnCollide(3.0));
    app.world_mut().entity_mut(plate).with_child((
        GROUND,
        cuboid(1.0, 0.1, 1.0),
        Transform::default(),
    ));
    let weight = app
        .world_mut()
        .spawn((
            RigidBody::Dynamic,
            cuboid(0.2, 0.2, 0.2),
            Transform::from_xyz(0.0, 1.0, 0.0),
        ))
        .id();
    let values = trace(&mut app, plate, 300);
    assert_eq!((values[15], values[40], values[299]), (0.0, 3.0, 3.0));
    app.world_mut().despawn(weight);
    assert_eq!(trace(&mut app, plate, 3)[2], 0.0);
}

#[test]
fn a_sensor_feels_a_kinematic_character() {
    let mut app = app(WiringPlugin);
    let zone = element(&mut app, OutputFormula::OnCollide(1.0));
    app.world_mut().entity_mut(zone).insert((ball(1.0), Sensor));
    let walker = app
        .world_mut()
        .spawn((KINEMATIC, ball(0.3), Transform::from_xyz(5.0, 0.0, 0.0)))
        .id();
    assert_eq!(trace(&mut app, zone, 3)[2], 0.0);
    app.world_mut()
        .get_mut::<Transform>(walker)
        .unwrap()
        .translation
        .x = 0.5;
    assert_eq!(trace(&mut app, zone, 4)[3], 1.0);
}

#[test]
fn an_element_feels_a_kinematic_body_that_was_there_before_it() {
    let mut app = app(WiringPlugin);
    let zone = app
        .world_mut()
        .spawn((ball(1.0), Sensor, Transform::default()))
        .id();
    app.world_mut()
        .spawn((KINEMATIC, ball(0.3), Transform::default()));
    run_ticks(&mut app, 5);
    app.world_mut()
        .entity_mut(zone)
        .insert(Wiring::default().with_output("out", OutputFormula::OnCollide(1.0)));
    assert_eq!(trace(&mut app, zone, 3)[2], 1.0);
}

#[test]
fn a_save_made_on_a_plate_loads_with_no_false_edge() {
    let pressed = || {
        let mut app = app(WiringPlugin);
        let edges = [FireMode::Rising, FireMode::Falling]
            .map(|fire| sender(OutputFormula::OnCollide(1.0)).with_fire(fire));
        let wiring = edges
            .into_iter()
            .fold(Wiring::default(), Wiring::with_action);
        let world = app.world_mut();
        let player = world
            .spawn((KINEMATIC, ball(0.3), Transform::default()))
            .id();
        let plate = world.spawn((wiring, cuboid(1.0, 1.0, 1.0), Sensor)).id();
        (app, plate, player)
    };
    let (mut saved, plate, _) = pressed();
    assert_eq!(firing_ticks(&mut saved, 5), [1]);
    let save = SavedCircuit::capture(saved.world(), plate);

    let (mut loaded, plate, player) = pressed();
    loaded.world_mut().entity_mut(plate).insert(save);
    assert_eq!(firing_ticks(&mut loaded, 5), [0; 0]);
    loaded.world_mut().despawn(player);
    assert_eq!(firing_ticks(&mut loaded, 5).len(), 1);
}

#[test]
fn a_shot_at_300_metres_a_second_hits_a_thin_wall_on_its_first_tick() {
    let mut app = app(WiringPlugin);
    let spec = ProjectileSpec::default().with_speed(300.0).with_size(0.05);
    let gun = actor(
        &mut app,
        Action::when(OutputFormula::OnInteract(1.0)).with_effect(Effect::SpawnProjectile(spec)),
        (),
    );
    app.world_mut().spawn((
        GROUND,
        cuboid(2.0, 2.0, 0.01),
        Transform::from_xyz(0.0, 0.0, -2.0),
    ));
    run_ticks(&mut app, 2);
    interact(&mut app, gun);
    run_ticks(&mut app, 5);
    assert!(shots(&mut app)[0].z > -2.0);
}

#[test]
fn a_platform_carries_its_load_sideways_and_a_trapdoor_drops_a_sleeping_one() {
    for (is_kinematic, expected) in [(true, vec2(3.0, 0.3)), (false, vec2(0.0, -50.0))] {
        let mut app = app(WiringPlugin);
        let slide = Effect::MoveBy {
            offset: Vec3::X * 3.0,
            speed: 0.5,
        };
        let mover = actor(
            &mut app,
            Action::when(OutputFormula::OnInteract(1.0)).with_effect(slide),
            (),
        );
        let kind = if is_kinematic { KINEMATIC } else { FIXED };
        app.world_mut().entity_mut(mover).with_child((
            kind,
            cuboid(1.0, 0.1, 1.0),
            Transform::default(),
        ));
        let cargo = app
            .world_mut()
            .spawn((
                RigidBody::Dynamic,
                cuboid(0.2, 0.2, 0.2),
                Transform::from_xyz(0.0, 0.3, 0.0),
            ))
            .id();
        run_ticks(&mut app, 300);
        assert!(is_asleep(&app, cargo));
        interact(&mut app, mover);
        run_ticks(&mut app, 420);
        let place = |entity| app.world().get::<Transform>(entity).unwrap().translation;
        assert_eq!(place(mover), Vec3::X * 3.0);
        let found = vec2(
            if is_kinematic { place(cargo).x } else { 0.0 },
            place(cargo).y.max(-50.0),
        );
        assert!(found.distance(expected) < 0.05, "{}", place(cargo));
    }
}

#[test]
fn a_gate_that_turns_very_slowly_takes_its_collider_along() {
    let mut app = app(WiringPlugin);
    let turn = Effect::TurnBy {
        degrees: Vec3::Y * 10.0,
        speed: 3.0,
    };
    let hinge = actor(&mut app, Action::when(constant(1.0)).with_effect(turn), ());
    let leaf = app
        .world_mut()
        .spawn((
            FIXED,
            cuboid(1.0, 1.0, 0.1),
            Transform::from_xyz(1.0, 0.0, 0.0),
            ChildOf(hinge),
        ))
        .id();
    run_ticks(&mut app, 210);
    let rotation = app.world().get::<GlobalTransform>(leaf).unwrap().rotation();
    assert!(
        rotation.abs_diff_eq(Quat::from_rotation_y(10_f32.to_radians()), 1e-4),
        "{rotation}"
    );
}

#[test]
fn a_sensor_does_not_feel_the_ground_that_it_stands_on() {
    let mut app = app(WiringPlugin);
    let zone = element(&mut app, OutputFormula::OnCollide(1.0));
    app.world_mut().entity_mut(zone).insert((ball(1.0), Sensor));
    app.world_mut()
        .spawn((FIXED, cuboid(5.0, 0.5, 5.0), Transform::default()));
    assert_eq!(trace(&mut app, zone, 4), [0.0; 4]);
}
