//! Flowing water in checkpoints, snapshots and files of its own.

use bevy_sluice_core::{Checkpoint, Digest, state_digest};

use super::*;

const VALLEY: Rect = Rect {
    min: Vec2::ZERO,
    max: vec2(40.0, 20.0),
};

fn valley(place: Vec2) -> f32 {
    0.2 * (place.y - 10.0).abs() - 0.02 * place.x
}

/// A stream under a gate. It gives the body, the terrain and the source.
fn stream(app: &mut App, water: FlowingWater) -> [Entity; 3] {
    let edges = FlowEdges::default().with_x(FlowEdge::Wall, FlowEdge::Open);
    let source = (
        Name::new("spring"),
        FlowSource::new(2.0, 1.0),
        Transform::from_xyz(2.0, 0.0, 10.0),
    );
    let source = app.world_mut().spawn(source).id();
    app.world_mut().spawn((
        FlowBarrier::new(vec3(0.2, 2.0, 30.0)),
        Transform::from_xyz(8.0, 1.1, 10.0),
    ));
    let [body, ground] = flood(app, VALLEY, water.dry().with_edges(edges), valley);
    [body, ground, source]
}

#[test]
fn a_replay_is_exact_although_the_terrain_was_dug_meanwhile() {
    let mut app = app(WaterPlugin);
    let [_, ground, source] = stream(&mut app, default());
    run_seconds(&mut app, 6.0);
    let checkpoint = Checkpoint::capture(app.world_mut());
    let play = |app: &mut App, digs: bool| -> Vec<_> {
        let tick = |tick| {
            match tick {
                10 if digs => terrain::dig_a_channel(app, ground),
                40 => app.world_mut().get_mut::<FlowSource>(source).unwrap().rate = 5.0,
                60 => drop(Pour::new(vec3(34.0, 0.0, 17.0), 3.0).run(app.world_mut())),
                _ => {}
            }
            run_ticks(app, 1);
            state_digest(app.world_mut())
        };
        (0..100).map(tick).collect()
    };
    let first = play(&mut app, true);
    assert!(at(&mut app, vec2(11.0, 10.0)).level - at(&mut app, vec2(11.0, 10.0)).depth < -0.99);
    for _ in 0..2 {
        checkpoint.restore(app.world_mut());
        assert_eq!(play(&mut app, false), first);
    }
}

#[test]
fn a_snapshot_goes_on_alike_in_another_app() {
    let [mut host, mut guest] = [(); 2].map(|()| app(WaterPlugin));
    let [body, _, source] = stream(&mut host, default());
    stream(&mut guest, default());
    host.world_mut().get_mut::<FlowSource>(source).unwrap().rate = 3.0;
    host.world_mut().get_mut::<FlowingWater>(body).unwrap().rain = 50.0;
    run_seconds(&mut host, 12.0);
    let snapshot = Snapshot::capture(host.world_mut()).unwrap();
    Snapshot::from_bytes(snapshot.as_bytes())
        .unwrap()
        .restore(guest.world_mut())
        .unwrap();
    for _ in 0..3 {
        assert_eq!(
            state_digest(host.world_mut()),
            state_digest(guest.world_mut())
        );
        assert_eq!(
            at(&mut host, vec2(12.0, 10.0)).flow,
            at(&mut guest, vec2(12.0, 10.0)).flow
        );
        [&mut host, &mut guest]
            .into_iter()
            .for_each(|app| run_seconds(app, 2.0));
    }
}

/// The same level, started from a file.
fn started_from(bytes: &[u8], cell: f32) -> (App, Entity, Vec<String>) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("stream.flow"), bytes).unwrap();
    let (mut app, mut body) = (
        app_with_assets(folder.path(), WaterPlugin),
        Entity::PLACEHOLDER,
    );
    let lines = warnings(|| {
        let state = app.world().resource::<AssetServer>().load("stream.flow");
        [body, ..] = stream(&mut app, FlowingWater::new(cell).with_state(state));
        wait_for_files(&mut app);
    });
    (app, body, lines)
}

