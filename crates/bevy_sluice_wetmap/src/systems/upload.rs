//! Shades a few meshes' stains a frame into their images, longest-waiting first.

use std::sync::Arc;

use bevy::{platform::collections::HashMap, prelude::*, tasks::ComputeTaskPool};
use wgpu_types::TextureFormat;

use super::{Binding, layouts::mipped_image, liquids::Liquids};
use crate::{
    Absorbency, Liquid, WetCanvas, WetImages, WetSettings,
    liquids::Catalogue,
    model::{Drying, Grid, Layout, Look, Pixels, Rates},
};

/// More looks than this at once means that a game animates its settings.
const MAX_CACHED_LOOKS: usize = 256;

/// The changed strips, of 32 texels, from which threads save more than they cost.
const STRIPS_WORTH_THREADS: usize = 1024;

/// All that a stain's look depends on.
#[derive(Clone, Copy, PartialEq)]
struct Style {
    dry_ticks: u32,
    /// The bits of the humidity and the absorbency.
    air: [u32; 2],
    liquids_revision: u64,
}

#[derive(Default)]
pub(super) struct Upload {
    /// The frame since which the images have been out of date.
    waiting_since: Option<u64>,
    shown: Option<(Style, WetImages)>,
}

/// The boxes of images that were rewritten in this frame, without a word to Bevy.
#[derive(Resource, Default)]
pub(crate) struct Rewritten(pub Vec<(AssetId<Image>, URect)>);

#[derive(Default)]
pub(super) struct Uploader {
    frame: u64,
    queue: Vec<(u64, Entity, usize)>,
    catalogue: Catalogue,
    liquids_revision: u64,
    looks: HashMap<(Liquid, [u32; 2]), Arc<Look>>,
    jobs: Vec<Job>,
    /// These are kept from frame to frame for their buffers.
    spare: Vec<(Vec<Drying>, Pixels)>,
}

/// One sheet and its pictures, taken out of the world so that any thread can shade them.
struct Job {
    canvas: Entity,
    sheet: usize,
    style: Style,
    /// Whether the images that the GPU has are still good, but for what changes now.
    is_patch: bool,
    layout: Arc<Layout>,
    grid: Grid,
    liquids: Vec<Drying>,
    pixels: Pixels,
}

impl Job {
    fn shade(&mut self) {
        self.grid
            .shade(&self.layout, &self.liquids, &mut self.pixels);
    }
}

type Canvases<'w, 's> = Query<'w, 's, (Entity, &'static mut WetCanvas, &'static mut Binding)>;

pub(super) fn upload_canvases(
    mut commands: Commands,
    mut canvases: Canvases,
    (mut shown, absorbencies): (Query<&mut WetImages>, Query<&Absorbency>),
    (settings, liquids): (Res<WetSettings>, Res<Liquids>),
    (mut images, mut rewritten): (ResMut<Assets<Image>>, ResMut<Rewritten>),
    mut uploader: Local<Uploader>,
) {
    rewritten.0.clear();
    if settings.max_canvas_updates_per_tick == 0 {
        return;
    }
    uploader.follow(&liquids.catalogue);
    let settings_of = |entity| settings.with_own(absorbencies.get(entity).ok());
    uploader.choose(
        &mut canvases,
        settings_of,
        settings.max_canvas_updates_per_tick,
    );
    for place in 0..uploader.queue.len() {
        let (_, entity, sheet) = uploader.queue[place];
        if let Ok((_, mut canvas, binding)) = canvases.get_mut(entity) {
            uploader.start(
                entity,
                canvas.bypass_change_detection(),
                sheet,
                &binding.parts[sheet].upload,
                &settings_of(entity),
                &mut images,
            );
        }
    }

    let Uploader { jobs, spare, .. } = &mut *uploader;
    if jobs.len() > 1
        && jobs
            .iter()
            .map(|job| job.grid.unshaded_strip_count())
            .sum::<usize>()
            >= STRIPS_WORTH_THREADS
    {
        ComputeTaskPool::get().scope(|scope| {
            jobs.iter_mut()
                .for_each(|job| scope.spawn(async { job.shade() }))
        });
    } else {
        jobs.iter_mut().for_each(Job::shade);
    }

    for mut job in jobs.drain(..) {
        let Ok((_, mut canvas, mut binding)) = canvases.get_mut(job.canvas) else {
            continue;
        };
        let part = &mut binding.parts[job.sheet];
        let handles = finish(
            &mut job,
            part.upload.shown.take().map(|(_, handles)| handles),
            &mut images,
            &mut rewritten,
        );
        match shown.get_mut(part.mesh) {
            Ok(mut shown) => *shown = handles.clone(),
            Err(_) => _ = commands.entity(part.mesh).try_insert(handles.clone()),
        }
        part.upload = Upload {
            waiting_since: None,
            shown: Some((job.style, handles)),
        };
        canvas.bypass_change_detection().sheets[job.sheet].grid = job.grid;
        spare.push((job.liquids, job.pixels));
    }
}

