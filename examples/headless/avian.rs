//! All four plugins and a picture on Avian, with no window and no files.

mod scene;

use avian3d::prelude::*;
use bevy::prelude::*;
use bevy_sluice::prelude::*;

fn main() -> std::process::ExitCode {
    let floor = (RigidBody::Static, Collider::cuboid(10.0, 0.2, 2.0));
    let puck = (
        RigidBody::Dynamic,
        Collider::cuboid(0.4, 0.1, 0.4),
        LinearVelocity(Vec3::X * 2.0),
    );
    scene::run(
        SluicePlugins::default().with_avian(),
        (floor, puck, (Collider::sphere(0.15), Sensor)),
    )
}
