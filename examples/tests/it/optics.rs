use bevy::{anti_alias::taa::TemporalAntiAliasing, math::ops, prelude::*};
use bevy_sluice::{prelude::*, water::WaterPalette};

use crate::stage::*;

#[test]
fn ten_metres_of_water_absorb_by_beer_and_lambert() {
    let mut stage = Stage::new(Vec3::Y * 5.0, Vec3::ZERO);
    stage.unlit(
        vec3(-20.0, -11.0, -20.0),
        vec3(20.0, -10.0, 20.0),
        Vec3::ONE,
    );
    stage.water(WaterKind::Ocean, WaterShape::Sea, |profile| {
        (profile.colour, profile.extinction) = (Vec3::ZERO, vec3(0.340, 0.0565, 0.0092))
    });
    let floor = stage.shoot().mean(stage.at(Vec3::ZERO));
    // The surface itself turns back 2 %.
    assert!(
        floor.abs_diff_eq(vec3(0.033, 0.568, 0.912) * 0.98, 0.005),
        "{floor}"
    );
}

#[test]
fn the_sky_reflects_by_the_fresnel_equations() {
    let mut stage = Stage::new(Vec3::Y, Vec3::ZERO);
    stage
        .edit_camera()
        .insert(Projection::from(PerspectiveProjection {
            fov: 0.02,
            ..default()
        }));
    stage.sky(1.0);
    stage.water(WaterKind::Ocean, WaterShape::Sea, black);
    for (degrees, expected) in [
        (0.0_f32, 0.020),
        (45.0, 0.028),
        (60.0, 0.060),
        (70.0, 0.134),
        (80.0, 0.348),
        (85.0, 0.584),
    ] {
        stage.look(Vec3::Y, Vec3::NEG_Z * ops::tan(degrees.to_radians()));
        let reflected = stage.shoot().mean(WHOLE).y;
        assert!(
            (reflected - expected).abs() < 0.01,
            "{reflected} at {degrees}°"
        );
    }
}

#[test]
fn the_reflected_sky_follows_the_hour() {
    let mut stage = Stage::new(Vec3::Y, vec3(0.0, 0.0, -12.0));
    stage.insert_resource(WaterPalette::default());
    stage.spawn(WaterBody::sea());
    for tier in [WaterQuality::Classic, WaterQuality::Enhanced] {
        let [noon, dusk, night] = [12.0, 18.0, 24.0].map(|hour| {
            stage.insert_resource(WaterHour(hour));
            stage.shoot_on(tier).mean(stage.at(vec3(0.0, 0.0, -30.0)))
        });
        assert!(
            noon.z > 1.5 * noon.x && dusk.x > 1.3 * dusk.z && night.z < 0.1 * noon.z,
            "{tier:?}: {noon} {dusk} {night}"
        );
    }
}

#[test]
fn waves_bend_the_view_of_the_bed() {
    let mut stage = Stage::new(Vec3::Y * 4.0, Vec3::ZERO);
    stage.unlit(vec3(-9.0, -3.0, -9.0), vec3(0.0, -2.0, 9.0), Vec3::ONE);
    stage.water(WaterKind::Ocean, WaterShape::Sea, |profile| {
        (profile.extinction, profile.surf) = (Vec3::splat(0.05), 0.0)
    });
    stage.insert_resource(WaterLanes::default().without(WaterLane::Caustics));
    let wander = |stage: &mut Stage| {
        let picture = stage.shoot();
        let edges = (0..SIZE.y).map(|y| {
            (0..SIZE.x)
                .filter(|&x| picture.at(uvec2(x, y)).y > 0.4)
                .count()
        });
        (edges.clone().max().unwrap() - edges.min().unwrap()) as f32
    };
    assert_eq!(wander(&mut stage), 0.0);
    stage.insert_resource(WaterWind::new(6.0, 0.0));
    assert_in(4.0..40.0, wander(&mut stage));
}

#[test]
fn a_red_post_in_front_leaves_no_red_in_the_water_beside_it() {
    let mut stage = Stage::new(vec3(0.0, 4.0, 6.0), Vec3::ZERO);
    stage.insert_resource(WaterWind::new(7.0, 0.0));
    stage.unlit(
        vec3(-30.0, -4.0, -30.0),
        vec3(30.0, -3.0, 30.0),
        Vec3::splat(0.5),
    );
    let post = stage.unlit(vec3(-0.13, 2.0, 3.0), vec3(0.17, 5.0, 3.1), Vec3::X);
    stage
        .edit(post)
        .get_mut::<Transform>()
        .unwrap()
        .rotate_z(0.2);
    let sea = stage.water(WaterKind::Ocean, WaterShape::Sea, |profile| {
        (profile.colour, profile.extinction) = (Vec3::ZERO, Vec3::splat(0.02))
    });

    let set_ups: [fn(&mut EntityWorldMut); 3] = [
        |_| {},
        |camera| _ = camera.insert(Msaa::Sample4),
        |camera| _ = camera.insert((Msaa::Off, TemporalAntiAliasing::default())),
    ];
    for (index, set_up) in set_ups.into_iter().enumerate() {
        set_up(&mut stage.edit_camera());
        // The post's own outline is as red with the water as without. Any more would be a halo.
        let [dry, wet] = [Visibility::Hidden, Visibility::Visible].map(|visibility| {
            stage.edit(sea).insert(visibility);
            (0..24).for_each(|_| stage.frame(0, true).unwrap());
            let picture = stage.next_picture().unwrap();
            picture.average(WHOLE, |pixel| picture.at(pixel).x - picture.at(pixel).y)
        });
        assert!(
            dry > 0.03 && (wet / dry - 1.0).abs() < 0.015,
            "set-up {index}: {dry} dry, {wet} wet"
        );
    }
}

#[test]
fn what_is_seen_through_the_water_is_fogged_once() {
    let mut stage = Stage::new(Vec3::Y * 20.0, Vec3::ZERO);
    stage.edit_camera().insert(DistanceFog {
        color: Color::WHITE,
        falloff: FogFalloff::Exponential { density: 0.03 },
        ..default()
    });
    stage.unlit(vec3(-40.0, -1.0, -40.0), vec3(40.0, -0.2, 40.0), Vec3::ZERO);
    let dry = stage.shoot().mean(WHOLE);
    stage.water(WaterKind::Ocean, WaterShape::Sea, |profile| {
        (profile.colour, profile.extinction) = (Vec3::ZERO, Vec3::splat(3.0))
    });
    let wet = stage.shoot().mean(WHOLE);
    assert!(
        dry.x > 0.4 && wet.abs_diff_eq(dry, 0.01),
        "{dry} dry, {wet} wet"
    );
}
