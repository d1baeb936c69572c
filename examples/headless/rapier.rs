//! All four plugins and a picture on Rapier, with no window and no files.

mod scene;

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use bevy_sluice::prelude::*;

fn main() -> std::process::ExitCode {
    let floor = Collider::cuboid(5.0, 0.1, 1.0);
    let puck = (
        RigidBody::Dynamic,
        Collider::cuboid(0.2, 0.05, 0.2),
        Velocity::linear(Vec3::X * 2.0),
    );
    scene::run(
        SluicePlugins::default(),
        (floor, puck, (Collider::ball(0.15), Sensor)),
    )
}
