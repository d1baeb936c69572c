//! All four plugins in one scene, tuned live from `assets/sluice.ron`.
//!
//! A ship rides the sea. On the quay, crates stand on ramps of ice, wood and rubber. The one on ice
//! slides onto a plate, which by `assets/harbour.circuit.ron` lights the lamp, opens the gun port and
//! fires the cannon. Blood runs down the warehouse wall. Every ten seconds it starts again.

mod ramps;
mod setting;
mod trap;
mod wall;

use std::process::ExitCode;

use bevy::prelude::*;
use bevy_sluice::prelude::*;
use sluice_examples::Example;

/// The quay's top, over the sea's level of 0.
const QUAY: f32 = 1.5;

const ROUND_TICKS: u64 = 600;

fn main() -> ExitCode {
    Example {
        name: "harbour",
        scenes: &[("harbour", build)],
        settings: Some("sluice.ron"),
        plugin,
    }
    .run()
}

fn build(world: &mut World) {
    setting::build(world);
    wall::build(world);
    ramps::build(world);
    trap::build(world);
}

fn plugin(app: &mut App) {
    let round_starts = |tick: Res<SluiceTick>| tick.0.is_multiple_of(ROUND_TICKS);
    app.add_plugins(trap::plugin).add_systems(
        FixedUpdate,
        (wall::bleed, ramps::reset_crates.run_if(round_starts)).before(SluiceSystems::Sense),
    );
}
