//! Runs a plan. The loops over lanes are plain, so that the compiler makes SIMD of them.

use std::array;

use super::{
    evaluate::Machine,
    op::{finite_or_zero, floor, logic, select},
    plan::{LANES, Operation, Plan, Register, Sink, Stateful},
    seats::Seats,
    store::Cell,
};
use crate::LogicKind;

/// There is one for every number that a plan can name, so that reading one needs no check.
pub(super) type Registers = [f32; 1 << Register::BITS];

impl Machine<'_> {
    /// Only the elements in `live` remember, store and fire. Returns those that must run next tick too.
    pub fn run_plan(&mut self, plan: &Plan, live: Seats) -> Seats {
        if (plan.seats - live).is_empty() {
            self.run_plan_for(plan, |_| true)
        } else {
            self.run_plan_for(plan, |seat| live.contains(seat.into()))
        }
    }

    fn run_plan_for(&mut self, plan: &Plan, is_live: impl Fn(u16) -> bool + Copy) -> Seats {
        let mut restless = Seats::default();
        let mut row = self.load(plan);
        let (mut operands, mut stateful) = (&plan.operands[..], &plan.stateful[..]);
        for run in &plan.runs {
            let (steps, first) = (usize::from(run.steps), row * LANES);
            let rows = steps.div_ceil(LANES);
            let pure = Pure {
                results: row..row + rows,
                registers: self.registers,
                operands: &mut operands,
            };
            let mut take = || stateful.split_off(..steps).unwrap_or_default();
            match run.operation {
                Operation::Logic(kind) => pure.logic(kind),
                Operation::Abs => pure.each(|[value]| value.abs()),
                Operation::Floor => pure.each(|[value]| floor(value)),
                Operation::Select => {
                    pure.each(|[when, then, otherwise]| select(when, then, otherwise))
                }
                Operation::Sine => self.waves(take(), first, is_live, &mut restless),
                Operation::Remember(_) => self.remember(take(), first, is_live, &mut restless),
            }
            row += rows;
        }
        self.store_results(&plan.stores, is_live);
        self.step_gates(&plan.gates, is_live, &mut restless);
        restless
    }

    /// Returns the first row that is still free.
    #[inline(never)]
    fn load(&mut self, plan: &Plan) -> usize {
        self.registers[..plan.constants.len()].copy_from_slice(&plan.constants);
        let first = plan.constants.len().next_multiple_of(LANES);
        let values = &self.store.values.items[..];
        for (register, cell) in self.registers[first..].iter_mut().zip(&plan.loads) {
            *register = values[cell.index()];
        }
        (first + plan.loads.len()).div_ceil(LANES)
    }

    #[inline(never)]
    fn waves(
        &mut self,
        steps: &[Stateful],
        first: usize,
        is_live: impl Fn(u16) -> bool,
        restless: &mut Seats,
    ) {
        // Neighbours often have one frequency, and the angle costs as much as the sine.
        let (mut frequency, mut angle) = (f64::NAN, 0.0);
        for (register, step) in self.registers[first..].iter_mut().zip(steps) {
            if is_live(step.seat) {
                let wave = &self.store.waves[step.slot];
                if wave.frequency != frequency {
                    (frequency, angle) = (wave.frequency, wave.angle(self.clock));
                }
                *register = wave.value(angle);
                restless.insert_if(step.seat.into(), true);
            }
        }
    }

    #[inline(never)]
    fn remember(
        &mut self,
        steps: &[Stateful],
        first: usize,
        is_live: impl Fn(u16) -> bool,
        restless: &mut Seats,
    ) {
        let (memory, registers) = (&mut self.store.memory.items[..], &mut *self.registers);
        for (register, step) in (first..).zip(steps) {
            if is_live(step.seat) {
                let operands = step.operands.map(|operand| registers[usize::from(operand)]);
                let (value, is_restless) = memory[step.slot as usize].step(operands);
                registers[register] = finite_or_zero(value);
                restless.insert_if(step.seat.into(), is_restless);
            }
        }
    }

    #[inline(never)]
    fn store_results(&mut self, stores: &[Sink<Cell>], is_live: impl Fn(u16) -> bool) {
        let (values, changed) = (&mut self.store.values.items[..], &mut self.store.changed);
        // Each is written down and only a change is counted, which takes no branch.
        let mut count = changed.len();
        changed.resize(count + stores.len(), Cell::default());
        let (list, registers) = (&mut changed[..], &*self.registers);
        for store in stores.iter().filter(|store| is_live(store.seat)) {
            let value = registers[usize::from(store.register)];
            let old = std::mem::replace(&mut values[store.target.index()], value);
            list[count] = store.target;
            count += usize::from(old.to_bits() != value.to_bits());
        }
        changed.truncate(count);
    }

    #[inline(never)]
    fn step_gates(
        &mut self,
        gates: &[Sink<u32>],
        is_live: impl Fn(u16) -> bool,
        restless: &mut Seats,
    ) {
        for gate in gates.iter().filter(|gate| is_live(gate.seat)) {
            let condition = self.registers[usize::from(gate.register)];
            let (fires, is_restless) = self.store.gates[gate.target].step(condition);
            restless.insert_if(gate.seat.into(), is_restless);
            if fires {
                self.store.fired.push(gate.target);
            }
        }
    }
}

/// A run of an operation that keeps no state.
struct Pure<'a, 'plan> {
    results: std::ops::Range<usize>,
    registers: &'a mut Registers,
    /// Those of this run and all later ones.
    operands: &'a mut &'plan [[Register; LANES]],
}

impl Pure<'_, '_> {
    #[inline(always)]
    fn each<const N: usize>(self, operation: impl Fn([f32; N]) -> f32) {
        let own = self
            .operands
            .split_off(..self.results.len() * N)
            .unwrap_or_default();
        for (row, operands) in self.results.zip(own.as_chunks::<N>().0) {
            let result: [f32; LANES] = array::from_fn(|lane| {
                operation(array::from_fn(|nth| {
                    self.registers[usize::from(operands[nth][lane])]
                }))
            });
            self.registers.as_chunks_mut().0[row] = result;
        }
    }

    /// Each kind gets a loop of its own, with no choice left inside it.
    #[inline(always)]
    fn logic(self, kind: LogicKind) {
        macro_rules! loops {
            ($($kind:ident)*) => {
                match kind {
                    $(LogicKind::$kind => self.each(|[a, b]| logic(LogicKind::$kind, a, b)),)*
                }
            };
        }
        loops!(Min Max Sub Sum Mul Div Rem Less LessOrEqual Equal NotEqual GreaterOrEqual Greater And Or Xor)
    }
}
