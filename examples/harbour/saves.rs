//! Saving, loading and restarting, each by one snapshot, to which the game adds a part of its own.

use bevy::prelude::*;
use bevy_sluice::{
    core::{
        SluiceAppExt,
        file::Problem,
        snapshot::{SnapshotError, SnapshotPart, from_text, to_text},
    },
    prelude::*,
};

use super::{
    controls::{Notice, Orbit},
    player::Player,
};

const FILE: &str = "harbour.snapshot";

/// R lies beside E and F, so one press may be a slip.
const ASK_AGAIN: &str = "Press R again to go back to the start";

/// The state once the first tick has run.
#[derive(Resource)]
struct Beginning(Snapshot);

/// It is kept in memory too, since a browser has no files.
#[derive(Resource)]
struct LastSave(Snapshot);

struct Game(Vec<Player>, WaterHour);

impl SnapshotPart for Game {
    const NAME: &'static str = "harbour";

    fn capture(world: &mut World) -> Result<Vec<u8>, Problem> {
        let players: Vec<Player> = world.query::<&Player>().iter(world).copied().collect();
        to_text(&(players, world.resource::<WaterHour>()))
    }

    fn read(bytes: &[u8]) -> Result<Self, Problem> {
        from_text(bytes).map(|(players, hour)| Self(players, hour))
    }

    fn restore(self, world: &mut World) {
        for (mut player, saved) in world.query::<&mut Player>().iter_mut(world).zip(self.0) {
            *player = saved;
        }
        world.insert_resource(self.1);
    }
}

pub fn plugin(app: &mut App) {
    let has_begun = |tick: Res<SluiceTick>| tick.0 > 0;
    let keep_beginning = |world: &mut World| -> Result {
        let snapshot = Snapshot::capture(world)?;
        world.insert_resource(Beginning(snapshot));
        Ok(())
    };
    app.add_snapshot_part::<Game>().add_systems(
        Update,
        (
            keep_beginning.run_if(not(resource_exists::<Beginning>)),
            follow_keys,
        )
            .chain()
            .run_if(has_begun)
            .run_if(resource_exists::<Orbit>),
    );
}

fn follow_keys(world: &mut World) {
    let keys = world.resource::<ButtonInput<KeyCode>>();
    for key in keys.get_just_pressed().copied().collect::<Vec<_>>() {
        if let Some(line) = act(world, key).unwrap_or_else(|error| Some(error.to_string())) {
            world.insert_resource(Notice::new(line));
        }
    }
}

/// Gives the line to show, if the key is one of these.
fn act(world: &mut World, key: KeyCode) -> Result<Option<String>, SnapshotError> {
    let has_asked = world.get_resource().and_then(Notice::shown) == Some(ASK_AGAIN);
    Ok(Some(match key {
        KeyCode::F5 => {
            let snapshot = Snapshot::capture(world)?;
            let outcome = snapshot.save(FILE);
            world.insert_resource(LastSave(snapshot));
            match outcome {
                Ok(()) => format!("Saved to {FILE}"),
                Err(error) => format!("Saved only until you quit. {error}"),
            }
        }
        KeyCode::F9 => {
            let kept = world
                .get_resource::<LastSave>()
                .map(|saved| saved.0.clone());
            restore(world, &kept.map_or_else(|| Snapshot::load(FILE), Ok)?)?;
            "Loaded".to_owned()
        }
        KeyCode::KeyR if !has_asked => ASK_AGAIN.to_owned(),
        KeyCode::KeyR => {
            let beginning = world.resource::<Beginning>().0.clone();
            restore(world, &beginning)?;
            world.insert_resource(Orbit::default());
            "Back at the start".to_owned()
        }
        _ => return Ok(None),
    }))
}

/// The circuit files may have been edited since, and they have the last word.
fn restore(world: &mut World, snapshot: &Snapshot) -> Result<(), SnapshotError> {
    snapshot.restore(world)?;
    for mut saved in world.query::<&mut SavedCircuit>().iter_mut(world) {
        *saved = saved.clone().keeping_wiring();
    }
    Ok(())
}
