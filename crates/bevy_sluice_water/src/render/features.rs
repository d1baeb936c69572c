//! What one pipeline draws, as the bits of `features.wgsl`.

use bevy::{ecs::system::SystemParam, prelude::*};

use super::enhanced::EnhancedModule;
use crate::{
    WaterLane, WaterLanes, WaterQuality,
    model::{Footprint, Surface},
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Features(pub u32);

impl Features {
    const BOUNDED: u32 = 1 << 16;
    const POLYGON: u32 = 1 << 17;
    const GRID: u32 = 1 << 18;
    const OPACITIES: u32 = 1 << 19;
    const FLOWING: u32 = 1 << 20;
    const INDOOR: u32 = 1 << 21;
    const MOLTEN: u32 = 1 << 22;
    pub const SKYBOX: u32 = 1 << 23;

    /// What follows from a body's shape and profile.
    pub fn of(surface: &Surface) -> Self {
        let shape = match &surface.footprint {
            Footprint::Sea => Self(0),
            Footprint::Rectangle(_) => Self(Self::BOUNDED),
            Footprint::Polygon(_) => Self(Self::BOUNDED | Self::POLYGON),
            Footprint::Grid { traits, .. } => Self(Self::BOUNDED | Self::GRID)
                .with(Self::OPACITIES, traits.has_opacities)
                .with(Self::FLOWING, traits.has_flows),
        };
        shape
            .with(Self::FLOWING, surface.flow != Vec2::ZERO)
            .with(Self::INDOOR, surface.profile.indoor)
            .with(Self::MOLTEN, surface.profile.molten)
    }

    pub fn with(self, bits: u32, is_wanted: bool) -> Self {
        Self(self.0 | if is_wanted { bits } else { 0 })
    }

    pub fn without(self, lane: WaterLane, is_unwanted: bool) -> Self {
        Self(self.0 & !if is_unwanted { lane.bit() } else { 0 })
    }

    pub fn has(self, lane: WaterLane) -> bool {
        self.0 & lane.bit() != 0
    }
}

/// The tier and the lanes that are really drawn.
#[derive(SystemParam)]
pub(super) struct Tier<'w> {
    quality: Res<'w, WaterQuality>,
    switches: Res<'w, WaterLanes>,
    module: Option<Res<'w, EnhancedModule>>,
}

impl Tier<'_> {
    pub fn is_enhanced(&self) -> bool {
        self.module.is_some() && *self.quality > WaterQuality::Classic
    }

    pub fn lanes(&self) -> Features {
        let Some(module) = &self.module else {
            return Features(0);
        };
        let is_drawn = |lane: WaterLane| *self.quality >= lane.tier() && self.switches.is_on(lane);
        let lanes = WaterLane::ALL.iter().fold(Features(0), |lanes, &lane| {
            lanes.with(lane.bit(), is_drawn(lane))
        });
        lanes.without(WaterLane::Mirror, module.forces_march)
    }
}
