//! The water that rigid bodies push aside.
//!
//! A body raises the level of the cells under it by its volume, and that level then drives the water away.

use std::{collections::BTreeMap, sync::Arc};

use bevy::{math::DVec2, prelude::*};

use super::{
    Field, Surveyor,
    tile::{CELLS, locate},
    to_metres, to_steps,
};

/// A body takes at most this share of a cell's column, so that the cell never runs dry under it.
const MOST_SHARE: f32 = 0.75;

/// The fewest and the most cells by which a body's volume spreads beyond its outline.
const MARGIN_CELLS: [f32; 2] = [2.0, 12.0];

/// A floating body raises the level that it floats in, and in a tight lock the two would throw each other about. So only
/// this share of a change counts at once, and the rest over so many seconds.
const PROMPT_SHARE: f32 = 0.5;
const MEAN_SECONDS: f32 = 3.0;

/// That share is taken so many ticks ahead. The water gets it a tick late, and a late push would keep the body bobbing.
const LEAD_TICKS: f32 = 1.5;

/// The seconds in which the volume follows that of a body which is held or aground. They are many, since a volume that
/// lags a rocking surface by a little would pump its waves.
const HELD_SECONDS: f32 = 2.0;

/// For the same reason, water that rises round a held body counts by at most this many m/s.
const HELD_SPEED: f32 = 0.01;

/// Smaller changes are left out, so that the water can sleep: a share of the volume, and metres.
const LEAST_SHARE: f32 = 0.002;
const LEAST_MOVE_M: f32 = 0.005;

/// The volume that one body displaces, and where.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Stamp {
    /// In the whole world.
    pub centre: DVec2,
    /// The two halves of its outline's sides.
    pub reach: [Vec2; 2],
    /// In m³.
    pub volume: f32,
    /// The volume as it was last measured, and its mean of late.
    pub measured: f32,
    pub mean: f32,
}

/// What is found of a body on one tick.
pub(crate) struct Displacement {
    pub stamp: Stamp,
    /// The area that the surface cuts from it, and the speed at which it sinks.
    pub waterplane: f32,
    pub sinking: f32,
    pub is_floating: bool,
}

impl Stamp {
    /// The stamp of the next tick.
    pub fn follow(self, found: &Displacement, seconds: f32) -> Self {
        let (mut next, wanted) = (found.stamp, found.stamp.volume);
        let is_settled = |volume: f32, aim: f32| (aim - volume).abs() <= LEAST_SHARE * wanted;
        if found.is_floating {
            let ahead = wanted + LEAD_TICKS * (wanted - self.measured);
            next.mean = self.mean.lerp(wanted, seconds / (MEAN_SECONDS + seconds));
            let aim = next.mean.lerp(ahead, PROMPT_SHARE).max(0.0);
            next.volume = if is_settled(self.volume, aim) {
                self.volume
            } else {
                aim
            };
        } else {
            let volume = (self.volume + found.waterplane * found.sinking * seconds).max(0.0);
            let most = HELD_SPEED * found.waterplane;
            next.volume = match is_settled(volume, wanted) {
                true => volume,
                // A body that is wholly under water feels no surface.
                false if found.waterplane < 1e-3 * wanted => wanted,
                false => {
                    volume
                        + ((wanted - volume) / (HELD_SECONDS + seconds)).clamp(-most, most)
                            * seconds
                }
            };
            next.mean = next.volume;
        }
        let is_still = (0..2)
            .all(|side| next.reach[side].abs_diff_eq(self.reach[side], LEAST_MOVE_M))
            && next.centre.abs_diff_eq(self.centre, LEAST_MOVE_M.into());
        if is_still {
            (next.centre, next.reach) = (self.centre, self.reach);
        }
        next
    }
}

type Raised = BTreeMap<u32, [i32; CELLS]>;

