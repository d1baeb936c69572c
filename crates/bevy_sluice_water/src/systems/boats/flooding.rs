//! Lets water into boats and out of them, and lays it level.

use std::sync::Arc;

use bevy::{ecs::entity::EntityHashMap, math::bounding::BoundingVolume, prelude::*};
use bevy_sluice_core::{
    Poses, WarnOnce,
    physics::{Bodies, BodiesOf, Engine, PhysicsStep},
};

use super::{
    BoatHull,
    mounts::{Mount, Mounts},
};
use crate::{
    Bilge, Boat, Immersion, Leak, WaterKind, WaterQuery,
    model::{Lid, Lines, Opening, WaterSurface, wakes::WakeProbes},
    systems::{
        Surfaces,
        dry_hulls::{DryHulls, HeldWater},
    },
};

/// A decked boat that is fuller than this has no air left to keep under water.
const FLOODED: f32 = 0.9;

/// Cargo's volumes are added in whole cm³, so that their order has no part in the sum.
const STEPS_PER_M3: f32 = 1e6;

/// Wakes are left out for an opening that is this many metres clear of the waves.
const CLEAR_OF_WAKES_M: f32 = 1.0;

/// Adds the water inside to the placed hulls.
pub(in crate::systems) fn place_water(
    boats: Query<(Entity, &BoatHull, Option<&Bilge>)>,
    mut hulls: ResMut<DryHulls>,
    (surfaces, poses): (Surfaces, Poses),
) {
    for (entity, BoatHull(lines), bilge) in &boats {
        let bilge = bilge
            .filter(|bilge| bilge.check().is_ok())
            .copied()
            .unwrap_or_default();
        let Some(hull) = hulls
            .get_mut(entity)
            .filter(|hull| bilge.volume > 0.0 || !hull.is_masking())
        else {
            continue;
        };
        let (scale, turn, _) = poses
            .of(entity)
            .unwrap_or_default()
            .to_scale_rotation_translation();
        if !hull.is_masking() && lines.is_decked && bilge.volume < FLOODED * lines.capacity {
            let deck = hull
                .mask
                .unit_from_local
                .transform_point3(Vec3::Y * lines.deck / scale.y);
            hull.lid = Some(Lid::flat(deck.y));
        }
        if bilge.volume > 0.0 {
            let volume = (bilge.volume + bilge.displaced).min(lines.capacity);
            let (flood, bounds) = (
                lines.flood(volume, turn.inverse() * Vec3A::Y),
                hull.bounds(),
            );
            let middle = Vec3::from(bounds.center());
            let below = || {
                surfaces.highest(middle.xz(), |_, surface| {
                    surface.floor(middle.xz()) < bounds.max.y
                })
            };
            let source = surfaces
                .round(middle.with_y(bounds.min.y), 0.0)
                .or_else(below);
            let profile = source.map_or_else(
                || WaterKind::Ocean.profile(),
                |(_, surface)| surface.profile.clone(),
            );
            let level = middle.with_y(hull.origin.y + flood.level);
            let mut surface =
                WaterSurface::in_a_hull(profile, level, bounds.half_size().xz(), flood.depth);
            surface.origin = poses.origin();
            hull.water = Some(HeldWater {
                source: source.map(|(body, _)| body),
                mass: volume * surface.profile.density,
                centre: (turn * flood.centre).into(),
                surface: Arc::new(surface),
            });
        }
    }
}

#[derive(Default)]
pub(super) struct Workspace {
    leaks: Vec<(Mount, f32)>,
    displaced: EntityHashMap<u64>,
    /// One boat's openings in the world, each with the height of the waves over it.
    openings: Vec<(Vec3A, Opening, f32)>,
    probes: WakeProbes,
}

