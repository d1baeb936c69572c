use crate::programs::*;

fn trace(circuit: &str, flags: &[&str]) -> (Option<i32>, String, String) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mon piège #1.ron");
    std::fs::write(&path, circuit).unwrap();
    let output = example("trace_circuit")
        .arg(path)
        .args(flags)
        .output()
        .unwrap();
    (
        output.status.code(),
        text(&output.stdout),
        text(&output.stderr),
    )
}

const RELAY: &str = r#"(
    elements: {
        "button": (outputs: {"pressed": OnInteract(1.0)}),
        "Relay": (outputs: {"out": Logic(Mul, Input("in"), Constant(0.5))}),
    },
    wires: [(from: "button.pressed", to: "Relay.in")],
)"#;

#[test]
fn it_prints_what_compute_gave_in_byte_order() {
    let expected = "tick,Relay.out,button.pressed\n0,0,1\n1,0.5,0\n2,0,1\n3,0.5,0\n";
    assert_eq!(
        trace(
            RELAY,
            &[
                "--ticks",
                "4",
                "--interact",
                "button@0",
                "--interact",
                "button@2"
            ]
        ),
        (Some(0), expected.to_owned(), String::new())
    );
}

#[test]
fn names_stay_text_in_a_spreadsheet() {
    let (_, csv, _) = trace(
        r#"(elements: {"=1+1": (outputs: {"a": Constant(-1)}), "x,\"y\"": (outputs: {"b": Constant(2)})})"#,
        &["--ticks", "1"],
    );
    assert_eq!(csv, "tick,'=1+1.a,\"x,\"\"y\"\".b\"\n0,-1,2\n");
}

#[test]
fn a_name_is_no_formula_where_a_semicolon_or_a_tab_parts_cells() {
    let (_, csv, _) = trace(
        r#"(elements: {"a;=1+1;\t@b": (outputs: {"c": Constant(1)})})"#,
        &["--ticks", "0"],
    );
    assert_eq!(csv, "tick,\"a;'=1+1;\t'@b.c\"\n");
}

#[test]
fn warnings_and_errors_go_to_standard_error() {
    let (code, csv, log) = trace(&RELAY.replace("Relay.in", "Relay.inn"), &["--ticks", "1"]);
    assert!(
        code == Some(0)
            && csv.lines().count() == 2
            && log.contains("nothing in `Relay` reads the input `inn`"),
        "{log}"
    );
    for (circuit, flags, cause) in [
        (RELAY.replace("OnInteract", "OnInteact"), &[][..], ":3:41"),
        (RELAY.to_owned(), &["--interact", "buton@1"], "`button`?"),
    ] {
        let (code, csv, log) = trace(&circuit, flags);
        assert!(
            code == Some(1) && csv.is_empty() && log.contains(cause),
            "{log}"
        );
    }
}

#[test]
fn it_prints_a_graph_with_the_values_of_the_last_tick() {
    let (code, graph, _) = trace(
        RELAY,
        &["--ticks", "2", "--interact", "button@1", "--graphviz"],
    );
    assert!(
        code == Some(0)
            && graph.starts_with("digraph")
            && graph.contains(r#"n1 -> n0 [label="pressed → in\n1"]"#),
        "{graph}"
    );
}

#[test]
fn it_prints_only_changes_and_only_chosen_columns() {
    let csv = |more: &str| {
        let flags = format!("--ticks 9 --interact button@3 {more}");
        trace(RELAY, &flags.split(' ').collect::<Vec<_>>())
    };
    assert_eq!(
        csv("--changes --columns Relay.out").1,
        "tick,Relay.out\n0,0\n4,0.5\n5,0\n"
    );
    assert_eq!(
        csv("--changes --columns button,Relay.out").1,
        "tick,button.pressed,Relay.out\n0,0,0\n3,1,0\n4,0,0.5\n5,0,0\n"
    );
    let (code, _, log) = csv("--columns Relay.uot");
    assert!(code == Some(1) && log.contains("`Relay.out`?"), "{log}");
}
