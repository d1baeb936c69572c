//! Many circuits, blocks and sensors.

use std::hint::black_box;

use bevy::prelude::*;
use bevy_rapier3d::prelude::{Collider, KinematicCharacterController};
use bevy_sluice::{
    core::testing,
    prelude::*,
    wiring::{Block, constant, input},
};

use crate::{Job, app, plots, ticking, timed};

pub fn edits_of_a_shared_source(count: u32) -> Job {
    let mut app = app();
    let world = app.world_mut();
    let source = world
        .spawn(Wiring::default().with_output("out", constant(1.0).total(0.0)))
        .id();
    for _ in 0..count {
        let lamp = world
            .spawn(Wiring::default().with_output("out", input("in")))
            .id();
        world.spawn(Circuit::new([Wire::new(source, "out", lamp, "in")]));
    }
    ticking(app, |world| {
        world
            .query::<&mut Circuit>()
            .iter_mut(world)
            .for_each(|mut circuit| circuit.set_changed())
    })
}

/// Each opens a block of its own.
fn doors(count: u32) -> App {
    let mut app = app();
    for number in 0..count {
        let coords = IVec3::X * number as i32;
        let opening = Action::when(1.0).with_effect(Effect::SetBlockCollidability {
            coords,
            solid: false,
        });
        app.world_mut().spawn(Block::solid(coords));
        app.world_mut().spawn((
            Name::new(format!("door {number}")),
            Circuit::default(),
            Wiring::default().with_action(opening),
        ));
    }
    testing::run_ticks(&mut app, 2);
    app
}

pub fn snapshot_with_blocks(count: u32) -> Job {
    let mut app = doors(count);
    Box::new(move || timed(|| _ = black_box(Snapshot::capture(app.world_mut()).unwrap())))
}

pub fn restore_with_blocks(count: u32) -> Job {
    let mut app = doors(count);
    let snapshot = Snapshot::capture(app.world_mut()).unwrap();
    Box::new(move || {
        timed(|| {
            snapshot.restore(app.world_mut()).unwrap();
            testing::run_ticks(&mut app, 1);
        })
    })
}

/// One death by each, on every tick.
pub fn deaths_by_sensors(count: u32) -> Job {
    let mut app = app();
    let sensor = Wiring::default().with_output(
        "out",
        OutputFormula::OnDeath {
            value: 1.0,
            radius: 2.0,
        },
    );
    app.world_mut()
        .spawn_batch(plots(count, 5.0).map(|plot| (sensor.clone(), plot)));
    ticking(app, move |world| {
        plots(count, 5.0).for_each(|plot| world.trigger(Death::at(plot.translation)))
    })
}

pub fn characters_on_plates(count: u32) -> Job {
    let mut app = app();
    let sensor = Wiring::default().with_output(
        "out",
        OutputFormula::Sensor("Touching".into(), "\"rubber\"".into()),
    );
    for plot in plots(count, 4.0) {
        app.world_mut()
            .spawn((sensor.clone(), Collider::cuboid(1.0, 0.1, 1.0), plot));
        app.world_mut().spawn((
            KinematicCharacterController::default(),
            Collider::capsule_y(0.5, 0.3),
            Surface::named("rubber"),
            plot * Transform::from_xyz(0.0, 0.92, 0.0),
        ));
    }
    ticking(app, |_| {})
}
