//! The inside of a hull, as its outline at each of several heights. `dry_hulls.wgsl` reads the same table.

use bevy::{
    math::{Affine3A, Vec3Swizzles},
    prelude::*,
};

const HEIGHTS: usize = 24;

/// The rays go round a square, so that a straight side is exact between them and a box has one in each corner.
const RAYS: usize = 64;

/// The outline is drawn in by this share of the beam, so that the hull hides the water's edge.
const INSET: f32 = 0.004;

/// The reach of a ray that has met nothing yet.
const NO_REACH: f32 = 1e-3;

#[derive(Debug)]
pub(crate) struct DryMask {
    /// Takes the hull's own space into the box from −1 to 1.
    pub unit_from_local: Affine3A,
    /// The share of the way from the upright axis to the box's side that is dry, by height and ray.
    pub reaches: Vec<f32>,
}

impl DryMask {
    pub const REACHES: usize = HEIGHTS * RAYS;

    /// `None` if the triangles span no volume under `rim`.
    pub fn new(triangles: &[[Vec3; 3]], rim: f32) -> Option<Self> {
        let mut points = Vec::new();
        for &corners in triangles {
            points.extend(corners.into_iter().filter(|corner| corner.y <= rim));
            points.extend(section(corners, rim).into_iter().flatten());
        }
        let low = points.iter().copied().fold(Vec3::MAX, Vec3::min);
        let high = points.iter().copied().fold(Vec3::MIN, Vec3::max);
        let half_size = (high - low) / 2.0;
        if !(half_size.min_element() > 1e-4 && half_size.is_finite()) {
            return None;
        }
        let unit_from_local = Affine3A::from_scale(half_size.recip())
            * Affine3A::from_translation(-low.midpoint(high));

        let mut reaches = vec![NO_REACH; Self::REACHES];
        for corners in triangles {
            let corners = corners.map(|corner| unit_from_local.transform_point3(corner));
            for (height, reaches) in reaches.chunks_mut(RAYS).enumerate() {
                let y = (2.0 * height as f32 / (HEIGHTS - 1) as f32 - 1.0) * 0.999;
                if let Some([from, to]) = section(corners, y) {
                    extend_to(reaches, from.xz(), to.xz());
                }
            }
        }
        // Over a low gunwale or through a port, the side goes straight on up.
        for index in RAYS..reaches.len() {
            if reaches[index] == NO_REACH {
                reaches[index] = reaches[index - RAYS];
            }
        }
        reaches
            .iter_mut()
            .for_each(|reach| *reach *= 1.0 - 2.0 * INSET);
        Some(Self {
            unit_from_local,
            reaches,
        })
    }

    /// Whether a place in the box's own space is dry.
    pub fn contains(&self, unit: Vec3) -> bool {
        if !unit.abs().cmplt(Vec3::ONE).all() {
            return false;
        }
        let out = unit.xz().abs().max_element().max(1e-6);
        let (ray, height) = (
            ray_through(unit.xz() / out),
            (unit.y + 1.0) / 2.0 * (HEIGHTS - 1) as f32,
        );
        let row = (height as usize).min(HEIGHTS - 2);
        let reach = |ray: usize| {
            let [below, above] = [row, row + 1].map(|row| self.reaches[row * RAYS + ray % RAYS]);
            below + (above - below) * (height - row as f32)
        };
        out * ((1.0 - ray.fract()) / reach(ray as usize) + ray.fract() / reach(ray as usize + 1))
            < 1.0
    }
}

/// Where a triangle crosses a height.
fn section([a, b, c]: [Vec3; 3], y: f32) -> Option<[Vec3; 2]> {
    let mut crossings = [(a, b), (b, c), (c, a)]
        .into_iter()
        .filter(|(from, to)| (from.y <= y) != (to.y <= y))
        .map(|(from, to)| from.lerp(to, (y - from.y) / (to.y - from.y)));
    Some([crossings.next()?, crossings.next()?])
}

fn extend_to(reaches: &mut [f32], from: Vec2, to: Vec2) {
    for (ray, reach) in reaches.iter_mut().enumerate() {
        let along = (ray % (RAYS / 4)) as f32 / (RAYS / 8) as f32 - 1.0;
        let way = [
            vec2(1.0, along),
            vec2(-along, 1.0),
            vec2(-1.0, -along),
            vec2(along, -1.0),
        ][ray / (RAYS / 4)];
        let across = way.perp_dot(to - from);
        if (-1e-4..=1.0001).contains(&(from.perp_dot(way) / across)) {
            *reach = reach.max(from.perp_dot(to - from) / across);
        }
    }
}

/// The number of the ray through a point on the square, with its fraction.
fn ray_through(point: Vec2) -> f32 {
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
    eighths * (RAYS / 8) as f32
}
