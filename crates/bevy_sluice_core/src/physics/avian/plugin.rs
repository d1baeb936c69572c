//! Brings Avian, unless the game has its own.
//!
//! A game may add Avian after these plugins, and Bevy refuses a plugin twice. So ours is added last of all.

use avian3d::prelude::*;
use bevy::prelude::*;
use bevy_transform_interpolation::TransformEasingPlugin;

use super::Avian;
use crate::{
    SluiceAppExt,
    physics::{EngineKind, RequestsIgnored, chosen_engine},
};

/// Why Avian is to be added.
#[derive(Resource, Clone, Copy, PartialEq)]
enum Wanted {
    ByAPlugin,
    ByTheApp,
}

/// Keeps the error about the wrong engine to one, since the core plugin is finished once for each of the others.
#[derive(Resource)]
struct Finished;

impl Avian {
    /// Has Avian added at start-up if nothing else has added it, so a plugin works alone.
    pub fn request(app: &mut App) {
        app.world_mut()
            .get_resource_or_insert_with(|| Wanted::ByAPlugin);
    }

    /// Does the same where requests are ignored.
    pub fn bring(app: &mut App) {
        app.insert_resource(Wanted::ByTheApp);
    }
}

pub(in crate::physics) fn has_avian(app: &App) -> bool {
    app.is_plugin_added::<PhysicsSchedulePlugin>()
}

/// For an app that runs on Rapier. If it has Avian too, [`finish`] has told it what is wrong.
#[cfg(feature = "rapier")]
pub(in crate::physics) fn warn_of_strays(app: &mut App) {
    crate::physics::choice::warn_without::<RigidBody, ContactGraph>(
        app,
        "a body of Avian's does not move, because bevy_sluice has chosen Rapier: write `SluicePlugins::default().with_avian()`",
    );
}

pub(in crate::physics) fn finish(app: &mut App) {
    if app.world().contains_resource::<Finished>() {
        return;
    }
    let world = app.insert_resource(Finished).world();
    let is_wanted = world.get_resource().is_some_and(|&wanted: &Wanted| {
        wanted == Wanted::ByTheApp || !world.contains_resource::<RequestsIgnored>()
    });
    match (
        chosen_engine(app) == Some(EngineKind::Avian),
        has_avian(app),
    ) {
        (true, false) if is_wanted => add_avian(app),
        (false, true) => error!(
            "Avian was added after bevy_sluice had chosen Rapier, so its bodies do not float and have no materials: write `SluicePlugins::default().with_avian()`"
        ),
        _ => {}
    }
}

fn add_avian(app: &mut App) {
    // Avian's plugins panic if any of their components has been used before them.
    let world = app.world();
    let used = [
        world.component_id::<Position>(),
        world.component_id::<Collider>(),
    ];
    if world
        .archetypes()
        .iter()
        .any(|archetype| used.iter().flatten().any(|&id| archetype.contains(id)))
    {
        return error!(
            "there is no physics, because bodies were spawned before the app started: spawn them in `Startup`, or first add `PhysicsPlugins::new(FixedUpdate)`"
        );
    }
    if world.contains_resource::<AssetServer>() {
        // Avian's feature `collider-from-mesh` reads them.
        app.init_asset_if_absent::<Mesh>();
    }
    let tick = app.tick_schedule();
    app.add_plugins(PhysicsPlugins::new(tick));
    // Bevy does not finish plugins that are added this late.
    ColliderTreePlugin::<Collider>::default().finish(app);
    NarrowPhasePlugin::<Collider>::default().finish(app);
    SolverPlugin::default().finish(app);
    SpatialQueryPlugin::new(tick).finish(app);
    if !app.is_plugin_added::<TransformEasingPlugin>() {
        app.add_plugins(TransformEasingPlugin);
    }
}
