//! Draws stains as a second, blended coat on the same mesh, so the model keeps its own material.

use bevy::{
    asset::AssetEventSystems,
    camera::visibility::{RenderLayers, VisibilitySystems},
    light::NotShadowCaster,
    prelude::*,
};

use crate::{WetImages, systems::UploadSystems};

/// The child that draws this entity's stains.
#[derive(Component)]
#[component(clone_behavior = Ignore)]
struct Overlay(Entity);

/// Marks such a child.
#[derive(Component, Clone)]
struct Coat;

pub(crate) fn add_overlays(app: &mut App) {
    // An app may be built with the `render` feature and still run without a renderer.
    if app.world().contains_resource::<Assets<StandardMaterial>>() {
        app.add_observer(remove_overlay)
            .add_observer(forget_lost_coat)
            .add_systems(
                PostUpdate,
                (drop_cloned_coats, dress_canvases)
                    .chain()
                    .after(UploadSystems)
                    .before(AssetEventSystems)
                    .before(TransformSystems::Propagate)
                    .before(VisibilitySystems::CalculateBounds)
                    .before(VisibilitySystems::VisibilityPropagate),
            );
    }
}

type Base = MeshMaterial3d<StandardMaterial>;

fn dress_canvases(
    mut commands: Commands,
    canvases: Query<
        (
            Entity,
            &WetImages,
            &Mesh3d,
            Option<&Base>,
            Option<&RenderLayers>,
            Option<&Overlay>,
        ),
        Or<(
            Without<Overlay>,
            Changed<WetImages>,
            Changed<Mesh3d>,
            Changed<Base>,
            Changed<RenderLayers>,
        )>,
    >,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    for (entity, images, mesh, base, layers, overlay) in &canvases {
        if let Some(Overlay(old)) = overlay {
            commands.entity(*old).try_despawn();
        }
        let plain = StandardMaterial::default();
        let &StandardMaterial {
            double_sided,
            cull_mode,
            ..
        } = base.and_then(|base| materials.get(base)).unwrap_or(&plain);
        let stains = materials.add(StandardMaterial {
            base_color_texture: Some(images.albedo.clone()),
            metallic_roughness_texture: Some(images.metallic_roughness.clone()),
            perceptual_roughness: 1.0,
            alpha_mode: AlphaMode::Blend,
            double_sided,
            cull_mode,
            ..plain
        });
        let layers = layers.cloned().unwrap_or_default();
        let coat = commands
            .spawn((
                Coat,
                ChildOf(entity),
                mesh.clone(),
                MeshMaterial3d(stains),
                layers,
                NotShadowCaster,
            ))
            .id();
        commands.entity(entity).try_insert(Overlay(coat));
    }
}

/// An entity that still has stains and a mesh is dressed again.
fn remove_overlay(
    removal: On<Remove, (WetImages, Mesh3d, RenderLayers)>,
    overlays: Query<&Overlay>,
    mut commands: Commands,
) {
    if let Ok(Overlay(coat)) = overlays.get(removal.entity) {
        commands.entity(*coat).try_despawn();
    }
}

fn forget_lost_coat(removal: On<Remove, Coat>, parents: Query<&ChildOf>, mut commands: Commands) {
    let coat = removal.entity;
    if let Ok(owner) = parents.get(coat).map(ChildOf::parent) {
        commands.queue(move |world: &mut World| {
            if world
                .get::<Overlay>(owner)
                .is_some_and(|overlay| overlay.0 == coat)
            {
                world.entity_mut(owner).remove::<Overlay>();
            }
        });
    }
}

/// A clone of an entity with its children has a copy of the original's coat.
fn drop_cloned_coats(
    mut commands: Commands,
    coats: Query<(Entity, &ChildOf), Added<Coat>>,
    overlays: Query<&Overlay>,
) {
    for (coat, owner) in &coats {
        if !overlays
            .get(owner.parent())
            .is_ok_and(|overlay| overlay.0 == coat)
        {
            commands.entity(coat).try_despawn();
        }
    }
}
