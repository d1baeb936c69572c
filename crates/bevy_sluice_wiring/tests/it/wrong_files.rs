//! Whatever a file holds, the answer is a circuit or an error with a position.

use bevy::prelude::*;
use bevy_sluice_core::{
    file::{Document, RonAsset},
    testing::*,
};
use bevy_sluice_wiring::*;
use proptest::{collection::vec, prelude::*, sample::Index};

use crate::*;

const FILE: &str = include_str!("../fixtures/v1.circuit.ron");
const PART: &str = include_str!("../fixtures/v1-part.circuit.ron");
const SAVE: &str = include_str!("../fixtures/v1.save.ron");

const STRAYS: &[&str] = &[
    "",
    "",
    "(",
    ")",
    "[",
    "}",
    ",",
    ":",
    "\"",
    ".",
    "/",
    "\\",
    "é",
    "\0",
    "-1",
    "0",
    "1e39",
    "4294967295",
    "NaN",
    "/*",
    "r#",
    "Some(",
    "part",
    "scale",
    "a",
];

/// Where, and either a stray piece or another word of the file to put there.
pub type Mutation = (Index, Index, bool);

pub fn mutate(text: &str, mutations: Vec<Mutation>) -> String {
    let mut pieces: Vec<&str> = Vec::new();
    for piece in text.split_inclusive(|c: char| !c.is_alphanumeric()) {
        let (word, mark) = piece.split_at(piece.len() - 1);
        pieces.extend(
            [word, mark]
                .into_iter()
                .filter(|piece| !piece.trim().is_empty()),
        );
    }
    for (place, other, is_stray) in mutations {
        let sort = |piece: &str| {
            (
                piece.starts_with(char::is_alphanumeric),
                piece.parse::<f32>().is_ok(),
            )
        };
        let place = place.index(pieces.len());
        let alike: Vec<&str> = pieces
            .iter()
            .copied()
            .filter(|piece| sort(piece) == sort(pieces[place]))
            .collect();
        let choices = if is_stray { STRAYS } else { &alike };
        pieces[place] = choices[other.index(choices.len())];
    }
    pieces.concat()
}

pub fn mutations() -> impl Strategy<Value = Vec<Mutation>> {
    vec(any::<Mutation>(), 1..3)
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn a_mutated_file_is_read_or_refused_with_a_position(mutations in mutations()) {
        let read = Document::new("a", mutate(FILE, mutations).as_bytes()).and_then(CircuitFile::read);
        prop_assert!(read.err().is_none_or(|error| error.position().is_some()));
    }
}

proptest! {
    #![proptest_config(seeded(250))]

    #[test]
    fn a_mutated_pair_of_files_runs_or_is_refused_with_a_position(mutations in mutations(), is_outer: bool) {
        let files = if is_outer { [mutate(FILE, mutations), PART.into()] } else { [FILE.into(), mutate(PART, mutations)] };
        let (mut app, _folder) = app_with_files(&[("a", &files[0]), ("v1-part", &files[1])]);
        let root = level(&mut app, &[]);
        run_ticks(&mut app, 3);
        let is_refused = app.world().resource::<FileErrors>().0.iter().any(|error| error.position().is_some());
        prop_assert_ne!(app.world().get::<Circuit>(root).is_some(), is_refused);
    }

    #[test]
    fn a_mutated_save_runs_or_is_refused_with_a_position(mutations in mutations()) {
        match SavedCircuit::from_ron("slot", mutate(SAVE, mutations).as_bytes()) {
            Err(error) => prop_assert!(error.position().is_some()),
            Ok(save) => {
                let mut app = app(WiringPlugin);
                let root = app.world_mut().spawn(save).id();
                run_ticks(&mut app, 3);
                prop_assert!(app.world().get::<Children>(root).is_some());
            }
        }
    }
}

#[test]
fn a_formula_nested_100_000_deep_is_refused_and_one_at_the_limit_loads() {
    let nested = |depth: usize| {
        format!(
            r#"(elements: {{"deep": (outputs: {{"out": {}Constant(1){}}})}})"#,
            "Latch(set: ".repeat(depth - 1),
            ")".repeat(depth - 1)
        )
    };
    for (depth, is_refused) in [(100, false), (101, true), (124, true), (100_000, true)] {
        let (mut app, _folder) = app_with_files(&[("a", nested(depth))]);
        level(&mut app, &[]);
        assert_eq!(
            errors(&app)
                .iter()
                .filter(|error| error.contains("deeper than the limit"))
                .count(),
            usize::from(is_refused),
            "{depth}"
        );
    }
}

#[test]
fn a_number_out_of_range_is_named_at_its_place() {
    for (right, wrong, cause) in [
        ("ticks: 9", "ticks: 1000001", "`ticks` is 1000001"),
        ("speed: 45", "speed: 0", "`speed` is 0"),
        (
            "cooldown: 30",
            "cooldown: -1",
            "whole number|out of range|integer",
        ),
    ] {
        let text = FILE.replace(right, wrong);
        let error = Document::new("a", text.as_bytes())
            .and_then(CircuitFile::read)
            .err()
            .unwrap();
        let line = text.lines().position(|line| line.contains(wrong)).unwrap() + 1;
        assert!(
            cause.split('|').any(|cause| error.cause().contains(cause))
                && error.position().unwrap().0 == line,
            "{error}"
        );
    }
}
