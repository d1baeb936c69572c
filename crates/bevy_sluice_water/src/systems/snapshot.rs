//! The sea, its weather, the zones, the boats and each body's place and flow, in the family's snapshot.

use bevy::prelude::*;
use bevy_sluice_core::{
    file::Problem,
    snapshot::{SnapshotPart, StableIds, from_text, to_text},
};
use serde::{Deserialize, Serialize};

#[cfg(feature = "_physics")]
use super::boats::saves::SavedBoats;
use super::{PlaceWater, SeaState};
use crate::{WaterBody, WaterSwells, WaterWeather, WaterWind, WaveZone};

#[derive(Serialize, Deserialize)]
pub(super) struct Waters {
    sea: SeaState,
    wind: WaterWind,
    /// A snapshot without these two leaves the game's as they are.
    #[serde(default)]
    swells: Option<WaterSwells>,
    #[serde(default)]
    weather: Option<WaterWeather>,
    bodies: Vec<(String, (Transform, Vec2))>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    zones: Vec<(String, (Transform, WaveZone))>,
    #[cfg(feature = "_physics")]
    #[serde(default, skip_serializing_if = "SavedBoats::is_empty")]
    boats: SavedBoats,
}

impl SnapshotPart for Waters {
    const NAME: &'static str = "water";

    fn capture(world: &mut World) -> Result<Vec<u8>, Problem> {
        let ids = StableIds::of::<With<WaterBody>>(world);
        let zones = StableIds::of::<With<WaveZone>>(world);
        #[cfg(feature = "_physics")]
        let boats = SavedBoats::capture(world, &ids);
        let zone = |(id, entity): (&str, Entity)| {
            Some((id.to_owned(), (*world.get(entity)?, *world.get(entity)?)))
        };
        let body = |(id, entity): (&str, Entity)| {
            Some((
                id.to_owned(),
                (*world.get(entity)?, world.get::<WaterBody>(entity)?.flow),
            ))
        };
        to_text(&Self {
            sea: world.resource::<SeaState>().clone(),
            wind: *world.resource(),
            swells: world.get_resource().cloned(),
            weather: world.get_resource().copied(),
            bodies: ids.iter().filter_map(body).collect(),
            zones: zones.iter().filter_map(zone).collect(),
            #[cfg(feature = "_physics")]
            boats,
        })
    }

    fn read(bytes: &[u8]) -> Result<Self, Problem> {
        let waters: Self = from_text(bytes)?;
        #[cfg(feature = "_physics")]
        waters.boats.check()?;
        waters
            .sea
            .is_sound()
            .then_some(waters)
            .ok_or_else(|| Problem::new("the sea's state is out of range"))
    }

    fn restore(self, world: &mut World) {
        world.insert_resource(self.sea);
        world.insert_resource(self.wind);
        if let Some(swells) = self.swells {
            world.insert_resource(swells);
        }
        if let Some(weather) = self.weather {
            world.insert_resource(weather);
        }
        for (entity, zone) in StableIds::of::<With<WaveZone>>(world).pair(self.zones) {
            world.entity_mut(entity).insert(zone);
        }
        for (entity, (pose, flow)) in StableIds::of::<With<WaterBody>>(world).pair(self.bodies) {
            if let Some(mut body) = world.entity_mut(entity).insert(pose).get_mut::<WaterBody>() {
                body.flow = flow;
            }
        }
        #[cfg(feature = "_physics")]
        self.boats.restore(world);
        world.run_schedule(PlaceWater);
    }
}
