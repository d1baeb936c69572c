//! How much of the horizon land takes up, as seen from the water.
//!
//! It is kept as a mean and a first harmonic over all directions. So it holds in any wind, and a lee has soft edges,
//! as waves that bend round an island give it.

use std::{f32::consts::TAU, sync::Arc};

use bevy::math::{IVec2, UVec2, Vec2, Vec3};

use super::{
    Bed,
    builder::REGION_SPACING_M,
    job::Meter,
    tiles::{REGION_M, in_order},
};
use crate::model::{Area, Lattice, smoothstep};

const CELLS: i32 = (REGION_M / REGION_SPACING_M) as i32;

/// Land shelters the water for this many regions round it.
const REACH: i32 = 2;
const WINDOW: i32 = (2 * REACH + 1) * CELLS;

const RAYS: usize = 24;

/// A ray starts this many cells out, or a cliff would shelter the water in front of it.
const FIRST_STEP: f32 = 1.5;

/// Where no land is near, a ray goes in strides of this many cells.
const STRIDE: i32 = 4;
const SQUARES: i32 = WINDOW / STRIDE;

/// The cells round one region.
struct Land {
    is_land: Vec<bool>,
    /// For each square of a stride, how many squares away the nearest with land is.
    clearances: Vec<u8>,
}

fn square(reach: i32) -> impl Iterator<Item = IVec2> {
    (-reach..=reach).flat_map(move |z| (-reach..=reach).map(move |x| IVec2::new(x, z)))
}

fn index(cell: IVec2, side: i32) -> usize {
    let cell = cell.clamp(IVec2::ZERO, IVec2::splat(side - 1));
    (cell.y * side + cell.x) as usize
}

impl Land {
    async fn around(bed: &Bed, key: IVec2, shoreline: f32, meter: &Meter) -> Self {
        let mut land = Self {
            is_land: vec![false; (WINDOW * WINDOW) as usize],
            clearances: vec![SQUARES as u8; (SQUARES * SQUARES) as usize],
        };
        for other in square(REACH).map(|step| key + step) {
            let Some(region) = bed.regions.get(&other) else {
                continue;
            };
            for cell in Area::of_cell(other, REGION_M).cells(REGION_SPACING_M) {
                if region.survey.range(Area::of_cell(cell, REGION_SPACING_M))[1] > shoreline {
                    let cell = cell - (key - REACH) * CELLS;
                    land.is_land[index(cell, WINDOW)] = true;
                    land.clearances[index(cell / STRIDE, SQUARES)] = 0;
                }
            }
            meter.spend(4 * (CELLS * CELLS) as usize).await;
        }
        let numbers = || 0..SQUARES * SQUARES;
        for number in numbers().chain(numbers().rev()) {
            let own = IVec2::new(number % SQUARES, number / SQUARES);
            let beside = square(1).map(|step| land.clearances[index(own + step, SQUARES)] + 1);
            land.clearances[number as usize] =
                beside.fold(land.clearances[number as usize], u8::min);
        }
        meter.spend(4 * land.clearances.len()).await;
        land
    }

    /// How fully land blocks this way, from 0 to 1.
    fn blocks(&self, from: Vec2, way: Vec2, work: &mut usize) -> f32 {
        let (mut along, end) = (FIRST_STEP, (REACH * CELLS) as f32);
        while along < end {
            *work += 1;
            let cell = (from + way * along).as_ivec2();
            let clearance = self.clearances[index(cell / STRIDE, SQUARES)];
            if clearance > 1 {
                along += (STRIDE * i32::from(clearance - 1)) as f32;
            } else if self.is_land[index(cell, WINDOW)] {
                return 1.0 - smoothstep(0.5 * end, end, along);
            } else {
                along += 1.0;
            }
        }
        0.0
    }
}

/// Works out anew the shelter of the regions that a change of this area can reach.
pub(super) async fn lay_out(bed: &mut Bed, changed: Area, shoreline: f32, meter: &Meter) {
    let reach = changed.inflate(f64::from(REACH) * REGION_M);
    let is_reached = |key: &IVec2| Area::of_cell(*key, REGION_M).overlaps(reach);
    bed.shelter.retain(|key, _| !is_reached(key));
    let mut keys = Vec::new();
    for key in in_order(bed.regions.keys().copied()) {
        let near: Vec<_> = square(REACH)
            .map(|step| key + step)
            .filter(is_reached)
            .collect();
        if !near.is_empty()
            && bed.regions[&key].survey.range(Area::of_cell(key, REGION_M))[1] > shoreline
        {
            keys.extend(near);
        }
        meter.spend(300).await;
    }
    // Half a step off the axes, so that no ray runs along the border of its cells.
    let ways: [Vec2; RAYS] =
        std::array::from_fn(|ray| Vec2::from_angle((ray as f32 + 0.5) / RAYS as f32 * TAU));
    for key in in_order(keys.into_iter()) {
        let land = Land::around(bed, key, shoreline, meter).await;
        let mut field = Lattice::from_fn(
            Vec2::ZERO,
            REGION_SPACING_M as f32,
            UVec2::splat(CELLS as u32 + 1),
            |_| [0.0; 4],
        );
        for vertex in 0..field.values.len() {
            let (from, mut work) = (field.vertex(vertex).as_vec2() + (REACH * CELLS) as f32, 0);
            let harmonics = ways.map(|way| {
                Vec3::new(1.0, 2.0 * way.x, 2.0 * way.y) * land.blocks(from, way, &mut work)
            });
            field.values[vertex] = (harmonics.iter().sum::<Vec3>() / RAYS as f32)
                .extend(0.0)
                .into();
            meter.spend(work * 2 / 3).await;
        }
        bed.shelter.insert(key, Arc::new(field));
    }
}
