//! Where a surface is now.

use std::{cell::Cell, ops::ControlFlow};

use bevy::math::{Affine3A, Mat3, Mat3A, Vec3, Vec3A};

use super::{
    bvh::Bounds,
    triangle::{nearest_on_triangle, normal_of, ray_distance},
    triangle_mesh::TriangleMesh,
};

#[derive(Clone, Default)]
pub(crate) struct Pose {
    /// The entity's transform, which a skin does not follow.
    to_world: Affine3A,
    /// Each joint's transform from the mesh to the world. Empty unless it is skinned.
    joints: Vec<Affine3A>,
    /// The skin's vertices, measured from the first joint's origin so that they are precise far out.
    positions: Vec<Vec3>,
    boxes: Vec<Bounds>,
    is_skinned_for_joints: bool,
    /// Counts the changes that can alter which way is downhill.
    turns: u64,
}

impl Pose {
    pub fn set(&mut self, to_world: Affine3A, joints: impl Iterator<Item = Affine3A>) {
        let mut has_moved = false;
        let mut count = 0;
        for joint in joints {
            if self.joints.get(count) != Some(&joint) {
                has_moved = true;
                self.joints.truncate(count);
                self.joints.push(joint);
            }
            count += 1;
        }
        has_moved |= count != self.joints.len();
        self.joints.truncate(count);
        self.is_skinned_for_joints &= !has_moved;
        self.turns += u64::from(has_moved || self.to_world.matrix3 != to_world.matrix3);
        self.to_world = to_world;
    }

    pub fn turns(&self) -> u64 {
        self.turns
    }

    /// The entity's rotation and scale.
    pub fn linear(&self) -> Mat3 {
        self.to_world.matrix3.into()
    }

    /// The world's size of the mesh's three axes.
    pub fn scale(&self) -> Vec3 {
        let linear = self.joints.first().unwrap_or(&self.to_world).matrix3;
        let scale = Vec3::from([0, 1, 2].map(|axis| linear.col(axis).length()));
        if self.joints.is_empty() {
            scale
        } else {
            Vec3::splat(scale.max_element())
        }
    }

    fn is_usable(&self) -> bool {
        if self.joints.is_empty() {
            self.to_world.is_finite() && self.to_world.matrix3.determinant().is_normal()
        } else {
            self.joints.iter().all(Affine3A::is_finite)
        }
    }

    /// Moves a skin's vertices. It is put off until something needs them.
    pub(in crate::model) fn skin(&mut self, surface: &TriangleMesh) {
        if self.is_skinned_for_joints || !self.bends(surface) {
            return;
        }
        self.is_skinned_for_joints = true;
        let origin = self.joints[0].translation;
        self.positions.clear();
        self.positions
            .extend(surface.positions.iter().zip(&surface.skin).map(
                |(&position, (joints, weights))| {
                    let pulls = joints.iter().zip(weights).filter_map(|(&joint, &weight)| {
                        let joint = self.joints.get(usize::from(joint))?;
                        Some(
                            (joint.matrix3 * Vec3A::from(position) + (joint.translation - origin))
                                * weight,
                        )
                    });
                    Vec3::from(pulls.sum::<Vec3A>())
                },
            ));
        surface.bvh.fit(
            |triangle| surface.at_corners(triangle, &self.positions),
            &mut self.boxes,
        );
    }

    /// `None` if the pose is not usable. [`Self::skin`] comes first.
    pub(in crate::model) fn place<'a>(&'a self, surface: &'a TriangleMesh) -> Option<Placed<'a>> {
        let placed = self.is_usable().then(|| match self.bends(surface) {
            true => Placed::new(
                surface,
                &self.positions,
                &self.boxes,
                Affine3A::from_translation(self.joints[0].translation.into()),
            ),
            false => Placed::new(surface, &surface.positions, &surface.boxes, self.to_world),
        });
        placed.filter(|placed| placed.bounds().is_workable())
    }

    /// A skin's vertex lies between the places that its joints alone would give it.
    pub(in crate::model) fn rough_bounds(&self, surface: &TriangleMesh) -> Option<Bounds> {
        let whole = surface.boxes[0];
        let bounds = match self.bends(surface) {
            true => self.joints.iter().fold(
                Bounds::around(self.joints[0].translation.into(), 0.0),
                |all, joint| all.union(whole.transformed(joint)),
            ),
            false => whole.transformed(&self.to_world),
        };
        Some(bounds).filter(|bounds| self.is_usable() && bounds.is_workable())
    }

    fn bends(&self, surface: &TriangleMesh) -> bool {
        !self.joints.is_empty() && !surface.skin.is_empty()
    }
}

/// A surface in the world.
pub(crate) struct Placed<'a> {
    surface: &'a TriangleMesh,
    positions: &'a [Vec3],
    boxes: &'a [Bounds],
    to_world: Affine3A,
    from_world: Affine3A,
    /// -1 under a transform that mirrors.
    handedness: f32,
}

/// What a search found on a surface.
#[derive(Clone, Copy)]
pub(crate) struct SurfacePoint {
    pub triangle: u32,
    pub point: Vec3,
    pub distance: f32,
}

impl<'a> Placed<'a> {
    fn new(
        surface: &'a TriangleMesh,
        positions: &'a [Vec3],
        boxes: &'a [Bounds],
        to_world: Affine3A,
    ) -> Self {
        Self {
            surface,
            positions,
            boxes,
            to_world,
            from_world: to_world.inverse(),
            handedness: to_world.matrix3.determinant().signum(),
        }
    }

