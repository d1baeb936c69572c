//! One step of one tile, after Stelling and Duinmeijer (2003), sixteen cells at a time.
//!
//! No operation is fused or approximated by the processor, so every SIMD width gives the same bits. A face is worked out
//! by the tiles on both of its sides from the same numbers, so what leaves one enters the other.

use bevy::math::IVec2;
use fearless_simd::{Simd, f32x16, i32x16, prelude::*};

use super::{
    FILM, Field, GRAVITY, Liquid, ROUND, STEPS_PER_M, WALL, edges, gates,
    tile::{CELLS, DRY, SIDE, WALLS, Water},
    to_steps,
};

const LANES: usize = 16;

/// A step reads one cell before the tile and two after it.
const ROW: usize = SIDE as usize + 3;

/// From a cell to the next along X, and along Z.
pub(super) const STRIDES: [usize; 2] = [1, ROW];

/// Whole vectors may be read a row beyond either end.
const LENGTH: usize = 1280;
const END: usize = (LANES + ROW * (ROW - 1)).next_multiple_of(LANES);

/// Water crosses at most this share of a cell in a step, so that four faces cannot take more than the cell holds.
pub(super) const MOST_COURANT: f32 = 0.24;

/// Water stays at rest under a surface that slopes less than this, which lets it stop altogether.
const RESTING_SLOPE: f32 = 2e-5;

/// Below this speed in m/s, a bed of this roughness damps water at up to this rate a second. Manning's law alone would let a
/// lake rock for hours.
const SLOW_SPEED: f32 = 0.08;
const SLOW_ROUGHNESS: f32 = 0.03;
const SLOW_DAMPING: f32 = 0.15;

/// The level leads by at most so many steps, which keeps it within its type.
const MOST_LEAD: f32 = 8e6;

/// The index of a cell, which is counted from the tile's first.
#[inline(always)]
pub(super) const fn index(x: i32, z: i32) -> usize {
    LANES + (z + 1) as usize * ROW + (x + 1) as usize
}

#[repr(C, align(64))]
pub(super) struct Scratch {
    pub bed: [i32; LENGTH],
    pub depth: [i32; LENGTH],
    pub velocity: [[f32; LENGTH]; 2],
    /// The depth that crosses each face in this step.
    pub flux: [[i32; LENGTH]; 2],
    pub next_depth: [i32; LENGTH],
    /// The level whose slope drives the water.
    pub level: [i32; LENGTH],
}

/// The constants of one step.
#[derive(Clone, Copy)]
pub(super) struct Step {
    /// Seconds per metre of cell, which turns a speed into a share of the cell.
    pub courant: f32,
    /// The speed that one step of level adds.
    pub push: f32,
    /// The level is taken this many steps ahead, which damps waves of a few cells and leaves steady flow alone.
    lead: f32,
    /// Water falls freely from a brink, so a drop counts only as far as a slope of 45° would.
    steepest: i32,
    pub resting: f32,
    manning: f32,
    pub viscous: f32,
    slow: f32,
}

impl Step {
    pub fn new(seconds: f32, cell: f32, liquid: Liquid, gravity: f32, lead: f32) -> Self {
        let courant = seconds / cell;
        let push = gravity * courant / STEPS_PER_M;
        Self {
            courant,
            push,
            lead,
            steepest: to_steps(cell.min(16.0)),
            resting: push * (RESTING_SLOPE * cell * STEPS_PER_M).max(4.5),
            manning: seconds * GRAVITY * liquid.roughness * liquid.roughness,
            viscous: seconds * 3.0 * liquid.viscosity,
            slow: seconds * SLOW_DAMPING * (liquid.roughness / SLOW_ROUGHNESS).min(1.0),
        }
    }
}

/// What a step did to a tile.
#[derive(Clone, Copy, Default)]
pub(super) struct Outcome {
    pub is_moving: bool,
    /// Whether it moves on its low X, high X, low Z and high Z side.
    pub sides: [bool; 4],
    /// What entered over the body's edges, and what left.
    pub crossed: [i64; 2],
}

#[inline(always)]
fn ints<S: Simd>(simd: S, cells: &[i32; LENGTH], at: usize) -> i32x16<S> {
    i32x16::from_slice(simd, &cells[at..at + LANES])
}

