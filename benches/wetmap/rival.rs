//! `bevy_carnage`'s side, called directly.

use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy_carnage::{
    bloodstain::stain::StainShape,
    wetmap::{WetCanvas, WetSettings},
};

use crate::{Script, Splashed};

pub struct Rival {
    canvas: WetCanvas,
    images: Assets<Image>,
    settings: WetSettings,
    script: Script,
    tick: u32,
}

impl Rival {
    pub fn new(script: Script) -> Self {
        let mut images = Assets::default();
        Self {
            canvas: WetCanvas::new(&mut images, script.side, [0.8; 3], 0.8),
            images,
            settings: default(),
            script,
            tick: 0,
        }
    }
}

impl Splashed for Rival {
    fn splash_and_tick(&mut self) -> Duration {
        let bloodstain::stain::StainShape {
            major,
            minor,
            spines,
            satellites,
            direction,
            seed,
        } = self.script.shape();
        let started = Instant::now();
        for place in self.script.places(self.tick) {
            self.canvas.paint_uv(
                place,
                &StainShape {
                    major,
                    minor,
                    spines,
                    satellites,
                    direction,
                    seed,
                },
                self.tick,
            );
        }
        self.canvas.tick(self.tick, Vec2::Y, &self.settings);
        self.canvas.flush(&mut self.images);
        self.tick += 1;
        started.elapsed()
    }

    /// Its amounts stay when they dry, and nothing does within the script.
    fn amounts(&self) -> Vec<u8> {
        let side = self.script.side;
        (0..side * side)
            .map(|index| self.canvas.amount_at(index % side, index / side))
            .collect()
    }
}
