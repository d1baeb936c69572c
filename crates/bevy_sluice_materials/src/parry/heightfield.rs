//! Rays against height fields. Parry's own miss where they run along the lines of the grid.
//!
//! Each engine has its own version of Parry, and compiles this file against it.

use super::parry::{
    bounding_volume::Aabb,
    query::Ray,
    shape::{HeightField, Triangle},
};
use bevy::{math::DVec3, prelude::*};

/// A ray that passes a triangle by this share of its sides still meets it, so none slips between two.
const SLACK: f64 = 1e-5;

/// The distances at which a ray enters and leaves a box that is a little larger than this.
pub(super) fn span(aabb: &Aabb, ray: &Ray, reach: f32) -> Option<[f32; 2]> {
    let margin = 1e-5 * (1.0 + aabb.mins.abs().max(aabb.maxs.abs()).max_element());
    let [one, other] = [
        aabb.mins.min(aabb.maxs) - margin,
        aabb.mins.max(aabb.maxs) + margin,
    ]
    .map(|corner| (corner - ray.origin) / ray.dir);
    let (enters, leaves) = (
        one.min(other).max_element().max(0.0),
        one.max(other).min_element().min(reach),
    );
    (enters <= leaves).then_some([enters, leaves])
}

/// The distance to a height field within `reach`, and its normal on the ray's side.
///
/// It goes along the ray a cell's width at a time, so the cost follows the cells that are crossed.
pub(super) fn cast_local_ray(field: &HeightField, ray: &Ray, reach: f32) -> Option<(f32, Vec3)> {
    let [enters, leaves] = span(field.root_aabb(), ray, reach)?;
    let cell = vec3(field.cell_width(), 1.0, field.cell_height()).abs();
    let cells = (ray.dir * (leaves - enters) / cell)
        .xz()
        .abs()
        .max_element();
    let steps = (cells.ceil() as usize).clamp(1, field.nrows() + field.ncols());
    let margin = 1e-3 * (cell + field.scale().abs().with_x(0.0).with_z(0.0)) + 1e-6 * leaves;
    (0..steps).find_map(|step| {
        let [from, to] = [step, step + 1]
            .map(|end| ray.point_at(enters.lerp(leaves, end as f32 / steps as f32)));
        let mut nearest: Option<(f32, Vec3)> = None;
        field.map_elements_in_local_aabb(
            &Aabb::new(from.min(to) - margin, from.max(to) + margin),
            &mut |_, triangle| {
                let farthest = nearest.map_or(reach, |(distance, _)| distance);
                nearest = meet(triangle, ray)
                    .filter(|&(distance, _)| distance <= farthest)
                    .or(nearest);
            },
        );
        nearest
    })
}

fn meet(triangle: &Triangle, ray: &Ray) -> Option<(f32, Vec3)> {
    let [a, b, c] = [triangle.a, triangle.b, triangle.c]
        .map(|corner| corner.as_dvec3() - ray.origin.as_dvec3());
    let (direction, normal) = (ray.dir.as_dvec3(), (b - a).cross(c - a));
    let facing = normal.dot(direction);
    let weights =
        DVec3::from([b.cross(c), c.cross(a), a.cross(b)].map(|side| side.dot(direction))) / facing;
    let distance = normal.dot(a) / facing;
    (weights.cmpge(DVec3::splat(-SLACK)).all() && distance >= 0.0 && distance.is_finite()).then(
        || {
            (
                distance as f32,
                (normal * -facing.signum()).normalize().as_vec3(),
            )
        },
    )
}
