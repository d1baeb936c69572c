//! Follows `extends`.

use std::collections::{BTreeMap, BTreeSet};

use bevy_sluice_core::file::Problem;

use super::entry::Entry;
use crate::model::Definition;

/// The most names of a cycle that an error shows.
const MAX_SHOWN: usize = 20;

type Definitions = BTreeMap<String, Definition>;

/// Each chain is walked once and without recursion, however long it is.
pub(super) fn definitions(
    entries: &BTreeMap<String, Entry>,
    built_in: &Definitions,
) -> Result<Definitions, Problem> {
    let mut done = Definitions::new();
    for start in entries.keys() {
        let (mut chain, mut seen) = (Vec::new(), BTreeSet::new());
        let mut next = start;
        let mut base = loop {
            if let Some(definition) = done.get(next) {
                break definition.clone();
            }
            if !seen.insert(next) {
                return Err(cycle(&chain, next));
            }
            chain.push(next);
            // A surface that has a built-in one's name starts from that, unless it extends another.
            let parent = entries[next].extends.as_ref().unwrap_or(next);
            match built_in
                .get(parent)
                .filter(|_| parent == next || !entries.contains_key(parent))
            {
                Some(definition) => break definition.clone(),
                None if entries[next].extends.is_none() => break Definition::default(),
                None if entries.contains_key(parent) => next = parent,
                None => {
                    let known = entries
                        .keys()
                        .filter(|&name| name != next)
                        .chain(built_in.keys());
                    return Err(
                        Problem::unknown("surface", parent, known.map(String::as_str))
                            .within("extends")
                            .within(next.as_str()),
                    );
                }
            }
        };
        for name in chain.into_iter().rev() {
            base = entries[name]
                .over(&base)
                .map_err(|problem| problem.within(name.as_str()))?;
            done.insert(name.clone(), base.clone());
        }
    }
    Ok(done)
}

fn cycle(chain: &[&String], again: &String) -> Problem {
    let mut names: Vec<&str> = chain
        .iter()
        .skip_while(|&&name| name != again)
        .map(|name| name.as_str())
        .collect();
    if names.len() > MAX_SHOWN {
        names.splice(MAX_SHOWN.., ["..."]);
    }
    Problem::new(format!(
        "`extends` goes round in a cycle: {} -> {again}",
        names.join(" -> ")
    ))
    .within("extends")
    .within(again.as_str())
}
