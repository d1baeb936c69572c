//! The pose and projection of a mirror's camera.

use bevy::{
    camera::{CameraProjection, SubCameraView},
    math::ops,
    prelude::*,
};

/// The mirror sees a little more than the view, since ripples bend lookups past its border.
const FIELD_MARGIN: f32 = 1.08;

/// It keeps this much of what lies under the surface, or light would leak in under a hull.
const OVERLAP_M: f32 = 0.05;

/// The start and the direction of a camera's ray through a point in NDC. A custom projection has none that is known.
pub(crate) fn ray_through(pose: Transform, lens: &Projection, ndc: Vec2) -> Option<[Vec3; 2]> {
    match lens {
        Projection::Perspective(lens) => {
            let half_view = ops::tan(lens.fov / 2.0) * Vec2::new(lens.aspect_ratio, 1.0);
            Some([
                pose.translation,
                pose.rotation * (ndc * half_view).extend(-1.0),
            ])
        }
        Projection::Orthographic(lens) => {
            let start = (lens.area.center() + ndc * lens.area.half_size()).extend(-lens.near);
            Some([pose.translation + pose.rotation * start, *pose.forward()])
        }
        Projection::Custom(_) => None,
    }
}

/// A true reflection would turn triangles inside out, which only some materials can make up for. So this is a
/// proper rotation, whose picture is flipped left to right. The shader projects through it, and never notices.
pub(crate) fn mirrored(
    pose: Transform,
    lens: &Projection,
    level: f32,
) -> Option<(Transform, Projection)> {
    let flip = Vec3::new(1.0, -1.0, 1.0);
    let axes = Mat3::from_cols(
        -flip * *pose.right(),
        flip * *pose.up(),
        flip * *pose.back(),
    );
    let translation = pose.translation.with_y(2.0 * level - pose.translation.y);
    let up = axes.transpose() * Vec3::Y;
    let lens = match lens {
        Projection::Perspective(lens) => {
            let cut = (level - OVERLAP_M).max(translation.y + 0.005);
            Projection::Perspective(PerspectiveProjection {
                fov: 2.0 * ops::atan(ops::tan(lens.fov / 2.0) * FIELD_MARGIN),
                // Bevy takes a normal of exactly -Z to mean that there is no oblique plane.
                near_clip_plane: (up + Vec3::X * f32::EPSILON).extend(translation.y - cut),
                ..lens.clone()
            })
        }
        Projection::Orthographic(lens) => {
            let area = Rect::from_center_size(
                lens.area.center() * vec2(-1.0, 1.0),
                lens.area.size() * FIELD_MARGIN,
            );
            Projection::custom(CutOrthographic {
                lens: OrthographicProjection {
                    area,
                    ..lens.clone()
                },
                plane: up.extend(translation.y - level + OVERLAP_M),
            })
        }
        Projection::Custom(_) => return None,
    };
    Some((
        Transform::from_translation(translation).with_rotation(Quat::from_mat3(&axes)),
        lens,
    ))
}

/// Bevy's own orthographic projection has no oblique near plane.
#[derive(Clone, Debug)]
struct CutOrthographic {
    lens: OrthographicProjection,
    /// The near plane, in the view's space. What lies behind it is cut away.
    plane: Vec4,
}

impl CameraProjection for CutOrthographic {
    /// Depth falls from 1 with the height over the plane, which grows along every ray.
    fn get_clip_from_view(&self) -> Mat4 {
        let mut rows = self.lens.get_clip_from_view().transpose();
        rows.z_axis = Vec4::W - self.plane / (self.lens.far - self.lens.near);
        rows.transpose()
    }

    fn get_clip_from_view_for_sub(&self, _: &SubCameraView) -> Mat4 {
        self.get_clip_from_view()
    }

    /// It is made anew for each frame.
    fn update(&mut self, _: f32, _: f32) {}

    fn far(&self) -> f32 {
        self.lens.far
    }

    fn get_frustum_corners(&self, near: f32, far: f32) -> [Vec3A; 8] {
        self.lens.get_frustum_corners(near, far)
    }
}