impl Uploader {
    fn follow(&mut self, catalogue: &Catalogue) {
        self.frame += 1;
        if self.catalogue != *catalogue {
            self.catalogue = catalogue.clone();
            self.liquids_revision += 1;
            self.looks.clear();
        } else if self.looks.len() > MAX_CACHED_LOOKS {
            // The meshes that were shaded last still hold theirs, which are slow to make again.
            self.looks.retain(|_, look| Arc::strong_count(look) > 1);
        }
    }

    fn style(&self, settings: &WetSettings) -> Style {
        Style {
            dry_ticks: settings.dry_ticks,
            air: [settings.humidity, settings.absorbency].map(f32::to_bits),
            liquids_revision: self.liquids_revision,
        }
    }

    fn choose(
        &mut self,
        canvases: &mut Canvases,
        settings_of: impl Fn(Entity) -> WetSettings,
        most: u32,
    ) {
        self.queue.clear();
        for (entity, canvas, mut binding) in canvases
            .iter_mut()
            .filter(|(entity, canvas, _)| canvas.is_bound_to(*entity))
        {
            let style = self.style(canvas.settings().unwrap_or(&settings_of(entity)));
            for (number, (sheet, part)) in canvas.sheets.iter().zip(&mut binding.parts).enumerate()
            {
                let is_stale = match &part.upload.shown {
                    Some((shown, _)) => {
                        *shown != style || !sheet.grid.is_shown() || sheet.grid.needs_shading()
                    }
                    None => !sheet.grid.is_untouched(),
                };
                if is_stale {
                    self.queue.push((
                        *part.upload.waiting_since.get_or_insert(self.frame),
                        entity,
                        number,
                    ));
                }
            }
        }
        self.queue.sort_unstable();
        self.queue.truncate(most as usize);
    }

    fn start(
        &mut self,
        entity: Entity,
        canvas: &mut WetCanvas,
        number: usize,
        upload: &Upload,
        settings: &WetSettings,
        images: &mut Assets<Image>,
    ) {
        let settings = *canvas.settings().unwrap_or(settings);
        let (style, sheet) = (self.style(&settings), &mut canvas.sheets[number]);
        let mut grid = std::mem::take(&mut sheet.grid);
        let (mut liquids, mut pixels) = self.spare.pop().unwrap_or_default();
        liquids.clear();
        liquids.extend(grid.palette().iter().map(|&liquid| {
            let kind = self.catalogue.kind(liquid);
            let look = self
                .looks
                .entry((liquid, style.air))
                .or_insert_with(|| Arc::new(Look::new(kind, &settings)));
            Drying::new(look.clone(), Rates::new(&settings).span_of(kind))
        }));

        let mut take = |handle: &Handle<Image>| images.get_mut_untracked(handle)?.data.take();
        // Only fresh pictures are sure to lose the halos of an old look.
        let current = upload
            .shown
            .as_ref()
            .filter(|(shown, _)| *shown == style && grid.is_shown());
        let kept = current.and_then(|(_, handles)| {
            Some([take(&handles.albedo)?, take(&handles.metallic_roughness)?])
        });
        let is_patch = kept.is_some();
        if !is_patch {
            grid.mark_stains_unshaded();
        }
        pixels.open(sheet.layout.size(), kept);
        self.jobs.push(Job {
            canvas: entity,
            sheet: number,
            style,
            is_patch,
            layout: sheet.layout.clone(),
            grid,
            liquids,
            pixels,
        });
    }
}

/// Gives the pictures back. Fresh ones become new assets, since Bevy would send no mips for an edit.
fn finish(
    job: &mut Job,
    old: Option<WetImages>,
    images: &mut Assets<Image>,
    rewritten: &mut Rewritten,
) -> WetImages {
    let (albedo, metallic_roughness) = (
        std::mem::take(&mut job.pixels.albedo),
        std::mem::take(&mut job.pixels.metallic_roughness),
    );
    let Some(handles) = old.filter(|_| job.is_patch) else {
        let mut add = |data, format| images.add(mipped_image(job.layout.size(), data, format));
        return WetImages {
            albedo: add(albedo, TextureFormat::Rgba8UnormSrgb),
            metallic_roughness: add(metallic_roughness, TextureFormat::Rgba8Unorm),
        };
    };
    for (handle, data) in [
        (&handles.albedo, albedo),
        (&handles.metallic_roughness, metallic_roughness),
    ] {
        if let Some(image) = images.get_mut_untracked(handle) {
            image.data = Some(data);
            rewritten
                .0
                .extend(job.pixels.changes().map(|area| (handle.id(), area)));
        }
    }
    handles
}
