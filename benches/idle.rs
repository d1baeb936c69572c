//! What `SluicePlugins` adds to a frame of an app that uses none of it: `benches/run idle`.

use bevy::prelude::*;
use bevy_sluice::{
    core::{RapierTickPlugin, SluiceCorePlugin, testing},
    prelude::*,
};
use criterion::{Criterion, criterion_group, criterion_main};
use sluice_benches::{Frames, in_turn};

fn idle(criterion: &mut Criterion) {
    let names = ["empty", "core", "rapier", "umbrella"];
    in_turn(criterion, "idle", &names, 500, |side| {
        let mut app = match side {
            0 => testing::app(|app: &mut App| _ = app.add_message::<FileError>()),
            1 => testing::app(SluiceCorePlugin),
            2 => testing::app(<RapierTickPlugin>::default()),
            _ => testing::app(SluicePlugins::default()),
        };
        testing::run_ticks(&mut app, 60);
        Box::new(Frames(app))
    });
}

criterion_group!(benches, idle);
criterion_main!(benches);
