//! Buffers that hold nothing from one use to the next.

use super::{bulk::Registers, op::Op, plan::Planner};

#[derive(Default)]
pub(super) struct Scratch {
    pub code: Vec<Op>,
    pub planner: Planner,
    /// The terms of a sum of wires.
    pub terms: Vec<f32>,
    registers: Vec<f32>,
}

impl Scratch {
    pub fn registers(&mut self) -> &mut Registers {
        if self.registers.is_empty() {
            self.registers = vec![0.0; size_of::<Registers>() / size_of::<f32>()];
        }
        self.registers
            .first_chunk_mut()
            .expect("it has that length")
    }
}

/// A checkpoint has no use for them.
impl Clone for Scratch {
    fn clone(&self) -> Self {
        Self::default()
    }
}
