//! Runs an example's scene in a window, or to a picture.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    process::ExitCode,
};

use bevy::{
    asset::AssetPath,
    camera_controller::free_camera::{FreeCamera, FreeCameraPlugin},
    prelude::*,
};
use bevy_sluice::{editor::EditorPlugin, prelude::*};
use clap::Parser;

use crate::{
    Flags, Report, Studio,
    failures::{Failure, Loaded},
    shared_plugin,
    studio::bevy_plugins,
};

/// A name for `--scene`, and what builds it.
pub type Scene = (&'static str, fn(&mut World));

/// On a camera that its scene moves. In a window, any other flies free.
#[derive(Component)]
pub struct Directed;

/// Present when someone is at the keys. Without it, a scene plays by its script.
#[derive(Resource)]
pub struct Played;

/// An example with the shared flags.
#[derive(Clone, Copy)]
pub struct Example {
    /// As in `cargo run --example NAME`.
    pub name: &'static str,
    /// The first is the default.
    pub scenes: &'static [Scene],
    /// The file in `assets/` that is followed unless `--settings` names another.
    pub settings: Option<&'static str>,
    /// Adds the example's own systems.
    pub plugin: fn(&mut App),
}

type ScenePlugins<Own> = (SluicePlugins, EditorPlugin, Own);

impl Example {
    /// Reads the command line and runs.
    pub fn run(self) -> ExitCode {
        self.run_on(SluicePlugins::default())
    }

    /// The same, with a group of the example's own.
    pub fn run_on(self, sluice: SluicePlugins) -> ExitCode {
        match self.run_with(Flags::parse(), sluice) {
            Ok(()) => ExitCode::SUCCESS,
            Err(cause) => {
                eprintln!("error: {}", cause.trim_start_matches("error: "));
                ExitCode::FAILURE
            }
        }
    }

    fn plugins(
        self,
        flags: &Flags,
        sluice: SluicePlugins,
    ) -> Result<ScenePlugins<impl Plugin + use<>>, String> {
        let wanted = flags.scene.as_deref().unwrap_or(self.scenes[0].0);
        let Some(&(_, build)) = self.scenes.iter().find(|(name, _)| *name == wanted) else {
            let names: Vec<_> = self.scenes.iter().map(|(name, _)| *name).collect();
            return Err(format!(
                "unknown scene `{wanted}`: the scenes are {}",
                names.join(", ")
            ));
        };
        let sluice = match flags
            .settings
            .clone()
            .map(AssetPath::from_path_buf)
            .or(self.settings.map(AssetPath::from))
        {
            Some(path) => sluice.with_settings(path),
            None => sluice,
        };
        let (own, own_flags) = (self.plugin, flags.clone());
        Ok((
            sluice.with_interpolation(),
            EditorPlugin::default(),
            move |app: &mut App| {
                own(app
                    .insert_resource(own_flags.clone())
                    .add_systems(Startup, build));
            },
        ))
    }

    /// A studio that holds the scene.
    pub fn in_studio(self, flags: &Flags, sluice: SluicePlugins) -> Result<Studio, String> {
        flags.pacing.make_threads();
        Ok(Studio::new(flags.size, self.plugins(flags, sluice)?))
    }

    /// An app that draws the scene in this window.
    pub fn in_window(
        self,
        flags: &Flags,
        sluice: SluicePlugins,
        window: Window,
    ) -> Result<App, String> {
        let plugins = self.plugins(flags, sluice)?;
        let mut app = App::new();
        if flags.capture.is_none() {
            app.insert_resource(Played);
        }
        app.add_plugins(bevy_plugins().set(WindowPlugin {
            primary_window: Some(window),
            ..default()
        }))
        .add_plugins((shared_plugin, FreeCameraPlugin, window_plugin))
        .add_plugins(plugins);
        Ok(app)
    }

    fn run_with(self, flags: Flags, sluice: SluicePlugins) -> Result<(), String> {
        if let Some(path) = &flags.capture {
            return capture(self.in_studio(&flags, sluice)?, &flags, path);
        }
        if !has_display() {
            let path = PathBuf::from(format!("{}.png", self.name));
            capture(self.in_studio(&flags, sluice)?, &flags, &path)?;
            eprintln!(
                "There is no display, so the picture is in {}",
                std::path::absolute(&path).unwrap_or(path).display()
            );
            return Ok(());
        }
        let window = Window {
            title: format!("bevy_sluice: {}", self.name),
            resolution: flags.size.into(),
            ..default()
        };
        let mut app = self.in_window(&flags, sluice, window)?;
        let failure = app.world().resource::<Failure>().clone();
        app.run();
        failure.check()
    }
}

/// The examples are built for X11, which Wayland desktops offer too.
fn has_display() -> bool {
    !cfg!(target_os = "linux")
        || std::env::var_os("DISPLAY").is_some_and(|display| !display.is_empty())
}

fn capture(mut studio: Studio, flags: &Flags, path: &Path) -> Result<(), String> {
    studio.load()?;
    apply_tier(studio.world_mut());
    for &tick in BTreeSet::from_iter(&flags.also_at) {
        if tick > flags.ticks {
            return Err(format!(
                "--also-at {tick} comes after the capture's {} ticks",
                flags.ticks
            ));
        }
        flags.pacing.run_to(&mut studio, tick)?;
        let stem = path.file_stem().unwrap_or_default().display();
        studio
            .picture()?
            .save(&path.with_file_name(format!("{stem}-{tick}.png")))?;
    }
    flags.pacing.run_to(&mut studio, flags.ticks)?;
    studio.picture()?.save(path)?;
    if flags.report {
        Report::print(studio.world_mut());
    }
    Ok(())
}

/// Once the settings file is in, since the flag wins over it.
fn apply_tier(world: &mut World) {
    if let Some(tier) = world.resource::<Flags>().tier {
        world.insert_resource(tier);
    }
}

fn window_plugin(app: &mut App) {
    let pause = |mut time: ResMut<Time<Virtual>>| time.pause();
    let start = |world: &mut World| {
        apply_tier(world);
        world.insert_resource(Loaded);
        world.resource_mut::<Time<Virtual>>().unpause();
    };
    let is_reported = |flags: Res<Flags>| flags.report;
    app.add_systems(Startup, pause)
        .add_systems(PostStartup, free_cameras)
        .add_systems(
            First,
            start
                .run_if(not(resource_exists::<Loaded>))
                .run_if(has_been_ready),
        )
        .add_systems(Update, (choose_tier, exit_on_failure))
        .add_systems(
            Last,
            Report::print
                .after(bevy::window::ExitSystems)
                .run_if(on_message::<AppExit>)
                .run_if(is_reported),
        );
}

/// For two frames, so that the last file's error has been seen.
fn has_been_ready(loading: bevy_sluice::core::Loading, mut frames: Local<u32>) -> bool {
    *frames = if loading.is_done() {
        frames.saturating_add(1)
    } else {
        0
    };
    *frames > 2
}

fn free_cameras(
    mut commands: Commands,
    cameras: Query<Entity, (With<Camera3d>, Without<Directed>)>,
) {
    for camera in &cameras {
        commands.entity(camera).insert(FreeCamera::default());
    }
}

fn choose_tier(keys: Res<ButtonInput<KeyCode>>, mut quality: ResMut<WaterQuality>) {
    let tiers = [
        (KeyCode::Digit1, WaterQuality::Classic),
        (KeyCode::Digit2, WaterQuality::Enhanced),
        (KeyCode::Digit3, WaterQuality::High),
    ];
    if let Some(&(_, tier)) = tiers.iter().find(|(key, _)| keys.just_pressed(*key)) {
        *quality = tier;
    }
}

fn exit_on_failure(failure: Res<Failure>, mut exit: MessageWriter<AppExit>) {
    if failure.check().is_err() {
        exit.write(AppExit::error());
    }
}
