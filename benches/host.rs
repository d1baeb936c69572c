//! What fitting into a game costs: `benches/run host`.

use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use bevy_sluice::{
    core::{Checkpoint, testing},
    prelude::*,
};
use criterion::{Criterion, criterion_group, criterion_main};
use sluice_benches::{Frames, Side, in_turn};
use sluice_examples::dockyard;

/// Times the tick alone, or the capture before it and a restore after it.
struct Rollback {
    app: App,
    is_tick_timed: bool,
}

impl Side for Rollback {
    fn tick(&mut self) -> Duration {
        let world = self.app.world_mut();
        let started = Instant::now();
        let checkpoint = Checkpoint::capture(world);
        let captured = Instant::now();
        world.run_schedule(bevy::app::FixedMain);
        let ticked = Instant::now();
        checkpoint.restore(world);
        drop(checkpoint);
        let spent = match self.is_tick_timed {
            true => ticked - captured,
            false => captured - started + ticked.elapsed(),
        };
        self.app.update();
        spent
    }
}

fn checkpoints(criterion: &mut Criterion) {
    checkpoints_on(criterion, "checkpoint", SluicePlugins::default());
    checkpoints_on(
        criterion,
        "checkpoint-avian",
        SluicePlugins::default().with_avian(),
    );
}

fn checkpoints_on(criterion: &mut Criterion, group: &str, plugins: SluicePlugins) {
    in_turn(
        criterion,
        group,
        &["tick", "capture-and-restore"],
        30,
        |side| {
            let mut app = dockyard::app(plugins.clone());
            for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
                schedule.set_executor(bevy::ecs::schedule::SingleThreadedExecutor::new());
            }
            Box::new(Rollback {
                app,
                is_tick_timed: side == 0,
            })
        },
    );
}

/// 2,000 boxes slide on a floor with no friction, so that all of them move.
///
/// Rapier's step varies by more than interpolation costs. So that cost is the difference of two apps in which a plain
/// system moves the boxes.
fn interpolation(criterion: &mut Criterion) {
    let means = in_turn(
        criterion,
        "interpolation",
        &["simulated", "moved", "moved-and-interpolated"],
        20,
        |side| {
            let plugins = SluicePlugins::default();
            let mut app = testing::app(if side == 2 {
                plugins.with_interpolation()
            } else {
                plugins
            });
            if side > 0 {
                let slide = |mut boxes: Query<&mut Transform, With<RigidBody>>| {
                    boxes
                        .iter_mut()
                        .for_each(|mut pose| pose.translation.x += 0.01)
                };
                let rapier = (
                    PhysicsSet::SyncBackend,
                    PhysicsSet::StepSimulation,
                    PhysicsSet::Writeback,
                );
                app.configure_sets(FixedUpdate, rapier.run_if(|| false))
                    .add_systems(
                        FixedUpdate,
                        slide
                            .after(PhysicsSet::StepSimulation)
                            .before(PhysicsSet::Writeback),
                    );
            }
            let smooth = PhysicsMaterial {
                friction: 0.0,
                ..default()
            };
            app.world_mut().spawn((
                Collider::cuboid(200.0, 0.5, 200.0),
                smooth,
                Transform::from_xyz(0.0, -0.5, 0.0),
            ));
            app.world_mut().spawn_batch((0..2000).map(|number| {
                let place = Transform::from_xyz((number % 50) as f32, 0.25, (number / 50) as f32);
                (
                    RigidBody::Dynamic,
                    Collider::cuboid(0.25, 0.25, 0.25),
                    Velocity::linear(Vec3::X),
                    smooth,
                    place,
                )
            }));
            testing::run_ticks(&mut app, 20);
            Box::new(Frames(app))
        },
    );
    if let Some(&[simulated, moved, interpolated]) = means.as_deref() {
        let added = interpolated.saturating_sub(moved);
        println!(
            "interpolation adds {added:.2?}, which is {:.3} of the tick",
            added.div_duration_f64(simulated)
        );
    }
}

criterion_group!(benches, checkpoints, interpolation);
criterion_main!(benches);
