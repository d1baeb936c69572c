//! An app that draws to a picture, with no window and with time stepped by hand.

use std::time::{Duration, Instant};

use bevy::{
    app::{PluginGroupBuilder, Plugins},
    asset::{AssetMetaCheck, RenderAssetUsages, UnapprovedPathMode},
    camera::RenderTarget,
    ecs::{entity::EntityHashSet, system::RunSystemOnce},
    log::LogPlugin,
    prelude::*,
    render::{
        RenderPlugin,
        render_resource::{Extent3d, PollType, TextureDimension, TextureFormat, TextureUsages},
        renderer::RenderDevice,
        settings::{RenderCreation, WgpuFeatures, WgpuLimits, WgpuSettings},
        view::screenshot::{CapturedScreenshots, Screenshot},
    },
    time::TimeUpdateStrategy,
    window::ExitCondition,
    winit::WinitPlugin,
};
use bevy_sluice::{editor::Editor, prelude::*};

use crate::{
    Picture,
    failures::{Compiling, Failure, Loaded},
    shared_plugin,
};

/// Far longer than any load or compile, even on a software device.
const PATIENCE: Duration = Duration::from_secs(600);

/// Frames in a row with nothing left to compile, after which a picture is complete.
const SETTLED_FRAMES: u32 = 2;

const SETTLING_SIDE: u32 = 80;

/// How a studio draws.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Renderer {
    /// Step by step, under WebGPU's default limits, which are as low as players' GPUs go.
    Plain,
    /// Under those limits as a game runs: shaders compile in the background, and another thread draws each frame.
    Pipelined,
    /// Step by step, with all that this GPU has.
    Unlimited,
}

impl Renderer {
    /// The device that it asks for.
    pub fn device(self) -> RenderCreation {
        if self == Self::Unlimited {
            return default();
        }
        WgpuSettings {
            constrained_limits: Some(WgpuLimits::default()),
            // The limits allow no arrays of bindings, but Bevy goes by the features.
            disabled_features: Some(
                WgpuFeatures::TEXTURE_BINDING_ARRAY | WgpuFeatures::BUFFER_BINDING_ARRAY,
            ),
            ..default()
        }
        .into()
    }
}

/// A windowless app. Every camera that would draw to a window draws to the one picture.
#[derive(Deref, DerefMut)]
pub struct Studio {
    #[deref]
    app: App,
    target: Handle<Image>,
    size: UVec2,
    cameras: EntityHashSet,
}

/// Bevy's plugins, able to load a file from anywhere on disk.
pub(crate) fn bevy_plugins() -> PluginGroupBuilder {
    DefaultPlugins.set(AssetPlugin {
        // No asset has one, and a browser would log each as missing.
        meta_check: AssetMetaCheck::Never,
        unapproved_path_mode: UnapprovedPathMode::Allow,
        ..default()
    })
}

impl Studio {
    /// Starts an app with Bevy's plugins and these. It panics if there is no GPU adapter at all.
    pub fn new<M>(size: UVec2, plugins: impl Plugins<M>) -> Self {
        Self::with_renderer(Renderer::Plain, size, plugins)
    }

    /// The same with another kind of renderer.
    pub fn with_renderer<M>(renderer: Renderer, size: UVec2, plugins: impl Plugins<M>) -> Self {
        let is_pipelined = renderer == Renderer::Pipelined;
        let mut bevy = bevy_plugins()
            .set(WindowPlugin {
                primary_window: None,
                exit_condition: ExitCondition::DontExit,
                ..default()
            })
            .set(RenderPlugin {
                render_creation: renderer.device(),
                synchronous_pipeline_compilation: !is_pipelined,
                ..default()
            })
            .disable::<WinitPlugin>();
        #[cfg(not(target_family = "wasm"))]
        if !is_pipelined {
            bevy = bevy.disable::<bevy::render::pipelined_rendering::PipelinedRenderingPlugin>();
        }
        // A process has one logger, and tests make many apps.
        static LOGGER: std::sync::Once = std::sync::Once::new();
        let mut is_first = false;
        LOGGER.call_once(|| is_first = true);
        if !is_first {
            bevy = bevy.disable::<LogPlugin>();
        }
        let mut app = App::new();
        app.add_plugins((bevy, shared_plugin))
            .add_plugins(plugins)
            .insert_resource(TimeUpdateStrategy::FixedTimesteps(0));
        app.finish();
        app.cleanup();
        let mut studio = Self {
            app,
            target: default(),
            size,
            cameras: default(),
        };
        studio.resize(size);
        studio
    }

