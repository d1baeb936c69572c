use std::sync::atomic::{AtomicU32, Ordering};

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_rapier3d::prelude::*;
use bevy_sluice_core::{RapierTickPlugin, testing::*};
use bevy_sluice_materials::*;

use crate::rig::*;

/// The fewest allocations in a tick of a sliding box, since Bevy's task pool allocates on some and not on others.
/// The second count is with Rapier's step held, whose own allocations vary with the box's path.
fn allocations(app: App, surface: impl Bundle + Clone) -> [u64; 2] {
    let surface = (surface, ActiveHooks::MODIFY_SOLVER_CONTACTS);
    let mut rig = Rig::slope_within(app, 0.0, surface.clone(), surface);
    let ground = rig.ground;
    rig.app
        .world_mut()
        .spawn(ContactModifier::on(ground).with_radius(50.0));
    rig.push(30.0);
    rig.run(30);
    [true, false].map(|is_stepping| {
        let world = rig.app.world_mut();
        world
            .query::<&mut RapierConfiguration>()
            .single_mut(world)
            .unwrap()
            .physics_pipeline_active = is_stepping;
        (0..60)
            .map(|_| allocation_counter::measure(|| world.run_schedule(FixedUpdate)).count_total)
            .min()
            .unwrap()
    })
}

/// Rapier and Bevy's transforms allocate in every tick, so ours can only be counted as a difference.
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
    assert!(
        ours[0] <= plain[0] && ours[1] == plain[1],
        "{ours:?} {plain:?}"
    );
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
