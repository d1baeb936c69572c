//! Keeps each level's scenery in step with the meshes below its root. Only what has changed is looked at.

use std::sync::Arc;

use bevy::{
    ecs::{
        entity::{EntityHashMap, EntityHashSet},
        entity_disabling::Disabled,
        query::Allow,
        system::SystemParam,
    },
    math::Affine3A,
    mesh::skinning::SkinnedMesh,
    platform::collections::HashMap,
    prelude::*,
};
use bevy_sluice_core::{Pending, Poses, Scenes, WarnOnce, is_on_its_way};

use crate::{
    Absorbency, StaysDry, WetCanvas, WetCoat, WetLevel,
    level::usable_density,
    model::{Level, TriangleMesh},
    systems::layouts::readable,
};

/// A cycle of parents is the game's fault, and must not hang it here.
const MAX_DEPTH: usize = 4096;

type Structure = (
    Mesh3d,
    ChildOf,
    WorldAssetRoot,
    WetLevel,
    WetCanvas,
    StaysDry,
    SkinnedMesh,
    Absorbency,
    Disabled,
);

#[derive(Resource, Default)]
pub(in crate::systems) struct Members {
    /// Every entity that is part of a level, with that level's root and its own mesh.
    known: EntityHashMap<(Entity, Option<AssetId<Mesh>>)>,
    /// The entities from which the hierarchy has to be walked again.
    stale: EntityHashSet,
    /// The error completes a sentence about the mesh's entity.
    meshes: HashMap<AssetId<Mesh>, Result<Arc<TriangleMesh>, String>>,
}

pub(super) fn plugin(app: &mut App) {
    fn note<E: EntityEvent>(
        change: On<E, Structure>,
        levels: Query<(), (With<WetLevel>, Allow<Disabled>)>,
        coats: Query<(), With<WetCoat>>,
        mut members: ResMut<Members>,
    ) {
        if !levels.is_empty() && !coats.contains(change.event_target()) {
            members.stale.insert(change.event_target());
        }
    }
    app.init_resource::<Members>()
        .add_observer(note::<Insert>)
        .add_observer(note::<Discard>)
        .add_observer(|removal: On<Remove, WetLevel>, mut commands: Commands| {
            Pending::<WetLevel>::set(&mut commands, removal.entity, false)
        });
}

pub(in crate::systems) fn watch_assets(
    mut events: MessageReader<AssetEvent<Mesh>>,
    mut members: ResMut<Members>,
) {
    let Members {
        known,
        stale,
        meshes,
    } = &mut *members;
    let edited: Vec<_> = (events.read())
        .filter_map(|event| match *event {
            AssetEvent::Modified { id } => meshes.remove(&id).map(|_| id),
            AssetEvent::Added { id } if meshes.get(&id).is_some_and(Result::is_err) => {
                meshes.remove(&id).map(|_| id)
            }
            _ => None,
        })
        .collect();
    if !edited.is_empty() {
        let is_edited =
            |mesh: Option<AssetId<Mesh>>| mesh.is_some_and(|mesh| edited.contains(&mesh));
        stale.extend(
            known
                .iter()
                .filter(|(_, member)| is_edited(member.1))
                .map(|(&entity, _)| entity),
        );
    }
}

/// What an entity has from those above it.
#[derive(Clone, Copy)]
struct Place {
    root: Entity,
    transform: Affine3A,
    absorbency: Option<f32>,
}

#[derive(SystemParam)]
pub(in crate::systems) struct Hierarchy<'w, 's> {
    family: Query<'w, 's, (Option<&'static ChildOf>, Option<&'static Children>), Allow<Disabled>>,
    nodes: Query<
        'w,
        's,
        (
            Option<&'static Transform>,
            Option<&'static Mesh3d>,
            Option<&'static Absorbency>,
        ),
        (Without<WetCanvas>, Without<StaysDry>, Without<SkinnedMesh>),
    >,
    changed: Query<'w, 's, Entity, Or<(Changed<Transform>, Changed<Mesh3d>, Changed<Absorbency>)>>,
}

impl Hierarchy<'_, '_> {
    /// `above` is the parent's place, and `linear` the entity's own turn and scale if it is a root.
    fn place(&self, entity: Entity, above: Option<Place>, linear: Option<Mat3>) -> Option<Place> {
        let (pose, _, own) = self.nodes.get(entity).ok()?;
        let own = own
            .map(|own| own.0.clamp(0.0, 1.0))
            .filter(|own| !own.is_nan());
        Some(match linear {
            Some(linear) => Place {
                root: entity,
                transform: Affine3A::from_mat3(linear),
                absorbency: own,
            },
            None => Place {
                transform: above?.transform
                    * pose.map_or(Affine3A::IDENTITY, Transform::compute_affine),
                absorbency: own.or(above?.absorbency),
                ..above?
            },
        })
    }

