//! Lays each canvas over the meshes that it covers.

use std::sync::Arc;

use bevy::{
    ecs::{entity::EntityHashMap, system::SystemParam},
    prelude::*,
};
use bevy_sluice_core::{Pending, Scenes, WarnOnce, is_on_its_way};

use super::{
    Poses,
    layouts::{Built, Job, Layouts},
    upload::Upload,
};
use crate::{
    StaysDry, WetCanvas, WetImages, WetLayout,
    model::{Request, Resolution, Sheet, Snapshot},
};

/// Which entities a canvas's sheets lie on.
#[derive(Component, Default)]
#[component(clone_behavior = Ignore)]
pub(crate) struct Binding {
    /// One for each sheet.
    pub(super) parts: Vec<Part>,
    /// Keeps the layouts shared, with those that failed or are being built.
    pub(super) jobs: Vec<Arc<Job>>,
    /// What it was laid out for. `None` once anything below the canvas has changed.
    pub(super) current_for: Option<Resolution>,
}

pub(super) struct Part {
    pub mesh: Entity,
    pub upload: Upload,
}

impl Binding {
    pub fn meshes(&self) -> impl Iterator<Item = Entity> {
        self.parts.iter().map(|part| part.mesh)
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
            Has<WetCanvas>,
            Has<StaysDry>,
        ),
    >,
    meshes: Res<'w, Assets<Mesh>>,
    server: Res<'w, AssetServer>,
    layouts: ResMut<'w, Layouts>,
    scenes: Scenes<'w, 's>,
    poses: Poses<'w, 's>,
}

impl Finder<'_, '_> {
    /// Depth first. An entity with a mesh of its own covers that alone.
    fn meshes_under(&self, root: Entity) -> Vec<(Entity, AssetId<Mesh>)> {
        let (mut found, mut open) = (Vec::new(), vec![root]);
        while let Some(entity) = open.pop() {
            let Ok((mesh, children, has_canvas, stays_dry)) = self.members.get(entity) else {
                continue;
            };
            if entity == root || !(has_canvas || stays_dry) {
                found.extend(mesh.map(|mesh| (entity, mesh.id())));
                open.extend(
                    children
                        .filter(|_| entity != root || mesh.is_none())
                        .into_iter()
                        .flatten()
                        .rev(),
                );
            }
        }
        found
    }

    /// Each mesh and the job that lays it out, or `None` while anything is loading.
    fn jobs(
        &mut self,
        root: Entity,
        canvas: &WetCanvas,
        binding: &Binding,
    ) -> Option<Vec<(Entity, Arc<Job>)>> {
        let found = self.meshes_under(root);
        let is_own_mesh = found.first().is_some_and(|&(entity, _)| entity == root);
        if (!is_own_mesh && self.scenes.are_loading(root))
            || found
                .iter()
                .any(|&(_, id)| !self.meshes.contains(id) && is_on_its_way(&self.server, id))
        {
            return None;
        }
        if found.is_empty() {
            return Some(vec![(root, self.layouts.bare(canvas.bare_size()))]);
        }
        // Stains keep the layout that they lie on, whatever the scale has done since.
        let stained: EntityHashMap<_> = binding
            .meshes()
            .zip(&canvas.sheets)
            .filter(|(_, sheet)| !sheet.grid.is_untouched() && !canvas.is_bare)
            .map(|(mesh, sheet)| (mesh, sheet.layout.stretch))
            .collect();
        let job = |((entity, id), ordinal)| {
            let mut request = Request::new(canvas.resolution.clamped(), self.poses.scale(entity));
            let parked = parked_at(&canvas.parked, ordinal)
                .filter(|snapshot| snapshot.ledger.painted > 0 && !canvas.is_bare);
            request.stretch = parked
                .map(|snapshot| snapshot.stretch)
                .or(stained.get(&entity).copied())
                .unwrap_or(request.stretch);
            (
                entity,
                self.layouts
                    .of_mesh(id, self.meshes.get(id), request, &self.server),
            )
        };
        Some(found.into_iter().zip(0..).map(job).collect())
    }
}

