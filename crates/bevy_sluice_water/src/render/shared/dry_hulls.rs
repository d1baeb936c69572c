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

use super::{is_webgl2, textures::descriptor};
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

pub(crate) struct DryHullBuffer {
    floats: RawBufferVec<f32>,
    /// On WebGL2 the floats are in a texture, with a row for each hull.
    rows: Option<(Texture, TextureView)>,
}

impl Default for DryHullBuffer {
    fn default() -> Self {
        Self {
            floats: RawBufferVec::new(BufferUsages::STORAGE),
            rows: None,
        }
    }
}

impl DryHullBuffer {
    pub fn layout_entry(device: &RenderDevice) -> BindGroupLayoutEntryBuilder {
        let entry = if is_webgl2(device) {
            binding_types::texture_2d(TextureSampleType::Float { filterable: false })
        } else {
            binding_types::storage_buffer_read_only_sized(false, None)
        };
        entry.visibility(ShaderStages::FRAGMENT)
    }

    pub fn clear(&mut self) {
        self.floats.clear();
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
            self.floats
                .extend(Mat4::from(hull.unit_from(eye)).to_cols_array());
            self.floats
                .extend(Vec4::from((lid.slope, lid.curve)).to_array());
            self.floats.extend([lid.height; 4]);
            self.floats.extend(hull.mask.reaches.iter().copied());
        }
        HullRange {
            hulls: first..self.count(),
            is_within,
        }
    }

    fn count(&self) -> u32 {
        (self.floats.len() / FLOATS_EACH) as u32
    }

    pub fn upload(
        &mut self,
        device: &RenderDevice,
        queue: &RenderQueue,
    ) -> Option<BindingResource<'_>> {
        if is_webgl2(device) {
            return Some(self.upload_rows(device, queue).into_binding());
        }
        // A binding must have room for one.
        self.floats.reserve(FLOATS_EACH, device);
        self.floats.write_buffer(device, queue);
        self.floats
            .buffer()
            .map(|buffer| buffer.as_entire_binding())
    }

    fn upload_rows(&mut self, device: &RenderDevice, queue: &RenderQueue) -> &TextureView {
        let count = self.count().min(device.limits().max_texture_dimension_2d);
        self.rows.take_if(|(texture, _)| texture.height() < count);
        let (texture, view) = self.rows.get_or_insert_with(|| {
            let size = UVec2::new(FLOATS_EACH as u32, count.next_power_of_two());
            let texture = device.create_texture(&TextureDescriptor {
                usage: TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST,
                ..descriptor("water_dry_hulls", size, TextureFormat::R32Float)
            });
            let view = texture.create_view(&default());
            (texture, view)
        });
        if count > 0 {
            let layout = TexelCopyBufferLayout {
                bytes_per_row: Some(4 * FLOATS_EACH as u32),
                ..default()
            };
            let size = Extent3d {
                height: count,
                ..texture.size()
            };
            let bytes = bytemuck::cast_slice(self.floats.values());
            queue.write_texture(texture.as_image_copy(), bytes, layout, size);
        }
        view
    }
}