const FIXTURE: &[u8] = include_bytes!("../../fixtures/v1.flow");

#[test]
fn a_level_starts_with_its_river_running_from_a_new_file_or_one_of_version_1() {
    let mut first = app(WaterPlugin);
    let [body, ..] = stream(&mut first, FlowingWater::new(1.0));
    run_seconds(&mut first, 300.0);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("stream.flow");
    ask(&mut first, |water| water.flow_state(body))
        .unwrap()
        .save(&path)
        .unwrap();
    for bytes in [std::fs::read(path).unwrap(), FIXTURE.to_vec()] {
        let (mut app, body, lines) = started_from(&bytes, 1.0);
        assert!(lines.is_empty(), "{lines:?}");
        for _ in 0..2 {
            assert_within(
                2.0,
                ask(&mut app, |water| {
                    water.discharge(vec2(30.0, 20.0), vec2(30.0, 0.0))
                }),
                2.0,
            );
            run_seconds(&mut app, 3.0);
        }
        assert_within(0.1, ledger(&mut app, body).poured as f32, 12.0);
    }
}

#[test]
fn a_state_that_does_not_fit_or_is_damaged_is_named_and_the_levels_stand_in() {
    let bytes = FIXTURE.to_vec();
    for (bytes, cell, cause) in [
        (&bytes[..], 0.5, "[40, 20] cells of 1 m"),
        (&bytes[..500], 1.0, "did not load"),
    ] {
        let (mut app, body, lines) = started_from(bytes, cell);
        assert!(
            lines
                .iter()
                .any(|line| line.contains("\"water\"") && line.contains(cause)),
            "{lines:?}"
        );
        assert_eq!(ledger(&mut app, body).stored, 0.0);
    }
    let mut future = bytes.clone();
    future[12] = 2;
    let error = |bytes: &[u8]| FlowState::from_bytes(bytes).unwrap_err().to_string();
    assert!(
        error(&future).contains("version 2") && error(b"(version: 1)").contains("no saved state")
    );

    // With a digest that fits, an altered file is refused or runs, and never panics.
    let mut refused = 0;
    for place in (16..200).chain((200..bytes.len() - 8).step_by(397)) {
        let mut altered = bytes[..bytes.len() - 8].to_vec();
        altered[place] ^= 0xc1;
        altered.extend(Digest::of(&altered).to_le_bytes());
        let Ok(state) = FlowState::from_bytes(&altered).inspect_err(|_| refused += 1) else {
            continue;
        };
        let mut app = app(WaterPlugin);
        let state = app.world_mut().add_asset(state);
        let [body, ..] = stream(&mut app, FlowingWater::new(1.0).with_state(state));
        run_ticks(&mut app, 3);
        ledger(&mut app, body);
    }
    assert!(refused > 10);
}

#[test]
fn a_checkpoint_and_a_snapshot_put_back_a_gate_that_the_game_has_moved() {
    let mut app = app(WaterPlugin);
    stream(&mut app, default());
    let gate = app
        .world_mut()
        .spawn((Name::new("gate"), FlowBarrier::default()))
        .id();
    run_ticks(&mut app, 5);
    let (checkpoint, snapshot) = (
        Checkpoint::capture(app.world_mut()),
        Snapshot::capture(app.world_mut()).unwrap(),
    );
    for is_saved in [false, true] {
        app.world_mut()
            .get_mut::<Transform>(gate)
            .unwrap()
            .translation
            .y = 1.0;
        run_ticks(&mut app, 5);
        match is_saved {
            true => snapshot.restore(app.world_mut()).unwrap(),
            false => checkpoint.restore(app.world_mut()),
        }
        assert_eq!(
            app.world().get::<Transform>(gate).unwrap().translation.y,
            0.0
        );
    }
}
