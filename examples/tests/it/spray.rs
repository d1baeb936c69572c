//! Spray, and the messages of splashes.

use bevy::{ecs::system::RunSystemOnce, prelude::*};
use bevy_rapier3d::prelude::*;
use bevy_sluice::{
    prelude::*,
    water::{Splash, SplashCause},
};

use crate::stage::*;

#[derive(Resource, Default)]
struct Heard(Vec<Splash>);

/// A sea that shows nothing, under a white sky that lights the spray.
fn dark_sea(eye: Vec3, target: Vec3, wind_speed: f32) -> Stage {
    let listen = |mut splashes: MessageReader<Splash>, mut heard: ResMut<Heard>| {
        heard.0.extend(splashes.read())
    };
    let mut stage = Stage::new(eye, target);
    stage
        .init_resource::<Heard>()
        .add_systems(Update, listen)
        .insert_resource(WaterWind::new(wind_speed, 0.0));
    let lanes = [
        WaterLane::Whitecaps,
        WaterLane::Wakes,
        WaterLane::Surf,
        WaterLane::Mirror,
        WaterLane::March,
    ];
    stage.insert_resource(
        lanes
            .into_iter()
            .fold(WaterLanes::default(), WaterLanes::without),
    );
    stage.sky(1.0);
    stage.water(WaterKind::Ocean, WaterShape::Sea, |profile| {
        black(profile);
        profile.reflectivity = 0.0;
    });
    stage
}

fn heard(stage: &Stage) -> Vec<Splash> {
    stage.world().resource::<Heard>().0.clone()
}

fn is_spray(colour: Vec3) -> bool {
    colour.x > 0.05
}

#[test]
fn what_falls_in_sends_one_message_and_raises_spray_that_falls_again() {
    let mut stage = dark_sea(vec3(0.0, 1.0, 9.0), Vec3::Y, 0.0);
    let stone = stage.spawn((
        RigidBody::Dynamic,
        Collider::ball(0.5),
        ColliderMassProperties::Density(2500.0),
        Transform::from_xyz(0.0, 5.0, 0.0),
    ));
    stage.run_ticks(85).unwrap();
    let [splash] = heard(&stage)[..] else {
        panic!("{:?}", heard(&stage))
    };
    assert!(splash.cause == SplashCause::Entry(stone) && splash.position.length() < 0.01);
    let [on, off] = stage.on_and_off(WaterLane::Spray);
    assert_in(
        0.2..,
        on.share(
            stage.between(vec3(-1.0, 0.5, 0.0), vec3(1.0, 2.5, 0.0)),
            is_spray,
        ),
    );
    assert_eq!(
        [
            off.share(WHOLE, is_spray),
            stage
                .shoot_on(WaterQuality::Enhanced)
                .share(WHOLE, is_spray)
        ],
        [0.0; 2]
    );

    stage.sky(0.0);
    assert_eq!(
        stage.shoot_on(WaterQuality::High).share(WHOLE, is_spray),
        0.0,
        "spray has no light of its own"
    );
    stage.sky(1.0);
    stage.run_ticks(150).unwrap();
    assert_eq!(stage.shoot().share(WHOLE, is_spray), 0.0);
}

#[test]
fn only_a_fast_bow_throws_spray() {
    let mut stage = dark_sea(vec3(0.0, 1.0, 9.0), Vec3::Y, 0.0);
    let [_, fast] = [(1.5, 20.0), (9.0, 0.0)].map(|(speed, z)| {
        stage.spawn((
            RigidBody::KinematicVelocityBased,
            Collider::cuboid(3.0, 0.6, 1.0),
            Velocity::linear(Vec3::X * speed),
            Transform::from_xyz(-9.0, 0.0, z),
        ))
    });
    stage.run_ticks(60).unwrap();
    let bows: Vec<_> = heard(&stage)
        .into_iter()
        .filter(|splash| matches!(splash.cause, SplashCause::Bow(_)))
        .collect();
    assert!(
        bows.len() > 3
            && bows
                .iter()
                .all(|splash| splash.cause == SplashCause::Bow(fast)),
        "{bows:?}"
    );
    assert_in(1.5..3.1, bows.last().unwrap().position.x);
    assert_in(
        0.01..,
        stage.shoot_on(WaterQuality::High).share(WHOLE, is_spray),
    );
}

#[test]
fn waves_splash_on_a_cliff_and_not_on_a_beach() {
    let splashes = |angle: f32| {
        let mut stage = dark_sea(vec3(-20.0, 9.0, 0.0), Vec3::ZERO, 10.0);
        let shore = stage.beach();
        stage
            .edit(shore)
            .insert(Transform::from_rotation(Quat::from_rotation_z(angle)));
        stage.run_ticks(400).unwrap();
        // The terrain ends in a cliff all round.
        let in_the_middle =
            |splash: &Splash| splash.position.z.abs() < 90.0 && splash.position.x < 50.0;
        heard(&stage)
            .into_iter()
            .filter(in_the_middle)
            .collect::<Vec<_>>()
    };
    let on_cliff = splashes(1.1);
    assert!(
        on_cliff.len() > 10
            && on_cliff
                .iter()
                .all(|splash| splash.cause == SplashCause::Rock && splash.position.x.abs() < 1.0),
        "{on_cliff:?}"
    );
    assert_eq!(splashes(0.05), []);
}

