//! The wakes at many places round one hull, eight at a time.

use bevy::prelude::*;
use fearless_simd::{Level, dispatch};

use super::{BowWave, HIGHEST_WAKE_M, PlacedRing, exact};

const LANES: usize = 8;

#[derive(Clone, Copy, Default)]
struct Lanes {
    x: [f32; LANES],
    z: [f32; LANES],
    height: [f32; LANES],
    rising: [f32; LANES],
}

#[derive(Default)]
pub(crate) struct WakeProbes {
    lanes: Vec<Lanes>,
    pub(super) rings: Vec<PlacedRing>,
    /// Each with the offset from its stem that the places are measured from, and what land leaves of it.
    pub(super) bows: Vec<(BowWave, Vec2, f32)>,
}

impl WakeProbes {
    /// The height at one of the places, and how fast it rises.
    #[inline]
    pub fn found(&self, index: usize) -> [f32; 2] {
        let lanes = &self.lanes[index / LANES];
        let height = lanes.height[index % LANES].clamp(-HIGHEST_WAKE_M, HIGHEST_WAKE_M);
        [height, lanes.rising[index % LANES]]
    }

    pub(super) fn sum_at(&mut self, places: impl Iterator<Item = Vec2>) {
        self.lanes.clear();
        for (index, place) in places.enumerate() {
            if index % LANES == 0 {
                self.lanes.push(default());
            }
            let (lanes, lane) = (&mut self.lanes[index / LANES], index % LANES);
            (lanes.x[lane], lanes.z[lane]) = (place.x, place.y);
            for (bow, offset, openness) in &self.bows {
                lanes.height[lane] += exact(bow.height_at(offset + place) * openness);
            }
        }
        dispatch!(Level::new(), _simd => self.add_rings());
    }

    #[inline(always)]
    fn add_rings(&mut self) {
        for lanes in &mut self.lanes {
            let mut sums = *lanes;
            for ring in &self.rings {
                for lane in 0..LANES {
                    let wave = ring.wave_at(sums.x[lane], sums.z[lane]);
                    sums.height[lane] += exact(wave.height);
                    sums.rising[lane] -= exact(wave.frequency * wave.quadrature);
                }
            }
            *lanes = sums;
        }
    }
}