#[inline(always)]
fn floats<S: Simd>(simd: S, cells: &[f32; LENGTH], at: usize) -> f32x16<S> {
    f32x16::from_slice(simd, &cells[at..at + LANES])
}

#[inline(always)]
fn to_float<S: Simd>(value: i32x16<S>) -> f32x16<S> {
    value.to_float()
}

/// Copies a tile and its border from the nine tiles round it.
#[inline(always)]
fn gather<T: Copy>(to: &mut [T; LENGTH], from: [&[T; CELLS]; 9]) {
    const WIDTH: usize = SIDE as usize;
    let mut copy = |z: i32, first: usize, row: usize| {
        let (to, row) = (&mut to[index(-1, z)..][..ROW], row * WIDTH);
        to[0] = from[first][row + WIDTH - 1];
        to[1..=WIDTH].copy_from_slice(&from[first + 1][row..row + WIDTH]);
        to[WIDTH + 1..].copy_from_slice(&from[first + 2][row..row + 2]);
    };
    copy(-1, 0, WIDTH - 1);
    for row in 0..WIDTH {
        copy(row as i32, 3, row);
    }
    copy(SIDE, 6, 0);
    copy(SIDE + 1, 6, 1);
}

impl Scratch {
    pub fn new() -> Box<Self> {
        Box::new(Self {
            bed: [0; LENGTH],
            depth: [0; LENGTH],
            velocity: [[0.0; LENGTH]; 2],
            flux: [[0; LENGTH]; 2],
            next_depth: [0; LENGTH],
            level: [0; LENGTH],
        })
    }

    #[inline(always)]
    pub fn step<S: Simd>(
        &mut self,
        simd: S,
        field: &Field,
        tile: IVec2,
        step: &Step,
        next: &mut Water,
    ) -> Outcome {
        let round = ROUND.map(|way| field.tile(tile + way));
        let waters = round.map(|tile| tile.map_or(&DRY, |tile| &*tile.water));
        gather(
            &mut self.bed,
            round.map(|tile| tile.map_or(&WALLS.bed, |tile| &tile.ground.bed)),
        );
        gather(&mut self.depth, waters.map(|water| &water.depth));
        gather(
            &mut self.velocity[0],
            waters.map(|water| &water.velocity[0]),
        );
        gather(
            &mut self.velocity[1],
            waters.map(|water| &water.velocity[1]),
        );

        self.find_fluxes(simd, step);
        gates::limit_fluxes(self, field, tile, step);
        self.move_water(simd, step);
        let crossed = edges::hold(self, field, tile);
        for (place, corner) in [(4, IVec2::ZERO), (5, IVec2::X), (7, IVec2::Y)] {
            if let Some(displaced) = round[place].and_then(|tile| tile.displaced.as_deref()) {
                self.raise_levels(displaced, corner);
            }
        }
        if step.viscous > 0.0 {
            self.accelerate::<S, true>(simd, step, next);
        } else {
            self.accelerate::<S, false>(simd, step, next);
        }
        gates::set_velocities(self, field, tile, step, next);
        Outcome {
            crossed,
            ..self.finish(simd, next)
        }
    }

    #[inline(always)]
    fn find_fluxes<S: Simd>(&mut self, simd: S, step: &Step) {
        for at in (LANES..END).step_by(LANES) {
            let bed = ints(simd, &self.bed, at);
            let top = bed + ints(simd, &self.depth, at);
            for (axis, stride) in STRIDES.into_iter().enumerate() {
                let next_bed = ints(simd, &self.bed, at + stride);
                let next_top = next_bed + ints(simd, &self.depth, at + stride);
                let velocity = floats(simd, &self.velocity[axis], at);
                let depth = velocity.simd_gt(0.0).select(top, next_top) - bed.max(next_bed);
                let share = (velocity * step.courant)
                    .max(-MOST_COURANT)
                    .min(MOST_COURANT);
                // No more comes to a cell that is full, or its level would overflow its type.
                let has_room = velocity.simd_gt(0.0).select(next_top, top).simd_lt(WALL);
                let depth = (depth.simd_gt(FILM) & has_room).select(depth, i32x16::splat(simd, 0));
                let flux = share * to_float(depth);
                // It rounds away from 0, or a thin sheet would run for ever and never move.
                let flux: i32x16<S> = (flux + f32x16::splat(simd, 0.999).copysign(flux)).to_int();
                flux.store_slice(&mut self.flux[axis][at..at + LANES]);
            }
        }
    }

