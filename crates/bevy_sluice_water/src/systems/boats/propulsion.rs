//! Pushes bodies by their foils and propellers.

use bevy::prelude::*;
use bevy_sluice_core::physics::{Bodies, BodiesOf, BodyKind, BodyState, Engine, PhysicsStep};

use super::mounts::{Mount, Mounts};
use crate::{
    Foil, FoilForce, Immersion, Propeller, WaterQuery,
    model::{FoilPose, FoilPush, Stream, limit_pushes},
};

/// At sea level, in kg/m³.
const AIR_DENSITY: f32 = 1.225;

/// A push wakes its body if it would speed it up by more than this, in m/s².
const WAKING: f32 = 0.002;

#[derive(Clone, Copy)]
pub(super) enum Drive {
    Foil(Foil),
    Propeller(Propeller),
}

/// The water at a fitting.
struct LocalWater {
    depth: f32,
    density: f32,
    velocity: Vec3A,
}

/// The water and the air round one body.
struct Surroundings<'a> {
    water: &'a WaterQuery<'a, 'a>,
    body: Entity,
    wind: Vec3A,
}

impl Surroundings<'_> {
    /// `None` if no water is within `reach` under the point.
    fn water_at(&self, point: Vec3A, reach: f32) -> Option<LocalWater> {
        let (_, surface) = self.water.surfaces.round(point.into(), reach)?;
        if self
            .water
            .dry_hulls
            .round(point.into(), |hull| hull != self.body)
            .is_some()
        {
            return None;
        }
        let above = surface.point_at(point.xz(), self.water.seconds());
        let depth = above.height - point.y;
        Some(LocalWater {
            depth,
            density: surface.profile.density,
            velocity: (above.velocity * surface.waves.share_felt(depth) + above.flow).into(),
        })
    }

    /// The part of a foil that is in the water, and the part that is in the air.
    fn streams(&self, point: Vec3A, arm: Vec3A, rise: Vec3A) -> [Option<Stream>; 2] {
        let water = self.water_at(point, rise.y);
        let wet = (water.as_ref()).map_or(0.0, |water| {
            (0.5 + 0.5 * water.depth / rise.y).clamp(0.0, 1.0)
        });
        let part = |share: f32, side: f32, density, velocity| {
            let arm = arm + rise * side * (1.0 - share);
            (share > 0.0).then_some(Stream {
                density,
                velocity,
                share,
                arm,
            })
        };
        [
            water.and_then(|water| part(wet, -1.0, water.density, water.velocity)),
            part(1.0 - wet, 1.0, AIR_DENSITY, self.wind),
        ]
    }
}

pub(super) fn drive<E: Engine>(
    mut foils: Query<(Entity, &Foil, &mut FoilForce)>,
    (propellers, immersions): (Query<(Entity, &Propeller)>, Query<&Immersion>),
    mut mounts: Mounts<E>,
    mut bodies: BodiesOf<E>,
    (water, step): (WaterQuery, Res<PhysicsStep>),
    (mut drives, mut pushes): (Local<Vec<(Mount, Drive)>>, Local<Vec<(Entity, FoilPush)>>),
) {
    drives.clear();
    for (entity, foil, mut result) in &mut foils {
        result.force = Vec3::ZERO;
        let mount = mounts.find(entity, "Foil", foil.check());
        drives.extend(mount.map(|mount| (mount, Drive::Foil(*foil))));
    }
    for (entity, propeller) in &propellers {
        let mount = mounts.find(entity, "Propeller", propeller.check());
        drives.extend(mount.map(|mount| (mount, Drive::Propeller(*propeller))));
    }
    drives.sort_unstable_by_key(|(mount, _)| mount.order());

    let wind = water.wind();
    let wind = Vec2::from_angle(wind.direction.to_radians()) * wind.speed;
    for drives in drives.chunk_by(|a, b| a.0.body == b.0.body) {
        let entity = drives[0].0.body;
        let can_move =
            |body: &BodyState| body.kind == BodyKind::Dynamic && body.is_enabled && body.mass > 0.0;
        let Some(body) = bodies.state(entity).filter(can_move) else {
            continue;
        };
        let afloat_on = immersions
            .get(entity)
            .ok()
            .and_then(|immersion| water.surfaces.of(immersion.water));
        let is_indoors = afloat_on.is_some_and(|surface| surface.profile.indoor);
        let round = Surroundings {
            water: &water,
            body: entity,
            wind: if is_indoors {
                Vec3A::ZERO
            } else {
                vec3a(wind.x, 0.0, wind.y)
            },
        };
        let (mut force, mut torque) = (Vec3A::ZERO, Vec3A::ZERO);
        let mut add =
            |arm: Vec3A, push: Vec3A| (force, torque) = (force + push, torque + arm.cross(push));
        pushes.clear();
        for (mount, drive) in drives {
            let (point, turn) = (
                body.pose.transform_point(mount.place),
                body.pose.rotation * mount.turn,
            );
            let arm = point - body.motion.centre;
            let velocity = body.motion.velocity + body.motion.spin.cross(arm);
            match drive {
                Drive::Foil(foil) => {
                    let pose = FoilPose::new(foil, turn, velocity - round.wind);
                    let streams = pose.parts(foil).flat_map(|(offset, part)| {
                        let streams =
                            round.streams(point + offset, arm + offset, pose.rise(foil) * part);
                        streams.into_iter().flatten().map(move |stream| Stream {
                            share: stream.share * part,
                            ..stream
                        })
                    });
                    let found =
                        streams.filter_map(|stream| pose.push(foil, stream, &body, step.seconds));
                    pushes.extend(found.map(|push| (mount.fitting, push)));
                    if let Ok((.., mut result)) = foils.get_mut(mount.fitting) {
                        result.angle = pose.angle;
                    }
                }
                Drive::Propeller(propeller) => {
                    if let Some(water) = round.water_at(point, propeller.radius) {
                        let forward = turn * Vec3A::NEG_Z;
                        let speed = (velocity - water.velocity).dot(forward);
                        add(arm, forward * propeller.force(speed, water.depth));
                    }
                }
            }
        }
        limit_pushes(&mut pushes);
        for &(foil, push) in pushes.iter() {
            add(push.arm, push.force);
            if let Ok((.., mut result)) = foils.get_mut(foil) {
                result.force += Vec3::from(push.force);
            }
        }
        let wakes = force.length() > WAKING * body.mass;
        if force.is_finite() && torque.is_finite() && (wakes || !body.is_asleep) {
            bodies.push(entity, force.into(), torque.into(), wakes);
        }
    }
}
