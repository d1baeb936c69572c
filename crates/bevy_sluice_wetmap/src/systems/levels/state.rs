//! Levels, treads and rain in snapshots, checkpoints and the digest.

use bevy::{
    ecs::{entity_disabling::Disabled, query::Allow},
    prelude::*,
};
use bevy_sluice_core::{
    Digest,
    checkpoint::{CheckpointPart, Since},
    file::Problem,
    snapshot::{SnapshotPart, StableIds, from_text, pack, to_text, unpack_each},
};
use serde::{Deserialize, Serialize};

use super::WorldPaints;
use crate::{
    Paint, Tread, WetBelow, WetCanvas, WetLevel, WetRain,
    model::{LevelState, SavedLevel, Soak},
};

/// The name of the entry that holds all but the levels. No entity has it for an id.
const REST: &str = "\n";

#[derive(Serialize, Deserialize)]
struct Rest {
    rain: WetRain,
    soak: Soak,
    paints: Vec<Paint>,
    treads: Vec<(String, Tread)>,
    lines: Vec<(String, f32)>,
}

impl Rest {
    fn restore(self, world: &mut World) {
        world.insert_resource(self.rain);
        world.insert_resource(self.soak);
        world.insert_resource(WorldPaints(self.paints));
        for (entity, tread) in StableIds::of::<With<Tread>>(world).pair(self.treads) {
            world.entity_mut(entity).insert(tread);
        }
        let canvases = StableIds::of::<With<WetCanvas>>(world);
        for (_, entity) in canvases.iter() {
            world.entity_mut(entity).remove::<WetBelow>();
        }
        for (entity, height) in canvases.pair(self.lines) {
            world.entity_mut(entity).insert(WetBelow(height));
        }
    }
}

enum Entry {
    Level(Box<WetLevel>),
    Rest(Rest),
}

pub(super) struct Part(Vec<(String, Entry)>);

/// `C` of each entity that has `Holder`.
fn by_id<Holder: Component, C: Component, T>(
    world: &mut World,
    read: impl Fn(&C) -> T,
) -> Vec<(String, T)> {
    let ids = StableIds::of::<With<Holder>>(world);
    (ids.iter())
        .filter_map(|(id, entity)| Some((id.to_owned(), read(world.get(entity)?))))
        .collect()
}

impl SnapshotPart for Part {
    const NAME: &'static str = "sluice-wet-levels";

    fn capture(world: &mut World) -> Result<Vec<u8>, Problem> {
        let mut entries = by_id::<WetLevel, _, _>(world, WetLevel::to_bytes);
        let rest = Rest {
            rain: *world.resource(),
            soak: *world.resource(),
            paints: world.resource::<WorldPaints>().0.clone(),
            treads: by_id::<Tread, _, _>(world, Tread::clone),
            lines: by_id::<WetCanvas, _, _>(world, |below: &WetBelow| below.0),
        };
        entries.push((REST.to_owned(), to_text(&rest)?));
        Ok(pack(entries))
    }

    fn read(bytes: &[u8]) -> Result<Self, Problem> {
        let read = |id: &str, bytes: &[u8]| {
            if id != REST {
                return WetLevel::from_bytes(bytes)
                    .map(|level| Entry::Level(Box::new(level)))
                    .map_err(|error| error.to_string());
            }
            let rest: Rest = from_text(bytes).map_err(|problem| problem.to_string())?;
            let Soak {
                film,
                puddles,
                slant,
            } = rest.soak;
            let is_sound = (0.0..=1.0).contains(&film)
                && (0.0..=1.0).contains(&puddles)
                && slant.length() < 4.0
                && rest.paints.iter().all(|paint| paint.fault().is_none());
            is_sound
                .then_some(Entry::Rest(rest))
                .ok_or("the rain or a paint is out of range".to_owned())
        };
        unpack_each(bytes, read).map(Self)
    }

    fn restore(self, world: &mut World) {
        let mut levels = Vec::new();
        for (id, entry) in self.0 {
            match entry {
                Entry::Level(level) => levels.push((id, level)),
                Entry::Rest(rest) => rest.restore(world),
            }
        }
        for (entity, saved) in StableIds::of::<With<WetLevel>>(world).pair(levels) {
            match world.get_mut::<WetLevel>(entity) {
                // It keeps its scenery, which is slow to make.
                Some(mut level) if level.model.scenery.density == saved.model.scenery.density => {
                    (level.queued, level.budget_bytes) = (saved.queued, saved.budget_bytes);
                    level.model.restore(saved.model.state);
                }
                _ => _ = world.entity_mut(entity).insert(*saved),
            }
        }
        // At once, since the stages before `Surfaces` ask levels too.
        world.flush();
        _ = world.run_system_cached(super::bind_levels);
        _ = world.run_system_cached(super::lay_stains);
        _ = world.run_system_cached(super::follow_scenery);
    }
}

pub(super) struct Levels;

impl CheckpointPart for Levels {
    type Saved = Vec<(Entity, f32, LevelState, Vec<Paint>)>;

    fn capture(&mut self, world: &mut World) -> Self::Saved {
        let mut levels = world.query_filtered::<(Entity, &WetLevel), Allow<Disabled>>();
        (levels.iter(world))
            .map(|(entity, level)| {
                (
                    entity,
                    level.model.scenery.density,
                    level.model.state.clone(),
                    level.queued.clone(),
                )
            })
            .collect()
    }

    fn restore(&mut self, world: &mut World, saved: &Self::Saved, _: Since) {
        for (entity, density, state, queued) in saved {
            if let Some(mut level) = world
                .get_mut::<WetLevel>(*entity)
                .filter(|level| level.model.scenery.density == *density)
            {
                level.model.restore(state.clone());
                level.queued.clone_from(queued);
            }
        }
    }
}

/// It adds nothing for a world that has none of these.
pub(in crate::systems) fn digest(world: &mut World, digest: &mut Digest) {
    for (entity, level) in world.query::<(Entity, &WetLevel)>().iter(world) {
        digest.entity(world, entity, |digest| {
            SavedLevel::of(&level.model.state).digest(digest)
        });
    }
    for (entity, tread) in world.query::<(Entity, &Tread)>().iter(world) {
        digest.entity(world, entity, |digest| {
            digest.integer(tread.load.map_or(0, |load| load.area.to_bits()).into())
        });
    }
    let soak = world.resource::<Soak>();
    if !soak.is_dry() {
        digest.integer(u64::from(soak.film.to_bits()) << 32 | u64::from(soak.puddles.to_bits()));
    }
}
