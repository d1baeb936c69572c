use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use bevy_sluice::prelude::*;

use crate::stage::*;

/// Black, calm water under an even sky, seen at a slant, so that a pixel's brightness follows the slope.
fn glassy_sea(target: Vec3, view_height: f32) -> Stage {
    let mut stage = Stage::new(target + vec3(-80.0, 40.0, 0.0), target);
    stage.edit_camera().insert(orthographic(view_height));
    stage.sky(3.0);
    stage.water(WaterKind::Ocean, WaterShape::Sea, black);
    stage
}

#[test]
fn a_boat_at_steady_speed_leaves_kelvin_s_wake() {
    for speed in [2.0, 3.0] {
        let wavelength = std::f32::consts::TAU * speed * speed / 9.81;
        let mut stage = glassy_sea(Vec3::NEG_X * 2.5 * wavelength, 2.5 * wavelength);
        stage.resize(uvec2(480, 256));
        let hull = (
            RigidBody::KinematicVelocityBased,
            Collider::cuboid(0.7, 0.3, 0.7),
            Velocity::linear(Vec3::X * speed),
        );
        stage.spawn((hull, Transform::from_xyz(-15.0 * speed, 0.0, 0.0)));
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
        // By Airy's function, the waves on the edge itself have two thirds of the strength of those just inside.
        let peak = strengths[28..].iter().copied().fold(0.0, f32::max);
        let edge = strengths
            .iter()
            .rposition(|&strength| strength > 0.66 * peak)
            .unwrap();
        assert_in(17.5..=21.5, edge as f32 / 2.0);
        assert!(peak > 1.0 && strengths[70] < 0.1 * peak, "{strengths:?}");
    }
}

#[test]
fn a_splash_makes_the_same_rings_at_any_tick_rate_and_its_foam_outlasts_the_body() {
    let pictures = [10.0, 60.0, 500.0].map(|rate| {
        let mut stage = glassy_sea(Vec3::ZERO, 4.0);
        stage.insert_resource(Time::<Fixed>::from_hz(rate));
        stage.sky(1.0);
        // On its way down to the deep, and about to touch.
        stage.spawn((
            RigidBody::KinematicVelocityBased,
            Collider::ball(0.6),
            Velocity::linear(Vec3::NEG_Y * 5.0),
            Transform::from_xyz(0.0, 0.59, 0.0),
        ));
        stage.run_ticks((2.0 * rate) as u32 + 2).unwrap();
        let picture = stage.shoot();
        assert_in(
            0.1..,
            picture.share(
                stage.between(vec3(-1.0, 0.0, -1.0), vec3(1.0, 0.0, 1.0)),
                |colour| colour.y > 0.4,
            ),
        );
        let rings = picture.contrast(stage.between(vec3(-3.0, 0.0, -0.5), vec3(-1.7, 0.0, 0.5)));
        stage.run_ticks((15.0 * rate) as u32).unwrap();
        assert_in(..0.001, stage.shoot().contrast(WHOLE));
        (picture, rings)
    });
    for (picture, rings) in &pictures {
        assert_in(0.005.., *rings);
        assert_in(..0.02, picture.changed(&pictures[1].0, WHOLE));
    }
}
