//! The inside of a hull, as its outline at each of several heights. `dry_hulls.wgsl` reads the same table.

use bevy::{
    math::{Affine3A, Vec3Swizzles},
    prelude::*,
};

use super::{
    sections::{box_round, heights_at, points_within, quantile, section},
    square_rays::{extend_to, ray_through},
};

const HEIGHTS: usize = 24;

/// The rays go round a square, so that a straight side is exact between them and a box has one in each corner.
const RAYS: usize = 64;

/// The outline is drawn in by this share of the beam, so that the hull hides the water's edge.
const INSET: f32 = 0.004;

/// The reach of a ray that has met nothing yet.
const NO_REACH: f32 = 1e-3;

/// A top that may rise toward the ends, as a boat's rim does.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lid {
    pub height: f32,
    pub slope: Vec2,
    pub curve: Vec2,
}

impl Lid {
    pub fn flat(height: f32) -> Self {
        Self {
            height,
            slope: Vec2::ZERO,
            curve: Vec2::ZERO,
        }
    }

    pub fn height_at(&self, place: Vec2) -> f32 {
        self.height + (self.slope + self.curve * place).dot(place)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct DryMask {
    /// Takes the hull's own space into the box from −1 to 1.
    pub unit_from_local: Affine3A,
    /// The share of the way from the upright axis to the box's side that is dry, by height and ray.
    pub reaches: Vec<f32>,
    /// Nothing over this is dry. It is in the box's space, as the gunwale is.
    pub lid: Lid,
    /// The hull has sunk once its middle is under water at this height. A sealed one never has.
    pub gunwale: Option<f32>,
}

impl DryMask {
    pub const REACHES: usize = HEIGHTS * RAYS;

    /// `None` if the triangles span no volume under `rim`.
    pub fn new(triangles: &[[Vec3; 3]], rim: f32) -> Option<Self> {
        let [low, high] = box_round(&points_within(triangles, |point| point.y - rim));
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
                if let Some([from, to]) = section(corners, |point| point.y - y) {
                    extend_to(reaches, from.xz(), to.xz());
                }
            }
        }
        let has_roof = [-0.3, 0.0, 0.3].iter().all(|&along| {
            let place = low.midpoint(high).xz() + vec2(along, 0.01) * half_size.xz();
            heights_at(triangles, place).any(|height| height > low.y + 1.2 * half_size.y)
        });
        let is_sealed = has_roof && triangles.iter().flatten().all(|corner| corner.y <= rim);
        let tops = (0..RAYS).map(|ray| {
            let widest = (reaches.iter().skip(ray).step_by(RAYS)).fold(0.0, |a, &b| b.max(a));
            let top = (0..HEIGHTS).rfind(|height| reaches[height * RAYS + ray] > 0.5 * widest);
            2.0 * top.unwrap_or(0) as f32 / (HEIGHTS - 1) as f32 - 1.0
        });
        let gunwale = quantile(tops, 0.25).filter(|_| !is_sealed);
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
            lid: Lid::flat(1.0),
            gunwale,
        })
    }

    /// Whether a place in the box's own space is within the outline, and under this lid.
    pub fn contains(&self, unit: Vec3, lid: Lid) -> bool {
        if !unit.abs().cmplt(Vec3::ONE).all() || unit.y >= lid.height_at(unit.xz()) {
            return false;
        }
        let out = unit.xz().abs().max_element().max(1e-6);
        let (ray, height) = (
            ray_through(unit.xz() / out, RAYS),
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
