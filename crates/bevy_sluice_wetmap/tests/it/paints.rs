use std::f32::consts::PI;

use bevy::prelude::*;
use bevy_sluice_core::{state_digest, testing::*};
use bevy_sluice_wetmap::*;

use crate::stage::*;

#[test]
fn a_ten_centimetre_stain_is_that_and_round_on_any_scale() {
    let areas = [Vec3::ONE, vec3(4.0, 1.0, 0.5), Vec3::splat(0.7)].map(|scale| {
        let mut stage = Stage::still(
            Cuboid::default(),
            Transform::from_scale(scale).with_translation(Vec3::NEG_Z * scale.z / 2.0),
        );
        stage.paint(Paint::ray(at_wall(0.02, 0.01), 0.05));
        let size = stage.wet_box(0.12).size();
        assert!(size.abs_diff_eq(Vec2::splat(0.1), 0.015), "{scale}: {size}");
        stage.wet_area()
    });
    assert_near(areas[0], PI * 0.05 * 0.05, 0.15);
    assert_near(areas[1], areas[0], 0.15);
    assert_near(areas[2], areas[0], 0.15);
}

#[test]
fn a_stain_is_round_on_texels_that_a_later_scale_has_stretched() {
    let mut stage = Stage::still(wall(), default());
    stage.paint(Paint::ray(at_wall(0.0, 0.4), 0.01));
    stage
        .edit()
        .insert(Transform::from_scale(vec3(4.0, 1.0, 1.0)));
    stage.paint(Paint::ray(at_wall(0.0, 0.0), 0.2));
    assert!(
        stage
            .wet_box(0.3)
            .size()
            .abs_diff_eq(Vec2::splat(0.4), 0.035)
    );
}

#[test]
fn no_paint_goes_through_a_wall_or_onto_what_it_hides() {
    let square = Stamp::new(1, vec![255]).unwrap();
    let paints = [
        Paint::ray(at_wall(0.0, 0.0), 0.3),
        Paint::hit(Vec3::Z * 0.03, Vec3::Z, 0.3),
        Paint::hit(Vec3::NEG_Z * 0.001, Vec3::Z, 0.3),
        Paint::sphere(Vec3::ZERO, 0.3),
        Paint::sphere(Vec3::Z * 0.1, 0.3),
        Paint::sphere(Vec3::NEG_Z * 0.001, 0.3),
        Paint::stroke(Vec3::NEG_X * 0.2, Vec3::X * 0.2, 0.3),
        Paint::stamp(square, at_wall(0.0, 0.0), Dir3::Y, 0.5),
        Paint::spatter(Vec3::Z, Vec3::NEG_Z * 8.0, 0.3),
    ];
    // A board of 4 mm, and another behind it.
    let board = |depth: f32| {
        Mesh::from(Cuboid::new(2.0, 2.0, 0.004)).translated_by(Vec3::NEG_Z * (depth + 0.002))
    };
    let mut boards = board(0.0);
    boards.merge(&board(0.08)).unwrap();
    let mut stage = Stage::still(boards, default());
    for paint in paints {
        stage.canvas().clear();
        stage.paint(paint.clone());
        assert_eq!(
            stage.are_wet([0.0, 0.004, 0.08].map(|depth| vec3(0.05, 0.05, -depth))),
            [true, false, false],
            "{paint:?}"
        );
    }
}

#[test]
fn a_stain_wraps_round_a_corner_and_lands_on_the_back_of_an_open_sheet() {
    let mut cube = Stage::still(Cuboid::default(), default());
    cube.paint(Paint::ray(at_wall(0.48, 0.0), 0.1));
    assert_eq!(
        cube.are_wet([vec3(0.5, 0.0, 0.45), vec3(0.5, 0.0, 0.35)]),
        [true, false]
    );

    let mut sail = Stage::still(wall(), default());
    sail.paint(Paint::ray(Ray3d::new(Vec3::NEG_Z, Dir3::Z), 0.1));
    assert_near(sail.wet_area(), PI * 0.01, 0.1);
}

