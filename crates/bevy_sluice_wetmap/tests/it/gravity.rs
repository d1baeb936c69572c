use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI};

use bevy::prelude::*;
use bevy_sluice_core::testing::*;
use bevy_sluice_wetmap::*;

use crate::{STILL, dot, stage::*, texels};

/// A trail keeps almost nothing, so a drop goes far.
const SLIPPERY: WetSettings = WetSettings {
    drip_rate: 0.0,
    ..STILL
};

/// How far a drop on a bare grid goes in 12 ticks, in texels. The grid's parent is what is turned.
fn moved_on_a_bare_grid(rotation: Quat) -> Vec2 {
    let mut app = app(WetmapPlugin);
    let mut canvas = WetCanvas::new(101, 101).with_settings(SLIPPERY);
    canvas.paint(dot(&canvas, 50, 50, 255));
    app.world_mut()
        .spawn(Transform::from_rotation(rotation))
        .with_child(canvas);
    run_frame(&mut app, 12);
    let world = app.world_mut();
    let canvas = world.query::<&WetCanvas>().single(world).unwrap();
    texels(canvas)
        .max_by_key(|(_, texel)| texel.wet)
        .unwrap()
        .0
        .as_vec2()
        - 50.0
}

#[test]
fn liquid_runs_down_the_world_at_a_speed_that_follows_the_slope() {
    let cases = [
        (Quat::IDENTITY, vec2(0.0, 12.0)),
        (Quat::from_rotation_z(FRAC_PI_2), vec2(-12.0, 0.0)),
        (Quat::from_rotation_z(-FRAC_PI_4), vec2(6.0, 6.0)),
        (Quat::from_rotation_x(-PI / 3.0), vec2(0.0, 6.0)),
        (Quat::from_rotation_x(-FRAC_PI_2), Vec2::ZERO),
    ];
    for (rotation, expected) in cases {
        let moved = moved_on_a_bare_grid(rotation);
        assert!(
            moved.distance(expected) < 1.5,
            "{moved}, expected {expected}"
        );
    }
}

fn smooth(settings: WetSettings) -> WetCanvas {
    WetCanvas::default().with_grain(0.0).with_settings(settings)
}

#[test]
fn on_a_mesh_a_run_is_straight_and_equally_fast_at_any_angle_and_scale() {
    for (degrees, scale) in [
        (0.0, 1.0),
        (17.0, 1.0),
        (45.0, 1.0),
        (200.0, 1.0),
        (30.0, 4.0),
        (60.0, -1.0),
    ] {
        let turned = Transform::from_rotation(Quat::from_rotation_z(f32::to_radians(degrees)))
            .with_scale(vec3(scale, 1.0, 1.0));
        let mut stage = Stage::new(wall(), (smooth(SLIPPERY), turned));
        stage.paint(Paint::ray(at_wall(0.0, 0.2), 0.0).with_amount(250));
        stage.run(63);
        let trail = stage.wet_box(0.3);
        assert!(
            trail.width() < 0.05 && trail.center().x.abs() < 0.012,
            "{degrees}: {trail:?}"
        );
        // 64 ticks at a texel in √2 ticks, and the stain's own radius.
        assert_near(
            0.2 - trail.min.y,
            (64.0 / 2.0_f32.sqrt() + 1.5) / 128.0,
            0.08,
        );
    }
}

#[test]
fn an_object_turned_upside_down_in_mid_run_runs_back() {
    let mut stage = Stage::new(wall(), smooth(SLIPPERY));
    stage.paint(Paint::ray(at_wall(0.0, 0.0), 0.01));
    stage.run(15);
    assert!(stage.wet_box(0.3).max.y < 0.03);
    stage
        .edit()
        .insert(Transform::from_rotation(Quat::from_rotation_z(PI)));
    stage.run(45);
    // It stands 8 cm above the start after the turn, and then falls by 25.
    assert!(stage.wet_box(0.3).min.y < -0.13);
}

/// Two faces that meet at a right angle, and so lie in two islands. The upper is wide and the lower is tall,
/// and an island is laid with its long side across, so one is turned by 90° against the other.
fn gable() -> Mesh {
    let (upper, lower) = (vec3(0.0, 0.3, -0.3), vec3(0.0, -0.8, -0.8));
    let face = |from: Vec3, to: Vec3| {
        sheet(UVec2::ONE, move |share| {
            from.lerp(to, share.y) + Vec3::X * 0.6 * (share.x - 0.5)
        })
    };
    let mut mesh = face(Vec3::ZERO, upper);
    mesh.merge(&face(lower, Vec3::ZERO)).unwrap();
    mesh
}

