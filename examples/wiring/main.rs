//! Circuits to play with: `cargo run --example wiring -- --scene lock`.
//!
//! Click levers, buttons, fighters and the floor. O shows the wires, P pauses the circuit and N steps it, F5 saves
//! and F9 loads, and G prints a Graphviz graph. Each scene is the file `assets/SCENE.circuit.ron`: edit it while it runs.

mod arena;
mod clicks;
mod counter;
mod keys;
mod lock;
mod props;
mod trap;

use std::process::ExitCode;

use sluice_examples::Example;

pub(crate) const EXAMPLE: Example = Example {
    name: "wiring",
    scenes: &[
        ("trap", trap::build),
        ("lock", lock::build),
        ("arena", arena::build),
        ("counter", counter::build),
    ],
    settings: None,
    plugin: |app| {
        _ = app.add_plugins((
            clicks::plugin,
            keys::plugin,
            props::plugin,
            trap::plugin,
            lock::plugin,
            arena::plugin,
        ))
    },
};

fn main() -> ExitCode {
    EXAMPLE.run()
}
