//! Gathers what Bevy would only log: a shader that does not compile, and a file that does not load.

use std::sync::{
    Arc, Mutex,
    atomic::{AtomicBool, Ordering},
};

use bevy::{
    asset::UntypedAssetLoadFailedEvent,
    prelude::*,
    render::{
        Render, RenderApp, RenderSystems,
        error_handler::{RenderErrorHandler, RenderErrorPolicy},
        render_resource::{CachedPipeline, CachedPipelineState, PipelineCache, PipelineDescriptor},
        renderer::RenderDevice,
    },
    shader::ShaderCacheError,
};
use bevy_sluice::prelude::*;

/// The first failure. Both worlds hold it.
#[derive(Resource, Clone, Default)]
pub struct Failure(Arc<Mutex<Option<String>>>);

impl Failure {
    pub(crate) fn set(&self, cause: impl ToString) {
        self.0
            .lock()
            .expect("no holder panics")
            .get_or_insert_with(|| cause.to_string());
    }

    /// The error is its cause.
    pub fn check(&self) -> Result<(), String> {
        self.0
            .lock()
            .expect("no holder panics")
            .clone()
            .map_or(Ok(()), Err)
    }
}

/// Whether the last frame left a shader to compile. Both worlds hold it, since one may be on another thread.
#[derive(Resource, Clone, Default)]
pub struct Compiling(Arc<AtomicBool>);

impl Compiling {
    /// Whether it did.
    pub fn get(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// Present once everything has loaded. From then on a bad edit is logged, and the scene goes on.
#[derive(Resource)]
pub struct Loaded;

pub(crate) fn plugin(app: &mut App) {
    let (failure, compiling) = (Failure::default(), Compiling::default());
    app.insert_resource(failure.clone())
        .insert_resource(compiling.clone())
        .insert_resource(RenderErrorHandler(|error, world, _| {
            world.resource::<Failure>().set(&error.description);
            RenderErrorPolicy::StopRendering
        }))
        .add_systems(Last, note_bad_files.run_if(not(resource_exists::<Loaded>)));
    app.sub_app_mut(RenderApp)
        .insert_resource(failure)
        .insert_resource(compiling)
        .add_systems(Render, note_bad_shaders.after(RenderSystems::Render));
}

fn note_bad_files(
    mut ours: MessageReader<FileError>,
    mut bevys: MessageReader<UntypedAssetLoadFailedEvent>,
    failure: Res<Failure>,
) {
    ours.read().for_each(|error| failure.set(error));
    bevys.read().for_each(|failed| failure.set(&failed.error));
}

fn note_bad_shaders(
    (cache, device): (Res<PipelineCache>, Res<RenderDevice>),
    (failure, compiling): (Res<Failure>, Res<Compiling>),
) {
    // On WebGL2, Bevy queues a compute pipeline that waits for ever.
    let can_compute = device.limits().max_compute_workgroup_size_x > 0;
    let is_waiting = |pipeline: &CachedPipeline| {
        !matches!(pipeline.state, CachedPipelineState::Ok(_))
            && (can_compute
                || matches!(
                    pipeline.descriptor,
                    PipelineDescriptor::RenderPipelineDescriptor(_)
                ))
    };
    (compiling.0).store(cache.pipelines().any(is_waiting), Ordering::Relaxed);
    for pipeline in cache.pipelines() {
        match &pipeline.state {
            CachedPipelineState::Err(
                ShaderCacheError::ShaderNotLoaded(_)
                | ShaderCacheError::ShaderImportNotYetAvailable,
            ) => {}
            CachedPipelineState::Err(error) => {
                failure.set(format!("a shader does not compile: {error}"))
            }
            _ => {}
        }
    }
}
