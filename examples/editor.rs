//! The editor over the harbour. Rewire the lock while you play it, and save with Ctrl+S. F1 closes and opens the editor.
//!
//! A game needs only `bevy_sluice::editor::EditorPlugin`, which the examples' shared library adds.

#[path = "harbour/main.rs"]
#[expect(dead_code, reason = "the harbour has a `main` of its own")]
mod harbour;

use std::process::ExitCode;

use bevy::prelude::*;
use bevy_sluice::editor::Editor;
use sluice_examples::Example;

fn main() -> ExitCode {
    Example {
        name: "editor",
        scenes: &[
            ("circuit", |world| open(world, "harbour/lock.circuit.ron")),
            ("settings", |world| open(world, "sluice.ron")),
        ],
        ..harbour::EXAMPLE
    }
    .run()
}

fn open(world: &mut World, file: &str) {
    harbour::play(world);
    world.resource_mut::<Editor>().open_file(file);
}
