use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use bevy_sluice::{
    prelude::*,
    water::{FlowBarrier, FlowPump},
};

use crate::stage::*;

/// Black, calm water under an even sky, seen at a slant, so that a pixel's brightness follows the slope.
fn glassy_sea(target: Vec3, view_height: f32) -> Stage {
    let mut stage = Stage::new(target + vec3(-80.0, 40.0, 0.0), target);
    stage.edit_camera().insert(orthographic(view_height));
    stage.sky(1.5);
    stage.water(WaterKind::Ocean, WaterShape::Sea, black);
    stage
}

/// A barge that reaches the origin after so many seconds.
fn tow(stage: &mut Stage, speed: f32, seconds: f32) {
    let hull = (
        RigidBody::KinematicVelocityBased,
        Collider::cuboid(0.7, 0.3, 0.7),
        Velocity::linear(Vec3::X * speed),
    );
    stage.spawn((hull, Transform::from_xyz(-seconds * speed, 0.0, 0.0)));
}

#[test]
fn a_boat_at_steady_speed_leaves_kelvin_s_wake() {
    for speed in [2.0, 3.0] {
        let wavelength = std::f32::consts::TAU * speed * speed / 9.81;
        let mut stage = glassy_sea(Vec3::NEG_X * 2.5 * wavelength, 2.5 * wavelength);
        stage.resize(uvec2(480, 256));
        tow(&mut stage, speed, 15.0);
        stage.run_ticks(900).unwrap();
        let [on, off] = stage.on_and_off(WaterLane::Wakes);
        assert_in(..0.001, off.contrast(WHOLE));

        // The strength of the waves along each ray from the boat, by half degrees.
        let strengths: Vec<f32> = (0..80)
            .map(|step| {
                let places = (0..100).map(|along| {
                    Quat::from_rotation_y((step as f32 / 2.0).to_radians())
                        * Vec3::NEG_X
                        * wavelength
                        * (1.8 + along as f32 / 60.0)
                });
                let pixels =
                    places.map(|place| (stage.project(place) * on.size().as_vec2()).as_uvec2());
                pixels
                    .map(|pixel| (on.at(pixel).y - off.at(pixel).y).abs())
                    .sum()
            })
            .collect();
        // The middle of the wake's arm, outside the foam.
        let arm = || (26..80).map(|step| (step as f32 / 2.0, strengths[step] * strengths[step]));
        let weight: f32 = arm().map(|(_, weight)| weight).sum();
        let degrees = arm().map(|(degrees, weight)| degrees * weight).sum::<f32>() / weight;
        println!("{degrees}° at {speed} m/s");
        assert_in(17.5..21.0, degrees);
        assert!(
            strengths[39] > 3.0 && strengths[70] < 0.1 * strengths[39],
            "{strengths:?}"
        );
    }
}

#[test]
fn a_wake_is_the_same_at_any_tick_rate() {
    let pictures = [10_u32, 60, 300].map(|rate| {
        let mut stage = glassy_sea(Vec3::NEG_X * 6.0, 6.0);
        stage.insert_resource(Time::<Fixed>::from_hz(rate.into()));
        tow(&mut stage, 2.0, 8.0);
        stage.load().unwrap();
        // A frame shows the tick before the last.
        stage.run_ticks(8 * rate + 1).unwrap();
        stage.shoot()
    });
    for picture in &pictures {
        let difference = |pixel| picture.at(pixel).distance(pictures[1].at(pixel));
        let contrast = picture.contrast(WHOLE);
        assert_in(0.03.., contrast);
        assert_in(..0.1, picture.average(WHOLE, difference) / contrast);
    }
}

#[test]
fn a_splash_makes_rings_and_foam_that_outlast_the_body_and_then_go() {
    let mut stage = glassy_sea(Vec3::ZERO, 4.0);
    let stone = (
        RigidBody::Dynamic,
        Collider::ball(0.6),
        ColliderMassProperties::Density(2600.0),
    );
    let stone = stage.spawn((stone, Transform::from_xyz(0.0, 2.0, 0.0)));
    stage.run_ticks(60).unwrap();
    stage.edit(stone).despawn();
    stage.run_ticks(120).unwrap();
    let picture = stage.shoot();
    let [middle, round] =
        [-0.5, -2.5].map(|x| stage.between(vec3(x - 1.0, 0.0, -0.7), vec3(x + 1.0, 0.0, 0.7)));
    assert_in(0.1.., picture.share(middle, |colour| colour.y > 0.6));
    assert_in(0.01.., picture.contrast(round));
    stage.run_ticks(400).unwrap();
    assert_in(..0.001, stage.shoot().contrast(WHOLE));
}

#[test]
fn the_wake_of_a_post_in_a_current_does_not_drift_through_a_shut_gate() {
    let mut stage = Stage::new(Vec3::Y * 30.0, Vec3::ZERO);
    stage.edit_camera().insert(orthographic(24.0));
    stage.sky(1.5);
    let size = vec2(24.0, 3.0);
    let canal = stage.water(WaterKind::Canal, WaterShape::Rectangle(size), |profile| {
        black(profile);
        profile.depth = 1.0;
    });
    stage.edit(canal).insert(FlowingWater::new(0.25));
    // A pump drives 1.5 m/s past the post, and takes the water out again before the gate.
    let at = |x| Transform::from_xyz(x, 0.0, 0.0);
    let outfall = stage.spawn(at(-10.5));
    stage.spawn((FlowPump::new(outfall, 4.5, 1.0), at(0.0)));
    stage.spawn((FlowBarrier::new(vec3(0.2, 6.0, 4.0)), at(1.2)));
    let post = (RigidBody::KinematicVelocityBased, Collider::ball(0.5));
    stage.spawn((post, at(-2.0)));
    stage.load().unwrap();
    stage.run_ticks(1200).unwrap();

    let [on, off] = stage.on_and_off(WaterLane::Wakes);
    let [before, beyond] = [-1.5, 2.5].map(|x| {
        let stretch = stage.between(vec3(x, 0.0, -1.0), vec3(x + 2.0, 0.0, 1.0));
        on.average(stretch, |pixel| on.at(pixel).y - off.at(pixel).y)
    });
    assert_in(0.02.., before);
    assert_in(-0.002..0.002, beyond);
}
