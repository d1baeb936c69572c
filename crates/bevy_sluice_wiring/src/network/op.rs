//! The steps that formulas compile to, and the arithmetic of each.

use std::f64::consts::TAU;

use super::store::Cell;
use crate::LogicKind;

/// A step of postfix code. A `u32` is a slot in the [`Store`](super::store::Store).
#[derive(Clone, Copy)]
pub(super) enum Op {
    Constant(f32),
    Load(Cell),
    Logic(LogicKind),
    Abs,
    Floor,
    Select,
    Sine(u32),
    Remember {
        slot: u32,
        /// The memory's [`kind`](super::memory::Memory::kind).
        kind: u8,
        operands: u8,
    },
    /// Ends an output, or a value of an effect.
    Store(Cell),
    /// Ends an action, and takes its condition.
    Gate(u32),
}

#[derive(Clone, Copy)]
pub(crate) struct Clock {
    pub tick: u64,
    /// The tick rate, in ticks per second.
    pub rate: f64,
    /// The seconds to add to the tick over the rate.
    pub offset: f64,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Wave {
    pub amplitude: f32,
    pub phase: f32,
    pub frequency: f64,
}

impl Wave {
    /// Whole cycles are dropped in 64 bits, which hold the phase to a millionth of a cycle for years.
    pub fn angle(&self, clock: Clock) -> f64 {
        TAU * ((self.frequency * clock.tick as f64) % clock.rate / clock.rate
            + (self.frequency * clock.offset).fract())
    }

    pub fn value(&self, angle: f64) -> f32 {
        finite_or_zero(self.amplitude * libm::sin(angle + f64::from(self.phase)) as f32)
    }
}

/// This also turns −0 into 0, so that equal values have equal bits.
#[inline]
pub(super) fn finite_or_zero(value: f32) -> f32 {
    if value.abs() < f32::INFINITY {
        value + 0.0
    } else {
        0.0
    }
}

/// Both sides are finite, so only arithmetic can give what is not.
#[inline(always)]
pub(super) fn logic(kind: LogicKind, a: f32, b: f32) -> f32 {
    let either = |is_first, first, second| if is_first { first } else { second };
    let truth = |is_true| either(is_true, 1.0, 0.0);
    match kind {
        LogicKind::Min => either(a < b, a, b),
        LogicKind::Max => either(a > b, a, b),
        LogicKind::Sub => finite_or_zero(a - b),
        LogicKind::Sum => finite_or_zero(a + b),
        LogicKind::Mul => finite_or_zero(a * b),
        LogicKind::Div => finite_or_zero(a / b),
        LogicKind::Rem => remainder(a, b),
        LogicKind::Less => truth(a < b),
        LogicKind::LessOrEqual => truth(a <= b),
        LogicKind::Equal => truth(a == b),
        LogicKind::NotEqual => truth(a != b),
        LogicKind::GreaterOrEqual => truth(a >= b),
        LogicKind::Greater => truth(a > b),
        LogicKind::And => truth((a > 0.0) & (b > 0.0)),
        LogicKind::Or => truth((a > 0.0) | (b > 0.0)),
        LogicKind::Xor => truth((a > 0.0) ^ (b > 0.0)),
    }
}

#[inline(always)]
pub(super) fn select(when: f32, then: f32, otherwise: f32) -> f32 {
    if when > 0.0 { then } else { otherwise }
}

/// `f32::floor` is a call for each value on a processor that cannot round, such as plain x86-64.
#[inline(always)]
pub(super) fn floor(value: f32) -> f32 {
    // Numbers from here on have no fraction, so adding it rounds one away.
    const WHOLE: f32 = (1 << 23) as f32;
    let shift = select(WHOLE - value.abs(), WHOLE.copysign(value), 0.0);
    let nearest = value + shift - shift;
    nearest - if nearest > value { 1.0 } else { 0.0 }
}

#[inline(always)]
fn remainder(a: f32, b: f32) -> f32 {
    // Below this the quotient's whole part, and its product with the divisor, are exact in 64 bits.
    const EXACT: f64 = (1 << 28) as f64;
    let (wide_a, wide_b) = (f64::from(a), f64::from(b));
    let quotient = wide_a / wide_b;
    let signed = if quotient.abs() < EXACT {
        (wide_a - f64::from(quotient as i32) * wide_b) as f32
    } else {
        a % b
    };
    let left = signed + select(-signed, b.abs(), 0.0);
    // A tiny negative number rounds up to the divisor itself, and a divisor of 0 leaves NaN.
    if left < b.abs() { left } else { 0.0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Numbers of every size and sign, with the whole ones and their neighbours.
    fn numbers() -> impl Iterator<Item = f32> {
        let fractions = [0, 1, 0x12_3456, 0x40_0000, 0x4c_cccd, 0x7f_ffff];
        let exponents =
            (0..255).filter(|exponent| exponent % 23 < 2 || (120..160).contains(exponent));
        exponents
            .flat_map(move |exponent| fractions.map(|bits| f32::from_bits(exponent << 23 | bits)))
            .flat_map(|value| [value, -value].map(finite_or_zero))
    }

    #[test]
    fn floor_and_remainder_have_the_bits_of_the_standard_library_s() {
        for a in numbers() {
            assert_eq!(floor(a).to_bits(), a.floor().to_bits(), "{a}");
            for b in numbers() {
                let expected = finite_or_zero(a.rem_euclid(b) % b);
                assert_eq!(remainder(a, b).to_bits(), expected.to_bits(), "{a} % {b}");
            }
        }
    }
}
