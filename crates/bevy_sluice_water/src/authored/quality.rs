//! The tier, and the switch of each lane.

use std::str::FromStr;

use bevy::prelude::*;
use bevy_sluice_core::file::Problem;
use serde::{Deserialize, Serialize};

/// How water is drawn. It may change at any time, and never changes the simulation.
///
/// `SLUICE_WATER`, set to 0, 1, 2 or a name, gives the tier at start-up, ahead of the settings file.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_water::*};
/// assert_eq!("high".parse(), Ok(WaterQuality::High));
/// ```
#[derive(
    Resource,
    Reflect,
    Serialize,
    Deserialize,
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
)]
#[reflect(Resource, Default, Serialize, Deserialize)]
#[non_exhaustive]
#[type_path = "bevy_sluice_water"]
pub enum WaterQuality {
    /// Flat, tinted by depth and blended, with no copy and no extra pass.
    Classic,
    /// Waves, refraction, a reflected sky, and every lane that is not High's.
    #[default]
    Enhanced,
    /// Enhanced, with scenery reflections, whitecaps, spray and a finer mesh nearby.
    High,
}

impl FromStr for WaterQuality {
    type Err = Problem;

    fn from_str(name: &str) -> Result<Self, Problem> {
        match name.trim().to_lowercase().as_str() {
            "0" | "classic" => Ok(Self::Classic),
            "1" | "enhanced" => Ok(Self::Enhanced),
            "2" | "high" => Ok(Self::High),
            _ => Err(Problem::new(format!(
                "unknown tier `{name}`: expected classic, enhanced, high, 0, 1 or 2"
            ))),
        }
    }
}

impl WaterQuality {
    pub(super) fn from_environment() -> Option<Self> {
        let name = std::env::var("SLUICE_WATER")
            .ok()
            .filter(|name| !name.is_empty())?;
        name.parse()
            .inspect_err(|problem| bevy::log::warn_once!("SLUICE_WATER is ignored: {problem}"))
            .ok()
    }
}

/// A part of the picture that can be switched off by itself.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_water::*};
/// fn has_wakes(lanes: Res<WaterLanes>) -> bool {
///     lanes.is_on(WaterLane::Wakes)
/// }
/// ```
#[derive(Reflect, Serialize, Deserialize, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[reflect(Serialize, Deserialize)]
#[non_exhaustive]
#[type_path = "bevy_sluice_water"]
pub enum WaterLane {
    /// A web of light on sunlit shallows.
    Caustics,
    /// Highlights of the sun, the moon and lamps.
    Glints,
    /// High: scenery reflected by a second camera, in the level that a view mostly looks at.
    Mirror,
    /// High: scenery reflected from the picture itself, where the mirror does not serve.
    March,
    /// High: foam where crests fold.
    Whitecaps,
    /// High: four times the mesh density within 58 m.
    Refinement,
    /// The foam of breakers, and the wet sand that they leave. Their shape is part of the simulation.
    Surf,
    /// The calm drift of canals and pools, and the indoor look.
    Sheltered,
    /// Wake foam, rings and the bob.
    Swimmers,
    /// Lava's crust, lights and bloom.
    Lava,
    /// The wakes, ripples and foam of rigid bodies.
    Wakes,
    /// The view from under the surface.
    Underwater,
    /// High: spray from crests, bows, rocks and whatever falls in.
    Spray,
}

impl WaterLane {
    /// Every lane.
    pub const ALL: &[Self] = &[
        Self::Caustics,
        Self::Glints,
        Self::Mirror,
        Self::March,
        Self::Whitecaps,
        Self::Refinement,
        Self::Surf,
        Self::Sheltered,
        Self::Swimmers,
        Self::Lava,
        Self::Wakes,
        Self::Underwater,
        Self::Spray,
    ];

    /// The lowest tier that draws this lane, unless [`WaterLanes::set_on_enhanced`] lowers it.
    pub fn tier(self) -> WaterQuality {
        match self {
            Self::Mirror | Self::March | Self::Whitecaps | Self::Refinement | Self::Spray => {
                WaterQuality::High
            }
            _ => WaterQuality::Enhanced,
        }
    }

    pub(crate) const fn bit(self) -> u32 {
        1 << self as u32
    }
}

/// Which lanes are switched on. All are, to begin with. One that is off costs nothing.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_water::*};
/// let lanes = WaterLanes::default().without(WaterLane::Mirror);
/// assert!(lanes.is_on(WaterLane::Caustics) && !lanes.is_on(WaterLane::Mirror));
/// ```
#[derive(Resource, Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(Resource, Default)]
#[type_path = "bevy_sluice_water"]
pub struct WaterLanes {
    off: u32,
    #[reflect(default)]
    on_enhanced: u32,
}

impl WaterLanes {
    /// Whether a lane is switched on, whatever the tier.
    pub fn is_on(&self, lane: WaterLane) -> bool {
        self.off & lane.bit() == 0
    }

    /// Switches a lane on or off.
    pub fn set(&mut self, lane: WaterLane, is_on: bool) {
        self.off = self.off & !lane.bit() | if is_on { 0 } else { lane.bit() };
    }

    /// Whether Enhanced draws a lane, as long as it is switched on.
    pub fn is_on_enhanced(&self, lane: WaterLane) -> bool {
        lane.tier() <= WaterQuality::Enhanced || self.on_enhanced & lane.bit() != 0
    }

    /// Has Enhanced draw one of High's lanes too, or no longer.
    pub fn set_on_enhanced(&mut self, lane: WaterLane, is_on: bool) {
        self.on_enhanced = self.on_enhanced & !lane.bit() | if is_on { lane.bit() } else { 0 };
    }

    /// The same, with a lane switched off.
    pub fn without(mut self, lane: WaterLane) -> Self {
        self.set(lane, false);
        self
    }
}
