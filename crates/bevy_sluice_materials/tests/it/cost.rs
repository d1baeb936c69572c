use std::sync::atomic::{AtomicU32, Ordering};

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_rapier3d::prelude::*;
use bevy_sluice_core::{RapierTickPlugin, testing::*};
use bevy_sluice_materials::*;

use crate::rig::*;

/// The fewest allocations in a tick of a sliding box, since Bevy's task pool allocates on some and not on others.
fn allocations(app: App, surface: impl Bundle + Clone, is_modified: bool) -> u64 {
    let surface = (surface, ActiveHooks::MODIFY_SOLVER_CONTACTS);
    let mut rig = Rig::slope_within(app, 0.0, surface.clone(), surface);
    let target = if is_modified {
        rig.ground
    } else {
        Entity::PLACEHOLDER
    };
    rig.app
        .world_mut()
        .spawn(ContactModifier::on(target).with_radius(50.0));
    rig.push(30.0);
    rig.run(30);
    let counts = (0..60).map(|_| {
        allocation_counter::measure(|| rig.app.world_mut().run_schedule(FixedUpdate)).count_total
    });
    let least = counts.min().unwrap();
    assert!(rig.velocity().x > 10.0);
    least
}

/// Rapier and Bevy's transforms allocate in every tick, so ours can only be counted as a difference.
#[test]
fn a_steady_tick_allocates_nothing_beyond_rapier() {
    let everything = (
        Surface::named("rubber"),
        ReportsImpacts::default(),
        SurfaceVelocity(Vec3::X),
    );
    let (busy, idle) = (
        allocations(app(MaterialsPlugin), everything, true),
        allocations(app(MaterialsPlugin), (), false),
    );
    let plain = allocations(app(RapierTickPlugin::<NoUserData>::default()), (), false);
    assert!(busy == idle && idle <= plain, "{busy} {idle} {plain}");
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
