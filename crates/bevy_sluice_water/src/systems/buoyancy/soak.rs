//! Finds the water that a set of colliders is in, and how it acts on them.

use bevy::{
    ecs::system::SystemParam,
    math::{Affine3A, Vec3Swizzles},
    prelude::*,
};
use bevy_rapier3d::rapier::{geometry::Collider, math::Pose};
use bevy_sluice_core::{SluiceTick, WarnOnce};

use super::{
    immersion::{Immersion, Soaking},
    shapes::{Hulls, affine},
};
use crate::{
    Buoyancy, WaterQuery,
    model::{Bath, Moving, WetVertex, Wetting},
};

#[derive(Resource, Default)]
pub(super) struct Workspace {
    hulls: Hulls,
    vertices: Vec<WetVertex>,
}

pub(super) fn sweep(mut workspace: ResMut<Workspace>, tick: Res<SluiceTick>) {
    workspace.hulls.sweep(tick.0);
}

/// A rigid body or a character.
pub(super) struct Bather<Colliders> {
    pub entity: Entity,
    /// Each with its pose in the world.
    pub colliders: Colliders,
    pub moving: Moving,
    pub gravity: f32,
    pub is_dynamic: bool,
}

#[derive(SystemParam)]
pub(super) struct Soaker<'w, 's> {
    pub water: WaterQuery<'w, 's>,
    tunings: Query<'w, 's, &'static Buoyancy>,
    parents: Query<'w, 's, &'static ChildOf>,
    time: Res<'w, Time<Fixed>>,
}

impl Soaker<'_, '_> {
    /// `None` if it is nowhere near water.
    pub fn soak<'c>(
        &self,
        bather: Bather<impl Iterator<Item = (&'c Collider, Pose)> + Clone>,
        before: Option<&Immersion>,
        workspace: &mut Workspace,
        commands: &mut Commands,
    ) -> Option<(Soaking, Bath<'_>)> {
        let Bather { entity, moving, .. } = bather;
        let centre = Vec3::from(moving.centre);
        let solids = bather
            .colliders
            .filter(|(collider, _)| collider.is_enabled() && !collider.is_sensor());
        let [bottom, top] =
            solids
                .clone()
                .fold([f32::MAX, f32::MIN], |[bottom, top], (collider, pose)| {
                    let bounds = collider.shape().compute_aabb(&pose);
                    [bottom.min(bounds.mins.y), top.max(bounds.maxs.y)]
                });
        // What has sunk through a bed that is only nominal is still in that water.
        let was_in = before.map(|before| before.water);
        let (water, surface) = self.water.highest(centre.xz(), |water, surface| {
            bottom < surface.nearest_level(centre.xz()) + surface.waves.reach()
                && (was_in == Some(water) || top > surface.bed_height(centre.xz()))
        })?;
        let is_own = |hull| {
            hull == entity
                || self
                    .parents
                    .iter_ancestors(hull)
                    .any(|above| above == entity)
        };
        if self.water.dry_hulls.any_round(centre, |hull| !is_own(hull)) {
            return None;
        }

        let bath = Bath {
            surface,
            seconds: self.water.seconds(),
            gravity: bather.gravity,
            step: self.time.timestep().as_secs_f32(),
        };
        let (mut wetting, mut largest) = (Wetting::default(), (0.0, Affine3A::IDENTITY));
        for (collider, pose) in solids {
            let part = Entity::try_from_bits(collider.user_data as u64).unwrap_or(entity);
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
            let Some(hull) = workspace.hulls.of(collider.shared_shape()) else {
                if bather.is_dynamic {
                    commands.warn_once(part, "its collider is open or flat, so it displaces no water: use a convex hull, or give it `Buoyancy::NONE`");
                }
                continue;
            };
            // A ball's facets would make it roll to a favourite side.
            let pose = match collider.shape().as_ball() {
                Some(_) => Affine3A::from_translation(pose.translation),
                None => affine(&pose),
            };
            wetting.add(hull, pose, tuning, moving, bath, &mut workspace.vertices);
            if hull.volume > largest.0 {
                let cube = Affine3A {
                    matrix3: Mat3A::from_diagonal(hull.half_size.into()),
                    translation: hull.centre,
                };
                largest = (hull.volume, pose * cube);
            }
        }
        largest.1.translation += moving.velocity * bath.step;
        let rest = before.map(|before| before.rest).unwrap_or_default();
        Some((
            Soaking {
                water,
                wetting,
                bounds: largest.1,
                velocity: moving.velocity.into(),
                rest,
            },
            bath,
        ))
    }
}