#[test]
fn a_sphere_a_stroke_and_a_plane_cover_what_geometry_says() {
    let cases = [
        (Paint::sphere(Vec3::Z * 0.15, 0.25), PI * 0.2 * 0.2),
        (
            Paint::stroke(vec3(-0.2, -0.15, 0.0), vec3(0.2, 0.15, 0.0), 0.1),
            0.5 * 0.2 + PI * 0.01,
        ),
        (Paint::below(Vec3::NEG_Y * 0.25, Dir3::Y), 0.25),
        (Paint::below(Vec3::ZERO, Dir3::new(Vec3::ONE).unwrap()), 0.5),
    ];
    for (paint, area) in cases {
        let mut stage = Stage::still(wall(), default());
        stage.paint(paint);
        assert_near(stage.wet_area(), area, 0.06);
    }
}

#[test]
fn a_stamp_is_upright_unmirrored_and_as_wide_as_asked() {
    // Twice as wide as high, and full in its top left quarter alone.
    let mut image = Image::transparent();
    image.resize(wgpu_types::Extent3d {
        width: 80,
        height: 40,
        depth_or_array_layers: 1,
    });
    (0..3200).for_each(|index| {
        image
            .set_color_at(
                index % 80,
                index / 80,
                Color::WHITE.with_alpha(f32::from(index % 80 < 40 && index / 80 < 20)),
            )
            .unwrap()
    });
    let mut stage = Stage::still(wall(), Transform::from_rotation(Quat::from_rotation_z(1.0)));
    stage.paint(Paint::stamp(
        Stamp::from_image(&image).unwrap(),
        at_wall(0.0, 0.0),
        Dir3::Y,
        0.6,
    ));
    let mark = stage.wet_box(0.35);
    assert!(
        mark.min.distance(vec2(-0.3, 0.0)) < 0.015 && mark.max.distance(vec2(0.0, 0.15)) < 0.015,
        "{mark:?}"
    );

    assert!(
        Stamp::new(3, vec![0; 7])
            .unwrap_err()
            .to_string()
            .contains("whole rows")
    );
    assert!(
        Stamp::new(2000, vec![0; 2000])
            .unwrap_err()
            .to_string()
            .contains("1024")
    );
    assert!(Stamp::new(0, Vec::new()).is_err());
}

#[test]
fn spatter_is_drawn_out_by_its_angle_and_thrown_wide_by_its_speed() {
    let mark = |velocity: Vec3| {
        let mut stage = Stage::still(wall(), default());
        stage.paint(Paint::spatter(-velocity, velocity, 0.1));
        stage.wet_box(0.5)
    };
    let (square_on, glancing, fast) = (
        mark(Vec3::NEG_Z),
        mark(vec3(0.866, 0.0, -0.5) * 0.9),
        mark(Vec3::NEG_Z * 14.0),
    );
    assert_near(square_on.width(), 0.2, 0.1);
    assert_near(square_on.height(), 0.2, 0.1);
    // Width over length is the sine of 30°.
    assert_near(glancing.height() / glancing.width(), 0.5, 0.1);
    assert!(fast.size().min_element() > 0.45, "{fast:?}");
}

#[test]
fn a_paint_in_uv_lands_wherever_the_mesh_has_those_uvs() {
    let mut stage = Stage::still(
        with_uvs(wall(), |position| {
            vec2(position.x.abs() * 2.0, position.y + 0.5)
        }),
        default(),
    );
    stage.paint(Paint::uv(vec2(0.5, 0.7), 0.1));
    assert_eq!(
        stage.are_wet([
            vec3(0.25, 0.2, 0.0),
            vec3(-0.25, 0.2, 0.0),
            vec3(0.0, 0.2, 0.0)
        ]),
        [true, true, false]
    );
    assert_near(stage.wet_area(), 2.0 * PI * 0.05 * 0.1, 0.06);
}

#[test]
fn rain_wets_what_faces_up_and_is_not_sheltered() {
    let mut shed = Mesh::from(Cuboid::new(1.0, 0.3, 1.0));
    shed.merge(&Mesh::from(Cuboid::new(0.4, 0.02, 1.0)).translated_by(vec3(0.3, 0.6, 0.0)))
        .unwrap();
    let mut stage = Stage::still(shed, default());
    stage.paint(Paint::rain(Dir3::NEG_Y, 100.0, 0.016));
    // A hundred drops, whose radii run from 0.6 to 1.4 times that, and a quarter of a texel at the edge.
    assert_near(stage.wet_area(), 100.0 * PI * 0.018 * 0.018 * 1.05, 0.2);
    (0..100).for_each(|_| stage.paint(Paint::rain(Dir3::NEG_Y, 100.0, 0.016)));
    assert_eq!(stage.at(vec3(-0.2, 0.15, 0.0)).liquid, Some(Liquid::WATER));
    assert_eq!(
        stage.are_wet([
            vec3(0.3, 0.61, 0.0),
            vec3(0.3, 0.15, 0.0),
            vec3(-0.5, 0.0, 0.0),
            vec3(0.0, -0.15, 0.0)
        ]),
        [true, false, false, false]
    );
}

