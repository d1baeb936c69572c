//! Pins what the `wetmap` example shows, and tries real models.

use std::path::{Path, PathBuf};

use bevy::{ecs::system::RunSystemOnce, gltf::Gltf, prelude::*};
use bevy_sluice::{
    prelude::*,
    wetmap::{WetHit, WetLayout},
};
use sluice_examples::shared_texels;

use crate::{
    programs::*,
    stage::{Stage, WHOLE, assert_in},
};

fn is_blood(colour: Vec3) -> bool {
    colour.x > 4.0 * colour.y && colour.x > 2.5 * colour.z
}

fn scene(flags: &[&str]) -> Capture {
    let capture = capture(example("wetmap").args(flags));
    assert!(
        capture.report["painted"] != "0"
            && capture.report["painted"] == capture.report["accounted"]
    );
    assert_eq!(capture.report["shared_texels"], "0");
    // A model that is scaled to fit the scene may be too large for the default density.
    let is_fault = |line: &str| line.contains("bevy_sluice") && !line.contains("was lowered to");
    assert!(!capture.log.lines().any(is_fault), "{}", capture.log);
    capture
}

fn model(file: &str) -> PathBuf {
    Path::new(&std::env::var("SLUICE_MODELS").unwrap()).join(file)
}

#[test]
fn the_wall_shows_each_liquid_with_runs_under_the_largest() {
    let Capture {
        picture, report, ..
    } = scene(&["--scene", "wall", "--ticks", "400"]);
    assert_in(
        0.8..,
        picture.share(Rect::new(0.43, 0.25, 0.48, 0.33), |colour| {
            colour.x > 1.3 * colour.y
        }),
    );
    // Rivulets, with bare wall between them.
    assert_in(
        0.15..0.7,
        picture.share(Rect::new(0.41, 0.39, 0.49, 0.43), |colour| colour.y < 0.3),
    );
    assert_in(
        0.8..,
        picture.share(Rect::new(0.24, 0.23, 0.265, 0.28), |colour| {
            colour.z > 1.3 * colour.x
        }),
    );
    assert_in(
        0.8..,
        picture.share(Rect::new(0.8, 0.23, 0.83, 0.29), |colour| {
            colour.y > 1.5 * colour.x
        }),
    );
    assert!(
        report["dripped"] != "0"
            && picture.share(Rect::new(0.7, 0.9, 0.85, 1.0), |colour| colour.x
                > 2.0 * colour.y)
                > 0.0
    );
}

#[test]
fn the_drying_stain_goes_from_red_to_brown() {
    let picture = scene(&["--scene", "drying", "--ticks", "1"]).picture;
    let redness = [0.11, 0.305, 0.5, 0.695, 0.89].map(|x| {
        let mut reds: Vec<Vec3> = picture
            .pixels(Rect::new(x - 0.02, 0.25, x + 0.02, 0.33))
            .map(|pixel| picture.at(pixel))
            .collect();
        // The highlights are left out.
        reds.sort_by(|a, b| a.y.total_cmp(&b.y));
        reds[reds.len() / 4].x
    });
    assert!(
        redness[0] > redness[1].max(redness[2])
            && redness[1].min(redness[2]) > redness[3]
            && redness[0] > 2.0 * redness[4],
        "{redness:?}"
    );
}

#[test]
fn rain_darkens_the_open_yard_and_washes_only_the_stain_that_lies_there() {
    let [before, after] =
        ["2", "600"].map(|ticks| scene(&["--scene", "rain", "--ticks", ticks]).picture);
    let (open, sheltered) = (
        Rect::new(0.48, 0.855, 0.54, 0.89),
        Rect::new(0.37, 0.675, 0.4, 0.695),
    );
    let stained = |picture: &sluice_examples::Picture| {
        [open, sheltered].map(|area| picture.share(area, |colour| colour.x > 1.8 * colour.y) > 0.5)
    };
    assert_eq!(
        [stained(&before), stained(&after)],
        [[true, true], [false, true]]
    );
    let yard = Rect::new(0.7, 0.88, 1.0, 1.0);
    assert_in(0.45..0.85, after.mean(yard).y / before.mean(yard).y);
}

