//! Every variant of the shaders passes naga, which wgpu runs on each module that it is given.

use bevy::{
    camera::Hdr,
    core_pipeline::tonemapping::Tonemapping,
    prelude::*,
    render::{RenderApp, render_resource::*},
    shader::ShaderDefVal,
};
use bevy_sluice::prelude::*;

use crate::{combinations::*, stage::*};

const LANES: &str = "WATER_LANES";
const FLAGS: &str = "WATER_BODY_FLAGS";

/// Queues a copy of a pipeline with other values for its lanes and its body's flags.
fn queue_variant(
    stage: &Stage,
    mut descriptor: RenderPipelineDescriptor,
    values: [ShaderDefVal; 2],
) -> CachedRenderPipelineId {
    for defs in [
        &mut descriptor.vertex.shader_defs,
        &mut descriptor.fragment.as_mut().unwrap().shader_defs,
    ] {
        defs.retain(|def| !matches!(def, ShaderDefVal::UInt(name, _) if [LANES, FLAGS].contains(&name.as_str())));
        defs.extend(values.clone());
    }
    stage
        .sub_app(RenderApp)
        .world()
        .resource::<PipelineCache>()
        .queue_render_pipeline(descriptor)
}

/// The preprocessor cuts our code by tier, fog, tonemapping and multisampling, and all of those are drawn
/// here. Lanes and shapes only set one constant, so they cannot hide code from validation: they are
/// still tried all on and all off, and in an exhaustive run each alone.
#[test]
fn every_variant_is_valid() {
    let mut stage = Stage::new(Vec3::Y * 2.0, vec3(0.0, 0.0, -4.0));
    stage.resize(uvec2(48, 32));
    stage.sky(1.0);
    stage.spawn(WaterBody::new(WaterKind::Canal, WaterShape::Sea));
    let (smoothings, tonemappings) = (
        [Msaa::Off, Msaa::Sample4],
        [
            None,
            Some(Tonemapping::None),
            Some(Tonemapping::TonyMcMapface),
        ],
    );
    let cameras = combinations([tonemappings.len(), smoothings.len(), 2]);
    for &[tonemapping, msaa, fog] in &cameras {
        let (msaa, has_fog, tonemapping) = (smoothings[msaa], fog == 1, tonemappings[tonemapping]);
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
        assert_eq!(drawn.len(), cameras.len());
        let mut queue = |descriptor: &RenderPipelineDescriptor, lanes, flags| {
            let values = [
                ShaderDefVal::UInt(LANES.into(), lanes),
                ShaderDefVal::UInt(FLAGS.into(), flags),
            ];
            queued.push(queue_variant(&stage, descriptor.clone(), values));
        };
        if is_exhaustive() {
            drawn
                .iter()
                .for_each(|descriptor| queue(descriptor, !0, !0));
            (0..11).for_each(|bit| queue(&drawn[0], 1 << bit, 0));
            (0..11).for_each(|bit| queue(&drawn[0], 0, 1 << bit));
        }
        queue(&drawn[0], !0, !0);
        queue(&drawn[0], 0, 0);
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
        [LANES, FLAGS].map(|name| ShaderDefVal::Bool(name.into(), true)),
    );
    assert!(
        stage
            .picture()
            .is_err_and(|cause| cause.contains("does not compile"))
    );
}
