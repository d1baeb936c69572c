//! A circuit as a graph in Graphviz's DOT language.

use bevy::prelude::*;

use super::label;
use crate::{members::Members, network::Network};

/// The circuit on `root` as a Graphviz graph, with the value on each wire.
///
/// It has the elements at and under `root`, and both ends of every wire there.
pub fn graphviz(world: &World, root: Entity) -> String {
    let members = Members::of(world, root);
    let (nodes, network) = (members.nodes(world), world.get_resource::<Network>());
    let boxes = (nodes.iter().enumerate()).map(|(index, &entity)| {
        format!(
            "    n{index} [label=\"{}\"];\n",
            as_text(&path_under(world, root, entity))
        )
    });
    let arrows = members.wires(world).filter_map(|wire| {
        let (from, to) = (
            nodes.get_index_of(&wire.from)?,
            nodes.get_index_of(&wire.to)?,
        );
        let value = network.map_or(0.0, |network| network.output(wire.from, &wire.output));
        let (output, input) = (as_text(&wire.output), as_text(&wire.input));
        Some(format!(
            "    n{from} -> n{to} [label=\"{output} → {input}\\n{value}\"];\n"
        ))
    });
    let body: String = boxes.chain(arrows).collect();
    format!("digraph circuit {{\n    rankdir=LR;\n    node [shape=box];\n{body}}}\n")
}

/// With the `Name`s on the way down, which tell the uses of a sub-circuit apart.
fn path_under(world: &World, root: Entity, entity: Entity) -> String {
    let above = bevy_sluice_core::lineage(world, entity)
        .take_while(|&member| member != root)
        .skip(1);
    let names = above.filter_map(|ancestor| world.get::<Name>(ancestor));
    names.fold(label(world, entity), |path, name| format!("{name}/{path}"))
}

/// Within quotes Graphviz still acts on backslashes and HTML entities.
fn as_text(name: &str) -> String {
    // Older releases refuse a string over 16 KiB, and no longer name could be read in a box.
    const MOST_CHARACTERS: usize = 1000;
    let mut text = String::new();
    for character in name.chars().take(MOST_CHARACTERS) {
        match character {
            '"' | '\\' => text.extend(['\\', character]),
            '&' => text.push_str("&amp;"),
            '\n' => text.push_str("\\n"),
            _ if character.is_control() => text.push(char::REPLACEMENT_CHARACTER),
            _ => text.push(character),
        }
    }
    text
}
