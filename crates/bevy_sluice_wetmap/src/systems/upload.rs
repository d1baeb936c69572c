//! Shades a few canvases a frame into their images, longest-waiting first.

use bevy::{
    asset::RenderAssetUsages, image::ImageSampler, platform::collections::HashMap, prelude::*,
};
use wgpu_types::{Extent3d, TextureDimension, TextureFormat};

use crate::{
    WetCanvas, WetImages, WetSettings,
    model::{Look, Pixels},
};

/// The span and the bits of the humidity: all that a [`Look`] depends on.
type LookKey = (u32, u32);

/// More looks than this at once means that a game animates its settings.
const MAX_CACHED_LOOKS: usize = 64;

#[derive(Component, Default)]
#[component(clone_behavior = Ignore)]
pub(super) struct Upload {
    /// The frame since which the images have been out of date.
    waiting_since: Option<u64>,
    /// The look that the images have. `None` while they show nothing of this canvas.
    shown: Option<LookKey>,
}

#[derive(Default)]
pub(super) struct Uploader {
    frame: u64,
    queue: Vec<(u64, Entity)>,
    looks: HashMap<LookKey, Look>,
}

fn look_key(settings: &WetSettings) -> LookKey {
    (settings.dry_ticks, settings.humidity.to_bits())
}

pub(super) fn upload_canvases(
    mut commands: Commands,
    mut canvases: Query<(Entity, &mut WetCanvas, &mut Upload, Option<&WetImages>)>,
    settings: Res<WetSettings>,
    mut images: ResMut<Assets<Image>>,
    mut uploader: Local<Uploader>,
) {
    let Uploader {
        frame,
        queue,
        looks,
    } = &mut *uploader;
    *frame += 1;
    for (entity, canvas, mut upload, _) in &mut canvases {
        let Some(grid) = canvas.grid() else { continue };
        let wanted = look_key(canvas.settings().unwrap_or(&settings));
        let is_stale = match upload.shown {
            Some(shown) => shown != wanted || !grid.is_shown(),
            None => grid.ledger().painted > 0,
        };
        if is_stale || grid.needs_shading() {
            queue.push((*upload.waiting_since.get_or_insert(*frame), entity));
        }
    }
    queue.sort_unstable();
    queue.truncate(settings.max_canvas_updates_per_tick as usize);
    if looks.len() > MAX_CACHED_LOOKS {
        looks.clear();
    }

    for (_, entity) in queue.drain(..) {
        let Ok((_, mut canvas, mut upload, handles)) = canvases.get_mut(entity) else {
            continue;
        };
        let settings = *canvas.settings().unwrap_or(&settings);
        let Some(grid) = canvas.bypass_change_detection().grid_mut() else {
            continue;
        };
        let shown = Some(look_key(&settings));
        let kept = handles
            .filter(|_| upload.shown == shown && grid.is_shown())
            .and_then(|handles| {
                Some((
                    take_pixels(&mut images, &handles.albedo)?,
                    take_pixels(&mut images, &handles.metallic_roughness)?,
                ))
            });
        let size = grid.layout().size();
        let (mut albedo, mut metallic_roughness) = kept.unwrap_or_else(|| {
            grid.mark_stains_unshaded();
            let (bare, count) = (Look::bare(), size.element_product() as usize);
            (bare.0.repeat(count), bare.1.repeat(count))
        });
        let pixels = Pixels {
            albedo: albedo.as_chunks_mut().0,
            metallic_roughness: metallic_roughness.as_chunks_mut().0,
        };
        grid.shade(
            looks
                .entry(look_key(&settings))
                .or_insert_with(|| Look::new(&settings)),
            pixels,
        );

        let pictures = [
            picture(size, albedo, TextureFormat::Rgba8UnormSrgb),
            picture(size, metallic_roughness, TextureFormat::Rgba8Unorm),
        ];
        // A material stays bound to an image's old texture when its size changes, so that takes new handles.
        match handles.filter(|handles| {
            images
                .get(&handles.albedo)
                .is_some_and(|image| image.size() == size)
        }) {
            Some(handles) => {
                for (handle, picture) in [&handles.albedo, &handles.metallic_roughness]
                    .into_iter()
                    .zip(pictures)
                {
                    images.insert(handle, picture).ok();
                }
            }
            None => {
                let [albedo, metallic_roughness] = pictures.map(|picture| images.add(picture));
                commands.entity(entity).try_insert(WetImages {
                    albedo,
                    metallic_roughness,
                });
            }
        }
        *upload = Upload {
            waiting_since: None,
            shown,
        };
    }
}

fn take_pixels(images: &mut Assets<Image>, handle: &Handle<Image>) -> Option<Vec<u8>> {
    images.get_mut_untracked(handle)?.data.take()
}

fn picture(size: UVec2, pixels: Vec<u8>, format: TextureFormat) -> Image {
    let size = Extent3d {
        width: size.x,
        height: size.y,
        depth_or_array_layers: 1,
    };
    let mut image = Image::new(
        size,
        TextureDimension::D2,
        pixels,
        format,
        RenderAssetUsages::default(),
    );
    image.sampler = ImageSampler::linear();
    image
}
