//! What the examples share: their flags, a window or a capture, and scenery made by code.

mod failures;
mod flags;
mod model;
mod picture;
mod report;
mod run;
pub mod scenery;
mod studio;

pub use flags::Flags;
pub use model::{Mooring, moor};
pub use picture::Picture;
pub use report::Report;
pub use run::{Example, Scene};
pub use studio::Studio;
