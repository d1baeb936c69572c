//! Thirteen kinds of water, one to a scene: `cargo run --example water -- --scene beach --tier high`.

mod coast;
mod inland;
mod lava;
mod swimmer;
mod town;

use std::process::ExitCode;

use sluice_examples::{Example, Scene};

const SCENES: &[Scene] = &[
    ("noon", coast::noon),
    ("sunset", coast::sunset),
    ("night", coast::night),
    ("storm", coast::storm),
    ("beach", coast::beach),
    ("dock", coast::dock),
    ("lake", inland::lake),
    ("river", inland::river),
    ("canal", town::canal),
    ("pool", town::pool),
    ("two-levels", town::two_levels),
    ("swimmer", swimmer::build),
    ("lava", lava::build),
];

fn main() -> ExitCode {
    Example {
        name: "water",
        scenes: SCENES,
        settings: None,
        plugin: swimmer::plugin,
    }
    .run()
}
