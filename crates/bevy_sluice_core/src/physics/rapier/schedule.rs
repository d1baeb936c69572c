//! Puts the plugins' stages round Rapier's step, in whichever schedule that is.

use bevy::{prelude::*, transform::systems::mark_dirty_trees};
use bevy_rapier3d::{
    plugin::{
        RapierBevyComponentApply, RapierContextInitialization, RapierTransformPropagateSet,
        context::SimulationToRenderTime,
    },
    prelude::*,
};

use super::{
    arrivals,
    bodies::{OwnForces, take_back_forces},
    context::forget_despawned,
    plugin::{OwnRapier, mode_changed, one_step},
    restart::{Restart, restart},
};
use crate::{
    InterpolationSystems, SluiceSystems, TickStage,
    hierarchy::propagate,
    physics::{
        PhysicsEditSystems, PhysicsStage, PhysicsStep, RequestsIgnored,
        stages::{FindEngine, check_schedule, note_intake, place_stage_systems, schedule_with},
    },
    tick,
};

/// Where Rapier's own state is readied for a step.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Prepare;

/// Our Rapier's own systems and the propagation after them, which are skipped while it has nothing to simulate.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Stepping;

pub(super) fn build(app: &mut App) {
    app.init_resource::<OwnForces>()
        .init_resource::<Restart>()
        .add_systems(FindEngine, place_stages);
}

fn place_stages(world: &mut World) {
    let (tick, games) = (
        tick::schedule(world),
        schedule_with(world, PhysicsSet::StepSimulation),
    );
    let own = world.remove_resource::<OwnRapier>();
    let Some(label) = games.or(own.as_ref().map(|_| tick)) else {
        if world.contains_resource::<RequestsIgnored>() {
            warn!(
                "there is no physics engine, so nothing falls, floats or is touched: add `RapierPhysicsPlugin`, or do not disable `SluiceRapierPlugin`"
            );
        }
        return;
    };
    let is_mode_ours = own
        .as_ref()
        .is_some_and(|own| games.is_none() || own.mode_set == mode_changed(world));
    if own.is_some() {
        spawn_one_context(world);
    }
    check_schedule(
        world,
        "Rapier",
        label,
        label == tick,
        "RapierPhysicsPlugin::<MaterialHooks>::default().in_schedule",
    );
    if label != tick && is_mode_ours {
        world.insert_resource(TimestepMode::default());
    }

    let mut schedules = world.resource_mut::<Schedules>();
    schedules.add_systems(Last, reassert_markers);
    let schedule = schedules.entry(label);
    if let Some(own) = own.filter(|_| games.is_none()) {
        add_rapiers_systems(schedule, &own);
    }

    let stages = || {
        use {PhysicsSet::*, PhysicsStage::*};
        (
            Prepare,
            PhysicsEditSystems,
            SyncBackend,
            Materials,
            Sensors,
            Forces,
            StepSimulation,
            Writeback,
            Results,
        )
    };
    schedule.add_systems((
        (drop_cloned_handles, measure_step).chain().in_set(Prepare),
        take_back_forces
            .after(PhysicsSet::StepSimulation)
            .before(PhysicsSet::Writeback)
            .in_set(SluiceSystems::Physics),
        note_intake
            .after(PhysicsSet::SyncBackend)
            .before(PhysicsStage::Materials)
            .in_set(SluiceSystems::Physics),
    ));
    if label == tick {
        schedule.configure_sets(stages().chain().in_set(SluiceSystems::Physics));
        join_tick(schedule, is_mode_ours);
    } else {
        schedule.configure_sets(
            stages()
                .chain()
                .before(InterpolationSystems)
                .before(TransformSystems::Propagate),
        );
    }
    place_stage_systems(world, label);
}

/// Each `RapierPhysicsPlugin` would spawn a default context, and Rapier takes no body while there are two.
fn spawn_one_context(world: &mut World) {
    let chosen = world
        .remove_resource::<RapierContextInitialization>()
        .unwrap_or_default();
    // Rapier's own system for this is private.
    if let RapierContextInitialization::InitializeDefaultRapierContext {
        integration_parameters,
        rapier_configuration,
    } = chosen
    {
        let mut simulation = RapierContextSimulation::default();
        simulation.integration_parameters = integration_parameters;
        world.spawn((
            Name::new("Rapier Context"),
            simulation,
            rapier_configuration,
            DefaultRapierContext,
        ));
    }
    world.insert_resource(RapierContextInitialization::NoAutomaticRapierContext);
}