    #[inline(always)]
    fn move_water<S: Simd>(&mut self, simd: S, step: &Step) {
        for at in (3 * LANES..END).step_by(LANES) {
            let [x, z] = &self.flux;
            let gained = (ints(simd, x, at - 1) - ints(simd, x, at))
                + (ints(simd, z, at - ROW) - ints(simd, z, at));
            let depth = ints(simd, &self.depth, at) + gained;
            let lead: i32x16<S> = (to_float(gained) * step.lead)
                .max(-MOST_LEAD)
                .min(MOST_LEAD)
                .to_int();
            depth.store_slice(&mut self.next_depth[at..at + LANES]);
            (ints(simd, &self.bed, at) + depth + lead).store_slice(&mut self.level[at..at + LANES]);
        }
    }

    /// Adds what bodies displace, in this tile or in the first cells of the next along an axis.
    fn raise_levels(&mut self, displaced: &[i32; CELLS], corner: IVec2) {
        let (first, count) = (corner * SIDE, IVec2::splat(SIDE) - corner * (SIDE - 1));
        for z in 0..count.y {
            let levels = &mut self.level[index(first.x, first.y + z)..][..count.x as usize];
            for (level, raised) in levels.iter_mut().zip(&displaced[(z * SIDE) as usize..]) {
                *level = level.wrapping_add(*raised);
            }
        }
    }

    #[inline(always)]
    fn accelerate<S: Simd, const IS_VISCOUS: bool>(&self, simd: S, step: &Step, next: &mut Water) {
        for first in (0..CELLS).step_by(LANES) {
            let at = index(first as i32 % SIDE, first as i32 / SIDE);
            self.velocity_after::<S, IS_VISCOUS, 0>(simd, at, step)
                .store_slice(&mut next.velocity[0][first..first + LANES]);
            self.velocity_after::<S, IS_VISCOUS, 1>(simd, at, step)
                .store_slice(&mut next.velocity[1][first..first + LANES]);
        }
    }

    #[inline(always)]
    fn velocity_after<S: Simd, const IS_VISCOUS: bool, const AXIS: usize>(
        &self,
        simd: S,
        at: usize,
        step: &Step,
    ) -> f32x16<S> {
        let (ahead, aside) = (STRIDES[AXIS], STRIDES[1 - AXIS]);
        let (own, other) = (&self.velocity[AXIS], &self.velocity[1 - AXIS]);
        let (flux, cross_flux) = (&self.flux[AXIS], &self.flux[1 - AXIS]);
        let zero = f32x16::splat(simd, 0.0);

        // What flows in brings its own velocity, which keeps momentum.
        let (depth, next_depth) = (
            ints(simd, &self.next_depth, at),
            ints(simd, &self.next_depth, at + ahead),
        );
        let per_depth =
            f32x16::splat(simd, 1.0) / (to_float(depth) + to_float(next_depth)).max(1.0);
        let through = ints(simd, flux, at);
        let from_behind = to_float((ints(simd, flux, at - ahead) + through).max(0)) * per_depth;
        let from_ahead = to_float((ints(simd, flux, at + ahead) + through).min(0)) * per_depth;
        let from_left =
            ints(simd, cross_flux, at - aside) + ints(simd, cross_flux, at + ahead - aside);
        let from_right = ints(simd, cross_flux, at) + ints(simd, cross_flux, at + ahead);
        let velocity = floats(simd, own, at);
        let (behind, before) = (floats(simd, own, at - ahead), floats(simd, own, at + ahead));
        // Water that speeds up keeps its energy instead, as over a weir.
        let half = 0.5 * step.courant;
        let from_behind = (velocity.simd_gt(behind) & behind.simd_ge(0.0))
            .select((velocity + behind) * half, from_behind);
        let from_ahead = (velocity.simd_lt(before) & before.simd_le(0.0))
            .select((velocity + before) * half, from_ahead);
        let sideways = to_float(from_left.max(0)) * (floats(simd, own, at - aside) - velocity)
            + to_float(from_right.min(0)) * (velocity - floats(simd, own, at + aside));
        let carried = (from_behind * (behind - velocity) + from_ahead * (velocity - before))
            + sideways * per_depth;

        let (bed, next_bed) = (ints(simd, &self.bed, at), ints(simd, &self.bed, at + ahead));
        let sill = bed.max(next_bed);
        let brink = sill - step.steepest;
        let fall =
            ints(simd, &self.level, at).max(brink) - ints(simd, &self.level, at + ahead).max(brink);
        // The lead pushes harder on the deeper side of a bore. Without that, the bore would lose momentum and lag.
        let gained = to_float(depth - ints(simd, &self.depth, at))
            + to_float(next_depth - ints(simd, &self.depth, at + ahead));
        let uneven = (gained * step.lead).max(-MOST_LEAD).min(MOST_LEAD)
            * (to_float(fall) * per_depth).max(-1.0).min(1.0);
        let pushed = velocity + carried + (to_float(fall) + uneven) * step.push;

        let wetted = pushed
            .simd_gt(0.0)
            .select(bed + depth, next_bed + next_depth)
            - sill;
        let across = (floats(simd, other, at) + floats(simd, other, at + ahead))
            + (floats(simd, other, at - aside) + floats(simd, other, at + ahead - aside));
        let speed = (velocity * velocity + across * across * (1.0 / 16.0)).sqrt();
        let root = inverse_cube_root(simd, to_float(wetted.max(FILM)) * STEPS_PER_M.recip());
        let squared = root * root;
        let mut friction = speed * step.manning;
        if IS_VISCOUS {
            friction += squared * step.viscous;
        }
        let slowness = (speed * (-step.slow / SLOW_SPEED) + step.slow).max(zero);
        let kept =
            (pushed.abs() - step.resting) / (friction * (squared * squared) + slowness + 1.0);
        let kept = kept.min(MOST_COURANT / step.courant);
        (wetted.simd_gt(FILM) & kept.simd_gt(0.0)).select(kept.copysign(pushed), zero)
    }

