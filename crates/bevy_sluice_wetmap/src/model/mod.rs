//! The simulation, in plain Rust with no `World`.

mod atlas;
mod brush;
mod flow;
mod frame;
mod geometry;
mod grid;
mod ledger;
mod level;
mod press;
mod rain;
mod saved_sheet;
mod shade;
mod sheet;
mod sheet_copy;
mod simd;
pub(crate) mod steps;
mod strips;
mod texel;
mod unshared;

pub(crate) use atlas::{Layout, MAX_SIDE, Request, Resolution, Stretch};
pub(crate) use brush::{
    SPATTER_REACH, Search, Spot, apply_paint, prepare_for_paint, press_on_sheets,
};
pub(crate) use flow::{Fall, FlowConditions, Rates};
pub(crate) use geometry::{Bounds, Placed, Pose, TriangleMesh};
pub(crate) use grid::Grid;
pub use ledger::Ledger;
pub(crate) use level::*;
pub(crate) use press::{Load, Pattern, Press, Print};
pub(crate) use rain::*;
pub(crate) use saved_sheet::SavedSheet;
pub(crate) use shade::{Drying, Look, Pixels, mip_levels};
pub(crate) use sheet::Sheet;
pub(crate) use sheet_copy::SheetCopy;
pub use texel::Texel;
pub(crate) use unshared::Unshared;

/// The depth of a full film.
const FILM_METRES: f32 = 0.00025;

/// The film that a jet leaves, which is too thin to run far.
const JET_FILM: u8 = 70;
