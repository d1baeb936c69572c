//! A game's own shaders: the look's hook, and the height of the surface.

use bevy::{
    ecs::schedule::SingleThreadedExecutor,
    prelude::*,
    render::{Render, RenderApp, render_resource::AsBindGroup},
    shader::ShaderRef,
};
use bevy_sluice::{
    prelude::*,
    water::{Swell, WaterHeightMap, WaterLookPlugin},
};

use crate::stage::*;

#[derive(Component, AsBindGroup, Clone)]
struct Ink {
    #[uniform(0)]
    added: Vec4,
    #[texture(1)]
    colour: Handle<Image>,
}

const INK: &str = "#import bevy_sluice::look_v1::Surface
@group(3) @binding(0) var<uniform> added: vec4<f32>;
@group(3) @binding(1) var ink: texture_2d<f32>;
fn before_lighting(surface: Surface) -> Surface {
    var inked = surface;
    inked.colour = textureLoad(ink, vec2(0), 0).rgb;
    inked.foam = f32(surface.position.x > 3.0);
    if surface.position.x < -3.0 {
        inked.normal = normalize(vec3(0.0, 0.1, 1.0));
    }
    return inked;
}
fn after_lighting(surface: Surface, colour: vec3<f32>) -> vec3<f32> {
    return colour + added.rgb;
}";

fn inked(source: &str) -> (Stage, Entity, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("ink.wgsl");
    std::fs::write(&path, source).unwrap();
    let mut stage = Stage::with_plugins(
        (SluicePlugins::default(), WaterLookPlugin::<Ink>::new(path)),
        Vec3::Y * 14.0,
        Vec3::ZERO,
    );
    stage.sky(1.0);
    let colour = stage.plain_image([0, 102, 0, 255], 1);
    let sea = stage.spawn((
        WaterBody::sea(),
        Ink {
            added: Vec4::Z * 0.1,
            colour,
        },
    ));
    let (server, path) = (
        stage.world().resource::<AssetServer>().clone(),
        folder.path().join("ink.wgsl"),
    );
    let shader: Handle<Shader> = server.load(path);
    while !server.is_loaded(&shader) {
        stage.frame(0, false).unwrap();
    }
    (stage, sea, folder)
}

#[test]
fn a_look_changes_the_surface_before_lighting_and_the_colour_after_it() {
    let (mut stage, sea, _folder) = inked(INK);
    let picture = stage.shoot();
    let [tilted, plain, foamy] = [-5.0, 0.0, 5.0].map(|x| picture.mean(stage.at(Vec3::X * x)));
    // Straight down, water reflects 2 % of the sky. At 84° it reflects about half.
    assert!(plain.abs_diff_eq(vec3(0.02, 0.41, 0.12), 0.025), "{plain}");
    assert!(foamy.abs_diff_eq(vec3(0.8, 0.8, 0.9), 0.02), "{foamy}");
    assert_in(0.3..0.7, tilted.x);

    stage.edit(sea).get_mut::<Ink>().unwrap().added = Vec4::X * 0.5;
    assert_in(0.51..0.53, stage.shoot().mean(stage.at(Vec3::ZERO)).x);
    stage.edit(sea).remove::<Ink>();
    assert_in(..0.06, stage.shoot().mean(WHOLE).max_element());
}

#[test]
fn a_look_that_does_not_compile_names_its_own_file_and_line() {
    let (mut stage, _, _folder) = inked(&INK.replace("colour + added", "colour + missing"));
    // Only this thread's log is read, and Bevy logs the error a frame after it has found it.
    stage
        .sub_app_mut(RenderApp)
        .edit_schedule(Render, |schedule| {
            schedule.set_executor(SingleThreadedExecutor::new());
        });
    let logged = bevy_sluice::core::testing::warnings(|| {
        assert!(stage.picture().is_err());
        stage.update();
    });
    assert!(
        logged.iter().any(|line| line.contains("ink.wgsl:14")),
        "{logged:?}"
    );
}

#[test]
fn a_look_with_a_wrong_import_or_binding_is_named() {
    let (mut stage, _, _folder) = inked(&INK.replace("@binding(0)", "@binding(5)"));
    let error = stage.picture().err().unwrap();
    assert!(error.contains("ink.wgsl"), "{error}");

    let (mut stage, _, folder) = inked(INK);
    let own: Handle<Shader> = stage.world().load_asset(folder.path().join("ink.wgsl"));
    let edited = Shader::from_wgsl(INK.replace("look_v1", "look_v9"), "ink.wgsl");
    stage
        .world_mut()
        .resource_mut::<Assets<Shader>>()
        .insert(&own, edited)
        .unwrap();
    stage.edit_schedule(PostUpdate, |schedule| {
        schedule.set_executor(SingleThreadedExecutor::new());
    });
    let logged = bevy_sluice::core::testing::warnings(|| {
        (0..3).for_each(|_| stage.frame(0, false).unwrap());
    });
    let names_both = |line: &String| line.contains("ink.wgsl") && line.contains("look_v9");
    assert!(logged.iter().any(names_both), "{logged:?}");
}