impl Field {
    /// The wet cells that are joined to a body, each with its tile's slot, its index there and its weight.
    ///
    /// They reach well beyond it, since a narrow hump would throw the body about.
    fn cells_round(&self, stamp: &Stamp) -> Vec<(u32, usize, f32)> {
        let (grid, centre) = (self.grid, self.grid.to_cells(stamp.centre));
        let reach = stamp
            .reach
            .map(|side| grid.axes.transpose() * side / grid.cell);
        let (way, half) = (
            reach[0].normalize_or(Vec2::X),
            Vec2::from(reach.map(Vec2::length)),
        );
        let outline = Rect::from_center_half_size(centre, reach[0].abs() + reach[1].abs());
        let is_wet = |cell: IVec2| self.cell(cell).is_some_and(|own| own.is_wet());
        let distance = |cell: &IVec2| (cell.as_vec2() + 0.5).distance_squared(centre);
        let nearest = || {
            grid.cells_in(outline)
                .filter(|&cell| is_wet(cell))
                .min_by(|a, b| distance(a).total_cmp(&distance(b)))
        };
        let Some(first) = Some(centre.floor().as_ivec2())
            .filter(|&cell| is_wet(cell))
            .or_else(nearest)
        else {
            return Vec::new();
        };
        let margin = (2.0 * half.min_element()).clamp(MARGIN_CELLS[0], MARGIN_CELLS[1]);
        let bounds = outline
            .inflate(1.5 * margin + 2.0)
            .intersect(Rect::from_corners(Vec2::ZERO, grid.cells.as_vec2()));
        let (corner, size) = (bounds.min.as_ivec2(), bounds.size().as_ivec2() + 2);
        let mut is_seen = vec![false; size.element_product() as usize];
        let mut is_new = |cell: IVec2| {
            let slot = is_seen.get_mut(((cell.y - corner.y) * size.x + cell.x - corner.x) as usize);
            slot.is_some_and(|is_seen| !std::mem::replace(is_seen, true))
        };
        let (mut open, mut cells) = (Vec::from_iter(is_new(first).then_some(first)), Vec::new());
        while let Some(cell) = open.pop() {
            let apart = cell.as_vec2() + 0.5 - centre;
            let inside = half + margin - vec2(way.dot(apart), way.perp_dot(apart)).abs();
            let share = (inside / margin).clamp(Vec2::ZERO, Vec2::ONE);
            let weight = (share * share * (3.0 - 2.0 * share)).element_product();
            let (tile, index) = locate(cell);
            let Some(slot) = grid.tile_index(tile).filter(|_| weight > 0.0) else {
                continue;
            };
            cells.push((slot as u32, index, weight));
            for (axis, step) in IVec2::AXES.into_iter().enumerate() {
                for (low, next) in [(cell, cell + step), (cell - step, cell - step)] {
                    if self.is_joined(low, axis) && is_new(next) {
                        open.push(next);
                    }
                }
            }
        }
        cells
    }

    /// How far these stamps raise each cell. It is `None` if that is as it stands.
    pub fn raised_by(&self, stamps: impl Iterator<Item = Stamp>) -> Option<Raised> {
        let (grid, mut raised) = (self.grid, Raised::new());
        for stamp in stamps {
            let cells = self.cells_round(&stamp);
            let weights: f32 = cells.iter().map(|cell| cell.2).sum();
            let metres = stamp.volume / (weights * grid.cell * grid.cell);
            for &(slot, index, weight) in &cells {
                let cell = &mut raised.entry(slot).or_insert([0; CELLS])[index];
                *cell = cell.saturating_add(to_steps(metres * weight));
            }
        }
        let mut is_changed = !raised.keys().eq(&self.stamped);
        for (&slot, cells) in &mut raised {
            let own = self.tiles[slot as usize].as_ref()?;
            for (index, cell) in cells.iter_mut().enumerate().filter(|(_, cell)| **cell > 0) {
                let column = to_metres(own.water.depth[index] + own.displaced_at(index));
                // In whole centimetres, or every ripple would move it.
                *cell = (*cell).min(to_steps(
                    ((column * 100.0).floor() * (MOST_SHARE / 100.0)).min(5.0),
                ));
            }
            is_changed |= own.displaced.as_deref() != Some(cells);
        }
        is_changed.then_some(raised)
    }

    pub fn set_raised(&mut self, mut raised: Raised, survey: Surveyor) {
        let mut slots = std::mem::replace(&mut self.stamped, raised.keys().copied().collect());
        slots.extend(&self.stamped);
        slots.sort_unstable();
        slots.dedup();
        for slot in slots {
            let cells = raised.remove(&slot);
            if let Some(own) = &mut self.tiles[slot as usize]
                && own.displaced.as_deref() != cells.as_ref()
            {
                own.displaced = cells.map(Arc::new);
                self.disturb(self.grid.tile_at(slot as usize), survey);
            }
        }
    }
}
