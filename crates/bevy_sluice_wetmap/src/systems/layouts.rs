//! Builds layouts off the main thread, and shares them among instances.

use std::sync::{Arc, OnceLock, Weak};

use bevy::{
    asset::RenderAssetUsages, image::ImageSampler, platform::collections::HashMap, prelude::*,
    tasks::AsyncComputeTaskPool,
};
use bevy_sluice_core::Triangles;
use wgpu_types::{Extent3d, TextureDimension, TextureFormat};

use crate::model::{Layout, Request, mip_levels};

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
}

impl Layouts {
    pub fn bare(&mut self, size: UVec2) -> Arc<Job> {
        self.find_or_start(Key::Bare(size), |job| {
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
        self.find_or_start(Key::Mesh(id, request), |job| match readable(mesh) {
            Err(fault) => _ = job.outcome.set(Err(fault.to_owned())),
            Ok(mesh) => {
                let (job, mesh, server) = (Arc::downgrade(job), mesh.clone(), server.clone());
                let task = async move {
                    let outcome = build(&mesh, request, &server, &job);
                    if let Some(job) = job.upgrade() {
                        _ = job.outcome.set(outcome);
                    }
                };
                AsyncComputeTaskPool::get().spawn(task).detach();
            }
        })
    }

    /// Has the next request for these meshes built anew.
    pub fn forget(&mut self, is_outdated: impl Fn(&Job) -> bool) {
        self.jobs
            .retain(|_, job| job.upgrade().is_some_and(|job| !is_outdated(&job)));
        self.kept = self.jobs.len();
    }

    fn find_or_start(&mut self, key: Key, start: impl FnOnce(&Arc<Job>)) -> Arc<Job> {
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
                start(&job);
                job
            })
    }
}

/// It stops early once no canvas holds the job, so that others do not wait behind it.
fn build(
    mesh: &Mesh,
    request: Request,
    server: &AssetServer,
    job: &Weak<Job>,
) -> Result<Built, String> {
    let checkpoint = || match job.strong_count() {
        0 => Err("its canvas is gone".to_owned()),
        _ => Ok(()),
    };
    let layout = Layout::build(mesh, request, &checkpoint)?;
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