pub(super) fn flood<E: Engine>(
    mut boats: Query<(Entity, &BoatHull, &mut Bilge, Option<&Immersion>)>,
    (leaks, cargo, can_leak): (
        Query<(Entity, &Leak)>,
        Query<&Immersion>,
        Query<(), With<Boat>>,
    ),
    mut mounts: Mounts<E>,
    mut bodies: BodiesOf<E>,
    (water, step): (WaterQuery, Res<PhysicsStep>),
    mut workspace: Local<Workspace>,
) {
    let work = &mut *workspace;
    work.leaks.clear();
    for (entity, leak) in &leaks {
        match mounts.find(entity, "Leak", leak.check()) {
            Some(mount) if can_leak.contains(mount.body) => work.leaks.push((mount, leak.area)),
            Some(_) => mounts
                .commands
                .warn_once(entity, "its Leak is left out: its body is no Boat"),
            None => {}
        }
    }
    work.leaks
        .sort_unstable_by_key(|(mount, area)| (mount.order(), area.to_bits()));
    work.displaced.clear();
    for (hull, volume) in cargo
        .iter()
        .filter_map(|cargo| Some((cargo.within?, cargo.volume)))
    {
        *work.displaced.entry(hull).or_default() += (volume * STEPS_PER_M3) as u64;
    }

    for (entity, BoatHull(lines), mut bilge, immersion) in &mut boats {
        let Some(body) = bodies.state(entity).filter(|body| body.is_enabled) else {
            continue;
        };
        if let Err(problem) = bilge.check() {
            mounts
                .commands
                .warn_once(entity, format!("its Bilge is held to its range: {problem}"));
        }
        let first = work.leaks.partition_point(|(mount, _)| mount.body < entity);
        let own = work.leaks[first..]
            .iter()
            .take_while(|(mount, _)| mount.body == entity);
        let openings = own
            .map(|(mount, area)| (mount.place, Opening::Hole(*area)))
            .chain(lines.openings());
        work.openings.clear();
        (work.openings).extend(
            openings.map(|(place, opening)| (body.pose.transform_point(place), opening, f32::MIN)),
        );
        if let Some(immersion) = immersion.filter(|immersion| immersion.within.is_none()) {
            work.find_heads(entity, immersion.water, &water);
        }
        let inflow = work.inflow(
            lines,
            water.dry_hulls.get(entity).and_then(|hull| hull.level()),
            step.seconds,
        );
        // `max` drops a NaN, which `clamp` would keep.
        let held = |value: f32, most: f32| most.min(value.max(0.0));
        let pump = held(bilge.pump, 1000.0);
        let now = Bilge {
            volume: held(
                held(bilge.volume, lines.capacity) + inflow - pump * step.seconds,
                lines.capacity,
            ),
            pump,
            displaced: work
                .displaced
                .get(&entity)
                .map_or(0.0, |&steps| steps as f32 / STEPS_PER_M3),
        };
        if now.volume != bilge.volume {
            bodies.wake(entity);
        }
        bilge.set_if_neq(now);
    }
}

impl Workspace {
    fn find_heads(&mut self, boat: Entity, sea: Entity, water: &WaterQuery) {
        let Some(surface) = water.surfaces.of(sea) else {
            return;
        };
        for (point, _, head) in &mut self.openings {
            *head = surface.point_at(point.xz(), water.seconds()).height - point.y;
        }
        let middle = self.openings[0].0.xz();
        let places = self.openings.iter().map(|(point, ..)| point.xz() - middle);
        let reach = places.clone().map(Vec2::length).fold(0.0, f32::max);
        if self
            .openings
            .iter()
            .any(|&(.., head)| head > -CLEAR_OF_WAKES_M)
            && let Some(wakes) = water.trails.on(sea, Some(boat), water.seconds())
            && wakes.probe(surface.absolute(middle), reach, places, &mut self.probes)
        {
            for (index, (.., head)) in self.openings.iter_mut().enumerate() {
                *head += self.probes.found(index)[0];
            }
        }
    }

    /// The m³ that the openings let in during this step, with the water inside at `level`.
    fn inflow(&self, lines: &Lines, level: Option<f32>, step: f32) -> f32 {
        let through = |&(point, opening, head): &(Vec3A, Opening, f32)| {
            lines.inflow(
                opening,
                head,
                level.map_or(0.0, |level| level - point.y),
                step,
            )
        };
        self.openings.iter().map(through).sum()
    }
}
