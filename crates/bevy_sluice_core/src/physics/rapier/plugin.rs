//! Brings Rapier, unless the game has its own.
//!
//! A game may add Rapier after these plugins. So ours begins as resources alone, and gets its systems at start-up.

use std::{any::TypeId, marker::PhantomData};

use bevy::{
    ecs::{
        change_detection::Tick,
        schedule::ScheduleConfigs,
        system::{ScheduleSystem, SystemParam, SystemParamItem},
    },
    prelude::*,
};
use bevy_rapier3d::{plugin::RapierContextInitialization, prelude::*};

use crate::{
    SluiceAppExt, SluiceCorePlugin,
    physics::{EngineKind, RequestsIgnored, chosen_engine},
};

/// Adds Rapier, stepping once per tick in [`SluiceSystems::Physics`](crate::SluiceSystems::Physics), with `Hooks` as its hooks.
///
/// It takes the place of the one in `SluicePlugins`, and gives way to a `RapierPhysicsPlugin` of the game's.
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
        match chosen_engine(app) {
            Some(EngineKind::Rapier) => add_rapier::<Hooks>(app),
            _ => error!(
                "`RapierTickPlugin` does nothing, because the plugins run on Avian in this app"
            ),
        }
    }

    fn is_unique(&self) -> bool {
        false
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

/// Whether Rapier has been added so far. Its plugin is generic, so it is known by a resource that it always adds.
pub fn has_rapier(app: &App) -> bool {
    app.world()
        .contains_resource::<Messages<ContactForceEvent>>()
}

/// For an app that runs on Avian. A Rapier of the game's own moves its bodies, and needs no warning.
#[cfg(feature = "avian")]
pub(in crate::physics) fn warn_of_strays(app: &mut App) {
    crate::physics::choice::warn_without::<RigidBody, TimestepMode>(
        app,
        "a body of Rapier's does not move, because bevy_sluice has chosen Avian: use Avian's `RigidBody` and `Collider`",
    );
}

#[derive(Resource)]
struct RequestedRapier(fn(&mut App));

/// The Rapier that we have added.
#[derive(Resource)]
pub(super) struct OwnRapier {
    /// Makes the system that steps it, with its hooks.
    pub step: fn() -> ScheduleConfigs<ScheduleSystem>,
    /// When we set the `TimestepMode`, which tells it from one that the game has set since.
    pub mode_set: Option<Tick>,
}

/// Makes our `RapierPhysicsPlugin` a type that no game adds, since Bevy refuses a plugin twice.
#[derive(SystemParam)]
struct Placeholder;

impl BevyPhysicsHooks for Placeholder {}

/// Adds Rapier if a plugin has asked for it and the app has none.
pub(crate) fn finish(app: &mut App) {
    if let Some(RequestedRapier(add)) = app.world_mut().remove_resource()
        && !has_rapier(app)
        && !app.world().contains_resource::<RequestsIgnored>()
    {
        add(app);
    }
}

fn add_rapier<Hooks>(app: &mut App)
where
    Hooks: 'static + BevyPhysicsHooks,
    for<'w, 's> SystemParamItem<'w, 's, Hooks>: BevyPhysicsHooks,
{
    let step: fn() -> _ = || RapierPhysicsPlugin::<Hooks>::get_systems(PhysicsSet::StepSimulation);
    if let Some(mut own) = app.world_mut().get_resource_mut::<OwnRapier>() {
        own.step = step;
    }
    if has_rapier(app) {
        return;
    }

    let (tick, mode) = (app.tick_schedule(), one_step(app.world().resource(), 1));
    let chosen = app
        .world_mut()
        .remove_resource::<RapierContextInitialization>();
    // Rapier inserts its messages without registering them, so they would never be cleared.
    app.add_message::<CollisionEvent>()
        .add_message::<ContactForceEvent>()
        .add_message::<MassModifiedEvent>()
        .insert_resource(mode)
        .add_plugins(
            RapierPhysicsPlugin::<Placeholder>::default()
                .in_schedule(tick)
                .with_default_system_setup(false),
        );

    let world = app.world_mut();
    // A later plugin of the game's would find this default, and drop its own settings.
    world.remove_resource::<RapierContextInitialization>();
    chosen
        .into_iter()
        .for_each(|chosen| world.insert_resource(chosen));
    let mode_set = mode_changed(world);
    world.insert_resource(OwnRapier { step, mode_set });
    world.increment_change_tick();
}

pub(super) fn mode_changed(world: &World) -> Option<Tick> {
    world
        .get_resource_ref::<TimestepMode>()
        .map(|mode| mode.last_changed())
}

pub(super) fn one_step(time: &Time<Fixed>, substeps: usize) -> TimestepMode {
    let dt = time.timestep().as_secs_f32();
    TimestepMode::Fixed { dt, substeps }
}
