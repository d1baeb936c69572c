//! Formulas as text.

use bevy_sluice_core::testing::*;
use bevy_sluice_wiring::*;
use proptest::{collection::vec, prelude::*, sample::select};

use crate::*;

fn parsed(text: &str) -> OutputFormula {
    text.parse()
        .unwrap_or_else(|error| panic!("{text}: {error}"))
}

#[test]
fn operators_bind_and_group_as_in_c() {
    let mut app = app(WiringPlugin);
    for (text, expected) in [
        ("1 + 2 * 3 < 8 && !0", 1.0),
        ("10 - 4 - 3", 3.0),
        ("-7 % 3", 2.0),
        ("1 / 0", 0.0),
        ("24 / 4 / 2", 3.0),
        ("-(7) % 3", 2.0),
        ("2 - -3", 5.0),
        ("1 || 1 ^ 1", 1.0),
        ("1 ^ 1 && 0", 1.0),
        ("0 && 0 == 0", 0.0),
        ("2 == 2 < 3", 0.0),
        ("1 ? 2 : 0 ? 3 : 4", 2.0),
        ("0 || 0 ? 5 : 6 + 1", 7.0),
        ("!0 + 1", 2.0),
        ("clamp(max: 3, min: 1, value: 9) + min(1e1, .5)", 3.5),
        ("0.5s + 2s", 150.0),
    ] {
        let element = element(&mut app, parsed(text));
        assert_eq!(trace(&mut app, element, 1), [expected], "{text}");
    }
}

