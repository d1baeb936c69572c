//! The contact modifiers, kept so that a contact looks only at those that can reach it.

use bevy::{ecs::entity::EntityHashMap, platform::collections::HashMap, prelude::*};
use bevy_sluice_core::spatial::{SpatialIndex, box_around};

use super::MAX_VALUE;
use crate::ContactModifier;

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Patch {
    pub modifier: ContactModifier,
    pub centre: Vec3,
}

impl Patch {
    /// It is `None` if the modifier or its place cannot be used.
    pub fn new(modifier: ContactModifier, place: Vec3) -> Option<Self> {
        let are_scales_usable = [modifier.friction_scale, modifier.restitution_scale]
            .iter()
            .all(|scale| (0.0..=MAX_VALUE).contains(scale));
        // One that covers everything has no place, so it does not change as its entity moves.
        let centre = if modifier.radius == f32::INFINITY {
            Vec3::ZERO
        } else {
            place
        };
        (are_scales_usable && modifier.radius >= 0.0 && centre.is_finite())
            .then_some(Self { modifier, centre })
    }

    pub fn covers(&self, point: Vec3) -> bool {
        point.distance_squared(self.centre) <= self.modifier.radius * self.modifier.radius
    }

    fn pair(&self) -> (Entity, Option<Entity>) {
        (self.modifier.target, self.modifier.against)
    }
}

#[derive(Clone, Default)]
pub(crate) struct Patches {
    /// Each patch, by the modifier's entity.
    all: EntityHashMap<Patch>,
    /// The modifiers' entities, by their `target` and their `against`.
    places: HashMap<(Entity, Option<Entity>), SpatialIndex<Entity>>,
    /// How many each target has.
    counts: EntityHashMap<usize>,
}

impl Patches {
    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub fn has_target(&self, target: Entity) -> bool {
        self.counts.contains_key(&target)
    }

    pub fn get(&self, modifier: Entity) -> Option<Patch> {
        self.all.get(&modifier).copied()
    }

    pub fn modifiers(&self) -> impl Iterator<Item = Entity> {
        self.all.keys().copied()
    }

    pub fn insert(&mut self, modifier: Entity, patch: Patch) {
        if self
            .get(modifier)
            .is_none_or(|old| old.pair() != patch.pair())
        {
            self.remove(modifier);
            *self.counts.entry(patch.modifier.target).or_default() += 1;
        }
        self.all.insert(modifier, patch);
        let places = self.places.entry(patch.pair()).or_default();
        places.insert(modifier, box_around(patch.centre, patch.modifier.radius));
        places.commit();
    }

    pub fn remove(&mut self, modifier: Entity) {
        let Some(old) = self.all.remove(&modifier) else {
            return;
        };
        if let Some(places) = self.places.get_mut(&old.pair()) {
            places.remove(modifier);
            if places.is_empty() {
                self.places.remove(&old.pair());
            }
        }
        _ = self
            .counts
            .entry(old.modifier.target)
            .and_replace_entry_with(|_, count| (count > 1).then(|| count - 1));
    }

    /// Visits the modifiers that have exactly this `target` and `against`, and cover a point.
    pub fn at(
        &self,
        target: Entity,
        against: Option<Entity>,
        point: Vec3,
        mut visit: impl FnMut(&ContactModifier),
    ) {
        if let Some(places) = self.places.get(&(target, against)) {
            places.touching(box_around(point, 0.0), |modifier| {
                let patch = &self.all[&modifier];
                if patch.covers(point) {
                    visit(&patch.modifier);
                }
            });
        }
    }
}