#[test]
fn a_run_crosses_a_seam_between_turned_islands_unbroken_and_straight() {
    // With the second turn the trail meets both the seam and the rows of texels aslant.
    for (grain, roll, width) in [(0.0, 0.0, 0.02), (0.0, 0.25, 0.04), (1.0, 0.0, 0.07)] {
        let turn = Quat::from_rotation_z(roll);
        let mut stage = Stage::new(
            gable(),
            (
                WetCanvas::default().with_grain(grain),
                Transform::from_rotation(turn),
            ),
        );
        let normals =
            [vec3(0.0, 1.0, 1.0), vec3(0.0, -1.0, 1.0)].map(|normal| turn * normal.normalize());
        let [upper_fall, lower_fall] =
            normals.map(|normal| Vec3::NEG_Y.reject_from(normal).normalize());
        for _ in 0..1000 {
            stage.paint(Paint::sphere(upper_fall * -0.2, 0.004));
        }
        for step in -18..40 {
            let on_line = step as f32 * 0.008 * if step < 0 { upper_fall } else { lower_fall };
            let across =
                stage.wet_among((-50..=50).map(|x| on_line + turn * Vec3::X * x as f32 * 0.004));
            let middle = across.iter().sum::<Vec3>() / across.len() as f32;
            assert!(
                middle.distance(on_line) < width,
                "grain {grain}, roll {roll}, step {step}: {middle}"
            );
        }
    }
}

#[test]
fn a_run_goes_on_over_parts_that_only_touch() {
    let plank = |bottom: f32, columns: u32| {
        sheet(uvec2(columns, 1), move |share| {
            vec3(
                (share.x - 0.5) * (0.4 + 0.1 * columns as f32),
                bottom + 0.2 * share.y,
                0.0,
            )
        })
    };
    let mut planks = plank(0.0, 1);
    planks.merge(&plank(-0.203, 3)).unwrap();
    let mut stage = Stage::new(planks, smooth(SLIPPERY));
    stage.paint(Paint::ray(at_wall(0.0, 0.08), 0.01));
    stage.run(35);
    assert!(stage.at(Vec3::NEG_Y * 0.08).wet > 0 && stage.canvas().ledger().dripped == 0);
}

#[test]
fn grain_parts_a_broad_stain_into_rivulets_that_end_in_heads() {
    let outcomes = [0.0, 1.0].map(|grain| {
        let mut stage = Stage::new(wall(), WetCanvas::default().with_grain(grain));
        stage.paint(Paint::stroke(
            vec3(-0.35, 0.35, 0.0),
            vec3(0.35, 0.35, 0.0),
            0.05,
        ));
        stage.run(400);
        let wet = stage.wet_among((-75..75).map(|x| vec3(x as f32 * 0.004, 0.17, 0.0)));
        let runs = wet.chunk_by(|a, b| b.x - a.x < 0.005).count();
        let images = stage
            .edit()
            .get::<WetImages>()
            .unwrap()
            .metallic_roughness
            .clone();
        let image = stage
            .world()
            .resource::<Assets<Image>>()
            .get(&images)
            .unwrap();
        let pixels = &image.data.as_ref().unwrap().as_chunks::<4>().0
            [..image.size().element_product() as usize];
        (runs, pixels.iter().filter(|pixel| pixel[3] > 0).count())
    });
    // Grooves lie 9 to 14 cm apart, and the line is 60 cm long.
    assert!(
        matches!(outcomes, [(0 | 1, 0), (3..=8, 3..=30)]),
        "{outcomes:?}"
    );
}

#[test]
fn a_canvas_that_is_ticked_by_hand_knows_that_it_is_a_floor() {
    let mut app = app(WetmapPlugin);
    let floor = app
        .world_mut()
        .spawn((
            WetCanvas::default().with_manual_tick(),
            Transform::from_rotation(Quat::from_rotation_x(-FRAC_PI_2)),
        ))
        .id();
    run_ticks(&mut app, 1);
    let mut canvas = app.world_mut().get_mut::<WetCanvas>(floor).unwrap();
    let drop = dot(&canvas, 50, 50, 255);
    canvas.paint(drop);
    canvas.tick(&SLIPPERY);
    assert_eq!(canvas.texel(50, 50).wet, 255);
}
