use bevy_sluice_core::{SluiceTick, testing::*};
use bevy_sluice_wiring::*;

use crate::*;

#[test]
fn arithmetic_works_and_what_cannot_be_worked_out_is_zero() {
    let cases = [
        (constant(2.5), 2.5),
        (constant(2.0).min(5.0), 2.0),
        (constant(2.0).max(5.0), 5.0),
        (constant(2.0) - 5.0, -3.0),
        (constant(2.0) + 5.0, 7.0),
        (constant(2.0) * 5.0, 10.0),
        (constant(2.0) / 5.0, 0.4),
        (constant(7.5) % 2.0, 1.5),
        (constant(-1.0) % 4.0, 3.0),
        (constant(-2.5).abs(), 2.5),
        (constant(-2.5).floor(), -3.0),
        (constant(9.0).clamp(1.0, 4.0), 4.0),
        (constant(-9.0).clamp(1.0, 4.0), 1.0),
        (constant(2.0).clamp(4.0, 1.0), 1.0),
        (constant(0.1).select(3.0, 4.0), 3.0),
        (constant(-1.0).select(3.0, 4.0), 4.0),
        (!constant(-1.0), 1.0),
        (!constant(0.1), 0.0),
        (constant(1.0) / 0.0 + 1.0, 1.0),
        (constant(0.0) / 0.0 + 1.0, 1.0),
        (constant(1.0) % 0.0 + 1.0, 1.0),
        (input("nowhere") + 1.0, 1.0),
        (constant(f32::NAN) + 1.0, 1.0),
        (constant(f32::MAX) * 2.0 + 3.0, 3.0),
    ];
    let mut app = app(WiringPlugin);
    for (formula, expected) in cases {
        let entity = element(&mut app, formula.clone());
        assert_eq!(trace(&mut app, entity, 1), [expected], "{formula:?}");
    }
}

#[test]
fn a_sine_wave_is_as_exact_after_a_month_as_at_the_start() {
    for first_tick in [0, 30 * 24 * 3600 * 60] {
        let mut app = app(WiringPlugin);
        app.insert_resource(SluiceTick(first_tick));
        let wave = element(
            &mut app,
            OutputFormula::SineWave {
                amplitude: 2.0,
                frequency: 5.0,
                phase: 0.0,
            },
        );
        let expected = [
            0.0,
            1.0,
            3.0_f32.sqrt(),
            2.0,
            3.0_f32.sqrt(),
            1.0,
            0.0,
            -1.0,
        ];
        for (value, expected) in trace(&mut app, wave, 8).into_iter().zip(expected) {
            assert!(
                (value - expected).abs() < 1e-5,
                "{value}, expected {expected}"
            );
        }
    }
}

#[test]
fn a_loop_alternates_and_recovers_from_overflow() {
    let mut app = app(WiringPlugin);
    let blinker = element(&mut app, constant(1.0) - input("in"));
    connect(&mut app, &[(blinker, blinker)]);
    assert_eq!(trace(&mut app, blinker, 4), [1.0, 0.0, 1.0, 0.0]);

    let runaway = element(&mut app, input("in") * 1e30 + 1.0);
    connect(&mut app, &[(runaway, runaway)]);
    assert_eq!(trace(&mut app, runaway, 4), [1.0, 1e30, 1.0, 1e30]);
}

#[test]
fn a_formula_nested_100_000_deep_is_refused_with_one_warning() {
    let mut app = app(WiringPlugin);
    let deep = element(
        &mut app,
        (0..100_000).fold(constant(1.0), |formula, _| formula + 1.0),
    );
    let logged = warnings(|| assert_eq!(trace(&mut app, deep, 2), [0.0, 0.0]));
    assert!(
        matches!(&logged[..], [line] if line.contains("deeper than the limit")),
        "{logged:?}"
    );
}

#[test]
fn a_decimal_frequency_keeps_its_phase_for_a_month() {
    let mut app = app(WiringPlugin);
    app.insert_resource(SluiceTick(30 * 24 * 3600 * 60));
    let wave = element(
        &mut app,
        OutputFormula::SineWave {
            amplitude: 1.0,
            frequency: 0.3,
            phase: 0.0,
        },
    );
    assert!(trace(&mut app, wave, 1)[0].abs() < 1e-5);
}

#[test]
fn mistakes_from_code_get_a_warning_and_leave_no_old_wiring_running() {
    let mut app = app(WiringPlugin);
    let [edited, not_a_number] = [1.0, f32::NAN].map(|value| element(&mut app, value));
    app.world_mut()
        .spawn(Circuit::new([Wire::new(edited, "otu", not_a_number, "in")]));
    let logged = warnings(|| run_ticks(&mut app, 2));
    assert!(
        matches!(&logged[..], [a, b] if a.contains("not finite") && b.contains("no such output")),
        "{logged:?}"
    );

    app.world_mut()
        .get_mut::<Wiring>(edited)
        .unwrap()
        .actions
        .push(Action::when(1.0).with_threshold(f32::NAN));
    assert_eq!(
        warnings(|| assert_eq!(trace(&mut app, edited, 2), [0.0, 0.0])).len(),
        1
    );
}

#[test]
fn comparisons_and_gates_follow_their_truth_tables() {
    use LogicKind::*;
    let pairs = [(-1.0, 0.0), (0.0, 0.5), (0.5, 0.5), (2.0, -1.0)];
    let tables = [
        (Less, "1100"),
        (LessOrEqual, "1110"),
        (Equal, "0010"),
        (NotEqual, "1101"),
        (GreaterOrEqual, "0011"),
        (Greater, "0001"),
        (And, "0010"),
        (Or, "0111"),
        (Xor, "0101"),
    ];
    let mut app = app(WiringPlugin);
    for (kind, table) in tables {
        let elements =
            pairs.map(|(left, right)| element(&mut app, constant(left).logic(kind, right)));
        run_ticks(&mut app, 1);
        assert_eq!(
            elements
                .map(|element| output(&mut app, element).to_string())
                .concat(),
            table,
            "{kind:?}"
        );
    }
}

#[test]
fn a_loop_recovers_from_zero_over_zero() {
    let mut app = app(WiringPlugin);
    let looped = element(&mut app, input("in") / input("in") + 2.0);
    connect(&mut app, &[(looped, looped)]);
    assert_eq!(trace(&mut app, looped, 3), [2.0, 3.0, 3.0]);
}

#[test]
fn the_deepest_and_widest_formula_allowed_runs_and_saves() {
    let mut app = app(WiringPlugin);
    let deep = (2..OutputFormula::MAX_DEPTH).fold(constant(1.0).timer(9, 0.0), |inner, _| {
        constant(0.0).select(5.0, inner)
    });
    let deep = element(&mut app, deep);
    assert_eq!(trace(&mut app, deep, 1), [1.0]);
    let save = SavedCircuit::capture(app.world(), deep);
    assert_eq!(
        SavedCircuit::from_ron("", save.to_ron().unwrap().as_bytes()),
        Ok(save)
    );
}
