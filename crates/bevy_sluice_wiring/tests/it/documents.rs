//! The edits that a tool makes to a circuit file.

use std::collections::BTreeSet;

use bevy_sluice_core::file::RonDocument;
use bevy_sluice_wiring::*;
use proptest::{collection::vec, prelude::*, sample::Index};

use crate::seeded;

pub fn circuit(text: &str) -> CircuitDocument {
    let read = RonDocument::new("a", text.into()).and_then(CircuitDocument::new);
    read.unwrap_or_else(|error| panic!("{error}"))
}

const FILE: &str = r#"// A door.
(
    inputs: {"force": ["door.open"]},
    outputs: {"busy": "key1.hit"},
    elements: {
        "key1": (outputs: {"hit": "on_interact(1)"}), // The first.
        "key2": (outputs: {"hit": OnInteract(1)}),
        "door": (
            merge: {"open": Max},
            outputs: {"n": Abs("self.n+key1 . hit")},
            actions: [(when: "open", effects: [Custom("Ring", (), {"loud": "2 * key2.hit"})])],
        ),
        "lamp": (outputs: {"out": "on"}),
    },
    wires: [
        "key*.hit -> door.open", // Either.
        (from: "door.n", to: "lamp.on"),
    ],
    places: {"key1": (1, 2, 3)},
)
"#;

#[test]
fn an_edit_follows_a_name_everywhere_and_changes_nothing_else() {
    let file = circuit(FILE);
    let cases: [(_, &[(&str, &str)]); 9] = [
        (file.rename("key1", "key9"), &[("key1", "key9")]),
        (
            file.rename("key2", "big \"key\""),
            &[
                ("\"key2\"", r#""big \"key\"""#),
                ("key2.hit", r#"`big \"key\"`.hit"#),
                (
                    "\"key*.hit -> door.open\"",
                    r#""key1.hit -> door.open", "big \"key\".hit -> door.open""#,
                ),
            ],
        ),
        (
            file.rename("door", "gate"),
            &[
                ("door\"", "gate\""),
                ("door.o", "gate.o"),
                ("door.n", "gate.n"),
            ],
        ),
        (
            file.rename_output(("door", "n"), Some("m")),
            &[("\"n\"", "\"m\""), (".n", ".m")],
        ),
        (
            file.remove("key2"),
            &[
                (
                    "        \"key2\": (outputs: {\"hit\": OnInteract(1)}),\n",
                    "",
                ),
                ("key2.hit", "hit"),
            ],
        ),
        (
            file.disconnect(("key1", "hit"), ("door", "open")),
            &[("key*", "key2")],
        ),
        (
            file.disconnect(("door", "n"), ("lamp", "on")),
            &[("        (from: \"door.n\", to: \"lamp.on\"),\n", "")],
        ),
        (
            file.connect(("lamp", "out"), ("door", "open")),
            &[(
                "on\"),\n    ]",
                "on\"),\n        \"lamp.out -> door.open\",\n    ]",
            )],
        ),
        (
            file.connect(("lamp", "out"), ("door", "self.n")),
            &[("self.n", "lamp.out")],
        ),
    ];
    for (edited, changes) in cases {
        let expected = changes
            .iter()
            .fold(FILE.to_owned(), |text, (old, new)| text.replace(old, new));
        assert_eq!(
            str::from_utf8(edited.unwrap().text().bytes()).unwrap(),
            expected
        );
    }
    assert_eq!(
        file.rename("key1", "lamp").unwrap_err().cause(),
        "duplicate key `lamp`"
    );
}

/// An implied wire's input is named after its source, so it is left out.
fn wires(file: &CircuitDocument) -> BTreeSet<[String; 4]> {
    let wire = |[from, to]: [(&str, &str); 2]| {
        [
            from.0,
            from.1,
            to.0,
            if to.1.contains('.') { "" } else { to.1 },
        ]
        .map(str::to_owned)
    };
    file.wires().map(wire).collect()
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn any_run_of_edits_leaves_the_wires_that_it_should(
        edits in vec((0..4, any::<[Index; 2]>(), r#"[a-c `"\\.>é-]{1,5}"#), 1..6),
        is_keypad: bool,
    ) {
        let mut file = circuit(if is_keypad { include_str!("../../../../assets/keypad.circuit.ron") } else { FILE });
        for (kind, [one, other], new) in edits {
            let (names, all): (Vec<_>, Vec<_>) = (file.elements().map(|(name, _)| name).collect(), file.wires().collect());
            if all.is_empty() || names.contains(&&*new) {
                break;
            }
            let (name, [from, to], mut expected) = (*one.get(&names), *other.get(&all), wires(&file));
            let key = |from: (&str, &str)| [from.0, from.1, to.0, if to.1.contains('.') { "" } else { to.1 }].map(str::to_owned);
            let edited = match kind {
                0 => {
                    let renamed = |part: String| if part == name { new.clone() } else { part };
                    expected = expected.into_iter().map(|[a, b, c, d]| [renamed(a), b, renamed(c), d]).collect();
                    file.rename(name, &new)
                }
                1 => {
                    expected.retain(|wire| wire[0] != name && wire[2] != name);
                    file.remove(name)
                }
                2 => {
                    expected.remove(&key(from));
                    file.disconnect(from, to)
                }
                _ => {
                    let source = one.get(&all)[0];
                    if to.1.contains('.') {
                        expected.remove(&key(from));
                    }
                    expected.insert(key(source));
                    file.connect(source, to)
                }
            };
            let edited = edited.unwrap();
            prop_assert_eq!(wires(&edited), expected, "{:?}", edited);
            file = edited;
        }
    }
}
