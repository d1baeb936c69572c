//! Finds where water is thrown into the air, and tells the game.

#[cfg(feature = "_physics")]
mod bodies;
mod rocks;

use bevy::prelude::*;
use bevy_sluice_core::{SluiceAppExt, TickStage, sluice_replaying};

/// Sent for each splash, on every tier, in an app that draws. It is for sounds and effects, and no part of the simulation.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_water::*};
/// fn play(mut splashes: MessageReader<Splash>) {
///     for splash in splashes.read() {
///         info!("{:?} at {}, as loud as {}", splash.cause, splash.position, splash.radius * splash.velocity.length());
///     }
/// }
/// ```
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Splash {
    /// The entity of the [`WaterBody`](crate::WaterBody).
    pub water: Entity,
    /// What threw the water.
    pub cause: SplashCause,
    /// Its place on the surface.
    pub position: Vec3,
    /// The mean velocity of its spray, in m/s.
    pub velocity: Vec3,
    /// Half its breadth at the surface, in metres.
    pub radius: f32,
}

/// What made a [`Splash`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SplashCause {
    /// This rigid body fell in.
    Entry(Entity),
    /// This rigid body drove its bow into the water.
    Bow(Entity),
    /// A wave struck steep terrain near a camera.
    Rock,
}

#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct SplashSystems;

pub(super) fn build(app: &mut App) {
    let schedule = app.tick_schedule();
    let find = (
        #[cfg(feature = "_physics")]
        bodies::splash,
        rocks::splash,
    );
    app.add_systems(
        schedule,
        find.chain()
            .run_if(not(sluice_replaying))
            .in_set(SplashSystems)
            .in_set(TickStage::After),
    );
}
