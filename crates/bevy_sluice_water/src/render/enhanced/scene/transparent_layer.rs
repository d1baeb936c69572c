//! Transparent things beyond the surface.
//!
//! The water's depth hides them from Bevy's transparent pass. So they are first drawn to a picture of their own,
//! the transparent layer, which goes into the copy of the scene.

use std::ops::Range;

use bevy::{
    core_pipeline::core_3d::{Transparent3d, TransparentSortingInfo3d},
    math::Vec3Swizzles,
    prelude::*,
    render::{render_phase::SortedRenderPhase, render_resource::ShaderType, view::ExtractedView},
};

use bevy_sluice_core::spatial::{SpatialIndex, box_at};

use crate::render::shared::{extract::WaterScene, plan::Draw};

/// The length of the array in `copy.wgsl`.
const MOST_CENTRES: usize = 32;

/// Only a thing's centre is known. One that is less than this many metres over the crests may reach under them.
const OVERHANG_M: f32 = 1.0;

#[derive(ShaderType, Clone, Default)]
pub(crate) struct TransparentLayerUniform {
    centres: [Vec4; MOST_CENTRES],
    count: u32,
}

/// The batches of the phase that are drawn to the transparent layer, and where their things are.
pub(crate) fn find(
    phase: &SortedRenderPhase<Transparent3d>,
    view: &ExtractedView,
    viewport: Vec4,
    draws: &[Draw],
    scene: &WaterScene,
) -> (Vec<Range<usize>>, TransparentLayerUniform) {
    let surface_of = |draw: &Draw| &scene.bodies[draw.body].surface;
    let places: SpatialIndex<usize> = draws
        .iter()
        .map(|draw| surface_of(draw).index_box())
        .enumerate()
        .collect();
    let may_be_beyond = |centre: &Vec3| {
        let mut is_beyond = false;
        places.touching(box_at(centre.xz()), |draw| {
            let (surface, submersion) = (surface_of(&draws[draw]), draws[draw].submersion);
            let overhang = surface.reach() + OVERHANG_M;
            is_beyond |= surface
                .level_at(centre.xz())
                .is_some_and(|level| centre.y < level + overhang || submersion.is_wet());
        });
        is_beyond
    };
    let centre_of = |index: usize| match phase.items.get_index(index)?.1 {
        // That is a waterfall, or Classic standing in.
        item if item.entity.1.id() == Entity::PLACEHOLDER => None,
        Transparent3d {
            sorting_info: TransparentSortingInfo3d::Sorted { mesh_center, .. },
            ..
        } => Some(*mesh_center),
        _ => None,
    };
    let (mut batches, mut centres, mut index) = (Vec::new(), Vec::new(), 0);
    while let Some((_, item)) = phase.items.get_index(index) {
        let batch = index..(index + item.batch_range.len().max(1)).min(phase.items.len());
        index = batch.end;
        if batch
            .clone()
            .filter_map(centre_of)
            .any(|centre| may_be_beyond(&centre))
        {
            centres.extend(batch.clone().filter_map(centre_of));
            batches.push(batch);
        }
    }

    let view_from_world = view.world_from_view.affine().inverse();
    let mut uniform = TransparentLayerUniform::default();
    // The phase runs from far to near.
    for (slot, centre) in uniform.centres.iter_mut().zip(centres.iter().rev()) {
        let place = view_from_world.transform_point3(*centre);
        let ndc = view
            .clip_from_view
            .project_point3(place.with_z(place.z.min(-0.1)))
            .xy()
            .clamp(Vec2::splat(-2.0), Vec2::splat(2.0));
        *slot = (
            viewport.xy() + (ndc * vec2(0.5, -0.5) + 0.5) * viewport.zw(),
            -place.z,
            0.0,
        )
            .into();
        uniform.count += 1;
    }
    (batches, uniform)
}
