//! The compiled tick beside the hash-map interpreter, both through the ECS. `benches/run wiring` runs it.

#[path = "../crates/bevy_sluice_wiring/tests/it/interpreter.rs"]
#[expect(dead_code, reason = "the tests read more of it")]
mod interpreter;

use std::time::{Duration, Instant};

use bevy::{ecs::system::RunSystemOnce, prelude::*};
use bevy_sluice::{
    core::{
        SluiceCorePlugin,
        file::{Document, RonAsset},
        testing,
    },
    prelude::SluiceSystems,
    wiring::*,
};
use criterion::{Criterion, criterion_group, criterion_main};
use sluice_benches::{Side, in_turn, print_comparison};

use interpreter::Interpreter;

const SIZES: [usize; 3] = [1_000, 10_000, 100_000];

/// Elements in one circuit.
const CIRCUIT: usize = 100;

#[derive(Clone, Copy, PartialEq)]
enum Load {
    /// Every output changes on every tick.
    Busy,
    /// The same, and no two elements have formulas of one shape, so that none can be worked out together.
    Unalike,
    /// One element in a thousand changes, and the rest have settled.
    Quiet,
}

/// The first of a circuit is its clock. The rest are of eight kinds, all of which pass every change on.
fn wiring(number: usize, load: Load) -> Wiring {
    let (a, b, gain) = (
        || input("a"),
        || input("b"),
        0.2 + (number % 97) as f32 / 200.0,
    );
    let wiring = Wiring::default();
    if number.is_multiple_of(CIRCUIT) {
        return wiring.with_output(
            "out",
            constant(if load == Load::Quiet { 0.0 } else { 1.0 }).total(0.0),
        );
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
    let kinds = [
        LogicKind::Sum,
        LogicKind::Sub,
        LogicKind::Mul,
        LogicKind::Div,
        LogicKind::Max,
    ];
    let digits = (0..8)
        .map(|place| number / 5_usize.pow(place) % 5)
        .filter(|_| load == Load::Unalike);
    wiring.with_output(
        "out",
        digits.fold(formula, |formula, digit| formula.logic(kinds[digit], 1.0)),
    )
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

struct Level {
    app: App,
    elements: Vec<Entity>,
    /// Edited before every tick.
    edited: Option<Entity>,
}

/// Rapier is no part of either side. It looks at every `Transform` on every tick, elements or not.
fn app(is_compiled: bool) -> App {
    let mut app = if is_compiled {
        testing::app(WiringPlugin)
    } else {
        testing::app(SluiceCorePlugin)
    };
    if !is_compiled {
        app.init_resource::<Interpreter>()
            .add_systems(FixedUpdate, Interpreter::run.in_set(SluiceSystems::Logic));
    }
    app.configure_sets(FixedUpdate, SluiceSystems::Physics.run_if(|| false));
    app
}

impl Level {
    fn new(count: usize, load: Load, is_compiled: bool) -> Self {
        let mut app = app(is_compiled);
        let world = app.world_mut();
        let mut elements: Vec<Entity> = world
            .spawn_batch((0..count).map(|number| wiring(number, load)))
            .collect();
        for first in (0..count).step_by(CIRCUIT) {
            let into = |number| sources(number).map(move |(source, input)| (source, number, input));
            let mut wires: Vec<_> = (first..first + CIRCUIT)
                .flat_map(into)
                .map(|(from, to, input)| Wire::new(elements[from], "out", elements[to], input))
                .collect();
            if load == Load::Quiet && first.is_multiple_of(1000) {
                let blinker = world
                    .spawn(Wiring::default().with_output("out", !input("a")))
                    .id();
                wires.push(Wire::new(blinker, "out", blinker, "a"));
                elements.push(blinker);
            }
            world.spawn(Circuit::new(wires));
        }
        let mut level = Self {
            app,
            elements,
            edited: None,
        };
        (0..40).for_each(|_| _ = level.tick());
        level
    }

    fn outputs(&mut self) -> Vec<f32> {
        let elements = self.elements.clone();
        match self.app.world().get_resource::<Interpreter>() {
            Some(interpreter) => elements
                .iter()
                .map(|&element| interpreter.output(element, "out"))
                .collect(),
            None => self
                .app
                .world_mut()
                .run_system_once(move |signals: Signals| {
                    elements
                        .iter()
                        .map(|&element| signals.output(element, "out"))
                        .collect::<Vec<_>>()
                })
                .unwrap(),
        }
    }
}

impl Side for Level {
    fn tick(&mut self) -> Duration {
        let world = self.app.world_mut();
        if let Some(element) = self.edited {
            world.get_mut::<Wiring>(element).unwrap().set_changed();
            let mut circuits = world.query::<&mut Circuit>();
            circuits.iter_mut(world).next().unwrap().set_changed();
        }
        let started = Instant::now();
        world.run_schedule(FixedUpdate);
        started.elapsed()
    }

    fn remark(&mut self) -> Option<String> {
        let before = self.outputs();
        self.tick();
        let after = self.outputs();
        let changed = before
            .iter()
            .zip(&after)
            .filter(|(before, after)| before != after)
            .count();
        Some(format!(
            "The next tick changes {changed} outputs, which sum to {}.",
            after.iter().copied().map(f64::from).sum::<f64>()
        ))
    }
}

fn ticks(criterion: &mut Criterion) {
    for (name, load) in [
        ("busy", Load::Busy),
        ("quiet", Load::Quiet),
        ("unalike", Load::Unalike),
    ] {
        for count in SIZES {
            let means = in_turn(
                criterion,
                &format!("wiring-{name}-{count}"),
                &["interpreter", "compiled"],
                16,
                |side| Box::new(Level::new(count, load, side == 1)),
            );
            if let (Some(&[theirs, ours]), Load::Busy, 100_000) = (means.as_deref(), load, count) {
                print_comparison("wiring-busy", ours, theirs);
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
            let level = Level::new(SIZES[side], Load::Quiet, true);
            Box::new(Level {
                edited: Some(level.elements[50]),
                ..level
            })
        },
    );
}

/// From the bytes of one file to the end of its first tick.
struct Loading(String);

impl Side for Loading {
    fn tick(&mut self) -> Duration {
        let mut app = app(true);
        let started = Instant::now();
        let file = CircuitFile::read(Document::new("level", self.0.as_bytes()).unwrap()).unwrap();
        let source = CircuitSource(app.world_mut().add_asset(file));
        app.world_mut().spawn(source);
        testing::run_frame(&mut app, 0);
        app.world_mut().run_schedule(FixedUpdate);
        started.elapsed()
    }
}

fn loading(criterion: &mut Criterion) {
    in_turn(
        criterion,
        "wiring-load",
        &["1000", "10000", "100000"],
        1,
        |side| {
            let numbers = || 0..SIZES[side];
            let elements: String = numbers()
                .map(|number| {
                    format!(
                        "\"e{number}\": {},\n",
                        ron::to_string(&wiring(number, Load::Busy)).unwrap()
                    )
                })
                .collect();
            let into = |to| {
                sources(to).map(move |(from, input)| {
                    format!("(from: \"e{from}.out\", to: \"e{to}.{input}\"),\n")
                })
            };
            Box::new(Loading(format!(
                "(elements: {{{elements}}}, wires: [{}])",
                numbers().flat_map(into).collect::<String>()
            )))
        },
    );
}

criterion_group!(benches, ticks, edits, loading);
criterion_main!(benches);
