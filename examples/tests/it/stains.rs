use bevy::{
    camera::Exposure,
    mesh::morph::{MeshMorphWeights, MorphAttributes},
    pbr::PreparedMaterial,
    prelude::*,
    render::{RenderApp, erased_render_asset::ErasedRenderAssets},
};
use bevy_sluice::prelude::*;

use crate::stage::*;

#[test]
fn a_stain_runs_down_its_own_wall_and_changes_no_other_pixel() {
    let mut stage = Stage::new(Vec3::Z * 4.0, Vec3::ZERO);
    stage.sun(vec3(0.4, 0.4, 1.0));
    let world = stage.world_mut();
    let look = (
        Mesh3d(world.add_asset(Rectangle::from_length(2.0))),
        MeshMaterial3d::<StandardMaterial>(world.add_asset(Color::srgb(0.8, 0.8, 0.8))),
    );
    let [wall, _] =
        [-1.2, 1.2].map(|x| stage.spawn((look.clone(), Transform::from_xyz(x, 0.0, 0.0))));
    let bare = stage.shoot();
    stage
        .edit(wall)
        .insert(WetCanvas::default().with_grain(0.0));
    stage.load().unwrap();
    assert!(stage.shoot() == bare);

    stage
        .edit(wall)
        .get_mut::<WetCanvas>()
        .unwrap()
        .paint(Paint::uv(vec2(0.5, 0.25), 0.1));
    stage.run_ticks(1).unwrap();
    let (blot, below) = (
        stage.at(vec3(-1.2, 0.5, 0.0)),
        stage.at(vec3(-1.2, 0.05, 0.0)),
    );
    let fresh = stage.shoot();
    assert_eq!(
        [fresh.share(blot, is_red), fresh.share(below, is_red)],
        [1.0, 0.0]
    );
    stage.run_ticks(240).unwrap();
    let run = stage.shoot();
    assert_eq!(
        [run.share(blot, is_red), run.share(below, is_red)],
        [1.0, 1.0]
    );
    assert_eq!(run.changed(&bare, Rect::new(0.4, 0.0, 1.0, 1.0)), 0.0);

    stage.edit(wall).despawn_related::<Children>();
    assert!(
        stage.shoot() == run,
        "the stain outlives the wall's children"
    );

    let twin = stage
        .edit(wall)
        .clone_and_spawn_with_opt_out(|cloner| _ = cloner.linked_cloning(true));
    stage.edit(twin).insert(Transform::from_xyz(1.2, 0.0, 0.01));
    stage.load().unwrap();
    assert_eq!(
        stage.shoot().share(stage.at(vec3(1.2, 0.5, 0.0)), is_red),
        1.0
    );
    stage.edit(twin).remove::<WetCanvas>();
    assert_eq!(
        stage.shoot().share(Rect::new(0.5, 0.0, 1.0, 1.0), is_red),
        0.0
    );
    stage.edit(twin).despawn();

    stage.edit(wall).remove::<WetCanvas>();
    assert!(stage.shoot() == bare);
}

/// A mesh with a canvas on which nothing runs.
fn still_canvas(eye: Vec3, mesh: impl Into<Mesh>, material: StandardMaterial) -> (Stage, Entity) {
    let mut stage = Stage::new(eye, Vec3::ZERO);
    stage.insert_resource(WetSettings {
        drip_rate: 1.0,
        ..default()
    });
    let world = stage.world_mut();
    let look = (
        Mesh3d(world.add_asset(mesh)),
        MeshMaterial3d::<StandardMaterial>(world.add_asset(material)),
    );
    let entity = stage.spawn((look, WetCanvas::default()));
    stage.load().unwrap();
    (stage, entity)
}

fn paint(stage: &mut Stage, entity: Entity, paint: Paint) {
    stage
        .edit(entity)
        .get_mut::<WetCanvas>()
        .unwrap()
        .paint(paint);
    stage.run_ticks(1).unwrap();
}

fn unlit_white() -> StandardMaterial {
    StandardMaterial {
        unlit: true,
        ..default()
    }
}

