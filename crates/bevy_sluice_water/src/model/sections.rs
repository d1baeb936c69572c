//! Cuts through the triangles of a model.

use bevy::{math::Vec3Swizzles, prelude::*};

/// Where a triangle crosses the surface on which `side` is 0.
pub(super) fn section([a, b, c]: [Vec3; 3], side: impl Fn(Vec3) -> f32) -> Option<[Vec3; 2]> {
    let mut crossings = [(a, b), (b, c), (c, a)]
        .into_iter()
        .filter(|&(from, to)| (side(from) <= 0.0) != (side(to) <= 0.0))
        .map(|(from, to)| from.lerp(to, side(from) / (side(from) - side(to))));
    Some([crossings.next()?, crossings.next()?])
}

/// The corners of what is left of the triangles where `side` is 0 or less.
pub(super) fn points_within(triangles: &[[Vec3; 3]], side: impl Fn(Vec3) -> f32) -> Vec<Vec3> {
    let mut points = Vec::new();
    for &corners in triangles {
        points.extend(corners.into_iter().filter(|&corner| side(corner) <= 0.0));
        points.extend(section(corners, &side).into_iter().flatten());
    }
    points
}

/// The lowest and the highest corner of the box round some points.
pub(super) fn box_round(points: &[Vec3]) -> [Vec3; 2] {
    let widen = |[low, high]: [Vec3; 2], &point: &Vec3| [low.min(point), high.max(point)];
    points.iter().fold([Vec3::MAX, Vec3::MIN], widen)
}

/// The heights at which an upright line meets the triangles.
pub(super) fn heights_at(triangles: &[[Vec3; 3]], place: Vec2) -> impl Iterator<Item = f32> {
    triangles.iter().filter_map(move |&[a, b, c]| {
        let area = |from: Vec3, to: Vec3| (from.xz() - place).perp_dot(to.xz() - place);
        let areas = vec3(area(b, c), area(c, a), area(a, b));
        let weights = areas / areas.element_sum();
        (weights.is_finite() && weights.min_element() >= 0.0)
            .then(|| weights.dot(vec3(a.y, b.y, c.y)))
    })
}

/// The value that this share of the values lies under.
pub(super) fn quantile(values: impl IntoIterator<Item = f32>, share: f32) -> Option<f32> {
    let mut values: Vec<_> = values.into_iter().collect();
    values.sort_by(f32::total_cmp);
    values.get((share * values.len() as f32) as usize).copied()
}
