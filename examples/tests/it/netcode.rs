//! Rollback, by hand and under the real `bevy_ggrs`.

use std::{
    collections::BTreeMap,
    net::{SocketAddr, UdpSocket},
    time::{Duration, Instant},
};

use bevy::{platform::collections::HashMap, prelude::*};
use bevy_ggrs::{
    LoadWorld, LoadWorldSystems, LocalInputs, LocalPlayers, SaveWorld, SaveWorldSystems,
    ggrs::UdpNonBlockingSocket, prelude::*,
};
use bevy_sluice::{
    core::{Checkpoint, DigestDetails, state_digest},
    prelude::*,
};
use sluice_examples::dockyard::{self, Cannon};

use crate::{combinations::is_exhaustive, programs::*};

fn on_each_engine() -> [SluicePlugins; 2] {
    [
        SluicePlugins::default(),
        SluicePlugins::default().with_avian(),
    ]
}

#[test]
fn the_rollback_example_finds_no_mismatch_on_either_engine() {
    let ticks = if is_exhaustive() { "2000" } else { "150" };
    for engine in [None, Some("--avian")] {
        let output = example("rollback")
            .args(["--report", "--ticks", ticks])
            .args(engine)
            .output()
            .unwrap();
        assert!(
            text(&output.stdout).starts_with(&format!("rollbacks={ticks}\nmismatches=0\n")),
            "{engine:?}: {}",
            text(&output.stderr)
        );
    }
}

#[test]
fn apps_with_different_pasts_go_on_alike_from_one_snapshot() {
    on_each_engine().into_iter().for_each(join_late);
}

fn join_late(sluice: SluicePlugins) {
    let mut apps = [(150, 0), (0, 0), (70, 3)].map(|(ticks, shots)| {
        let mut app = dockyard::app(sluice.clone());
        let cannon = app.world().resource::<Cannon>().0;
        for tick in 0..ticks {
            if tick % 10 == 0 && tick / 10 < shots {
                app.world_mut().trigger(Interact::with(cannon));
            }
            app.update();
        }
        app
    });
    let snapshot = Snapshot::capture(apps[0].world_mut()).unwrap();
    apps.iter_mut()
        .for_each(|app| snapshot.restore(app.world_mut()).unwrap());
    for tick in 0..200 {
        let [host, fresh, other] = apps.each_mut().map(|app| {
            app.update();
            DigestDetails::of(app.world_mut())
        });
        assert_eq!(
            [host.first_difference(&fresh), host.first_difference(&other)],
            [None, None],
            "{tick} ticks on"
        );
    }
}

type Config = GgrsConfig<bool>;

#[derive(Resource, Clone)]
struct Saved(Checkpoint, u64);

#[derive(Resource, Default)]
struct Record {
    /// The last digest that each tick was saved with.
    digests: BTreeMap<u64, u64>,
    rollbacks: u32,
    mismatches: u32,
}

/// The listing of docs/multiplayer.md, with each player firing the cannon at a pace of its own.
fn peer(sluice: SluicePlugins, session: Session<Config>) -> App {
    let save = |world: &mut World| {
        let saved = Saved(Checkpoint::capture(world), state_digest(world));
        world
            .resource_mut::<Record>()
            .digests
            .insert(saved.0.tick(), saved.1);
        world.insert_resource(saved);
    };
    let load = |world: &mut World| {
        world.resource::<Saved>().0.clone().restore(world);
        world.resource_mut::<Record>().rollbacks += 1;
    };
    let read_inputs =
        |mut commands: Commands, players: Res<LocalPlayers>, tick: Res<SluiceTick>| {
            let inputs = players
                .0
                .iter()
                .map(|&player| (player, tick.0 % (37 + 16 * player as u64) == 20));
            commands.insert_resource(LocalInputs::<Config>(HashMap::from_iter(inputs)));
        };
    let fire = |mut commands: Commands, inputs: Res<PlayerInputs<Config>>, cannon: Res<Cannon>| {
        if inputs.iter().any(|(is_firing, _)| *is_firing) {
            commands.trigger(Interact::with(cannon.0));
        }
    };
    let netcode = move |app: &mut App| {
        app.init_resource::<Record>()
            .rollback_resource_with_clone::<Saved>()
            .checksum_resource::<Saved>(|saved| saved.1)
            .add_systems(SaveWorld, save.before(SaveWorldSystems::Checksum))
            .add_systems(LoadWorld, load.after(LoadWorldSystems::Mapping))
            .add_systems(ReadInputs, read_inputs)
            .add_systems(GgrsSchedule, fire.before(SluiceTickSystems))
            .add_observer(|_: On<SyncTestMismatch>, mut record: ResMut<Record>| {
                record.mismatches += 1
            });
    };
    let sluice = sluice.in_schedule(GgrsSchedule).with_interpolation();
    let mut app = dockyard::app((GgrsPlugin::<Config>::default(), sluice, netcode));
    app.insert_resource(session);
    app
}

fn tick_of(app: &App) -> u64 {
    app.world().resource::<SluiceTick>().0
}

#[test]
fn a_sync_test_session_finds_no_mismatch() {
    on_each_engine().into_iter().for_each(sync_test);
}

fn sync_test(sluice: SluicePlugins) {
    let session = SessionBuilder::<Config>::new()
        .with_max_prediction_window(9)
        .with_check_distance(8);
    let mut app = peer(
        sluice,
        Session::SyncTest(session.start_synctest_session().unwrap()),
    );
    let ticks = if is_exhaustive() { 2000 } else { 150 };
    (0..ticks).for_each(|_| app.update());
    let record = app.world().resource::<Record>();
    assert_eq!((record.mismatches, tick_of(&app)), (0, ticks));
    assert!(u64::from(record.rollbacks) > ticks - 12);
}

#[test]
fn two_peers_on_loopback_have_one_digest_at_every_confirmed_tick() {
    on_each_engine().into_iter().for_each(play_on_loopback);
}

fn play_on_loopback(sluice: SluicePlugins) {
    const TICKS: u64 = 300;
    let addresses: [SocketAddr; 2] = [(); 2]
        .map(|()| UdpSocket::bind("127.0.0.1:0").unwrap())
        .map(|socket| socket.local_addr().unwrap());
    let mut peers = [0, 1].map(|own| {
        let session = SessionBuilder::<Config>::new()
            .with_disconnect_timeout(Duration::from_secs(120))
            .add_player(PlayerType::Local, own)
            .and_then(|session| session.add_player(PlayerType::Remote(addresses[1 - own]), 1 - own))
            .and_then(|session| {
                session.start_p2p_session(
                    UdpNonBlockingSocket::bind_to_port(addresses[own].port()).unwrap(),
                )
            });
        peer(sluice.clone(), Session::P2P(session.unwrap()))
    });
    let started = Instant::now();
    // Each runs a few frames at a time, and so has to guess the other's inputs. It can guess 8 ahead at the most.
    while peers.iter().any(|peer| tick_of(peer) < TICKS + 20) {
        peers
            .iter_mut()
            .for_each(|peer| (0..5).for_each(|_| peer.update()));
        assert!(
            started.elapsed().as_secs() < 300,
            "the peers never got through"
        );
    }
    let [one, other] = peers
        .each_ref()
        .map(|peer| peer.world().resource::<Record>());
    assert!(one.rollbacks + other.rollbacks > 5);
    assert_eq!(
        (0..TICKS).find(|tick| one.digests[tick] != other.digests[tick]),
        None
    );
}
