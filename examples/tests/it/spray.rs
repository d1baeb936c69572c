//! Spray, and the messages of splashes.

use bevy::prelude::*;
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
    stage.insert_resource(WaterWind::new(26.0, 0.0));
    assert_in(0.01..0.4, stage.shoot().share(WHOLE, is_spray));
}
