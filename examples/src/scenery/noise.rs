//! Seeded noise.

use bevy::math::Vec2;

/// A number from 0 to 1 that depends only on its arguments.
pub fn random(a: i32, b: i32) -> f32 {
    let mut hash =
        (a as u32).wrapping_mul(0x2c1b_3c6d) ^ (b as u32).wrapping_mul(0x297a_2d39).rotate_left(13);
    hash = (hash ^ hash >> 15)
        .wrapping_mul(0x2c1b_3c6d)
        .wrapping_add(0x6d2b_79f5);
    hash = (hash ^ hash >> 12).wrapping_mul(0x297a_2d39);
    (hash >> 8) as f32 / (1 << 24) as f32
}

/// 0 at `from` and 1 at `to`, smoothly, in either order.
pub fn ease(from: f32, to: f32, value: f32) -> f32 {
    let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// Value noise from -1 to 1 that repeats every `period` cells, which is a power of two.
fn smooth(x: f32, y: f32, period: i32) -> f32 {
    let (column, row) = (x.floor(), y.floor());
    let (across, down) = (ease(0.0, 1.0, x - column), ease(0.0, 1.0, y - row));
    let corner = |right: i32, below: i32| {
        random(
            (column as i32 + right) & (period - 1),
            ((row as i32 + below) & (period - 1)) + period,
        )
    };
    let along = |below| corner(0, below) * (1.0 - across) + corner(1, below) * across;
    2.0 * (along(0) * (1.0 - down) + along(1) * down) - 1.0
}

/// Layers of noise, each twice as fine and half as strong: about -1 to 1, with features of size 1.
pub fn fractal(place: Vec2, layers: u32) -> f32 {
    let (mut x, mut y, mut weight, mut sum) = (place.x, place.y, 1.0, 0.0);
    for _ in 0..layers {
        sum += weight * smooth(x, y, 1 << 20);
        (x, y, weight) = (
            1.6 * x + 1.2 * y + 17.0,
            1.6 * y - 1.2 * x + 5.0,
            weight / 2.0,
        );
    }
    sum
}

/// The same over a texture, which it tiles. `cells` is how many features it holds along each side.
pub(super) fn tiling(uv: Vec2, cells: [i32; 2], layers: u32) -> f32 {
    let layer = |index: u32| {
        let [across, down] = cells.map(|cells| cells << index);
        // The shorter side blends with its own copy, so that it wraps too.
        let (x, y) = (uv.x * across as f32, uv.y * down as f32);
        let period = across.max(down);
        let value = match across.cmp(&down) {
            std::cmp::Ordering::Equal => smooth(x, y, period),
            std::cmp::Ordering::Less => {
                smooth(x, y, period) * (1.0 - uv.x) + smooth(x - across as f32, y, period) * uv.x
            }
            std::cmp::Ordering::Greater => {
                smooth(x, y, period) * (1.0 - uv.y) + smooth(x, y - down as f32, period) * uv.y
            }
        };
        value / (1.0 + index as f32)
    };
    (0..layers).map(layer).sum()
}
