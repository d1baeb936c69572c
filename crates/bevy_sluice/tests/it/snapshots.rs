use bevy::{ecs::system::RunSystemOnce, prelude::*};
use bevy_sluice::{
    core::{Digest, snapshot::SnapshotError, state_digest, testing::*},
    prelude::*,
};

use crate::yard::*;

/// A wall that a circuit sprays now and then, under a tide and a veering wind that the same circuit drives.
fn level() -> App {
    let mut app = calm_app();
    let root = app
        .world_mut()
        .spawn((
            Name::new("level"),
            Transform::default(),
            Visibility::default(),
        ))
        .id();
    let wall = paintable(
        &mut app,
        "wall",
        vec3(2.0, 2.0, 0.2),
        Transform::from_xyz(0.0, 9.0, -1.0),
    );
    let world = app.world_mut();
    let sea = world.spawn((Name::new("sea"), WaterBody::sea())).id();
    let nozzle = world
        .spawn((Name::new("nozzle"), Transform::from_xyz(0.0, 9.5, 0.0)))
        .id();
    world
        .entity_mut(root)
        .add_children(&[wall, sea, nozzle])
        .insert(Circuit::new([Wire::new(nozzle, "clock", sea, "in")]));
    wire(
        &mut app,
        nozzle,
        r#"(outputs: {"clock": Total(add: Constant(0.05))}, actions: [(when: Constant(1), cooldown: 37, effects: [Custom("Spray", (liquid: "blood"))])])"#,
    );
    wire(
        &mut app,
        wall,
        r#"(actions: [(when: Total(add: Constant(1)), threshold: 90, fire: Rising, effects: [Custom("SetSurface", "sand")])])"#,
    );
    wire(
        &mut app,
        sea,
        r#"(actions: [(when: Constant(1), effects: [
        Custom("SetLevel", (speed: 0.1), {"level": Input("in")}),
        Custom("SetWind", (), {"speed": Input("in"), "direction": Logic(Mul, Input("in"), Constant(20))}),
    ])])"#,
    );
    wait_for_files(&mut app);
    app
}

fn height(app: &mut App) -> f32 {
    app.world_mut()
        .run_system_once(|water: WaterQuery| water.sample(vec3(31.0, 0.0, 7.0)).unwrap().height)
        .unwrap()
}

fn next_ticks(app: &mut App) -> Vec<(u64, u32)> {
    let tick = |_| {
        run_ticks(app, 1);
        (state_digest(app.world_mut()), height(app).to_bits())
    };
    (0..80).map(tick).collect()
}

fn snapshot_after(ticks: u32) -> (App, Snapshot) {
    let mut app = level();
    run_ticks(&mut app, ticks);
    let snapshot = Snapshot::capture(app.world_mut()).unwrap();
    (app, snapshot)
}

#[test]
fn a_snapshot_goes_on_bit_for_bit_in_a_new_app_and_as_a_rollback() {
    for ticks in [50, 200] {
        let (mut app, snapshot) = snapshot_after(ticks);
        let expected = next_ticks(&mut app);
        snapshot.restore(app.world_mut()).unwrap();
        assert!(next_ticks(&mut app) == expected, "rolled back to {ticks}");

        let folder = tempfile::tempdir().unwrap();
        snapshot.save(folder.path().join("slot")).unwrap();
        let mut new = level();
        Snapshot::load(folder.path().join("slot"))
            .unwrap()
            .restore(new.world_mut())
            .unwrap();
        assert!(next_ticks(&mut new) == expected, "loaded at {ticks}");
    }
}

#[test]
fn the_snapshot_of_version_1_opens_whole() {
    let mut loaded = level();
    let fixture = Snapshot::from_bytes(include_bytes!("../fixtures/v1.snapshot")).unwrap();
    assert_eq!(
        warnings(|| fixture.restore(loaded.world_mut()).unwrap()),
        [""; 0]
    );
    assert!(next_ticks(&mut loaded) == next_ticks(&mut snapshot_after(200).0));
}

#[test]
fn a_late_client_sets_the_tick_and_sees_the_same_sea() {
    let [mut host, mut late] = [(); 2].map(|()| {
        let mut app = calm_app();
        app.insert_resource(WaterWind::new(9.0, 40.0))
            .world_mut()
            .spawn(WaterBody::sea());
        app
    });
    run_ticks(&mut host, 500);
    late.insert_resource(*host.world().resource::<SluiceTick>());
    assert!(next_ticks(&mut late) == next_ticks(&mut host));
}