#[test]
fn the_urn_is_stained() {
    assert_in(
        0.004..0.1,
        scene(&["--scene", "model", "--ticks", "300"])
            .picture
            .share(WHOLE, is_blood),
    );
}

#[test]
fn a_model_s_own_camera_is_left_out() {
    let folder = tempfile::tempdir().unwrap();
    let corners = [-1.0_f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 2.0, 0.0];
    std::fs::write(
        folder.path().join("sail.bin"),
        corners.map(f32::to_le_bytes).concat(),
    )
    .unwrap();
    let [with, without] = ["[0, 1]", "[0]"].map(|nodes| {
let gltf = r#"{
            "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": NODES}],
            "nodes": [{"mesh": 0}, {"camera": 0, "translation": [0, 1, -5]}],
            "cameras": [{"type": "perspective", "perspective": {"yfov": 0.7, "znear": 0.1}}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
            "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [-1, 0, 0], "max": [1, 2, 0]}],
            "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"uri": "sail.bin", "byteLength": 36}]
        }"#;
let path = folder.path().join("sail.gltf");
std::fs::write(&path, gltf.replace("NODES", nodes)).unwrap();
scene(&["--scene", "model", "--model", path.to_str().unwrap()]).picture
});
    assert!(with == without);
}

#[test]
#[ignore = "needs the models in SLUICE_MODELS"]
fn each_real_model_takes_stains_with_one_component() {
    for file in [
        "fox/Fox.glb",
        "ship/dutch_ship_medium_1k.gltf",
        "crate/crate.glb",
        "mountains/Mountains.gltf",
    ] {
        let picture = scene(&[
            "--scene",
            "model",
            "--ticks",
            "600",
            "--model",
            model(file).to_str().unwrap(),
        ])
        .picture;
        assert_in(
            0.002..0.1,
            picture.share(WHOLE, |colour| is_blood(colour) && colour.y < 0.03),
        );
    }
}

#[test]
#[ignore = "needs the models in SLUICE_MODELS"]
fn a_ray_at_a_running_fox_s_leg_stains_the_leg_and_paint_waits_for_the_file() {
    let mut stage = Stage::new(Vec3::X * 3.0, Vec3::Y * 0.4);
    stage
        .insert_resource(WetSettings {
            drip_rate: 1.0,
            ..default()
        })
        .insert_resource(GlobalAmbientLight {
            brightness: 2000.0,
            ..default()
        });
    let server = stage.world().resource::<AssetServer>().clone();
    let path = bevy::asset::AssetPath::from_path_buf(model("fox/Fox.glb"));
    let file: Handle<Gltf> = server.load(path.clone());
    let mut canvas = WetCanvas::default();
    canvas.paint(Paint::below(Vec3::Y * 0.03, Dir3::Y));
    let fox = stage.spawn((
        WorldAssetRoot(server.load(path.with_label("Scene0"))),
        Transform::from_scale(Vec3::splat(0.01)),
        canvas,
    ));
    stage.load().unwrap();
    stage.run_ticks(1).unwrap();
    assert!(stage.edit(fox).get::<WetCanvas>().unwrap().ledger().wet > 0);
    stage.edit(fox).get_mut::<WetCanvas>().unwrap().clear();

    // Rays across the height of the shins.
    let ray = |step: i32| Ray3d::new(vec3(2.0, 0.18, step as f32 * 0.01), Dir3::NEG_X);
    let hits = |stage: &mut Stage| -> Vec<Option<WetHit>> {
        stage
            .world_mut()
            .run_system_once(move |canvases: WetQuery| {
                (-80..80)
                    .map(|step| canvases.raycast(ray(step), 100.0))
                    .collect::<Vec<_>>()
            })
            .unwrap()
    };
    let standing = hits(&mut stage);
    let world = stage.world_mut();
    let (graph, run) = AnimationGraph::from_clip(
        world
            .resource::<Assets<Gltf>>()
            .get(&file)
            .unwrap()
            .named_animations["Run"]
            .clone(),
    );
    let graph = AnimationGraphHandle(world.add_asset(graph));
    let (player, mut playing) = world
        .query::<(Entity, &mut AnimationPlayer)>()
        .single_mut(world)
        .unwrap();
    playing.play(run).seek_to(0.2).pause();
    stage.edit(player).insert(graph);
    stage.run_ticks(3).unwrap();

    let running = hits(&mut stage);
    let is_clear_when_standing =
        |index: usize| standing[index - 5..index + 5].iter().all(Option::is_none);
    let leg = (5..155)
        .find_map(|index| {
            running[index].filter(|_| {
                is_clear_when_standing(index)
                    && running[index - 1].is_some()
                    && running[index + 1].is_some()
            })
        })
        .unwrap();
    stage.edit(fox).get_mut::<WetCanvas>().unwrap().paint(
        Paint::ray(Ray3d::new(leg.point.with_x(2.0), Dir3::NEG_X), 0.06).with_liquid(Liquid::PAINT),
    );
    stage.run_ticks(1).unwrap();
    stage.look(leg.point + Vec3::X * 0.5, leg.point);
    assert_eq!(
        stage
            .shoot()
            .share(stage.at(leg.point), |colour| colour.z > 2.0 * colour.x),
        1.0
    );
}

