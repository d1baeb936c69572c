//! Lays each canvas over the meshes that it covers.

use std::sync::Arc;

use bevy::{ecs::entity::EntityHashMap, platform::collections::HashMap, prelude::*};
use bevy_sluice_core::{Pending, WarnOnce};

use super::{
    finder::{Finder, WantedMesh},
    layouts::{Built, Job, Key},
    upload::Upload,
};
use crate::{
    WetCanvas, WetImages, WetLayout,
    model::{Resolution, SavedSheet, Sheet},
};

/// Which entities a canvas's sheets lie on.
#[derive(Component, Default)]
#[component(clone_behavior = Ignore)]
pub(crate) struct Binding {
    /// One part for each sheet.
    pub(super) parts: Vec<Part>,
    /// Keeps the layouts shared, with those that failed or are being built.
    pub(super) jobs: Vec<Arc<Job>>,
    /// What it was laid out for. `None` once anything below the canvas has changed.
    pub(super) current_for: Option<Resolution>,
    /// Whether any of its meshes has moved, which may have scaled it.
    pub(super) has_moved: bool,
}

pub(super) struct Part {
    pub mesh: Entity,
    key: Key,
    pub upload: Upload,
}

impl Binding {
    pub fn meshes(&self) -> impl Iterator<Item = Entity> {
        self.parts.iter().map(|part| part.mesh)
    }

    pub fn mesh(&self, sheet: usize) -> Option<Entity> {
        Some(self.parts.get(sheet)?.mesh)
    }
}

pub(super) fn bind_canvases(
    mut commands: Commands,
    mut canvases: Query<(
        Entity,
        &mut WetCanvas,
        &mut Binding,
        Has<Pending<WetCanvas>>,
    )>,
    mut finder: Finder,
) {
    for (entity, mut canvas, mut binding, was_pending) in &mut canvases {
        let (canvas, binding) = (canvas.bypass_change_detection(), &mut *binding);
        for complaint in canvas.link.warnings.drain(..) {
            commands.warn_once(entity, complaint);
        }
        // Scales are also looked at before paint lands, so that the layout does not depend on when frames fell.
        let may_be_rescaled = std::mem::take(&mut binding.has_moved) || !canvas.queued.is_empty();
        let is_current = canvas.is_bound_to(entity)
            && binding.current_for == Some(canvas.resolution)
            && !(may_be_rescaled
                && binding
                    .meshes()
                    .zip(&canvas.sheets)
                    .any(|(mesh, sheet)| finder.is_rescaled(canvas, mesh, sheet)));
        if !is_current {
            let is_pending = bind(&mut commands, entity, canvas, binding, &mut finder);
            if is_pending != was_pending {
                Pending::<WetCanvas>::set(&mut commands, entity, is_pending);
            }
        }
    }
}

/// Says whether anything is still loading or being built.
fn bind(
    commands: &mut Commands,
    root: Entity,
    canvas: &mut WetCanvas,
    binding: &mut Binding,
    finder: &mut Finder,
) -> bool {
    if !canvas.is_bound_to(root) {
        // It is new here, and may bring stains from a save, a copy or another entity.
        canvas
            .unplaced
            .extend(canvas.sheets.drain(..).map(|sheet| SavedSheet::of(&sheet)));
        canvas.link.owner = None;
    }
    let (is_scene_loading, mut wanted) = (
        finder.is_scene_loading(root),
        finder.wanted(root, canvas, binding),
    );
    let awaits_meshes = wanted.is_empty() && !canvas.is_bare && !canvas.unplaced.is_empty();
    if wanted.is_empty() {
        wanted.push(finder.bare(root, canvas));
    }
    binding.jobs = wanted
        .iter()
        .filter_map(|wanted| wanted.job.clone())
        .collect();
    let is_pending = is_scene_loading || !wanted.iter().all(WantedMesh::is_ready);

    // A mesh that joins or is edited in play does not hold up the paint for the rest.
    let keys: EntityHashMap<Key> = binding
        .parts
        .iter()
        .map(|part| (part.mesh, part.key))
        .collect();
    let is_replaced = |wanted: &WantedMesh| {
        !wanted.is_ready() && keys.get(&wanted.mesh).is_some_and(|&key| key != wanted.key)
    };
    let is_in_play = canvas.is_bound_to(root)
        && !canvas.is_bare
        && wanted.iter().any(|wanted| keys.contains_key(&wanted.mesh));
    canvas.link.is_waiting =
        awaits_meshes || (is_pending && (!is_in_play || wanted.iter().any(is_replaced)));
    binding.current_for = (!is_pending).then_some(canvas.resolution);
    if !canvas.link.is_waiting {
        lay_sheets(commands, root, canvas, binding, &wanted);
    }
    is_pending
}

