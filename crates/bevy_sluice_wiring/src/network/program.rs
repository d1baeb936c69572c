//! An element's formulas as postfix code.

use std::{f64::consts::TAU, ops::Range};

use super::slots::SlotId;
use crate::{LogicKind, OutputFormula};

/// Something outside the circuit that a formula reads.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Sensor {
    Touch,
    Interaction,
    Deaths { radius: f32 },
}

#[derive(Clone, Copy)]
pub(crate) struct Clock {
    pub tick: u64,
    /// Ticks per second.
    pub rate: f64,
}

#[derive(Clone, Copy)]
enum Op {
    Constant(f32),
    Input(SlotId),
    Sensor {
        index: u32,
        scale: f32,
    },
    Sine {
        amplitude: f32,
        frequency: f64,
        phase: f32,
    },
    Logic(LogicKind),
}

#[derive(Default)]
pub(super) struct Program {
    code: Vec<Op>,
    /// Every input slot that the element holds a reference to, once per reference.
    pub inputs: Vec<SlotId>,
    /// Each sensor with its present reading.
    pub sensors: Vec<(Sensor, f32)>,
    /// It reads the clock, so it is never at rest.
    pub is_timed: bool,
}

/// Also turns −0 into 0, so that equal values have equal bits.
pub(super) fn finite_or_zero(value: f32) -> f32 {
    if value.is_finite() { value + 0.0 } else { 0.0 }
}

impl Program {
    /// Appends a checked formula, and returns where its code lies.
    pub fn compile(
        &mut self,
        formula: &OutputFormula,
        slot_of: &mut impl FnMut(&str) -> SlotId,
    ) -> Range<usize> {
        let start = self.code.len();
        let op = match *formula {
            OutputFormula::Constant(value) => Op::Constant(value),
            OutputFormula::Input(ref name) => {
                let slot = slot_of(name);
                self.inputs.push(slot);
                Op::Input(slot)
            }
            OutputFormula::Logic(kind, ref left, ref right) => {
                self.compile(left, slot_of);
                self.compile(right, slot_of);
                Op::Logic(kind)
            }
            OutputFormula::SineWave {
                amplitude,
                frequency,
                phase,
            } => {
                self.is_timed = true;
                Op::Sine {
                    amplitude,
                    // The decimal that was written. The `f32` nearest to 0.3 is 11° out after a month.
                    frequency: frequency.to_string().parse().unwrap_or_default(),
                    phase,
                }
            }
            OutputFormula::OnCollide(value) => self.sensor(Sensor::Touch, value),
            OutputFormula::OnInteract(value) => self.sensor(Sensor::Interaction, value),
            OutputFormula::OnDeath { value, radius } => {
                self.sensor(Sensor::Deaths { radius }, value)
            }
        };
        self.code.push(op);
        start..self.code.len()
    }

    fn sensor(&mut self, sensor: Sensor, scale: f32) -> Op {
        let index = self.sensors.len() as u32;
        self.sensors.push((sensor, 0.0));
        Op::Sensor { index, scale }
    }

    pub fn evaluate(
        &self,
        code: &Range<usize>,
        inputs: &[f32],
        clock: Clock,
        stack: &mut Vec<f32>,
    ) -> f32 {
        // The top of the stack stays in a register.
        let mut top = 0.0;
        stack.clear();
        for op in &self.code[code.clone()] {
            if !matches!(op, Op::Logic(_)) {
                stack.push(top);
            }
            top = finite_or_zero(match *op {
                Op::Constant(value) => value,
                Op::Input(slot) => inputs[slot as usize],
                Op::Sensor { index, scale } => self.sensors[index as usize].1 * scale,
                Op::Sine {
                    amplitude,
                    frequency,
                    phase,
                } => amplitude * sine(frequency, phase, clock),
                Op::Logic(kind) => {
                    let left = stack.pop().unwrap_or_default();
                    match kind {
                        LogicKind::Min => left.min(top),
                        LogicKind::Max => left.max(top),
                        LogicKind::Sub => left - top,
                        LogicKind::Sum => left + top,
                        LogicKind::Mul => left * top,
                    }
                }
            });
        }
        top
    }
}

/// Whole cycles are dropped in 64 bits, which hold the phase to a millionth of a cycle for years.
fn sine(frequency: f64, phase: f32, clock: Clock) -> f32 {
    let cycle = (frequency * clock.tick as f64) % clock.rate / clock.rate;
    libm::sin(TAU * cycle + f64::from(phase)) as f32
}
