//! What materials add to a tick of Avian. `benches/run materials_avian` runs it.
//!
//! Every side has the same coefficients, so its boxes take the same paths.

mod boxes;

use avian3d::prelude::*;
use bevy::prelude::*;
use bevy_sluice::{
    core::{SluiceAppExt, TickPlugin, testing},
    materials::MaterialsPlugin,
    prelude::*,
};
use boxes::{BOXES, Boxes, FRICTION, layout};
use criterion::{Criterion, criterion_group, criterion_main};
use sluice_benches::{in_turn, print_comparison};

/// Avian's own components with no materials, materials of two coefficients, and materials with static friction.
const SIDES: [&str; 3] = ["avian", "plain", "static-friction"];

fn scene(side: usize) -> App {
    let engine = move |app: &mut App| {
        app.add_plugins(TickPlugin::default().with_avian())
            .init_asset_if_absent::<Mesh>()
            .add_plugins(PhysicsPlugins::new(FixedUpdate));
        if side > 0 {
            app.add_plugins(MaterialsPlugin);
        }
    };
    let mut app = testing::app(engine);
    let material = PhysicsMaterial {
        friction: FRICTION,
        ..default()
    };
    for (half_size, place, is_body) in layout(true, BOXES) {
        let kind = if is_body {
            RigidBody::Dynamic
        } else {
            RigidBody::Static
        };
        let mut entity = app.world_mut().spawn((
            kind,
            Collider::from(Cuboid { half_size }),
            place,
            SleepingDisabled,
        ));
        match side {
            0 => entity.insert(Friction::new(FRICTION)),
            1 => entity.insert(material),
            _ => entity.insert((material, StaticFriction(FRICTION + 1e-4))),
        };
    }
    testing::run_ticks(&mut app, 60);
    app
}

fn boxes(criterion: &mut Criterion) {
    if let Some(means) = in_turn(criterion, "materials-avian", &SIDES, 8, |side| {
        Box::new(Boxes(scene(side)))
    }) {
        print_comparison("materials-avian", means[1], means[0]);
    }
}

criterion_group!(benches, boxes);
criterion_main!(benches);
