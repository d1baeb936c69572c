//! All four plugins in one small game, whose logic is `assets/harbour.circuit.ron`.
//!
//! Pull the lever and the lock fills and lets a boat out. A crate comes ashore dripping, and another slips on its trail. Oil
//! sends you skidding onto a plate, which stains a wall. Then swim, and stay for dusk.
//!
//! The Rust here is the scenery, the player and the camera. A capture, and the scene `tour`, play by a script.

pub(crate) mod cargo;
pub(crate) mod controls;
pub(crate) mod dusk;
pub(crate) mod lock;
pub(crate) mod player;
pub(crate) mod saves;
pub(crate) mod setting;
pub(crate) mod tour;
pub(crate) mod trap;

use std::process::ExitCode;

use bevy::prelude::*;
use bevy_sluice::{editor::Editor, prelude::*};
use sluice_examples::Example;

/// The quay's top, over the sea's level of 0.
pub(crate) const QUAY: f32 = 2.6;

fn main() -> ExitCode {
    Example {
        name: "harbour",
        scenes: &[("harbour", play), ("tour", watch), ("options", tune)],
        settings: Some("sluice.ron"),
        plugin,
    }
    .run()
}

pub(crate) fn play(world: &mut World) {
    build(world);
    if world.query::<&Window>().iter(world).next().is_some() {
        controls::start(world);
    } else {
        tour::start(world);
    }
}

fn watch(world: &mut World) {
    build(world);
    tour::start(world);
}

fn tune(world: &mut World) {
    play(world);
    world.resource_mut::<Editor>().open_file("sluice.ron");
}

fn build(world: &mut World) {
    let file = world.resource::<AssetServer>().load("harbour.circuit.ron");
    let level = (Name::new("harbour"), CircuitSource(file));
    let level = world
        .spawn((level, Transform::default(), Visibility::default()))
        .id();
    setting::build(world);
    lock::build(world, level);
    cargo::build(world, level);
    trap::build(world, level);
    dusk::build(world, level);
    player::build(world);
}

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins((
        cargo::plugin,
        controls::plugin,
        dusk::plugin,
        lock::plugin,
        player::plugin,
        saves::plugin,
        tour::plugin,
    ));
}
