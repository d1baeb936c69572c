//! Scenery made by code: skies, ground, and a kit of textured parts.

mod arena;
mod boats;
mod buildings;
mod daylight;
mod figure;
mod finish;
mod ground;
mod islands;
mod kit;
mod lever;
mod nature;
mod noise;
mod sky;
mod texture;
mod weather;

pub use arena::arena;
pub use daylight::Daylight;
pub use finish::Finish;
pub use ground::{Ground, hill, shore_colour};
pub use islands::Islands;
pub use kit::Kit;
pub use lever::{LEVER_PIVOT, lever};
pub use noise::{ease, fractal, random};
pub use sky::SkyMixer;
pub use weather::Weather;
