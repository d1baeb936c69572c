//! The simulation, in plain Rust with no `World`.

mod flow;
mod grid;
mod layout;
mod ledger;
mod shade;
mod slope;
mod texel;
mod tiles;
mod uv_layout;

pub(crate) use flow::Rates;
pub(crate) use grid::Grid;
pub(crate) use layout::Layout;
pub use ledger::Ledger;
pub(crate) use shade::{Look, Pixels};
pub use texel::{Liquid, Texel};
pub(crate) use uv_layout::layout_from_uvs;
