//! The warnings for what a file probably does not mean.

use bevy_sluice_core::testing::*;

use crate::{documents::circuit, *};

#[test]
fn each_slip_gets_one_warning_at_its_place() {
    // The warning starts at the `§`.
    for (door, wires, message) in [
        (
            r#"outputs: {"out": "open && §opne"}"#,
            r#""lever.on -> door.open""#,
            "nothing feeds the input `opne` of `door`: did you mean `open`?",
        ),
        (
            r#"outputs: {"out": "only + §on"}, inputs: {"only": 0}"#,
            "",
            "nothing feeds the input `on`",
        ),
        (
            r#"outputs: {"out": "!§lever"}"#,
            "",
            "did you mean `lever.off`?",
        ),
        (
            r#"outputs: {"out": Abs(§Input("gain"))}"#,
            "",
            "list it under `inputs`",
        ),
        (
            r#"outputs: {"out": "1 + §out"}"#,
            "",
            "did you mean `self.out`?",
        ),
        (
            r#"outputs: {"out": "in"}"#,
            r#""§lever.on -> door.in", "lever.off -> door.in""#,
            "the later one from `lever.off`",
        ),
        (
            r#"outputs: {"out": 1}"#,
            r#""lever.on -> §door.in""#,
            "nothing in `door` reads the input `in`",
        ),
    ] {
        let marked = format!(
            r#"(elements: {{"lever": (outputs: {{"on": 1, "off": 0}}), "door": ({door})}}, wires: [{wires}])"#
        );
        let file = circuit(&marked.replace('§', ""));
        let [warning] = file.warnings() else {
            panic!("{marked}: {:?}", file.warnings());
        };
        let said = format!(
            "{}: {}",
            warning.cause(),
            warning.hint().unwrap_or_default()
        );
        assert!(
            said.contains(message)
                && warning.position() == Some((1, marked.find('§').unwrap() + 1)),
            "{warning}"
        );
    }
}

#[test]
fn an_input_that_is_listed_merged_or_a_port_is_no_slip() {
    let file = circuit(
        r#"(
            inputs: {"port": ["e.c"]},
            elements: {"e": (inputs: {"a": 0}, merge: {"b": Sum}, outputs: {"x": "a + b + c + self.x", "y": "x"})},
            wires: ["e.x -> e.b", "e.y -> e.b", "e.x -> e.x"],
        )"#,
    );
    assert_eq!(file.warnings(), []);
}

#[test]
fn a_wire_into_a_port_is_overridden_unless_the_input_within_merges() {
    for (merge, count) in [("Last", 1), ("Max", 0)] {
        let part = format!(
            r#"(inputs: {{"in": ["e.in"]}}, elements: {{"e": (merge: {{"in": {merge}}}, outputs: {{"out": "in"}})}})"#
        );
        let outer = r#"(circuits: {"p": (file: "part.circuit.ron")}, elements: {"s": (outputs: {"a": 1, "b": 2})}, wires: ["s.a -> p.in", "s.b -> p.in"])"#;
        let (mut app, _folder) = app_with_files(&[("a", outer), ("part", &part)]);
        let logged = warnings(|| _ = level(&mut app, &[]));
        assert_eq!(
            logged
                .iter()
                .filter(|line| line.contains("does nothing"))
                .count(),
            count
        );
    }
}

#[test]
fn the_circuits_in_assets_have_no_slip() {
    let mut waiting = vec![
        std::path::Path::new(&std::env::var("CARGO_MANIFEST_DIR").unwrap()).join("../../assets"),
    ];
    let mut count = 0;
    while let Some(path) = waiting.pop() {
        waiting.extend(
            path.read_dir()
                .into_iter()
                .flatten()
                .map(|entry| entry.unwrap().path()),
        );
        if path.to_string_lossy().ends_with(".circuit.ron") {
            assert_eq!(
                circuit(&std::fs::read_to_string(&path).unwrap()).warnings(),
                [],
                "{path:?}"
            );
            count += 1;
        }
    }
    assert!(count > 15);
}