#[test]
fn a_truncated_altered_or_future_snapshot_is_refused_with_the_world_untouched() {
    let bytes = snapshot_after(50).1.as_bytes().to_vec();
    for index in (0..bytes.len()).step_by(97) {
        let mut altered = bytes.clone();
        altered[index] ^= 4;
        assert!(
            Snapshot::from_bytes(&bytes[..index]).is_err()
                && Snapshot::from_bytes(&altered).is_err()
        );
    }
    let mut future = bytes.clone();
    future[16] = 2;
    assert!(matches!(
        Snapshot::from_bytes(&future),
        Err(SnapshotError::FromTheFuture(2))
    ));

    // A whole file whose last part is wrong, after others that are right.
    let mut wrong = bytes[..bytes.len() - 8].to_vec();
    *wrong.last_mut().unwrap() = b'?';
    wrong.extend(Digest::of(&wrong).to_le_bytes());
    let [mut refusing, mut untouched] = [(); 2].map(|()| level());
    let error = Snapshot::from_bytes(&wrong)
        .unwrap()
        .restore(refusing.world_mut())
        .unwrap_err();
    assert!(
        matches!(error, SnapshotError::Part("sluice-name-counts", _)),
        "{error}"
    );
    assert!(next_ticks(&mut refusing) == next_ticks(&mut untouched));
}

#[test]
fn a_save_never_leaves_half_a_file() {
    let ([early, late], folder) = (
        [1, 200].map(|ticks| snapshot_after(ticks).1),
        tempfile::tempdir().unwrap(),
    );
    let (slot, taken) = (folder.path().join("slot"), folder.path().join("a folder"));
    early.save(&slot).unwrap();
    std::thread::scope(|scope| {
        let writer = scope.spawn(|| {
            [&late, &early]
                .repeat(20)
                .into_iter()
                .try_for_each(|snapshot| snapshot.save(&slot))
                .unwrap()
        });
        while !writer.is_finished() {
            assert!([&early, &late].contains(&&Snapshot::load(&slot).unwrap()));
        }
    });
    std::fs::create_dir(&taken).unwrap();
    assert!(matches!(late.save(&taken), Err(SnapshotError::File(..))));
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 2);
}

#[test]
fn weather_from_a_file_and_a_circuit_goes_on_alike_from_a_snapshot_and_a_checkpoint() {
    let folder = tempfile::tempdir().unwrap();
    let settings = "(water: (wind: (speed: 15), swells: [(height: 2, period: 12)], weather: (change_seconds: 9, calm_seconds: 30)))";
    std::fs::write(folder.path().join("a.ron"), settings).unwrap();
    let [mut saved, mut loaded] = [(); 2].map(|()| {
        let mut app = app_with_assets(folder.path(), SluicePlugins::default().with_settings("a.ron"));
        let sea = app.world_mut().spawn((Name::new("sea"), WaterBody::sea())).id();
        wait_for_files(&mut app);
        wire(&mut app, sea, r#"(actions: [(when: Total(add: Constant(1)), threshold: 10, fire: Rising, effects: [
            Custom("SetWind", (), {"speed": Constant(2), "direction": Constant(40)}),
            Custom("SetSwell", (index: 2), {"height": Constant(1), "period": Constant(7), "direction": Constant(90)}),
        ])])"#);
        app
    });
    run_ticks(&mut saved, 100);
    let swells = &saved.world().resource::<WaterSwells>().0;
    assert_eq!(
        swells.iter().map(|swell| swell.height).collect::<Vec<_>>(),
        [2.0, 0.0, 1.0]
    );
    let checkpoint = bevy_sluice::core::Checkpoint::capture(saved.world_mut());
    Snapshot::capture(saved.world_mut())
        .unwrap()
        .restore(loaded.world_mut())
        .unwrap();
    let expected = next_ticks(&mut saved);
    assert!(next_ticks(&mut loaded) == expected);
    saved.insert_resource(WaterSwells::default());
    checkpoint.restore(saved.world_mut());
    assert!(next_ticks(&mut saved) == expected);
}
