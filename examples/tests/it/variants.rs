//! Every variant of the shaders passes naga, which wgpu runs on each module that it is given.

use bevy::{
    camera::Hdr,
    core_pipeline::tonemapping::Tonemapping,
    prelude::*,
    render::{RenderApp, render_resource::*},
    shader::ShaderDefVal,
};
use bevy_sluice::prelude::*;

use crate::stage::*;

/// Queues a copy of a pipeline whose features are these bits.
fn queue_variant(
    stage: &Stage,
    mut descriptor: RenderPipelineDescriptor,
    features: ShaderDefVal,
) -> CachedRenderPipelineId {
    for defs in [
        &mut descriptor.vertex.shader_defs,
        &mut descriptor.fragment.as_mut().unwrap().shader_defs,
    ] {
        *defs
            .iter_mut()
            .find(|def| matches!(def, ShaderDefVal::UInt(name, _) if name == "WATER_FEATURES"))
            .unwrap() = features.clone();
    }
    stage
        .sub_app(RenderApp)
        .world()
        .resource::<PipelineCache>()
        .queue_render_pipeline(descriptor)
}

/// The preprocessor cuts our code by tier, fog, tonemapping and multisampling, and all of those are drawn
/// here. Lanes and shapes only set one constant, so they cannot hide code from validation: each bit is
/// still tried alone, and all together.
#[test]
fn every_variant_is_valid() {
    let mut stage = Stage::new(Vec3::Y * 2.0, vec3(0.0, 0.0, -4.0));
    stage.resize(uvec2(48, 32));
    stage.sky(1.0);
    stage.spawn(WaterBody::new(WaterKind::Canal, WaterShape::Sea));
    for (msaa, has_fog, tonemapping) in [Msaa::Off, Msaa::Sample4]
        .into_iter()
        .flat_map(|msaa| [false, true].map(|has_fog| (msaa, has_fog)))
        .flat_map(|(msaa, has_fog)| {
            [
                None,
                Some(Tonemapping::None),
                Some(Tonemapping::TonyMcMapface),
            ]
            .map(|tonemapping| (msaa, has_fog, tonemapping))
        })
    {
        let mut camera = stage.edit_camera();
        camera
            .remove::<(DistanceFog, Hdr)>()
            .insert((msaa, tonemapping.unwrap_or(Tonemapping::None)));
        if has_fog {
            camera.insert(DistanceFog::default());
        }
        if tonemapping.is_none() {
            camera.insert(Hdr);
        }
        for tier in [WaterQuality::Classic, WaterQuality::Enhanced] {
            assert_in(
                0.01..,
                stage.shoot_on(tier).mean(Rect::new(0.0, 0.5, 1.0, 1.0)).y,
            );
        }
    }

    let mut queued = Vec::new();
    for label in ["water_classic", "water_enhanced"] {
        let drawn = stage.pipelines(label);
        assert_eq!(drawn.len(), 12);
        let bits = |bits| ShaderDefVal::UInt("WATER_FEATURES".into(), bits);
        queued.extend(
            drawn
                .iter()
                .map(|descriptor| queue_variant(&stage, descriptor.clone(), bits(u32::MAX))),
        );
        queued.extend(
            (0..11)
                .chain(16..24)
                .map(|bit| queue_variant(&stage, drawn[11].clone(), bits(1 << bit))),
        );
    }
    stage.settle().unwrap();
    let cache = stage.sub_app(RenderApp).world().resource::<PipelineCache>();
    assert!(
        queued
            .iter()
            .all(|&id| cache.get_render_pipeline(id).is_some())
    );
}

#[test]
fn a_shader_that_does_not_compile_fails_the_picture() {
    let mut stage = Stage::new(Vec3::Y, Vec3::ZERO);
    stage.spawn(WaterBody::sea());
    stage.shoot_on(WaterQuality::Classic);
    queue_variant(
        &stage,
        stage.pipelines("water_classic").remove(0),
        ShaderDefVal::Bool("WATER_FEATURES".into(), true),
    );
    assert!(
        stage
            .picture()
            .is_err_and(|cause| cause.contains("does not compile"))
    );
}
