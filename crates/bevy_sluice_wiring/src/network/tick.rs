//! The three stages, over what has changed.

use bevy::prelude::*;

use super::{Clock, Network, Sensor};
use crate::{Effect, ProjectileSpec};

/// An effect with its formulas worked out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Fired {
    Projectile(ProjectileSpec),
    Block { coords: IVec3, solid: bool },
    Light(Vec3),
}

impl Network {
    /// Updates those of an element's sensors for which `read` gives a value.
    pub fn sense(&mut self, entity: Entity, mut read: impl FnMut(Sensor) -> Option<f32>) {
        let Some(&id) = self.element_ids.get(&entity) else {
            return;
        };
        let element = self.elements[id as usize].iter_mut();
        for (sensor, reading) in element.flat_map(|element| &mut element.program.sensors) {
            if let Some(value) = read(*sensor).filter(|value| value != reading) {
                *reading = value;
                self.to_compute.add(id);
                self.to_dispatch.add(id);
            }
        }
    }

    pub fn compute(&mut self, clock: Clock) {
        self.to_compute.retain(|id| {
            let Some(element) = &self.elements[id as usize] else {
                return false;
            };
            for (slot, code) in &element.outputs {
                let value =
                    element
                        .program
                        .evaluate(code, &self.inputs.values, clock, &mut self.stack);
                if self.outputs.set(*slot, value) {
                    for &target in &self.outputs.links[*slot as usize].targets {
                        self.to_deliver.add(target);
                    }
                }
            }
            element.program.is_timed
        });
    }

    pub fn transport(&mut self) {
        self.to_deliver.retain(|slot| {
            let input = &self.inputs.links[slot as usize];
            let offers = (input.writers.iter())
                .map(|writer| (writer.priority, self.outputs.values[writer.source as usize]));
            let best = offers.reduce(|best, offer| if offer > best { offer } else { best });
            let (value, owner) = (best.map_or(input.start, |(_, value)| value), input.owner);
            if self.inputs.set(slot, value)
                && let Some(owner) = owner
            {
                self.to_compute.add(owner);
                self.to_dispatch.add(owner);
            }
            false
        });
    }

    /// Calls `fire` for each effect, one element after another.
    pub fn dispatch(&mut self, clock: Clock, mut fire: impl FnMut(Entity, Fired)) {
        // The order in which elements woke is history, and must not decide the order of effects.
        (self.to_dispatch).sort_by_key(|id| {
            self.elements[id as usize]
                .as_ref()
                .map(|element| element.entity)
        });
        self.to_dispatch.retain(|id| {
            let Some(element) = &self.elements[id as usize] else {
                return false;
            };
            let mut evaluate = |code| {
                element
                    .program
                    .evaluate(code, &self.inputs.values, clock, &mut self.stack)
            };
            let mut stays_awake = false;
            for action in &element.actions {
                let fires = evaluate(&action.when) >= action.threshold;
                stays_awake |= fires || element.program.is_timed;
                for compiled in action.effects.iter().filter(|_| fires) {
                    let fired = match compiled.effect {
                        Effect::SpawnProjectile(spec) => Fired::Projectile(spec),
                        Effect::SetBlockCollidability { coords, solid } => {
                            Fired::Block { coords, solid }
                        }
                        Effect::SetLight { .. } => {
                            let channels = std::array::from_fn(|channel| {
                                evaluate(&compiled.arguments[channel])
                            });
                            Fired::Light(Vec3::from_array(channels))
                        }
                    };
                    fire(element.entity, fired);
                }
            }
            stays_awake
        });
    }
}