#[test]
fn a_gale_tears_spray_from_its_crests_and_a_breeze_none() {
    let mut stage = dark_sea(Vec3::Y * 20.0, vec3(0.0, 0.0, -50.0), 8.0);
    assert_eq!(
        stage.shoot_on(WaterQuality::High).share(WHOLE, is_spray),
        0.0
    );
    stage.insert_resource(WaterWind::new(22.0, 0.0));
    assert_in(0.01..0.4, stage.shoot().share(WHOLE, is_spray));
}

/// Places far enough apart to have unrelated waves.
fn places() -> impl Iterator<Item = Vec3> {
    (0..6).map(|index| vec3(311.0, 0.0, 173.0) * index as f32)
}

#[test]
fn a_storm_has_white_crests_far_beyond_its_flying_spray() {
    let mut stage = dark_sea(Vec3::Y, Vec3::ZERO, 30.0);
    stage.insert_resource(WaterQuality::High);
    // The view holds the sea from 350 to 650 m away.
    stage.field_of_view(4.5);
    let shares = places().map(|place| {
        stage.look(place + Vec3::Y * 60.0, place + Vec3::NEG_X * 455.0);
        stage.shoot().share(WHOLE, |colour| colour.x > 0.5)
    });
    let white = shares.sum::<f32>() / 6.0;
    println!("far white water: {white}");
    assert_in(0.02..0.3, white);
}

#[test]
fn spray_on_a_gale_s_skyline_stands_on_the_water_and_is_ragged() {
    let mut stage = dark_sea(Vec3::Y, Vec3::ZERO, 23.0);
    stage.resize(uvec2(384, 256));
    stage.field_of_view(20.0);
    stage.insert_resource(ClearColor(Color::linear_rgb(0.0, 0.0, 1.0)));
    // Columns with spray over the skyline, those where it touches the water, and the steps in the two outlines.
    let (mut fringed, mut joined, mut steps) = (0, 0, [0; 2]);
    for place in places() {
        let eye = place + Vec3::Y * 8.0;
        stage.look(eye, eye + Vec3::NEG_X);
        let [on, off] = stage.on_and_off(WaterLane::Spray);
        let is_white = |x, y| on.at(uvec2(x, y)).x > 0.25;
        let outlines: Vec<_> = (0..384)
            .map(|x| {
                let water = (0..256)
                    .find(|&y| off.at(uvec2(x, y)).z < 0.5)
                    .unwrap_or(255);
                let spray = (0..water).find(|&y| is_white(x, y));
                fringed += u32::from(spray.is_some());
                joined += u32::from(spray.is_some() && is_white(x, water));
                [water, spray.unwrap_or(water)]
            })
            .collect();
        for pair in outlines.windows(2) {
            steps = [0, 1].map(|which| steps[which] + pair[0][which].abs_diff(pair[1][which]));
        }
    }
    println!("{fringed} columns have spray, {joined} are joined, and the steps are {steps:?}");
    assert_in(0.15..0.9, fringed as f32 / (6.0 * 384.0));
    assert_in(0.8.., joined as f32 / fringed as f32);
    assert!(steps[1] > 3 * steps[0], "{steps:?}");
}

#[test]
fn a_strong_breeze_has_white_horses_from_the_deck_and_a_moderate_one_none() {
    let white = |wind_speed| {
        let mut stage = dark_sea(Vec3::Y, Vec3::ZERO, wind_speed);
        stage.insert_resource(WaterQuality::High);
        let shares = places().map(|place| {
            stage.look(place + Vec3::Y * 5.0, place + Vec3::NEG_X * 40.0);
            stage
                .shoot()
                .share(Rect::new(0.0, 0.42, 1.0, 1.0), |colour| colour.x > 0.2)
        });
        shares.sum::<f32>() / 6.0
    };
    assert_in(0.003..0.1, white(12.3));
    assert_in(..0.0001, white(8.0));
}

#[test]
fn a_storm_drives_spray_over_the_nearest_water_and_a_gale_does_not() {
    // Straight down, within the distance at which spray from crests begins to show.
    let veiled = |wind_speed| {
        let mut stage = dark_sea(Vec3::Y, Vec3::ZERO, wind_speed);
        stage.insert_resource(WaterQuality::High);
        stage.run_ticks(1).unwrap();
        let shares = places().map(|place| {
            let surface = move |water: WaterQuery| water.sample(place).unwrap().height;
            let height = stage.world_mut().run_system_once(surface).unwrap();
            stage.look(
                place.with_y(height + 7.0),
                place.with_y(height) + Vec3::NEG_X,
            );
            let [on, off] = stage.on_and_off(WaterLane::Spray);
            on.average(WHOLE, |pixel| {
                f32::from(on.at(pixel).x > off.at(pixel).x + 0.03)
            })
        });
        shares.sum::<f32>() / 6.0
    };
    let [gale, storm] = [21.0, 31.0].map(veiled);
    assert!(storm > 0.1 && storm > 3.0 * gale, "{gale} {storm}");
}
