//! Circuits that sense wetness and spray liquid.

use bevy::{prelude::*, transform::helper::TransformHelper};
use bevy_sluice_core::WarnOnce;
use bevy_sluice_wetmap::{Liquid, Paint, PaintCommands, WetCanvas, WetQuery};
use bevy_sluice_wiring::{Firing, Firings, Sensors, WiringAppExt};
use serde::Deserialize;

use crate::{Bridge, Bridges};

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Wetness {
    /// Metres from the element to the canvas, at the most.
    reach: f32,
    /// Any, if none is given.
    liquid: Option<Liquid>,
}

impl Default for Wetness {
    fn default() -> Self {
        Self {
            reach: 0.5,
            liquid: None,
        }
    }
}

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Spray {
    liquid: Liquid,
    /// In the element's own frame.
    direction: (f32, f32, f32),
    /// In m/s, which decides how it scatters.
    speed: f32,
    /// Of the stain, and of the jet's flight, in metres.
    radius: f32,
    reach: f32,
}

impl Default for Spray {
    fn default() -> Self {
        Self {
            liquid: Liquid::WATER,
            direction: (0.0, 0.0, -1.0),
            speed: 8.0,
            radius: 0.15,
            reach: 10.0,
        }
    }
}

pub(crate) fn plugin(app: &mut App) {
    app.add_sensor("Wetness", sense_wetness)
        .add_effect("Spray", [], spray);
}

fn sense_wetness(
    mut sensors: Sensors<Wetness>,
    canvases: Query<Entity, With<WetCanvas>>,
    wet: WetQuery,
    transforms: TransformHelper,
    bridges: Res<Bridges>,
) {
    sensors.read(|element, Wetness { reach, liquid }| {
        let pose = transforms
            .compute_global_transform(element)
            .ok()
            .filter(|_| bridges.is_on(Bridge::WiringWetmap));
        let hits = canvases
            .iter()
            .filter_map(|canvas| wet.at(canvas, pose?.translation(), *reach));
        let amounts = hits.map(|hit| {
            (
                hit.distance,
                if liquid.is_none() || hit.texel.liquid == *liquid {
                    hit.texel.wet
                } else {
                    0
                },
            )
        });
        let nearest = amounts.min_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(&a.1)));
        nearest.map_or(0.0, |(_, amount)| f32::from(amount) / 255.0)
    });
}

fn spray(
    firings: Firings<Spray>,
    mut commands: Commands,
    wet: WetQuery,
    transforms: TransformHelper,
    bridges: Res<Bridges>,
) {
    for Firing {
        element,
        parameters: jet,
        ..
    } in firings
        .iter()
        .filter(|_| bridges.is_on(Bridge::WiringWetmap))
    {
        let pose = transforms
            .compute_global_transform(element)
            .unwrap_or_default();
        let Ok(direction) = Dir3::new(pose.rotation() * Vec3::from(jet.direction)) else {
            commands.warn_once(element, "its Spray has no direction");
            continue;
        };
        if let Some(hit) = wet.raycast(Ray3d::new(pose.translation(), direction), jet.reach) {
            commands.entity(hit.canvas).paint(
                Paint::spatter(pose.translation(), direction * jet.speed, jet.radius)
                    .with_liquid(jet.liquid),
            );
        }
    }
}
