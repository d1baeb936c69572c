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

/// This is the manual's way to carry a crew.
#[test]
fn a_character_that_is_given_a_boat_s_motion_rides_in_it_and_does_not_hold_it_back() {
    use bevy_rapier3d::prelude::*;

    fn ride(
        boat: Single<(&Transform, &Velocity, &BoatHull)>,
        mut crew: Query<(&Transform, &mut KinematicCharacterController)>,
        time: Res<Time>,
    ) {
        let (pose, velocity, hull) = *boat;
        let centre = pose.translation + pose.rotation * hull.centre_of_mass();
        for (place, mut controller) in &mut crew {
            let carried = velocity.linear_velocity_at_point(place.translation, centre);
            controller.translation = Some((carried - Vec3::Y) * time.delta_secs());
        }
    }
    let mut app = app_with(WaterBody::sea(), 4.0);
    app.add_systems(FixedUpdate, ride.before(SluiceSystems::Physics));
    let boat = motor_boat(&mut app, Vec3::ZERO);
    let controller = KinematicCharacterController {
        apply_impulse_to_dynamic_bodies: false,
        ..default()
    };
    let weightless = SolverGroups::new(Group::NONE, Group::NONE);
    let sailor = (
        controller,
        capsule(0.6, 0.25),
        weightless,
        Transform::from_xyz(0.0, 0.9, 0.0),
    );
    let sailor = app.world_mut().spawn(sailor).id();
    run_ticks(&mut app, 900);
    let [boat, sailor] =
        [boat, sailor].map(|entity| app.world().get::<Transform>(entity).unwrap().translation);
    assert!(
        boat.z < -40.0 && boat.distance(sailor) < 1.5,
        "{boat} {sailor}"
    );
}