#[test]
fn the_count_of_shared_texels_sees_two_faces_on_the_same_texels() {
    let mut stage = Stage::new(Vec3::Z, Vec3::ZERO);
    let mesh = Mesh3d(stage.world_mut().add_asset(Cuboid::default()));
    let cube = stage.spawn((mesh, WetCanvas::new(64, 64)));
    stage.load().unwrap();
    assert_eq!(shared_texels(stage.world_mut()), 0);

    let own = Mesh::from(Cuboid::default());
    let stacked = own.clone().with_inserted_attribute(
        Mesh::ATTRIBUTE_UV_1,
        own.attribute(Mesh::ATTRIBUTE_UV_0).unwrap().clone(),
    );
    let stacked = stage.world_mut().add_asset(stacked);
    stage.edit(cube).get_mut::<WetLayout>().unwrap().mesh = stacked;
    assert_in(3900.0..=4096.0, shared_texels(stage.world_mut()) as f32);
}

#[test]
fn the_level_shows_blood_across_two_walls_a_puddle_of_oil_and_paint_down_the_steps() {
    let level = scene(&["--scene", "level", "--ticks", "420"]);
    assert_in(0.45..0.55, figure(&level, "oil_square_metres"));
    let picture = &level.picture;
    assert_in(
        0.8..,
        picture.share(Rect::new(0.535, 0.27, 0.565, 0.315), is_blood),
    );
    assert_in(
        0.99..,
        picture.share(Rect::new(0.46, 0.77, 0.54, 0.84), |colour| colour.x < 0.06),
    );
    assert_in(
        0.9..,
        picture.share(Rect::new(0.36, 0.54, 0.39, 0.56), |colour| {
            colour.z > 4.0 * colour.x
        }),
    );
}

#[test]
fn a_shoe_a_tyre_and_a_crate_each_leave_their_own_track() {
    let picture = scene(&["--scene", "footprints", "--ticks", "470"]).picture;
    let lane = |top: f32, bottom: f32| Rect::new(0.36, top, 0.68, bottom);
    assert_in(
        0.3..0.9,
        picture.share(lane(0.36, 0.4), |colour| colour.z > 2.0 * colour.x),
    );
    assert_in(
        0.3..0.9,
        picture.mean(lane(0.515, 0.53)).x / picture.mean(lane(0.56, 0.6)).x,
    );
    assert_in(
        0.04..0.2,
        picture.share(lane(0.66, 0.74), |colour| colour.x > 1.5 * colour.y),
    );
}

#[test]
fn a_downpour_fills_a_hollow_and_leaves_the_market_dry() {
    let downpour = scene(&["--scene", "downpour", "--ticks", "1200"]);
    assert_eq!(
        ["rain_in_the_open", "rain_under_the_roof"].map(|name| figure(&downpour, name)),
        [1.0, 0.0]
    );
    assert_in(0.05..0.1, figure(&downpour, "puddle_depth"));
    let [puddle, open, sheltered] = [
        Rect::new(0.42, 0.74, 0.54, 0.86),
        Rect::new(0.05, 0.7, 0.2, 0.8),
        Rect::new(0.2, 0.575, 0.26, 0.6),
    ]
    .map(|area| downpour.picture.mean(area).x);
    assert!(
        puddle < 0.85 * open && open < 0.7 * sheltered,
        "{puddle}, {open} and {sheltered}"
    );
}
