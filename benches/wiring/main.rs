//! The compiled tick beside the hash-map interpreter, both through the ECS, and beside LuaJIT.
//! `benches/run wiring` runs it.

mod circuits;
#[path = "../../crates/bevy_sluice_wiring/tests/it/interpreter.rs"]
#[expect(dead_code, reason = "the tests read more of it")]
mod interpreter;
mod level;
mod loading;
#[cfg(feature = "rivals")]
mod lua;
mod unlike;

use std::{
    cell::{LazyCell, OnceCell},
    rc::Rc,
    time::Duration,
};

// The interpreter finds the authored types here.
use bevy_sluice::wiring::{
    Action, Circuit, Effect, FireMode, LogicKind, Merge, OutputFormula, Wiring,
};
use criterion::{Criterion, criterion_group, criterion_main};
use sluice_benches::{Side, in_turn, print_comparison};

use circuits::Element;
use level::Level;
use loading::Loading;

const SIZES: [usize; 3] = [1_000, 10_000, 100_000];

/// One way to run circuits.
trait Runner {
    fn tick(&mut self) -> Duration;

    fn outputs(&mut self) -> Vec<f32>;

    /// The values that the last tick sent, in any order.
    fn sent(&mut self) -> Vec<f32>;
}

/// A side that must end with the outputs of the others, and with the same values sent.
struct Checked {
    runner: Box<dyn Runner>,
    expected: Rc<OnceCell<[Vec<f32>; 2]>>,
}

impl Checked {
    /// It first runs until signals have reached every element, and LuaJIT has compiled what it will.
    fn warmed_up(
        mut runner: Box<dyn Runner>,
        expected: Rc<OnceCell<[Vec<f32>; 2]>>,
    ) -> Box<dyn Side> {
        (0..60).for_each(|_| _ = runner.tick());
        Box::new(Self { runner, expected })
    }
}

impl Side for Checked {
    fn tick(&mut self) -> Duration {
        self.runner.tick()
    }

    fn remark(&mut self) -> Option<String> {
        let before = self.runner.outputs();
        self.tick();
        let (after, mut sent) = (self.runner.outputs(), self.runner.sent());
        sent.sort_by(f32::total_cmp);
        let changed = before
            .iter()
            .zip(&after)
            .filter(|(old, new)| old != new)
            .count();
        let remark = format!(
            "The next tick changes {changed} outputs and sends {} events.",
            sent.len()
        );
        let found = [after, sent];
        let expected = self.expected.get_or_init(|| found.clone());
        for (found, expected) in found.iter().zip(expected) {
            let first = found
                .iter()
                .zip(expected)
                .position(|(one, other)| one != other);
            assert!(found == expected, "the sides disagree, from {first:?} on");
        }
        Some(remark)
    }
}

/// Gives the mean tick of the interpreter, of the compiled network, and of the rest of `sides`.
fn compare(
    criterion: &mut Criterion,
    group: &str,
    sides: &[&str],
    design: impl Fn() -> Vec<Element>,
) -> Option<Vec<Duration>> {
    let (design, expected) = (LazyCell::new(design), Rc::default());
    in_turn(criterion, group, sides, 16, |side| {
        let runner: Box<dyn Runner> = match side {
            #[cfg(feature = "rivals")]
            2.. => Box::new(lua::Script::new(&design, lua::STYLES[side - 2])),
            _ => Box::new(Level::new(&design, side == 1)),
        };
        Checked::warmed_up(runner, Rc::clone(&expected))
    })
}

fn ticks(criterion: &mut Criterion) {
    let sides = ["interpreter", "compiled", "lua-bytecode", "lua-traces"];
    let (ours, all) = (
        &sides[..2],
        &sides[..if cfg!(feature = "rivals") { 4 } else { 2 }],
    );
    let loads = [
        ("busy", circuits::busy as fn(_) -> _, ours),
        ("quiet", circuits::quiet, ours),
        ("unlike", unlike::elements, all),
    ];
    for (load, design, sides) in loads {
        for count in SIZES {
            let name = format!("wiring-{load}");
            let means = compare(criterion, &format!("{name}-{count}"), sides, || {
                design(count)
            });
            if let Some([interpreter, compiled, lua @ ..]) = means.as_deref()
                && count == 100_000
                && load != "quiet"
            {
                print_comparison(&name, *compiled, *interpreter);
                if let Some(&fastest) = lua.iter().min() {
                    print_comparison("wiring-luajit", *compiled, fastest);
                }
            }
        }
    }
}

/// A quiet tick that also recompiles an element and its circuit of a hundred.
fn edits(criterion: &mut Criterion) {
    in_turn(
        criterion,
        "wiring-edit",
        &["1000", "10000", "100000"],
        16,
        |side| {
            let level = Level::new(&circuits::quiet(SIZES[side]), true).editing(50);
            Checked::warmed_up(Box::new(level), Rc::default())
        },
    );
}

fn loading(criterion: &mut Criterion) {
    in_turn(
        criterion,
        "wiring-load",
        &["1000", "10000", "100000"],
        1,
        |side| Box::new(Loading::new(&circuits::busy(SIZES[side]))),
    );
}

criterion_group!(benches, ticks, edits, loading);
criterion_main!(benches);
