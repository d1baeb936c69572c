//! Which entities make up the circuit on an entity, for pausing, drawing and saving it.

use bevy::{ecs::entity::EntityIndexSet, prelude::*};

use crate::{Circuit, Wire, Wiring};

/// Its buffers can be used again, so that a steady tick allocates nothing.
#[derive(Default)]
pub(crate) struct Members {
    entities: EntityIndexSet,
    /// The first so many are the root and those under it.
    inside: usize,
    to_visit: Vec<Entity>,
}

impl Members {
    pub fn of(world: &World, root: Entity) -> Self {
        let mut members = Self::default();
        members.gather(world, root);
        members
    }

    /// The elements and circuits at and under `root`, in the order of the hierarchy, then the other ends of their wires.
    pub fn gather(&mut self, world: &World, root: Entity) {
        self.entities.clear();
        self.to_visit.push(root);
        while let Some(entity) = self.to_visit.pop() {
            if is_wired(world, entity) {
                self.entities.insert(entity);
            }
            self.to_visit
                .extend(world.get::<Children>(entity).into_iter().flatten().rev());
        }
        self.inside = self.entities.len();
        for index in 0..self.inside {
            let wires = world
                .get::<Circuit>(self.entities[index])
                .into_iter()
                .flat_map(|circuit| &circuit.wires);
            let ends = wires.flat_map(|wire| [wire.from, wire.to]);
            self.entities
                .extend(ends.filter(|&end| world.get_entity(end).is_ok()));
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = Entity> {
        self.entities.iter().copied()
    }

    pub fn inside(&self) -> impl Iterator<Item = Entity> {
        self.iter().take(self.inside)
    }

    pub fn index_of(&self, entity: Entity) -> Option<usize> {
        self.entities.get_index_of(&entity)
    }

    pub fn wires<'w>(&self, world: &'w World) -> impl Iterator<Item = &'w Wire> {
        self.inside()
            .filter_map(|entity| world.get::<Circuit>(entity))
            .flat_map(|circuit| &circuit.wires)
    }

    /// The entities that are drawn: all but the circuits that are no element and the end of no wire.
    pub fn nodes(&self, world: &World) -> EntityIndexSet {
        let elements = self
            .iter()
            .filter(|&entity| world.get::<Wiring>(entity).is_some());
        elements
            .chain(self.wires(world).flat_map(|wire| [wire.from, wire.to]))
            .collect()
    }
}

fn is_wired(world: &World, entity: Entity) -> bool {
    world
        .get_entity(entity)
        .is_ok_and(|entity| entity.contains::<Wiring>() || entity.contains::<Circuit>())
}
