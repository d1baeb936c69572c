//! Gives each canvas the layout of its mesh.

use std::sync::{Arc, Weak};

use bevy::{platform::collections::HashMap, prelude::*};
use bevy_sluice_core::{Pending, WarnOnce};

use crate::{
    WetCanvas,
    model::{Layout, layout_from_uvs},
};

/// A mesh, or none for a flat canvas, and a size in texels.
type LayoutKey = (Option<AssetId<Mesh>>, UVec2);

/// The layouts in use. One goes when its last canvas does.
#[derive(Resource, Default)]
pub(super) struct Layouts(HashMap<LayoutKey, Weak<Layout>>);

/// What a canvas was last laid over.
#[derive(Component)]
#[component(clone_behavior = Ignore)]
pub(super) struct Binding {
    key: LayoutKey,
    /// `None` where the mesh cannot carry a canvas.
    layout: Option<Arc<Layout>>,
}

impl Binding {
    pub fn is_usable(&self) -> bool {
        self.layout.is_some()
    }
}

pub(super) fn bind_layouts(
    mut commands: Commands,
    mut canvases: Query<
        (Entity, &mut WetCanvas, Option<&Mesh3d>, Option<&Binding>),
        Or<(Changed<WetCanvas>, Changed<Mesh3d>, Without<Binding>)>,
    >,
    meshes: Res<Assets<Mesh>>,
    server: Res<AssetServer>,
    mut layouts: ResMut<Layouts>,
) {
    for (entity, mut canvas, mesh, binding) in &mut canvases {
        let canvas = canvas.bypass_change_detection();
        if let Some(complaint) = canvas.take_complaint() {
            commands.warn_once(entity, complaint);
        }
        let key = (mesh.map(|mesh| mesh.id()), canvas.size());
        if let Some(binding) = binding.filter(|binding| binding.key == key) {
            // The component may have been replaced by a new one.
            binding
                .layout
                .iter()
                .for_each(|layout| canvas.set_layout(layout));
            continue;
        }

        let shared = layouts.0.get(&key).and_then(Weak::upgrade);
        let layout = match (shared, key.0.map(|id| (id, meshes.get(id)))) {
            (Some(layout), _) => Ok(layout),
            (None, None) => Ok(Arc::new(Layout::flat(key.1))),
            (None, Some((_, Some(mesh)))) => layout_from_uvs(mesh, key.1)
                .map(Arc::new)
                .map_err(|fault| fault.to_string()),
            (None, Some((id, None)))
                if server
                    .get_load_state(id)
                    .is_some_and(|state| !state.is_failed()) =>
            {
                commands
                    .entity(entity)
                    .try_remove::<Binding>()
                    .try_insert_if_new(Pending::<WetCanvas>::default());
                continue;
            }
            (None, Some((_, None))) => Err("its mesh is missing".to_owned()),
        };
        match &layout {
            Ok(layout) => {
                canvas.set_layout(layout);
                if layout.has_overlaps {
                    commands.warn_once(entity, "the UVs of its mesh overlap, so a stain will show in several places and may run the wrong way");
                }
                if layouts.0.insert(key, Arc::downgrade(layout)).is_none()
                    && layouts.0.len().is_power_of_two()
                {
                    layouts.0.retain(|_, layout| layout.strong_count() > 0);
                }
            }
            Err(fault) => {
                canvas.clear();
                commands.warn_once(
                    entity,
                    format!("its WetCanvas takes no paint, because {fault}"),
                );
            }
        }
        let layout = layout.ok();
        commands
            .entity(entity)
            .try_remove::<Pending<WetCanvas>>()
            .try_insert(Binding { key, layout });
    }
}

pub(super) fn forget_edited_meshes(
    mut commands: Commands,
    mut events: MessageReader<AssetEvent<Mesh>>,
    mut unmeshed: RemovedComponents<Mesh3d>,
    bindings: Query<(Entity, &Binding)>,
    mut layouts: ResMut<Layouts>,
) {
    for entity in unmeshed.read().filter(|&entity| bindings.contains(entity)) {
        commands.entity(entity).try_remove::<Binding>();
    }
    let (mut edited, mut arrived) = (Vec::new(), Vec::new());
    for event in events.read() {
        match *event {
            AssetEvent::Modified { id } => edited.push(Some(id)),
            AssetEvent::Added { id } => arrived.push(Some(id)),
            _ => {}
        }
    }
    if edited.is_empty() && arrived.is_empty() {
        return;
    }
    edited.sort_unstable();
    arrived.sort_unstable();
    layouts
        .0
        .retain(|key, _| edited.binary_search(&key.0).is_err());
    for (entity, binding) in &bindings {
        let is_in = |ids: &[_]| ids.binary_search(&binding.key.0).is_ok();
        if is_in(&edited) || (!binding.is_usable() && is_in(&arrived)) {
            commands.entity(entity).try_remove::<Binding>();
        }
    }
}
