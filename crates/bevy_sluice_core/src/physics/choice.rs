//! Which physics engine the plugins run on.

use bevy::prelude::*;

/// A physics engine, whether it is compiled in or not.
#[derive(Resource, Clone, Copy, Debug, PartialEq, Eq)]
pub enum EngineKind {
    /// `bevy_rapier3d`.
    Rapier,
    /// `avian3d`.
    Avian,
}

/// What a plugin adds for one engine.
pub type BackEnd = (EngineKind, fn(&mut App));

/// The engine of this app, once the core plugin has been added. It is `None` if none is compiled in.
pub fn chosen_engine(app: &App) -> Option<EngineKind> {
    app.world().get_resource().copied()
}

/// Adds the back end for this app's engine, and says whether `plugin` has been compiled with it.
pub fn add_back_end(app: &mut App, plugin: &str, back_ends: &[BackEnd]) -> bool {
    let chosen = chosen_engine(app);
    if let Some((_, add)) = back_ends.iter().find(|(kind, _)| Some(*kind) == chosen) {
        add(app);
        return true;
    }
    let feature = if chosen == Some(EngineKind::Avian) {
        "avian"
    } else {
        "rapier"
    };
    error!("{plugin} does nothing with rigid bodies: turn on its cargo feature `{feature}`");
    false
}

/// Leaves it to the app whether it has an engine, whatever plugins ask for.
pub fn ignore_requests(app: &mut App) {
    app.insert_resource(RequestsIgnored);
}

#[derive(Resource)]
pub(crate) struct RequestsIgnored;

/// Avian is chosen if the game says so, if it has added Avian already, or if there is no Rapier.
pub(crate) fn build(_app: &mut App) {
    #[cfg(feature = "avian")]
    if chosen_engine(_app).is_some()
        || super::avian::has_avian(_app)
        || cfg!(not(feature = "rapier"))
    {
        super::avian::build(_app.insert_resource(EngineKind::Avian));
        #[cfg(feature = "rapier")]
        super::rapier::warn_of_strays(_app);
    }
    #[cfg(feature = "rapier")]
    if chosen_engine(_app).is_none() {
        super::rapier::build(_app.insert_resource(EngineKind::Rapier));
        #[cfg(feature = "avian")]
        super::avian::warn_of_strays(_app);
    }
}

/// Warns once when a `Body` is added to an app that lacks `Engine`, a resource of the engine that would move it.
#[cfg(all(feature = "rapier", feature = "avian"))]
pub(super) fn warn_without<Body: Component, Engine: Resource>(
    app: &mut App,
    warning: &'static str,
) {
    app.add_observer(
        move |_: On<Add, Body>, engine: Option<Res<Engine>>, mut is_told: Local<bool>| {
            if engine.is_none() && !std::mem::replace(&mut *is_told, true) {
                warn!("{warning}");
            }
        },
    );
}

pub(crate) fn finish(_app: &mut App) {
    #[cfg(feature = "avian")]
    super::avian::finish(_app);
    #[cfg(feature = "rapier")]
    super::rapier::finish(_app);
}