#[test]
fn no_seam_shows_and_the_mips_follow_at_any_distance() {
    let (mut stage, ball) = still_canvas(
        Vec3::Z * 3.0,
        Sphere::new(1.0).mesh().uv(48, 24),
        unlit_white(),
    );
    stage.edit_camera().insert(Msaa::Sample4);
    // The images exist before the coat that is measured, which so arrives as patches.
    paint(
        &mut stage,
        ball,
        Paint::sphere(Vec3::Y, 0.05).with_liquid(Liquid::PAINT),
    );
    stage.shoot();
    paint(
        &mut stage,
        ball,
        Paint::below(Vec3::Y * 2.0, Dir3::Y).with_liquid(Liquid::PAINT),
    );
    for distance in [1.3, 3.0, 8.0, 20.0] {
        for side in [Vec3::Z, vec3(-0.6, 0.6, -0.53)] {
            stage.look(side * distance, Vec3::ZERO);
            let picture = stage.shoot();
            // The ball is white under blue paint, and the sky black.
            let whitest = picture
                .pixels(WHOLE)
                .map(|pixel| picture.at(pixel).x)
                .fold(0.0, f32::max);
            assert!(
                whitest < 0.04 && picture.mean(stage.at(Vec3::ZERO)).z > 0.3,
                "{distance} m: {whitest}"
            );
        }
    }
}

#[test]
fn close_up_a_stain_has_a_round_sharp_edge_and_no_texels() {
    let (mut stage, wall) = still_canvas(Vec3::Z * 0.2, Rectangle::default(), unlit_white());
    paint(&mut stage, wall, Paint::sphere(Vec3::ZERO, 0.05));
    let picture = stage.shoot();
    let radii = |is_counted: fn(f32) -> bool| {
        picture
            .pixels(WHOLE)
            .filter(|&pixel| is_counted(picture.at(pixel).y))
            .map(|pixel| (pixel.as_vec2() + 0.5).distance(SIZE.as_vec2() / 2.0))
            .collect::<Vec<_>>()
    };
    // A texel is 6 pixels. From the outermost that is mostly stained to the innermost that is mostly bare is less.
    let outermost = radii(|green| green < 0.3).into_iter().fold(0.0, f32::max);
    let innermost = radii(|green| green > 0.7)
        .into_iter()
        .fold(f32::MAX, f32::min);
    assert_in(-1.5..3.0, outermost - innermost);
}

#[test]
fn water_keeps_the_surface_s_pattern_darkens_it_and_shines_until_it_is_gone() {
    let (mut stage, wall) = still_canvas(Vec3::Z * 1.2, Rectangle::from_length(3.0), default());
    let mut halves = Image::default();
    halves.resize(bevy::render::render_resource::Extent3d {
        width: 64,
        height: 1,
        depth_or_array_layers: 1,
    });
    (0..64).for_each(|x| {
        halves
            .set_color_at(
                x,
                0,
                if x < 32 {
                    Color::srgb(0.7, 0.2, 0.2)
                } else {
                    Color::srgb(0.2, 0.2, 0.7)
                },
            )
            .unwrap()
    });
    let world = stage.world_mut();
    let material = StandardMaterial {
        base_color_texture: Some(world.add_asset(halves)),
        perceptual_roughness: 1.0,
        ..default()
    };
    let material = MeshMaterial3d::<StandardMaterial>(world.add_asset(material));
    stage.edit(wall).insert(material);
    stage.sun(Vec3::Z);
    stage.edit_camera().insert(Exposure { ev100: 10.7 });
    stage.world_mut().resource_mut::<WetSettings>().dry_ticks = 60;

    let dry = stage.shoot();
    paint(
        &mut stage,
        wall,
        Paint::below(Vec3::Y * 2.0, Dir3::Y).with_liquid(Liquid::WATER),
    );
    let wet = stage.shoot();
    let (left, right, middle) = (
        Rect::new(0.0, 0.0, 0.1, 0.2),
        Rect::new(0.9, 0.0, 1.0, 0.2),
        stage.at(Vec3::ZERO),
    );
    // The built-in water takes 0.62 of the light, times 0.78 for the default absorbency.
    assert_in(0.48..0.58, wet.mean(left).x / dry.mean(left).x);
    assert_in(0.48..0.58, wet.mean(right).z / dry.mean(right).z);
    assert!(wet.mean(middle).y > 0.5 && dry.mean(middle).y < 0.05);
    stage.run_ticks(60).unwrap();
    assert!(stage.shoot() == dry);
}

