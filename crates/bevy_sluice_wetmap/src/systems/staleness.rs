//! Notices when a canvas has to be laid over its meshes again.

use bevy::{ecs::system::SystemParam, platform::collections::HashSet, prelude::*};

use super::{
    Binding,
    layouts::{Job, Key, Layouts},
};
use crate::{StaysDry, WetCanvas, WetCoat, WetLayout, WetLevel};

type Structure = (
    Mesh3d,
    ChildOf,
    WorldAssetRoot,
    WetCanvas,
    WetLevel,
    StaysDry,
);

pub(super) fn plugin(app: &mut App) {
    app.add_observer(|change: On<Insert, Structure>, mut canvases: Canvases| {
        canvases.outdate_above(change.entity)
    })
    .add_observer(|change: On<Discard, Structure>, mut canvases: Canvases| {
        canvases.outdate_above(change.entity)
    });
}

#[derive(SystemParam)]
pub(super) struct Canvases<'w, 's> {
    bindings: Query<'w, 's, &'static mut Binding>,
    parents: Query<'w, 's, &'static ChildOf, Without<WetCoat>>,
}

impl Canvases<'_, '_> {
    fn outdate_above(&mut self, entity: Entity) {
        // A cycle of parents is the game's fault, and must not hang it here.
        const MAX_DEPTH: usize = 4096;
        let lineage = std::iter::successors(Some(entity), |&member| {
            self.parents.get(member).ok().map(ChildOf::parent)
        });
        for member in lineage.take(MAX_DEPTH) {
            if let Ok(mut binding) = self.bindings.get_mut(member) {
                binding.current_for = None;
            }
        }
    }
}

/// Notices a mesh's handle that is changed in place.
pub(super) fn watch_meshes(meshes: Query<Entity, Changed<Mesh3d>>, mut canvases: Canvases) {
    if !canvases.bindings.is_empty() {
        meshes.iter().for_each(|mesh| canvases.outdate_above(mesh));
    }
}

pub(super) fn watch_assets(
    mut events: MessageReader<AssetEvent<Mesh>>,
    mut bindings: Query<&mut Binding>,
    mut layouts: ResMut<Layouts>,
) {
    let (mut edited, mut arrived) = (HashSet::new(), HashSet::new());
    for event in events.read() {
        match *event {
            AssetEvent::Modified { id } => _ = edited.insert(id),
            AssetEvent::Added { id } => _ = arrived.insert(id),
            _ => {}
        }
    }
    if edited.is_empty() && arrived.is_empty() {
        return;
    }
    let is_outdated = |job: &Job| matches!(job.key, Key::Mesh(id, _) if edited.contains(&id) || (arrived.contains(&id) && matches!(job.outcome.get(), Some(Err(_)))));
    layouts.forget(is_outdated);
    for mut binding in &mut bindings {
        if binding.jobs.iter().any(|job| is_outdated(job)) {
            binding.current_for = None;
        }
    }
}

pub(super) fn watch_moves(
    moved: Query<&WetLayout, Changed<GlobalTransform>>,
    mut bindings: Query<&mut Binding>,
) {
    for covered in &moved {
        if let Ok(mut binding) = bindings.get_mut(covered.canvas) {
            binding.has_moved = true;
        }
    }
}
