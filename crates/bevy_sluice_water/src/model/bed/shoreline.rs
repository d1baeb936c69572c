//! The phase of the breakers over a bed.
//!
//! It solves |∇φ| = k(depth) outward from the shoreline by Sethian's fast marching, so crests shorten by the true
//! dispersion relation and bend to follow the coast. Only the tiles that the front reaches take any room.

use std::{cmp::Reverse, collections::BinaryHeap, sync::Arc};

use bevy::{
    math::{IVec2, UVec2, Vec2, Vec4},
    platform::collections::HashMap,
};

use super::{
    Bed, Site,
    builder::COAST_SPACING_M,
    job::Meter,
    tiles::{Patch, TILE_M, Tile, in_order},
};
use crate::model::{Area, Lattice, dispersion::wavenumber, smoothstep};

/// A bore on dry sand moves like a wave in this many metres of water.
pub(crate) const SHALLOWEST_M: f32 = 0.15;

/// The depths between which there can be surf: from the highest swash to where the largest breaker feels the bed.
const SURF_DEPTHS_M: std::ops::Range<f32> = -2.5..21.0;

/// How far from the shoreline there can be surf: inland, and out to sea.
const REACH_M: [f32; 2] = [64.0, 480.0];

const SPACING: f32 = COAST_SPACING_M as f32;
const SIDE: i32 = (TILE_M / COAST_SPACING_M) as i32;
const VERTICES: usize = (SIDE * SIDE) as usize;

/// Left, right, above and below.
const WAYS: [IVec2; 4] = [IVec2::NEG_X, IVec2::X, IVec2::NEG_Y, IVec2::Y];

#[derive(Clone, Copy)]
struct Vertex {
    /// It is NaN where there is no terrain. Crests do not go there, or they would take a short cut round its edge.
    depth: f32,
    phase: f32,
    distance: f32,
    is_final: bool,
}

const UNREACHED: Vertex = Vertex {
    depth: f32::NAN,
    phase: f32::INFINITY,
    distance: 0.0,
    is_final: false,
};

impl Vertex {
    fn reach(self) -> f32 {
        REACH_M[usize::from(self.depth > 0.0)]
    }
}

/// Wavenumbers at even steps of the root of the depth, since a true one costs as much as the rest of a vertex.
struct Wavenumbers(Vec<f32>);

impl Wavenumbers {
    const STEPS_PER_ROOT: f32 = 32.0;

    fn new(frequency: f64) -> Self {
        let steps = 0..=(SURF_DEPTHS_M.end.sqrt() * Self::STEPS_PER_ROOT) as usize + 1;
        let roots = steps.map(|step| step.max(1) as f64 / f64::from(Self::STEPS_PER_ROOT));
        Self(
            roots
                .map(|root| wavenumber(frequency, root * root) as f32)
                .collect(),
        )
    }

    fn at(&self, depth: f32) -> f32 {
        let steps = depth.clamp(SHALLOWEST_M, SURF_DEPTHS_M.end).sqrt() * Self::STEPS_PER_ROOT;
        let [below, above] = [0, 1].map(|next| self.0[steps as usize + next]);
        below + (above - below) * steps.fract()
    }
}

/// The vertices of one tile, without its last row and column.
struct Block {
    tile: IVec2,
    beside: [Option<usize>; 4],
    vertices: Box<[Vertex]>,
}

struct Front<'a> {
    bed: &'a Bed,
    shoreline: f32,
    wavenumbers: Wavenumbers,
    blocks: Vec<Block>,
    numbers: HashMap<IVec2, usize>,
    /// The bits of a phase, which sort as it does, and its vertex. A vertex's number counts through the blocks.
    queue: BinaryHeap<Reverse<(u32, usize)>>,
    work: usize,
}

