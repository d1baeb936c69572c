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

pub(crate) fn add_overlays(app: &mut App) {
    // An app may be built with the `render` feature and still run without a renderer.
    if app.world().contains_resource::<Assets<StandardMaterial>>() {
        app.add_observer(remove_overlay).add_systems(
            PostUpdate,
            dress_canvases
                .after(UploadSystems)
                .before(AssetEventSystems)
                .before(TransformSystems::Propagate)
                .before(VisibilitySystems::CalculateBounds)
                .before(VisibilitySystems::VisibilityPropagate),
        );
    }
}

fn dress_canvases(
    mut commands: Commands,
    canvases: Query<
        (
            Entity,
            &WetImages,
            &Mesh3d,
            Option<&RenderLayers>,
            Option<&Overlay>,
        ),
        Or<(Changed<WetImages>, Changed<Mesh3d>, Changed<RenderLayers>)>,
    >,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    for (entity, images, mesh, layers, overlay) in &canvases {
        if let Some(Overlay(old)) = overlay {
            commands.entity(*old).try_despawn();
        }
        let stains = materials.add(StandardMaterial {
            base_color_texture: Some(images.albedo.clone()),
            metallic_roughness_texture: Some(images.metallic_roughness.clone()),
            perceptual_roughness: 1.0,
            alpha_mode: AlphaMode::Blend,
            ..default()
        });
        let layers = layers.cloned().unwrap_or_default();
        let coat = commands
            .spawn((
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

fn remove_overlay(
    removal: On<Remove, (WetImages, Mesh3d)>,
    overlays: Query<&Overlay>,
    mut commands: Commands,
) {
    if let Ok(Overlay(coat)) = overlays.get(removal.entity) {
        commands.entity(*coat).try_despawn();
        commands.entity(removal.entity).try_remove::<Overlay>();
    }
}
