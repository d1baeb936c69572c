//! What a designer writes: elements, formulas, effects and wires.

mod action;
mod circuit;
mod effect;
mod formula;
mod operators;
mod parameters;
mod projectile;
mod wiring;

pub use action::{Action, FireMode};
pub use circuit::{Circuit, Wire};
pub use effect::Effect;
pub(crate) use formula::Within;
pub use formula::{LogicKind, OutputFormula};
pub use operators::{constant, input, sensor};
pub use parameters::Parameters;
pub use projectile::ProjectileSpec;
pub use wiring::{Merge, Wiring};
