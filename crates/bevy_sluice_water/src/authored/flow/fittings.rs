//! Sources, drains, pumps and barriers.

use bevy::prelude::*;
use bevy_sluice_core::file::Problem;
use serde::{Deserialize, Serialize};

const MOST_RATE: f32 = 1e6;
const MOST_RADIUS_M: f32 = 1000.0;
const MOST_SIZE_M: f32 = 100_000.0;

fn check_outflow(rate: f32, radius: f32) -> Result<(), Problem> {
    Problem::check_range("rate", rate, -MOST_RATE..=MOST_RATE)?;
    Problem::check_range("radius", radius, 0.0..=MOST_RADIUS_M)
}

/// Adds water to the [`FlowingWater`](crate::FlowingWater) at this entity's place. With a negative rate it is a drain.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_water::*};
/// let spring = (FlowSource::new(0.8, 1.5), Transform::from_xyz(-40.0, 12.0, 3.0));
/// let plughole = (FlowSource::drain(0.1, 0.5), Transform::default());
/// ```
#[derive(Component, Reflect, Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Default, Serialize, Deserialize)]
#[serde(default)]
#[require(Transform)]
#[non_exhaustive]
#[type_path = "bevy_sluice_water"]
pub struct FlowSource {
    /// In m³/s, up to a million either way. A drain takes no more than there is. Default 1.
    pub rate: f32,
    /// The metres that it is spread over: 0 to 1000. It always has the cell that it stands in. Default 1.
    pub radius: f32,
}

impl Default for FlowSource {
    fn default() -> Self {
        Self::new(1.0, 1.0)
    }
}

impl FlowSource {
    /// Adds so many m³/s over a radius.
    pub fn new(rate: f32, radius: f32) -> Self {
        Self { rate, radius }
    }

    /// Takes so many m³/s over a radius.
    pub fn drain(rate: f32, radius: f32) -> Self {
        Self::new(-rate, radius)
    }

    pub(crate) fn check(&self) -> Result<(), Problem> {
        check_outflow(self.rate, self.radius)
    }
}

/// Moves water from this entity's place to another's, in one body of [`FlowingWater`](crate::FlowingWater) or two.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_water::*};
/// fn irrigate(mut commands: Commands) {
///     let field = commands.spawn(Transform::from_xyz(30.0, 4.0, 0.0)).id();
///     commands.spawn((FlowPump::new(field, 0.2, 1.0), Transform::default()));
/// }
/// ```
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Default, Clone)]
#[require(Transform)]
#[non_exhaustive]
#[type_path = "bevy_sluice_water"]
pub struct FlowPump {
    /// The entity at whose place the water comes out.
    #[entities]
    pub outlet: Entity,
    /// In m³/s, up to a million. A negative rate pumps the other way. It moves no more than it finds.
    pub rate: f32,
    /// The metres that each end is spread over: 0 to 1000.
    pub radius: f32,
}

/// It has no outlet yet, and does nothing until it gets one.
impl Default for FlowPump {
    fn default() -> Self {
        Self::new(Entity::PLACEHOLDER, 1.0, 1.0)
    }
}

impl FlowPump {
    /// Moves so many m³/s to the outlet.
    pub fn new(outlet: Entity, rate: f32, radius: f32) -> Self {
        Self {
            outlet,
            rate,
            radius,
        }
    }

    pub(crate) fn check(&self) -> Result<(), Problem> {
        check_outflow(self.rate, self.radius)
    }
}

/// A box that blocks [`FlowingWater`](crate::FlowingWater) wherever its entity stands on each tick.
///
/// Water runs under it as under a sluice gate, and over it as over a weir. It may be thinner than a cell.
/// Let it reach into the bed and the banks, or water will find the gap.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_water::*};
/// let gate = (FlowBarrier::new(vec3(0.2, 3.0, 5.0)), Transform::from_xyz(0.0, 1.4, 0.0));
/// ```
#[derive(Component, Reflect, Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Default, Serialize, Deserialize)]
#[serde(default)]
#[require(Transform)]
#[non_exhaustive]
#[type_path = "bevy_sluice_water"]
pub struct FlowBarrier {
    /// Its sides in the entity's own space, each from 0.001 to 100,000 m. Default 1.
    pub size: Vec3,
    /// Its centre in that space.
    pub centre: Vec3,
}

impl Default for FlowBarrier {
    fn default() -> Self {
        Self::new(Vec3::ONE)
    }
}

impl FlowBarrier {
    /// A box of this size, centred on the entity.
    pub fn new(size: Vec3) -> Self {
        Self {
            size,
            centre: Vec3::ZERO,
        }
    }

    /// A box between two opposite corners, as for a gate whose entity is its hinge.
    pub fn between(from: Vec3, to: Vec3) -> Self {
        Self {
            size: (to - from).abs(),
            centre: from.midpoint(to),
        }
    }

    pub(crate) fn check(&self) -> Result<(), Problem> {
        for (field, side) in ["size.x", "size.y", "size.z"]
            .into_iter()
            .zip(self.size.to_array())
        {
            Problem::check_range(field, side, 0.001..=MOST_SIZE_M)?;
        }
        match self.centre.is_finite() {
            true => Ok(()),
            false => Err(Problem::new("its `centre` is not finite")),
        }
    }
}
