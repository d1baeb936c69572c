//! Circuits of a hundred elements, of nine kinds.

use bevy_sluice::wiring::*;

/// Elements in one circuit.
pub const CIRCUIT: usize = 100;

/// Its one output is `out`.
pub struct Element {
    pub wiring: Wiring,
    /// Each wire into it, as the number of its source and the input.
    pub wires: Vec<(usize, &'static str)>,
}

/// Every output changes on every tick.
pub fn busy(count: usize) -> Vec<Element> {
    elements(count, true)
}

fn elements(count: usize, is_busy: bool) -> Vec<Element> {
    let element = |number| Element {
        wiring: wiring(number, is_busy),
        wires: sources(number).collect(),
    };
    (0..count).map(element).collect()
}

/// They settle, but for one in a thousand that blinks.
pub fn quiet(count: usize) -> Vec<Element> {
    let mut elements = elements(count, false);
    for number in (999..count).step_by(1000) {
        elements[number] = Element {
            wiring: Wiring::default().with_output("out", !input("a")),
            wires: vec![(number, "a")],
        };
    }
    elements
}

/// The first of a circuit is its clock. The rest are of eight kinds, all of which pass every change on.
fn wiring(number: usize, is_busy: bool) -> Wiring {
    let (a, b, gain) = (
        || input("a"),
        || input("b"),
        0.2 + (number % 97) as f32 / 200.0,
    );
    let wiring = Wiring::default();
    if number.is_multiple_of(CIRCUIT) {
        return wiring.with_output("out", constant(is_busy.into()).total(0.0));
    }
    let (wiring, formula) = match number % 8 {
        0 => (wiring, a() + 1.0),
        1 => (wiring, a() * gain + b() * (1.0 - gain)),
        2 => (wiring, a().max(b() - gain)),
        3 => (wiring.with_input("gain", 1.0 + gain), a() * input("gain")),
        4 => (
            wiring,
            a().logic(LogicKind::Greater, b()).select(a(), b() + gain),
        ),
        5 => (wiring.with_merge("a", Merge::Sum), (a() / 2.0).abs()),
        6 => (wiring, a().hold(b(), 0.0)),
        _ => {
            let alarm = Action::when(a())
                .with_fire(FireMode::Rising)
                .with_effect(Effect::Send {
                    name: "alarm".into(),
                    value: a(),
                });
            (wiring.with_action(alarm), a().clamp(0.0, 1e9))
        }
    };
    wiring.with_output("out", formula)
}

/// The wires into an element, from earlier ones of its circuit picked at random.
fn sources(number: usize) -> impl Iterator<Item = (usize, &'static str)> {
    let inputs: &[&str] = match number % 8 {
        _ if number.is_multiple_of(CIRCUIT) => &[],
        1 | 2 | 4 | 6 => &["a", "b"],
        5 => &["a", "a"],
        _ => &["a"],
    };
    let pick = move |wire: usize| {
        ((2 * number + wire) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) as usize >> 20
    };
    inputs
        .iter()
        .enumerate()
        .map(move |(wire, &input)| (number - 1 - pick(wire) % (number % CIRCUIT), input))
}
