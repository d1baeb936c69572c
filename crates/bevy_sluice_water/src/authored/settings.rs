//! The `water` section of the settings file.

use bevy::{ecs::component::Mutable, prelude::*};
use bevy_sluice_core::{SettingsSection, file::Problem};
use serde::Deserialize;

use super::{
    LavaGlow, PaletteKey, WaterHour, WaterLane, WaterLanes, WaterPalette, WaterQuality, WaterWind,
};

#[derive(Deserialize, Default, PartialEq)]
#[serde(default, deny_unknown_fields)]
pub(super) struct WaterSettings {
    quality: Option<WaterQuality>,
    lanes_off: Option<Vec<WaterLane>>,
    wind: Option<WaterWind>,
    hour: Option<f32>,
    palette: Option<Vec<PaletteKey>>,
    lava: Option<LavaGlow>,
}

impl SettingsSection for WaterSettings {
    const NAME: &'static str = "water";

    fn check(&self) -> Result<(), Problem> {
        self.wind
            .iter()
            .try_for_each(WaterWind::check)
            .map_err(|problem| problem.within("wind"))?;
        self.hour
            .into_iter()
            .try_for_each(|hour| Problem::check_range("hour", hour, 0.0..=24.0))?;
        self.palette
            .clone()
            .map(WaterPalette::new)
            .transpose()
            .map_err(|problem| problem.within("palette"))?;
        self.lava
            .iter()
            .try_for_each(LavaGlow::check)
            .map_err(|problem| problem.within("lava"))
    }

    fn apply(&self, previous: Option<&Self>, world: &mut World) {
        let nothing = Self::default();
        let before = previous.unwrap_or(&nothing);
        if previous.is_some() || WaterQuality::from_environment().is_none() {
            follow(world, &before.quality, &self.quality, |&quality| quality);
        }
        follow(world, &before.lanes_off, &self.lanes_off, |lanes| {
            lanes.iter().copied().fold(default(), WaterLanes::without)
        });
        follow(world, &before.wind, &self.wind, |&wind| wind);
        follow(world, &before.hour, &self.hour, |&hour| WaterHour(hour));
        follow(world, &before.palette, &self.palette, |keys| {
            WaterPalette::new(keys.clone()).unwrap_or_default()
        });
        follow(world, &before.lava, &self.lava, |&lava| lava);
    }
}

/// Writes only what an edit changed, so that tuning the wind does not undo the tier a player chose.
fn follow<T: PartialEq, R: Resource<Mutability = Mutable> + Default>(
    world: &mut World,
    before: &Option<T>,
    now: &Option<T>,
    resource: impl FnOnce(&T) -> R,
) {
    if before != now {
        *world.resource_mut::<R>() = now.as_ref().map(resource).unwrap_or_default();
    }
}
