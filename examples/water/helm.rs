//! The keys that steer a boat, and the cameras that follow it.

use bevy::prelude::*;
use bevy_rapier3d::prelude::Velocity;
use bevy_sluice::{
    core::InterpolationSystems,
    water::{BoatHull, Foil, Propeller},
};
use sluice_examples::{Directed, Played, Report, Rudder};

/// The furthest that the rudder turns, in radians. It would stall soon after.
pub const HARD_OVER: f32 = 0.35;

/// On the boat that the player has.
#[derive(Component)]
pub struct Helm;

/// Where a camera stands and looks, in boat lengths ahead, up and to starboard.
#[derive(Component)]
#[require(Directed = Directed)]
pub struct Chase(pub [Vec3; 2]);

pub fn plugin(app: &mut App) {
    app.add_systems(Update, steer.run_if(is_played))
        .add_systems(
            PostUpdate,
            chase
                .after(InterpolationSystems)
                .before(TransformSystems::Propagate),
        );
}

pub fn is_played(played: Option<Res<Played>>) -> bool {
    played.is_some()
}

pub fn axis(keys: &ButtonInput<KeyCode>, more: KeyCode, less: KeyCode) -> f32 {
    f32::from(keys.pressed(more)) - f32::from(keys.pressed(less))
}

pub fn take_the_helm(world: &mut World, boat: Entity) {
    world.entity_mut(boat).insert(Helm);
    Report::add(world, "speed", move |world| {
        let speed = world
            .get::<Velocity>(boat)
            .map_or(0.0, |velocity| velocity.linear.length());
        format!("{speed:.2}")
    });
    Report::add(world, "heel_degrees", move |world| {
        let heel = world
            .get::<Transform>(boat)
            .map_or(0.0, |pose| pose.up().angle_between(Vec3::Y));
        format!("{:.1}", heel.to_degrees())
    });
}

fn steer(
    keys: Res<ButtonInput<KeyCode>>,
    mut rudder: Single<&mut Foil, With<Rudder>>,
    mut motors: Query<&mut Propeller>,
    time: Res<Time>,
) {
    let wanted = HARD_OVER * axis(&keys, KeyCode::ArrowRight, KeyCode::ArrowLeft);
    rudder.angle.smooth_nudge(&wanted, 5.0, time.delta_secs());
    let opening = axis(&keys, KeyCode::ArrowUp, KeyCode::ArrowDown) * time.delta_secs();
    for mut motor in &mut motors {
        motor.throttle = (motor.throttle + opening).clamp(-0.4, 1.0);
    }
}

fn chase(
    boat: Single<(&Transform, &BoatHull), With<Helm>>,
    mut cameras: Query<(&Chase, &mut Transform), Without<Helm>>,
) {
    let (pose, hull) = *boat;
    let heading = Quat::from_rotation_y(-pose.right().xz().to_angle());
    // A hull is about an eighth longer than its waterline.
    let length = 1.125 * hull.length();
    for (Chase(places), mut camera) in &mut cameras {
        let [eye, target] =
            places.map(|place| pose.translation.with_y(0.0) + heading * place * length);
        *camera = Transform::from_translation(eye).looking_at(target, Vec3::Y);
    }
}
