//! Circuits that sense water, move its level, and set its sources, the wind and the swells.

use bevy::{prelude::*, transform::helper::TransformHelper};
use bevy_sluice_core::{WarnOnce, WorldOrigin, tick_rate};
use bevy_sluice_water::{
    FlowPump, FlowSource, FlowingWater, Swell, WaterBody, WaterQuery, WaterSwells, WaterWind,
};
use bevy_sluice_wiring::{Firing, Firings, Sensors, WiringAppExt};
use serde::Deserialize;

use crate::{Bridge, Bridges};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SetLevel {
    /// How fast the level moves, in m/s.
    speed: f32,
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
struct SetSwell {
    /// Its place among the swells, from 0.
    index: usize,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Discharge {
    /// The length of the line that it is measured across, in metres.
    width: f32,
}

pub(crate) fn plugin(app: &mut App) {
    app.add_sensor("Depth", sense_depth)
        .add_sensor("WaterLevel", sense_level)
        .add_sensor("Current", sense_current)
        .add_sensor("Discharge", sense_discharge)
        .add_effect("SetFlowRate", ["rate"], set_flow_rate)
        .add_effect("SetLevel", ["level"], set_level)
        .add_effect("SetWind", ["speed", "direction"], set_wind)
        .add_effect("SetSwell", ["height", "period", "direction"], set_swell);
}

fn place_of(element: Entity, transforms: &TransformHelper, bridges: &Bridges) -> Option<Vec3> {
    let pose = transforms.compute_global_transform(element).ok();
    pose.filter(|_| bridges.is_on(Bridge::WiringWater))
        .map(|pose| pose.translation())
}

fn sense_depth(
    mut sensors: Sensors<()>,
    water: WaterQuery,
    transforms: TransformHelper,
    bridges: Res<Bridges>,
) {
    sensors.read(|element, ()| {
        place_of(element, &transforms, &bridges).map_or(0.0, |place| water.immersion(place))
    });
}

fn sense_level(
    mut sensors: Sensors<()>,
    water: WaterQuery,
    bodies: Query<(), (With<WaterBody>, Without<FlowingWater>)>,
    transforms: TransformHelper,
    (bridges, origin): (Res<Bridges>, Res<WorldOrigin>),
) {
    sensors.read(|element, ()| {
        let level = match place_of(element, &transforms, &bridges) {
            Some(place) if bodies.contains(element) => Some(place.y),
            place => place
                .and_then(|place| water.sample(place))
                .map(|surface| surface.level),
        };
        level.map_or(0.0, |level| level + origin.offset().y as f32)
    });
}

fn sense_current(
    mut sensors: Sensors<()>,
    water: WaterQuery,
    transforms: TransformHelper,
    bridges: Res<Bridges>,
) {
    sensors.read(|element, ()| {
        let surface =
            place_of(element, &transforms, &bridges).and_then(|place| water.sample(place));
        surface
            .filter(|surface| surface.depth > 0.0)
            .map_or(0.0, |surface| surface.flow.length())
    });
}

fn sense_discharge(
    mut sensors: Sensors<Discharge>,
    water: WaterQuery,
    transforms: TransformHelper,
    bridges: Res<Bridges>,
) {
    sensors.read(|element, Discharge { width }| {
        let pose = transforms
            .compute_global_transform(element)
            .ok()
            .filter(|_| bridges.is_on(Bridge::WiringWater));
        pose.map_or(0.0, |pose| {
            let (middle, to_the_right) = (
                pose.translation().xz(),
                pose.affine().x_axis.xz().normalize_or_zero() * width.abs() / 2.0,
            );
            water.discharge(middle + to_the_right, middle - to_the_right)
        })
    });
}

fn set_flow_rate(
    firings: Firings<(), 1>,
    mut commands: Commands,
    mut fittings: Query<AnyOf<(&mut FlowSource, &mut FlowPump)>>,
    bridges: Res<Bridges>,
) {
    for Firing {
        element,
        values: [rate],
        ..
    } in firings
        .iter()
        .filter(|_| bridges.is_on(Bridge::WiringWater))
    {
        let Ok((source, pump)) = fittings.get_mut(element) else {
            commands.warn_once(
                element,
                "SetFlowRate needs a FlowSource or a FlowPump on it",
            );
            continue;
        };
        let source = source.map(|source| source.map_unchanged(|source| &mut source.rate));
        for mut own in source
            .into_iter()
            .chain(pump.map(|pump| pump.map_unchanged(|pump| &mut pump.rate)))
        {
            own.set_if_neq(rate);
        }
    }
}

fn set_level(
    firings: Firings<SetLevel, 1>,
    mut commands: Commands,
    mut bodies: Query<(&mut Transform, Has<ChildOf>), (With<WaterBody>, Without<FlowingWater>)>,
    (time, bridges, origin): (Res<Time<Fixed>>, Res<Bridges>, Res<WorldOrigin>),
) {
    for Firing {
        element,
        parameters,
        values: [level],
        ..
    } in firings
        .iter()
        .filter(|_| bridges.is_on(Bridge::WiringWater))
    {
        match bodies.get_mut(element) {
            Ok((mut pose, is_child)) if parameters.speed >= 0.0 => {
                // A file's levels are those of the whole world, wherever the origin is by now.
                let level = if is_child {
                    level
                } else {
                    level - origin.offset().y as f32
                };
                let (height, step) = (
                    pose.translation.y,
                    parameters.speed / tick_rate(&time) as f32,
                );
                pose.reborrow()
                    .map_unchanged(|pose| &mut pose.translation.y)
                    .set_if_neq(level.max(height - step).min(height + step));
            }
            _ => commands.warn_once(
                element,
                "SetLevel needs a WaterBody on it with no FlowingWater, and a `speed` of 0 or more",
            ),
        }
    }
}

fn set_wind(firings: Firings<(), 2>, mut wind: ResMut<WaterWind>, bridges: Res<Bridges>) {
    if let Some(Firing {
        values: [speed, direction],
        ..
    }) = firings
        .iter()
        .last()
        .filter(|_| bridges.is_on(Bridge::WiringWater))
    {
        wind.set_if_neq(WaterWind::new(speed, direction));
    }
}

fn set_swell(
    firings: Firings<SetSwell, 3>,
    mut commands: Commands,
    mut swells: ResMut<WaterSwells>,
    bridges: Res<Bridges>,
) {
    for Firing {
        element,
        parameters: &SetSwell { index },
        values: [height, period, direction],
        ..
    } in firings
        .iter()
        .filter(|_| bridges.is_on(Bridge::WiringWater))
    {
        let swell = Swell::new(height, period, direction);
        if index >= WaterSwells::MAX {
            commands.warn_once(element, "SetSwell needs an `index` from 0 to 3");
        } else if swells.0.get(index) != Some(&swell) {
            let count = swells.0.len().max(index + 1);
            swells.0.resize(count, Swell::new(0.0, 10.0, 0.0));
            swells.0[index] = swell;
        }
    }
}
