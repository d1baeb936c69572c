//! What each collider is made of, and what two combine to. There is no `World` and no physics engine in it.

mod contact;
mod layer;
mod library_surface;
mod manifold;
mod patches;
mod properties;
mod rolling;
mod table;

pub use contact::{Combined, Rule};
pub(crate) use layer::{Layer, MAX_VALUE, Pair};
pub(crate) use library_surface::Definition;
pub use library_surface::LibrarySurface;
#[cfg(feature = "avian")]
pub(crate) use manifold::Coefficients;
pub(crate) use patches::{Patch, Patches};
pub use properties::SurfaceProperties;
pub(crate) use rolling::Roller;
pub(crate) use table::{Entry, Map, Side, Table};
