//! Circuits, through a real app.

mod effects;
mod files;
mod formulas;
mod sensors;
mod wires;

use bevy::{ecs::system::RunSystemOnce, prelude::*};
use bevy_sluice_core::testing::*;
use bevy_sluice_wiring::*;

/// Spawns an element whose one output is `out`.
fn element(app: &mut App, formula: impl Into<OutputFormula>) -> Entity {
    app.world_mut()
        .spawn(Wiring::default().with_output("out", formula))
        .id()
}

/// Spawns a circuit whose wires go from `out` to `in`.
fn connect(app: &mut App, ends: &[(Entity, Entity)]) -> Entity {
    app.world_mut()
        .spawn(Circuit::new(
            ends.iter()
                .map(|&(from, to)| Wire::new(from, "out", to, "in")),
        ))
        .id()
}

fn output(app: &mut App, element: Entity) -> f32 {
    app.world_mut()
        .run_system_once(move |signals: Signals| signals.output(element, "out"))
        .unwrap()
}

fn delivered(app: &mut App, element: Entity) -> f32 {
    app.world_mut()
        .run_system_once(move |signals: Signals| signals.input(element, "in"))
        .unwrap()
}

/// The element's `out` on each of the next ticks.
fn trace(app: &mut App, element: Entity, ticks: u32) -> Vec<f32> {
    let tick = |_| {
        run_ticks(app, 1);
        output(app, element)
    };
    (0..ticks).map(tick).collect()
}
