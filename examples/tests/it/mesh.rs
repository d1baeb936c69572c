//! The water's mesh, as drawn.

use bevy::{ecs::system::RunSystemOnce, prelude::*};
use bevy_sluice::prelude::*;

use crate::stage::*;

#[test]
fn the_mesh_has_no_crack_on_any_tier_and_reaches_the_horizon() {
    let mut stage = Stage::new(Vec3::Y, Vec3::ZERO);
    stage.resize(uvec2(384, 256));
    stage
        .insert_resource(ClearColor(Color::linear_rgb(1.0, 0.0, 0.0)))
        .insert_resource(WaterWind::new(14.0, 30.0));
    stage.insert_resource(
        WaterLanes::default()
            .without(WaterLane::Whitecaps)
            .without(WaterLane::Mirror)
            .without(WaterLane::March),
    );
    stage.water(WaterKind::Ocean, WaterShape::Sea, black);
    for tier in [WaterQuality::Enhanced, WaterQuality::High] {
        for eye in [
            vec3(3.3, 12.0, 7.1),
            vec3(-41.0, 55.0, 13.0),
            vec3(1e5, 300.0, -1e5),
        ] {
            stage.look(eye, eye + vec3(8.0, -3.0, -6.0));
            let picture = stage.shoot_on(tier);
            let horizon = stage.project(eye + vec3(8e6, 0.0, -6e6)).y;
            assert_eq!(
                picture.share(Rect::new(0.0, horizon + 0.005, 1.0, 1.0), is_red),
                0.0,
                "{tier:?} from {eye}"
            );
            assert_eq!(
                picture.share(Rect::new(0.0, 0.0, 1.0, horizon - 0.005), is_red),
                1.0
            );
        }
    }
}

/// The mean gap in metres between the drawn waterline on a wall `distance` away and the query's. It is measured along `3 * scale` metres.
fn waterline_error(stage: &mut Stage, distance: f32, scale: f32) -> f32 {
    let wall = stage.unlit(
        vec3(-9.0 * scale, -5.0 * scale, -distance - 0.1),
        vec3(9.0 * scale, 5.0 * scale, -distance),
        Vec3::X,
    );
    let eye = vec3(0.0, 0.4 * distance, 0.0);
    stage.look(eye, Vec3::NEG_Z * distance);
    stage
        .edit_camera()
        .insert(Projection::from(PerspectiveProjection {
            fov: 2.6 * scale / distance,
            ..default()
        }));
    let picture = stage.shoot();
    // A frame is drawn one tick behind the query.
    let gaps = (-15..=15).map(|step| {
        let place = vec3(step as f32 * 0.1 * scale, 0.0, -distance);
        let asked = stage
            .world_mut()
            .run_system_once(move |water: WaterQuery| water.sample(place).unwrap())
            .unwrap();
        let expected = stage.project(
            place.with_y(asked.height - asked.velocity.dot(asked.normal) / asked.normal.y / 60.0),
        ) * picture.size().as_vec2();
        let drawn = (0..picture.size().y)
            .filter(|&y| picture.at(uvec2(expected.x as u32, y)).x > 0.5)
            .count();
        (drawn as f32 - expected.y).abs() * 3.0 * scale / picture.size().y as f32
    });
    let error = gaps.sum::<f32>() / 31.0;
    stage.edit(wall).despawn();
    error
}

#[test]
fn refinement_draws_the_near_surface_closer_to_the_query_and_leaves_the_far_alone() {
    let mut stage = Stage::new(Vec3::Y, Vec3::ZERO);
    stage.resize(uvec2(384, 256));
    stage
        .insert_resource(WaterWind::new(4.0, 0.0))
        .insert_resource(WaterQuality::High);
    stage.water(WaterKind::Ocean, WaterShape::Sea, |profile| {
        black(profile);
        (profile.wave_energy, profile.reflectivity, profile.whitecaps) = (2.0, 0.0, 0.0);
    });
    let [refined, plain] = [true, false].map(|is_on| {
        stage
            .world_mut()
            .resource_mut::<WaterLanes>()
            .set(WaterLane::Refinement, is_on);
        [(15.0..50.0), (75.0..90.0)].map(|range| {
            (0..4)
                .map(|step| {
                    waterline_error(
                        &mut stage,
                        range.start.lerp(range.end, step as f32 / 3.0) + 0.37,
                        1.0,
                    )
                })
                .sum::<f32>()
                / 4.0
        })
    });
    assert!(
        refined[0] < 0.015 && refined[0] < 0.7 * plain[0],
        "{refined:?} against {plain:?}"
    );
    assert_eq!(refined[1], plain[1]);
}

#[test]
fn refinement_draws_a_storm_s_far_crests_closer_to_the_query_and_with_no_crack() {
    let mut stage = Stage::new(Vec3::Y, Vec3::ZERO);
    stage.resize(uvec2(384, 256));
    stage
        .insert_resource(WaterWind::new(23.0, 0.0))
        .insert_resource(WaterQuality::High);
    stage.water(WaterKind::Ocean, WaterShape::Sea, |profile| {
        black(profile);
        (profile.reflectivity, profile.whitecaps) = (0.0, 0.0);
    });
    let [plain, refined] = [false, true].map(|is_on| {
        stage
            .world_mut()
            .resource_mut::<WaterLanes>()
            .set(WaterLane::Refinement, is_on);
        let errors = [200.0, 270.0, 340.0, 410.0].map(|far| waterline_error(&mut stage, far, 10.0));
        errors.iter().sum::<f32>() / 4.0
    });
    println!("a storm's far waterline is out by {refined} m, and by {plain} m unrefined");
    assert_in(..0.75, refined / plain);

    stage.insert_resource(ClearColor(Color::linear_rgb(1.0, 0.0, 0.0)));
    stage.field_of_view(40.0);
    stage.look(vec3(3.3, 50.0, 7.1), vec3(90.0, 0.0, -70.0));
    assert_eq!(stage.shoot().share(WHOLE, is_red), 0.0);
}

#[test]
fn multisampling_draws_no_dark_line_on_the_horizon() {
    let mut stage = Stage::new(Vec3::Y * 5.0, Vec3::ZERO);
    stage.edit_camera().insert(Msaa::Sample4);
    stage.insert_resource(ClearColor(Color::WHITE));
    stage.sky(1.0);
    stage.spawn(WaterBody::sea());
    // Rolled, so that the horizon crosses its pixels at every height.
    stage
        .edit_camera()
        .insert(Transform::from_xyz(0.0, 5.0, 0.0).with_rotation(Quat::from_rotation_z(0.02)));
    assert_eq!(
        stage
            .shoot()
            .share(Rect::new(0.0, 0.47, 1.0, 0.53), |colour| colour.y < 0.6),
        0.0
    );
}
