//! What the graph shows of each element and sub-circuit.

use std::collections::BTreeMap;

use bevy::asset::AssetPath;
use bevy_sluice_core::file::Step;
use bevy_sluice_wiring::{CircuitDocument, Effect, FireMode, OutputFormula};

use crate::widgets::path;

#[derive(Clone, Default)]
pub(super) struct Node {
    pub name: String,
    /// For a sub-circuit, the path of its file.
    pub file: Option<String>,
    pub inputs: Vec<String>,
    /// Each output, with its formula as text.
    pub outputs: Vec<(String, String)>,
    /// A line for each action.
    pub actions: Vec<String>,
}

/// A formula as its author typed it, or else as an expression.
pub(super) fn formula_text(
    circuit: &CircuitDocument,
    path: &[Step],
    formula: &OutputFormula,
) -> String {
    circuit
        .text()
        .string(path)
        .map_or_else(|| formula.to_string(), |typed| typed.into_owned())
}

pub(super) fn has_node(circuit: &CircuitDocument, name: &str) -> bool {
    ["elements", "circuits"]
        .iter()
        .any(|&map| circuit.text().get(&path![map, name]).is_some())
}

pub(super) fn keys(circuit: &CircuitDocument, path: &[Step]) -> Vec<String> {
    let key = |step| {
        if let Step::Key(name) = step {
            Some(name)
        } else {
            None
        }
    };
    circuit
        .text()
        .parts(path)
        .into_iter()
        .filter_map(key)
        .collect()
}

/// Each sub-circuit's name, and the path by which the game loads its file.
pub(super) fn sub_circuits(circuit: &CircuitDocument) -> Vec<(String, String)> {
    let own = AssetPath::try_parse(circuit.text().name()).unwrap_or_default();
    let folder = own.parent().unwrap_or_default();
    let with_file = |name: String| {
        let file = circuit
            .text()
            .string(&path!["circuits", &name, "file"])
            .unwrap_or_default()
            .replace('\\', "/");
        (
            name,
            folder
                .resolve(&AssetPath::from_path_buf(file.into()))
                .to_string(),
        )
    };
    keys(circuit, &path!["circuits"])
        .into_iter()
        .map(with_file)
        .collect()
}

pub(super) fn effect_name(effect: &Effect) -> String {
    match effect {
        Effect::Custom(name, ..) => name.clone(),
        _ => format!("{effect:?}")
            .split(|c: char| !c.is_alphanumeric())
            .next()
            .unwrap_or_default()
            .to_owned(),
    }
}

/// The nodes of these names. `inner` gives the file of a sub-circuit.
pub(super) fn nodes<'a>(
    circuit: &CircuitDocument,
    is_shown: impl Fn(&str) -> bool,
    inner: impl Fn(&str) -> Option<&'a CircuitDocument>,
) -> Vec<Node> {
    let mut nodes = BTreeMap::new();
    for (name, wiring) in circuit.elements().filter(|(name, _)| is_shown(name)) {
        let output = |output: String| {
            let path = path!["elements", name, "outputs", &output];
            let text = formula_text(circuit, &path, wiring.outputs.get(&output)?);
            Some((output, text))
        };
        let action = |(place, action): (usize, &bevy_sluice_wiring::Action)| {
            let when = formula_text(
                circuit,
                &path!["elements", name, "actions", place, "when"],
                &action.when,
            );
            let when = if action.threshold == 1.0 {
                when
            } else {
                format!("{when} >= {}", action.threshold)
            };
            let mut effects: Vec<_> = action.effects.iter().map(effect_name).collect();
            effects.dedup();
            let when = match action.fire {
                FireMode::While if when == "1" => "always".to_owned(),
                FireMode::Rising => format!("on {when}"),
                FireMode::Falling => format!("after {when}"),
                _ => format!("while {when}"),
            };
            format!("{}  {when}", effects.join(", "))
        };
        let node = Node {
            name: name.to_owned(),
            file: None,
            inputs: circuit
                .inputs_of(name)
                .into_iter()
                .map(str::to_owned)
                .collect(),
            outputs: keys(circuit, &path!["elements", name, "outputs"])
                .into_iter()
                .filter_map(output)
                .collect(),
            actions: wiring.actions.iter().enumerate().map(action).collect(),
        };
        nodes.insert(node.name.clone(), node);
    }
    for (name, file) in sub_circuits(circuit)
        .into_iter()
        .filter(|(name, _)| is_shown(name))
    {
        let ports = |field: &str| {
            inner(&file)
                .map(|inner| keys(inner, &path![field]))
                .unwrap_or_default()
        };
        let outputs = ports("outputs")
            .into_iter()
            .map(|port| (port, String::new()))
            .collect();
        nodes.insert(
            name.clone(),
            Node {
                name,
                inputs: ports("inputs"),
                outputs,
                actions: Vec::new(),
                file: Some(file),
            },
        );
    }
    // A wire into an input that nothing reads must be there to see, and to cut.
    for [from, to] in circuit.wires() {
        if let Some(node) = nodes
            .get_mut(to.0)
            .filter(|node| !node.inputs.iter().any(|input| input == to.1))
        {
            node.inputs.push(to.1.to_owned());
        }
        if let Some(node) = nodes
            .get_mut(from.0)
            .filter(|node| !node.outputs.iter().any(|output| output.0 == from.1))
        {
            node.outputs.push((from.1.to_owned(), String::new()));
        }
    }
    nodes.into_values().collect()
}
