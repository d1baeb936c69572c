//! Water and stains on players' GPUs. Like every stage, these have only WebGPU's default limits.

use bevy::{
    anti_alias::taa::TemporalAntiAliasing,
    camera::Hdr,
    core_pipeline::{
        oit::OrderIndependentTransparencySettings,
        prepass::{DeferredPrepass, DepthPrepass, MotionVectorPrepass, NormalPrepass},
    },
    pbr::{
        ContactShadows, DefaultOpaqueRendererMethod, ScreenSpaceAmbientOcclusion,
        ScreenSpaceReflections,
    },
    prelude::*,
    render::{
        error_handler::{ErrorType, RenderErrorHandler, RenderErrorPolicy},
        renderer::RenderDevice,
    },
};
use bevy_sluice::{prelude::*, wetmap::WetLevel};
use sluice_examples::{Picture, Renderer, Studio};

use crate::stage::*;

const EYE: Vec3 = vec3(0.0, 3.0, 6.0);
const STAIN: Vec3 = vec3(0.0, 1.5, 0.0);
const LEVEL_STAIN: Vec3 = vec3(3.0, 2.0, 0.0);
const SEA: Vec3 = vec3(0.0, 0.0, 2.5);

/// White walls with red stains, on a canvas and a level, in a green sea over a blue bed. A swimmer and a dry hull bring in every binding.
fn quay(studio: Studio) -> Stage {
    let mut stage = Stage::within(studio, EYE, Vec3::Y * 0.5);
    stage
        .insert_resource(WaterQuality::High)
        .insert_resource(WaterWind::new(2.0, 0.0));
    stage.sky(0.3);
    stage.sun(vec3(0.3, 1.0, 0.8));
    stage.water(WaterKind::Ocean, WaterShape::Sea, |profile| {
        (profile.colour, profile.extinction) = (Vec3::Y * 0.2, Vec3::ONE)
    });
    stage.unlit(vec3(-50.0, -21.0, -50.0), vec3(50.0, -20.0, 50.0), Vec3::Z);
    stage.spawn((Swimmer::default(), Transform::from_xyz(-2.0, 0.0, 1.0)));
    stage.spawn((
        DryHull::from_mesh(&Cuboid::default().into()).unwrap(),
        Transform::from_xyz(2.5, 0.0, 1.0),
    ));
    let wall = stage.lit(
        vec3(-2.0, -1.0, -0.2),
        vec3(2.0, 3.0, 0.0),
        Vec3::splat(0.8),
    );
    stage.stain(wall, Paint::sphere(STAIN, 0.7));
    let fixed = stage.lit(vec3(2.1, 1.0, -0.2), vec3(4.0, 3.0, 0.0), Vec3::splat(0.8));
    let mut level = WetLevel::default();
    level.paint(Paint::sphere(LEVEL_STAIN, 0.7));
    stage.edit(fixed).insert(level);
    stage.run_ticks(30).unwrap();
    stage
}

#[track_caller]
fn assert_drawn(stage: &Stage, picture: &Picture, case: &str) {
    let [on_canvas, on_level, sea] =
        [STAIN, LEVEL_STAIN, SEA].map(|place| picture.mean(stage.at(place)));
    assert!(
        [on_canvas, on_level]
            .iter()
            .all(|stain| stain.x > 0.02 && stain.x > 2.0 * stain.y),
        "{case}: the stains are {on_canvas} and {on_level}"
    );
    assert!(
        sea.y > 0.05 && sea.y > 2.0 * sea.z,
        "{case}: the sea is {sea}"
    );
}

#[test]
fn a_camera_with_as_many_effects_as_bevy_has_room_for_draws_water_and_stains() {
    draw_with_effects(Renderer::Plain);
}