impl Front<'_> {
    fn block(&mut self, tile: IVec2) -> usize {
        *self.numbers.entry(tile).or_insert_with(|| {
            let ground = self.bed.ground(tile);
            let vertex = |index: i32| {
                let place = IVec2::new(index % SIDE, index / SIDE).as_vec2() * SPACING;
                let depth = ground.and_then(|(patch, corner)| patch.terrain_depth(corner + place));
                Vertex {
                    depth: depth.map_or(f32::NAN, |depth| depth + self.shoreline),
                    ..UNREACHED
                }
            };
            self.work += 3 * VERTICES;
            self.blocks.push(Block {
                tile,
                beside: [None; 4],
                vertices: (0..SIDE * SIDE).map(vertex).collect(),
            });
            self.blocks.len() - 1
        })
    }

    fn at(&mut self, vertex: usize) -> &mut Vertex {
        &mut self.blocks[vertex / VERTICES].vertices[vertex % VERTICES]
    }

    fn beside(&mut self, vertex: usize) -> [usize; 4] {
        let (own, index) = (vertex / VERTICES, (vertex % VERTICES) as i32);
        std::array::from_fn(|way| {
            let next = IVec2::new(index % SIDE, index / SIDE) + WAYS[way];
            let within = next & (SIDE - 1);
            let block = match self.blocks[own].beside[way] {
                _ if within == next => own,
                Some(block) => block,
                None => {
                    let block = self.block(self.blocks[own].tile + WAYS[way]);
                    *self.blocks[own].beside[way].insert(block)
                }
            };
            block * VERTICES + (within.y * SIDE + within.x) as usize
        })
    }

    fn offer(&mut self, vertex: usize, phase: f32, distance: f32) {
        let known = self.at(vertex);
        if phase < known.phase && distance < known.reach() {
            (known.phase, known.distance) = (phase, distance);
            self.queue.push(Reverse((phase.to_bits(), vertex)));
        }
    }

    /// Starts the front on both sides of the shoreline in one tile.
    fn seed(&mut self, tile: IVec2) {
        let first = self.block(tile) * VERTICES;
        for vertex in first..first + VERTICES {
            let depth = self.at(vertex).depth;
            let beside = self.beside(vertex).map(|other| self.at(other).depth);
            let is_across = |other: &f32| !other.is_nan() && (*other > 0.0) != (depth > 0.0);
            if SURF_DEPTHS_M.contains(&depth) && beside.iter().any(is_across) {
                let distance = (depth.abs() / steepness(depth, beside).max(1e-6)).min(SPACING);
                self.offer(vertex, distance * self.wavenumbers.at(depth), distance);
            }
        }
        self.work += 3 * VERTICES;
    }

    /// Settles the vertex with the least phase. It returns false once there is none.
    fn advance(&mut self) -> bool {
        let Some(Reverse((_, vertex))) = self.queue.pop() else {
            return false;
        };
        self.work += 8;
        if std::mem::replace(&mut self.at(vertex).is_final, true) {
            return true;
        }
        let from = *self.at(vertex);
        for next in self.beside(vertex) {
            let Vertex {
                depth, is_final, ..
            } = *self.at(next);
            if is_final || !SURF_DEPTHS_M.contains(&depth) || (depth > 0.0) != (from.depth > 0.0) {
                continue;
            }
            let [left, right, above, below] = self.beside(next).map(|other| {
                let other = *self.at(other);
                let counts = other.is_final && (other.depth > 0.0) == (depth > 0.0);
                if counts { other.phase } else { f32::INFINITY }
            });
            let wavenumber = self.wavenumbers.at(depth);
            let (a, b, step) = (left.min(right), above.min(below), wavenumber * SPACING);
            let phase = if (a - b).abs() < step {
                (a + b + (2.0 * step * step - (a - b) * (a - b)).sqrt()) / 2.0
            } else {
                a.min(b) + step
            };
            self.offer(
                next,
                phase,
                from.distance + (phase - from.phase) / wavenumber,
            );
            self.work += 8;
        }
        true
    }

    /// The phase and the way shoreward over one tile, if it has any surf.
    fn breakers(&self, tile: IVec2) -> Option<Lattice> {
        let around: [_; 9] = std::array::from_fn(|index| {
            let number = self
                .numbers
                .get(&(tile + IVec2::new(index as i32 % 3, index as i32 / 3) - 1))?;
            Some(&self.blocks[*number].vertices)
        });
        let at = |place: IVec2| {
            let (block, within) = ((place + SIDE) / SIDE, place & (SIDE - 1));
            let block = around[(block.y * 3 + block.x) as usize];
            block.map_or(UNREACHED, |block| {
                block[(within.y * SIDE + within.x) as usize]
            })
        };
        let signed = |vertex: Vertex| {
            if vertex.depth > 0.0 {
                vertex.phase
            } else {
                -vertex.phase
            }
        };
        let size = UVec2::splat(SIDE as u32 + 1);
        let field = Lattice::from_fn(Vec2::ZERO, SPACING, size, |index| {
            let place = IVec2::new(index as i32 % (SIDE + 1), index as i32 / (SIDE + 1));
            let (here, beside) = (at(place), WAYS.map(|way| at(place + way)));
            if !(here.is_final && beside.iter().all(|other| other.is_final)) {
                let reached = std::iter::once(here)
                    .chain(beside)
                    .find(|vertex| vertex.is_final);
                return [0.0, reached.map_or(0.0, signed), 0.0, 0.0];
            }
            let [left, right, above, below] = beside.map(signed);
            // It is short where waves for two shores part.
            let way = Vec2::new(left - right, above - below)
                / (2.0 * SPACING * self.wavenumbers.at(here.depth));
            let gentleness = 1.0
                - smoothstep(
                    0.25,
                    0.6,
                    steepness(here.depth, beside.map(|other| other.depth)),
                );
            let nearness = 1.0 - smoothstep(0.88, 0.99, here.distance / here.reach());
            let way = way.clamp_length_max(1.0) * gentleness * nearness;
            [0.0, signed(here), way.x, way.y]
        });
        (field.values.iter().any(|value| value[2..] != [0.0; 2])).then_some(field)
    }
}

