//! Sends the GPU only the parts of an image that changed, on every mip. Bevy would copy the whole image for
//! each edit, and write its first level alone.

use std::ops::Range;

use bevy::{
    prelude::*,
    render::{
        Extract, Render, RenderApp, RenderSystems,
        render_asset::RenderAssets,
        render_resource::{
            Extent3d, Origin3d, TexelCopyBufferLayout, TexelCopyTextureInfo, TextureAspect,
        },
        renderer::RenderQueue,
        texture::GpuImage,
    },
};

use crate::{model::mip_levels, systems::Rewritten};

const PIXEL_BYTES: usize = 4;

#[derive(Resource, Default)]
struct Patches {
    patches: Vec<Patch>,
    bytes: Vec<u8>,
}

struct Patch {
    image: AssetId<Image>,
    level: u32,
    area: URect,
    bytes: Range<usize>,
}

pub(super) fn plugin(app: &mut App) {
    app.sub_app_mut(RenderApp)
        .init_resource::<Patches>()
        .add_systems(ExtractSchedule, extract_patches)
        .add_systems(
            Render,
            write_patches.in_set(RenderSystems::PrepareResources),
        );
}

fn extract_patches(
    rewritten: Extract<Res<Rewritten>>,
    images: Extract<Res<Assets<Image>>>,
    mut patches: ResMut<Patches>,
) {
    let Patches { patches, bytes } = &mut *patches;
    patches.retain(|patch| images.contains(patch.image));
    if patches.is_empty() {
        bytes.clear();
    }
    for &(id, area) in &rewritten.0 {
        let Some((image, data)) = images
            .get(id)
            .and_then(|image| Some((image, image.data.as_ref()?)))
        else {
            continue;
        };
        for ((size, first), level) in mip_levels(image.size()).zip(0_u32..) {
            let (area, start) = (
                URect {
                    min: area.min >> level,
                    max: area.max >> level,
                },
                bytes.len(),
            );
            for y in area.min.y..area.max.y {
                bytes.extend_from_slice(
                    &data[(first + (y * size.x + area.min.x) as usize) * PIXEL_BYTES..]
                        [..area.width() as usize * PIXEL_BYTES],
                );
            }
            patches.push(Patch {
                image: id,
                level,
                area,
                bytes: start..bytes.len(),
            });
        }
    }
}

/// A patch waits for an image that a budget on uploads has held back.
fn write_patches(
    mut patches: ResMut<Patches>,
    images: Res<RenderAssets<GpuImage>>,
    queue: Res<RenderQueue>,
) {
    let Patches { patches, bytes } = &mut *patches;
    patches.retain(
        |&Patch {
             image,
             level,
             area,
             bytes: ref range,
         }| {
            let Some(image) = images.get(image) else {
                return true;
            };
            queue.write_texture(
                TexelCopyTextureInfo {
                    texture: &image.texture,
                    mip_level: level,
                    origin: Origin3d {
                        x: area.min.x,
                        y: area.min.y,
                        z: 0,
                    },
                    aspect: TextureAspect::All,
                },
                &bytes[range.clone()],
                TexelCopyBufferLayout {
                    offset: 0,
                    bytes_per_row: Some(area.width() * PIXEL_BYTES as u32),
                    rows_per_image: None,
                },
                Extent3d {
                    width: area.width(),
                    height: area.height(),
                    depth_or_array_layers: 1,
                },
            );
            false
        },
    );
}