    /// The surface in its own space, under a scale.
    pub fn scaled(surface: &'a TriangleMesh, scale: Vec3) -> Self {
        Self::new(
            surface,
            &surface.positions,
            &surface.boxes,
            Affine3A {
                matrix3: Mat3A::from_diagonal(scale),
                translation: Vec3A::ZERO,
            },
        )
    }

    /// A surface with no skin, under a transform whose inverse is known.
    pub fn rigid(surface: &'a TriangleMesh, [to_world, from_world]: [Affine3A; 2]) -> Self {
        Self {
            surface,
            positions: &surface.positions,
            boxes: &surface.boxes,
            to_world,
            from_world,
            handedness: to_world.matrix3.determinant().signum(),
        }
    }

    pub fn triangles(&self) -> std::ops::Range<u32> {
        self.surface.ids()
    }

    pub fn origin(&self) -> Vec3 {
        self.to_world.translation.into()
    }

    /// Measured from [`Self::origin`], so that they do not change as the mesh travels.
    pub fn corner_offsets(&self, triangle: u32) -> [Vec3; 3] {
        self.surface
            .at_corners(triangle, self.positions)
            .map(|corner| self.to_world.transform_vector3(corner))
    }

    pub fn corners(&self, triangle: u32) -> [Vec3; 3] {
        self.corner_offsets(triangle)
            .map(|offset| offset + self.origin())
    }

    pub fn normal(&self, triangle: u32) -> Vec3 {
        normal_of(self.corner_offsets(triangle)).normalize_or_zero() * self.handedness
    }

    pub fn bounds(&self) -> Bounds {
        self.boxes[0].transformed(&self.to_world)
    }

    /// Visits every triangle within the bounds, and some others near them.
    pub fn near(&self, bounds: Bounds, visit: impl FnMut(u32)) {
        let bounds = bounds.transformed(&self.from_world);
        self.surface
            .bvh
            .search(self.boxes, |node| node.touches(&bounds), visit);
    }

    /// The same, but it gives up after so many boxes of the tree.
    pub fn near_at_most(
        &self,
        bounds: Bounds,
        most_boxes: u32,
        mut visit: impl FnMut(u32) -> ControlFlow<()>,
    ) {
        let (bounds, left) = (bounds.transformed(&self.from_world), Cell::new(most_boxes));
        let enters =
            |node: &Bounds| left.replace(left.get().saturating_sub(1)) > 0 && node.touches(&bounds);
        self.surface.bvh.search(self.boxes, enters, |triangle| {
            if visit(triangle).is_break() {
                left.set(0);
            }
        });
    }

    pub fn nearest(&self, point: Vec3, reach: f32) -> Option<SurfacePoint> {
        let mut best = None;
        self.near(Bounds::around(point, reach), |triangle| {
            self.keep_nearer(&mut best, triangle, point, reach)
        });
        best
    }

    /// Puts a triangle's nearest point in `best`, if it is nearer and within `reach`.
    pub fn keep_nearer(
        &self,
        best: &mut Option<SurfacePoint>,
        triangle: u32,
        point: Vec3,
        reach: f32,
    ) {
        let nearest = nearest_on_triangle(self.corners(triangle), point);
        let distance = nearest.distance(point);
        if (distance, triangle)
            <= best.map_or((reach, u32::MAX), |best| (best.distance, best.triangle))
        {
            *best = Some(SurfacePoint {
                triangle,
                point: nearest,
                distance,
            });
        }
    }

    /// Whether a ray meets anything within `reach`. It stops at the first triangle that it finds.
    pub fn blocks(&self, origin: Vec3, direction: Vec3, reach: f32) -> bool {
        let (start, way) = self.local_ray(origin, direction);
        let (is_met, pace) = (Cell::new(false), Vec3A::from(way).recip());
        self.surface.bvh.search(
            self.boxes,
            |node| !is_met.get() && node.meets_ray(start.into(), pace, reach),
            |triangle| {
                is_met.set(
                    is_met.get()
                        || self
                            .distance_to(triangle, start, way)
                            .is_some_and(|distance| distance <= reach),
                )
            },
        );
        is_met.get()
    }

    fn local_ray(&self, origin: Vec3, direction: Vec3) -> (Vec3, Vec3) {
        (
            self.from_world.transform_vector3(origin - self.origin()),
            self.from_world.transform_vector3(direction),
        )
    }

    fn distance_to(&self, triangle: u32, start: Vec3, way: Vec3) -> Option<f32> {
        let corners = self.surface.at_corners(triangle, self.positions);
        let distance = ray_distance(corners, start, way)?;
        // A sheet with a triangle for each side is met on the one that faces the ray.
        Some(if normal_of(corners).dot(way) > 0.0 {
            distance * 1.00001
        } else {
            distance
        })
    }

    /// `direction` has length 1.
    pub fn raycast_where(
        &self,
        origin: Vec3,
        direction: Vec3,
        reach: f32,
        accepts: impl Fn(u32) -> bool,
    ) -> Option<SurfacePoint> {
        let (start, way) = self.local_ray(origin, direction);
        let (best, pace) = (Cell::new((reach, u32::MAX)), Vec3A::from(way).recip());
        self.surface.bvh.search(
            self.boxes,
            |node| node.meets_ray(start.into(), pace, best.get().0),
            |triangle| {
                if let Some(distance) = self.distance_to(triangle, start, way)
                    && (distance, triangle) < best.get()
                    && accepts(triangle)
                {
                    best.set((distance, triangle));
                }
            },
        );
        let (distance, triangle) = best.get();
        (triangle != u32::MAX).then(|| SurfacePoint {
            triangle,
            point: origin + direction * distance,
            distance,
        })
    }
}
