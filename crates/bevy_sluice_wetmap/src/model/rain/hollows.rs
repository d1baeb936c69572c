//! Finds where rain stands on open ground.

use std::{cmp::Reverse, collections::BinaryHeap};

use bevy::{math::FloatOrd, prelude::*};

use super::Roofs;

/// The cells along a side of a block, and the metres along a side of a cell.
pub(crate) const HOLLOW_SIDE: i32 = 32;
pub(crate) const HOLLOW_CELL: f32 = 0.5;

/// The cells that are looked at round a block. Water that gets beyond them drains away.
const APRON: i32 = 10;
const WIDTH: i32 = HOLLOW_SIDE + 2 * APRON;

/// A step of more metres is a wall. Walls have gutters and gaps, so they hold no water.
const WALL: f32 = 0.35;

/// The metres that rain fills a hollow to, at the most.
const DEEPEST: f32 = 0.12;

/// For each cell of a block, the bottom of its hollow and how deep that fills.
pub(crate) struct Hollows(pub Vec<Option<[f32; 2]>>);

fn beside(cell: usize) -> impl Iterator<Item = usize> {
    let place = ivec2(cell as i32 % WIDTH, cell as i32 / WIDTH);
    let steps = (-1..=1).flat_map(|y| (-1..=1).map(move |x| ivec2(x, y)));
    (steps.map(move |step| place + step))
        .filter(move |&other| {
            other != place
                && other.cmpge(IVec2::ZERO).all()
                && other.cmplt(IVec2::splat(WIDTH)).all()
        })
        .map(|other| (other.y * WIDTH + other.x) as usize)
}

impl Hollows {
    /// The block of a place, and its cell there.
    pub fn cell_of(place: Vec2) -> (IVec2, usize) {
        let cell = (place / HOLLOW_CELL).floor().as_ivec2();
        let within = cell & (HOLLOW_SIDE - 1);
        (
            cell.div_euclid(IVec2::splat(HOLLOW_SIDE)),
            (within.y * HOLLOW_SIDE + within.x) as usize,
        )
    }

    pub fn survey(roofs: &Roofs, block: IVec2) -> Self {
        let corner = block.as_vec2() * HOLLOW_SIDE as f32 - APRON as f32 + 0.5;
        let place =
            |cell: i32| (corner + ivec2(cell % WIDTH, cell / WIDTH).as_vec2()) * HOLLOW_CELL;
        let heights: Vec<f32> = (0..WIDTH * WIDTH)
            .map(|cell| roofs.landing(place(cell), Vec2::ZERO).unwrap_or(f32::MIN))
            .collect();

        // From the drains inward, each cell's brim is the lowest pass on any way out.
        let is_drain = |cell: usize| {
            beside(cell).count() < 8
                || beside(cell).any(|other| (heights[other] - heights[cell]).abs() > WALL)
        };
        let mut brims: Vec<Option<f32>> = (0..heights.len())
            .map(|cell| is_drain(cell).then_some(heights[cell]))
            .collect();
        let mut shore: BinaryHeap<_> = (brims.iter().enumerate())
            .filter_map(|(cell, &brim)| Some(Reverse((FloatOrd(brim?), cell))))
            .collect();
        while let Some(Reverse((FloatOrd(brim), cell))) = shore.pop() {
            for other in beside(cell) {
                if brims[other].is_none() {
                    brims[other] = Some(brim.max(heights[other]));
                    shore.push(Reverse((FloatOrd(brim.max(heights[other])), other)));
                }
            }
        }

        // Each hollow is named by its lowest cell. It takes in a ring of dry ones, so that the ground draws its edge.
        let depth = |cell: usize| brims[cell].map_or(0.0, |brim| brim - heights[cell]);
        let mut lowest: Vec<usize> = (0..heights.len())
            .filter(|&cell| depth(cell) > 0.004)
            .collect();
        lowest.sort_by_key(|&cell| FloatOrd(heights[cell]));
        let mut hollows = vec![None; heights.len()];
        for bottom in lowest {
            if hollows[bottom].is_some() {
                continue;
            }
            let (hollow, mut open) = (
                Some([heights[bottom], (0.9 * depth(bottom)).min(DEEPEST)]),
                vec![bottom],
            );
            hollows[bottom] = hollow;
            while let Some(cell) = open.pop() {
                for other in beside(cell) {
                    if hollows[other].is_none() {
                        hollows[other] = hollow;
                        open.extend((depth(other) > 0.0).then_some(other));
                    }
                }
            }
        }
        let own = (0..HOLLOW_SIDE * HOLLOW_SIDE)
            .map(|cell| (cell / HOLLOW_SIDE + APRON) * WIDTH + cell % HOLLOW_SIDE + APRON);
        Self(own.map(|cell| hollows[cell as usize]).collect())
    }

    /// The metres of water over a height in a cell, when puddles are so full. `weather.wgsl` does the same sum.
    pub fn depth(&self, cell: usize, height: f32, fullness: f32) -> f32 {
        // Anything much lower is under the ground that holds the puddle.
        let hollow = self.0[cell].filter(|&[bottom, _]| fullness > 0.0 && height > bottom - 0.05);
        hollow.map_or(0.0, |[bottom, depth]| {
            (bottom + fullness * depth - height).max(0.0)
        })
    }
}
