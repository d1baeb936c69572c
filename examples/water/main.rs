//! Water of every kind, and ways to be on it and in it: `cargo run --example water -- --scene beach --tier high`.

mod afloat;
mod archipelago;
mod boat;
mod coast;
mod dam;
mod dig;
mod helm;
mod inland;
mod lava;
mod mill;
mod open_sea;
mod sailing;
mod sinking;
mod streams;
mod swimmer;
mod toon;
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
    ("floating", afloat::floating),
    ("underwater", afloat::underwater),
    ("waterline", afloat::waterline),
    ("boat", boat::boat),
    ("split-screen", boat::split_screen),
    ("gale", open_sea::gale),
    ("swell", open_sea::swell),
    ("archipelago", archipelago::build),
    ("toon", toon::build),
    ("sailing", sailing::build),
    ("sinking", sinking::build),
    ("dam", dam::build),
    ("rapids", streams::rapids),
    ("waterfall", streams::waterfall),
    ("mill", mill::build),
];

pub(crate) const EXAMPLE: Example = Example {
    name: "water",
    scenes: SCENES,
    settings: None,
    plugin: |app| {
        _ = app.add_plugins((
            swimmer::plugin,
            boat::plugin,
            afloat::plugin,
            open_sea::plugin,
            archipelago::plugin,
            toon::plugin,
            helm::plugin,
            sailing::plugin,
            sinking::plugin,
            dam::plugin,
            dig::plugin,
        ))
    },
};

fn main() -> ExitCode {
    EXAMPLE.run()
}
