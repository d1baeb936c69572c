//! Wakes that move the surface.

use bevy::prelude::*;
use bevy_sluice_water::*;

use super::*;
use crate::terrain;

fn heights(app: &mut App, places: impl Iterator<Item = Vec3>) -> Vec<f32> {
    ask(app, |water| {
        places
            .map(|place| water.sample(place).unwrap().height)
            .collect()
    })
}

fn highest(heights: &[f32]) -> f32 {
    heights
        .iter()
        .fold(0.0, |most, height| height.abs().max(most))
}

#[test]
fn a_dinghy_15_metres_from_a_launch_s_track_rocks_when_the_wake_arrives() {
    for is_simulated in [true, false] {
        let (mut app, _) = still(WaterKind::Ocean);
        let launch = motor_boat(&mut app, Vec3::Z * 45.0);
        let dinghy = bowl(
            &mut app,
            vec3(0.75, 0.5, 1.6),
            Transform::from_xyz(15.0, 0.0, 0.0),
        );
        if !is_simulated {
            app.world_mut().entity_mut(launch).remove::<SimulatedWake>();
        }
        run_ticks(&mut app, 300);
        let [mut early, mut late] = [Vec2::ZERO; 2];
        for _ in 0..220 {
            run_ticks(&mut app, 10);
            let place = get::<Transform>(&app, dinghy).translation;
            let surface = sample(&mut app, place.x, place.z).unwrap().height;
            assert_near(place.y, surface, 0.06);
            // Kelvin's wedge reaches 15 m out at 42 m behind. Its edge is a wave or two wide.
            let most = if get::<Transform>(&app, launch).translation.z > -20.0 {
                &mut early
            } else {
                &mut late
            };
            *most = most.max(vec2(surface.abs(), heel_degrees(&app, dinghy)));
        }
        println!(
            "{} m/s: metres and degrees before {early}, and after {late}",
            velocity(&app, launch).length()
        );
        assert!(early.x < 0.01 && early.y < 1.0);
        assert_eq!(late.x > 0.05 && late.y > 3.0, is_simulated);
    }
}

#[test]
fn a_wake_has_kelvin_s_wavelength_and_angle_and_a_bow_wave_and_outlasts_its_boat() {
    let (mut app, _) = still(WaterKind::Ocean);
    let launch = motor_boat(&mut app, Vec3::ZERO);
    run_ticks(&mut app, 1500);
    let (pose, speed) = (
        get::<Transform>(&app, launch),
        velocity(&app, launch).length(),
    );
    let wavelength = std::f32::consts::TAU * speed * speed / 9.81;
    let ray = |degrees: f32| {
        let way = Quat::from_rotation_y(degrees.to_radians()) * pose.back().with_y(0.0);
        (0..400).map(move |step| pose.translation + way * wavelength * (1.0 + step as f32 / 100.0))
    };
    let track = heights(&mut app, ray(0.0));
    let crossings: Vec<_> = (1..400)
        .filter(|&step| track[step - 1] < 0.0 && track[step] >= 0.0)
        .collect();
    assert_near((crossings[2] - crossings[0]) as f32, 200.0, 10.0);
    let [arm, outside] =
        [17.0, 35.0].map(|degrees| highest(&heights(&mut app, ray(degrees).skip(200))));
    assert!(arm > 0.05 && outside < 0.1 * arm, "{arm} {outside}");
    let stem = pose * (Vec3::NEG_Z * 2.9);
    assert_near(sample(&mut app, stem.x, stem.z).unwrap().height, 0.3, 0.15);

    let before = heights(&mut app, ray(17.0));
    ShiftOrigin(vec3(777.7, 0.0, 0.0)).apply(app.world_mut());
    let shifted = || ray(17.0).map(|place| place - Vec3::X * 777.7);
    assert!(
        heights(&mut app, shifted())
            .iter()
            .zip(before)
            .all(|(a, b)| (a - b).abs() < 1e-3)
    );
    app.world_mut().despawn(launch);
    run_ticks(&mut app, 120);
    assert!(highest(&heights(&mut app, shifted())) > 0.03);
    run_ticks(&mut app, 1900);
    assert_eq!(highest(&heights(&mut app, shifted())), 0.0);
}

#[test]
fn a_mole_stops_a_wake() {
    let (mut app, _) = still(WaterKind::Ocean);
    let mole = |place: Vec2| {
        if (8.0..=10.0).contains(&place.x) {
            2.0
        } else {
            -8.0
        }
    };
    app.world_mut()
        .spawn(terrain(vec2(-64.0, -112.0), 128, mole));
    motor_boat(&mut app, Vec3::ZERO);
    let mut most = Vec3::ZERO;
    for _ in 0..25 {
        run_ticks(&mut app, 60);
        let along = |x: f32| (0..80).map(move |z| vec3(x, 0.0, -z as f32));
        most = most.max(
            [-13.0, 5.0, 13.0]
                .map(|x| highest(&heights(&mut app, along(x))))
                .into(),
        );
    }
    assert!(most.x > 0.05 && most.y > 0.05 && most.z == 0.0, "{most}");
}
