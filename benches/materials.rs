//! What materials add to a tick of Rapier. `benches/run materials` runs it.
//!
//! Every side has the same coefficients, so its boxes take the same paths.

mod boxes;

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use bevy_sluice::{
    core::{RapierTickPlugin, testing},
    materials::MaterialsPlugin,
    prelude::*,
};
use boxes::{BOXES, Boxes, FRICTION, layout};
use criterion::{Criterion, criterion_group, criterion_main};
use sluice_benches::{in_turn, print_comparison};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Side {
    /// Rapier's own components, on core's tick, with no materials.
    Rapier,
    /// The same with a hook that does nothing, which is the least that any hook can cost.
    EmptyHook,
    /// Materials that no pair needs the hook for.
    Native,
    /// Materials that every pair needs it for.
    Hooked,
}

const SIDES: [Side; 4] = [Side::Rapier, Side::EmptyHook, Side::Native, Side::Hooked];

fn scene(side: Side, is_awake: bool, boxes: u32) -> App {
    let mut app = match side {
        Side::Rapier | Side::EmptyHook => testing::app(RapierTickPlugin::<NoUserData>::default()),
        Side::Native | Side::Hooked => testing::app(MaterialsPlugin),
    };
    let material = PhysicsMaterial {
        friction: FRICTION,
        ..default()
    };
    for (half, place, is_body) in layout(is_awake, boxes) {
        let mut entity = app
            .world_mut()
            .spawn((Collider::cuboid(half.x, half.y, half.z), place));
        match side {
            Side::Rapier => entity.insert(Friction::new(FRICTION)),
            Side::EmptyHook => {
                entity.insert((Friction::new(FRICTION), ActiveHooks::MODIFY_SOLVER_CONTACTS))
            }
            Side::Native => entity.insert(material),
            // So little more that no box moves otherwise, but the hook must measure every contact's slip.
            Side::Hooked => entity.insert((material, StaticFriction(FRICTION + 1e-4))),
        };
        if is_body {
            entity.insert((
                RigidBody::Dynamic,
                if is_awake {
                    Sleeping::disabled()
                } else {
                    default()
                },
            ));
        }
    }
    testing::run_ticks(&mut app, if is_awake { 60 } else { 240 });
    app
}

fn boxes(criterion: &mut Criterion) {
    let names = ["rapier", "empty-hook", "native", "hooked"];
    for (group, is_awake, ticks) in [
        ("materials-awake", true, 8),
        ("materials-asleep", false, 64),
    ] {
        let means = in_turn(criterion, group, &names, ticks, |side| {
            Box::new(Boxes(scene(SIDES[side], is_awake, BOXES)))
        });
        if let (Some(&[rapier, _, native, _]), true) = (means.as_deref(), is_awake) {
            print_comparison("materials-native", native, rapier);
        }
    }
}

fn tenfold(criterion: &mut Criterion) {
    let names = ["2000", "20000", "20000-rapier"];
    let sides = [(Side::Native, 1), (Side::Native, 10), (Side::Rapier, 10)];
    in_turn(criterion, "materials-tenfold", &names, 2, |index| {
        let (side, times) = sides[index];
        Box::new(Boxes(scene(side, true, times * BOXES)))
    });
}

criterion_group!(benches, boxes, tenfold);
criterion_main!(benches);
