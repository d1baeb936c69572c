//! Headless apps that step by hand, for this workspace's own tests. Not part of the stable API.

use std::{
    fmt::Write,
    path::Path,
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use bevy::{
    ecs::{
        schedule::{Schedules, SingleThreadedExecutor},
        system::RunSystemOnce,
    },
    log::{
        tracing::{self, Event, Level, Subscriber, field::Field},
        tracing_subscriber::{Layer, Registry, layer::Context, prelude::*},
    },
    prelude::*,
    time::TimeUpdateStrategy,
};

use crate::{file::FileError, sluice_ready};

/// Every file error that the app has sent.
#[derive(Resource, Default)]
pub struct FileErrors(pub Vec<FileError>);

/// A started app with no renderer, where time stands still outside [`run_ticks`].
pub fn app<M>(plugins: impl bevy::app::Plugins<M>) -> App {
    app_with_assets(Path::new("assets"), plugins)
}

/// The same, with its assets in `folder`.
pub fn app_with_assets<M>(folder: &Path, plugins: impl bevy::app::Plugins<M>) -> App {
    let assets = AssetPlugin {
        file_path: folder.to_string_lossy().into_owned(),
        watch_for_changes_override: Some(false),
        ..default()
    };
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, TransformPlugin, assets))
        .add_plugins(plugins)
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(0))
        .init_resource::<FileErrors>()
        .add_systems(
            Last,
            |mut sent: MessageReader<FileError>, mut all: ResMut<FileErrors>| {
                all.0.extend(sent.read().cloned());
            },
        );
    app.finish();
    app.cleanup();
    // On one thread, so that `warnings` hears every system.
    for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
        schedule.set_executor(SingleThreadedExecutor::new());
    }
    app.update();
    app
}

/// Runs one frame that holds `ticks` ticks.
pub fn run_frame(app: &mut App, ticks: u32) {
    app.insert_resource(TimeUpdateStrategy::FixedTimesteps(ticks));
    app.update();
    app.insert_resource(TimeUpdateStrategy::FixedTimesteps(0));
}

/// Runs `ticks` frames of one tick each.
pub fn run_ticks(app: &mut App, ticks: u32) {
    (0..ticks).for_each(|_| run_frame(app, 1));
}

/// Runs frames without ticks until `is_done`, and panics if that takes a minute.
pub fn wait_until(app: &mut App, mut is_done: impl FnMut(&mut World) -> bool) {
    let started = Instant::now();
    loop {
        app.update();
        if is_done(app.world_mut()) {
            return;
        }
        assert!(started.elapsed().as_secs() < 60, "waited in vain");
        std::thread::sleep(Duration::from_millis(2));
    }
}

/// Waits until every file has loaded or failed.
pub fn wait_for_files(app: &mut App) {
    wait_until(app, |world| {
        matches!(world.run_system_once(sluice_ready), Ok(true))
    });
    app.update();
}

/// The warnings and errors logged on this thread while `run` runs.
pub fn warnings(run: impl FnOnce()) -> Vec<String> {
    let lines = Arc::new(Mutex::new(Vec::new()));
    tracing::subscriber::with_default(Registry::default().with(Recorder(lines.clone())), run);
    let lines = lines.lock().expect("no recorder panicked");
    lines.clone()
}

struct Recorder(Arc<Mutex<Vec<String>>>);

impl<S: Subscriber> Layer<S> for Recorder {
    fn on_event(&self, event: &Event<'_>, _: Context<'_, S>) {
        if *event.metadata().level() <= Level::WARN {
            let mut line = String::new();
            event.record(&mut |_: &Field, value: &dyn std::fmt::Debug| {
                write!(line, "{value:?}").expect("a string takes any text");
            });
            self.0.lock().expect("no recorder panicked").push(line);
        }
    }
}
