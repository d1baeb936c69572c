//! What materials add to a tick of Rapier. `benches/run materials` runs it.
//!
//! Every side has the same coefficients, so its boxes take the same paths.

use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use bevy_sluice::{
    core::{RapierTickPlugin, testing},
    materials::MaterialsPlugin,
    prelude::*,
};
use criterion::{Criterion, criterion_group, criterion_main};
use sluice_benches::{in_turn, print_comparison};

const BOXES: u32 = 2000;
const FRICTION: f32 = 0.3;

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

/// Half the boxes stand in piles of five on the level, and half slide down a long slope.
fn scene(side: Side, is_awake: bool, boxes: u32) -> App {
    let mut app = match side {
        Side::Rapier | Side::EmptyHook => testing::app(RapierTickPlugin::<NoUserData>::default()),
        Side::Native | Side::Hooked => testing::app(MaterialsPlugin),
    };
    let material = PhysicsMaterial {
        friction: FRICTION,
        ..default()
    };
    let mut spawn = |collider: Collider, place: Transform, is_body: bool| {
        let mut entity = app.world_mut().spawn((collider, place));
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
    };
    let slope = Transform::from_xyz(0.0, 0.0, 900.0)
        .with_rotation(Quat::from_rotation_z(if is_awake { 0.32 } else { 0.0 }));
    for ground in [Transform::default(), slope] {
        spawn(
            Collider::cuboid(90.0, 0.5, 400.0),
            ground * Transform::from_xyz(0.0, -0.5, 0.0),
            false,
        );
    }
    for number in 0..boxes / 2 {
        let (pile, level) = (number / 5, number % 5);
        let piled = vec3(
            (pile % 20) as f32 * 1.5,
            0.5 + level as f32,
            (pile / 20) as f32 * 1.5,
        );
        let sliding = vec3(
            (number % 40) as f32 * 1.5,
            0.5,
            (number / 40) as f32 * 1.5 - 20.0,
        );
        spawn(
            Collider::cuboid(0.5, 0.5, 0.5),
            Transform::from_translation(piled),
            true,
        );
        spawn(
            Collider::cuboid(0.5, 0.5, 0.5),
            slope * Transform::from_translation(sliding),
            true,
        );
    }
    testing::run_ticks(&mut app, if is_awake { 60 } else { 240 });
    app
}

struct Boxes(App);

impl sluice_benches::Side for Boxes {
    fn tick(&mut self) -> Duration {
        let started = Instant::now();
        self.0.world_mut().run_schedule(FixedUpdate);
        let elapsed = started.elapsed();
        testing::run_frame(&mut self.0, 0);
        elapsed
    }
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
