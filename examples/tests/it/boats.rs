//! Boats as they are drawn: their waves, and the water in them.

use bevy::{ecs::system::RunSystemOnce, prelude::*};
use bevy_rapier3d::prelude::*;
use bevy_sluice::{
    prelude::*,
    water::{Bilge, Boat, SimulatedWake},
};
use sluice_examples::Picture;

use crate::{programs::*, stage::*};

/// A barge 6 m long that passes X 0 at 4 m/s, after so many seconds.
fn tow(stage: &mut Stage, seconds: f32) -> Entity {
    let hull = (
        RigidBody::KinematicVelocityBased,
        Collider::cuboid(3.0, 0.3, 1.0),
        Velocity::linear(Vec3::X * 4.0),
    );
    stage.spawn((hull, Transform::from_xyz(-4.0 * seconds, 0.0, 0.0)))
}

#[test]
fn a_simulated_wake_climbs_a_post_as_far_as_the_query_says() {
    let post = Vec3::Z * 15.0;
    let mut stage = Stage::new(post + vec3(0.0, 6.0, 8.0), post);
    stage.edit_camera().insert(orthographic(0.8));
    stage.insert_resource(WaterQuality::High);
    stage.water(WaterKind::Ocean, WaterShape::Sea, |profile| {
        black(profile);
        (profile.extinction, profile.reflectivity) = (Vec3::splat(100.0), 0.0);
    });
    stage.unlit(
        post - vec3(0.05, 2.0, 0.01),
        post + vec3(0.05, 2.0, 0.0),
        Vec3::X,
    );
    // The view is 0.8 m high and looks down by 37°, so it holds one metre of the post.
    let hidden = |picture: Picture| 1.0 - picture.share(Rect::new(0.49, 0.0, 0.51, 1.0), is_red);
    let in_a_calm = hidden(stage.shoot());
    let barge = tow(&mut stage, 10.0);
    stage.edit(barge).insert(SimulatedWake::default());
    stage.run_ticks(1260).unwrap();
    stage.settle().unwrap();
    let mut highest = 0.0_f32;
    for _ in 0..10 {
        stage.run_ticks(20).unwrap();
        let drawn = hidden(stage.next_picture().unwrap()) - in_a_calm;
        let ask = move |water: WaterQuery| water.sample_drawn(post).unwrap().height;
        let asked = stage.world_mut().run_system_once(ask).unwrap();
        println!("{drawn} m drawn, and {asked} m asked");
        assert_in(-0.025..0.025, drawn - asked);
        highest = highest.max(asked.abs());
    }
    assert_in(0.08.., highest);
}

#[test]
fn any_moving_hull_has_a_foaming_bow_wave() {
    let mut stage = Stage::new(Vec3::Y * 20.0, Vec3::ZERO);
    stage.edit_camera().insert(orthographic(10.0));
    stage.sky(1.0);
    stage.water(WaterKind::Ocean, WaterShape::Sea, black);
    tow(&mut stage, 3.0);
    stage.run_ticks(180).unwrap();
    let picture = stage.shoot();
    let foam = |from: Vec3, to| picture.share(stage.between(from, to), |colour| colour.y > 0.4);
    assert_in(0.5.., foam(vec3(1.0, 0.0, 1.6), vec3(2.0, 0.0, 2.0)));
    assert_in(..0.01, foam(vec3(4.5, 0.0, -3.0), vec3(5.0, 0.0, 3.0)));
}

#[test]
fn the_water_in_a_boat_is_drawn_on_every_tier_and_the_sea_closes_over_a_sunken_one() {
    let mut stage = Stage::new(Vec3::Y * 12.0, Vec3::ZERO);
    stage.insert_resource(ClearColor(Color::linear_rgb(1.0, 0.0, 0.0)));
    stage.sky(1.0);
    stage.water(WaterKind::Ocean, WaterShape::Sea, |profile| {
        (profile.colour, profile.extinction) = (Vec3::Y * 0.5, Vec3::splat(10.0));
    });
    // The hull is not drawn, so what it masks shows the red behind.
    let hull = Mesh3d(stage.world_mut().add_asset(Cuboid::new(6.0, 2.0, 3.0)));
    let boat = stage.spawn((
        Boat::new(1.0),
        hull,
        Visibility::default(),
        RigidBody::Fixed,
    ));
    stage.settle().unwrap();
    let inside = stage.between(vec3(-2.0, 0.0, -1.0), vec3(2.0, 0.0, 1.0));
    for (volume, height, red) in [(0.0, 0.0, 1.0), (12.0, 0.0, 0.0), (0.0, -1.1, 0.0)] {
        stage.edit(boat).insert((
            Bilge::default().with_volume(volume),
            Transform::from_xyz(0.0, height, 0.0),
        ));
        stage.run_ticks(2).unwrap();
        for tier in [WaterQuality::Classic, WaterQuality::High] {
            let shown = stage.shoot_on(tier).share(inside, |colour| colour.x > 0.5);
            assert_eq!(shown, red, "{volume} m³ at {height} m on {tier:?}");
        }
    }
}

#[test]
fn the_sloop_beats_to_windward_and_the_holed_launch_fills_and_is_gone() {
    let shoot = |scene, ticks| {
        capture(example("water").args(["--scene", scene, "--tier", "high", "--ticks", ticks]))
    };
    let sailing = shoot("sailing", "1500");
    assert_in(12.0..50.0, figure(&sailing, "to_windward"));
    assert_in(4.0..30.0, figure(&sailing, "heel_degrees"));
    let round_the_hull = Rect::new(0.4, 0.75, 0.75, 0.92);
    assert_in(
        0.01..0.3,
        sailing
            .picture
            .share(round_the_hull, |colour| colour.min_element() > 0.5),
    );

    let [filling, gone] = ["900", "3600"].map(|ticks| shoot("sinking", ticks));
    assert_in(1000.0..2500.0, figure(&filling, "litres_aboard"));
    assert_in(..-5.0, figure(&gone, "boat_height"));
    let [wood, left] = [filling, gone].map(|shot| {
        shot.picture
            .share(WHOLE, |colour| colour.x > 1.3 * colour.z)
    });
    assert!(wood > 0.02 && left < 0.3 * wood, "{wood} {left}");
}

#[test]
#[ignore = "needs the models in SLUICE_MODELS"]
fn the_ship_sails_to_windward_with_nothing_tuned_for_it() {
    let model = std::env::var("SLUICE_MODELS").unwrap() + "/ship/dutch_ship_medium_1k.gltf";
    let voyage = capture(
        example("water").args(["--scene", "sailing", "--ticks", "3600", "--model", &model]),
    );
    assert_in(25.0..150.0, figure(&voyage, "to_windward"));
}
