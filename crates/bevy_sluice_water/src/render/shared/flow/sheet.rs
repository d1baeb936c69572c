//! One tile as the texels that `stream.wgsl` reads: one for each cell, and a further row and column.

use bevy::prelude::*;

use super::{
    falls::{self, Brink},
    marks::{Marks, wetness},
};
use crate::{
    model::{
        flow::{DRY_M, Field, SIDE, Window},
        smoothstep,
    },
    render::shared::patches,
};

const ROW: usize = SIDE as usize + 1;
const PATCH: usize = patches::CELLS as usize;

/// Far, open water keeps one cell in so many along each side, which makes it a single patch.
const COARSE_STRIDE: usize = SIDE as usize / PATCH;

/// Water is open if it is level to within this many metres.
const LEVEL_WITHIN_M: f32 = 0.004;

/// The bed is darkened under water up to the first of these depths, and not at all beyond the second.
const DAMP_DEPTHS_M: [f32; 2] = [0.15, 0.6];

/// The surface goes this many metres into ground that it has yet to reach.
const SUNK_M: f32 = 0.02;

/// Over so many cells before a sea, the current and the foam die away, since the sea has neither.
const MOUTH_CELLS: f32 = 16.0;

/// The ranges of a texel's numbers, as `stream.wgsl` has them.
const MOST_SPEED: f32 = 32.0;
const MOST_SLOPE: f32 = 2.0;
const MOST_DEPTH_M: f32 = 128.0;

#[derive(Clone, Copy, Default)]
struct Node {
    is_wet: bool,
    level: f32,
    depth: f32,
    slope: Vec2,
    velocity: Vec2,
    foam: f32,
    damp: f32,
    /// How many cells its vertex lies from the cell's centre.
    shift: Vec2,
}

impl Node {
    #[inline(always)]
    fn texel(&self) -> [u32; 4] {
        let signed = |share: f32, bits: u32| {
            let steps = share.clamp(-1.0, 1.0) * ((1 << (bits - 1)) - 1) as f32;
            (steps + 0.5_f32.copysign(steps)) as i32 as u32 & ((1 << bits) - 1)
        };
        let root = |share: f32| share.abs().sqrt().copysign(share);
        let byte = |share: f32| u32::from((255.0 * share + 0.5) as u8);
        let (velocity, slope) = (self.velocity / MOST_SPEED, self.slope / MOST_SLOPE);
        [
            self.level.to_bits() & !1 | u32::from(self.is_wet),
            signed(velocity.x, 16) | signed(velocity.y, 16) << 16,
            signed(root(slope.x), 8)
                | signed(root(slope.y), 8) << 8
                | signed(root(self.depth / MOST_DEPTH_M), 16) << 16,
            byte(self.foam)
                | byte(self.damp) << 8
                | signed(self.shift.x, 8) << 16
                | signed(self.shift.y, 8) << 24,
        ]
    }
}

/// What a tile has to draw.
#[derive(Default)]
pub(super) struct Outline {
    /// The cells from one texel to the next.
    pub stride: u32,
    /// The lowest and the highest of it, in metres over the datum.
    pub heights: [f32; 2],
    /// A bit for each patch that has water, row by row, and for each that has damp ground.
    pub wet: u64,
    pub damp: u64,
    /// Whether it is all deep and level, so that it can be coarse from afar.
    pub is_open: bool,
    pub brinks: Vec<Brink>,
}

impl Outline {
    /// The texels along a side.
    pub fn side(&self) -> u32 {
        SIDE as u32 / self.stride + 1
    }
}

struct Surface<'a> {
    window: &'a Window,
    foam: &'a [f32; Window::AREA],
    cell: f32,
}