/// Keeps the stains of every mesh that is still there as it was.
fn lay_sheets(
    commands: &mut Commands,
    root: Entity,
    canvas: &mut WetCanvas,
    binding: &mut Binding,
    wanted: &[WantedMesh],
) {
    let mut old_sheets: EntityHashMap<Sheet> = binding
        .meshes()
        .zip(std::mem::take(&mut canvas.sheets))
        .collect();
    let mut old_parts: EntityHashMap<Part> = binding
        .parts
        .drain(..)
        .map(|part| (part.mesh, part))
        .collect();
    let unplaced = std::mem::take(&mut canvas.unplaced);
    let mut unrestored: HashMap<u64, &SavedSheet> = unplaced
        .iter()
        .map(|snapshot| (snapshot.id, snapshot))
        .collect();
    for &WantedMesh {
        mesh,
        id,
        key,
        ref job,
    } in wanted
    {
        let Built { layout, assets } = match job.as_ref().and_then(|job| job.outcome.get()) {
            Some(Ok(built)) => built,
            Some(Err(fault)) => {
                commands.warn_once(mesh, format!("it takes no paint, because {fault}"));
                continue;
            }
            None => {
                if let Some((sheet, part)) = old_sheets.remove(&mesh).zip(old_parts.remove(&mesh)) {
                    canvas.sheets.push(sheet);
                    binding.parts.push(part);
                }
                continue;
            }
        };
        if let Some(flaw) = layout.flaw() {
            commands.warn_once(mesh, format!("{flaw}, and take no paint"));
        }
        if let Some(density) = layout.lowered_density() {
            commands.warn_once(mesh, format!(
        "its WetCanvas was lowered to {density:.1} texels a metre, to fit in {} a side: cut the mesh up, or ask for less",
        WetCanvas::MAX_SIDE
    ));
        }
        canvas.is_bare = assets.is_none();
        let is_kept = old_sheets
            .get_mut(&mesh)
            .is_some_and(|sheet| sheet.try_layout(layout));
        let mut sheet = is_kept
            .then(|| old_sheets.remove(&mesh))
            .flatten()
            .unwrap_or_else(|| Sheet::new(id, layout.clone()));
        sheet.id = id;
        if let Some(grid) = unrestored
            .get(&id)
            .and_then(|snapshot| snapshot.restore(&sheet))
        {
            sheet.grid = grid;
            unrestored.remove(&id);
        }
        canvas.sheets.push(sheet);
        let upload = old_parts
            .remove(&mesh)
            .filter(|_| is_kept)
            .map(|part| part.upload);
        publish(
            commands,
            mesh,
            assets.clone().map(|(mesh, mask)| WetLayout {
                canvas: root,
                size: layout.size(),
                mesh,
                mask,
            }),
            upload.is_some(),
        );
        binding.parts.push(Part {
            mesh,
            key,
            upload: upload.unwrap_or_default(),
        });
    }

    if unrestored
        .values()
        .any(|snapshot| !snapshot.ledger.is_clean())
    {
        commands.warn_once(root, "stains that its WetCanvas came with were cleared, because they were made on other meshes");
    }
    let lost = old_sheets
        .values()
        .map(|sheet| sheet.grid.ledger())
        .chain(unrestored.values().map(|snapshot| snapshot.ledger));
    canvas.retired = lost.fold(canvas.retired, |all, ledger| all + ledger.after_clearing());
    canvas.is_bare &= !canvas.sheets.is_empty();
    canvas.link.owner = Some(root);
    old_parts
        .into_keys()
        .for_each(|mesh| uncover(commands, root, mesh));
}

fn publish(commands: &mut Commands, mesh: Entity, layout: Option<WetLayout>, keeps_images: bool) {
    commands
        .entity(mesh)
        .queue_silenced(move |mut entity: EntityWorldMut| {
            if !keeps_images {
                entity.remove::<WetImages>();
            }
            match layout {
                Some(layout) if entity.get() != Some(&layout) => _ = entity.insert(layout),
                Some(_) => {}
                None => _ = entity.remove::<WetLayout>(),
            }
        });
}

/// Leaves alone a mesh that another canvas has taken over.
fn uncover(commands: &mut Commands, root: Entity, mesh: Entity) {
    commands
        .entity(mesh)
        .queue_silenced(move |mut entity: EntityWorldMut| {
            if entity
                .get::<WetLayout>()
                .is_none_or(|layout| layout.canvas == root)
            {
                entity.remove::<(WetLayout, WetImages)>();
            }
        });
}

pub(super) fn release_canvas(
    removal: On<Remove, WetCanvas>,
    bindings: Query<&Binding>,
    mut commands: Commands,
) {
    for mesh in bindings
        .get(removal.entity)
        .into_iter()
        .flat_map(Binding::meshes)
    {
        uncover(&mut commands, removal.entity, mesh);
    }
    commands
        .entity(removal.entity)
        .try_remove::<(Binding, Pending<WetCanvas>)>();
}
