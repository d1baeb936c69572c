//! The switch of each bridge, the grip of each liquid, and their section of the settings file.

use std::collections::BTreeMap;

use bevy::prelude::*;
use bevy_sluice_core::{SettingsSection, file::Problem};
use serde::{Deserialize, Serialize};

/// What one pair of plugins does together.
#[derive(Reflect, Serialize, Deserialize, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[reflect(Serialize, Deserialize)]
#[non_exhaustive]
#[type_path = "bevy_sluice_bridges"]
pub enum Bridge {
    /// Water wets what enters it, and washes stains off. Wetting bodies needs a physics engine.
    WaterWetmap,
    /// Wet patches are slippery, and a surface's porosity sets what it soaks up.
    WetmapMaterials,
    /// The sensors `Depth`, `WaterLevel`, `Current` and `Discharge`, and the effects `SetLevel`, `SetFlowRate`, `SetWind`
    /// and `SetSwell`.
    WiringWater,
    /// The sensor `Wetness` and the effect `Spray`.
    WiringWetmap,
    /// The sensor `Touching`, and the effects `SetSurface` and `SetConveyor`.
    WiringMaterials,
}

impl Bridge {
    /// Every bridge.
    pub const ALL: &[Self] = &[
        Self::WaterWetmap,
        Self::WetmapMaterials,
        Self::WiringWater,
        Self::WiringWetmap,
        Self::WiringMaterials,
    ];
}

/// Which bridges are on, as all are at first. The sensors of one that is off give 0, and its effects do nothing.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_bridges::*};
/// let mut bridges = Bridges::default();
/// bridges.set(Bridge::WaterWetmap, false);
/// bridges.set_grip("glue", 3.0);
/// assert!(!bridges.is_on(Bridge::WaterWetmap));
/// ```
#[derive(Resource, Reflect, Clone, Debug, Default, PartialEq)]
#[reflect(Resource, Default)]
#[type_path = "bevy_sluice_bridges"]
pub struct Bridges {
    off: u32,
    pub(crate) grips: BTreeMap<String, f32>,
}

impl Bridges {
    /// Whether a bridge is switched on, whether or not its plugins are there.
    pub fn is_on(&self, bridge: Bridge) -> bool {
        self.off & 1 << bridge as u32 == 0
    }

    /// Switches a bridge on or off.
    pub fn set(&mut self, bridge: Bridge, is_on: bool) {
        self.off = self.off & !(1 << bridge as u32) | u32::from(!is_on) << bridge as u32;
    }

    /// What friction is multiplied by under a film of the liquid of this name.
    pub fn grip(&self, liquid: &str) -> f32 {
        self.grips.get(liquid).copied().unwrap_or(match liquid {
            "oil" => 0.1,
            "blood" | "paint" => 0.35,
            _ => 0.5,
        })
    }

    /// Sets that, held to 0 to 10. Above 1 a liquid is sticky.
    pub fn set_grip(&mut self, liquid: impl Into<String>, grip: f32) {
        if grip.is_nan() {
            warn_once!("Bridges::set_grip was given NaN, which counts as 0");
        }
        self.grips.insert(
            liquid.into(),
            if grip > 0.0 { grip.min(MOST_GRIP) } else { 0.0 },
        );
    }
}

const MOST_GRIP: f32 = 10.0;

#[derive(Deserialize, Default, PartialEq)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Section {
    off: Vec<Bridge>,
    grip: BTreeMap<String, f32>,
}

impl SettingsSection for Section {
    const NAME: &'static str = "bridges";

    fn check(&self) -> Result<(), Problem> {
        (self.grip.iter()).try_for_each(|(liquid, &grip)| {
            Problem::check_range(liquid, grip, 0.0..=MOST_GRIP)
                .map_err(|problem| problem.within("grip"))
        })
    }

    /// Writes only what an edit changed.
    fn apply(&self, previous: Option<&Self>, world: &mut World) {
        let (nothing, mut bridges) = (Self::default(), world.resource_mut::<Bridges>());
        let before = previous.unwrap_or(&nothing);
        for bridge in Bridge::ALL
            .iter()
            .filter(|bridge| before.off.contains(bridge) != self.off.contains(bridge))
        {
            bridges.set(*bridge, !self.off.contains(bridge));
        }
        bridges.grips.retain(|liquid, _| {
            self.grip.contains_key(liquid) || !before.grip.contains_key(liquid)
        });
        for (liquid, &grip) in self
            .grip
            .iter()
            .filter(|&(liquid, grip)| before.grip.get(liquid) != Some(grip))
        {
            bridges.set_grip(liquid.clone(), grip);
        }
    }
}
