use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use bevy_sluice_materials::*;

use crate::rig::*;

fn standing(ground: impl Bundle, character: impl Bundle) -> Rig {
    let mut rig = Rig::slope(0.0, ground, character);
    rig.edit(rig.body).insert((
        RigidBody::KinematicPositionBased,
        Collider::capsule_y(0.6, 0.3),
        KinematicCharacterController::default(),
        Transform::from_xyz(0.0, 0.92, 0.0),
    ));
    rig.run(2);
    rig
}

fn footing(rig: &mut Rig) -> Footing {
    rig.edit(rig.body).get::<Footing>().unwrap().clone()
}

#[test]
fn a_character_knows_what_it_stands_on_and_how_that_grips() {
    let mut rig = standing(Surface::named("ice"), Surface::named("rubber"));
    let on_ice = footing(&mut rig);
    let ground = on_ice.ground().unwrap();
    assert_eq!(
        (
            ground.collider,
            ground.properties.surface.as_ref().unwrap().name(),
            on_ice.grip().unwrap().friction
        ),
        (rig.ground, "ice", 0.05)
    );
    assert!(
        ground.point.length() < 0.02 && ground.normal.abs_diff_eq(Vec3::Y, 1e-2),
        "{ground:?}"
    );

    let target = rig.ground;
    rig.app.world_mut().spawn(
        ContactModifier::on(target)
            .with_radius(1.0)
            .with_friction_scale(2.0),
    );
    rig.run(1);
    assert_eq!(footing(&mut rig).grip().unwrap().friction, 0.1);

    rig.edit(rig.body)
        .get_mut::<KinematicCharacterController>()
        .unwrap()
        .translation = Some(Vec3::Y * 0.5);
    rig.run(2);
    assert_eq!(footing(&mut rig), Footing::default());
}

#[test]
fn a_character_rides_a_conveyor_standing_or_walking() {
    for walk in [None, Some(vec3(-0.5, -1.0, 0.0))] {
        let mut rig = standing(SurfaceVelocity(Vec3::X * 2.0), ());
        let start = rig.place();
        for _ in 0..120 {
            rig.edit(rig.body)
                .get_mut::<KinematicCharacterController>()
                .unwrap()
                .translation = walk.map(|velocity| velocity / 60.0);
            rig.run(1);
        }
        assert_within_3_percent(
            (rig.place() - start).x,
            2.0 * (2.0 + walk.unwrap_or_default().x),
        );
    }
}

#[test]
fn a_character_with_a_wide_offset_has_footing_on_a_steep_slope() {
    let mut rig = Rig::slope(44.0, (), ());
    let controller = KinematicCharacterController {
        offset: CharacterLength::Absolute(0.15),
        min_slope_slide_angle: 1.0,
        ..default()
    };
    let above = 0.6 + 0.45 / ops::cos(44_f32.to_radians());
    rig.edit(rig.body).insert((
        RigidBody::KinematicPositionBased,
        Collider::capsule_y(0.6, 0.3),
        controller,
        Transform::from_xyz(0.0, above, 0.0),
    ));
    rig.run(2);
    assert!(
        footing(&mut rig)
            .ground()
            .is_some_and(|ground| ground.point.distance(vec3(0.313, 0.302, 0.0)) < 0.05)
    );
}
