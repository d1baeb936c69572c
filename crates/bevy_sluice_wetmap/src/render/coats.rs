//! Keeps a coat, as a child, on every mesh that has stains.

use bevy::{
    asset::AssetEventSystems,
    camera::visibility::{NoFrustumCulling, RenderLayers, VisibilityRange, VisibilitySystems},
    light::{NotShadowCaster, NotShadowReceiver},
    mesh::{morph::MeshMorphWeights, skinning::SkinnedMesh},
    platform::collections::HashSet,
    prelude::*,
};

use super::material::{CoatMaterial, coat_over};
use crate::{WetCoat, WetImages, WetLayout, systems::UploadSystems};

/// The child that draws this entity's stains, and the picture that it draws.
#[derive(Component)]
#[component(clone_behavior = Ignore)]
struct Coated {
    coat: Entity,
    albedo: AssetId<Image>,
}

type Base = MeshMaterial3d<StandardMaterial>;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(remove_coat)
        .add_observer(forget_lost_coat)
        .add_systems(
            PostUpdate,
            (drop_cloned_coats, coat_meshes, follow_morphs)
                .chain()
                .after(UploadSystems)
                .before(AssetEventSystems)
                .before(TransformSystems::Propagate)
                .before(VisibilitySystems::CalculateBounds)
                .before(VisibilitySystems::VisibilityPropagate),
        );
}

fn coat_meshes(
    mut commands: Commands,
    stained: Query<(
        Entity,
        &WetImages,
        Ref<WetLayout>,
        Option<&Coated>,
        Option<Ref<Base>>,
    )>,
    followed: Query<(
        Option<Ref<RenderLayers>>,
        Option<Ref<SkinnedMesh>>,
        Option<Ref<VisibilityRange>>,
        Option<Ref<MeshMorphWeights>>,
        Option<Ref<NotShadowReceiver>>,
    )>,
    mut events: MessageReader<AssetEvent<StandardMaterial>>,
    (bases, mut materials): (Res<Assets<StandardMaterial>>, ResMut<Assets<CoatMaterial>>),
) {
    let edited: HashSet<_> = events
        .read()
        .filter_map(|event| match *event {
            AssetEvent::Added { id } | AssetEvent::Modified { id } => Some(id),
            _ => None,
        })
        .collect();
    for (entity, images, layout, coated, base) in &stained {
        let Ok((layers, skin, range, morphs, unshadowed)) = followed.get(entity) else {
            continue;
        };
        let has_changed = [
            layout.is_changed(),
            is_changed(&base),
            is_changed(&layers),
            is_changed(&skin),
            is_changed(&range),
            is_changed(&unshadowed),
            morphs.as_ref().is_some_and(Ref::is_added),
        ]
        .contains(&true);
        let is_current =
            !has_changed && coated.is_some_and(|coated| coated.albedo == images.albedo.id());
        let base = base.as_deref();
        if is_current && !base.is_some_and(|base| edited.contains(&base.id())) {
            continue;
        }
        let material = MeshMaterial3d(materials.add(coat_over(
            base.and_then(|base| bases.get(base)).unwrap_or(&default()),
            &layout,
            images,
        )));
        if let Some(coated) = coated {
            commands.entity(coated.coat).try_despawn();
        }
        let mut coat = commands.spawn((
            WetCoat,
            ChildOf(entity),
            Mesh3d(layout.mesh.clone()),
            material,
            NotShadowCaster,
        ));
        if skin.is_some() || morphs.is_some() {
            coat.insert(NoFrustumCulling);
        }
        copy(&mut coat, layers.as_deref());
        copy(&mut coat, skin.as_deref());
        copy(&mut coat, range.as_deref());
        copy(&mut coat, morphs.as_deref());
        if unshadowed.is_some() {
            coat.insert(NotShadowReceiver);
        }
        let coat = coat.id();
        commands.entity(entity).try_insert(Coated {
            coat,
            albedo: images.albedo.id(),
        });
    }
}

fn is_changed<C: Component>(component: &Option<Ref<C>>) -> bool {
    component.as_ref().is_some_and(Ref::is_changed)
}

fn copy<C: Component + Clone>(coat: &mut EntityCommands, component: Option<&C>) {
    if let Some(component) = component {
        coat.insert(component.clone());
    }
}

fn follow_morphs(
    morphed: Query<(&Coated, &MeshMorphWeights), (Changed<MeshMorphWeights>, Without<WetCoat>)>,
    mut coats: Query<(&mut MeshMorphWeights, &mut NoFrustumCulling), With<WetCoat>>,
) {
    for (coated, weights) in &morphed {
        if let Ok((mut copy, _)) = coats.get_mut(coated.coat) {
            copy.clone_from(weights);
        }
    }
    // Bevy finds a mesh's weights only if something makes it extract the mesh again after its first frame in view.
    coats
        .iter_mut()
        .for_each(|(_, mut marker)| marker.set_changed());
}

/// An entity that still has stains is coated again.
fn remove_coat(
    removal: On<
        Remove,
        (
            WetImages,
            WetLayout,
            Base,
            RenderLayers,
            SkinnedMesh,
            VisibilityRange,
            NotShadowReceiver,
        ),
    >,
    coated: Query<&Coated>,
    mut commands: Commands,
) {
    if let Ok(coated) = coated.get(removal.entity) {
        commands.entity(coated.coat).try_despawn();
    }
}

fn forget_lost_coat(
    removal: On<Remove, WetCoat>,
    parents: Query<&ChildOf>,
    mut commands: Commands,
) {
    let coat = removal.entity;
    if let Ok(owner) = parents.get(coat).map(ChildOf::parent) {
        commands
            .entity(owner)
            .queue_silenced(move |mut owner: EntityWorldMut| {
                if owner
                    .get::<Coated>()
                    .is_some_and(|coated| coated.coat == coat)
                {
                    owner.remove::<Coated>();
                }
            });
    }
}

/// A clone of an entity with its children has a copy of the original's coat.
fn drop_cloned_coats(
    mut commands: Commands,
    coats: Query<(Entity, &ChildOf), Added<WetCoat>>,
    coated: Query<&Coated>,
) {
    for (coat, owner) in &coats {
        if !coated
            .get(owner.parent())
            .is_ok_and(|coated| coated.coat == coat)
        {
            commands.entity(coat).try_despawn();
        }
    }
}
