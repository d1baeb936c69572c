//! Rapier on the tick.

use std::{any::TypeId, marker::PhantomData};

use bevy::{
    ecs::system::SystemParamItem,
    prelude::*,
    transform::systems::{mark_dirty_trees, propagate_parent_transforms, sync_simple_transforms},
};
use bevy_rapier3d::prelude::*;

use super::{
    arrivals,
    bodies::{OwnForces, take_back_forces},
};
use crate::{SluiceCorePlugin, SluiceSystems, physics::PhysicsStage};

/// Adds Rapier, stepping once per tick in [`SluiceSystems::Physics`], with `Hooks` as its hooks.
pub struct RapierTickPlugin<Hooks = NoUserData>(PhantomData<fn() -> Hooks>);

impl<Hooks> Default for RapierTickPlugin<Hooks> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<Hooks> Plugin for RapierTickPlugin<Hooks>
where
    Hooks: 'static + BevyPhysicsHooks,
    for<'w, 's> SystemParamItem<'w, 's, Hooks>: BevyPhysicsHooks,
{
    fn build(&self, app: &mut App) {
        app.add_plugins(SluiceCorePlugin);
        add_rapier::<Hooks>(app);
    }
}

/// Has Rapier added with `Hooks` at start-up if nothing else has added it, so a plugin works alone.
pub fn request_rapier<Hooks>(app: &mut App)
where
    Hooks: 'static + BevyPhysicsHooks,
    for<'w, 's> SystemParamItem<'w, 's, Hooks>: BevyPhysicsHooks,
{
    let needs_hooks = TypeId::of::<Hooks>() != TypeId::of::<NoUserData>();
    if needs_hooks || !app.world().contains_resource::<RequestedRapier>() {
        app.insert_resource(RequestedRapier(add_rapier::<Hooks>));
    }
}

#[derive(Resource)]
struct RequestedRapier(fn(&mut App));

/// Adds Rapier if a plugin has asked for it and the app has none.
pub(crate) fn finish(app: &mut App) {
    let requested = app.world_mut().remove_resource::<RequestedRapier>();
    // Rapier's plugin is generic, so it is known by a resource that it always adds.
    let has_rapier = app
        .world()
        .contains_resource::<Messages<ContactForceEvent>>();
    if let (Some(RequestedRapier(add)), false) = (requested, has_rapier) {
        add(app);
    }
}

fn add_rapier<Hooks>(app: &mut App)
where
    Hooks: 'static + BevyPhysicsHooks,
    for<'w, 's> SystemParamItem<'w, 's, Hooks>: BevyPhysicsHooks,
{
    let step = one_step(app.world().resource::<Time<Fixed>>(), 1);
    // Rapier inserts its messages without registering them, so they would never be cleared.
    app.add_message::<CollisionEvent>()
        .add_message::<ContactForceEvent>()
        .add_message::<MassModifiedEvent>()
        .insert_resource(step)
        .add_plugins(RapierPhysicsPlugin::<Hooks>::default().in_fixed_schedule())
        .add_systems(
            FixedUpdate,
            (
                // Bevy marks moved trees once a frame, which leaves children stale between ticks.
                (follow_tick_rate, mark_dirty_trees).before(PhysicsSet::SyncBackend),
                (
                    mark_dirty_trees,
                    propagate_parent_transforms,
                    sync_simple_transforms,
                )
                    .chain()
                    .after(PhysicsSet::Writeback)
                    .before(PhysicsStage::Results),
            )
                .in_set(SluiceSystems::Physics),
        );
    arrivals::add_systems(app);
}

/// Puts Rapier's own sets among the stages.
pub(super) fn order_stages(app: &mut App) {
    let systems = (
        drop_cloned_handles.before(PhysicsSet::SyncBackend),
        take_back_forces
            .after(PhysicsSet::StepSimulation)
            .before(PhysicsSet::Writeback),
    );
    app.init_resource::<OwnForces>()
        .add_systems(FixedUpdate, systems.in_set(SluiceSystems::Physics))
        .configure_sets(
            FixedUpdate,
            (
                PhysicsSet::SyncBackend,
                PhysicsStage::Materials,
                PhysicsStage::Sensors,
                PhysicsStage::Forces,
                PhysicsSet::StepSimulation,
                PhysicsSet::Writeback,
                PhysicsStage::Results,
            )
                .chain()
                .in_set(SluiceSystems::Physics),
        );
}

/// A clone of an entity has the original's handles, so Rapier would never give it a body or a collider of its own.
fn drop_cloned_handles(
    mut commands: Commands,
    colliders: Query<
        (Entity, &RapierColliderHandle, &RapierContextEntityLink),
        Added<RapierColliderHandle>,
    >,
    bodies: Query<
        (Entity, &RapierRigidBodyHandle, &RapierContextEntityLink),
        Added<RapierRigidBodyHandle>,
    >,
    contexts: Query<(&RapierContextColliders, &RapierRigidBodySet)>,
) {
    for (entity, handle, link) in &colliders {
        if contexts
            .get(link.0)
            .is_ok_and(|(colliders, _)| colliders.collider_entity(handle.0) != Some(entity))
        {
            commands.entity(entity).try_remove::<RapierColliderHandle>();
        }
    }
    for (entity, handle, link) in &bodies {
        if contexts
            .get(link.0)
            .is_ok_and(|(_, bodies)| bodies.rigid_body_entity(handle.0) != Some(entity))
        {
            commands
                .entity(entity)
                .try_remove::<RapierRigidBodyHandle>();
        }
    }
}

fn one_step(time: &Time<Fixed>, substeps: usize) -> TimestepMode {
    let dt = time.timestep().as_secs_f32();
    TimestepMode::Fixed { dt, substeps }
}

fn follow_tick_rate(time: Res<Time<Fixed>>, mut mode: ResMut<TimestepMode>) {
    let substeps = match *mode {
        TimestepMode::Fixed { substeps, .. } => substeps,
        _ => 1,
    };
    mode.set_if_neq(one_step(&time, substeps));
}
