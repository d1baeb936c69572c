//! Grip and bounce on Rapier: `cargo run --example materials -- --scene bounce`.
//!
//! Edit `assets/example.surfaces.ron` while it runs. Each scene starts over every few seconds.

mod bounce;
mod conveyor;
mod props;
mod ramps;
mod terrain;

use std::process::ExitCode;

use bevy::prelude::*;
use bevy_sluice::prelude::*;
use sluice_examples::Example;

pub(crate) const EXAMPLE: Example = Example {
    name: "materials",
    scenes: &[
        ("ramps", ramps::build),
        ("bounce", bounce::build),
        ("terrain", terrain::build),
        ("conveyor", conveyor::build),
    ],
    settings: None,
    plugin,
};

fn main() -> ExitCode {
    EXAMPLE.run()
}

fn plugin(app: &mut App) {
    app.add_plugins((
        props::plugin,
        ramps::plugin,
        bounce::plugin,
        terrain::plugin,
        conveyor::plugin,
    ))
    .add_systems(
        Startup,
        |mut commands: Commands, assets: Res<AssetServer>| {
            commands.spawn(SurfaceSource(assets.load("example.surfaces.ron")));
        },
    );
}
