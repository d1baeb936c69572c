//! Rays from a middle through even steps round a square. A straight side is exact between two of them.

use bevy::prelude::*;

/// The point on the square from −1 to 1 that one of `count` rays goes through.
pub(super) fn way_of(ray: usize, count: usize) -> Vec2 {
    let along = (ray % (count / 4)) as f32 / (count / 8) as f32 - 1.0;
    [
        vec2(1.0, along),
        vec2(-along, 1.0),
        vec2(-1.0, -along),
        vec2(along, -1.0),
    ][ray / (count / 4)]
}

/// The number of the ray through a point on the square, with its fraction.
pub(super) fn ray_through(point: Vec2, count: usize) -> f32 {
    let eighths = if point.x.abs() >= point.y.abs() {
        if point.x > 0.0 {
            1.0 + point.y
        } else {
            5.0 - point.y
        }
    } else if point.y > 0.0 {
        3.0 - point.x
    } else {
        7.0 + point.x
    };
    eighths * (count / 8) as f32
}

/// Lengthens the reach of each ray that meets this line further out.
pub(super) fn extend_to(reaches: &mut [f32], from: Vec2, to: Vec2) {
    let count = reaches.len();
    for (ray, reach) in reaches.iter_mut().enumerate() {
        let way = way_of(ray, count);
        let across = way.perp_dot(to - from);
        if (-1e-4..=1.0001).contains(&(from.perp_dot(way) / across)) {
            *reach = reach.max(from.perp_dot(to - from) / across);
        }
    }
}
