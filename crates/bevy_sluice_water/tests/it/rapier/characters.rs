use bevy::prelude::*;
use bevy_rapier3d::prelude::KinematicCharacterController;
use bevy_sluice_water::*;

use super::{suite::*, *};

#[test]
fn a_character_with_a_custom_shape_knows_how_deep_it_is_in() {
    let mut app = app_with(WaterBody::new(WaterKind::Lake, WaterShape::Sea), 0.0);
    let custom_shape = Some((cuboid(0.3, 0.9, 0.3), Vec3::ZERO, Quat::IDENTITY));
    let controller = KinematicCharacterController {
        custom_shape,
        ..default()
    };
    let character = app
        .world_mut()
        .spawn((controller, Transform::from_xyz(9.0, -0.3, 0.0)))
        .id();
    run_ticks(&mut app, 3);
    crate::assert_near(
        app.world().get::<Immersion>(character).unwrap().depth,
        1.2,
        1e-4,
    );
}
