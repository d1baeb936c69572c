use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use bevy_sluice_core::testing::*;
use bevy_sluice_materials::{CombineMode::*, *};

use super::suite::*;

#[test]
fn only_a_collider_that_needs_the_hook_has_it() {
    let hooked = |ground, body| {
        let mut rig = Rig::slope(10.0, grip(0.5, ground), grip(0.5, body));
        run_ticks(&mut rig.app, 2);
        let world = rig.app.world_mut();
        let context = world
            .query::<&RapierContextColliders>()
            .single(world)
            .unwrap();
        context
            .colliders
            .iter()
            .filter(|(_, collider)| !collider.active_hooks().is_empty())
            .count()
    };
    assert_eq!(
        [
            hooked(Min, Max),
            hooked(Multiply, Average),
            hooked(Min, Min),
            hooked(Min, Multiply)
        ],
        [0, 0, 0, 1]
    );
}

#[test]
fn no_bounce_is_lost_among_substeps() {
    for height in (0..12).map(|step| 3.0 + 0.02 * step as f32) {
        let mut rig = Rig::ball(
            0.0,
            height,
            (),
            (bounce(0.8, Max), ReportsImpacts::default()),
        );
        rig.app.insert_resource(TimestepMode::Fixed {
            dt: 1.0 / 60.0,
            substeps: 4,
        });
        assert_eq!(impacts(&mut rig, 70).len(), 1, "{height}");
    }
}

#[test]
fn a_mirrored_hull_or_mesh_conveyor_runs_along_its_own_axes() {
    let mesh = Mesh::from(Cuboid::new(40.0, 1.0, 40.0));
    let corners: Vec<Vec3> = mesh
        .attribute(Mesh::ATTRIBUTE_POSITION)
        .unwrap()
        .as_float3()
        .unwrap()
        .iter()
        .map(|&corner| corner.into())
        .collect();
    let indices: Vec<u32> = mesh
        .indices()
        .unwrap()
        .iter()
        .map(|index| index as u32)
        .collect();
    let shapes = [
        Collider::convex_hull(&corners).unwrap(),
        Collider::trimesh(corners, indices.as_chunks().0.to_vec()).unwrap(),
    ];
    for (number, shape) in shapes.into_iter().enumerate() {
        for scale in [
            vec3(1.0, 1.0, -1.0),
            vec3(-1.0, 1.0, 1.0),
            vec3(-1.0, 1.0, -1.0),
        ] {
            let mut rig = Rig::slope(0.0, SurfaceVelocity(vec3(2.0, 0.0, 0.5)), ());
            rig.edit(rig.ground).insert((
                shape.clone(),
                Transform::from_xyz(0.0, -0.5, 0.0).with_scale(scale),
            ));
            rig.run(90);
            assert!(
                rig.velocity().distance(vec3(2.0, 0.0, 0.5) * scale) < 0.05,
                "shape {number} at {scale}: {}",
                rig.velocity()
            );
        }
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
        rig.footing()
            .ground()
            .is_some_and(|ground| ground.point.distance(vec3(0.313, 0.302, 0.0)) < 0.05)
    );
}

#[test]
fn a_modifier_that_has_gone_leaves_no_hook() {
    let mut rig = Rig::slope(0.0, (), ());
    let modifier = ContactModifier::on(rig.ground).with_friction_scale(0.1);
    let modifier = rig.app.world_mut().spawn(modifier).id();
    rig.run(2);
    rig.edit(modifier).despawn();
    rig.run(3);
    let world = rig.app.world_mut();
    let context = world
        .query::<&RapierContextColliders>()
        .single(world)
        .unwrap();
    assert!(
        context
            .colliders
            .iter()
            .all(|(_, collider)| collider.active_hooks().is_empty())
    );
}

#[test]
fn each_thing_that_rapier_cannot_do_gets_one_warning() {
    let mut rig = Rig::slope(0.0, (), ());
    let world = rig.app.world_mut();
    let [old, new] = [(); 2].map(|()| {
        world
            .spawn((RigidBody::Fixed, Transform::from_xyz(0.0, 9.0, 0.0)))
            .id()
    });
    let part = world
        .spawn((
            Name::new("part"),
            Collider::ball(0.1),
            Transform::default(),
            ChildOf(old),
        ))
        .id();
    let logged = warnings(|| {
        rig.run(2);
        rig.edit(part).insert(ChildOf(new));
        for x in [9.0, 12.0] {
            let mirrored = Transform::from_xyz(x, 9.0, 0.0).with_scale(vec3(-1.0, 1.0, 1.0));
            rig.run(2);
            rig.app
                .world_mut()
                .spawn((Collider::cuboid(1.0, 1.0, 1.0), mirrored));
        }
        rig.run(2);
    });
    assert!(
        matches!(&logged[..], [moved, mirrored] if moved.contains("old body") && moved.contains("part") && mirrored.contains("mirror")),
        "{logged:?}"
    );
}
