//! The dry hulls that each view sees, in the layout of `dry_hulls.wgsl`.

use std::ops::Range;

use bevy::{
    camera::primitives::{Aabb, Frustum},
    math::Affine3A,
    prelude::*,
    render::{
        render_resource::*,
        renderer::{RenderDevice, RenderQueue},
    },
};

use crate::{model::DryMask, systems::dry_hulls::PlacedHull};

/// Every pixel of water is tested against each.
const MOST_IN_A_VIEW: usize = 32;

const FLOATS_EACH: usize = 24 + DryMask::REACHES;

/// The hulls that one draw is tested against.
#[derive(Clone, Default)]
pub(crate) struct HullRange {
    pub hulls: Range<u32>,
    /// Whether the water is inside them, and not outside.
    pub is_within: bool,
}

pub(crate) struct DryHullBuffer(RawBufferVec<f32>);

impl Default for DryHullBuffer {
    fn default() -> Self {
        Self(RawBufferVec::new(BufferUsages::STORAGE))
    }
}

impl DryHullBuffer {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn push_view(&mut self, hulls: &[PlacedHull], eye: Vec3, frustum: &Frustum) -> HullRange {
        let unit_box = Aabb::from_min_max(Vec3::NEG_ONE, Vec3::ONE);
        let mut seen: Vec<_> = (hulls.iter())
            .map(|hull| (hull, hull.unit_from(eye).inverse()))
            .filter(|(_, from_unit)| {
                from_unit.is_finite()
                    && frustum.intersects_obb(
                        &unit_box,
                        &(Affine3A::from_translation(eye) * *from_unit),
                        true,
                        false,
                    )
            })
            .collect();
        seen.sort_by(|a, b| {
            a.1.translation
                .length()
                .total_cmp(&b.1.translation.length())
        });
        self.push(
            seen.iter().take(MOST_IN_A_VIEW).map(|&(hull, _)| hull),
            eye,
            false,
        )
    }

    pub fn push<'a>(
        &mut self,
        hulls: impl IntoIterator<Item = &'a PlacedHull>,
        eye: Vec3,
        is_within: bool,
    ) -> HullRange {
        let first = self.count();
        for (hull, lid) in hulls.into_iter().filter_map(|hull| Some((hull, hull.lid?))) {
            self.0
                .extend(Mat4::from(hull.unit_from(eye)).to_cols_array());
            self.0.extend(Vec4::from((lid.slope, lid.curve)).to_array());
            self.0.extend([lid.height; 4]);
            self.0.extend(hull.mask.reaches.iter().copied());
        }
        HullRange {
            hulls: first..self.count(),
            is_within,
        }
    }

    fn count(&self) -> u32 {
        (self.0.len() / FLOATS_EACH) as u32
    }

    pub fn upload(
        &mut self,
        device: &RenderDevice,
        queue: &RenderQueue,
    ) -> Option<BindingResource<'_>> {
        // A binding must have room for one.
        self.0.reserve(FLOATS_EACH, device);
        self.0.write_buffer(device, queue);
        self.0.buffer().map(|buffer| buffer.as_entire_binding())
    }
}
