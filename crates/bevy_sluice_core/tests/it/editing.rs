//! Edits of a file's text.

use bevy_sluice_core::file::{Document, RonDocument, Step};
use proptest::{collection::vec, prelude::*, sample::Index, test_runner::RngSeed};
use ron::Value;

const FILE: &str = r#"// A comment, with a bracket (
#![enable(implicit_some)]
Settings(
    water: (hour: 12, wind: Some((speed: 4.0))), // Noon.
    /* a list */ list: [1, 2 /* two */, 3],
    map: {
        // Of the first.
        "é": "a\"b",
        "b": (x: 1) // Last, with no comma.
    },
    empty: [],
)
// The end."#;

fn path(steps: &str) -> Vec<Step> {
    let step = |step: &str| step.parse().map_or(step.into(), Step::Index);
    steps.split('/').map(step).collect()
}

fn document(text: &str) -> RonDocument {
    RonDocument::new("a.ron", text.into()).unwrap()
}

fn text(document: &RonDocument) -> &str {
    str::from_utf8(document.bytes()).unwrap()
}

#[test]
fn one_changed_number_changes_only_its_own_bytes_however_the_file_was_saved() {
    let utf16 = |text: &str, order: fn(u16) -> [u8; 2]| {
        text.encode_utf16().flat_map(order).collect::<Vec<_>>()
    };
    let ways: [&dyn Fn(&str) -> Vec<u8>; 8] = [
        &|text| text.into(),
        &|text| format!("\u{FEFF}{}", text.replace('\n', "\r\n")).into(),
        &|text| text.replace('\n', "\r").into(),
        &|text| text.replacen('\n', "\r\n", 2).into(),
        &|text| utf16(&format!("\u{FEFF}// 😀\r\n{text}"), u16::to_le_bytes),
        &|text| [utf16(text, u16::to_be_bytes), vec![b'\n']].concat(),
        &|text| [b"// Caf\xE9 cr\xE8me\n", text.as_bytes(), b"\x1A"].concat(),
        &|text| [text.as_bytes(), b" \xE9"].concat(),
    ];
    for (number, saved) in ways.into_iter().enumerate() {
        let mut file = RonDocument::new("a.ron", saved(FILE)).unwrap();
        assert_eq!(file.bytes(), saved(FILE));
        file.set(&path("map/b/x"), "25").unwrap();
        assert_eq!(
            file.bytes(),
            saved(&FILE.replace("x: 1", "x: 25")),
            "{number}"
        );
    }
}

#[test]
fn an_added_or_removed_item_follows_its_neighbours_and_leaves_their_comments() {
    let set = |steps, value: &'static str| {
        let mut file = document(FILE);
        match value {
            "" => file.remove(&path(steps)),
            _ => file.set(&path(steps), value),
        }
        .unwrap();
        text(&file).to_owned()
    };
    for (steps, value, old, new) in [
        ("water/wind/speed", "9", "speed: 4.0", "speed: 9"),
        (
            "water/wind/direction",
            "9",
            "speed: 4.0",
            "speed: 4.0, direction: 9",
        ),
        ("water/lava/gain", "2", "4.0)))", "4.0)), lava: (gain: 2))"),
        ("list/9", "4", "3]", "3, 4]"),
        ("empty/0", "4", "[],", "[\n        4,\n    ],"),
        (
            "map/c\"d",
            "5",
            "1) // Last, with no comma.\n",
            "1), // Last, with no comma.\n        \"c\\\"d\": 5,\n",
        ),
        ("more", "true", "[],\n", "[],\n    more: true,\n"),
        ("water/hour", "", "hour: 12, ", ""),
        ("water/wind", "", ", wind: Some((speed: 4.0))", ""),
        ("list/2", "", ", 3]", "]"),
        (
            "map/b",
            "",
            "        \"b\": (x: 1) // Last, with no comma.\n",
            "",
        ),
        ("absent/too", "", "", ""),
    ] {
        assert_eq!(set(steps, value), FILE.replacen(old, new, 1), "{steps}");
    }

    let mut empty = document("// Only this.");
    empty.set(&path("water/hour"), "3").unwrap();
    assert_eq!(text(&empty), "// Only this.\n(\n    water: (hour: 3),\n)\n");

    let mut windows = document("(\r\n\ta: 1,\r\n)\r\n");
    windows.set(&path("b"), "2").unwrap();
    assert_eq!(text(&windows), "(\r\n\ta: 1,\r\n\tb: 2,\r\n)\r\n");
}