#[test]
fn an_expression_is_the_tree_of_its_long_form_and_prints_as_it_was_written() {
    for (text, long) in [
        (
            "latch(a, reset: b)",
            r#"Latch(set: Input("a"), reset: Input("b"))"#,
        ),
        (
            "counter(a, reset: b)",
            r#"Counter(up: Input("a"), reset: Input("b"))"#,
        ),
        (
            "timer(`a b`, 30)",
            r#"Timer(start: Input("a b"), ticks: 30)"#,
        ),
        (
            "sine_wave(1, 0.5, phase: -2)",
            "SineWave(amplitude: 1, frequency: 0.5, phase: -2)",
        ),
        ("on_death(1, 3)", "OnDeath(value: 1, radius: 3)"),
        (
            "a - (b - 1)",
            r#"Logic(Sub, Input("a"), Logic(Sub, Input("b"), Constant(1)))"#,
        ),
        ("-é", r#"Logic(Sub, Constant(0), Input("é"))"#),
        ("`a.b`", r#"Input("a.b")"#),
        ("water_level()", r#"Sensor("WaterLevel")"#),
        ("touching('wood')", r#"Sensor("Touching", "wood")"#),
        (
            "wetness(reach: 0.5, liquid: 'oil')",
            r#"Sensor("Wetness", (reach: 0.5, liquid: "oil"))"#,
        ),
        ("`HP`(2)", r#"Sensor("HP", 2)"#),
    ] {
        let formula: OutputFormula = bevy_sluice_core::file::parse_value(long).unwrap();
        assert_eq!(parsed(text), formula);
        assert_eq!(formula.to_string(), text);
    }
}

#[test]
fn an_error_points_at_its_place_and_names_the_cause() {
    for (text, at, message) in [
        ("1 + togle(a)", "togle", "did you mean `toggle`?"),
        ("on_interct(1)", "on_interct", "did you mean `on_interact`?"),
        ("Latch(a)", "Latch", "did you mean `latch`?"),
        ("latch(a, rest: b)", "rest", "did you mean `reset`?"),
        ("timer(a)", "timer(a)", "`ticks` is missing"),
        ("abs(a, b)", "b", "no further field"),
        ("latch(a, set: b)", "set: b", "given twice"),
        ("delay(a, 0.5)", "0.5", "write `0.5s`"),
        ("delay(a, b)", "b", "must be a plain number"),
        ("delay(a, 1000001)", "1000001", "from 0 to 1000000"),
        ("on_death(1, -2)", "on_death(1, -2)", "0 or more"),
        ("a = 1", "=", "`==`"),
        ("a and b", "and", "`&&`"),
        ("big door", "door", "backquotes"),
        ("2 * (a + 1", "(", "never closed"),
        ("a ? b", "", "expected `:`"),
        ("3ms", "3ms", "not a number"),
        ("1e39", "1e39", "too large"),
        ("a.b.c", "a.b", "backquotes"),
        ("height(floor_level)", "floor_level", "only plain values"),
        ("", "", "the expression ends"),
    ] {
        let error = text.parse::<OutputFormula>().unwrap_err();
        assert_eq!(&text[error.span()], at, "{text}: {error}");
        assert!(error.to_string().contains(message), "{text}: {error}");
    }
}

#[test]
fn length_and_nesting_have_limits() {
    let sum = |terms| vec!["a"; terms].join("+");
    assert!(sum(100).parse::<OutputFormula>().is_ok());
    let nested =
        ["(", "!", "-", "abs(", "a?b:", "1||2^3&&4==5<6+7*("].map(|opening| opening.repeat(5_000));
    for text in nested.into_iter().chain([sum(101), " ".repeat(100_001)]) {
        let error = text.parse::<OutputFormula>().unwrap_err().to_string();
        assert!(error.contains("the limit of"), "{error}");
    }
    let deep = (0..100_000).fold(input("a"), |formula, _| formula.abs());
    assert!(deep.to_string().len() < 1_000);
}

fn any_formula() -> impl Strategy<Value = OutputFormula> {
    let name = || {
        prop_oneof![
            "[a-c_`. 1é]{0,4}",
            select(&["self", "min", "Timer", "Timers", "WaterLevel"][..]).prop_map(String::from),
            ".*"
        ]
    };
    let parameters = prop_oneof![r#"[()a1:,"'` s\\]{0,8}"#, r#"\((a: 1)?(, b: "x")?\)"#, ".*"];
    let leaf = prop_oneof![
        oracle::formula(),
        name().prop_map(input),
        any::<u32>()
            .prop_map(f32::from_bits)
            .prop_filter("finite", |value| value.is_finite())
            .prop_map(constant),
        (name(), parameters).prop_map(|(name, parameters)| sensor(name, parameters)),
    ];
    leaf.prop_recursive(4, 24, 3, |inner| {
        let kinds = [
            LogicKind::Sub,
            LogicKind::Mul,
            LogicKind::Less,
            LogicKind::Equal,
            LogicKind::Or,
            LogicKind::Xor,
        ];
        (0..10_usize, inner.clone(), inner.clone(), inner).prop_map(move |(which, a, b, c)| {
            match which {
                6 => a.select(b, c),
                7 => !a,
                8 => constant(0.0) - a,
                9 => a.counter(b, c),
                _ => a.logic(kinds[which], b),
            }
        })
    })
}

const PIECES: &[&str] = &[
    "a",
    "b.c",
    "self",
    "`",
    "``",
    ".",
    "1",
    "0.5s",
    "1e",
    "-",
    "+",
    "!",
    "(",
    ")",
    ",",
    ":",
    "?",
    "<=",
    "&&",
    "=",
    " ",
    "é",
    "'",
    "\"",
    "\\",
    "min(",
    "timer(",
    "reset:",
    "height(",
    "on_death(",
    "[",
    "}",
    "True",
    "\n",
    "\u{2003}",
];

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn a_tree_prints_as_an_expression_that_parses_back_to_it(formula in any_formula()) {
        let text = formula.to_string();
        // `Debug` tells 0 from -0.
        prop_assert_eq!(format!("{:?}", parsed(&text)), format!("{formula:?}"), "{}", text);
    }

    #[test]
    fn any_text_is_a_formula_that_prints_back_or_an_error_within_it(pieces in vec(select(PIECES), 0..9)) {
        let text = pieces.concat();
        match text.parse::<OutputFormula>() {
            Ok(formula) => prop_assert_eq!(formula.to_string().parse(), Ok(formula)),
            Err(error) => prop_assert!(text.get(error.span()).is_some()),
        }
    }
}
