//! The four plugins together, with no renderer.

mod formats;
mod group;
mod settings;