impl Surface<'_> {
    #[inline(always)]
    fn wet(&self, at: usize) -> Node {
        let window = self.window;
        let slope = |axis: usize| {
            let [low, high] = [0, 1].map(|end| {
                Some(window.level[window.wet_beside(at, 2 * axis + end)?] - window.level[at])
            });
            let rise = match (low, high) {
                // The water before a brink does not slope as its fall does.
                (Some(low), Some(high)) => {
                    let most = 2.0 * low.abs().min(high.abs()) + 0.3 * self.cell;
                    ((high - low) / 2.0).clamp(-most, most)
                }
                _ => high.unwrap_or(0.0) - low.unwrap_or(0.0),
            };
            rise / self.cell
        };
        Node {
            is_wet: true,
            level: window.level[at],
            depth: window.depth[at],
            slope: vec2(slope(0), slope(1)),
            velocity: window.current(at),
            foam: self.foam[at],
            ..default()
        }
    }

    /// The surface runs on level into a bank, so that the terrain itself draws the shore.
    fn dry(&self, at: usize) -> Node {
        let (window, bed) = (self.window, self.window.bed[at]);
        let corners = [(0, 2), (0, 3), (1, 2), (1, 3)]
            .map(|(one, other)| at.wrapping_add_signed(Window::SIDES[one] + Window::SIDES[other]));
        let wet_corners = corners.into_iter().filter(|&corner| {
            window.is_wet(corner) && window.walled[at] | window.walled[corner] == 0
        });
        let (mut sum, mut count) = (Node::default(), 0.0);
        for beside in (0..4)
            .filter_map(|side| window.wet_beside(at, side))
            .chain(wet_corners)
            .map(|beside| self.wet(beside))
        {
            (sum.level, sum.depth, sum.foam) = (
                sum.level + beside.level,
                sum.depth + beside.depth,
                sum.foam + beside.foam,
            );
            (sum.slope, sum.velocity, count) = (
                sum.slope + beside.slope,
                sum.velocity + beside.velocity,
                count + 1.0,
            );
        }
        if count == 0.0 {
            // Damp ground must not climb a wall.
            let round = Window::SIDES
                .map(|side| at.wrapping_add_signed(side))
                .into_iter()
                .chain(corners);
            let ground = round
                .map(|beside| window.bed[beside] + 1.5 * self.cell)
                .fold(bed, f32::min);
            let level = if ground.is_finite() {
                ground - SUNK_M
            } else {
                0.0
            };
            return Node {
                level,
                depth: -SUNK_M,
                ..default()
            };
        }
        let (level, depth) = (sum.level / count, sum.depth / count);
        // The cells turn a wall into a slope that is dry before its foot.
        let is_wall = bed > level && bed - (level - depth) > 1.5 * self.cell;
        let level = if is_wall {
            level
        } else {
            level.min(bed - (0.3 * depth).clamp(DRY_M, SUNK_M))
        };
        Node {
            level,
            depth: if is_wall { depth } else { level - bed },
            slope: sum.slope / count,
            velocity: sum.velocity / count,
            foam: sum.foam / count,
            ..default()
        }
    }
}

/// The share of the current and the foam that is drawn at a cell.
fn before_the_sea(field: &Field, cell: IVec2, level: f32) -> f32 {
    let to_edges = [
        cell.x,
        field.grid.cells.x - 1 - cell.x,
        cell.y,
        field.grid.cells.y - 1 - cell.y,
    ];
    let seas = to_edges
        .into_iter()
        .zip(field.seas())
        .filter(|(_, sea)| sea.is_some_and(|sea| level < sea + 0.3));
    seas.map(|(cells, _)| smoothstep(0.0, MOUTH_CELLS, cells as f32))
        .fold(1.0, f32::min)
}