#[test]
fn a_coat_follows_a_new_material_and_a_new_mesh() {
    let (mut stage, wall) = still_canvas(Vec3::NEG_Z * 2.0, Rectangle::default(), unlit_white());
    paint(&mut stage, wall, Paint::sphere(Vec3::ZERO, 0.2));
    let stained = |stage: &mut Stage| stage.shoot().share(stage.at(Vec3::ZERO), is_red);
    assert_eq!(stained(&mut stage), 0.0, "the back of the wall is culled");

    let handle = stage
        .edit(wall)
        .get::<MeshMaterial3d<StandardMaterial>>()
        .unwrap()
        .clone();
    stage
        .world_mut()
        .resource_mut::<Assets<StandardMaterial>>()
        .get_mut(&handle)
        .unwrap()
        .cull_mode = None;
    assert_eq!(stained(&mut stage), 1.0);

    let ball = Mesh3d(stage.world_mut().add_asset(Sphere::default()));
    stage.edit(wall).insert(ball);
    stage.load().unwrap();
    assert_eq!(stained(&mut stage), 0.0);
    paint(&mut stage, wall, Paint::sphere(Vec3::NEG_Z * 0.5, 0.2));
    assert_eq!(stained(&mut stage), 1.0);
}

#[test]
fn a_thousand_canvases_leave_no_asset_behind() {
    let mut stage = Stage::new(Vec3::Z, Vec3::ZERO);
    stage.insert_resource(WetSettings {
        max_canvas_updates_per_tick: 1000,
        ..default()
    });
    let mesh = Mesh3d(stage.world_mut().add_asset(Rectangle::from_length(0.2)));
    // The coats' material is private, so it is counted where the renderer keeps it.
    let counts = |stage: &mut Stage| {
        stage.load().unwrap();
        stage.run_ticks(6).unwrap();
        let world = stage.world();
        let materials = stage
            .sub_app(RenderApp)
            .world()
            .resource::<ErasedRenderAssets<PreparedMaterial>>()
            .iter()
            .count();
        [
            world.resource::<Assets<Image>>().len(),
            materials,
            world.resource::<Assets<Mesh>>().len(),
        ]
    };
    let before = counts(&mut stage);
    let mut canvas = WetCanvas::default();
    canvas.paint(Paint::sphere(Vec3::ZERO, 0.05));
    let canvases: Vec<_> = (0..1000)
        .map(|_| stage.spawn((mesh.clone(), canvas.clone())))
        .collect();
    assert_eq!(
        counts(&mut stage),
        [before[0] + 2001, before[1] + 1000, before[2] + 1]
    );
    canvases
        .into_iter()
        .for_each(|canvas| stage.edit(canvas).despawn());
    assert_eq!(counts(&mut stage), before);
}

#[test]
fn a_stain_moves_with_a_morph_target() {
    let aside = vec![MorphAttributes::new(Vec3::X, Vec3::ZERO, Vec3::ZERO); 4];
    let (mut stage, wall) = still_canvas(
        Vec3::Z * 3.0,
        Mesh::from(Rectangle::default()).with_morph_targets(aside),
        unlit_white(),
    );
    paint(&mut stage, wall, Paint::sphere(Vec3::ZERO, 0.2));
    for weight in [0.0, 1.0] {
        stage.edit(wall).insert(MeshMorphWeights::Value {
            weights: vec![weight],
        });
        // Bevy morphs a mesh only from its second frame in view.
        stage.settle().unwrap();
        let picture = stage.next_picture().unwrap();
        assert_eq!(
            [Vec3::ZERO, Vec3::X].map(|place| picture.share(stage.at(place), is_red)),
            [1.0 - weight, weight]
        );
    }
}
