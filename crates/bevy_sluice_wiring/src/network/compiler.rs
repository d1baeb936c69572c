//! Compiles an element to postfix code, and takes the ports and slots that the code names.

use bevy::{platform::collections::HashMap, prelude::*};
use smallvec::SmallVec;

use super::{
    Network,
    batches::Code,
    catalog::{Call, Catalog},
    gate::{Gate, fingerprint},
    memory::Memory,
    op::{Op, Wave, finite_or_zero},
    ports::PortId,
    store::Cell,
};
use crate::{Action, Effect, LogicKind, OutputFormula, Wiring};

/// Up to so many inputs are found sooner by comparing their names than by hashing them.
const FEW_INPUTS: usize = 8;

#[derive(Default)]
pub(super) struct Compiled<'a> {
    pub code: Code,
    /// In the order of reading, which digests rely on.
    pub inputs: SmallVec<[(&'a str, PortId); FEW_INPUTS]>,
    /// How many of them a formula reads.
    pub read_inputs: usize,
    pub outputs: SmallVec<[PortId; 4]>,
    pub sensors: Vec<(Cell, Call)>,
    pub actions: Vec<CompiledAction>,
}

#[derive(Clone)]
pub(super) struct CompiledAction {
    pub fingerprint: u64,
    /// The effects, each with the cells of its values.
    pub effects: Vec<(Call, SmallVec<[Cell; 4]>)>,
}

impl Network {
    /// Compiles a wiring that has passed its check.
    pub(super) fn compile<'a>(
        &mut self,
        entity: Entity,
        wiring: &'a Wiring,
        catalog: &Catalog,
    ) -> Compiled<'a> {
        let mut compiler = Compiler {
            code: std::mem::take(&mut self.scratch.code),
            network: self,
            entity,
            catalog,
            later_inputs: HashMap::new(),
            result: Compiled::default(),
        };
        wiring.visit_read_inputs(|name| _ = compiler.input(name));
        compiler.result.read_inputs = compiler.result.inputs.len();
        for name in wiring.inputs.keys().chain(wiring.merge.keys()) {
            compiler.input(name);
        }
        for (name, formula) in &wiring.outputs {
            compiler.add_output(name, formula);
        }
        let first_action = compiler.code.len();
        compiler.result.actions.reserve_exact(wiring.actions.len());
        for action in &wiring.actions {
            compiler.add_action(action);
        }

        let Compiler {
            mut code,
            mut result,
            ..
        } = compiler;
        result.code = Code::new(&code, first_action);
        code.clear();
        self.scratch.code = code;
        result
    }
}

struct Compiler<'a, 'n> {
    network: &'n mut Network,
    entity: Entity,
    catalog: &'n Catalog,
    /// The inputs after the first few.
    later_inputs: HashMap<&'a str, PortId>,
    code: Vec<Op>,
    result: Compiled<'a>,
}