fn parked_at(parked: &[Snapshot], ordinal: u32) -> Option<&Snapshot> {
    parked
        .binary_search_by_key(&ordinal, |snapshot| snapshot.ordinal)
        .ok()
        .map(|index| &parked[index])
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
        let canvas = canvas.bypass_change_detection();
        if let Some(complaint) = canvas.link.complaint.take() {
            commands.warn_once(entity, complaint);
        }
        if canvas.is_bound_to(entity) && binding.current_for == Some(canvas.resolution) {
            continue;
        }
        if !canvas.is_bound_to(entity) {
            // It is new here, and may bring stains from a save, a copy or another entity.
            canvas.parked = canvas.snapshots().collect();
            canvas.sheets.clear();
            canvas.link.owner = None;
        }
        let jobs = finder.jobs(entity, canvas, &binding);
        if let Some(jobs) = &jobs {
            binding.jobs = jobs.iter().map(|(_, job)| job.clone()).collect();
        }
        let finished = jobs.filter(|jobs| jobs.iter().all(|(_, job)| job.outcome.get().is_some()));
        canvas.link.is_waiting = finished.is_none();
        binding.current_for = finished.is_some().then_some(canvas.resolution);
        if canvas.link.is_waiting != was_pending {
            Pending::<WetCanvas>::set(&mut commands, entity, canvas.link.is_waiting);
        }
        if let Some(jobs) = finished {
            lay_sheets(&mut commands, entity, canvas, &mut binding, &jobs);
        }
    }
}

/// Keeps the stains of every mesh that is still there as it was.
fn lay_sheets(
    commands: &mut Commands,
    root: Entity,
    canvas: &mut WetCanvas,
    binding: &mut Binding,
    jobs: &[(Entity, Arc<Job>)],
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
    let mut parked: Vec<Snapshot> = std::mem::take(&mut canvas.parked);
    let mut restored = Vec::new();
    for (&(mesh, ref job), ordinal) in jobs.iter().zip(0..) {
        let Some(outcome) = job.outcome.get() else {
            continue;
        };
        let Built { layout, assets } = match outcome {
            Ok(built) => built,
            Err(fault) => {
                commands.warn_once(mesh, format!("it takes no paint, because {fault}"));
                continue;
            }
        };
        if let Some(flaw) = layout.flaw() {
            commands.warn_once(mesh, format!("{flaw}, and take no paint"));
        }
        canvas.is_bare = assets.is_none();
        let is_kept = old_sheets
            .get_mut(&mesh)
            .is_some_and(|sheet| sheet.try_layout(layout));
        let mut sheet = is_kept
            .then(|| old_sheets.remove(&mesh))
            .flatten()
            .unwrap_or_else(|| Sheet::new(ordinal, layout.clone()));
        sheet.ordinal = ordinal;
        if let Some(grid) =
            parked_at(&parked, ordinal).and_then(|snapshot| snapshot.restore(&sheet))
        {
            sheet.grid = grid;
            restored.push(ordinal);
        }
        canvas.sheets.push(sheet);
        let part = old_parts.remove(&mesh).filter(|_| is_kept);
        let (is_new, layout) = (
            part.is_none(),
            assets.clone().map(|(mesh, mask)| WetLayout {
                canvas: root,
                size: layout.size(),
                mesh,
                mask,
            }),
        );
        binding.parts.push(part.unwrap_or(Part {
            mesh,
            upload: default(),
        }));
        commands
            .entity(mesh)
            .queue_silenced(move |mut entity: EntityWorldMut| {
                if is_new {
                    entity.remove::<WetImages>();
                }
                match layout {
                    Some(layout) if entity.get() != Some(&layout) => _ = entity.insert(layout),
                    Some(_) => {}
                    None => _ = entity.remove::<WetLayout>(),
                }
            });
    }

    parked.retain(|snapshot| restored.binary_search(&snapshot.ordinal).is_err());
    if parked
        .iter()
        .any(|snapshot| snapshot.ledger.wet + snapshot.ledger.dried > 0)
    {
        commands.warn_once(root, "stains that its WetCanvas came with were cleared, because they were made on other meshes");
    }
    let lost = old_sheets
        .values()
        .map(|sheet| sheet.grid.ledger())
        .chain(parked.iter().map(|snapshot| snapshot.ledger));
    canvas.retired = lost.fold(canvas.retired, |all, ledger| all + ledger.after_clearing());
    canvas.is_bare &= !canvas.sheets.is_empty();
    canvas.link.owner = Some(root);
    old_parts
        .into_keys()
        .for_each(|mesh| uncover(commands, root, mesh));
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
