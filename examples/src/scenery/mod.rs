//! Scenery made by code: skies, ground, and a kit of textured parts.

mod boats;
mod buildings;
mod figure;
mod finish;
mod ground;
mod kit;
mod nature;
mod noise;
mod sky;
mod texture;
mod weather;

pub use finish::Finish;
pub use ground::{Ground, hill, shore_colour};
pub use kit::Kit;
pub use noise::{ease, fractal, random};
pub use weather::Weather;
