use bevy::{ecs::system::RunSystemOnce, prelude::*};
use bevy_sluice::prelude::*;

use super::*;

#[test]
fn a_named_body_goes_on_from_its_pose_and_speed() {
    let flight = || {
        let mut app = calm_app();
        let ball = app
            .world_mut()
            .spawn((
                Name::new("ball"),
                RigidBody::Dynamic,
                ball(0.5),
                Transform::default(),
            ))
            .id();
        (app, ball)
    };
    let ((mut saved, ball), (mut loaded, copy)) = (flight(), flight());
    run_ticks(&mut saved, 30);
    Snapshot::capture(saved.world_mut())
        .unwrap()
        .restore(loaded.world_mut())
        .unwrap();
    [&mut saved, &mut loaded]
        .into_iter()
        .for_each(|app| run_ticks(app, 30));
    assert!(
        place(&loaded, copy).abs_diff_eq(place(&saved, ball), 1e-5) && place(&saved, ball).y < -4.8
    );
}

#[test]
fn sensors_have_no_false_edge_and_a_press_is_kept_through_a_load_and_a_rollback_on_every_tick() {
    let plate_with_a_puck = || {
        let mut app = calm_app();
        let (plate, puck) = (floor(&mut app), puck(&mut app, 2.0, 0.0, 0.0));
        app.world_mut()
            .entity_mut(puck)
            .insert((Name::new("puck"), Surface::named("steel")));
        wire(
            &mut app,
            plate,
            r#"(outputs: {
            "wet": Counter(up: Sensor("Wetness")),
            "touched": Counter(up: Sensor("Touching", "metal")),
            "used": Total(add: OnInteract(1)),
        }, actions: [(when: Constant(1), cooldown: 100, effects: [SpawnProjectile(direction: (0, -1, 0))])])"#,
        );
        wait_for_files(&mut app);
        (app, plate)
    };
    let (mut saved, plate) = plate_with_a_puck();
    paint(
        &mut saved,
        plate,
        Paint::below(Vec3::Y, Dir3::Y).with_amount(60),
    );
    run_ticks(&mut saved, 90);
    saved.world_mut().trigger(Interact::with(plate));
    let snapshot = Snapshot::capture(saved.world_mut()).unwrap();

    let (mut loaded, copy) = plate_with_a_puck();
    for _ in 0..3 {
        snapshot.restore(loaded.world_mut()).unwrap();
        run_ticks(&mut loaded, 20);
    }
    let shots = loaded
        .world_mut()
        .query::<&bevy_sluice::wiring::Projectile>()
        .iter(loaded.world())
        .count();
    assert_eq!(shots, 1);
    for _ in 0..5 {
        Snapshot::capture(loaded.world_mut())
            .unwrap()
            .restore(loaded.world_mut())
            .unwrap();
        run_ticks(&mut loaded, 1);
    }
    run_ticks(&mut loaded, 3);
    let counts =
        move |signals: Signals| ["wet", "touched", "used"].map(|name| signals.output(copy, name));
    assert_eq!(
        loaded.world_mut().run_system_once(counts).unwrap(),
        [1.0; 3]
    );
}

#[test]
fn shots_in_flight_are_not_in_a_snapshot_and_cause_no_warning() {
    let [mut host, mut guest] = [20, 2].map(|ticks| {
        let mut app = calm_app();
        let gun = app
            .world_mut()
            .spawn((Name::new("gun"), Transform::default()))
            .id();
        wire(
            &mut app,
            gun,
            "(actions: [(when: Constant(1), cooldown: 3, effects: [SpawnProjectile()])])",
        );
        run_ticks(&mut app, ticks);
        app
    });
    let snapshot = Snapshot::capture(host.world_mut()).unwrap();
    assert_eq!(
        warnings(|| snapshot.restore(guest.world_mut()).unwrap()),
        [""; 0]
    );
}
