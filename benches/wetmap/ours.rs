//! Our side, through the plugin's own systems.

use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy_sluice::{
    core::testing,
    prelude::*,
    wetmap::{Stamp, WetmapPlugin},
};

use crate::{Script, Splashed, splashes};

#[derive(Clone, Copy)]
pub enum Shape {
    /// An upright square.
    Flat,
    /// A ball, whose islands lie at all angles.
    Seamed,
}

pub struct Ours {
    app: App,
    canvases: Vec<Entity>,
    shape: Shape,
    script: Script,
    stamp: Stamp,
    tick: u32,
}

pub fn app() -> App {
    let mut app = testing::app(WetmapPlugin);
    app.insert_resource(WetSettings {
        max_canvas_updates_per_tick: u32::MAX,
        ..default()
    });
    app
}

impl Ours {
    pub fn new(shape: Shape, script: Script, count: usize) -> Self {
        let (mut app, side) = (app(), script.side);
        let (mesh, canvas) = match shape {
            Shape::Flat => (Mesh::from(Rectangle::default()), WetCanvas::new(side, side)),
            // One square metre too, so that it has as many texels on its surface as the square.
            Shape::Seamed => (
                Sphere::new(0.5 / std::f32::consts::PI.sqrt())
                    .mesh()
                    .uv(48, 24),
                WetCanvas::from_density(side as f32),
            ),
        };
        let mesh = Mesh3d(app.world_mut().add_asset(mesh));
        let canvases = (0..count)
            .map(|_| app.world_mut().spawn((mesh.clone(), canvas.clone())).id())
            .collect();
        testing::wait_for_files(&mut app);
        Self {
            app,
            canvases,
            shape,
            script,
            stamp: Stamp::new(splashes::SIDE, script.amounts()).unwrap(),
            tick: 0,
        }
    }

    /// Stained once, dried out, and never splashed again.
    pub fn dried(mut self) -> Self {
        self.app.world_mut().resource_mut::<WetSettings>().dry_ticks = 1;
        self.script.texels_a_splash = u32::MAX;
        self
    }
}

impl Splashed for Ours {
    /// Only the two schedules that hold the plugin's work are timed. That includes laying the paint on.
    fn splash_and_tick(&mut self) -> Duration {
        for place in self.script.places(self.tick) {
            let ray = match self.shape {
                Shape::Flat => Ray3d::new(vec3(place.x - 0.5, 0.5 - place.y, 1.0), Dir3::NEG_Z),
                Shape::Seamed => {
                    let height = 1.0 - 2.0 * place.y;
                    let outward = Quat::from_rotation_y(place.x * std::f32::consts::TAU)
                        * vec3((1.0 - height * height).sqrt(), height, 0.0);
                    Ray3d::new(outward, Dir3::new(-outward).unwrap())
                }
            };
            let paint = Paint::stamp(
                self.stamp.clone(),
                ray,
                Dir3::Y,
                splashes::SIDE as f32 / self.script.side as f32,
            );
            for &canvas in &self.canvases {
                self.app
                    .world_mut()
                    .get_mut::<WetCanvas>(canvas)
                    .unwrap()
                    .paint(paint.clone());
            }
        }
        self.tick += 1;
        let world = self.app.world_mut();
        let started = Instant::now();
        world.run_schedule(FixedUpdate);
        world.run_schedule(PostUpdate);
        let elapsed = started.elapsed();
        world.resource_mut::<Messages<Drip>>().clear();
        world.clear_trackers();
        elapsed
    }

    fn amounts(&self) -> Vec<u8> {
        let canvas = self.app.world().get::<WetCanvas>(self.canvases[0]).unwrap();
        let size = canvas.size();
        let mut amounts: Vec<u8> = (0..size.element_product())
            .map(|index| canvas.texel(index % size.x, index / size.x).wet)
            .collect();
        // The space between islands is no part of the surface.
        amounts.sort_unstable();
        amounts.split_off(amounts.len() - (self.script.side * self.script.side) as usize)
    }
}
