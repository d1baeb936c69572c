//! The noise and the lattices on the GPU.

use std::sync::Arc;

use bevy::{
    platform::collections::HashMap,
    prelude::*,
    render::{
        render_resource::*,
        renderer::{RenderDevice, RenderQueue},
    },
};

use super::noise;
use crate::model::Lattice;

#[derive(Default)]
pub(crate) struct Textures {
    /// The textures, by the lattice's address, which holding the lattice keeps from being used again.
    lattices: HashMap<usize, (Arc<Lattice>, TextureView)>,
    /// The noise is made when the first water is seen.
    noise: Option<(TextureView, Sampler)>,
}

impl Textures {
    pub fn lattice(
        &mut self,
        lattice: &Arc<Lattice>,
        device: &RenderDevice,
        queue: &RenderQueue,
    ) -> TextureView {
        let upload = || (lattice.clone(), lattice_texture(lattice, device, queue));
        self.lattices
            .entry(Arc::as_ptr(lattice).addr())
            .or_insert_with(upload)
            .1
            .clone()
    }

    pub fn noise(&mut self, device: &RenderDevice, queue: &RenderQueue) -> (TextureView, Sampler) {
        let upload = || {
            (
                mipped("water_noise", &noise::mip_chain(), device, queue),
                device.create_sampler(&trilinear(AddressMode::Repeat)),
            )
        };
        self.noise.get_or_insert_with(upload).clone()
    }

    pub fn drop_unused(&mut self) {
        self.lattices
            .retain(|_, (lattice, _)| Arc::strong_count(lattice) > 1);
    }
}

/// A texture of the noise's size, from the bytes of all its levels.
pub(crate) fn mipped(
    label: &'static str,
    bytes: &[u8],
    device: &RenderDevice,
    queue: &RenderQueue,
) -> TextureView {
    let descriptor = TextureDescriptor {
        mip_level_count: noise::SIDE.ilog2() + 1,
        ..descriptor(label, UVec2::splat(noise::SIDE), TextureFormat::Rgba8Unorm)
    };
    device
        .create_texture_with_data(queue, &descriptor, default(), bytes)
        .create_view(&default())
}

fn lattice_texture(lattice: &Lattice, device: &RenderDevice, queue: &RenderQueue) -> TextureView {
    let descriptor = descriptor("water_lattice", lattice.size, TextureFormat::Rgba32Float);
    let texture = device.create_texture_with_data(
        queue,
        &descriptor,
        default(),
        bytemuck::cast_slice(&lattice.values),
    );
    texture.create_view(&default())
}

/// A plain texture that a shader can read.
pub(crate) fn descriptor(
    label: &'static str,
    size: UVec2,
    format: TextureFormat,
) -> TextureDescriptor<'static> {
    TextureDescriptor {
        label: Some(label),
        size: Extent3d {
            width: size.x,
            height: size.y,
            depth_or_array_layers: 1,
        },
        mip_level_count: 1,
        sample_count: 1,
        dimension: TextureDimension::D2,
        format,
        usage: TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    }
}

pub(crate) fn trilinear(address_mode: AddressMode) -> SamplerDescriptor<'static> {
    SamplerDescriptor {
        address_mode_u: address_mode,
        address_mode_v: address_mode,
        mag_filter: FilterMode::Linear,
        min_filter: FilterMode::Linear,
        mipmap_filter: MipmapFilterMode::Linear,
        ..default()
    }
}

/// An attachment that starts out clear.
pub(crate) fn colour_attachment(view: &TextureView) -> RenderPassColorAttachment<'_> {
    RenderPassColorAttachment {
        view,
        depth_slice: None,
        resolve_target: None,
        ops: default(),
    }
}
