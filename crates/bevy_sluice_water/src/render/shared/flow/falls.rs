//! Finds where water leaves a brink, for the waterfall that is drawn from there.

use bevy::prelude::*;
use bytemuck::{Pod, Zeroable};

use crate::model::flow::{CELLS, Field, GRAVITY, SIDE, Window};

/// The corners of a ribbon's pieces and of its puffs of mist, as `falls.wgsl` has them.
pub(crate) const FALL_VERTICES: u32 = 6 * (12 + 4);

/// Water falls freely where it drops by more than a cell's side, and by at least this many metres.
const LEAST_DROP_M: f32 = 0.2;

/// Less than this, in m²/s, only trickles down the rock.
const LEAST_DISCHARGE: f32 = 0.004;

/// A fall is followed for at most so many cells.
const LONGEST_RUN: u32 = 64;

/// One cell's share of a waterfall, in the grid's directions.
#[derive(Clone, Copy)]
pub(super) struct Brink {
    /// In cells.
    pub place: Vec2,
    /// In metres over the datum.
    pub level: f32,
    pub velocity: Vec2,
    pub drop: f32,
    /// In m²/s.
    pub discharge: f32,
    /// A number that belongs to its cell.
    pub seed: u16,
}

impl Brink {
    /// How long it falls.
    pub fn seconds(&self) -> f32 {
        (2.0 * self.drop / GRAVITY).sqrt()
    }
}

/// A brink as `falls.wgsl` takes it. It has the layout of a patch.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Fall {
    pub(super) lip_from_eye: [f32; 3],
    pub(super) velocity: [f32; 2],
    pub(super) drop: f32,
    pub(super) discharge: f32,
    pub(super) cell: f32,
    pub(super) seed: f32,
}

/// The discharge that falls from one side of a wet cell, its speed, and how many cells from the centre the lip is.
fn spill(window: &Window, cell: IVec2, side: usize, size: f32) -> Option<(f32, f32, f32)> {
    let (at, axis) = (Window::index(cell.x, cell.y), side / 2);
    let next = at.wrapping_add_signed(Window::SIDES[side]);
    let speed = window.velocity[axis][at.min(next)] * [-1.0, 1.0][side % 2];
    if speed <= 0.0 {
        return None;
    }
    let (mut sill, mut lip, mut least) = (window.bed[at], 0.2, size.max(LEAST_DROP_M));
    if window.walled[at] >> side & 1 != 0 {
        let low = cell - IVec2::AXES[axis] * i32::from(next < at);
        let wall = window
            .walls
            .iter()
            .find(|wall| (wall.cell, wall.axis) == (low, axis))?;
        (sill, lip, least) = (
            wall.crest,
            [1.0 - wall.crossing[0], wall.crossing[1]][side % 2],
            LEAST_DROP_M,
        );
    }
    let depth = window.level[at] - sill;
    (depth > 0.0 && window.level[next] < sill && window.level[at] - window.level[next] > least)
        .then_some((speed * depth, speed, lip))
}

pub(super) fn brinks(field: &Field, window: &Window, tile: IVec2) -> Vec<Brink> {
    let size = field.grid.cell;
    let brink = |cell: IVec2| {
        let at = Window::index(cell.x, cell.y);
        let (level, mut outflow, mut speed, mut lip) =
            (window.level[at], Vec2::ZERO, 0.0_f32, 0.0_f32);
        for side in 0..4 {
            if let Some(own) = spill(window, cell, side, size) {
                outflow[side / 2] += own.0 * [-1.0, 1.0][side % 2];
                (speed, lip) = (speed.max(own.1), lip.max(own.2));
            }
        }
        let discharge = Some(outflow.length()).filter(|&discharge| discharge > LEAST_DISCHARGE)?;
        // A cell on the face of a cliff is part of the fall from above.
        let is_fed = |side: usize| {
            spill(
                window,
                cell + IVec2::AXES[side / 2] * [-1, 1][side % 2],
                side ^ 1,
                size,
            )
            .filter(|_| window.wet_beside(at, side).is_some())
        };
        if (0..4).filter_map(is_fed).map(|own| own.0).sum::<f32>() > 0.5 * discharge {
            return None;
        }
        let way = (outflow / discharge + window.current(at).normalize_or_zero()).try_normalize()?;
        let place = (tile * SIDE + cell).as_vec2() + 0.5 + way * lip;
        let (mut foot, mut run) = (level, 0.0);
        for cells in 1..=LONGEST_RUN {
            let below = field.sample(place + way * cells as f32);
            let height = below.level.max(below.bed);
            if cells > 1 && foot - height < 0.5 * size {
                break;
            }
            (foot, run) = (height, (cells - 1) as f32 * size);
        }
        let drop = Some(level - foot).filter(|&drop| drop > LEAST_DROP_M)?;
        // It clears the cliff, and lands where the simulation's water does.
        let speed = speed
            .min(1.5 * ops::cbrt(GRAVITY * discharge))
            .max(run / (2.0 * drop / GRAVITY).sqrt());
        let seed = (tile * SIDE + cell).dot(ivec2(1, 257)) as u16;
        Some(Brink {
            place,
            level,
            velocity: way * speed,
            drop,
            discharge,
            seed,
        })
    };
    let is_steep = |cell: &IVec2| {
        let at = Window::index(cell.x, cell.y);
        window.is_wet(at)
            && Window::SIDES.iter().any(|&side| {
                window.level[at] - window.level[at.wrapping_add_signed(side)] > LEAST_DROP_M
            })
    };
    (0..CELLS as i32)
        .map(|index| ivec2(index % SIDE, index / SIDE))
        .filter(is_steep)
        .filter_map(brink)
        .collect()
}
