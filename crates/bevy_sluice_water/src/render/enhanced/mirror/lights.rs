//! Lights each mirror by shadowless twins of the directional lights, so that it draws no shadow maps.
//!
//! A camera cannot opt out of shadows, but it takes only the lights on its layers. By now its meshes
//! have been chosen, so the render world can move it to a layer of its own, and the game sees none of it.

use bevy::{
    camera::visibility::RenderLayers,
    pbr::ExtractedDirectionalLight,
    prelude::*,
    render::{
        sync_world::{MainEntity, TemporaryRenderEntity},
        view::ExtractedView,
    },
};

use super::WaterMirror;

/// The mirrors' layers lie far above the layers that a game would use.
const FIRST_MIRROR_LAYER: usize = 960;

pub(crate) fn light_mirrors(
    mut commands: Commands,
    mirrors: Query<(Entity, Option<&RenderLayers>), (With<WaterMirror>, With<ExtractedView>)>,
    lights: Query<(&MainEntity, &ExtractedDirectionalLight, &RenderLayers)>,
) {
    let own_layer = |index: usize| RenderLayers::none().with(FIRST_MIRROR_LAYER + index);
    for (index, (mirror, _)) in mirrors.iter().enumerate() {
        commands.entity(mirror).insert(own_layer(index));
    }
    for (&main_entity, light, light_layers) in &lights {
        let lit = mirrors
            .iter()
            .enumerate()
            .filter(|(_, (_, layers))| light_layers.intersects(layers.unwrap_or_default()));
        let Some(layers) = lit
            .map(|(index, _)| own_layer(index))
            .reduce(|all, layer| all.union(&layer))
        else {
            continue;
        };
        let twin = ExtractedDirectionalLight {
            shadow_maps_enabled: false,
            contact_shadows_enabled: false,
            volumetric: false,
            cascade_shadow_config: light.cascade_shadow_config.clone(),
            cascades: default(),
            frusta: default(),
            ..*light
        };
        commands.spawn((twin, main_entity, layers, TemporaryRenderEntity));
    }
}
