use bevy_sluice_core::file::{Document, RonAsset};
use bevy_sluice_materials::*;

const FILE: &str = "game.surfaces.ron";

fn read(text: &str) -> Result<SurfaceLibrary, String> {
    Document::new(FILE, text.as_bytes())
        .and_then(SurfaceLibrary::read)
        .map_err(|error| error.to_string())
}

#[test]
fn a_wrong_file_names_the_line_and_the_cause() {
    let cases = [
        (
            r#"surfaces: {"a": (extends: "b"), "b": (extends: "c"), "c": (extends: "b")}"#,
            "b -> c -> b",
        ),
        (r#"surfaces: {"a": (extends: "a")}"#, "a -> a"),
        (
            r#"surfaces: {"a": (extends: "stel")}"#,
            "did you mean `steel`?",
        ),
        (
            r#"surfaces: {"a": (frction: 1)}"#,
            "did you mean `friction`?",
        ),
        (r#"surfaces: {"a": (restitution: 1.5)}"#, "from 0 to 1"),
        (
            r#"surfaces: {"a": (friction_combine: min)}"#,
            "did you mean `Min`?",
        ),
        (
            r#"pairs: [(between: ("ice", "rubbr"))]"#,
            "did you mean `rubber`?",
        ),
        (
            r#"pairs: [(between: ("ice", "mud")), (between: ("mud", "ice"))]"#,
            "twice",
        ),
        ("version: 2", "version"),
    ];
    for (fields, cause) in cases {
        let error = read(&format!("(\n{fields})")).unwrap_err();
        assert!(
            error.contains("game.surfaces.ron:2:") && error.contains(cause),
            "{error}"
        );
    }
}

#[test]
fn the_longest_chain_loads_and_a_longer_one_is_refused() {
    let chain = |length: u32| {
        let entries: String = (1..length)
            .map(|number| format!("\"{number}\": (extends: \"{}\"),", number + 1))
            .collect();
        read(&format!("(surfaces: {{{entries} \"{length}\": ()}})"))
    };
    assert!(chain(10_000).is_ok());
    assert!(chain(10_001).unwrap_err().contains("the limit is 10000"));
}
