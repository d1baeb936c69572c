//! The simulation, in plain Rust with no `World`.

mod atlas;
mod brush;
mod flow;
mod frame;
mod geometry;
mod grid;
mod ledger;
mod saved_sheet;
mod shade;
mod sheet;
mod sheet_copy;
mod simd;
mod strips;
mod texel;
mod unshared;

pub(crate) use atlas::{Layout, MAX_SIDE, Request, Resolution, Stretch};
pub(crate) use brush::{Search, Spot, apply_paint, prepare_for_paint};
pub(crate) use flow::{Fall, FlowConditions, Rates};
pub(crate) use geometry::{Placed, Pose};
pub(crate) use grid::Grid;
pub use ledger::Ledger;
pub(crate) use saved_sheet::SavedSheet;
pub(crate) use shade::{Drying, Look, Pixels, mip_levels};
pub(crate) use sheet::Sheet;
pub(crate) use sheet_copy::SheetCopy;
pub use texel::Texel;
pub(crate) use unshared::Unshared;
