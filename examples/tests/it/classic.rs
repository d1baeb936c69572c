use bevy::prelude::*;
use bevy_sluice::{
    prelude::*,
    water::{EnhancedWaterPlugin, GridFill},
};

use crate::stage::*;

fn dress_coast(stage: &mut Stage) {
    stage.edit_camera().insert(Msaa::Sample4);
    stage.insert_resource(WaterWind::new(8.0, 0.0));
    stage.sky(0.5);
    stage.sun(vec3(-1.0, 1.0, -1.0));
    stage.beach();
    stage.lit(vec3(-8.0, -1.0, -6.0), vec3(-7.0, 3.0, -5.0), Vec3::X);
    stage.spawn(WaterBody::sea());
    let swimmer = stage.lit(vec3(-12.3, -0.3, 0.0), vec3(-11.7, 0.6, 0.6), Vec3::Y);
    stage.edit(swimmer).insert(Swimmer::default());
    stage.run_ticks(30).unwrap();
}

#[test]
fn classic_is_byte_identical_without_the_module_and_after_a_visit_to_high() {
    let (eye, target) = (vec3(-8.0, 5.0, 12.0), vec3(-8.0, 0.0, 0.0));
    let mut bare = Stage::with_plugins(
        SluicePlugins::default()
            .build()
            .disable::<EnhancedWaterPlugin>(),
        eye,
        target,
    );
    dress_coast(&mut bare);
    let reference = bare.shoot_on(WaterQuality::Classic);
    assert!(
        bare.shoot_on(WaterQuality::High) == reference,
        "without the module every tier is Classic"
    );

    let mut full = Stage::new(eye, target);
    dress_coast(&mut full);
    assert!(full.shoot_on(WaterQuality::Classic) == reference);
    assert!(full.pipelines("water_scene_copy").is_empty() && full.mirror_levels().is_empty());
    assert_in(
        0.4..,
        full.shoot_on(WaterQuality::High).changed(&reference, WHOLE),
    );
    assert!(full.shoot_on(WaterQuality::Classic) == reference);
}

#[test]
fn classic_hides_more_of_a_deeper_bed_and_moves_gently() {
    let mut stage = Stage::new(vec3(-30.0, 70.0, 0.0), vec3(-30.0, 0.0, 0.0));
    stage.beach();
    stage.spawn(WaterBody::sea());
    let picture = stage.shoot_on(WaterQuality::Classic);
    let [land, shallow, deep] = [5.0, -10.0, -65.0].map(|x| picture.mean(stage.at(Vec3::X * x)).x);
    assert_in(0.19..0.21, land);
    assert_in(3.0 * deep..0.8 * land, shallow);

    stage.sky(1.0);
    stage.look(vec3(-100.0, 2.0, 0.0), vec3(-110.0, 0.0, 0.0));
    let before = stage.shoot();
    stage.run_ticks(60).unwrap();
    assert_in(0.1.., stage.shoot().changed(&before, WHOLE));
}

#[test]
fn classic_reads_an_opacity_byte_and_enhanced_measures_the_scene() {
    let mut stage = Stage::new(vec3(4.0, 12.0, 2.0), vec3(4.0, 0.0, 2.0));
    stage.unlit(vec3(-9.0, -2.0, -9.0), vec3(19.0, -1.0, 9.0), Vec3::ONE);
    let grid = LiquidGrid::new(uvec2(4, 2), 2.0)
        .with_fill(GridFill::Opacities([0, 0, 128, 255, 255].repeat(3)))
        .with_holes((0..8).map(|cell| cell == 7).collect());
    stage.spawn(WaterBody::new(WaterKind::Lake, WaterShape::Grid(grid)));
    let [classic, enhanced] = [WaterQuality::Classic, WaterQuality::Enhanced].map(|tier| {
        let picture = stage.shoot_on(tier);
        [
            vec3(1.0, 0.0, 1.0),
            vec3(7.0, 0.0, 1.0),
            vec3(7.0, 0.0, 3.0),
            vec3(9.0, 0.0, 1.0),
        ]
        .map(|place| picture.mean(stage.at(place)).x)
    });
    assert!(classic[0] > 0.7 && classic[1] < 0.01, "{classic:?}");
    assert!(
        (enhanced[0] - enhanced[1]).abs() < 0.01 && (0.38..0.46).contains(&enhanced[0]),
        "{enhanced:?}"
    );
    assert_eq!(
        [&classic[2..], &enhanced[2..]],
        [[1.0; 2]; 2],
        "a hole and the outside are dry"
    );
}

#[test]
fn a_bad_or_hidden_body_is_not_drawn_and_the_others_are() {
    let mut stage = Stage::new(Vec3::Y * 20.0, Vec3::ZERO);
    stage.unlit(vec3(-20.0, -9.0, -20.0), vec3(20.0, -8.0, 20.0), Vec3::ONE);
    let triangle = WaterShape::Polygon(vec![vec2(-3.0, -3.0), vec2(3.0, -3.0), vec2(-3.0, 3.0)]);
    let flat = WaterShape::Polygon(vec![Vec2::ZERO, Vec2::ONE, Vec2::splat(2.0)]);
    let malformed = WaterShape::Grid(LiquidGrid::new(uvec2(4, 4), 1.0).with_heights(vec![0.0; 3]));
    for shape in [triangle, flat, malformed] {
        stage.spawn(WaterBody::new(WaterKind::Lake, shape));
    }
    stage.water(WaterKind::Ocean, WaterShape::Sea, |profile| {
        profile.wave_energy = -1.0
    });
    stage.spawn((WaterBody::sea(), Visibility::Hidden));
    let picture = stage.shoot();
    let view_area = 1.5 * (2.0 * 20.0 * 0.41421_f32) * (2.0 * 20.0 * 0.41421);
    assert_in(
        17.0..19.0,
        picture.share(WHOLE, |colour| colour.x < 0.5) * view_area,
    );
}

#[test]
fn the_water_never_vanishes_while_a_new_tier_compiles() {
    for (from, to) in [
        (WaterQuality::Classic, WaterQuality::High),
        (WaterQuality::Enhanced, WaterQuality::Classic),
    ] {
        let mut stage = Stage::new(Vec3::Y * 5.0, Vec3::ZERO);
        stage.insert_resource(ClearColor(Color::linear_rgb(1.0, 0.0, 0.0)));
        stage.spawn(WaterBody::sea());
        stage.shoot_on(from);
        stage.settle().unwrap();
        stage.insert_resource(to);
        assert_eq!(
            stage.next_picture().unwrap().share(WHOLE, is_red),
            0.0,
            "from {from:?}"
        );
    }
}
