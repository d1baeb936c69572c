//! What a designer writes: elements, formulas, effects and wires.

mod circuit;
mod effect;
mod formula;
mod wiring;

pub use circuit::{Circuit, Wire};
pub use effect::{Effect, ProjectileSpec};
pub use formula::{LogicKind, OutputFormula, constant, input};
pub use wiring::{Action, Wiring};
