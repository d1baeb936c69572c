//! Sorts the steps of many elements into runs of one operation, whatever the shapes of their formulas.
//!
//! Each step gets a register for its result. A run's registers lie side by side, and its operands lie in
//! those of earlier runs.

use super::{memory::Memory, op::Op, seats::Seats, store::Cell};
use crate::LogicKind;

/// The steps of a run are worked out so many at a time.
pub(super) const LANES: usize = 8;

pub(super) type Register = u16;

/// The most steps in a plan. The other half of the registers is for filling up each run's last row.
pub(super) const MOST_OPS: usize = 1 << (Register::BITS - 1);

/// Starting a run costs about as much as this many steps, since the processor cannot foresee it.
const RUN_COST: usize = 24;

#[derive(Clone, Default)]
pub(super) struct Plan {
    /// The first registers.
    pub constants: Vec<f32>,
    /// The registers that follow, from the next whole row.
    pub loads: Vec<Cell>,
    pub runs: Vec<Run>,
    /// For each row of the runs that keep no state, the registers of one operand after another.
    pub operands: Vec<[Register; LANES]>,
    /// The steps of the other runs.
    pub stateful: Vec<Stateful>,
    pub stores: Vec<Sink<Cell>>,
    pub gates: Vec<Sink<u32>>,
    /// The elements that have a step in it.
    pub seats: Seats,
    /// The time that it takes, in steps.
    pub cost: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Run {
    pub operation: Operation,
    pub steps: u16,
}

#[derive(Clone, Copy, Default)]
pub(super) enum Operation {
    Logic(LogicKind),
    #[default]
    Abs,
    Floor,
    Select,
    Sine,
    /// With the kind of memory.
    Remember(u8),
}

#[derive(Clone, Copy, Default)]
pub(super) struct Stateful {
    pub slot: u32,
    pub seat: u16,
    pub operands: [Register; 3],
}

/// Where a result leaves the plan.
#[derive(Clone, Copy)]
pub(super) struct Sink<Target> {
    pub target: Target,
    pub seat: u16,
    pub register: Register,
}

impl Operation {
    /// The turns in a round: a power of two, with room for every operation.
    const COUNT: u16 = 32;

    /// Its place in a round.
    fn turn(self) -> u16 {
        match self {
            Self::Sine => 0,
            Self::Abs => 1,
            Self::Floor => 2,
            Self::Select => 3,
            Self::Remember(kind) => 4 + u16::from(kind),
            Self::Logic(kind) => 4 + Memory::KINDS as u16 + kind as u16,
        }
    }

