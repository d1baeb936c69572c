//! All four plugins in one small game, whose logic is `assets/harbour.circuit.ron`.
//!
//! The beacon on the reef needs paint before a storm. Work the lock, load the paint, take the launch out into rising
//! weather, shoot the paint at the beacon, and come home in the rain.
//!
//! The Rust here is the scenery, the player, the boat and the camera. A capture, and the scene `tour`, play by a script.

mod beacon;
mod cargo;
mod controls;
mod errands;
mod launch;
mod lock;
mod player;
mod saves;
mod setting;
mod tour;
mod town;
mod trap;
mod weather;

use std::process::ExitCode;

use bevy::prelude::*;
use bevy_sluice::{editor::Editor, prelude::*};
use sluice_examples::{Example, Played};

/// The quay's top, over the sea's level of 0.
pub(crate) const QUAY: f32 = 2.6;

pub(crate) const EXAMPLE: Example = Example {
    name: "harbour",
    scenes: &[("harbour", play), ("tour", watch), ("options", tune)],
    settings: Some("sluice.ron"),
    plugin,
};

fn main() -> ExitCode {
    EXAMPLE.run()
}

pub(crate) fn play(world: &mut World) {
    build(world);
    if world.contains_resource::<Played>() {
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
    town::build(world, level);
    weather::build(world);
    beacon::build(world, level);
    launch::build(world, level);
    player::build(world);
}

fn plugin(app: &mut App) {
    app.add_plugins((
        cargo::plugin,
        controls::plugin,
        beacon::plugin,
        errands::plugin,
        launch::plugin,
        weather::plugin,
        player::plugin,
        saves::plugin,
        tour::plugin,
    ));
}
