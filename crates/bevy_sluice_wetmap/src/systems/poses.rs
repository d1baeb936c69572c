//! Works out where meshes and skins are on the tick, when `GlobalTransform` may be stale.

use bevy::{
    ecs::system::SystemParam,
    math::Affine3A,
    mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes},
    prelude::*,
    transform::helper::TransformHelper,
};

use crate::model::Pose;

#[derive(SystemParam)]
pub(crate) struct Poses<'w, 's> {
    transforms: TransformHelper<'w, 's>,
    skins: Query<'w, 's, &'static SkinnedMesh>,
    bind_poses: Res<'w, Assets<SkinnedMeshInverseBindposes>>,
}

impl Poses<'_, '_> {
    pub fn update(&self, mesh: Entity, pose: &mut Pose) {
        let to_world = |entity| {
            self.transforms
                .compute_global_transform(entity)
                .unwrap_or_default()
                .affine()
        };
        let skin = self.skins.get(mesh).ok().and_then(|skin| {
            Some(
                skin.joints
                    .iter()
                    .zip(self.bind_poses.get(&skin.inverse_bindposes)?.iter()),
            )
        });
        pose.set(
            to_world(mesh),
            skin.into_iter()
                .flatten()
                .map(|(&joint, &unbind)| to_world(joint) * Affine3A::from_mat4(unbind)),
        );
    }

    pub fn origin_of(&self, entity: Entity) -> Vec3 {
        self.transforms
            .compute_global_transform(entity)
            .unwrap_or_default()
            .translation()
    }

    pub fn scale(&self, mesh: Entity) -> Vec3 {
        let mut pose = Pose::default();
        self.update(mesh, &mut pose);
        pose.scale()
    }
}
