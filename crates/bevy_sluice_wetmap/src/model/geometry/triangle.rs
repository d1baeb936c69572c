//! Sums on one triangle.

use bevy::math::{Mat2, Vec2, Vec3};

/// A triangle's normal, as long as twice the area.
pub(crate) fn normal_of([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a)
}

/// The distance, in lengths of `direction`, at which a ray meets either face.
pub(crate) fn ray_distance([a, b, c]: [Vec3; 3], origin: Vec3, direction: Vec3) -> Option<f32> {
    // A ray along the edge between two triangles must not slip through.
    const SLACK: f32 = 1e-5;
    let (side, other_side, offset) = (b - a, c - a, origin - a);
    let (across, lean) = (direction.cross(other_side), offset.cross(side));
    let scale = side.dot(across).recip();
    let (u, v, distance) = (
        offset.dot(across) * scale,
        direction.dot(lean) * scale,
        other_side.dot(lean) * scale,
    );
    (u >= -SLACK && v >= -SLACK && u + v <= 1.0 + SLACK && distance >= 0.0).then_some(distance)
}

/// How far from `from` to `to`, from 0 to 1, a segment comes nearest to a point.
pub(crate) fn along_segment(from: Vec3, to: Vec3, point: Vec3) -> f32 {
    let length_squared = from.distance_squared(to);
    if length_squared > 0.0 {
        ((point - from).dot(to - from) / length_squared).clamp(0.0, 1.0)
    } else {
        0.0
    }
}

#[inline]
pub(crate) fn nearest_on_triangle(corners: [Vec3; 3], point: Vec3) -> Vec3 {
    let ([a, b, c], normal) = (corners, normal_of(corners).normalize_or_zero());
    let is_inside = |from: Vec3, to: Vec3| (to - from).cross(point - from).dot(normal) > 0.0;
    if is_inside(a, b) && is_inside(b, c) && is_inside(c, a) {
        return point - normal * normal.dot(point - a);
    }
    let on_edge = |from: Vec3, to: Vec3| from.lerp(to, along_segment(from, to, point));
    let nearer = |one: Vec3, other: Vec3| {
        if one.distance_squared(point) <= other.distance_squared(point) {
            one
        } else {
            other
        }
    };
    nearer(nearer(on_edge(a, b), on_edge(b, c)), on_edge(c, a))
}

/// The area of the part of a triangle that lies in a box.
pub(crate) fn area_within(corners: [Vec3; 3], low: Vec3, high: Vec3) -> f32 {
    let mut outline = corners.to_vec();
    for (axis, sign, limit) in
        (0..3).flat_map(|axis| [(axis, 1.0, low[axis]), (axis, -1.0, high[axis])])
    {
        let depth = |point: Vec3| sign * (point[axis] - limit);
        let edges = outline.iter().zip(outline.iter().cycle().skip(1));
        outline = edges
            .flat_map(|(&from, &to)| {
                let [one, other] = [from, to].map(depth);
                let crossing = (one * other < 0.0).then(|| from.lerp(to, one / (one - other)));
                (one >= 0.0).then_some(from).into_iter().chain(crossing)
            })
            .collect();
    }
    (outline.windows(2))
        .map(|pair| normal_of([outline[0], pair[0], pair[1]]).length() / 2.0)
        .sum()
}

/// The map from a triangle's place in the atlas, in texels, to its place in space.
#[derive(Clone, Copy)]
pub(crate) struct Facet {
    anchor: Vec2,
    origin: Vec3,
    /// How far one texel reaches.
    pub along_u: Vec3,
    pub along_v: Vec3,
}

impl Facet {
    pub fn new(corners: [Vec3; 3], places: [Vec2; 3]) -> Self {
        let shares =
            Mat2::from_cols(places[1] - places[0], places[2] - places[0]).inverse_or_zero();
        let along = |shares: Vec2| {
            (corners[1] - corners[0]) * shares.x + (corners[2] - corners[0]) * shares.y
        };
        Self {
            anchor: places[0],
            origin: corners[0],
            along_u: along(shares.x_axis),
            along_v: along(shares.y_axis),
        }
    }

    pub fn point_at(&self, place: Vec2) -> Vec3 {
        let offset = place - self.anchor;
        self.origin + self.along_u * offset.x + self.along_v * offset.y
    }

    pub fn texel_area(&self) -> f32 {
        self.along_u.cross(self.along_v).length()
    }

    /// Turns a change per texel along u and v into the move, in texels, that goes up it most steeply in space.
    pub fn inverse_metric(&self) -> Mat2 {
        let (u, v) = (self.along_u, self.along_v);
        // Scaled first, since the determinant is a length to the fourth power.
        let scale = (u.length_squared() + v.length_squared()).recip();
        Mat2::from_cols_array(&[u.dot(u), u.dot(v), u.dot(v), v.dot(v)].map(|term| term * scale))
            .inverse_or_zero()
            * scale
    }

    /// The place under a point that may lie off the plane.
    pub fn place_of(&self, point: Vec3) -> Vec2 {
        let offset = point - self.origin;
        self.anchor
            + self.inverse_metric() * Vec2::new(offset.dot(self.along_u), offset.dot(self.along_v))
    }
}

#[cfg(test)]
mod tests {
    use bevy::math::{vec2, vec3};

    use super::*;

    const CORNERS: [Vec3; 3] = [Vec3::ZERO, vec3(4.0, 0.0, 0.0), vec3(0.0, 4.0, 0.0)];

    #[test]
    fn the_nearest_point_is_on_the_face_an_edge_or_a_corner() {
        for (point, nearest) in [
            (vec3(1.0, 1.0, 5.0), vec3(1.0, 1.0, 0.0)),
            (vec3(3.0, 3.0, -1.0), vec3(2.0, 2.0, 0.0)),
            (vec3(6.0, -1.0, 0.0), CORNERS[1]),
        ] {
            assert_eq!(nearest_on_triangle(CORNERS, point), nearest);
        }
    }

    #[test]
    fn a_ray_meets_either_face_and_an_edge_but_nothing_behind_it() {
        let down = |x, z| ray_distance(CORNERS, vec3(x, 1.0, z), Vec3::NEG_Z);
        assert_eq!(
            [
                down(1.0, 2.0),
                down(3.0, 2.0),
                down(3.1, 2.0),
                down(1.0, -2.0)
            ],
            [Some(2.0), Some(2.0), None, None]
        );
        assert_eq!(
            ray_distance(CORNERS, vec3(1.0, 1.0, -2.0), Vec3::Z),
            Some(2.0)
        );
    }

    #[test]
    fn a_facet_maps_texels_to_space_and_back() {
        let facet = Facet::new(
            CORNERS,
            [vec2(10.0, 10.0), vec2(10.0, 18.0), vec2(26.0, 10.0)],
        );
        assert_eq!(facet.texel_area(), 0.125);
        assert_eq!(facet.point_at(vec2(14.0, 12.0)), vec3(1.0, 1.0, 0.0));
        assert!(
            facet
                .place_of(vec3(1.0, 1.0, 9.0))
                .abs_diff_eq(vec2(14.0, 12.0), 1e-4)
        );
    }
}
