use avian3d::prelude::*;
use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_sluice_materials::{CombineMode::*, *};

use super::{app, cuboid, moving_at, suite::*, warnings};

/// Platforms that let things through from below, and that are rough where X is over 50.
#[derive(SystemParam)]
struct OneWay<'w, 's> {
    platforms: Query<'w, 's, (), With<ActiveCollisionHooks>>,
}

impl CollisionHooks for OneWay<'_, '_> {
    fn modify_contacts(&self, contacts: &mut ContactPair, _: &mut Commands) -> bool {
        let up = if self.platforms.contains(contacts.collider1) {
            1.0
        } else {
            -1.0
        };
        for manifold in contacts
            .manifolds
            .iter_mut()
            .filter(|manifold| manifold.points[0].point.x > 50.0)
        {
            manifold.friction = 0.1;
        }
        contacts.manifolds.iter().all(|manifold| {
            up * manifold.normal.y > 0.9
                && manifold.points.iter().all(|point| point.penetration < 0.01)
        })
    }
}

#[test]
fn an_app_s_one_way_platform_and_the_materials_both_work_and_its_hook_has_the_last_word() {
    let own = |app: &mut App| {
        _ = app
            .init_asset::<Mesh>()
            .add_plugins(PhysicsPlugins::default().with_collision_hooks::<OneWay>())
    };
    let mut rig = Rig::slope_within(
        app((MaterialsPlugin, own)),
        0.0,
        Surface::named("stone"),
        grip(0.5, Min),
    );
    let hooked = (RigidBody::Static, ActiveCollisionHooks::MODIFY_CONTACTS);
    rig.app.world_mut().spawn((
        cuboid(90.0, 0.05, 5.0),
        Transform::from_xyz(0.0, 1.0, 0.0),
        hooked,
        grip(0.4, Multiply),
    ));
    rig.run(5);
    rig.edit(rig.body).insert(moving_at(Vec3::Y * 6.0));
    rig.run(120);
    assert!((rig.place().y - 1.15).abs() < 0.01, "{}", rig.place());
    for (x, friction) in [(0.0, 0.4), (60.0, 0.1)] {
        rig.edit(rig.body)
            .get_mut::<Transform>()
            .unwrap()
            .translation
            .x = x;
        rig.push(8.0);
        assert_within_3_percent(rig.acceleration(), friction * GRAVITY);
    }
}

#[test]
fn colliders_with_no_material_keep_avian_s_defaults_and_its_geometric_mean() {
    let mut rig = Rig::slope(45.0, (), ());
    rig.app.insert_resource(DefaultFriction(Friction::new(0.9)));
    assert_within_3_percent(rig.acceleration(), sliding(45.0, 0.9));
    rig.edit(rig.body)
        .insert(Friction::new(0.1).with_combine_rule(CoefficientCombine::GeometricMean));
    assert_within_3_percent(rig.acceleration(), sliding(45.0, 0.3));
}

#[test]
fn each_thing_that_avian_cannot_do_gets_one_warning() {
    let asks: [(fn(&mut EntityWorldMut), &str); 3] = [
        (
            |ground| _ = ground.insert(BounceThreshold(0.2)),
            "restitution_threshold",
        ),
        (
            |ground| {
                _ = ground
                    .insert(Friction::new(0.1).with_combine_rule(CoefficientCombine::GeometricMean))
            },
            "GeometricMean",
        ),
        (
            |ground| {
                _ = ground.insert((
                    SurfaceVelocity(Vec3::X),
                    Transform::from_xyz(0.0, -0.5, 0.0).with_scale(vec3(-1.0, 1.0, 1.0)),
                ))
            },
            "mirror",
        ),
    ];
    for (ask, cause) in asks {
        let mut rig = Rig::slope(0.0, Name::new("floor"), Surface::named("rubber"));
        let logged = warnings(|| {
            for _ in 0..2 {
                ask(&mut rig.edit(rig.ground));
                rig.run(2);
            }
        });
        assert!(
            matches!(&logged[..], [line] if line.contains(cause) && line.contains("floor")),
            "{logged:?}"
        );
    }
}

#[test]
fn a_conveyor_does_not_carry_a_character_through_a_wall() {
    let mut rig = Rig::slope(0.0, SurfaceVelocity(Vec3::X * 2.0), ());
    rig.edit(rig.body).insert((
        RigidBody::Kinematic,
        super::capsule(0.6, 0.3),
        super::character(),
        Transform::from_xyz(0.0, 0.91, 0.0),
    ));
    rig.app.world_mut().spawn((
        RigidBody::Static,
        cuboid(0.1, 2.0, 2.0),
        Transform::from_xyz(2.0, 0.0, 0.0),
    ));
    rig.run(120);
    assert!(
        rig.place().distance(vec3(1.6, 0.91, 0.0)) < 0.02 && rig.footing().ground().is_some(),
        "{}",
        rig.place()
    );
}