fn add_rapiers_systems(schedule: &mut Schedule, own: &OwnRapier) {
    let systems = RapierPhysicsPlugin::<NoUserData>::get_systems;
    schedule
        .configure_sets(
            (RapierTransformPropagateSet, RapierBevyComponentApply).in_set(PhysicsSet::SyncBackend),
        )
        .add_systems(
            (
                systems(PhysicsSet::SyncBackend),
                (own.step)(),
                systems(PhysicsSet::Writeback),
            )
                .in_set(Stepping),
        )
        .configure_sets(Stepping.run_if(has_work));
}

/// The step after the last collider has gone still reports the end of its collisions.
fn has_work(
    things: Query<
        (),
        Or<(
            With<RigidBody>,
            With<Collider>,
            With<KinematicCharacterController>,
        )>,
    >,
    contexts: Query<(&RapierRigidBodySet, &RapierContextColliders)>,
    mut had_work: Local<bool>,
) -> bool {
    let is_any = !things.is_empty()
        || contexts.iter().any(|(bodies, colliders)| {
            !bodies.bodies.is_empty() || !colliders.colliders.is_empty()
        });
    std::mem::replace(&mut *had_work, is_any) || is_any
}

fn join_tick(schedule: &mut Schedule, is_mode_ours: bool) {
    let is_restarting = |restart: Res<Restart>| restart.0.is_some();
    schedule
        // A rollback schedule refuses systems that have no order, and some of Rapier's have none.
        .configure_sets((
            PhysicsSet::SyncBackend.ambiguous_with(PhysicsSet::SyncBackend),
            PhysicsSet::Writeback.ambiguous_with(PhysicsSet::Writeback),
        ))
        .add_systems((
            forget_despawned
                .run_if(any_component_removed::<RapierColliderHandle>)
                .in_set(TickStage::Removals),
            // Bevy marks moved trees once a frame, which leaves children stale between ticks.
            (
                restart.run_if(is_restarting),
                mark_dirty_trees.run_if(has_work),
            )
                .chain()
                .after(measure_step)
                .in_set(Prepare),
            propagate()
                .after(PhysicsSet::Writeback)
                .before(PhysicsStage::Results)
                .in_set(Stepping)
                .in_set(SluiceSystems::Physics),
        ));
    if is_mode_ours {
        schedule.add_systems(follow_tick_rate.before(measure_step).in_set(Prepare));
    }
    arrivals::add_systems(schedule);
}

/// Rapier undoes a marker that was removed, even if it is back by then, as it is after a rollback.
fn reassert_markers(
    mut sensors: (RemovedComponents<Sensor>, Query<&mut Sensor>),
    mut colliders: (
        RemovedComponents<ColliderDisabled>,
        Query<&mut ColliderDisabled>,
    ),
    mut bodies: (
        RemovedComponents<RigidBodyDisabled>,
        Query<&mut RigidBodyDisabled>,
    ),
) {
    fn reassert<C: Component<Mutability = bevy::ecs::component::Mutable>>(
        (removed, markers): &mut (RemovedComponents<C>, Query<&mut C>),
    ) {
        for entity in removed.read() {
            markers
                .get_mut(entity)
                .iter_mut()
                .for_each(DetectChangesMut::set_changed);
        }
    }
    reassert(&mut sensors);
    reassert(&mut colliders);
    reassert(&mut bodies);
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

fn follow_tick_rate(time: Res<Time<Fixed>>, mut mode: ResMut<TimestepMode>) {
    let substeps = match *mode {
        TimestepMode::Fixed { substeps, .. } => substeps,
        _ => 1,
    };
    mode.set_if_neq(one_step(&time, substeps));
}

/// Works out what Rapier is about to, since forces must know how long they act.
fn measure_step(
    mut step: ResMut<PhysicsStep>,
    mode: Res<TimestepMode>,
    time: Res<Time>,
    lags: Query<&SimulationToRenderTime>,
) {
    step.seconds = match *mode {
        TimestepMode::Fixed { dt, .. } => dt,
        TimestepMode::Variable {
            max_dt, time_scale, ..
        } => (time.delta_secs() * time_scale).min(max_dt),
        TimestepMode::Interpolated { dt, time_scale, .. } => {
            let due = lags.iter().next().map_or(0.0, |lag| lag.diff) + time.delta_secs();
            (due / dt).ceil().max(0.0) * dt * time_scale
        }
    };
}
