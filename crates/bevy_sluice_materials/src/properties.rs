//! What a surface can have beside its [`PhysicsMaterial`](crate::PhysicsMaterial).
//!
//! Each goes on a collider, or on a body for its colliders that say nothing of it.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

/// The friction of a contact that is not slipping: 0 or more. It combines by the material's `friction_combine`,
/// and is never less than the sliding friction.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_materials::*};
/// let sticks_and_then_slides = (PhysicsMaterial { friction: 0.3, ..default() }, StaticFriction(0.6));
/// ```
#[derive(Component, Reflect, Serialize, Deserialize, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Default, Serialize, Deserialize)]
#[type_path = "bevy_sluice_materials"]
pub struct StaticFriction(pub f32);

/// The force that holds a rolling body back, as a share of the force that presses it on the surface: 0 or more.
/// Of two surfaces, the greater counts.
///
/// ```
/// # use {bevy::prelude::*, bevy_rapier3d::prelude::*, bevy_sluice_materials::*};
/// let lawn = (Collider::cuboid(9.0, 0.1, 9.0), RollingResistance(0.06));
/// ```
#[derive(Component, Reflect, Serialize, Deserialize, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Default, Serialize, Deserialize)]
#[type_path = "bevy_sluice_materials"]
pub struct RollingResistance(pub f32);

/// Makes a conveyor: the surface moves at this many m/s along the collider's own axes, and the collider stays.
///
/// ```
/// # use {bevy::prelude::*, bevy_rapier3d::prelude::*, bevy_sluice_materials::*};
/// let belt = (Collider::cuboid(3.0, 0.1, 0.5), SurfaceVelocity(Vec3::X * 1.2));
/// ```
#[derive(Component, Reflect, Serialize, Deserialize, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Default, Serialize, Deserialize)]
#[type_path = "bevy_sluice_materials"]
pub struct SurfaceVelocity(pub Vec3);

/// The speeds of a body that a conveyor must keep awake, in m/s. A slower body is held back by something, and may sleep.
/// A faster one does not sleep in any case.
pub(crate) const CREEPING: std::ops::Range<f32> = 0.001..0.5;

/// The speed of approach, in m/s, below which nothing bounces: 0 or more. Of two surfaces, the greater counts.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_materials::*};
/// let ball = (PhysicsMaterial { restitution: 0.8, ..default() }, BounceThreshold(0.5));
/// ```
#[derive(Component, Reflect, Serialize, Deserialize, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Component, Default, Serialize, Deserialize)]
#[type_path = "bevy_sluice_materials"]
pub struct BounceThreshold(pub f32);
