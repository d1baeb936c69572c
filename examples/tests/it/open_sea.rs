//! A sea of any size, and the light on it.

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use bevy_sluice::prelude::*;

use crate::stage::*;

#[test]
fn a_shift_of_the_origin_leaves_the_picture_the_same_wake_and_all() {
    let mut stage = Stage::new(vec3(-50.0, 9.0, 16.0), vec3(-45.0, 0.0, 0.0));
    stage
        .insert_resource(WaterWind::new(12.0, 20.0))
        .insert_resource(WaterQuality::High);
    stage.sky(1.0);
    stage.beach();
    stage.spawn(WaterBody::sea());
    stage.spawn((
        RigidBody::KinematicVelocityBased,
        Collider::cuboid(2.0, 1.5, 1.0),
        Velocity::linear(Vec3::X * 5.0),
        Transform::from_xyz(-60.0, 0.0, 0.0),
    ));
    stage.run_ticks(240).unwrap();
    let [before, wakeless] = stage.on_and_off(WaterLane::Wakes);
    assert_in(0.05.., before.changed(&wakeless, WHOLE));
    for by in [Vec3::X * 1024.0, vec3(-777.7, 0.0, 777.7)] {
        ShiftOrigin(by).apply(stage.world_mut());
        assert_in(..0.005, stage.shoot().changed(&before, WHOLE));
    }
}

#[test]
fn a_shift_of_the_origin_leaves_a_storm_s_foam_and_spray_the_same() {
    let mut stage = Stage::new(Vec3::Y * 30.0, vec3(0.0, 0.0, -80.0));
    stage.insert_resource(WaterWind::new(28.0, 20.0));
    stage.sky(1.0);
    stage.spawn(WaterBody::sea());
    stage.run_ticks(2).unwrap();
    let before = stage.shoot_on(WaterQuality::High);
    ShiftOrigin(vec3(-777.7, 0.0, 777.7)).apply(stage.world_mut());
    assert_in(..0.005, stage.shoot().changed(&before, WHOLE));
}

#[test]
fn a_storm_s_horizon_is_lost_in_spray_and_a_breeze_s_is_not() {
    let mut stage = Stage::new(Vec3::Y * 40.0, vec3(0.0, 40.0, -1.0));
    stage.field_of_view(4.0);
    stage.insert_resource(WaterQuality::High);
    stage.sky(0.5);
    stage.spawn(WaterBody::sea());
    // The sea from about 2 km to the horizon.
    let [breeze, storm] = [10.0, 30.0].map(|speed| {
        stage.insert_resource(WaterWind::new(speed, 0.0));
        stage.shoot().mean(Rect::new(0.0, 0.55, 1.0, 0.75)).x
    });
    assert_in(..0.35, breeze);
    assert_in(0.48..0.52, storm);
}

#[test]
fn a_river_s_colour_fades_into_the_sea_with_no_seam() {
    let mut stage = Stage::new(Vec3::Y * 40.0, Vec3::ZERO);
    stage.edit_camera().insert(orthographic(80.0));
    stage.insert_resource(WaterWind::new(4.0, 0.0));
    stage.sky(1.0);
    stage.spawn(WaterBody::sea());
    let river = stage.water(
        WaterKind::River,
        WaterShape::Rectangle(vec2(100.0, 30.0)),
        |profile| profile.colour = Vec3::X * 0.4,
    );
    stage
        .edit(river)
        .insert((WaterBlend(50.0), Transform::from_xyz(-60.0, 0.0, 0.0)));
    let picture = stage.shoot();
    let reds: Vec<_> = (-20..55)
        .map(|x| picture.mean(stage.at(Vec3::X * x as f32)).x)
        .collect();
    assert!(reds[0] > 0.35 && reds[74] < 0.04, "{reds:?}");
    assert!(
        reds.windows(2)
            .all(|pair| (pair[0] - pair[1]).abs() < 0.025),
        "{reds:?}"
    );
}

#[test]
fn water_reflects_an_environment_map_where_there_is_no_skybox() {
    let mut stage = Stage::new(Vec3::Y * 5.0, Vec3::ZERO);
    stage.sky(1.0);
    stage.water(WaterKind::Ocean, WaterShape::Sea, black);
    let red = stage.plain_image([255, 0, 0, 255], 6);
    let intensity = 10.0 / bevy::camera::Exposure::default().exposure();
    stage.edit_camera().insert(EnvironmentMapLight {
        diffuse_map: red.clone(),
        specular_map: red,
        intensity,
        ..default()
    });
    let reflected = stage.shoot().mean(WHOLE);
    assert!(reflected.abs_diff_eq(Vec3::X * 0.2, 0.015), "{reflected}");
}

#[test]
fn rain_rings_outdoor_water_and_heavier_rain_more_of_it() {
    let mut stage = Stage::new(vec3(0.0, 0.5, 1.0), Vec3::ZERO);
    stage.sky(1.0);
    let water = stage.water(WaterKind::Lake, WaterShape::Sea, black);
    stage.run_ticks(20).unwrap();
    let [dry, drizzle, downpour] = [0.0, 1.0, 50.0].map(|rain| {
        stage.insert_resource(WaterRain(rain));
        stage.shoot()
    });
    let near = Rect::new(0.0, 0.4, 1.0, 1.0);
    let [little, much] = [drizzle, downpour].map(|picture| picture.changed(&dry, near));
    assert!(little > 0.01 && much > 2.0 * little, "{little} and {much}");

    stage
        .edit(water)
        .insert(WaterBody::new(WaterKind::Pool, WaterShape::Sea));
    let indoors = stage.shoot();
    stage.insert_resource(WaterRain(0.0));
    assert!(stage.shoot() == indoors);
}

#[test]
fn crests_glow_green_against_the_light() {
    let mut stage = Stage::new(Vec3::Y * 6.0, vec3(0.0, 0.0, -40.0));
    stage.insert_resource(WaterWind::new(18.0, 90.0));
    stage.water(WaterKind::Ocean, WaterShape::Sea, |profile| {
        profile.reflectivity = 0.0
    });
    let sun = stage.sun(Vec3::Y);
    let [against, with] = [-1.0, 1.0].map(|z| {
        stage
            .edit(sun)
            .insert(Transform::default().looking_to(-vec3(0.0, 0.3, z), Vec3::Y));
        stage
            .shoot()
            .share(WHOLE, |colour| colour.y > 0.035 && colour.y > colour.z)
    });
    assert!(
        against > 0.01 && against > 5.0 * with,
        "{against} and {with}"
    );
}
