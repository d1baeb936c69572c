//! Keeps each mirror's camera set up like the one that it serves.

use bevy::{
    camera::{Exposure, Hdr, visibility::RenderLayers},
    core_pipeline::{
        prepass::{DeferredPrepass, DepthPrepass, MotionVectorPrepass, NormalPrepass},
        tonemapping::{DebandDither, Tonemapping},
    },
    light::ShadowFilteringMethod,
    pbr::{ScreenSpaceAmbientOcclusion, ScreenSpaceTransmission},
    prelude::*,
    render::{camera::TemporalJitter, view::ColorGrading},
};

use super::WaterMirror;

/// Gives each mirror all of its camera that goes into a pipeline's key or the light, so nothing compiles twice.
pub(crate) fn match_cameras(world: &mut World, mirrors: &mut QueryState<(Entity, &WaterMirror)>) {
    let pairs: Vec<_> = mirrors
        .iter(world)
        .map(|(entity, mirror)| (mirror.camera(), entity))
        .collect();
    for (camera, mirror) in pairs {
        let copies = [
            copy::<Msaa>,
            copy::<Hdr>,
            copy::<Exposure>,
            copy::<DistanceFog>,
            copy::<AmbientLight>,
            copy::<EnvironmentMapLight>,
            copy::<ShadowFilteringMethod>,
            copy::<RenderLayers>,
            copy::<DepthPrepass>,
            copy::<NormalPrepass>,
            copy::<MotionVectorPrepass>,
            copy::<ScreenSpaceTransmission>,
            copy::<ScreenSpaceAmbientOcclusion>,
            copy::<DebandDither>,
        ];
        copies.iter().for_each(|copy| copy(world, camera, mirror));
        // With HDR the picture must stay linear, for the main view to tonemap once.
        if world.entity(camera).contains::<Hdr>() {
            world
                .entity_mut(mirror)
                .insert((Tonemapping::None, ColorGrading::default()));
        } else {
            copy::<Tonemapping>(world, camera, mirror);
            copy::<ColorGrading>(world, camera, mirror);
        }
        // Nothing gathers the mirror's jitter over time, so it gets the key without the shake.
        mark::<TemporalJitter>(world, camera, mirror);
        mark::<DeferredPrepass>(world, camera, mirror);
    }
}

fn copy<C: Component + Clone>(world: &mut World, camera: Entity, mirror: Entity) {
    let is_new = world
        .entity(mirror)
        .get_ref::<WaterMirror>()
        .is_some_and(|marker| marker.is_added());
    match world.entity(camera).get_ref::<C>() {
        Some(original) if is_new || original.is_changed() => {
            let value = original.into_inner().clone();
            world.entity_mut(mirror).insert(value);
        }
        Some(_) => {}
        None => _ = world.entity_mut(mirror).remove::<C>(),
    }
}

fn mark<C: Component + Default>(world: &mut World, camera: Entity, mirror: Entity) {
    if world.entity(camera).contains::<C>() {
        world.entity_mut(mirror).insert_if_new(C::default());
    } else {
        world.entity_mut(mirror).remove::<C>();
    }
}
