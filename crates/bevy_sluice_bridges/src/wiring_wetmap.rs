//! Circuits that sense wetness and spray liquid.

use bevy::{prelude::*, transform::helper::TransformHelper};
use bevy_sluice_core::{WarnOnce, to_world_axes};
use bevy_sluice_wetmap::{Liquid, Paint, PaintCommands, WetQuery};
use bevy_sluice_wiring::{Firing, Firings, Sensors, WiringAppExt};
use serde::Deserialize;

use crate::{Bridge, Bridges, names::NameCheck};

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
    /// The way that the jet goes, in the element's own frame.
    direction: (f32, f32, f32),
    /// The jet's speed, in m/s, which decides how it scatters.
    speed: f32,
    /// The radius of the stain, and the length of the jet's flight, in metres.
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
    mut names: NameCheck,
    wet: WetQuery,
    transforms: TransformHelper,
    bridges: Res<Bridges>,
) {
    let index = wet.index();
    sensors.read(|element, &Wetness { reach, liquid }| {
        if let Some(liquid) = liquid {
            names.check(
                element,
                "Wetness",
                "liquid",
                liquid.name(),
                wet.liquids().map(|known| known.name().to_owned()),
            );
        }
        if reach.is_nan() || reach < 0.0 {
            names.commands.warn_once(
                element,
                "its Wetness sensor gives 0: the `reach` must be 0 or more",
            );
            return 0.0;
        }
        let pose = transforms.compute_global_transform(element).ok();
        let Some(pose) = pose.filter(|_| bridges.is_on(Bridge::WiringWetmap)) else {
            return 0.0;
        };
        let mut nearest: Option<(f32, u8)> = None;
        index.for_each_near(pose.translation(), reach, |hit| {
            let amount = if liquid.is_none() || hit.texel.liquid == liquid {
                hit.texel.wet
            } else {
                0
            };
            // Of two that are as near, the wetter counts.
            if nearest.is_none_or(|(distance, most)| (hit.distance, most) < (distance, amount)) {
                nearest = Some((hit.distance, amount));
            }
        });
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
    let wet = wet.index();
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
        if ![jet.reach, jet.radius, jet.speed]
            .iter()
            .all(|&value| value >= 0.0)
        {
            commands.warn_once(
                element,
                "its Spray does nothing: `reach`, `radius` and `speed` must be 0 or more",
            );
            continue;
        }
        let Ok(direction) = Dir3::new(to_world_axes(&pose, jet.direction.into())) else {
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
