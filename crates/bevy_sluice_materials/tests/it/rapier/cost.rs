use std::sync::atomic::{AtomicU32, Ordering};

use bevy::{
    ecs::{schedule::ScheduleCleanupPolicy, system::SystemParam},
    prelude::*,
    transform::systems::{mark_dirty_trees, propagate_parent_transforms, sync_simple_transforms},
};
use bevy_rapier3d::prelude::*;
use bevy_sluice_core::{RapierTickPlugin, testing::*};
use bevy_sluice_materials::*;

use super::suite::*;

/// The allocations in 60 ticks of a sliding box.
fn allocations(mut app: App, surface: impl Bundle + Clone) -> u64 {
    // These go through Bevy's task pool, whose allocations vary from run to run. Nothing here has a parent.
    app.world_mut()
        .schedule_scope(FixedUpdate, |world, schedule| {
            for system in [
                mark_dirty_trees.into_system_set().intern(),
                propagate_parent_transforms.into_system_set().intern(),
                sync_simple_transforms.into_system_set().intern(),
            ] {
                schedule
                    .remove_systems_in_set(system, world, ScheduleCleanupPolicy::RemoveSystemsOnly)
                    .unwrap();
            }
        });
    let surface = (surface, ActiveHooks::MODIFY_SOLVER_CONTACTS);
    let mut rig = Rig::slope_within(app, 0.0, surface.clone(), surface);
    let ground = rig.ground;
    rig.app
        .world_mut()
        .spawn(ContactModifier::on(ground).with_radius(50.0));
    rig.push(30.0);
    rig.run(30);
    let counted = allocation_counter::measure(|| {
        (0..60).for_each(|_| rig.app.world_mut().run_schedule(FixedUpdate))
    });
    assert!((10.0..25.0).contains(&rig.velocity().x));
    counted.count_total
}

/// Rapier allocates in every step, so ours can only be counted as a difference.
#[test]
fn a_steady_tick_allocates_nothing_beyond_rapier() {
    let everything = (
        Surface::named("rubber"),
        Friction::new(0.7),
        ReportsImpacts::default(),
        SurfaceVelocity(Vec3::X),
    );
    let [ours, plain] = [
        app(MaterialsPlugin),
        app(RapierTickPlugin::<NoUserData>::default()),
    ]
    .map(|app| allocations(app, everything.clone()));
    assert_eq!(ours, plain);
}

#[derive(Resource, Default)]
struct Calls(AtomicU32);

#[derive(SystemParam)]
struct Counting<'w> {
    calls: Res<'w, Calls>,
}

impl BevyPhysicsHooks for Counting<'_> {
    fn modify_solver_contacts(&self, _: ContactModificationContextView) {
        self.calls.0.fetch_add(1, Ordering::Relaxed);
    }
}

#[test]
fn a_box_with_every_property_falls_asleep_and_then_runs_no_hook() {
    let counter = |app: &mut App| _ = app.init_resource::<Calls>();
    let app = app((
        MaterialsPlugin,
        counter,
        RapierTickPlugin::<MaterialHooks<Counting>>::default(),
    ));
    let mut rig = Rig::slope_within(
        app,
        10.0,
        Surface::named("wood"),
        (
            Surface::named("rubber"),
            ReportsImpacts::default(),
            ActiveHooks::MODIFY_SOLVER_CONTACTS,
        ),
    );
    let ground = rig.ground;
    rig.app
        .world_mut()
        .spawn(ContactModifier::on(ground).with_radius(50.0));
    rig.fall_asleep();
    let take_calls = |rig: &Rig| {
        rig.app
            .world()
            .resource::<Calls>()
            .0
            .swap(0, Ordering::Relaxed)
    };
    assert!(take_calls(&rig) > 0);
    rig.run(60);
    assert_eq!(take_calls(&rig), 0);
}
