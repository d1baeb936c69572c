//! State that only Avian has, through checkpoints and snapshots.

use avian3d::prelude::*;
use bevy::prelude::*;
use bevy_sluice::{
    core::{Checkpoint, state_digest},
    prelude::*,
};

use super::{app, run_ticks};
use crate::yard::place;

/// Two crates that sleep side by side on a floor, with a joint between them.
struct Yard {
    app: App,
    floor: Entity,
    crates: [Entity; 2],
    joint: Entity,
}

fn yard(ticks: u32) -> Yard {
    let mut app = app((SluicePlugins::default(), PhysicsPlugins::default()));
    let world = app.world_mut();
    let ground = (
        Collider::cuboid(20.0, 1.0, 20.0),
        Transform::from_xyz(0.0, -0.5, 0.0),
    );
    let floor = world
        .spawn((Name::new("floor"), RigidBody::Static, children![ground]))
        .id();
    let crates = [0.0, 1.0].map(|x| {
        let cube = (RigidBody::Dynamic, Collider::cuboid(1.0, 1.0, 1.0));
        world
            .spawn((
                Name::new(format!("crate {x}")),
                cube,
                Transform::from_xyz(x, 1.0, 0.0),
            ))
            .id()
    });
    let joint = world
        .spawn(DistanceJoint::new(crates[0], crates[1]).with_limits(0.0, 3.0))
        .id();
    run_ticks(&mut app, ticks);
    Yard {
        app,
        floor,
        crates,
        joint,
    }
}

fn digests(app: &mut App) -> Vec<u64> {
    let tick = |_| {
        run_ticks(app, 1);
        state_digest(app.world_mut())
    };
    (0..20).map(tick).collect()
}

#[test]
fn a_rollback_is_exact_over_a_body_that_comes_back_into_play_and_over_a_joint_s_collisions() {
    type Edit = fn(EntityWorldMut);
    let edits: [(bool, Edit, Edit); 4] = [
        (
            false,
            |mut body| _ = body.insert(RigidBodyDisabled),
            |mut body| _ = body.remove::<RigidBodyDisabled>(),
        ),
        (
            false,
            |mut body| _ = body.insert(RigidBody::Kinematic),
            |mut body| _ = body.insert(RigidBody::Dynamic),
        ),
        (
            true,
            |_| {},
            |mut joint| {
                _ = joint
                    .insert(JointDisabled)
                    .insert(JointCollisionDisabled)
                    .remove::<JointDisabled>()
            },
        ),
        (
            true,
            |mut joint| {
                _ = joint
                    .insert(JointDisabled)
                    .insert(JointCollisionDisabled)
                    .remove::<JointDisabled>()
            },
            |mut joint| _ = joint.remove::<JointCollisionDisabled>(),
        ),
    ];
    for (number, (is_on_joint, before, after)) in edits.into_iter().enumerate() {
        let Yard {
            mut app,
            crates,
            joint,
            ..
        } = yard(120);
        let edited = if is_on_joint { joint } else { crates[0] };
        before(app.world_mut().entity_mut(edited));
        run_ticks(&mut app, 3);
        let checkpoint = Checkpoint::capture(app.world_mut());
        let [first, second] = [(); 2].map(|()| {
            let was_apart = app.world().get::<JointCollisionDisabled>(joint).is_some();
            after(app.world_mut().entity_mut(edited));
            app.world_mut()
                .entity_mut(crates[0])
                .insert(LinearVelocity(vec3(2.0, 2.0, 0.0)));
            let digests = digests(&mut app);
            checkpoint.restore(app.world_mut());
            (was_apart, digests)
        });
        assert!(first == second, "edit {number}");
    }
}

#[test]
fn what_a_caster_has_hit_is_rolled_back() {
    let Yard {
        mut app, crates, ..
    } = yard(0);
    let down = RayCaster::new(Vec3::ZERO, Dir3::NEG_Y).with_max_distance(0.6);
    app.world_mut().entity_mut(crates[0]).insert(down);
    let sees_ground = |app: &App| !app.world().get::<RayHits>(crates[0]).unwrap().is_empty();
    run_ticks(&mut app, 2);
    let checkpoint = Checkpoint::capture(app.world_mut());
    run_ticks(&mut app, 60);
    assert!(sees_ground(&app));
    checkpoint.restore(app.world_mut());
    assert!(!sees_ground(&app));
}

#[test]
fn a_spatial_query_sees_a_snapshot_s_world_before_the_next_step() {
    let [mut host, mut guest] = [120, 0].map(yard);
    let snapshot = Snapshot::capture(host.app.world_mut()).unwrap();
    guest
        .app
        .world_mut()
        .entity_mut(guest.floor)
        .insert(LinearVelocity(Vec3::X));
    let [host, guest] = [&mut host.app, &mut guest.app].map(|app| {
        snapshot.restore(app.world_mut()).unwrap();
        let look_down = |space: SpatialQuery| {
            space
                .cast_ray(Vec3::Y * 5.0, Dir3::NEG_Y, 9.0, true, &default())
                .unwrap()
                .distance
        };
        (
            app.world_mut().run_system_cached(look_down).unwrap(),
            digests(app),
        )
    });
    assert!(
        host == guest && (guest.0 - 4.0).abs() < 0.01,
        "{} {}",
        host.0,
        guest.0
    );
}

#[test]
fn sleepers_fall_when_a_chunk_of_level_with_child_colliders_goes() {
    let Yard {
        mut app,
        floor,
        crates,
        ..
    } = yard(120);
    app.world_mut().despawn(floor);
    run_ticks(&mut app, 60);
    assert!(place(&app, crates[0]).y < -4.0);
}

#[test]
fn a_run_condition_on_the_tick_pauses_avian_s_default_schedule_too() {
    let Yard {
        mut app, crates, ..
    } = yard(3);
    let before = place(&app, crates[0]);
    run_ticks(
        app.configure_sets(FixedUpdate, SluiceTickSystems.run_if(|| false)),
        10,
    );
    assert_eq!(place(&app, crates[0]), before);
}

#[test]
fn a_body_that_is_despawned_leaves_no_bounds_in_avian_s_trees() {
    let Yard {
        mut app,
        crates,
        joint,
        ..
    } = yard(5);
    let world = app.world_mut();
    world.despawn(joint);
    world.despawn(crates[0]);
    let trees = world
        .resource::<avian3d::collider_tree::ColliderTrees>()
        .iter_trees();
    assert_eq!(trees.map(|tree| tree.proxies.len()).sum::<usize>(), 2);
}