    /// Stores the depths, and finds where the water moves.
    #[inline(always)]
    fn finish<S: Simd>(&self, simd: S, next: &mut Water) -> Outcome {
        let (mut deepest, mut fastest) = (i32x16::splat(simd, 0), f32x16::splat(simd, 0.0));
        let mut rows = [0_u32; SIDE as usize];
        for first in (0..CELLS).step_by(LANES) {
            let (x, z) = (first % SIDE as usize, first / SIDE as usize);
            let at = index(x as i32, z as i32);
            let depth = ints(simd, &self.next_depth, at);
            depth.store_slice(&mut next.depth[first..first + LANES]);
            let speed = f32x16::from_slice(simd, &next.velocity[0][first..first + LANES])
                .abs()
                .max(f32x16::from_slice(simd, &next.velocity[1][first..first + LANES]).abs());
            (deepest, fastest) = (deepest.max(depth), fastest.max(speed));
            let is_moving = depth.simd_ne(ints(simd, &self.depth, at)) | speed.simd_gt(0.0);
            rows[z] |= (is_moving.to_bitmask() as u32) << x;
        }
        (next.deepest, next.fastest) = (deepest.reduce_max(), fastest.reduce_max());
        let columns = rows.iter().fold(0, |columns, row| columns | row);
        Outcome {
            is_moving: columns != 0,
            sides: [
                columns & 1,
                columns >> (SIDE - 1),
                rows[0],
                rows[SIDE as usize - 1],
            ]
            .map(|bits| bits != 0),
            crossed: [0; 2],
        }
    }
}

/// A guess from the exponent and one step of Newton's method, centred so that it is within 0.12 % either way.
#[inline(always)]
fn inverse_cube_root<S: Simd>(simd: S, value: f32x16<S>) -> f32x16<S> {
    let third: i32x16<S> = (to_float(value.bitcast::<i32x16<S>>()) * (1.0 / 3.0)).to_int();
    let guess: f32x16<S> = (i32x16::splat(simd, 0x54a2_32a3) - third).bitcast();
    guess * (value * guess * (guess * guess) * (-1.0012 / 3.0) + 1.0012 * 4.0 / 3.0)
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;

    #[test]
    fn the_cube_root_holds_from_a_millimetre_to_a_kilometre() {
        for power in -300..300 {
            let value = libm::powf(10.0, power as f32 / 100.0);
            let root = dispatch!(Level::new(), simd => inverse_cube_root(simd, f32x16::splat(simd, value))[0]);
            assert!(
                (root * libm::cbrtf(value) - 1.0).abs() < 0.0013,
                "{value}: {root}"
            );
        }
    }
}
