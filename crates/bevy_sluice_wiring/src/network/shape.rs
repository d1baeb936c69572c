//! Compiles an element: postfix code that it can share with others, and the names and numbers that are its own.

use std::ops::Range;

use bevy::platform::collections::HashMap;
use smallvec::SmallVec;

use super::{
    catalog::{Call, Catalog},
    gate::{Gate, fingerprint},
    memory::Memory,
    simd::finite_or_zero,
};
use crate::{Action, Effect, LogicKind, OutputFormula, Wiring};

/// A step on a stack of rows. Rows are numbered within the chunk.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Op {
    Load(u32),
    Store(u32),
    Logic(LogicKind),
    /// `Load` and then `Logic`, without the copy between.
    LogicWith(LogicKind, u32),
    Abs,
    Floor,
    Not,
    Clamp,
    Select,
    /// Takes an amplitude and a phase. The frequency is the bits of an `f64`.
    Sine(u64),
    Remember {
        index: u32,
        operands: u8,
    },
}

#[derive(Default, PartialEq, Eq, Hash)]
pub(super) struct Shape {
    /// The first rows are the inputs. Constants, readings and results follow.
    pub inputs: u32,
    pub rows: u32,
    pub memories: usize,
    pub compute: Vec<Op>,
    pub dispatch: Vec<Op>,
    /// The row of each action's `when`.
    pub conditions: Vec<u32>,
}

#[derive(Default)]
pub(super) struct Compiled<'a> {
    pub shape: Shape,
    pub inputs: Vec<&'a str>,
    /// What each row holds at first.
    pub values: Vec<f32>,
    pub memory: Vec<Memory>,
    pub sensors: Vec<(u32, Call)>,
    /// The row and the memory of each.
    pub outputs: Vec<(&'a str, u32, Range<usize>)>,
    pub gates: Vec<Gate>,
    pub actions: Vec<CompiledAction>,
}

#[derive(Clone)]
pub(super) struct CompiledAction {
    pub fingerprint: u64,
    pub memory: Range<usize>,
    /// The effects, each with the rows of its values.
    pub effects: Vec<(Call, SmallVec<[u32; 4]>)>,
}

impl<'a> Compiled<'a> {
    /// Compiles a wiring that has passed its check.
    pub fn new(wiring: &'a Wiring, catalog: &Catalog) -> Self {
        let mut compiler = Compiler {
            catalog,
            rows_of_inputs: HashMap::new(),
            code: Vec::new(),
            result: Self::default(),
        };
        // In the order of reading, so that their names do not decide the shape.
        wiring.visit_read_inputs(|name| compiler.add_input(name));
        wiring
            .inputs
            .keys()
            .chain(wiring.merge.keys())
            .for_each(|name| compiler.add_input(name));

        for (name, formula) in &wiring.outputs {
            let first = compiler.result.memory.len();
            let row = compiler.store(formula);
            compiler
                .result
                .outputs
                .push((name, row, first..compiler.result.memory.len()));
        }
        compiler.result.shape.compute = std::mem::take(&mut compiler.code);
        wiring
            .actions
            .iter()
            .for_each(|action| compiler.add_action(action));

        let Compiler {
            code, mut result, ..
        } = compiler;
        result.shape = Shape {
            inputs: result.inputs.len() as u32,
            rows: result.values.len() as u32,
            memories: result.memory.len(),
            dispatch: code,
            ..result.shape
        };
        result
    }
}

struct Compiler<'a, 'c> {
    catalog: &'c Catalog,
    rows_of_inputs: HashMap<&'a str, u32>,
    code: Vec<Op>,
    result: Compiled<'a>,
}