/// The bed's slope, by the steeper side along each axis, so that the foot of a wall counts.
fn steepness(depth: f32, beside: [f32; 4]) -> f32 {
    let [left, right, above, below] = beside.map(|other| (other - depth).abs());
    Vec2::new(left.max(right), above.max(below)).length() / SPACING
}

/// A tile with its depths and these breakers.
fn with_breakers(bed: &Bed, key: IVec2, breakers: Option<&Lattice>) -> Option<Tile> {
    let value = |depth, place| {
        breakers
            .map_or(Vec4::ZERO, |field| field.sample(place))
            .with_x(depth)
            .to_array()
    };
    let mut tile = match bed.tiles.get(&key).filter(|tile| tile.is_measured) {
        Some(tile) => tile.clone(),
        None => {
            let (field, (region, corner)) = (breakers?, bed.ground(key)?);
            let depth = |index| {
                [
                    region.depth(corner + field.vertex(index).as_vec2() * SPACING),
                    0.0,
                    0.0,
                    0.0,
                ]
            };
            Tile {
                patch: Patch {
                    field: Arc::new(Lattice::from_fn(Vec2::ZERO, SPACING, field.size, depth)),
                    is_terrain: Arc::default(),
                },
                is_measured: false,
            }
        }
    };
    let depths = &tile.patch.field;
    tile.patch.field = Arc::new(Lattice::from_fn(
        depths.corner,
        depths.spacing,
        depths.size,
        |index| {
            value(
                depths.values[index][0],
                depths.corner + depths.vertex(index).as_vec2() * depths.spacing,
            )
        },
    ));
    Some(tile)
}

/// Gives new breakers to the tiles that a change of this area can reach. A tile that comes out as in `old` is shared.
pub(super) async fn lay_out_breakers(
    bed: &mut Bed,
    old: &Bed,
    changed: Area,
    site: &Site,
    meter: &Meter,
) {
    let reach = f64::from(REACH_M[1]);
    let is_within =
        |key: &IVec2, margin: f64| Area::of_cell(*key, TILE_M).overlaps(changed.inflate(margin));
    let mut front = None;
    if let Some(frequency) = site.surf_frequency {
        let front = front.insert(Front {
            bed,
            shoreline: site.shoreline,
            wavenumbers: Wavenumbers::new(frequency),
            blocks: Vec::new(),
            numbers: HashMap::new(),
            queue: BinaryHeap::new(),
            work: 2000 + 4 * bed.tiles.len(),
        });
        let coast = bed
            .tiles
            .iter()
            .filter(|(key, tile)| tile.is_measured && is_within(key, 2.0 * reach));
        for key in in_order(coast.map(|(&key, _)| key)) {
            front.seed(key);
            meter.spend(std::mem::take(&mut front.work)).await;
        }
        while (0..32).all(|_| front.advance()) {
            meter.spend(std::mem::take(&mut front.work)).await;
        }
    }

    let reached = front.iter().flat_map(|front| front.numbers.keys());
    let keys = in_order(
        bed.tiles
            .keys()
            .chain(reached)
            .filter(|key| is_within(key, reach))
            .copied(),
    );
    meter.spend(4 * keys.len()).await;
    let mut tiles = Vec::new();
    for key in keys {
        let breakers = front.as_ref().and_then(|front| front.breakers(key));
        let mut tile = with_breakers(bed, key, breakers.as_ref());
        let count = tile
            .as_ref()
            .map_or(0, |tile| tile.patch.field.values.len());
        if let Some((tile, old)) = tile.as_mut().zip(old.tiles.get(&key))
            && tile.patch.field == old.patch.field
        {
            tile.patch.field = old.patch.field.clone();
        }
        tiles.push((key, tile));
        meter.spend(4 * VERTICES + 2 * count).await;
    }
    drop(front);
    for (key, tile) in tiles {
        match tile {
            Some(tile) => _ = bed.tiles.insert(key, tile),
            None => _ = bed.tiles.remove(&key),
        }
    }
}
