//! Where a camera's lens is, against one body of water.

use bevy::{math::Vec3Swizzles, prelude::*, render::view::ExtractedView};

use super::extract::{SceneBody, WaterScene};

/// How far the mesh, which is straight between its vertices, may lie from the true surface, in metres.
const MESH_ERROR_M: f32 = 0.25;

/// From this many metres over the crests, the shaders for diving are compiled.
const APPROACH_M: f32 = 1.5;

/// The allowance for a map of the bed that is coarse, or only nominal.
const BED_TOLERANCE_M: f32 = 1.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum CameraSubmersion {
    Dry,
    AboutToDive,
    /// The surface may cross it, or it is in a dry hull with water beyond.
    Awash,
    Under,
}

impl CameraSubmersion {
    pub fn of(view: &ExtractedView, body: &SceneBody, scene: &WaterScene) -> Self {
        let surface = &body.surface;
        let view_from_clip = view.clip_from_view.inverse();
        let on_lens = |ndc: Vec2| {
            view.world_from_view
                .transform_point(view_from_clip.project_point3(ndc.extend(1.0)))
        };
        let points = [
            Vec2::ZERO,
            Vec2::ONE,
            Vec2::NEG_ONE,
            vec2(1.0, -1.0),
            vec2(-1.0, 1.0),
        ]
        .map(on_lens);
        let is_near = |point: &Vec3| {
            surface
                .level_at(point.xz())
                .is_some_and(|level| point.y < level + surface.reach() + APPROACH_M)
        };
        let is_over_bed = |point: &Vec3| point.y > surface.floor(point.xz()) - BED_TOLERANCE_M;
        let is_outside = (body.within.as_ref()).is_some_and(|hull| !hull.contains(points[0]));
        if is_outside || !(points.iter().any(is_near) && points.iter().any(is_over_bed)) {
            return Self::Dry;
        }
        let depths = points.map(|point| body.height_at(point.xz(), scene.seconds) - point.y);
        let is_in_hull = body.within.is_none()
            && scene
                .dry_hulls
                .iter()
                .any(|hull| points.iter().any(|&point| hull.contains(point)));
        if depths.iter().all(|&depth| depth < -MESH_ERROR_M) {
            Self::AboutToDive
        } else if !is_in_hull && depths.iter().all(|&depth| depth > MESH_ERROR_M) {
            Self::Under
        } else {
            Self::Awash
        }
    }

    pub fn is_wet(self) -> bool {
        self >= Self::Awash
    }
}
