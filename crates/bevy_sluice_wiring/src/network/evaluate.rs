//! Runs a shape's code on one chunk.

use std::{array, f64::consts::TAU};

use super::{
    memory::Memory,
    shape::Op,
    simd::{Mask, Row, SIMD_WIDTH, finite_or_zero, lanes_in, write_lanes},
};
use crate::{LogicKind, OutputFormula};

/// Each level of a formula leaves at most two rows waiting, and the innermost has three.
pub(super) const STACK_ROWS: usize = 2 * OutputFormula::MAX_DEPTH + 4;

#[derive(Clone, Copy)]
pub(crate) struct Clock {
    pub tick: u64,
    /// The tick rate, in ticks per second.
    pub rate: f64,
    /// The seconds to add to the tick over the rate.
    pub offset: f64,
}

pub(super) struct Machine<'a> {
    pub rows: &'a mut [Row],
    /// The memory of one SIMD lane after another, with `memories` to each.
    pub memory: &'a mut [Memory],
    pub memories: usize,
    pub stack: &'a mut [Row],
    pub clock: Clock,
}

impl Machine<'_> {
    /// Runs the code, in which only the elements in `lanes` remember and store. `stored` hears of each row that changed, and in which lanes.
    ///
    /// Returns the lanes that would give something else next tick even if nothing reached them.
    #[inline]
    pub fn run(&mut self, code: &[Op], lanes: Mask, mut stored: impl FnMut(u32, Mask)) -> Mask {
        let (mut depth, mut restless) = (0, 0);
        for &op in code {
            match (op, &mut self.stack[..depth]) {
                (Op::Load(row), _) => {
                    self.stack[depth] = self.rows[row as usize];
                    depth += 1;
                }
                (Op::Store(row), [.., top]) => {
                    let changed = write_lanes(&mut self.rows[row as usize], top, lanes);
                    if changed != 0 {
                        stored(row, changed);
                    }
                    depth -= 1;
                }
                (Op::LogicWith(kind, row), [.., left]) => {
                    combine(kind, left, &self.rows[row as usize])
                }
                (Op::Logic(kind), [.., left, right]) => {
                    combine(kind, left, right);
                    depth -= 1;
                }
                (Op::Abs, [.., top]) => *top = top.map(f32::abs),
                (Op::Floor, [.., top]) => *top = top.map(f32::floor),
                (Op::Not, [.., top]) => *top = top.map(|value| truth(value <= 0.0)),
                (Op::Clamp, [.., value, min, max]) => {
                    combine(LogicKind::Max, value, min);
                    combine(LogicKind::Min, value, max);
                    depth -= 2;
                }
                (Op::Select, [.., when, then, otherwise]) => {
                    *when = array::from_fn(|lane| {
                        if when[lane] > 0.0 {
                            then[lane]
                        } else {
                            otherwise[lane]
                        }
                    });
                    depth -= 2;
                }
                (Op::Sine(frequency), [.., amplitude, phase]) => {
                    let angle = angle(f64::from_bits(frequency), self.clock);
                    for lane in lanes_in(lanes) {
                        amplitude[lane] = finite_or_zero(
                            amplitude[lane] * libm::sin(angle + f64::from(phase[lane])) as f32,
                        );
                    }
                    (depth, restless) = (depth - 1, lanes);
                }
                (Op::Remember { index, operands }, _) => {
                    depth -= usize::from(operands) - 1;
                    restless |= self.remember(index as usize, depth - 1, lanes);
                }
                _ => unreachable!("the compiler puts every step after its operands"),
            }
        }
        restless
    }

    /// The operands are the rows from `first` on. A kind that takes fewer than three ignores the rest.
    fn remember(&mut self, index: usize, first: usize, lanes: Mask) -> Mask {
        let [top, second, third, ..] = &mut self.stack[first..] else {
            unreachable!("the stack has rows to spare");
        };
        lanes_in(lanes).fold(0, |restless, lane| {
            let (value, is_restless) = self.memory[lane * self.memories + index].step([
                top[lane],
                second[lane],
                third[lane],
            ]);
            top[lane] = finite_or_zero(value);
            restless | Mask::from(is_restless) << lane
        })
    }
}

#[inline]
fn truth(is_true: bool) -> f32 {
    if is_true { 1.0 } else { 0.0 }
}

/// Both sides are finite, so only arithmetic can give what is not.
fn combine(kind: LogicKind, left: &mut Row, right: &Row) {
    #[inline(always)]
    fn each(left: &mut Row, right: &Row, step: impl Fn(f32, f32) -> f32) {
        (0..SIMD_WIDTH).for_each(|lane| left[lane] = step(left[lane], right[lane]));
    }
    match kind {
        LogicKind::Min => each(left, right, |a, b| if a < b { a } else { b }),
        LogicKind::Max => each(left, right, |a, b| if a > b { a } else { b }),
        LogicKind::Sub => each(left, right, |a, b| finite_or_zero(a - b)),
        LogicKind::Sum => each(left, right, |a, b| finite_or_zero(a + b)),
        LogicKind::Mul => each(left, right, |a, b| finite_or_zero(a * b)),
        LogicKind::Div => each(left, right, |a, b| finite_or_zero(a / b)),
        // Twice, since a tiny negative number rounds up to the divisor itself.
        LogicKind::Rem => each(left, right, |a, b| finite_or_zero(a.rem_euclid(b) % b)),
        LogicKind::Less => each(left, right, |a, b| truth(a < b)),
        LogicKind::LessOrEqual => each(left, right, |a, b| truth(a <= b)),
        LogicKind::Equal => each(left, right, |a, b| truth(a == b)),
        LogicKind::NotEqual => each(left, right, |a, b| truth(a != b)),
        LogicKind::GreaterOrEqual => each(left, right, |a, b| truth(a >= b)),
        LogicKind::Greater => each(left, right, |a, b| truth(a > b)),
        LogicKind::And => each(left, right, |a, b| truth((a > 0.0) & (b > 0.0))),
        LogicKind::Or => each(left, right, |a, b| truth((a > 0.0) | (b > 0.0))),
        LogicKind::Xor => each(left, right, |a, b| truth((a > 0.0) ^ (b > 0.0))),
    }
}

/// Whole cycles are dropped in 64 bits, which hold the phase to a millionth of a cycle for years.
fn angle(frequency: f64, clock: Clock) -> f64 {
    TAU * ((frequency * clock.tick as f64) % clock.rate / clock.rate
        + (frequency * clock.offset).fract())
}