impl<'a> Compiler<'a, '_> {
    fn input(&mut self, name: &'a str) -> PortId {
        let mut first = self.result.inputs.iter().take(FEW_INPUTS);
        let known = first.find_map(|(known, port)| (*known == name).then_some(port));
        if let Some(&port) = known.or_else(|| self.later_inputs.get(name)) {
            return port;
        }
        let port = self.network.acquire_input(self.entity, name);
        if self.result.inputs.len() >= FEW_INPUTS {
            self.later_inputs.insert(name, port);
        }
        self.result.inputs.push((name, port));
        port
    }

    fn add_output(&mut self, name: &str, formula: &'a OutputFormula) {
        let port = self.network.acquire_output(self.entity, name);
        self.push(formula);
        self.code.push(Op::Store(self.network.outputs[port].cell));
        self.result.outputs.push(port);
    }

    fn add_action(&mut self, action: &'a Action) {
        self.push(&action.when);
        let mut effects = Vec::with_capacity(action.effects.len());
        effects.extend(
            action
                .effects
                .iter()
                .filter_map(|effect| self.effect(effect)),
        );
        let index = self.result.actions.len();
        let gate = (self.network.store).add_gate(Gate::new(action), self.entity, index);
        self.code.push(Op::Gate(gate));
        self.result.actions.push(CompiledAction {
            fingerprint: fingerprint(action),
            effects,
        });
    }

    fn effect(&mut self, effect: &'a Effect) -> Option<(Call, SmallVec<[Cell; 4]>)> {
        let (catalog, formulas) = (self.catalog, effect.formulas());
        let call = catalog.effect(effect).ok()??;
        let cell_of = |value: &&str| {
            let Some((_, formula)) = formulas.iter().find(|(name, _)| name == value) else {
                return Cell::default();
            };
            self.push(formula);
            let cell = self.network.store.add_cell();
            self.code.push(Op::Store(cell));
            cell
        };
        let cells = catalog.effects[call.kind]
            .values
            .iter()
            .map(cell_of)
            .collect();
        Some((call, cells))
    }

    fn push(&mut self, formula: &'a OutputFormula) {
        use OutputFormula as F;
        match *formula {
            F::Constant(value) => self.constant(value),
            F::Input(ref name) => {
                let port = self.input(name);
                self.code.push(Op::Load(self.network.inputs[port].cell));
            }
            F::Logic(kind, ..) => self.apply(Op::Logic(kind), formula),
            F::Abs(_) => self.apply(Op::Abs, formula),
            F::Floor(_) => self.apply(Op::Floor, formula),
            F::Select { .. } => self.apply(Op::Select, formula),
            F::Not(ref value) => {
                self.push(value);
                self.logic_with(LogicKind::LessOrEqual, 0.0);
            }
            F::Clamp {
                ref value,
                ref min,
                ref max,
            } => {
                self.push(value);
                self.push(min);
                self.code.push(Op::Logic(LogicKind::Max));
                self.push(max);
                self.code.push(Op::Logic(LogicKind::Min));
            }
            F::SineWave {
                amplitude,
                frequency,
                phase,
            } => {
                let slot = self.network.store.waves.add(Wave {
                    amplitude: finite_or_zero(amplitude),
                    phase: finite_or_zero(phase),
                    // The decimal that was written. The `f32` nearest to 0.3 is 11° out after a month.
                    frequency: frequency.to_string().parse().unwrap_or_default(),
                });
                self.code.push(Op::Sine(slot));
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
            F::Rising(_) => self.remember(Memory::Rising(false), formula),
            F::Falling(_) => self.remember(Memory::Falling(false), formula),
            F::Latch { .. } => self.remember(Memory::Latch(false), formula),
            F::Toggle { .. } => {
                let (on, flip) = (false, false);
                self.remember(Memory::Toggle { on, flip }, formula);
            }
            F::Counter { .. } => {
                let (count, up, down) = (0, false, false);
                self.remember(Memory::Counter { count, up, down }, formula);
            }
            F::Total { .. } => self.remember(Memory::Total(0.0), formula),
            F::Hold { .. } => self.remember(Memory::Hold(0.0), formula),
            F::Random { .. } => {
                let (rolls, value) = (0, 0.0);
                self.remember(Memory::Random { rolls, value }, formula);
            }
            F::Delay { .. } => self.remember(Memory::Delay(Box::default()), formula),
            F::Timer { .. } => self.remember(Memory::Timer(0), formula),
        }
    }

    /// Returns how many there are.
    fn push_operands(&mut self, formula: &'a OutputFormula) -> u8 {
        formula.operands().fold(0, |count, (_, operand)| {
            self.push(operand);
            count + 1
        })
    }

    fn apply(&mut self, op: Op, formula: &'a OutputFormula) {
        self.push_operands(formula);
        self.code.push(op);
    }

    fn constant(&mut self, value: f32) {
        self.code.push(Op::Constant(finite_or_zero(value)));
    }

    fn logic_with(&mut self, kind: LogicKind, value: f32) {
        self.constant(value);
        self.code.push(Op::Logic(kind));
    }

    fn sensor(&mut self, formula: &OutputFormula) {
        let Ok(Some(call)) = self.catalog.sensor(formula) else {
            return self.constant(0.0);
        };
        let cell = self.network.store.add_cell();
        self.code.push(Op::Load(cell));
        self.result.sensors.push((cell, call));
    }

    fn remember(&mut self, fresh: Memory, formula: &'a OutputFormula) {
        let mut operands = self.push_operands(formula);
        if let OutputFormula::Delay { ticks, .. } | OutputFormula::Timer { ticks, .. } = *formula {
            self.constant(ticks as f32);
            operands += 1;
        }
        self.code.push(Op::Remember {
            kind: fresh.kind(),
            slot: self.network.store.memory.add(fresh),
            operands,
        });
    }
}
