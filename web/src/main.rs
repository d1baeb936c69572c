//! The example scenes as one program, so that a browser downloads Bevy once. `scripts/web` builds it.

#[path = "../../examples/harbour/main.rs"]
#[expect(dead_code, reason = "each example has a `main` of its own")]
mod harbour;
#[path = "../../examples/materials/main.rs"]
#[expect(dead_code, reason = "each example has a `main` of its own")]
mod materials;
#[path = "../../examples/water/main.rs"]
#[expect(dead_code, reason = "each example has a `main` of its own")]
mod water;
#[path = "../../examples/wetmap/main.rs"]
#[expect(dead_code, reason = "each example has a `main` of its own")]
mod wetmap;
#[path = "../../examples/wiring/main.rs"]
#[expect(dead_code, reason = "each example has a `main` of its own")]
mod wiring;

mod page;
mod still;

use bevy::prelude::*;
use bevy_sluice::prelude::*;
use clap::Parser;
use sluice_examples::{Example, Flags};
use wasm_bindgen::prelude::wasm_bindgen;

const EXAMPLES: [Example; 5] = [
    harbour::EXAMPLE,
    water::EXAMPLE,
    wetmap::EXAMPLE,
    materials::EXAMPLE,
    wiring::EXAMPLE,
];

/// Every scene, as `example/scene`.
#[wasm_bindgen]
pub fn scenes() -> Vec<String> {
    let scenes_of = |example: &Example| {
        let name = example.name;
        (example.scenes.iter()).map(move |(scene, _)| format!("{name}/{scene}"))
    };
    EXAMPLES.iter().flat_map(scenes_of).collect()
}

/// Starts an example. The arguments are its name and then its flags, as on a command line.
#[wasm_bindgen]
pub fn play(arguments: Vec<String>) -> Result<(), String> {
    let flags = Flags::try_parse_from(&arguments).map_err(|error| error.to_string())?;
    let name = arguments.first().map_or("", String::as_str);
    let example = EXAMPLES.iter().find(|example| example.name == name);
    let example = example.ok_or_else(|| format!("there is no example `{name}`"))?;
    let window = Window {
        canvas: Some("#scene".to_owned()),
        fit_canvas_to_parent: true,
        ..default()
    };
    let mut app = example.in_window(&flags, SluicePlugins::default(), window)?;
    app.add_plugins(page::plugin);
    if flags.capture.is_some() {
        app.add_plugins(still::plugin);
    }
    app.run();
    Ok(())
}

/// The page calls [`play`] once it knows which scene is wanted.
fn main() {}
