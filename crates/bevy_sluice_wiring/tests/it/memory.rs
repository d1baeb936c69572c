use bevy::prelude::*;
use bevy_sluice_core::testing::*;
use bevy_sluice_wiring::*;

use crate::*;

/// What a formula gives as its inputs `a`, `b` and `reset` take these digits, one a tick.
fn answers(formula: OutputFormula, rows: [&str; 3]) -> String {
    let mut app = app(WiringPlugin);
    let element = element(&mut app, formula);
    let answer = |tick: usize| {
        for (name, row) in ["a", "b", "reset"].into_iter().zip(rows) {
            let value = row
                .as_bytes()
                .get(tick)
                .map_or(0.0, |digit| f32::from(digit - b'0'));
            // Only a change, so that the element is left to fall asleep.
            if app.world().get::<Wiring>(element).unwrap().inputs.get(name) != Some(&value) {
                edit(&mut app, element).set_input(name, value);
            }
        }
        trace(&mut app, element, 1)[0].to_string()
    };
    (0..rows[0].len()).map(answer).collect()
}

#[test]
fn each_kind_of_memory_shows_in_the_same_compute_and_reset_beats_set() {
    let (a, b, reset) = (|| input("a"), || input("b"), || input("reset"));
    let cases = [
        (a().rising(), ["01100100", "", ""], "01000100"),
        (a().falling(), ["01100100", "", ""], "00010010"),
        (a().latch(reset()), ["01000110", "", "00010100"], "01100011"),
        (
            a().toggle(reset()),
            ["11010101", "", "00000001"],
            "11100110",
        ),
        (
            a().counter(b(), reset()),
            ["11010101", "00000011", "00000000"],
            "11122323",
        ),
        (
            a().counter(b(), reset()),
            ["10101001", "", "00001000"],
            "11220001",
        ),
        (a().total(reset()), ["12003010", "", "00000010"], "13336600"),
        (a().delay(3), ["52007000", "", ""], "00052007"),
        (a().delay(0), ["52007000", "", ""], "52007000"),
        (
            a().timer(3, reset()),
            ["100011000010", "", "000000000001"],
            "111011110010",
        ),
        (
            a().hold(b(), reset()),
            ["12345678", "01001101", "00000001"],
            "02225660",
        ),
    ];
    for (formula, rows, expected) in cases {
        assert_eq!(answers(formula.clone(), rows), expected, "{formula:?}");
    }
}

#[test]
fn data_and_its_write_pulse_that_arrive_together_store_the_new_data() {
    let mut app = app(WiringPlugin);
    let source = element(&mut app, OutputFormula::OnInteract(7.0) + 2.0);
    edit(&mut app, source)
        .outputs
        .insert("write".into(), OutputFormula::OnInteract(1.0));
    let store = element(&mut app, input("in").hold(input("write"), 0.0));
    app.world_mut().spawn(Circuit::new([
        Wire::new(source, "write", store, "write"),
        Wire::new(source, "out", store, "in"),
    ]));
    run_ticks(&mut app, 3);
    interact(&mut app, source);
    assert_eq!(trace(&mut app, store, 4), [0.0, 9.0, 9.0, 9.0]);
}

#[test]
fn a_delay_of_n_adds_n_ticks_to_the_element_s_one() {
    let mut app = app(WiringPlugin);
    let [source, delay] =
        [constant(1.0).rising(), input("in").delay(3)].map(|formula| element(&mut app, formula));
    connect(&mut app, &[(source, delay)]);
    assert_eq!(trace(&mut app, delay, 6), [0.0, 0.0, 0.0, 0.0, 1.0, 0.0]);
}

#[test]
fn random_numbers_are_split_mix_64_s_and_hold_between_rolls() {
    let mut app = app(WiringPlugin);
    let [dice, other] = [0.0, 5.0].map(|seed| {
        element(
            &mut app,
            constant(seed).random(!OutputFormula::OnInteract(1.0)),
        )
    });
    // The generator's published first numbers from the seed 0.
    let expected = [0xe220a8, 0x6e789e, 0x06c45d].map(|bits| bits as f32 / 16_777_216.0);
    assert_eq!(trace(&mut app, dice, 2), expected[..2]);
    interact(&mut app, dice);
    assert_eq!(trace(&mut app, dice, 2), expected[1..]);
    let tenths = trace(&mut app, other, 1000)
        .into_iter()
        .fold([0; 10], |mut tenths, value| {
            tenths[(value * 10.0) as usize] += 1;
            tenths
        });
    // Three standard deviations.
    assert!(
        tenths.iter().all(|count| (72..=128).contains(count)),
        "{tenths:?}"
    );
}
