//! Builds layouts in the background, and shares them among instances.

use std::sync::{Arc, OnceLock, Weak};

use bevy::{
    asset::RenderAssetUsages, image::ImageSampler, platform::collections::HashMap, prelude::*,
};
use bevy_sluice_core::Triangles;
use wgpu_types::{Extent3d, TextureDimension, TextureFormat};

use super::background::Background;
use crate::model::{Layout, Request, mip_levels, steps::pause};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Key {
    Bare(UVec2),
    Mesh(AssetId<Mesh>, Request),
}

pub(super) struct Built {
    pub layout: Arc<Layout>,
    /// The overlay's mesh and the mask. A bare grid has none.
    pub assets: Option<(Handle<Mesh>, Handle<Image>)>,
}

pub(super) struct Job {
    pub key: Key,
    /// The error completes a sentence about the mesh's entity.
    pub outcome: OnceLock<Result<Built, String>>,
}

/// The layouts in use. One goes when its last canvas does.
#[derive(Resource, Default)]
pub(super) struct Layouts {
    jobs: HashMap<Key, Weak<Job>>,
    /// How many were in use when the dead were last dropped.
    kept: usize,
    pub background: Background,
}

impl Layouts {
    pub fn bare(&mut self, size: UVec2) -> Arc<Job> {
        self.find_or_start(Key::Bare(size), |job, _| {
            _ = job.outcome.set(Ok(Built {
                layout: Arc::new(Layout::bare(size)),
                assets: None,
            }))
        })
    }

    pub fn of_mesh(
        &mut self,
        id: AssetId<Mesh>,
        mesh: Option<&Mesh>,
        request: Request,
        server: &AssetServer,
    ) -> Arc<Job> {
        self.find_or_start(Key::Mesh(id, request), |job, background| {
            match readable(mesh) {
                Err(fault) => _ = job.outcome.set(Err(fault.to_owned())),
                Ok(mesh) => {
                    let (owner, mesh, server) = (Arc::downgrade(job), mesh.clone(), server.clone());
                    background.start(job, async move {
                        let outcome = build(&mesh, request, &server).await;
                        if let Some(job) = owner.upgrade() {
                            _ = job.outcome.set(outcome);
                        }
                    });
                }
            }
        })
    }

    /// Has the next request for these meshes built anew.
    pub fn forget(&mut self, is_outdated: impl Fn(&Job) -> bool) {
        self.jobs
            .retain(|_, job| job.upgrade().is_some_and(|job| !is_outdated(&job)));
        self.kept = self.jobs.len();
    }

    fn find_or_start(
        &mut self,
        key: Key,
        start: impl FnOnce(&Arc<Job>, &mut Background),
    ) -> Arc<Job> {
        self.jobs
            .get(&key)
            .and_then(Weak::upgrade)
            .unwrap_or_else(|| {
                if self.jobs.len() > 2 * self.kept {
                    self.forget(|_| false);
                }
                let job = Arc::new(Job {
                    key,
                    outcome: OnceLock::new(),
                });
                self.jobs.insert(key, Arc::downgrade(&job));
                start(&job, &mut self.background);
                job
            })
    }
}

async fn build(mesh: &Mesh, request: Request, server: &AssetServer) -> Result<Built, String> {
    let layout = Layout::build(mesh, request).await?;
    pause().await;
    let mut mask = layout.written_texels();
    for (size, first) in mip_levels(layout.size()).take(mip_levels(layout.size()).len() - 1) {
        let width = size.x as usize;
        for corner in (0..size.y as usize)
            .step_by(2)
            .flat_map(|y| (0..width).step_by(2).map(move |x| first + y * width + x))
        {
            let sum: u32 = [0, 1, width, width + 1]
                .map(|step| u32::from(mask[corner + step]))
                .iter()
                .sum();
            mask.push(((sum + 2) / 4) as u8);
        }
    }
    pause().await;
    let assets = (
        server.add(layout.overlay_mesh(mesh)),
        server.add(mipped_image(layout.size(), mask, TextureFormat::R8Unorm)),
    );
    Ok(Built {
        layout: Arc::new(layout),
        assets: Some(assets),
    })
}

pub(super) fn mipped_image(size: UVec2, data: Vec<u8>, format: TextureFormat) -> Image {
    let extent = Extent3d {
        width: size.x,
        height: size.y,
        depth_or_array_layers: 1,
    };
    let mut image = Image::new_uninit(extent, TextureDimension::D2, format, default());
    image.texture_descriptor.mip_level_count = mip_levels(size).len() as u32;
    (image.data, image.sampler) = (Some(data), ImageSampler::linear());
    image
}

/// The error completes a sentence about the mesh's entity.
pub(super) fn readable(mesh: Option<&Mesh>) -> Result<&Mesh, &'static str> {
    let mesh = mesh.ok_or("its mesh is missing")?;
    // A mesh that is kept only on the GPU can be read until its first frame is drawn, which must not decide the matter.
    (mesh.asset_usage.contains(RenderAssetUsages::MAIN_WORLD))
        .then_some(mesh)
        .ok_or(Triangles::NO_CPU_DATA)
}
