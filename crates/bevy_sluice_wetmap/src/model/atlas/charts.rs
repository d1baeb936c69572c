//! Cuts a surface into pieces that are nearly flat, and projects each on a plane.

use bevy::prelude::*;

use super::adjacency::{Adjacency, Edge};
use crate::model::{
    geometry::{TriangleMesh, normal_of},
    steps::pause_every,
};

/// The cosine of the most that a triangle leans from its chart's plane, and so the most that its texels are
/// stretched. It is 41°, so that a bevel does not stand on the boundary.
const MIN_FACING: f32 = 0.75;

pub(super) struct Chart {
    pub triangles: Vec<u32>,
    axes: [Vec3; 2],
    anchor: Vec3,
    /// The size of the box round it, no taller than wide, in metres.
    pub extent: Vec2,
}

impl Chart {
    /// A point's place on the chart, from 0 to the extent.
    pub fn project(&self, point: Vec3) -> Vec2 {
        self.axes.map(|axis| axis.dot(point - self.anchor)).into()
    }
}

pub(super) struct ChartBuilder<'a> {
    surface: &'a TriangleMesh,
    points: &'a [Vec3],
    adjacency: &'a Adjacency,
    normals: Vec<Vec3>,
    areas: Vec<f32>,
    is_free: Vec<bool>,
}

impl<'a> ChartBuilder<'a> {
    pub fn new(surface: &'a TriangleMesh, points: &'a [Vec3], adjacency: &'a Adjacency) -> Self {
        let (normals, areas) = surface
            .ids()
            .map(|triangle| normal_of(surface.at_corners(triangle, points)).normalize_and_length())
            .unzip();
        Self {
            surface,
            points,
            adjacency,
            normals,
            areas,
            is_free: vec![false; surface.triangles.len()],
        }
    }

    /// Shares the triangles out among charts of at most `limit`, each grown from the largest that is left.
    pub async fn grow(&mut self, mut triangles: Vec<u32>, limit: usize) -> Vec<Chart> {
        triangles.sort_unstable_by(|&a, &b| {
            self.areas[b as usize]
                .total_cmp(&self.areas[a as usize])
                .then(a.cmp(&b))
        });
        triangles
            .iter()
            .for_each(|&triangle| self.is_free[triangle as usize] = true);
        let (mut charts, mut placed) = (Vec::new(), 0);
        for seed in triangles {
            if !std::mem::take(&mut self.is_free[seed as usize]) {
                continue;
            }
            let (mut members, mut next) = (vec![seed], 0);
            while let Some(&member) = members.get(next) {
                pause_every(1 << 12, placed).await;
                (next, placed) = (next + 1, placed + 1);
                for twin in Edge::all_of(member)
                    .into_iter()
                    .filter_map(|edge| self.adjacency.twin(edge))
                {
                    let other = twin.triangle() as usize;
                    if self.is_free[other]
                        && members.len() < limit
                        && self.normals[other].dot(self.normals[seed as usize]) >= MIN_FACING
                    {
                        self.is_free[other] = false;
                        members.push(twin.triangle());
                    }
                }
            }
            charts.push(self.flatten(members));
        }
        charts
    }

    /// Turns the chart to whichever edge of its first triangle, or its own long axis, gives the smallest box.
    fn flatten(&self, triangles: Vec<u32>) -> Chart {
        let normals = || {
            triangles.iter().map(|&triangle| {
                (
                    self.normals[triangle as usize],
                    self.areas[triangle as usize],
                )
            })
        };
        let mean = normals()
            .map(|(normal, area)| normal * area)
            .sum::<Vec3>()
            .normalize_or_zero();
        let normal = if normals().all(|(normal, _)| normal.dot(mean) >= MIN_FACING) {
            mean
        } else {
            self.normals[triangles[0] as usize]
        };

        let [a, b, c] = self.surface.at_corners(triangles[0], self.points);
        let offsets = || {
            triangles
                .iter()
                .flat_map(|&triangle| self.surface.at_corners(triangle, self.points))
                .map(|point| point - a)
        };
        let farthest_from = |start: Vec3| {
            offsets().fold(start, |best, offset| {
                if offset.distance_squared(start) > best.distance_squared(start) {
                    offset
                } else {
                    best
                }
            })
        };
        let end = farthest_from(Vec3::ZERO);
        let boxed = |along: Vec3| {
            let across = along
                .reject_from_normalized(normal)
                .normalize_or(normal.any_orthonormal_vector());
            let axes = [across, across.cross(normal)];
            (
                axes,
                offsets().fold(Rect::EMPTY, |all, offset| {
                    all.union_point(axes.map(|axis| axis.dot(offset)).into())
                }),
            )
        };
        let area = |bounds: &Rect| bounds.size().element_product();
        let (mut axes, bounds) = [b - a, c - b, a - c, farthest_from(end) - end]
            .map(boxed)
            .into_iter()
            .min_by(|a, b| area(&a.1).total_cmp(&area(&b.1)))
            .expect("there are four");
        let anchor = a + axes[0] * bounds.min.x + axes[1] * bounds.min.y;
        let mut extent = bounds.size();
        if extent.y > extent.x {
            axes.reverse();
            extent = extent.yx();
        }
        Chart {
            triangles,
            axes,
            anchor,
            extent,
        }
    }
}
