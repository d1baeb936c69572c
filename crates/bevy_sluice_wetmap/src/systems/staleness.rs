//! Notices when a canvas has to be laid over its meshes again.

use bevy::{ecs::system::SystemParam, platform::collections::HashSet, prelude::*};

use super::{
    Binding, Poses,
    layouts::{Job, Key, Layouts},
};
use crate::{StaysDry, WetCanvas, WetImages, WetLayout, model::Request};

type Structure = (Mesh3d, ChildOf, WorldAssetRoot, WetCanvas, StaysDry);

pub(super) fn plugin(app: &mut App) {
    app.add_observer(|change: On<Insert, Structure>, mut canvases: Canvases| {
        canvases.outdate_above(change.entity)
    })
    .add_observer(|change: On<Discard, Structure>, mut canvases: Canvases| {
        canvases.outdate_above(change.entity)
    });
}

/// Marks a child that the plugin has spawned, which is no change to any canvas.
#[derive(Component, Clone)]
#[require(StaysDry)]
pub(crate) struct Coat;

#[derive(SystemParam)]
pub(super) struct Canvases<'w, 's> {
    bindings: Query<'w, 's, &'static mut Binding>,
    parents: Query<'w, 's, &'static ChildOf, Without<Coat>>,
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

/// For a handle that is changed in place.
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

/// A mesh's layout follows its scale until it is first painted.
pub(super) fn watch_scales(
    moved: Query<(Entity, &WetLayout), (Changed<GlobalTransform>, Without<WetImages>)>,
    mut canvases: Query<(&WetCanvas, &mut Binding)>,
    poses: Poses,
) {
    for (mesh, covered) in &moved {
        let Ok((canvas, mut binding)) = canvases.get_mut(covered.canvas) else {
            continue;
        };
        let sheet = binding
            .meshes()
            .zip(&canvas.sheets)
            .find(|&(part, _)| part == mesh);
        if sheet.is_some_and(|(_, sheet)| {
            sheet.grid.is_untouched()
                && sheet.layout.stretch
                    != Request::new(canvas.resolution, poses.scale(mesh)).stretch
        }) {
            binding.current_for = None;
        }
    }
}
