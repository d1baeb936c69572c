//! All four plugins in one small game, whose logic is `assets/harbour.circuit.ron`.
//!
//! Pull the lever and the lock fills and lets a boat out. A crate comes ashore dripping, and another slips on its trail. Oil
//! sends you skidding onto a plate, which stains a wall. Then swim, and stay for dusk.
//!
//! The Rust here is the scenery, the player and the camera. A capture, and the scene `tour`, play by a script.

mod cargo;
mod controls;
mod dusk;
mod lock;
mod player;
mod saves;
mod setting;
mod tour;
mod trap;

use std::process::ExitCode;

use bevy::prelude::*;
use bevy_sluice::prelude::*;
use sluice_examples::{Example, OptionsPanel};

/// The quay's top, over the sea's level of 0.
const QUAY: f32 = 2.6;

fn main() -> ExitCode {
    Example {
        name: "harbour",
        scenes: &[("harbour", play), ("tour", watch), ("options", tune)],
        settings: Some("sluice.ron"),
        plugin,
    }
    .run()
}

fn play(world: &mut World) {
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
    OptionsPanel::toggle(world);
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

fn plugin(app: &mut App) {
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
