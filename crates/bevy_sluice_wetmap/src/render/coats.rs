//! Keeps a coat, as a child, on every mesh that has stains.

use std::sync::atomic::{AtomicBool, Ordering};

use bevy::{
    camera::visibility::{NoFrustumCulling, RenderLayers, VisibilityRange},
    ecs::{entity_disabling::Disabled, query::Allow},
    light::{NotShadowCaster, NotShadowReceiver, TransmittedShadowReceiver},
    mesh::{morph::MeshMorphWeights, skinning::SkinnedMesh},
    pbr::Lightmap,
    platform::collections::HashSet,
    prelude::*,
    render::{batching::NoAutomaticBatching, renderer::RenderDevice},
};

use super::{
    DrawSystems,
    material::{CoatMaterial, is_see_through},
    own::TakesStains,
};
use crate::{WetCoat, WetImages, WetLayout};

/// The child that draws this entity's stains, and the picture that it draws.
#[derive(Component)]
#[component(clone_behavior = Ignore)]
pub(super) struct Coated {
    coat: Entity,
    albedo: AssetId<Image>,
    is_blended: bool,
    /// The renderer writes this for a material of the game's own.
    pub is_surface_see_through: AtomicBool,
}

pub(super) type Base = MeshMaterial3d<StandardMaterial>;

type Followed = (
    WetImages,
    WetLayout,
    Base,
    RenderLayers,
    SkinnedMesh,
    VisibilityRange,
    NotShadowReceiver,
    TransmittedShadowReceiver,
    Lightmap,
);

pub(super) fn plugin(app: &mut App) {
    app.add_observer(remove_coat::<Remove, Followed>)
        .add_observer(remove_coat::<Add, (Disabled, TakesStains)>)
        .add_observer(forget_lost_coat::<Coated>)
        .add_systems(
            PostUpdate,
            (drop_cloned_coats, coat_meshes, follow_morphs)
                .chain()
                .in_set(DrawSystems::CanvasCoats),
        );
}

fn coat_meshes(
    mut commands: Commands,
    stained: Query<
        (
            Entity,
            &WetImages,
            Ref<WetLayout>,
            Option<&Coated>,
            Option<Ref<Base>>,
        ),
        Without<TakesStains>,
    >,
    followed: Query<(
        Option<Ref<RenderLayers>>,
        Option<Ref<SkinnedMesh>>,
        Option<Ref<VisibilityRange>>,
        Option<Ref<MeshMorphWeights>>,
        Option<Ref<NotShadowReceiver>>,
        Option<Ref<TransmittedShadowReceiver>>,
        Option<Ref<Lightmap>>,
    )>,
    mut events: MessageReader<AssetEvent<StandardMaterial>>,
    (bases, mut materials): (Res<Assets<StandardMaterial>>, ResMut<Assets<CoatMaterial>>),
    device: Res<RenderDevice>,
) {
    let edited: HashSet<_> = events
        .read()
        .filter_map(|event| match *event {
            AssetEvent::Added { id } | AssetEvent::Modified { id } => Some(id),
            _ => None,
        })
        .collect();
    for (entity, images, layout, coated, base) in &stained {
        let Ok((layers, skin, range, morphs, unshadowed, backlit, lightmap)) = followed.get(entity)
        else {
            continue;
        };
        let has_changed = [
            layout.is_changed(),
            is_changed(&base),
            is_changed(&layers),
            is_changed(&skin),
            is_changed(&range),
            is_changed(&unshadowed),
            is_changed(&backlit),
            is_changed(&lightmap),
            morphs.as_ref().is_some_and(Ref::is_added),
        ]
        .contains(&true);
        let base = base.as_deref();
        let surface = base.and_then(|base| bases.get(base));
        let is_blended = surface.map_or_else(
            || coated.is_some_and(|coated| coated.is_surface_see_through.load(Ordering::Relaxed)),
            is_see_through,
        );
        let is_current = !has_changed
            && coated.is_some_and(|coated| {
                coated.albedo == images.albedo.id() && coated.is_blended == is_blended
            });
        if is_current && !base.is_some_and(|base| edited.contains(&base.id())) {
            continue;
        }
        let max_textures = device.limits().max_sampled_textures_per_shader_stage;
        let material = MeshMaterial3d(materials.add(CoatMaterial::over(
            surface.unwrap_or(&default()),
            is_blended,
            &layout,
            images,
            max_textures,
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
            NoAutomaticBatching,
        ));
        if skin.is_some() || morphs.is_some() {
            coat.insert(NoFrustumCulling);
        }
        copy(&mut coat, layers.as_deref());
        copy(&mut coat, skin.as_deref());
        copy(&mut coat, range.as_deref());
        copy(&mut coat, morphs.as_deref());
        copy(&mut coat, lightmap.as_deref());
        if backlit.is_some() {
            coat.insert(TransmittedShadowReceiver);
        }
        if unshadowed.is_some() {
            coat.insert(NotShadowReceiver);
        }
        let coat = coat.id();
        commands.entity(entity).try_insert(Coated {
            coat,
            albedo: images.albedo.id(),
            is_blended,
            is_surface_see_through: is_blended.into(),
        });
    }
}

fn is_changed<C: Component>(component: &Option<Ref<C>>) -> bool {
    component.as_ref().is_some_and(Ref::is_changed)
}

pub(super) fn copy<C: Component + Clone>(coat: &mut EntityCommands, component: Option<&C>) {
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

/// An entity that still has stains is coated again, once it is enabled.
fn remove_coat<E: EntityEvent, B: Bundle>(
    change: On<E, B>,
    coated: Query<&Coated, Allow<Disabled>>,
    mut commands: Commands,
) {
    if let Ok(coated) = coated.get(change.event_target()) {
        commands.entity(coated.coat).try_despawn();
    }
}

/// What an entity remembers of its coat.
pub(super) trait CoatRecord: Component {
    fn coat(&self) -> Entity;
}

impl CoatRecord for Coated {
    fn coat(&self) -> Entity {
        self.coat
    }
}

/// An entity whose coat is despawned, as with all its children, gets a new one.
pub(super) fn forget_lost_coat<R: CoatRecord>(
    removal: On<Remove, WetCoat>,
    parents: Query<&ChildOf>,
    mut commands: Commands,
) {
    let coat = removal.entity;
    if let Ok(owner) = parents.get(coat).map(ChildOf::parent) {
        commands
            .entity(owner)
            .queue_silenced(move |mut owner: EntityWorldMut| {
                if owner.get::<R>().is_some_and(|record| record.coat() == coat) {
                    owner.remove::<R>();
                }
            });
    }
}

/// A clone of an entity with its children has a copy of the original's coat.
fn drop_cloned_coats(
    mut commands: Commands,
    coats: Query<(Entity, &ChildOf), (Added<WetCoat>, With<MeshMaterial3d<CoatMaterial>>)>,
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
