//! What the examples share: their flags, a window or a capture, and scenery made by code.

mod caption;
#[cfg(not(target_family = "wasm"))]
pub mod dockyard;
mod failures;
mod flags;
mod launch;
mod model;
mod mooring;
mod overlap;
mod pacing;
mod picture;
mod report;
mod run;
pub mod scenery;
mod studio;

pub use caption::Caption;
pub use failures::{Compiling, Failure, Loaded};
pub use flags::Flags;
pub use launch::{Fittings, Rudder, launch};
pub use model::{Model, load_model};
pub use mooring::{Mooring, moor};
pub use overlap::shared_texels;
pub use picture::Picture;
pub use report::Report;
pub use run::{Directed, Example, Played, Scene};
pub use studio::{Renderer, Studio};

/// What a window and a capture both have.
fn shared_plugin(app: &mut bevy::app::App) {
    app.add_plugins((
        caption::plugin,
        failures::plugin,
        model::plugin,
        mooring::plugin,
    ));
}
