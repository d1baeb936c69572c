use bevy::prelude::*;
use bevy_sluice_core::testing::*;
use bevy_sluice_wiring::*;

use crate::*;

const DOUBLER: &str = r#"(
    inputs: {"in": ["twice.a", "twice.b"], "plus": ["twice.plus"]},
    outputs: {"out": "twice.out"},
    elements: {"twice": (outputs: {"out": Logic(Sum, Logic(Sum, Input("a"), Input("b")), Input("plus"))})},
)"#;

/// Nothing but ports around another file.
const WRAPPER: &str = r#"(
    circuits: {"inner": (file: "../doubler.circuit.ron", inputs: {"plus": 1})},
    inputs: {"in": ["inner.in"]},
    outputs: {"out": "inner.out"},
)"#;

const OUTER: &str = r#"(
    elements: {"source": (outputs: {"out": Constant(3)}), "sink": (outputs: {"out": Input("in")})},
    circuits: {"first": (file: "doubler.circuit.ron"), "second": (file: "parts\\wrapper.circuit.ron")},
    wires: [(from: "source.out", to: "first.in"), (from: "first.out", to: "second.in"), (from: "second.out", to: "sink.in")],
)"#;

const FILES: [(&str, &str); 3] = [
    ("a", OUTER),
    ("doubler", DOUBLER),
    ("parts/wrapper", WRAPPER),
];

fn only_error(files: &[(impl AsRef<str>, impl AsRef<str>)]) -> String {
    let (mut app, _folder) = app_with_files(files);
    let root = level(&mut app, &[]);
    assert!(app.world().get::<Children>(root).is_none());
    errors(&app).pop().unwrap()
}

#[test]
fn ports_add_no_delay_and_each_use_is_its_own() {
    let (mut app, _folder) = app_with_files(&FILES);
    let root = level(&mut app, &[]);
    let sink = child(&app, root, "sink");
    assert_eq!(trace(&mut app, sink, 5), [0.0, 1.0, 1.0, 13.0, 13.0]);
    let first = child(&app, root, "first/twice");
    assert_eq!(output(&mut app, first), 6.0);
}

#[test]
fn an_inner_element_binds_under_the_entity_named_for_its_sub_circuit() {
    let (mut app, _folder) = app_with_files(&FILES);
    let root = level(&mut app, &["first", "second"]);
    let [first, second] = ["first", "second"].map(|name| child(&app, root, name));
    let inner = app
        .world_mut()
        .spawn((Name::new("inner"), ChildOf(second)))
        .id();
    let own = [first, inner].map(|parent| {
        app.world_mut()
            .spawn((Name::new("twice"), ChildOf(parent)))
            .id()
    });
    let source = app.world().get::<CircuitSource>(root).unwrap().clone();
    app.world_mut().entity_mut(root).insert(source);
    wait_for_files(&mut app);
    run_ticks(&mut app, 4);
    assert_eq!(own.map(|element| output(&mut app, element)), [6.0, 13.0]);
    assert_eq!(
        app.world().get::<Children>(root).unwrap().len(),
        4,
        "the stand-ins have gone"
    );
}

#[test]
fn an_edit_of_an_inner_file_is_followed_and_a_bad_one_leaves_it_running() {
    let (mut app, folder) = app_with_files(&FILES);
    let root = level(&mut app, &[]);
    let first = child(&app, root, "first/twice");
    write(&folder, "doubler", &DOUBLER.replace("\"in\"", "\"inn\""));
    wait_until(&mut app, |world| {
        !world.resource::<FileErrors>().0.is_empty()
    });
    assert!(
        errors(&app)[0].contains("unknown input port `in`"),
        "{:?}",
        errors(&app)
    );
    assert_eq!(trace(&mut app, first, 2), [0.0, 6.0]);

    let before = app.world().get::<Wiring>(first).cloned();
    write(
        &folder,
        "doubler",
        &DOUBLER.replace("Sum, Input(\"a\")", "Mul, Input(\"a\")"),
    );
    wait_until(&mut app, |world| {
        world.get::<Wiring>(first) != before.as_ref()
    });
    assert_eq!(trace(&mut app, first, 1), [9.0]);
}