    /// Nearest first.
    fn ancestors(&self, entity: Entity) -> Vec<Entity> {
        let parent = |member: &Entity| Some(self.family.get(*member).ok()?.0?.parent());
        std::iter::successors(parent(&entity), parent)
            .take(MAX_DEPTH)
            .collect()
    }
}

pub(in crate::systems) fn bind_levels(
    mut commands: Commands,
    mut levels: Query<(Entity, &mut WetLevel, Has<Pending<WetLevel>>), Allow<Disabled>>,
    (hierarchy, poses, scenes): (Hierarchy, Poses, Scenes),
    (assets, server): (Res<Assets<Mesh>>, Res<AssetServer>),
    mut members: ResMut<Members>,
) {
    let Members {
        known,
        stale,
        meshes,
    } = &mut *members;
    let is_restructured = !stale.is_empty();
    let mut roots = EntityHashMap::new();
    for (root, mut level, _) in &mut levels {
        let level = level.bypass_change_detection();
        let density = usable_density(level.texels_per_metre);
        if density != level.texels_per_metre {
            commands.warn_once(
                root,
                "the density of its WetLevel was clamped: it is from 1 to 1,000 texels a metre",
            );
            level.texels_per_metre = density;
        }
        if density != level.model.scenery.density {
            level.model.clear();
            level.link.owner = None;
        }
        if level.link.owner.replace(root) != Some(root) {
            (level.model, level.link.is_loaded) =
                (Level::new(density, level.model.state.clone()), false);
            stale.insert(root);
        }
        let pose = poses.of(root).unwrap_or_default().affine();
        level.link.origin = pose.translation.into();
        if std::mem::replace(&mut level.link.linear, pose.matrix3.into()) != level.link.linear {
            stale.insert(root);
        }
        roots.insert(root, level.link.linear);
    }
    stale.extend(
        hierarchy
            .changed
            .iter()
            .filter(|entity| known.contains_key(entity)),
    );

    let (starts, mut loading) = (std::mem::take(stale), EntityHashSet::new());
    for &start in &starts {
        let ancestors = hierarchy.ancestors(start);
        if ancestors.len() == MAX_DEPTH
            || ancestors.iter().any(|ancestor| starts.contains(ancestor))
        {
            continue;
        }
        let place_of =
            |above, entity: Entity| hierarchy.place(entity, above, roots.get(&entity).copied());
        let mut open = vec![(ancestors.into_iter().rev().fold(None, place_of), start)];
        while let Some((above, entity)) = open.pop() {
            let place = place_of(above, entity);
            let children = hierarchy
                .family
                .get(entity)
                .ok()
                .and_then(|family| family.1);
            open.extend(children.into_iter().flatten().map(|&child| (place, child)));

            let mesh = place
                .and(hierarchy.nodes.get(entity).ok().and_then(|node| node.1))
                .map(|mesh| mesh.id());
            let before = match place {
                Some(place) => known.insert(entity, (place.root, mesh)),
                None => known.remove(&entity),
            };
            let is_loading =
                mesh.is_some_and(|id| !assets.contains(id) && is_on_its_way(&server, id));
            let read = mesh.filter(|_| !is_loading).map(|id| {
                &*meshes
                    .entry(id)
                    .or_insert_with(|| TriangleMesh::read(readable(assets.get(id))?).map(Arc::new))
            });
            let mut owner = None;
            match (place, read) {
                (Some(place), Some(Ok(triangles))) => {
                    if let Ok((_, mut level, _)) = levels.get_mut(place.root)
                        && level.bypass_change_detection().model.scenery.put(
                            entity,
                            triangles,
                            place.transform,
                            place.absorbency,
                        )
                    {
                        owner = Some(place.root);
                    }
                }
                (_, Some(Err(fault))) => {
                    commands.warn_once(entity, format!("it takes no paint, because {fault}"))
                }
                (Some(place), None) if is_loading => {
                    loading.insert(place.root);
                    stale.insert(entity);
                }
                _ => {}
            }
            if let Some((old, _)) = before.filter(|before| Some(before.0) != owner)
                && let Ok((_, mut level, _)) = levels.get_mut(old)
            {
                level.bypass_change_detection().model.scenery.remove(entity);
            }
        }
    }

    for (root, mut level, was_pending) in &mut levels {
        let level = level.bypass_change_detection();
        level.model.scenery.commit();
        let may_load = was_pending || !level.link.is_loaded;
        let is_pending = loading.contains(&root) || (may_load && scenes.are_loading(root));
        level.link.is_loaded |= !is_pending;
        if is_pending != was_pending {
            Pending::<WetLevel>::set(&mut commands, root, is_pending);
        }
    }
    if roots.is_empty() {
        *known = default();
    }
    if is_restructured {
        meshes.retain(|_, mesh| mesh.as_ref().is_ok_and(|mesh| Arc::strong_count(mesh) > 1));
    }
}