    /// How many operands it takes, if it keeps no state.
    fn pure_operands(self) -> Option<usize> {
        match self {
            Self::Abs | Self::Floor => Some(1),
            Self::Logic(_) => Some(2),
            Self::Select => Some(3),
            Self::Sine | Self::Remember(_) => None,
        }
    }
}

/// The operations take turns, round after round, and a step goes in the first turn after its operands'.
/// Constants and loads have the two turns before the first round.
const CONSTANTS: u16 = Operation::COUNT - 2;
const LOADS: u16 = Operation::COUNT - 1;

/// A result before it has a register.
#[derive(Clone, Copy, Default)]
struct Value {
    turn: u16,
    /// Its place among the steps of that turn.
    nth: u16,
}

struct Step {
    result: Value,
    operands: [Value; 3],
    slot: u32,
    seat: u16,
}

#[derive(Clone, Copy, Default)]
struct Turn {
    operation: Operation,
    steps: u16,
    first_register: usize,
    /// Where its run starts in the plan's `operands` or `stateful`.
    start: usize,
}

/// It holds only buffers, which one plan after another uses.
#[derive(Default)]
pub(super) struct Planner {
    stack: Vec<Value>,
    turns: Vec<Turn>,
    steps: Vec<Step>,
    constants: Vec<f32>,
    loads: Vec<Cell>,
    stores: Vec<(Cell, u16, Value)>,
    gates: Vec<(u32, u16, Value)>,
}

impl Planner {
    /// Takes the code of each seat, with at most [`MOST_OPS`] steps in all. The old plan's memory is used again.
    pub fn plan<'a>(&mut self, elements: impl Iterator<Item = (usize, &'a [Op])>, plan: &mut Plan) {
        self.turns.resize(Operation::COUNT.into(), Turn::default());
        plan.seats = Seats::default();
        for (seat, code) in elements {
            plan.seats.insert_if(seat, !code.is_empty());
            code.iter().for_each(|&op| self.add(op, seat as u16));
        }
        self.lay_out(plan);
        self.fill(plan);
        self.turns.clear();
        self.steps.clear();
        self.constants.clear();
        self.loads.clear();
        self.stores.clear();
        self.gates.clear();
    }

    #[inline]
    fn add(&mut self, op: Op, seat: u16) {
        let (operation, slot, count) = match op {
            Op::Constant(value) => {
                return self.stack.push(leaf(CONSTANTS, &mut self.constants, value));
            }
            Op::Load(cell) => return self.stack.push(leaf(LOADS, &mut self.loads, cell)),
            Op::Store(cell) => {
                return self
                    .stores
                    .extend(self.stack.pop().map(|value| (cell, seat, value)));
            }
            Op::Gate(slot) => {
                return self
                    .gates
                    .extend(self.stack.pop().map(|value| (slot, seat, value)));
            }
            Op::Logic(kind) => (Operation::Logic(kind), 0, 2),
            Op::Abs => (Operation::Abs, 0, 1),
            Op::Floor => (Operation::Floor, 0, 1),
            Op::Select => (Operation::Select, 0, 3),
            Op::Sine(slot) => (Operation::Sine, slot, 0),
            Op::Remember {
                slot,
                kind,
                operands,
            } => (Operation::Remember(kind), slot, operands),
        };
        let (mut operands, mut earliest) = ([Value::default(); 3], Operation::COUNT);
        for operand in operands[..count.into()].iter_mut().rev() {
            *operand = self.stack.pop().unwrap_or_default();
            earliest = earliest.max(operand.turn + 1);
        }
        let turn = earliest + operation.turn().wrapping_sub(earliest) % Operation::COUNT;
        if self.turns.len() <= turn.into() {
            self.turns.resize(usize::from(turn) + 1, Turn::default());
        }
        let run = &mut self.turns[usize::from(turn)];
        let result = Value {
            turn,
            nth: run.steps,
        };
        (run.operation, run.steps) = (operation, run.steps + 1);
        self.stack.push(result);
        self.steps.push(Step {
            result,
            operands,
            slot,
            seat,
        });
    }

    /// Gives each turn its registers, and its room in the plan.
    fn lay_out(&mut self, plan: &mut Plan) {
        let mut registers = self.constants.len().next_multiple_of(LANES);
        self.turns[usize::from(LOADS)].first_register = registers;
        registers += self.loads.len().next_multiple_of(LANES);
        let (mut operands, mut stateful) = (0, 0);
        plan.runs.clear();
        for turn in self.turns.iter_mut().filter(|turn| turn.steps > 0) {
            let Turn {
                operation, steps, ..
            } = *turn;
            let rows = usize::from(steps).div_ceil(LANES);
            let (used, needed) = match operation.pure_operands() {
                Some(count) => (&mut operands, rows * count),
                None => (&mut stateful, steps.into()),
            };
            (turn.first_register, turn.start) = (registers, *used);
            *used += needed;
            registers += rows * LANES;
            plan.runs.push(Run { operation, steps });
        }
        plan.cost = registers + self.stores.len() + self.gates.len() + plan.runs.len() * RUN_COST;
        plan.operands.clear();
        plan.operands.resize(operands, [0; LANES]);
        plan.stateful.resize(stateful, Stateful::default());
    }

    fn fill(&self, plan: &mut Plan) {
        for &Step {
            result,
            operands,
            slot,
            seat,
        } in &self.steps
        {
            let (turn, nth) = (
                &self.turns[usize::from(result.turn)],
                usize::from(result.nth),
            );
            let operands = operands.map(|operand| self.register(operand));
            match turn.operation.pure_operands() {
                Some(count) => {
                    let rows = &mut plan.operands[turn.start + nth / LANES * count..][..count];
                    for (row, operand) in rows.iter_mut().zip(operands) {
                        row[nth % LANES] = operand;
                    }
                }
                None => {
                    plan.stateful[turn.start + nth] = Stateful {
                        slot,
                        seat,
                        operands,
                    }
                }
            }
        }
        plan.constants.clone_from(&self.constants);
        plan.loads.clone_from(&self.loads);
        self.fill_sinks(&self.stores, &mut plan.stores);
        self.fill_sinks(&self.gates, &mut plan.gates);
    }

    fn fill_sinks<Target: Copy>(
        &self,
        results: &[(Target, u16, Value)],
        sinks: &mut Vec<Sink<Target>>,
    ) {
        let sink = |&(target, seat, value)| Sink {
            target,
            seat,
            register: self.register(value),
        };
        sinks.clear();
        sinks.extend(results.iter().map(sink));
    }

    #[inline]
    fn register(&self, value: Value) -> Register {
        self.turns[usize::from(value.turn)].first_register as Register + value.nth
    }
}

/// A formula tends to name one input or number several times, and then those share a register.
#[inline]
fn leaf<T: PartialEq>(turn: u16, known: &mut Vec<T>, item: T) -> Value {
    const RECENT: usize = 4;
    let mut recent = known.len().saturating_sub(RECENT)..known.len();
    let nth = recent.find(|&nth| known[nth] == item).unwrap_or_else(|| {
        known.push(item);
        known.len() - 1
    });
    Value {
        turn,
        nth: nth as u16,
    }
}
