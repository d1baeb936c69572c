use std::collections::BTreeMap;

use bevy_sluice_core::file::{Document, FileError, MAX_BYTES, MAX_DEPTH};
use proptest::{prelude::*, test_runner::RngSeed};
use serde::Deserialize;

#[derive(Deserialize, Debug, Default, PartialEq)]
#[serde(default, deny_unknown_fields)]
struct Sample {
    version: u32,
    speed: f32,
    count: u8,
    limit: Option<f32>,
    mode: Mode,
    names: BTreeMap<String, f32>,
}

#[derive(Deserialize, Debug, Default, PartialEq)]
enum Mode {
    #[default]
    Slow,
    Fast,
    Nested(Box<Mode>),
}

const CLEAN: &str = "(\n    speed: 2.0,\n    count: 3,\n    limit: Some(1.5),\n    mode: Fast,\n    names: {\"été\": 1.0}\n)\n";

fn read(bytes: impl AsRef<[u8]>) -> Result<Sample, FileError> {
    let document = Document::new("sample.ron", bytes.as_ref())?;
    document.version(1)?;
    document.parse()
}

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(unit).collect()
}

#[test]
fn a_file_as_people_save_it_reads_like_a_clean_one() {
    let names = [("été".to_owned(), 1.0)].into();
    let expected = Sample {
        version: 0,
        speed: 2.0,
        count: 3,
        limit: Some(1.5),
        mode: Mode::Fast,
        names,
    };
    let marked = format!("\u{FEFF}{CLEAN}");
    let variants: [(&str, Vec<u8>); 17] = [
        ("clean", CLEAN.into()),
        ("byte-order mark", marked.clone().into()),
        ("UTF-16 LE", utf16(&marked, u16::to_le_bytes)),
        ("UTF-16 BE", utf16(&marked, u16::to_be_bytes)),
        ("UTF-16 with no mark", utf16(CLEAN, u16::to_le_bytes)),
        ("UTF-16 BE with no mark", utf16(CLEAN, u16::to_be_bytes)),
        (
            "UTF-16 and a byte more",
            [utf16(&marked, u16::to_le_bytes), b"\n".into()].concat(),
        ),
        ("CRLF", CLEAN.replace('\n', "\r\n").into()),
        (
            "CR after a comment",
            format!("// note\n{CLEAN}").replace('\n', "\r").into(),
        ),
        ("tabs", CLEAN.replace("    ", "\t").into()),
        (
            "comments",
            CLEAN.replace("3,", "3, /* a (b \" */ // c )").into(),
        ),
        (
            "Latin-1 in a comment",
            [b"// caf\xe9\n", CLEAN.as_bytes()].concat(),
        ),
        ("trailing commas", CLEAN.replace("1.0}", "1.0,},").into()),
        ("whole numbers", CLEAN.replace(".0", "").into()),
        (
            "needless Some",
            CLEAN
                .replace("2.0", "Some(2.0,)")
                .replace("Fast", "Some (/* é */ Fast)")
                .into(),
        ),
        ("no Some", CLEAN.replace("Some(1.5)", "1.5").into()),
        ("the struct's name", format!("Sample{CLEAN}").into()),
    ];
    for (name, bytes) in variants {
        assert_eq!(read(bytes).as_ref(), Ok(&expected), "{name}");
    }
}

#[test]
fn an_empty_file_means_the_defaults() {
    for text in ["", "\u{FEFF}", " \n", "// nothing yet\n", "()"] {
        assert_eq!(read(text), Ok(Sample::default()), "{text:?}");
    }
}

#[test]
fn a_wrong_file_gets_its_place_its_line_and_the_cause() {
    let cases = [
        ("speed:", "sped:", (2, 5), "did you mean `speed`?"),
        ("Fast", "fast", (5, 11), "did you mean `Fast`?"),
        ("count: 3", "speed: 3", (3, 5), "duplicate"),
        ("1.0}", "1.0, \"été\": 2.0}", (6, 25), "duplicate"),
        ("2.0", "NaN", (2, 12), "finite"),
        ("2.0", "1e999", (2, 12), "finite"),
        ("count: 3", "count: 300", (3, 12), "out of range"),
        ("count: 3", "count: 3.5", (3, 12), "whole number"),
        ("count: 3", "version: 2", (3, 14), "newer"),
    ];
    for (right, wrong, position, cause) in cases {
        let text = CLEAN.replace(right, wrong);
        let error = read(&text).expect_err(wrong);
        let report = error.to_string();
        assert_eq!(error.position(), Some(position), "{report}");
        let line = text.lines().nth(position.0 - 1).unwrap().trim();
        assert!(
            report.contains("sample.ron") && report.contains(line) && report.contains(cause),
            "{report}"
        );
    }
}

#[test]
fn nesting_is_read_up_to_the_limit_and_refused_beyond() {
    let nested = |depth: usize| {
        format!(
            "(mode: {}Fast{})",
            "Nested(".repeat(depth),
            ")".repeat(depth)
        )
    };
    assert!(read(nested(MAX_DEPTH - 2)).is_ok());
    let error = read(nested(100_000)).unwrap_err();
    assert!(error.cause().contains(&MAX_DEPTH.to_string()), "{error}");
}

#[test]
fn a_file_over_the_size_limit_is_refused_by_name() {
    assert!(
        read(vec![b' '; MAX_BYTES + 1])
            .unwrap_err()
            .cause()
            .contains("64 MiB")
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 2000, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_damaged_file_is_read_or_gets_an_error_with_a_position(edits in prop::collection::vec((0..CLEAN.len(), any::<u8>()), 1..4), kept in 1..=CLEAN.len()) {
        let mut bytes = CLEAN.as_bytes().to_vec();
        for (place, byte) in edits {
            bytes[place] = byte;
        }
        for bytes in [&bytes[..], &bytes[..kept]] {
            if let Err(error) = read(bytes) {
                prop_assert!(error.position().is_some(), "{error}");
            }
        }
    }
}
