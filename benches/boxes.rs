//! The scene that materials are timed on.

use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy_sluice::core::testing;

pub const BOXES: u32 = 2000;
pub const FRICTION: f32 = 0.3;

/// Half the boxes stand in piles of five on the level, and half slide down a long slope.
///
/// Each collider comes as its half size, its place, and whether it is a dynamic body.
pub fn layout(is_sloping: bool, boxes: u32) -> impl Iterator<Item = (Vec3, Transform, bool)> {
    let slope = Transform::from_xyz(0.0, 0.0, 900.0)
        .with_rotation(Quat::from_rotation_z(if is_sloping { 0.32 } else { 0.0 }));
    let grounds = [Transform::default(), slope].map(|ground| {
        (
            vec3(90.0, 0.5, 400.0),
            ground * Transform::from_xyz(0.0, -0.5, 0.0),
            false,
        )
    });
    let places = (0..boxes / 2).flat_map(move |number| {
        let (pile, level) = (number / 5, number % 5);
        let piled = Transform::from_xyz(
            (pile % 20) as f32 * 1.5,
            0.5 + level as f32,
            (pile / 20) as f32 * 1.5,
        );
        let sliding = Transform::from_xyz(
            (number % 40) as f32 * 1.5,
            0.5,
            (number / 40) as f32 * 1.5 - 20.0,
        );
        [piled, slope * sliding]
    });
    grounds
        .into_iter()
        .chain(places.map(|place| (Vec3::splat(0.5), place, true)))
}

/// Times the tick alone.
pub struct Boxes(pub App);

impl sluice_benches::Side for Boxes {
    fn tick(&mut self) -> Duration {
        let started = Instant::now();
        self.0.world_mut().run_schedule(bevy::app::FixedMain);
        let elapsed = started.elapsed();
        testing::run_frame(&mut self.0, 0);
        elapsed
    }
}
