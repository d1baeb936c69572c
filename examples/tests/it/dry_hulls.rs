use std::path::Path;

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use bevy_sluice::prelude::*;
use clap::Parser;
use sluice_examples::{Flags, launch};

use crate::stage::*;

#[test]
fn a_moving_boat_s_floor_is_dry_on_every_tier_and_so_is_a_camera_in_it() {
    let mut stage = Stage::new(vec3(2.0, 8.0, 0.0), Vec3::X * 2.0);
    stage.sky(1.0);
    stage.water(WaterKind::Ocean, WaterShape::Sea, black);
    let floor = stage.unlit(vec3(-3.0, -1.1, -3.0), vec3(3.0, -1.0, 3.0), Vec3::X);
    let hull = DryHull::from_mesh(&Cylinder::new(1.5, 2.4).into()).unwrap();
    let motion = (
        RigidBody::KinematicVelocityBased,
        Velocity::linear(Vec3::X * 2.0),
    );
    let boat = stage.spawn((hull, motion, Visibility::default()));
    stage.edit(boat).add_child(floor);
    stage.run_ticks(60).unwrap();
    for tier in [
        WaterQuality::Classic,
        WaterQuality::Enhanced,
        WaterQuality::High,
    ] {
        let picture = stage.shoot_on(tier);
        // A disc of 1.5 m, in a view that is 6.63 m high at the surface.
        let disc = std::f32::consts::PI * 1.5 * 1.5 / (6.63 * 6.63 * 1.5);
        assert_in(
            0.95..1.01,
            picture.share(WHOLE, |colour| colour == Vec3::X) / disc,
        );
    }

    stage.look(vec3(2.0, -0.5, 0.0), vec3(2.0, -2.0, 0.0));
    assert_eq!(stage.shoot().mean(WHOLE), Vec3::X);
    stage.edit(boat).remove::<DryHull>();
    assert_in(..0.01, stage.shoot().mean(WHOLE).x);
}

#[test]
fn from_inside_a_diving_bell_the_water_begins_at_its_window() {
    let mut stage = Stage::new(Vec3::NEG_Y * 5.0, vec3(0.0, -5.0, -1.0));
    stage.water(WaterKind::Ocean, WaterShape::Sea, |profile| {
        (profile.colour, profile.extinction) = (Vec3::ZERO, Vec3::splat(0.2))
    });
    stage.spawn((
        DryHull::from_mesh(&Cuboid::from_length(6.0).into()).unwrap(),
        Transform::from_xyz(0.0, -5.0, 0.0),
    ));
    stage.unlit(vec3(-2.0, -7.0, -9.0), vec3(2.0, -3.0, -8.0), Vec3::ONE);
    let seen = stage.shoot().mean(Rect::new(0.48, 0.48, 0.52, 0.52)).x;
    assert_in(-0.01..0.01, seen - ops::exp(-0.2 * 5.0));
}

#[test]
#[ignore = "needs the models in SLUICE_MODELS"]
fn the_ship_rides_ten_minutes_of_sea_upright_at_its_waterline_with_a_dry_hold() {
    let model =
        Path::new(&std::env::var("SLUICE_MODELS").unwrap()).join("ship/dutch_ship_medium_1k.gltf");
    let mut stage = Stage::new(Vec3::Y * 30.0, Vec3::ZERO);
    stage
        .insert_resource(Flags::parse_from([
            "test",
            "--model",
            model.to_str().unwrap(),
        ]))
        .insert_resource(WaterWind::new(10.0, 60.0));
    stage.spawn(WaterBody::sea());
    let ship = launch(stage.world_mut(), default(), 0.0, |_| {});
    stage.load().unwrap();

    let measure = move |water: WaterQuery, poses: Query<&Transform>| {
        let pose = *poses.get(ship).unwrap();
        let over_water = |along: f32| {
            let point = pose * (Vec3::X * along);
            point.y - water.sample(point).unwrap().height
        };
        let [hold, beside] = [0.8, 4.0].map(|out| water.immersion(pose * vec3(-1.0, -0.7, out)));
        (
            pose,
            [-7.0, -4.0, -1.0, 2.0, 5.0]
                .map(over_water)
                .iter()
                .sum::<f32>()
                / 5.0,
            hold,
            beside,
        )
    };
    let measure = stage.world_mut().register_system(measure);
    let (mut mean_rise, mut most_heel, mut highest, mut wet_beside) = (0.0, 0.0_f32, 0.0_f32, 0);
    for _ in 0..3600 {
        stage.frame(10, false).unwrap();
        let (pose, rise, hold, beside) = stage.world_mut().run_system(measure).unwrap();
        assert_in(-0.9..0.9, rise);
        assert_eq!(hold, 0.0);
        mean_rise += rise / 3600.0;
        most_heel = most_heel.max(pose.up().angle_between(Vec3::Y).to_degrees());
        highest = highest.max(pose.translation.y);
        wet_beside += u32::from(beside > 0.0);
    }
    println!("mean rise {mean_rise} m, greatest heel {most_heel}°");
    assert_in(-0.1..0.1, mean_rise);
    assert_in(2.0..25.0, most_heel);
    assert!(highest > 0.8 && wet_beside > 2400);

    // A lamp in the hold, under the waterline, is as red as in the air. One under the keel has lost most of that.
    let pose = *stage.world().get::<Transform>(ship).unwrap();
    let [inside, outside] = [vec3(-1.0, -1.0, 0.0), vec3(-1.0, -6.0, 0.0)].map(|place| {
        let place = pose * place;
        stage.unlit(place - 0.05, place + 0.05, Vec3::X);
        stage.look(place + *pose.right() * 2.0, place);
        stage.shoot().mean(stage.at(place)).x
    });
    assert!(inside == 1.0 && outside < 0.5, "{inside} {outside}");
}
