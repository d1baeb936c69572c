//! Finds the water that a set of colliders is in, and how it acts on them.

use bevy::{
    ecs::system::SystemParam,
    math::{Affine3A, Vec3Swizzles},
    prelude::*,
};
use bevy_sluice_core::{
    SluiceTick, Timeline, WarnOnce,
    physics::{BodyMotion, PhysicsStep, PosedShape, Shape},
};

use super::{
    hulls::Hulls,
    immersion::{Immersion, ImmersionSample},
};
use crate::{
    BoatHull, Buoyancy, WaterQuery,
    model::{HydroForces, Scratch, WaterContext},
};

/// A foot lies this many metres over the lowest point of a body.
const FOOT_M: f32 = 0.05;

#[derive(Resource)]
pub(super) struct Workspace<S: Shape> {
    hulls: Hulls<S>,
    scratch: Scratch,
}

impl<S: Shape> Default for Workspace<S> {
    fn default() -> Self {
        Self {
            hulls: Hulls::new(),
            scratch: default(),
        }
    }
}

pub(super) fn sweep<S: Shape>(mut workspace: ResMut<Workspace<S>>, tick: Res<SluiceTick>) {
    workspace.hulls.sweep(tick.0);
}

/// A rigid body or a character.
pub(super) struct BodyInput<'a, Solids> {
    pub entity: Entity,
    /// The shapes that displace water.
    pub solids: Solids,
    pub motion: BodyMotion,
    pub gravity: f32,
    pub is_dynamic: bool,
    /// Gives the velocity of another body.
    pub velocity_of: &'a dyn Fn(Entity) -> Vec3A,
}

#[derive(SystemParam)]
pub(super) struct HullSampler<'w, 's> {
    pub water: WaterQuery<'w, 's>,
    tunings: Query<'w, 's, &'static Buoyancy>,
    pub boats: Query<'w, 's, &'static BoatHull>,
    parents: Query<'w, 's, &'static ChildOf>,
    step: Res<'w, PhysicsStep>,
    pub timeline: Res<'w, Timeline>,
}

impl HullSampler<'_, '_> {
    /// `None` if it is nowhere near water.
    pub fn sample<'a, S: Shape>(
        &self,
        input: BodyInput<impl Iterator<Item = PosedShape<'a, S>> + Clone>,
        before: Option<&Immersion>,
        workspace: &mut Workspace<S>,
        commands: &mut Commands,
    ) -> Option<(ImmersionSample, WaterContext<'_>)> {
        let BodyInput { entity, motion, .. } = input;
        let centre = Vec3::from(motion.centre);
        let reach = || {
            let bounds = input
                .solids
                .clone()
                .map(|solid| solid.shape.bounds(solid.pose));
            let far =
                bounds.map(|bounds| (bounds.max - motion.centre).max(motion.centre - bounds.min));
            far.fold(Vec3A::ZERO, Vec3A::max).xz()
        };
        let [bottom, top] =
            input
                .solids
                .clone()
                .fold([f32::MAX, f32::MIN], |[bottom, top], solid| {
                    let bounds = solid.shape.bounds(solid.pose);
                    [bottom.min(bounds.min.y), top.max(bounds.max.y)]
                });
        // What has sunk through a bed that is only nominal is still in that water.
        let before = before.filter(|_| !self.timeline.is_resuming());
        let was_in = before.map(|before| before.water);
        let is_own = |hull| {
            hull == entity
                || self
                    .parents
                    .iter_ancestors(hull)
                    .any(|above| above == entity)
        };
        // Someone who stands in a boat has only their feet inside it.
        let within = [centre, centre.with_y(centre.y.min(bottom + FOOT_M))]
            .into_iter()
            .find_map(|point| self.water.dry_hulls.round(point, |hull| !is_own(hull)));
        let (water, surface) = match within {
            Some((_, hull)) => {
                let held = hull.water.as_ref()?;
                (held.source?, &*held.surface)
            }
            None => self.water.surfaces.highest(centre.xz(), |water, surface| {
                let is_in = |place| {
                    bottom < surface.nearest_level(place) + surface.reach()
                        && (was_in == Some(water) || top > surface.floor(place))
                        && !surface.is_dry(place)
                };
                // A flood may have reached one side of a body and not yet its middle.
                let sides = || {
                    [Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y]
                        .map(|way| centre.xz() + way * reach())
                };
                is_in(centre.xz()) || (surface.field.is_some() && sides().into_iter().any(is_in))
            })?,
        };
        let within = within.map(|(hull, _)| hull);
        // The water in a boat moves with that boat.
        let through = BodyMotion {
            velocity: motion.velocity - within.map_or(Vec3A::ZERO, input.velocity_of),
            ..motion
        };

        let context = WaterContext {
            surface,
            wakes: (self
                .water
                .trails
                .on(water, Some(entity), self.water.seconds()))
            .filter(|_| within.is_none()),
            seconds: self.water.seconds(),
            gravity: input.gravity,
            step: self.step.seconds,
        };
        let (mut forces, mut largest) = (HydroForces::default(), (0.0, Affine3A::IDENTITY, 1.0));
        for PosedShape {
            entity: part,
            shape,
            pose,
        } in input.solids
        {
            let mut tuning = self
                .tunings
                .get(part)
                .or(self.tunings.get(entity))
                .copied()
                .unwrap_or_default();
            if !tuning.is_in_range() {
                commands.warn_once(
                    part,
                    "its Buoyancy is ignored: `lift` and `drag` must be from 0 to 100",
                );
                tuning = default();
            }
            if tuning == Buoyancy::NONE {
                continue;
            }
            // A boat's own collider is hollow, and its proxy floats it.
            let lines = self.boats.get(part).ok().map(|boat| &*boat.0);
            let Some(hull) = lines
                .map(|lines| &lines.hull)
                .or_else(|| workspace.hulls.of(shape))
            else {
                if input.is_dynamic {
                    commands.warn_once(part, "its collider is open, flat or too large to measure, so it displaces no water: use a convex hull, or give it `Buoyancy::NONE`");
                }
                continue;
            };
            // A ball's facets would make it roll to a favourite side.
            let pose = if shape.is_ball() {
                Affine3A::from_translation(pose.translation.into())
            } else {
                Affine3A::from_rotation_translation(pose.rotation, pose.translation.into())
            };
            forces.add(hull, pose, tuning, through, context, &mut workspace.scratch);
            if hull.volume > largest.0 {
                let cube = Affine3A {
                    matrix3: Mat3A::from_diagonal(hull.half_size.into()),
                    translation: hull.centre,
                };
                let block = hull.volume / (8.0 * hull.half_size.element_product());
                largest = (
                    hull.volume,
                    pose * lines.map_or(cube, |lines| lines.bounds()),
                    block,
                );
            }
        }
        largest.1.translation += motion.velocity * context.step;
        let rest = before.map(|before| before.rest).unwrap_or_default();
        Some((
            ImmersionSample {
                water,
                forces,
                bounds: largest.1,
                block: largest.2,
                within,
                velocity: motion.velocity.into(),
                rest,
                stamp: None,
            },
            context,
        ))
    }
}
