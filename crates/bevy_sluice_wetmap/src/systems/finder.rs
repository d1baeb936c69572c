//! Finds the meshes that a canvas covers, and asks for their layouts.

use std::sync::Arc;

use bevy::{
    ecs::{entity::EntityHashMap, system::SystemParam},
    platform::collections::HashMap,
    prelude::*,
};
use bevy_sluice_core::{Digest, Scenes, is_on_its_way};

use super::{
    Binding, Poses,
    layouts::{Job, Key, Layouts},
};
use crate::{
    StaysDry, WetCanvas, WetLevel,
    model::{Request, Sheet},
};

/// On an entity that is drawn with its layout's mesh in place of its own.
#[derive(Component, Clone)]
#[cfg_attr(
    not(feature = "render"),
    allow(dead_code, reason = "only drawing needs it")
)]
pub(crate) struct StandIn {
    pub own: Handle<Mesh>,
    pub stand_in: AssetId<Mesh>,
}

/// A mesh that is to have a sheet.
pub(super) struct WantedMesh {
    pub mesh: Entity,
    /// See [`Sheet::id`].
    pub id: u64,
    pub key: Key,
    /// `None` while the mesh is loading.
    pub job: Option<Arc<Job>>,
}

impl WantedMesh {
    pub fn is_ready(&self) -> bool {
        self.job
            .as_ref()
            .is_some_and(|job| job.outcome.get().is_some())
    }
}

#[derive(SystemParam)]
pub(super) struct Finder<'w, 's> {
    members: Query<
        'w,
        's,
        (
            Option<&'static Mesh3d>,
            Option<&'static Children>,
            Option<&'static Name>,
            Has<WetCanvas>,
            Has<StaysDry>,
        ),
    >,
    levels: Query<'w, 's, (), With<WetLevel>>,
    stand_ins: Query<'w, 's, &'static StandIn>,
    meshes: Res<'w, Assets<Mesh>>,
    server: Res<'w, AssetServer>,
    layouts: ResMut<'w, Layouts>,
    scenes: Scenes<'w, 's>,
    poses: Poses<'w, 's>,
}

impl Finder<'_, '_> {
    /// The meshes and their ids, depth first. An entity with a mesh of its own covers that alone.
    fn meshes_under(&self, root: Entity) -> Vec<(Entity, u64, AssetId<Mesh>)> {
        let extend = |path: u64, more: &[u8]| Digest::of(&[&path.to_le_bytes(), more].concat());
        let (mut found, mut open, mut same_path) = (Vec::new(), vec![(root, 0)], HashMap::new());
        while let Some((entity, above)) = open.pop() {
            let Ok((mesh, children, name, has_canvas, stays_dry)) = self.members.get(entity) else {
                continue;
            };
            if entity != root && (has_canvas || stays_dry || self.levels.contains(entity)) {
                continue;
            }
            let path = name
                .filter(|_| entity != root)
                .map_or(above, |name| extend(above, name.as_bytes()));
            if let Some(mesh) = mesh {
                let earlier: &mut u32 = same_path.entry(path).or_default();
                found.push((
                    entity,
                    if *earlier == 0 {
                        path
                    } else {
                        extend(path, &earlier.to_le_bytes())
                    },
                    (self.stand_ins.get(entity).ok())
                        .filter(|swap| swap.stand_in == mesh.id())
                        .map_or(mesh.id(), |swap| swap.own.id()),
                ));
                *earlier += 1;
            }
            let below = children
                .filter(|_| entity != root || mesh.is_none())
                .into_iter()
                .flatten();
            open.extend(below.rev().map(|&child| (child, path)));
        }
        found
    }

    pub fn is_scene_loading(&self, root: Entity) -> bool {
        self.members
            .get(root)
            .is_ok_and(|(mesh, ..)| mesh.is_none())
            && self.scenes.are_loading(root)
    }

    /// Whether a sheet with no stains is laid out for another scale than its mesh has now.
    pub fn is_rescaled(&self, canvas: &WetCanvas, mesh: Entity, sheet: &Sheet) -> bool {
        !canvas.is_bare
            && sheet.grid.ledger().is_clean()
            && sheet.layout.stretch
                != Request::new(canvas.resolution, self.poses.scale(mesh)).stretch
    }

    pub fn bare(&mut self, root: Entity, canvas: &WetCanvas) -> WantedMesh {
        let job = self.layouts.bare(canvas.bare_size());
        WantedMesh {
            mesh: root,
            id: 0,
            key: job.key,
            job: Some(job),
        }
    }

    pub fn wanted(
        &mut self,
        root: Entity,
        canvas: &WetCanvas,
        binding: &Binding,
    ) -> Vec<WantedMesh> {
        // Stains keep the layout that they lie on, whatever the scale has done since.
        let stained = binding
            .meshes()
            .zip(&canvas.sheets)
            .filter(|(_, sheet)| !sheet.grid.ledger().is_clean() && !canvas.is_bare);
        let stained: EntityHashMap<_> = stained
            .map(|(mesh, sheet)| (mesh, sheet.layout.stretch))
            .collect();
        let unplaced = canvas
            .unplaced
            .iter()
            .filter(|snapshot| snapshot.ledger.painted > 0 && !canvas.is_bare);
        let unplaced: HashMap<_, _> = unplaced
            .map(|snapshot| (snapshot.id, snapshot.stretch))
            .collect();
        let found = self.meshes_under(root);
        let want = |(mesh, id, asset)| {
            let mut request = Request::new(canvas.resolution.clamped(), self.poses.scale(mesh));
            request.stretch = unplaced
                .get(&id)
                .or(stained.get(&mesh))
                .copied()
                .unwrap_or(request.stretch);
            let is_loading = !self.meshes.contains(asset) && is_on_its_way(&self.server, asset);
            let job = (!is_loading).then(|| {
                self.layouts
                    .of_mesh(asset, self.meshes.get(asset), request, &self.server)
            });
            WantedMesh {
                mesh,
                id,
                key: Key::Mesh(asset, request),
                job,
            }
        };
        found.into_iter().map(want).collect()
    }
}
