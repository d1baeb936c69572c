//! The water's mesh: one small grid, instanced over a quadtree that is fixed to the world.
//!
//! A patch's odd vertices slide onto its even ones as it nears the end of its range, so it has become
//! the next coarser lattice by the time it meets it. That leaves no crack and no pop (Strugar's CDLOD).

use bevy::{
    camera::primitives::{Aabb, Frustum},
    math::{Affine3A, DVec2, Vec3Swizzles},
    prelude::*,
};
use bytemuck::{Pod, Zeroable};

use super::extract::SceneBody;
use crate::model::{Area, Footprint, WaterSurface, smoothstep};

/// The cells along a patch. They are few, so that a level can end after 20 spacings. Triangles that are thinner than a pixel
/// have it shaded many times over.
pub(super) const CELLS: u16 = 4;
pub(crate) const INDEX_COUNT: u32 = 6 * CELLS as u32 * CELLS as u32;

/// Level 0 is High's near refinement. Each further level doubles the spacing.
const FINEST_SPACING_M: f32 = 0.5;
const REFINED_RANGE_M: [f32; 2] = [58.0, 73.0];
const COARSEST_LEVEL: u32 = 21;

/// The ranges suit a picture 1080 pixels high at Bevy's default field of view, in which the coarser level would be out by half a
/// pixel. With a shorter focal length the error in pixels stays the same: each level ends sooner by up to this many metres,
/// and the far ones shrink by their [`detail`].
const FULL_FOCAL_PIXELS: f32 = 1300.0;
const MOST_SOONER_M: f32 = 40.0;

/// A grid with less relief than this is cut up like level water.
const LEVEL_WITHIN_M: f32 = 0.05;

/// A sea reaches this many eye heights, which leaves less than a pixel to the true horizon.
const HORIZON_EYE_HEIGHTS: f32 = 4000.0;
const NEAREST_HORIZON_M: f32 = 20_000.0;

/// A patch as `water.wgsl` takes it.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Patch {
    corner_from_eye: [f32; 2],
    spacing: f32,
    morph: [f32; 2],
    limits: [f32; 4],
}

impl Patch {
    /// A patch of flowing water, whose vertices are every `stride`th cell from `first`. They start at `texel` of the atlas.
    pub(super) fn of_cells(first: IVec2, stride: u32, texel: UVec2) -> Self {
        Self {
            corner_from_eye: first.as_vec2().into(),
            spacing: stride as f32,
            morph: texel.as_vec2().into(),
            limits: [0.0, 0.0, CELLS.into(), CELLS.into()],
        }
    }
}

/// A patch's triangles, counter-clockwise from above.
pub(crate) fn indices() -> Vec<u16> {
    let row = CELLS + 1;
    let cells = (0..CELLS).flat_map(|z| (0..CELLS).map(move |x| z * row + x));
    cells
        .flat_map(|first| [0, row, row + 1, 0, row + 1, 1].map(|corner| first + corner))
        .collect()
}

pub(crate) fn spacing(level: u32) -> f32 {
    FINEST_SPACING_M * (1 << level) as f32
}

fn side(level: u32) -> f32 {
    spacing(level) * f32::from(CELLS)
}

/// How fine the far mesh is for a focal length in pixels, from a half to 1. A gale's waves are twice as steep, and need more.
/// Refinement doubles that in a storm, whose far crests make the skyline.
fn detail(surface: &WaterSurface, focal_pixels: f32, is_refined: bool) -> f32 {
    let height = surface.waves.significant_height();
    let steepness = 1.0 + smoothstep(3.0, 9.0, height);
    let skyline = 1.0 + f32::from(is_refined) * smoothstep(6.0, 11.0, height);
    (steepness * focal_pixels / FULL_FOCAL_PIXELS).clamp(0.5, 1.0) * skyline
}

/// The distances between which a level melts into the next.
fn morph_range(level: u32, detail: f32) -> [f32; 2] {
    if level == 0 {
        return REFINED_RANGE_M;
    }
    // A level must hold still for the diagonal of one of its patches past the end of the finer one.
    let end =
        REFINED_RANGE_M[1] + 10.0 * (side(0) + detail * side(level) - detail.min(1.0) * side(1));
    [end - 2.0 * detail * side(level), end]
}

/// How a body is cut up for one view.
pub(crate) struct PatchBuilder<'a> {
    eye: Vec3,
    /// Where the origin of the eye and the bounds lies in the whole world, to which patches are fixed.
    origin: DVec2,
    frustum: &'a Frustum,
    bounds: Rect,
    level: f32,
    /// The lowest and highest Y of the surface, and how far waves carry it from there.
    heights: [f32; 2],
    reach: f32,
    finest: u32,
    coarsest: u32,
    sooner: f32,
    pub detail: f32,
}