#[derive(Asset, TypePath, AsBindGroup, Clone)]
struct Gauge {
    #[texture(0, filterable = false)]
    heights: Handle<Image>,
}

const GAUGE: Handle<Shader> = bevy::asset::uuid_handle!("5f0c2a34-6d3e-4b1a-9c55-0e7d1b2f8a41");

impl Material for Gauge {
    fn fragment_shader() -> ShaderRef {
        GAUGE.into()
    }
}

#[test]
fn any_shader_can_read_the_height_that_the_query_gives() {
    let plugins = (SluicePlugins::default(), MaterialPlugin::<Gauge>::default());
    let mut stage = Stage::with_plugins(plugins, vec3(300.0, 40.0, 70.0), vec3(300.0, 0.0, 70.0));
    let source = "#import bevy_pbr::forward_io::VertexOutput
        #import bevy_sluice::height_v1::water_height
        @group(#{MATERIAL_BIND_GROUP}) @binding(0) var heights: texture_2d<f32>;
        @fragment fn fragment(in: VertexOutput) -> @location(0) vec4<f32> {
            return vec4((water_height(heights, in.world_position.xz) - 3.0) / 4.0);
        }";
    let world = stage
        .insert_resource(WaterWind::new(7.0, 0.0))
        .insert_resource(WaterSwells(vec![Swell::new(1.0, 7.0, 70.0)]))
        .world_mut();
    world
        .resource_mut::<Assets<Shader>>()
        .insert(&GAUGE, Shader::from_wgsl(source, "gauge.wgsl"))
        .unwrap();
    let heights = WaterHeightMap::new(&mut world.resource_mut());
    let gauge = (
        Mesh3d(world.add_asset(Plane3d::new(Vec3::Y, Vec2::splat(9.0)))),
        MeshMaterial3d::<Gauge>(world.add_asset(Gauge {
            heights: heights.image(),
        })),
    );
    world.spawn((gauge, Transform::from_xyz(300.0, 9.0, 70.0)));
    world.spawn((
        WaterBody::sea(),
        heights,
        Transform::from_xyz(0.0, 5.0, 0.0),
    ));
    // A barge has just gone by, and its wake lies across the gauge.
    world.spawn((
        bevy_rapier3d::prelude::RigidBody::KinematicVelocityBased,
        bevy_rapier3d::prelude::Collider::cuboid(3.0, 0.8, 1.0),
        bevy_rapier3d::prelude::Velocity::linear(Vec3::X * 4.0),
        bevy_sluice::water::SimulatedWake::default().with_scale(0.6),
        Transform::from_xyz(290.0, 5.3, 70.0),
    ));
    stage.run_ticks(390).unwrap();
    let [waves, flat] =
        [WaterQuality::Enhanced, WaterQuality::Classic].map(|tier| stage.shoot_on(tier));
    for step in -8..=8 {
        let place = vec3(300.0 + step as f32, 9.0, 70.0 - 0.7 * step as f32);
        let drawn = |In(place), water: WaterQuery| water.sample_drawn(place).unwrap().height;
        let asked = stage
            .world_mut()
            .run_system_cached_with(drawn, place)
            .unwrap();
        assert_in(
            -0.05..0.05,
            4.0 * waves.mean(stage.at(place)).x + 3.0 - asked,
        );
        assert_in(4.98..5.02, 4.0 * flat.mean(stage.at(place)).x + 3.0);
    }
}

#[derive(Component, AsBindGroup, Clone)]
struct Slopes {}

#[test]
fn the_mean_square_slope_is_that_of_cox_and_munk_from_near_and_far() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("slopes.wgsl");
    let source = "#import bevy_sluice::look_v1::Surface
        fn before_lighting(surface: Surface) -> Surface { return surface; }
        fn after_lighting(surface: Surface, colour: vec3<f32>) -> vec3<f32> {
            return vec3(2.0 * (1.0 / (surface.normal.y * surface.normal.y) - 1.0 + surface.roughness));
        }";
    std::fs::write(&path, source).unwrap();
    let mut stage = Stage::with_plugins(
        (
            SluicePlugins::default(),
            WaterLookPlugin::<Slopes>::new(path.clone()),
        ),
        Vec3::Y,
        Vec3::ZERO,
    );
    stage.spawn((WaterBody::sea(), Slopes {}));
    let shader: Handle<Shader> = stage.world().resource::<AssetServer>().load(path);
    while !stage.world().resource::<AssetServer>().is_loaded(&shader) {
        stage.frame(0, false).unwrap();
    }
    for (speed, expected) in [(5.0, 0.029), (10.0, 0.054), (15.0, 0.080)] {
        stage.insert_resource(WaterWind::new(speed, 0.0));
        stage.settle().unwrap();
        for height in [12.0, 300.0] {
            let at = |index: u8| {
                let place = vec3(311.0, 0.0, 173.0) * f32::from(index);
                stage.look(place + Vec3::Y * height, place);
                stage.next_picture().unwrap().mean(WHOLE).x / 2.0
            };
            let mean = (0..10).map(at).sum::<f32>() / 10.0;
            println!("mean square slope at {speed} m/s from {height} m: {mean}");
            assert_in(0.75..1.25, mean / expected);
        }
    }
}
