//! What a game is told of things in the water.

use bevy::{ecs::system::SystemParam, math::Affine3A, prelude::*};

use bevy_sluice_core::{TickMessage, TickWriter, Timeline};

use crate::model::{
    HydroForces, RestState, WaterContext,
    flow::{Displacement, Stamp},
    wakes::WetPart,
};

/// A body has left once it is this many metres clear, so that one which skims the surface sends no stream of messages.
const CLEAR_M: f32 = 0.05;

/// How deep something is in water. Every dynamic or kinematic body, and every character, has one while it is in water.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_water::*};
/// fn drown(engines: Query<(Entity, &Immersion)>) {
///     for (engine, _) in engines.iter().filter(|(_, immersion)| immersion.share > 0.8) {
///         info!("{engine} is flooded");
///     }
/// }
/// ```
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
    pub(crate) bounds: Affine3A,
    /// The share of that box which the collider fills.
    block: f32,
    velocity: Vec3,
    /// The boat whose water it is in.
    pub(crate) within: Option<Entity>,
    /// Its speed in m/s on the tick that it enters, and then 0.
    #[cfg_attr(
        not(feature = "render"),
        expect(dead_code, reason = "only wakes need it")
    )]
    pub(crate) plunge: f32,
    pub(super) rest: RestState,
    /// What it pushes aside, in flowing water.
    pub(crate) stamp: Option<Stamp>,
}

impl Immersion {
    pub(crate) fn wet_part(&self) -> WetPart {
        WetPart {
            bounds: self.bounds,
            block: self.block,
            velocity: self.velocity.xz(),
            depth: self.depth,
            volume: self.volume,
            share: self.share,
        }
    }
}

/// Sent on the tick that an entity gains its [`Immersion`].
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_water::*};
/// fn splash(mut entries: MessageReader<EnteredWater>) {
///     for entry in entries.read() {
///         info!("a splash at {}, at {} m/s", entry.position, entry.velocity.length());
///     }
/// }
/// ```
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct EnteredWater {
    /// The rigid body or character.
    pub entity: Entity,
    /// The entity of the [`WaterBody`](crate::WaterBody).
    pub water: Entity,
    /// The middle of its largest collider, in the world.
    pub position: Vec3,
    /// Its velocity, in m/s. A character with no rigid body has none.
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

impl TickMessage for EnteredWater {
    fn subject(&self) -> impl std::hash::Hash {
        // A shot that a replay fires again is another entity.
        self.water
    }
}

impl TickMessage for LeftWater {
    fn subject(&self) -> impl std::hash::Hash {
        self.water
    }
}

/// What was found of one entity on this tick.
pub(super) struct ImmersionSample {
    pub water: Entity,
    pub forces: HydroForces,
    pub bounds: Affine3A,
    pub block: f32,
    pub within: Option<Entity>,
    pub velocity: Vec3,
    pub rest: RestState,
    pub stamp: Option<Stamp>,
}

impl ImmersionSample {
    /// Works out what it pushes aside. `before` is the last tick's, if that is known.
    pub fn displace(&mut self, before: Option<Stamp>, is_floating: bool, context: &WaterContext) {
        if context.surface.field.is_none() || self.within.is_some() {
            return;
        }
        // Its outline lies along the longest of its box's sides as they are seen from above.
        let sides = [0, 1, 2].map(|axis| self.bounds.matrix3.col(axis).xz());
        let longest = sides.into_iter().fold(Vec2::ZERO, |best, side| {
            // A cube keeps to one side, whatever rounding does.
            if side.length() > 1.05 * best.length() {
                side
            } else {
                best
            }
        });
        let way = longest.normalize_or(Vec2::X);
        let stamp = Stamp {
            // The water takes it on the next tick.
            centre: context
                .surface
                .absolute(self.bounds.translation.xz() + self.velocity.xz() * context.step),
            reach: [way, way.perp()]
                .map(|way| way * sides.iter().map(|side| side.dot(way).abs()).sum::<f32>()),
            volume: self.forces.displaced,
            measured: self.forces.displaced,
            mean: self.forces.displaced,
        };
        let found = Displacement {
            stamp,
            waterplane: self.forces.waterplane,
            sinking: -self.velocity.y,
            is_floating,
        };
        self.stamp = Some(before.map_or(stamp, |before| before.follow(&found, context.step)));
    }
}

#[derive(SystemParam)]
pub(super) struct Reporter<'w, 's> {
    pub commands: Commands<'w, 's>,
    entered: TickWriter<'w, EnteredWater>,
    left: TickWriter<'w, LeftWater>,
    timeline: Res<'w, Timeline>,
}

impl Reporter<'_, '_> {
    pub fn report(
        &mut self,
        entity: Entity,
        before: Option<Mut<Immersion>>,
        now: Option<ImmersionSample>,
    ) {
        let was_in = before.as_ref().map(|before| before.water);
        let now = now.filter(|now| {
            now.forces.depth
                > if was_in == Some(now.water) && !self.timeline.is_resuming() {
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
        let Some(ImmersionSample {
            water,
            forces,
            bounds,
            block,
            within,
            velocity,
            rest,
            stamp,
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
            depth: forces.depth.max(0.0),
            share: forces.displaced / forces.volume,
            volume: forces.displaced,
            bounds,
            block,
            velocity,
            within,
            plunge: if was_in.is_none() {
                velocity.length()
            } else {
                0.0
            },
            rest,
            stamp,
        };
        match before {
            Some(mut before) => *before = immersion,
            None => _ = self.commands.entity(entity).try_insert(immersion),
        }
    }
}
