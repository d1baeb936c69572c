//! Boats in digests and snapshots.

use bevy::{ecs::entity::EntityHashMap, platform::collections::HashMap, prelude::*};
use bevy_sluice_core::{Digest, file::Problem, snapshot::StableIds};
use serde::{Deserialize, Serialize};

use crate::{
    Bilge, Foil, Leak, Propeller, SimulatedWake, WaterBody,
    model::wakes::{Maker, Trail, WakeMap},
    systems::{SeaState, Trails},
};

pub(in crate::systems) fn digest(world: &mut World, digest: &mut Digest) {
    for ((water, _), trail) in world.resource::<Trails>().trails() {
        digest.entity(world, water, |digest| trail.digest(digest));
    }
    for (entity, bilge) in world.query::<(Entity, &Bilge)>().iter(world) {
        digest.entity(world, entity, |digest| {
            digest.floats(&[bilge.volume, bilge.displaced])
        });
    }
}

/// One component of the entities that have a name, as with rigid bodies.
#[derive(Serialize, Deserialize, Default)]
#[serde(transparent)]
struct Named<C>(Vec<(String, C)>);

impl<C: Component + Copy> Named<C> {
    fn ids(world: &mut World) -> StableIds {
        StableIds::of::<(With<C>, With<Name>)>(world)
    }

    fn capture(world: &mut World) -> Self {
        let ids = Self::ids(world);
        let values = ids
            .iter()
            .filter_map(|(id, entity)| Some((id.to_owned(), *world.get(entity)?)));
        Self(values.collect())
    }

    fn restore(self, world: &mut World) {
        for (entity, value) in Self::ids(world).pair(self.0) {
            world.entity_mut(entity).insert(value);
        }
    }
}

#[derive(Serialize, Deserialize, Default)]
#[serde(default)]
pub(in crate::systems) struct SavedBoats {
    bilges: Named<Bilge>,
    leaks: Named<Leak>,
    foils: Named<Foil>,
    propellers: Named<Propeller>,
    /// Each with the id of its water, and of its maker if that has a name.
    trails: Vec<(String, Option<String>, Trail)>,
}

impl SavedBoats {
    pub fn is_empty(&self) -> bool {
        let counts = [
            self.bilges.0.len(),
            self.leaks.0.len(),
            self.foils.0.len(),
            self.propellers.0.len(),
        ];
        counts == [0; 4] && self.trails.is_empty()
    }

    pub fn capture(world: &mut World, waters: &StableIds) -> Self {
        let makers = Named::<SimulatedWake>::ids(world);
        let [waters, makers]: [EntityHashMap<_>; 2] = [waters, &makers].map(|ids| {
            ids.iter()
                .map(|(id, entity)| (entity, id.to_owned()))
                .collect()
        });
        let trails = world
            .resource::<Trails>()
            .trails()
            .filter_map(|((water, maker), trail)| {
                let maker = match maker {
                    Maker::Body(body) => makers.get(&body).cloned(),
                    Maker::Unknown(_) => None,
                };
                Some((waters.get(&water)?.clone(), maker, trail.clone()))
            });
        let mut trails: Vec<_> = trails.collect();
        // The same state gives the same bytes.
        trails.sort_by_cached_key(|(water, maker, trail)| {
            let start = trail
                .rings
                .first()
                .map(|ring| [ring.seconds, ring.place.x, ring.place.y].map(f64::to_bits));
            (water.clone(), maker.clone(), start)
        });
        Self {
            bilges: Named::capture(world),
            leaks: Named::capture(world),
            foils: Named::capture(world),
            propellers: Named::capture(world),
            trails,
        }
    }

    /// A component out of range gets its own warning on the next tick.
    pub fn check(&self) -> Result<(), Problem> {
        let are_sound = self.trails.iter().all(|(.., trail)| trail.is_sound());
        are_sound
            .then_some(())
            .ok_or_else(|| Problem::new("a wake is out of range"))
    }

    pub fn restore(self, world: &mut World) {
        let ids = [
            StableIds::of::<With<WaterBody>>(world),
            Named::<SimulatedWake>::ids(world),
        ];
        let [waters, makers]: [HashMap<_, _>; 2] = ids.each_ref().map(|ids| ids.iter().collect());
        let trails =
            self.trails
                .into_iter()
                .enumerate()
                .filter_map(|(nth, (water, maker, trail))| {
                    let maker = maker.and_then(|id| makers.get(id.as_str()).copied());
                    Some((
                        (
                            *waters.get(water.as_str())?,
                            maker.map_or(Maker::Unknown(nth), Maker::Body),
                        ),
                        trail,
                    ))
                });
        let seconds = world.resource::<SeaState>().seconds;
        world.insert_resource(Trails(WakeMap::of(trails, seconds)));
        self.bilges.restore(world);
        self.leaks.restore(world);
        self.foils.restore(world);
        self.propellers.restore(world);
    }
}
