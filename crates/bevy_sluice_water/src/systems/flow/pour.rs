//! Water that is added and taken at a place: by sources, by pumps, and by code.

use bevy::{math::Vec3Swizzles, prelude::*};
use bevy_sluice_core::{Poses, WarnOnce, file::Problem, spatial::box_at, tick_rate};

use super::Flows;
use crate::{FlowPump, FlowSource, systems::BodyPlaces};

/// A command that pours into the [`FlowingWater`](crate::FlowingWater) at a point, or scoops from it.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_water::*};
/// fn empty_barrel(mut commands: Commands) {
///     commands.queue(Pour::new(vec3(4.0, 1.0, 0.0), 0.2));
/// }
///
/// fn fill_bucket(world: &mut World) {
///     let taken = -Pour::new(Vec3::ZERO, -0.01).run(world);
///     info!("{} litres", 1000.0 * taken);
/// }
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pour {
    /// Its place in the world. Of bodies that overlap, the one whose surface is nearest gets it.
    pub point: Vec3,
    /// In m³, up to a million either way. A negative volume is scooped.
    pub volume: f32,
    /// The metres that it is spread over: 0 to 1000. At 0 it has one cell.
    pub radius: f32,
}

impl Pour {
    /// So many m³ on the cell at a point.
    pub fn new(point: Vec3, volume: f32) -> Self {
        Self {
            point,
            volume,
            radius: 0.0,
        }
    }

    /// Spreads it over a radius.
    pub fn with_radius(mut self, radius: f32) -> Self {
        self.radius = radius;
        self
    }

    /// Does it at once, and gives the m³ that were added. That is negative for a scoop, and 0 where nothing flows.
    pub fn run(self, world: &mut World) -> f32 {
        let checked = Problem::check_range("volume", self.volume, -1e6..=1e6)
            .and(Problem::check_range("radius", self.radius, 0.0..=1000.0));
        if let Err(problem) = checked {
            warn_once!("a Pour is ignored: {problem}");
            return 0.0;
        }
        let pour = |In(pour): In<Self>, mut flows: Flows, places: Res<BodyPlaces>| {
            let body = flows.body_at(pour.point, &places)?;
            let amount = (f64::from(pour.volume) * flows.field(body)?.steps_per_m3()).round();
            Some(flows.pour(body, pour.point, pour.radius, amount) as f32)
        };
        world
            .run_system_cached_with(pour, self)
            .ok()
            .flatten()
            .unwrap_or(0.0)
    }
}

impl Command for Pour {
    type Out = ();

    fn apply(self, world: &mut World) {
        self.run(world);
    }
}

impl Flows<'_, '_> {
    fn body_at(&self, point: Vec3, places: &BodyPlaces) -> Option<Entity> {
        let mut found = Vec::new();
        places.0.touching(box_at(point.xz()), |body| {
            let surface = self
                .bodies
                .get(body)
                .ok()
                .and_then(|(.., state)| state.running_flow().and(state.surface()));
            found.extend(surface.and_then(|surface| {
                let apart = (surface.level_at(point.xz())? - point.y).abs();
                let origin = surface.placement.origin;
                Some(([apart, origin.x, origin.z], body))
            }));
        });
        let nearest = found
            .into_iter()
            .min_by(|a, b| a.partial_cmp(b).unwrap_or(std::cmp::Ordering::Equal));
        nearest.map(|(_, body)| body)
    }

    /// Takes steps of depth on one cell, and gives the m³ that it moved.
    fn pour(&mut self, body: Entity, point: Vec3, radius: f32, amount: f64) -> f64 {
        if amount == 0.0 {
            return 0.0;
        }
        let moved = self.edit(body, |field, surveys| {
            let centre = field.grid.to_cells(surveys.surface.absolute(point.xz()));
            field.pour(centre, radius, amount as i64, &mut |tile| {
                surveys.ground_of(tile)
            }) as f64
                / field.steps_per_m3()
        });
        moved.unwrap_or(0.0)
    }