impl<'a> Compiler<'a, '_> {
    fn add_row(&mut self, value: f32) -> u32 {
        self.result.values.push(finite_or_zero(value));
        self.result.values.len() as u32 - 1
    }

    fn add_input(&mut self, name: &'a str) {
        if !self.rows_of_inputs.contains_key(name) {
            let row = self.add_row(0.0);
            self.rows_of_inputs.insert(name, row);
            self.result.inputs.push(name);
        }
    }

    fn add_action(&mut self, action: &Action) {
        let first = self.result.memory.len();
        let condition = self.store(&action.when);
        let effects = action
            .effects
            .iter()
            .filter_map(|effect| self.effect(effect))
            .collect();
        self.result.shape.conditions.push(condition);
        self.result.gates.push(Gate::new(action));
        self.result.actions.push(CompiledAction {
            fingerprint: fingerprint(action),
            memory: first..self.result.memory.len(),
            effects,
        });
    }

    fn effect(&mut self, effect: &Effect) -> Option<(Call, SmallVec<[u32; 4]>)> {
        let (catalog, formulas) = (self.catalog, effect.formulas());
        let call = catalog.effect(effect).ok()??;
        let row_of = |value: &&str| match formulas.iter().find(|(name, _)| name == value) {
            Some((_, formula)) => self.store(formula),
            None => self.add_row(0.0),
        };
        let rows = catalog.effects[call.kind]
            .values
            .iter()
            .map(row_of)
            .collect();
        Some((call, rows))
    }

    /// Returns the row that the result goes to.
    fn store(&mut self, formula: &OutputFormula) -> u32 {
        self.push(formula);
        let row = self.add_row(0.0);
        self.code.push(Op::Store(row));
        row
    }

    fn push(&mut self, formula: &OutputFormula) {
        use OutputFormula as F;
        let mut operands = 0;
        for (_, operand) in formula.operands() {
            self.push(operand);
            operands += 1;
        }
        match *formula {
            F::Constant(value) => self.constant(value),
            F::Input(ref name) => self.code.push(Op::Load(self.rows_of_inputs[name.as_str()])),
            F::Logic(kind, ..) => self.logic(kind),
            F::Abs(_) => self.code.push(Op::Abs),
            F::Floor(_) => self.code.push(Op::Floor),
            F::Not(_) => self.code.push(Op::Not),
            F::Clamp { .. } => self.code.push(Op::Clamp),
            F::Select { .. } => self.code.push(Op::Select),
            F::SineWave {
                amplitude,
                frequency,
                phase,
            } => {
                self.constant(amplitude);
                self.constant(phase);
                // The decimal that was written. The `f32` nearest to 0.3 is 11° out after a month.
                let frequency: f64 = frequency.to_string().parse().unwrap_or_default();
                self.code.push(Op::Sine(frequency.to_bits()));
            }
            F::Sensor(..) => self.sensor(formula),
            F::OnCollide(value) | F::OnDeath { value, .. } => {
                self.sensor(formula);
                self.logic_with(LogicKind::Mul, value);
            }
            F::OnInteract(value) => {
                self.sensor(formula);
                self.logic_with(LogicKind::Min, 1.0);
                self.logic_with(LogicKind::Mul, value);
            }
            F::Rising(_) => self.remember(Memory::Rising(false), operands),
            F::Falling(_) => self.remember(Memory::Falling(false), operands),
            F::Latch { .. } => self.remember(Memory::Latch(false), operands),
            F::Toggle { .. } => self.remember(
                Memory::Toggle {
                    on: false,
                    flip: false,
                },
                operands,
            ),
            F::Counter { .. } => self.remember(
                Memory::Counter {
                    count: 0,
                    up: false,
                    down: false,
                },
                operands,
            ),
            F::Total { .. } => self.remember(Memory::Total(0.0), operands),
            F::Hold { .. } => self.remember(Memory::Hold(0.0), operands),
            F::Random { .. } => self.remember(
                Memory::Random {
                    rolls: 0,
                    value: 0.0,
                },
                operands,
            ),
            F::Delay { ticks, .. } => {
                self.constant(ticks as f32);
                self.remember(Memory::Delay(Box::default()), operands + 1);
            }
            F::Timer { ticks, .. } => {
                self.constant(ticks as f32);
                self.remember(Memory::Timer(0), operands + 1);
            }
        }
    }

    fn constant(&mut self, value: f32) {
        let row = self.add_row(value);
        self.code.push(Op::Load(row));
    }

    fn logic(&mut self, kind: LogicKind) {
        match self.code.last_mut() {
            Some(last @ &mut Op::Load(row)) => *last = Op::LogicWith(kind, row),
            _ => self.code.push(Op::Logic(kind)),
        }
    }

    fn logic_with(&mut self, kind: LogicKind, value: f32) {
        self.constant(value);
        self.logic(kind);
    }

    fn sensor(&mut self, formula: &OutputFormula) {
        let row = self.add_row(0.0);
        self.code.push(Op::Load(row));
        if let Ok(Some(call)) = self.catalog.sensor(formula) {
            self.result.sensors.push((row, call));
        }
    }

    fn remember(&mut self, fresh: Memory, operands: u8) {
        self.code.push(Op::Remember {
            index: self.result.memory.len() as u32,
            operands,
        });
        self.result.memory.push(fresh);
    }
}