pub fn draw_with_effects(renderer: Renderer) {
    let mut stage = quay(Studio::with_renderer(
        renderer,
        SIZE / 2,
        SluicePlugins::default(),
    ));
    let fog = || DistanceFog {
        falloff: FogFalloff::Exponential { density: 0.001 },
        ..default()
    };
    let sky = stage.plain_image([255; 4], 6);
    let surroundings = || {
        (
            EnvironmentMapLight {
                diffuse_map: sky.clone(),
                specular_map: sky.clone(),
                intensity: 50.0,
                ..default()
            },
            ScreenSpaceAmbientOcclusion::default(),
            TemporalAntiAliasing::default(),
        )
    };
    let oit = OrderIndependentTransparencySettings::default;
    let deferred = || {
        (
            DepthPrepass,
            NormalPrepass,
            MotionVectorPrepass,
            DeferredPrepass,
        )
    };
    let cameras: [(&str, &dyn Fn(&mut EntityWorldMut)); 6] = [
        ("contact shadows", &|camera| {
            _ = camera.insert((fog(), ContactShadows::default()))
        }),
        ("OIT", &|camera| _ = camera.insert((fog(), oit()))),
        ("surroundings", &|camera| _ = camera.insert(surroundings())),
        ("surroundings without HDR", &|camera| {
            _ = camera.insert(surroundings()).remove::<Hdr>()
        }),
        ("all forward", &|camera| {
            _ = camera.insert((surroundings(), fog(), ContactShadows::default(), oit()))
        }),
        ("deferred", &|camera| {
            _ = camera.insert((
                deferred(),
                fog(),
                ContactShadows::default(),
                ScreenSpaceReflections::default(),
            ))
        }),
    ];
    for (case, equip) in cameras {
        stage.edit_camera().despawn();
        stage.camera = stage.spawn((Stage::linear_camera(), bevy::camera::ShadowLodOrigin));
        equip(&mut stage.edit_camera());
        if case == "deferred" {
            stage.insert_resource(DefaultOpaqueRendererMethod::deferred());
            stage
                .world_mut()
                .resource_mut::<Assets<StandardMaterial>>()
                .iter_mut()
                .for_each(drop);
        }
        stage.look(EYE, Vec3::Y * 0.5);
        for tier in [WaterQuality::Classic, WaterQuality::High] {
            stage.insert_resource(tier);
            let picture = stage
                .picture()
                .unwrap_or_else(|cause| panic!("{case}: {cause}"));
            assert_drawn(&stage, &picture, case);
        }
        stage.look(EYE.with_y(-0.7), Vec3::NEG_Y * 4.0);
        let dived = stage.shoot().mean(WHOLE);
        assert!(dived.y > 2.0 * dived.z, "{case}: under water it is {dived}");
    }
}

#[test]
fn a_camera_that_mirrors_and_inverts_culling_sees_the_same_flipped() {
    let mut stage = quay(Studio::new(SIZE, SluicePlugins::default()));
    for eye in [EYE, EYE.with_y(-1.0)] {
        stage.look(eye, Vec3::Y * 0.5);
        let [plain, flipped] = [false, true].map(|is_flipped| {
            let mut camera = stage.edit_camera();
            camera.get_mut::<Transform>().unwrap().scale.x = if is_flipped { -1.0 } else { 1.0 };
            camera.get_mut::<Camera>().unwrap().invert_culling = is_flipped;
            stage.shoot()
        });
        let difference = |pixel: UVec2| {
            plain
                .at(pixel)
                .distance(flipped.at(pixel.with_x(SIZE.x - 1 - pixel.x)))
        };
        assert_in(..0.01, plain.average(WHOLE, difference));
    }
}

#[test]
fn with_pipelined_rendering_and_shaders_that_compile_meanwhile_the_picture_is_the_same() {
    let [stepped, pipelined] = [
        Studio::new(SIZE, SluicePlugins::default()),
        Studio::with_renderer(Renderer::Pipelined, SIZE, SluicePlugins::default()),
    ]
    .map(|studio| {
        let mut stage = quay(studio);
        (0..20).for_each(|_| stage.frame(1, true).unwrap());
        stage.settle().unwrap();
        let picture = stage.shoot();
        assert_drawn(&stage, &picture, "either way");
        picture
    });
    assert_eq!(pipelined.changed(&stepped, WHOLE), 0.0);
}

#[test]
fn after_a_lost_device_the_picture_is_the_same() {
    let mut stage = quay(Studio::new(SIZE, SluicePlugins::default()));
    let before = stage.shoot();
    let strict = stage
        .world_mut()
        .remove_resource::<RenderErrorHandler>()
        .unwrap();
    stage.insert_resource(RenderErrorHandler(|error, _, _| match error.ty {
        ErrorType::DeviceLost => RenderErrorPolicy::Recover(Renderer::Plain.device()),
        _ => RenderErrorPolicy::Ignore,
    }));
    let lost = stage
        .world()
        .resource::<RenderDevice>()
        .wgpu_device()
        .clone();
    lost.destroy();
    _ = lost.poll(bevy::render::render_resource::PollType::wait_indefinitely());
    (0..3).for_each(|_| stage.update());
    stage.insert_resource(strict);
    let after = stage.shoot();
    assert_drawn(&stage, &after, "recovered");
    assert_eq!(after.changed(&before, WHOLE), 0.0);
}
