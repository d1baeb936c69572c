//! Runs the code of one element.

use super::{
    bulk::Registers,
    op::{Clock, Op, finite_or_zero, floor, logic, select},
    store::Store,
};

pub(super) struct Machine<'a> {
    pub store: &'a mut Store,
    /// A plan's results, or one element's stack.
    pub registers: &'a mut Registers,
    pub clock: Clock,
}

impl Machine<'_> {
    /// Returns whether the code could give or leave something else next tick, even if nothing reached it.
    pub fn run(&mut self, code: &[Op]) -> bool {
        let (store, stack) = (&mut *self.store, &mut *self.registers);
        // Each level of a formula leaves at most two values waiting, so this cannot overflow.
        let (mut depth, mut is_restless) = (0_u16, false);
        for &op in code {
            let mut pop = |count: u16| {
                depth -= count;
                let first = usize::from(depth);
                [stack[first], stack[first + 1], stack[first + 2]]
            };
            let result = match op {
                Op::Constant(value) => value,
                Op::Load(cell) => store[cell],
                Op::Logic(kind) => {
                    let [left, right, _] = pop(2);
                    logic(kind, left, right)
                }
                Op::Abs => pop(1)[0].abs(),
                Op::Floor => floor(pop(1)[0]),
                Op::Select => {
                    let [when, then, otherwise] = pop(3);
                    select(when, then, otherwise)
                }
                Op::Sine(slot) => {
                    is_restless = true;
                    let wave = &store.waves[slot];
                    wave.value(wave.angle(self.clock))
                }
                Op::Remember { slot, operands, .. } => {
                    let (value, goes_on) = store.memory[slot].step(pop(operands.into()));
                    is_restless |= goes_on;
                    finite_or_zero(value)
                }
                Op::Store(cell) => {
                    let [value, ..] = pop(1);
                    if std::mem::replace(&mut store[cell], value) != value {
                        store.changed.push(cell);
                    }
                    continue;
                }
                Op::Gate(slot) => {
                    let (fires, goes_on) = store.gates[slot].step(pop(1)[0]);
                    is_restless |= goes_on;
                    if fires {
                        store.fired.push(slot);
                    }
                    continue;
                }
            };
            stack[usize::from(depth)] = result;
            depth += 1;
        }
        is_restless
    }
}