#[test]
fn paints_that_were_sent_as_text_give_the_same_canvas() {
    let paints = vec![
        Paint::spatter(vec3(0.1, 0.2, 2.0), vec3(0.3, 0.0, -9.0), 0.08),
        Paint::stamp(
            Stamp::new(2, vec![255, 0, 90, 255]).unwrap(),
            at_wall(-0.2, 0.1),
            Dir3::Y,
            0.2,
        )
        .with_liquid(Liquid::PAINT),
        Paint::rain(Dir3::NEG_Y, 30.0, 0.02).with_amount(200),
    ];
    let received: Vec<Paint> = ron::from_str(&ron::to_string(&paints).unwrap()).unwrap();
    let digest = |paints: &[Paint], ticks_a_frame: u32| {
        let mut stage = Stage::new(Sphere::default(), WetCanvas::default());
        paints
            .iter()
            .for_each(|paint| stage.canvas().paint(paint.clone()));
        (0..60 / ticks_a_frame).for_each(|_| run_frame(&mut stage, ticks_a_frame));
        state_digest(stage.world_mut())
    };
    assert_eq!(digest(&paints, 1), digest(&received, 5));
    assert_ne!(digest(&paints, 1), digest(&received[..2], 1));
}

#[test]
fn a_bad_paint_or_a_zero_scale_gets_one_warning_and_spoils_nothing() {
    let cases = [
        (Paint::sphere(Vec3::NAN, 0.1), "not finite"),
        (Paint::sphere(Vec3::ZERO, -1.0), "negative"),
        (Paint::hit(Vec3::ZERO, Vec3::ZERO, 0.1), "zero"),
        (
            Paint::sphere(Vec3::ZERO, 0.1).with_liquid(Liquid::named("watr")),
            "did you mean `water`?",
        ),
    ];
    let mut stage = Stage::still(wall(), default());
    for (paint, cause) in cases {
        let logged = warnings(|| (0..3).for_each(|_| stage.paint(paint.clone())));
        assert!(
            matches!(&logged[..], [line] if line.contains(cause)),
            "{logged:?}"
        );
    }
    stage.paint(Paint::sphere(Vec3::ZERO, 0.1));
    let before = stage.canvas().ledger();
    stage.edit().insert(Transform::from_scale(Vec3::ZERO));
    let logged = warnings(|| (0..3).for_each(|_| stage.paint(Paint::sphere(Vec3::ZERO, 0.1))));
    assert!(
        matches!(&logged[..], [line] if line.contains("scale is zero")),
        "{logged:?}"
    );
    assert_eq!(stage.canvas().ledger(), before);
}

#[test]
fn a_shield_in_front_casts_a_shadow_in_a_stain() {
    let mut mesh = wall();
    mesh.merge(
        &wall()
            .scaled_by(Vec3::splat(0.1))
            .translated_by(vec3(0.15, 0.0, 0.1)),
    )
    .unwrap();
    let mut stage = Stage::still(mesh, default());
    stage.paint(Paint::ray(at_wall(0.0, 0.0), 0.3));
    assert_eq!(
        stage.are_wet([
            vec3(0.15, 0.0, 0.1),
            vec3(0.15, 0.0, 0.0),
            vec3(-0.15, 0.0, 0.0)
        ]),
        [true, false, true]
    );
}

#[test]
fn tiles_are_rained_on_differently_unless_the_seed_is_given() {
    let tile = |x: f32, rain: &Paint| {
        let mut stage = Stage::still(Plane3d::default(), Transform::from_xyz(x, 0.0, 0.0));
        stage.paint(rain.clone());
        crate::texels(&stage.canvas())
            .filter(|(_, texel)| texel.wet > 127)
            .map(|(place, _)| place)
            .collect::<Vec<_>>()
    };
    let rain = Paint::rain(Dir3::NEG_Y, 5.0, 0.03);
    assert_ne!(tile(0.0, &rain), tile(1.0, &rain));
    let seeded = rain.with_seed(7);
    assert!(tile(0.0, &seeded) == tile(1.0, &seeded) && !tile(0.0, &seeded).is_empty());
}