#[test]
fn a_missing_inner_file_is_named_where_it_is_used_and_loads_once_it_is_there() {
    let (mut app, folder) = app_with_files(&FILES[..2]);
    let root = level(&mut app, &[]);
    assert!(
        errors(&app).iter().any(
            |error| error.contains("a.circuit.ron:3:") && error.contains("could not be loaded")
        )
    );
    write(&folder, "parts/wrapper", WRAPPER);
    wait_until(&mut app, |world| world.get::<Circuit>(root).is_some());
}

#[test]
fn a_sub_circuit_that_includes_itself_shows_the_chain() {
    let uses = |file: &str| format!(r#"(circuits: {{"part": (file: "{file}.circuit.ron")}})"#);
    let error = only_error(&[
        ("a", uses("b")),
        ("b", uses("deep/c")),
        ("deep/c", uses("../b")),
    ])
    .replace('\\', "/");
    assert!(
        error.contains("c.circuit.ron:1:")
            && error
                .contains("a.circuit.ron -> b.circuit.ron -> deep/c.circuit.ron -> b.circuit.ron"),
        "{error}"
    );
}

/// `a` uses `0`, which uses `1`, and so on down to a doubler.
fn tower(floors: usize, floor: impl Fn(String) -> String) -> Vec<(String, String)> {
    let names = std::iter::once("a".to_owned()).chain((0..floors).map(|number| number.to_string()));
    let texts = (0..floors).map(|next| floor(format!(r#"(file: "{next}.circuit.ron")"#)));
    names.zip(texts.chain([DOUBLER.to_owned()])).collect()
}

#[test]
fn sub_circuits_that_multiply_past_a_limit_are_refused_before_they_are_expanded() {
    let hundred = |item: &dyn Fn(usize) -> String| (0..100).map(item).collect::<Vec<_>>().join(",");
    let towers = [
        (
            tower(20, |next| {
                format!(
                    "(circuits: {{{}}})",
                    hundred(&|number| format!(r#""{number}": {next}"#))
                )
            }),
            "1000000 elements",
        ),
        (
            tower(20, |next| {
                format!(
                    r#"(circuits: {{"p": {next}}}, inputs: {{"in": [{}]}})"#,
                    hundred(&|_| r#""p.in""#.into())
                )
            }),
            "4000000 wires",
        ),
        (
            tower(12, |next| {
                format!(
                    r#"(circuits: {{"{}": {next}, "b": {next}}})"#,
                    "long".repeat(50_000)
                )
            }),
            "bytes",
        ),
        (
            tower(32, |next| format!(r#"(circuits: {{"p": {next}}})"#)),
            "deeper than the limit of 32",
        ),
    ];
    for (files, limit) in towers {
        let mut error = String::new();
        let allocated = allocation_counter::measure(|| error = only_error(&files));
        assert!(error.contains(limit), "{error}");
        assert!(allocated.bytes_max < 32 << 20, "{allocated:?}");
    }
}

#[test]
fn names_that_could_be_mistaken_are_refused() {
    for (right, wrong, cause) in [
        (
            "\"sink\": (",
            "\"first/x\": (), \"sink\": (",
            "belongs to a sub-circuit",
        ),
        ("\"first.out\"", "\"first.Out\"", "did you mean `out`?"),
        ("\"first.out\"", "\"first.in\"", "unknown output port"),
        (
            "doubler.circuit.ron\"",
            "doubler.circuit.ron\", inputs: {\"pluss\": 1}",
            "did you mean `plus`?",
        ),
    ] {
        let outer = OUTER.replace(right, wrong);
        let error = only_error(&[("a", outer.as_str()), FILES[1], FILES[2]]);
        assert!(
            error.contains("a.circuit.ron:") && error.contains(cause),
            "{error}"
        );
    }
}
