//! Canvases, by hand and in an app.

mod cost;
mod drips;
mod flow;
mod gravity;
mod layouts;
mod ledger;
mod levels;
mod liquids;
mod paints;
mod pictures;
mod roots;
mod saves;
mod skins;
mod stage;

use bevy::prelude::*;
use bevy_sluice_wetmap::{Paint, Texel, WetCanvas, WetSettings};

/// Nothing moves or soaks in, until a test turns one dial up.
const STILL: WetSettings = WetSettings {
    drip_rate: 1.0,
    spread_rate: 0.0,
    dry_ticks: 1800,
    absorbency: 0.0,
    max_canvas_updates_per_tick: 4,
    humidity: 0.4,
};

/// Paint for exactly one texel.
fn dot(canvas: &WetCanvas, x: u32, y: u32, amount: u8) -> Paint {
    Paint::uv((uvec2(x, y).as_vec2() + 0.5) / canvas.size().as_vec2(), 0.0).with_amount(amount)
}

fn texels(canvas: &WetCanvas) -> impl Iterator<Item = (UVec2, Texel)> {
    let size = canvas.size();
    (0..size.element_product())
        .map(move |index| uvec2(index % size.x, index / size.x))
        .map(|place| (place, canvas.texel(place.x, place.y)))
}