pub(super) fn build(
    field: &Field,
    marks: Option<&Marks>,
    tile: IVec2,
    is_far: bool,
    window: &mut Window,
) -> (Outline, Vec<[u32; 4]>) {
    Marks::read(marks, window, field, tile);
    let foam = marks.map_or([0.0; Window::AREA], |marks| {
        marks.gather(tile, |own| &own.foam)
    });
    let mut damp = marks.map_or([0.0; Window::AREA], |marks| {
        marks.gather(tile, |own| &own.damp)
    });
    for at in (-1..=SIDE + 1).flat_map(|z| Window::index(-1, z)..=Window::index(SIDE + 1, z)) {
        damp[at] = damp[at].max(wetness(window, at));
    }
    // Blurred, its outline shows no cells.
    let blurred = |at: usize| {
        let row = |at: usize| damp[at - 1] + 2.0 * damp[at] + damp[at + 1];
        (row(at - Window::STRIDES[1]) + 2.0 * row(at) + row(at + Window::STRIDES[1])) / 16.0
    };
    let (surface, has_sea) = (
        Surface {
            window,
            foam: &foam,
            cell: field.grid.cell,
        },
        field.seas() != [None; 4],
    );
    let node = |index: usize| {
        let within = ivec2((index % ROW) as i32, (index / ROW) as i32);
        let (at, cell) = (Window::index(within.x, within.y), tile * SIDE + within);
        let mut node = if window.is_wet(at) {
            surface.wet(at)
        } else {
            surface.dry(at)
        };
        node.damp =
            blurred(at) * (1.0 - smoothstep(DAMP_DEPTHS_M[0], DAMP_DEPTHS_M[1], window.depth[at]));
        // Past the body's border there is no ground, and damp would be stretched from there to the entity's height.
        if !window.bed[at].is_finite() {
            node.damp = 0.0;
        }
        // The first cells reach out to the body's border.
        node.shift = Vec2::select(cell.cmpeq(IVec2::ZERO), Vec2::splat(-0.51), Vec2::ZERO);
        if has_sea {
            let share = before_the_sea(field, cell, node.level);
            (node.velocity, node.foam, node.damp) =
                (node.velocity * share, node.foam * share, node.damp * share);
        }
        node
    };
    let mut nodes: Vec<Node> = (0..ROW * ROW).map(node).collect();
    // The step between the two sides of a gate is hidden inside it.
    for wall in &window.walls {
        let middle = wall.crossing[0].midpoint(wall.crossing[1]);
        for (cell, shift) in [
            (wall.cell, middle),
            (wall.cell + IVec2::AXES[wall.axis], middle - 1.0),
        ] {
            if cell.min_element() >= 0 && cell.max_element() <= SIDE {
                nodes[cell.y as usize * ROW + cell.x as usize].shift[wall.axis] += shift;
            }
        }
    }

    let mut outline = Outline {
        stride: 1,
        heights: [f32::MAX, f32::MIN],
        brinks: falls::brinks(field, window, tile),
        ..default()
    };
    for patch in 0..COARSE_STRIDE * COARSE_STRIDE {
        let first = PATCH * (patch / COARSE_STRIDE * ROW + patch % COARSE_STRIDE);
        let own = || (0..=PATCH).flat_map(|row| &nodes[first + row * ROW..][..=PATCH]);
        outline.wet |= u64::from(own().any(|node| node.is_wet)) << patch;
        outline.damp |= u64::from(own().any(|node| node.damp > 0.1)) << patch;
    }
    for node in nodes.iter().filter(|node| node.is_wet || node.damp > 0.0) {
        outline.heights = [
            outline.heights[0].min(node.level),
            outline.heights[1].max(node.level),
        ];
    }
    outline.is_open = outline.damp == 0
        && window.walls.is_empty()
        && outline.heights[1] - outline.heights[0] < LEVEL_WITHIN_M
        && nodes.iter().all(|node| node.is_wet && node.foam == 0.0);
    if outline.is_open && is_far {
        (outline.stride, outline.wet) = (COARSE_STRIDE as u32, 1);
    }
    let stride = outline.stride as usize;
    let rows = nodes
        .chunks(ROW)
        .step_by(stride)
        .take_while(|_| outline.wet | outline.damp != 0);
    let texels = rows
        .flat_map(|row| row.iter().step_by(stride).map(Node::texel))
        .collect();
    (outline, texels)
}
