//! The tier and the lanes that are really drawn.

use bevy::{ecs::system::SystemParam, prelude::*};

use super::features::LaneSet;
use crate::{WaterLane, WaterLanes, WaterQuality};

/// The plugin that draws the tiers above Classic inserts this.
#[derive(Resource)]
pub(crate) struct UpperTiers {
    /// `SLUICE_WATER_REFLECT=0` leaves out the mirror, so that the march can be compared with it.
    pub forces_march: bool,
}

#[derive(SystemParam)]
pub(crate) struct Tier<'w> {
    quality: Res<'w, WaterQuality>,
    switches: Res<'w, WaterLanes>,
    upper: Option<Res<'w, UpperTiers>>,
}

impl Tier<'_> {
    pub fn is_enhanced(&self) -> bool {
        self.upper.is_some() && *self.quality > WaterQuality::Classic
    }

    pub fn lanes(&self) -> LaneSet {
        let Some(upper) = &self.upper else {
            return default();
        };
        let is_drawn = |&lane: &WaterLane| {
            let tier = if self.switches.is_on_enhanced(lane) {
                WaterQuality::Enhanced
            } else {
                lane.tier()
            };
            *self.quality >= tier && self.switches.is_on(lane)
        };
        let lanes: LaneSet = WaterLane::ALL.iter().copied().filter(is_drawn).collect();
        lanes.without(WaterLane::Mirror, upper.forces_march)
    }
}