impl<'a> PatchBuilder<'a> {
    /// `finest` is the finest level that the tier wants for waves. Classic has none.
    pub fn new(
        body: &SceneBody,
        eye: Vec3,
        frustum: &'a Frustum,
        focal_pixels: f32,
        finest: Option<u32>,
    ) -> Self {
        let (surface, wake_reach) = (&*body.surface, body.wake_reach(eye));
        let level = surface.placement.origin.y;
        let horizon = ((eye.y - level).abs() * HORIZON_EYE_HEIGHTS)
            .clamp(NEAREST_HORIZON_M, side(COARSEST_LEVEL));
        let in_sight = Rect::from_center_half_size(eye.xz(), Vec2::splat(horizon));
        let bounds = surface
            .world_bounds()
            .map_or(in_sight, |bounds| bounds.intersect(in_sight));
        let level_for = |metres: f32, size: fn(u32) -> f32| {
            (0..COARSEST_LEVEL)
                .find(|&level| size(level) >= metres)
                .unwrap_or(COARSEST_LEVEL)
        };
        let mut coarsest = level_for(bounds.size().max_element() / 2.0, side).max(1);
        let heights = surface.level_range();
        if let Footprint::Grid { field, .. } = &surface.footprint
            && heights[1] - heights[0] > LEVEL_WITHIN_M
        {
            // No coarser than its cells, or a slope would float off its bed in the distance.
            let scale = surface
                .placement
                .world_from_local
                .determinant()
                .abs()
                .sqrt();
            coarsest = coarsest.min(level_for(0.7 * field.spacing * scale, spacing));
        }
        // Flat water needs no fine mesh, but huge triangles would interpolate too coarsely near the eye.
        let is_flat = (surface.waves.displacing == 0 && wake_reach == 0.0) || finest.is_none();
        let finest = if is_flat { 5 } else { finest.unwrap_or(1) }.min(coarsest);
        let reach = if is_flat {
            0.0
        } else {
            surface.reach() + wake_reach
        };
        Self {
            eye,
            origin: surface.origin.xz(),
            frustum,
            bounds,
            level,
            heights,
            reach,
            finest,
            coarsest,
            detail: detail(surface, focal_pixels, finest == 0),
            sooner: (REFINED_RANGE_M[0] * (1.0 - focal_pixels / FULL_FOCAL_PIXELS))
                .clamp(0.0, MOST_SOONER_M),
        }
    }

    pub fn build(&self, emit: &mut impl FnMut(Patch)) {
        if self.bounds.is_empty() || !self.is_in_view(self.bounds) {
            return;
        }
        let side = f64::from(side(self.coarsest));
        for cell in Area::of(self.bounds, self.origin).cells(side) {
            self.descend(cell.as_dvec2() * side - self.origin, self.coarsest, emit);
        }
    }

    fn is_in_view(&self, area: Rect) -> bool {
        // Choppiness carries water up to twice as far sideways as up.
        let reach = vec3(2.0, 1.0, 2.0) * self.reach;
        let low = area.min.extend(self.heights[0]).xzy() - reach;
        let high = area.max.extend(self.heights[1]).xzy() + reach;
        self.frustum.intersects_obb(
            &Aabb::from_min_max(low, high),
            &Affine3A::IDENTITY,
            true,
            false,
        )
    }

    fn descend(&self, exact_corner: DVec2, level: u32, emit: &mut impl FnMut(Patch)) {
        let corner = exact_corner.as_vec2();
        let area = Rect::from_corners(corner, corner + side(level));
        let wet = area.intersect(self.bounds);
        if wet.is_empty() || !self.is_in_view(wet) {
            return;
        }
        let nearest = self
            .eye
            .xz()
            .clamp(area.min, area.max)
            .extend(self.level)
            .xzy();
        if level > self.finest
            && nearest.distance(self.eye) < morph_range(level - 1, self.detail)[1] - self.sooner
        {
            for quarter in [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE] {
                self.descend(
                    exact_corner + (quarter * side(level - 1)).as_dvec2(),
                    level - 1,
                    emit,
                );
            }
            return;
        }
        // Even vertices only, which stay where they are while the rest melt.
        let pairs = |place: Vec2| (place - corner) / (2.0 * spacing(level));
        let (low, high) = (pairs(wet.min).floor() * 2.0, pairs(wet.max).ceil() * 2.0);
        emit(Patch {
            corner_from_eye: (exact_corner - self.eye.xz().as_dvec2()).as_vec2().into(),
            spacing: spacing(level),
            morph: if level == self.coarsest {
                [1e30, 2e30]
            } else {
                morph_range(level, self.detail).map(|distance| distance - self.sooner)
            },
            limits: [low.x, low.y, high.x, high.y].map(|limit| limit.clamp(0.0, CELLS.into())),
        });
    }
}
