//! Draws each coat after its own surface.

use std::{any::TypeId, sync::atomic::Ordering};

use bevy::{
    core_pipeline::core_3d::AlphaMask3d,
    material::RenderPhaseType,
    pbr::{PreparedMaterial, RenderMaterialInstances},
    prelude::*,
    render::{
        Extract, Render, RenderApp, RenderSystems, batching::sort_binned_render_phase,
        erased_render_asset::ErasedRenderAssets, render_phase::ViewBinnedRenderPhases,
        sync_world::MainEntity,
    },
};

use super::{
    coats::{Base, Coated},
    material::CoatMaterial,
};

pub(super) fn plugin(app: &mut App) {
    app.sub_app_mut(RenderApp)
        .add_systems(ExtractSchedule, note_see_through_surfaces)
        .add_systems(
            Render,
            put_coats_last
                .after(sort_binned_render_phase::<AlphaMask3d>)
                .in_set(RenderSystems::PhaseSort),
        );
}

/// Only the renderer knows in which pass a game's own material is drawn.
fn note_see_through_surfaces(
    surfaces: Extract<Query<(Entity, &Coated), Without<Base>>>,
    instances: Res<RenderMaterialInstances>,
    materials: Res<ErasedRenderAssets<PreparedMaterial>>,
) {
    for (entity, coated) in &surfaces {
        let instance = instances.instances.get(&MainEntity::from(entity));
        if let Some(material) = instance.and_then(|instance| materials.get(instance.asset_id)) {
            let is_late = matches!(
                material.properties.render_phase_type,
                RenderPhaseType::Transparent | RenderPhaseType::Transmissive
            );
            coated
                .is_surface_see_through
                .store(is_late, Ordering::Relaxed);
        }
    }
}

/// Coats are not batched, which puts them after every masked mesh that is. This sees to the rest.
fn put_coats_last(
    mut phases: ResMut<ViewBinnedRenderPhases<AlphaMask3d>>,
    instances: Res<RenderMaterialInstances>,
) {
    let is_coat = |entity: &MainEntity| {
        instances
            .instances
            .get(entity)
            .is_some_and(|instance| instance.asset_id.type_id() == TypeId::of::<CoatMaterial>())
    };
    for phase in phases.values_mut() {
        phase
            .unbatchable_meshes
            .sort_by_cached_key(|_, bin| bin.entities.keys().next().is_some_and(is_coat));
    }
}