    /// Changes the size of the picture.
    pub fn resize(&mut self, size: UVec2) {
        self.size = size;
        let size = Extent3d {
            width: size.x,
            height: size.y,
            depth_or_array_layers: 1,
        };
        let mut image = Image::new_uninit(
            size,
            TextureDimension::D2,
            TextureFormat::Rgba8UnormSrgb,
            RenderAssetUsages::default(),
        );
        image.texture_descriptor.usage |= TextureUsages::RENDER_ATTACHMENT;
        self.target = self
            .app
            .world_mut()
            .resource_mut::<Assets<Image>>()
            .add(image);
    }

    /// Waits for every file, with time standing still.
    pub fn load(&mut self) -> Result<(), String> {
        let started = Instant::now();
        // Twice in a row, since what has loaded may start another wait.
        let mut ready_frames = 0;
        while ready_frames < 2 {
            self.frame(0, false)?;
            let is_ready = matches!(self.world_mut().run_system_once(sluice_ready), Ok(true));
            ready_frames = if is_ready { ready_frames + 1 } else { 0 };
            if started.elapsed() > PATIENCE {
                return Err("a file never finished loading".to_owned());
            }
        }
        self.insert_resource(Loaded);
        Ok(())
    }

    /// Simulates without drawing.
    pub fn run_ticks(&mut self, ticks: u32) -> Result<(), String> {
        (0..ticks).try_for_each(|_| self.frame(1, false))
    }

    /// Runs one frame of `ticks` ticks, and waits for the GPU to finish it.
    pub fn frame(&mut self, ticks: u32, is_drawn: bool) -> Result<(), String> {
        self.frame_of(TimeUpdateStrategy::FixedTimesteps(ticks), is_drawn)
    }

    pub(crate) fn frame_of(
        &mut self,
        length: TimeUpdateStrategy,
        is_drawn: bool,
    ) -> Result<(), String> {
        let world = self.app.world_mut();
        let mut cameras =
            world.query::<(Entity, &mut Camera, &mut RenderTarget, &mut Projection)>();
        for (entity, mut camera, mut target, mut lens) in cameras.iter_mut(world) {
            // One with an image of its own, such as a mirror, is its plugin's to run.
            if target.as_image().is_none() {
                self.cameras.insert(entity);
            } else if !self.cameras.contains(&entity) {
                continue;
            }
            camera.is_active = is_drawn;
            if target.as_image() != Some(&self.target) {
                *target = self.target.clone().into();
                // Bevy measures a target anew only for a changed projection.
                lens.set_changed();
            }
        }
        self.insert_resource(length);
        self.update();
        self.wait_for_gpu()
    }

    fn wait_for_gpu(&self) -> Result<(), String> {
        let device = self.world().resource::<RenderDevice>().wgpu_device();
        device
            .poll(PollType::wait_indefinitely())
            .map_err(|error| error.to_string())?;
        self.world().resource::<Failure>().check()
    }

    /// Draws until every shader has compiled, with time standing still.
    pub fn settle(&mut self) -> Result<(), String> {
        let (started, mut settled) = (Instant::now(), 0);
        while settled < SETTLED_FRAMES {
            self.frame(0, true)?;
            settled = if !self.world().resource::<Compiling>().get() {
                settled + 1
            } else {
                0
            };
            if started.elapsed() > PATIENCE {
                return Err("a shader never finished loading".to_owned());
            }
        }
        Ok(())
    }

    /// The very next frame.
    pub fn next_picture(&mut self) -> Result<Picture, String> {
        let screenshot = Screenshot::image(self.target.clone());
        let screenshot = self.world_mut().spawn(screenshot).id();
        self.frame(0, true)?;
        // No frame runs meanwhile: after three that draw nothing, Bevy drops a camera's history.
        let captured = self.world().resource::<CapturedScreenshots>().0.clone();
        let captured = captured.lock().map_err(|error| error.to_string())?;
        let started = Instant::now();
        while started.elapsed() < PATIENCE {
            self.wait_for_gpu()?;
            if let Ok((_, image)) = captured.recv_timeout(Duration::from_millis(1)) {
                self.world_mut().despawn(screenshot);
                return image
                    .try_into_dynamic()
                    .map(|image| Picture(image.to_rgb8()))
                    .map_err(|error| error.to_string());
            }
        }
        Err("the picture never came back from the GPU".to_owned())
    }

    /// The scene as it stands, completely drawn.
    pub fn picture(&mut self) -> Result<Picture, String> {
        // Shaders compile just as well at a small size, where a software device draws far quicker.
        let size = self.size;
        self.resize((size / (size.max_element() / SETTLING_SIDE).max(1)).max(UVec2::ONE));
        self.settle()?;
        self.resize(size);
        // Text and the editor take their sizes from the camera's of the frame before.
        let world = self.world_mut();
        let has_editor = world.get_resource::<Editor>().is_some_and(Editor::is_open);
        if has_editor || world.query::<&Text>().iter(world).next().is_some() {
            self.frame(0, true)?;
        }
        self.next_picture()
    }
}