#[test]
fn a_wrong_edit_is_refused_and_changes_nothing() {
    let mut file = document(FILE);
    assert!(file.set(&path("water/hour"), "(").is_err());
    assert!(file.set(&path("water/hour"), "NaN").is_err());
    assert!(file.set(&path("water/hour/minute"), "1").is_err());
    assert_eq!(
        file.rename(&path("map/b"), "é").unwrap_err().cause(),
        "duplicate key `é`"
    );
    assert_eq!(text(&file), FILE);
}

/// Every path of a file, with the text of those that have no parts.
fn leaves(file: &RonDocument, at: Vec<Step>) -> Vec<(Vec<Step>, String)> {
    let parts = file.parts(&at);
    if parts.is_empty() {
        let value = file.get(&at).unwrap();
        return vec![(
            at,
            if value.ends_with([')', ']', '}']) {
                String::new()
            } else {
                value.to_owned()
            },
        )];
    }
    parts
        .into_iter()
        .flat_map(|step| leaves(file, [&at[..], &[step]].concat()))
        .collect()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_run_of_edits_leaves_a_file_that_has_each_and_loses_nothing_else(
        edits in vec((any::<Index>(), 0..4, ".{0,6}"), 1..12),
        ending in prop::sample::select(vec!["\n", "\r\n", "\r"]),
    ) {
        let mut file = document(&FILE.replace('\n', ending));
        for (number, (which, kind, typed)) in edits.into_iter().enumerate() {
            let before = leaves(&file, Vec::new());
            let mut at = which.get(&before).0.clone();
            let Some(last) = at.last().cloned() else { break };
            let values = |leaves: &[(Vec<Step>, String)]| {
                let mut values: Vec<_> = leaves.iter().map(|leaf| leaf.1.clone()).filter(|value| !value.is_empty()).collect();
                values.sort();
                values
            };
            let (mut expected, quoted) = (before.clone(), RonDocument::quote(&typed));
            let is_in_map = file.get(&at[..at.len() - 1]).unwrap().ends_with('}');
            let key = if is_in_map { format!("{number}{typed}") } else { format!("new{number}") };
            match kind {
                0 => {
                    file.remove(&at).unwrap();
                    expected.retain(|leaf| leaf.0 != at);
                }
                1 => file.rename(&at, &key).unwrap(),
                _ => {
                    if kind == 2 {
                        at.pop();
                        at.push(if let Step::Key(_) = last { Step::Key(key) } else { Step::Index(file.parts(&at).len()) });
                    }
                    file.set(&at, &quoted).unwrap();
                    prop_assert_eq!(file.string(&at).unwrap(), typed);
                    expected.retain(|leaf| leaf.0 != at);
                    expected.push((at, quoted));
                }
            }
            prop_assert_eq!(values(&leaves(&file, Vec::new())), values(&expected));
            prop_assert!(Document::new("a", file.bytes()).unwrap().parse::<Value>().is_ok());
            prop_assert!(text(&file).starts_with("// A comment") && text(&file).ends_with("// The end."));
        }
    }
}

#[test]
fn a_file_that_is_not_on_a_disk_is_read_as_it_was_loaded_and_cannot_be_saved() {
    use bevy::{asset::io::embedded::EmbeddedAssetRegistry, prelude::*};
    use bevy_sluice_core::{SettingsPlugin, file::RonFile, testing::*};

    const TEXT: &[u8] = b"// Fetched.\n()";
    let embed = |app: &mut App| {
        let registry = app.world().resource::<EmbeddedAssetRegistry>();
        registry.insert_asset(default(), "sluice.ron".as_ref(), TEXT);
    };
    let mut app = app((embed, SettingsPlugin::new("embedded://sluice.ron")));
    wait_for_files(&mut app);
    let [file] = &RonFile::all(app.world())[..] else {
        panic!("one file is in use");
    };
    assert_eq!(file.read().unwrap(), TEXT);
    let refusal = file.save(&document("()")).unwrap_err();
    assert_eq!(refusal.kind(), std::io::ErrorKind::Unsupported);
}
