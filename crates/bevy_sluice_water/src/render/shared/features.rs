//! What one pipeline draws, as the two constants of `features.wgsl`.

use bevy::{prelude::*, shader::ShaderDefVal};

use crate::{
    WaterLane,
    model::{Footprint, Influences, WaterSurface},
};

/// The lanes that are drawn, with a bit for each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct LaneSet(u32);

impl LaneSet {
    pub fn has(self, lane: WaterLane) -> bool {
        self.0 & lane.bit() != 0
    }

    pub fn without(self, lane: WaterLane, is_unwanted: bool) -> Self {
        Self(self.0 & !if is_unwanted { lane.bit() } else { 0 })
    }

    /// Switches one lane on or off.
    pub fn with(self, lane: WaterLane, is_wanted: bool) -> Self {
        Self(self.0 | lane.bit()).without(lane, !is_wanted)
    }

    pub fn only(self, lane: WaterLane) -> Self {
        Self(self.0 & lane.bit())
    }

    pub fn shader_def(self) -> ShaderDefVal {
        ShaderDefVal::UInt("WATER_LANES".into(), self.0)
    }
}

impl FromIterator<WaterLane> for LaneSet {
    fn from_iter<Lanes: IntoIterator<Item = WaterLane>>(lanes: Lanes) -> Self {
        Self(lanes.into_iter().fold(0, |bits, lane| bits | lane.bit()))
    }
}

/// What follows from a body's shape and profile, and from the camera.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct BodyFlags(u32);

impl BodyFlags {
    const BOUNDED: u32 = 1 << 0;
    const POLYGON: u32 = 1 << 1;
    const GRID: u32 = 1 << 2;
    const OPACITIES: u32 = 1 << 3;
    const FLOWING: u32 = 1 << 4;
    const INDOOR: u32 = 1 << 5;
    const MOLTEN: u32 = 1 << 6;
    const SKYBOX: u32 = 1 << 7;
    const SHELTER: u32 = 1 << 8;
    const INFLUENCED: u32 = 1 << 9;
    const RAIN: u32 = 1 << 10;
    const SIMULATED: u32 = 1 << 11;
    const GALE: u32 = 1 << 12;

    pub fn of(surface: &WaterSurface) -> Self {
        let shape = match &surface.footprint {
            Footprint::Sea => Self(0),
            Footprint::Rectangle(_) => Self(Self::BOUNDED),
            Footprint::Polygon(_) => Self(Self::BOUNDED | Self::POLYGON),
            Footprint::Grid { traits, .. } => Self(Self::BOUNDED | Self::GRID)
                .with(Self::OPACITIES, traits.has_opacities)
                .with(Self::FLOWING, traits.has_flows),
        };
        let Influences { zones, mouths, .. } = &surface.influences;
        shape
            .with(
                Self::SHELTER,
                surface.bed.in_use().any(|bed| bed.has_shelter()),
            )
            .with(Self::INFLUENCED, zones.is_some() || mouths.is_some())
            .with(Self::FLOWING, mouths.is_some())
            .with(Self::FLOWING, surface.flow != Vec2::ZERO)
            .with(Self::FLOWING | Self::SIMULATED, surface.field.is_some())
            .with(Self::INDOOR, surface.profile.indoor)
            .with(Self::MOLTEN, surface.profile.molten)
    }

    pub fn with_skybox(self, has_skybox: bool) -> Self {
        self.with(Self::SKYBOX, has_skybox)
    }

    pub fn with_rain(self, is_raining: bool) -> Self {
        self.with(Self::RAIN, is_raining)
    }

    /// Nothing of `gale.wgsl` shows in a lighter wind, which is thus spared its cost.
    pub fn with_wind(self, speed: f32) -> Self {
        self.with(Self::GALE, speed > 12.0)
    }

    /// Without those that come and go in play. A pipeline that differs only in them can stand in while another compiles.
    pub fn lasting(self) -> Self {
        let passing = Self::FLOWING | Self::SHELTER | Self::INFLUENCED | Self::RAIN | Self::GALE;
        Self(self.0 & !passing)
    }

    /// Classic has nothing to stand in for it, so its one pipeline serves whatever comes in play.
    pub fn for_classic(self) -> Self {
        Self(self.lasting().0 | Self::INFLUENCED)
    }

    /// For a map of heights, likewise.
    pub fn for_any_weather(self) -> Self {
        Self(self.for_classic().0 | Self::SHELTER)
    }

    fn with(self, bits: u32, is_wanted: bool) -> Self {
        Self(self.0 | if is_wanted { bits } else { 0 })
    }

    pub fn shader_def(self) -> ShaderDefVal {
        ShaderDefVal::UInt("WATER_BODY_FLAGS".into(), self.0)
    }
}
