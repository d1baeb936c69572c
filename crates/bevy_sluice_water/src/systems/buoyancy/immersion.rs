//! What a game is told of things in the water.

use bevy::{ecs::system::SystemParam, math::Affine3A, prelude::*};

use crate::model::{Rest, Wetting};

/// A body has left once it is this many metres clear, so that one which skims the surface sends no stream of messages.
const CLEAR_M: f32 = 0.05;

/// On every dynamic or kinematic body, and every character controller, while it is in water.
#[derive(Component, Clone, Copy, Debug)]
#[component(storage = "SparseSet", clone_behavior = Ignore)]
#[non_exhaustive]
pub struct Immersion {
    /// The entity of the [`WaterBody`](crate::WaterBody).
    pub water: Entity,
    /// Metres from the surface down to its lowest point.
    pub depth: f32,
    /// The share of its colliders' volume that is under water: 0 to 1.
    pub share: f32,
    /// That volume, in m³.
    pub volume: f32,
    /// Takes the cube from −1 to 1 to the box round its largest collider, as of the end of the tick.
    #[cfg_attr(
        not(feature = "render"),
        expect(dead_code, reason = "only wakes need it")
    )]
    pub(crate) bounds: Affine3A,
    /// In m/s on the tick that it enters, and then 0.
    #[cfg_attr(
        not(feature = "render"),
        expect(dead_code, reason = "only wakes need it")
    )]
    pub(crate) plunge: f32,
    pub(super) rest: Rest,
}

/// Sent on the tick that an entity gains its [`Immersion`].
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct EnteredWater {
    /// The rigid body or character.
    pub entity: Entity,
    /// The entity of the [`WaterBody`](crate::WaterBody).
    pub water: Entity,
    /// The middle of its largest collider, in the world.
    pub position: Vec3,
    /// In m/s. A character with no rigid body has none.
    pub velocity: Vec3,
}

/// Sent on the tick that an entity loses its [`Immersion`], unless it was despawned.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LeftWater {
    /// The rigid body or character.
    pub entity: Entity,
    /// The entity of the [`WaterBody`](crate::WaterBody), which may be gone.
    pub water: Entity,
}

/// What was found of one entity on this tick.
pub(super) struct Soaking {
    pub water: Entity,
    pub wetting: Wetting,
    pub bounds: Affine3A,
    pub velocity: Vec3,
    pub rest: Rest,
}

#[derive(SystemParam)]
pub(super) struct Reporter<'w, 's> {
    pub commands: Commands<'w, 's>,
    entered: MessageWriter<'w, EnteredWater>,
    left: MessageWriter<'w, LeftWater>,
}

impl Reporter<'_, '_> {
    pub fn report(&mut self, entity: Entity, before: Option<Mut<Immersion>>, now: Option<Soaking>) {
        let was_in = before.as_ref().map(|before| before.water);
        let now = now.filter(|now| {
            now.wetting.depth
                > if was_in == Some(now.water) {
                    -CLEAR_M
                } else {
                    0.0
                }
        });
        if let Some(water) =
            was_in.filter(|&water| now.as_ref().is_none_or(|now| now.water != water))
        {
            self.left.write(LeftWater { entity, water });
        }
        let Some(Soaking {
            water,
            wetting,
            bounds,
            velocity,
            rest,
        }) = now
        else {
            if was_in.is_some() {
                self.commands.entity(entity).try_remove::<Immersion>();
            }
            return;
        };
        if was_in != Some(water) {
            self.entered.write(EnteredWater {
                entity,
                water,
                position: bounds.translation.into(),
                velocity,
            });
        }
        let immersion = Immersion {
            water,
            depth: wetting.depth.max(0.0),
            share: wetting.displaced / wetting.volume,
            volume: wetting.displaced,
            bounds,
            plunge: if was_in.is_none() {
                velocity.length()
            } else {
                0.0
            },
            rest,
        };
        match before {
            Some(mut before) => *before = immersion,
            None => _ = self.commands.entity(entity).try_insert(immersion),
        }
    }
}
