//! The simulation, in plain Rust with no `World`.

mod atlas;
mod brush;
mod flow;
mod frame;
mod geometry;
mod grid;
mod lanes;
mod ledger;
mod shade;
mod sheet;
mod snapshot;
mod strips;
mod texel;
mod unshared;

pub(crate) use atlas::{Layout, MAX_SIDE, Request, Resolution, Stretch};
pub(crate) use brush::{Search, Spot, apply_paint, prepare_for_paint};
pub(crate) use flow::{Climate, Fall, Rates};
pub(crate) use geometry::{Placed, Pose};
pub(crate) use grid::Grid;
pub use ledger::Ledger;
pub(crate) use shade::{Drying, Look, Pixels, mip_levels};
pub(crate) use sheet::Sheet;
pub(crate) use snapshot::Snapshot;
pub use texel::Texel;
pub(crate) use unshared::Unshared;