    /// This tick's whole steps of a volume for each tick. The fractions add up over the ticks, with no state.
    fn share_of(&self, body: Entity, volume: f64) -> f64 {
        let steps = volume * self.field(body).map_or(0.0, |field| field.steps_per_m3());
        let tick = (self.tick.0 % (1 << 20)) as f64;
        (steps * (tick + 1.0)).round() - (steps * tick).round()
    }
}

/// A source has no outlet.
struct Outflow {
    point: Vec3,
    rate: f32,
    radius: f32,
    outlet: Option<Vec3>,
    entity: Entity,
}

pub(super) fn run_sources(
    mut commands: Commands,
    mut flows: Flows,
    (sources, pumps): (Query<(Entity, &FlowSource)>, Query<(Entity, &FlowPump)>),
    poses: Poses,
    (places, time): (Res<BodyPlaces>, Res<Time<Fixed>>),
) {
    let point_of = |entity, whose: &str| {
        let point = poses.of(entity).map(|pose| pose.translation());
        point
            .filter(|point| point.is_finite())
            .ok_or_else(|| Problem::new(format!("{whose} transform is missing or not finite")))
    };
    let sources = sources.iter().map(|(entity, source)| {
        let FlowSource { rate, radius } = *source;
        let point = source.check().and(point_of(entity, "its"));
        (
            entity,
            "FlowSource",
            point.map(|point| Outflow {
                point,
                rate,
                radius,
                outlet: None,
                entity,
            }),
        )
    });
    let pumps = pumps.iter().map(|(entity, pump)| {
        let outflow = pump.check().and_then(|()| {
            let mut ends = [
                point_of(entity, "its")?,
                point_of(pump.outlet, "its outlet's")?,
            ];
            ends.rotate_left(usize::from(pump.rate < 0.0));
            Ok(Outflow {
                point: ends[0],
                rate: -pump.rate.abs(),
                radius: pump.radius,
                outlet: Some(ends[1]),
                entity,
            })
        });
        (entity, "FlowPump", outflow)
    });
    let usable = sources.chain(pumps).filter_map(|(entity, name, outflow)| {
        outflow
            .map_err(|problem| {
                commands.warn_once(entity, format!("its {name} is left out: {problem}"))
            })
            .ok()
    });
    let mut outflows: Vec<_> = usable.filter(|outflow| outflow.rate != 0.0).collect();
    // Two drains may want the same water, so the order must not be that of their spawning.
    outflows.sort_by_key(
        |Outflow {
             point,
             rate,
             radius,
             outlet,
             ..
         }| {
            [
                *point,
                outlet.unwrap_or_default(),
                vec3(*rate, *radius, 0.0),
            ]
            .map(|part| part.to_array().map(f32::to_bits))
        },
    );

    for Outflow {
        point,
        rate,
        radius,
        outlet,
        entity,
    } in outflows
    {
        let ends = (
            flows.body_at(point, &places),
            outlet.map(|outlet| Some((flows.body_at(outlet, &places)?, outlet))),
        );
        let (Some(body), None | Some(Some(_))) = ends else {
            // Water that is still loading, or that streams in later, is no mistake.
            if flows
                .bodies
                .iter()
                .all(|(.., state)| state.surface().is_none() || state.running_flow().is_some())
            {
                let what = if outlet.is_some() {
                    "an end of its FlowPump"
                } else {
                    "its FlowSource"
                };
                commands.warn_once(
                    entity,
                    format!("{what} lies in no FlowingWater, and does nothing until it does"),
                );
            }
            continue;
        };
        let amount = flows.share_of(body, f64::from(rate) / tick_rate(&time));
        let taken = -flows.pour(body, point, radius, amount);
        if let Some((body, point)) = ends.1.flatten() {
            let steps = flows.field(body).map_or(0.0, |field| field.steps_per_m3());
            flows.pour(body, point, radius, (taken * steps).round());
        }
    }
}
