//! How high the sea, a tide or a flood has lately stood against a level. It needs no texels.

use std::{collections::BTreeMap, sync::Arc};

use bevy::prelude::*;
use bevy_sluice_core::Digest;
use serde::{Deserialize, Serialize};

use super::{Level, scenery::Revision};
use crate::model::geometry::Bounds;

/// The cells along a side of a block. A cell is a metre square.
const MARK_SIDE: i32 = 16;
const CELLS: usize = (MARK_SIDE * MARK_SIDE) as usize;

/// On each tick this many blocks with water are measured whole, and this many of all the level's are tried in a few places.
const MEASURED: usize = 2;
const SCOUTED: usize = 8;
const SCOUTED_CELLS: usize = 16;

/// A mesh that spans more blocks is left out. That is 8 km square.
const MAX_BLOCKS: f32 = 262_144.0;

/// The metres that a mark sinks in each span, after it has stood for one.
const SINKING: f32 = 0.5;

/// Water this many metres over all that stands in a block has no edge there.
const DROWNED: f32 = 2.0;

/// The height that water reached in a cell, and the tick when it last came near that.
type Mark = Option<(f32, u32)>;

#[derive(Serialize, Deserialize, Clone)]
pub(crate) struct MarkBlock {
    pub cells: Vec<Mark>,
    /// The tick when it was last measured.
    clock: u32,
}

#[derive(Serialize, Deserialize, Clone, Default)]
#[serde(
    from = "Vec<([i32; 2], MarkBlock)>",
    into = "Vec<([i32; 2], MarkBlock)>"
)]
pub(crate) struct Marks {
    pub blocks: BTreeMap<[i32; 2], Arc<MarkBlock>>,
}

impl From<Vec<([i32; 2], MarkBlock)>> for Marks {
    fn from(blocks: Vec<([i32; 2], MarkBlock)>) -> Self {
        let blocks = blocks
            .into_iter()
            .map(|(place, block)| (place, Arc::new(block)))
            .collect();
        Self { blocks }
    }
}

impl From<Marks> for Vec<([i32; 2], MarkBlock)> {
    fn from(marks: Marks) -> Self {
        marks
            .blocks
            .into_iter()
            .map(|(place, block)| (place, Arc::unwrap_or_clone(block)))
            .collect()
    }
}

fn block_of(place: Vec2) -> IVec2 {
    (place / MARK_SIDE as f32).floor().as_ivec2()
}

/// The blocks within reach of a box, since a wall looks a cell or two out for its water.
fn blocks_round(bounds: Bounds) -> impl Iterator<Item = [i32; 2]> {
    let (low, high) = (
        block_of(bounds.low.xz() - 2.0),
        block_of(bounds.high.xz() + 2.0),
    );
    (low.x..=high.x).flat_map(move |x| (low.y..=high.y).map(move |z| [x, z]))
}

impl Marks {
    pub fn is_empty(&self) -> bool {
        self.blocks.is_empty()
    }

    pub(super) fn is_sound(&self) -> bool {
        let is_sound = |block: &MarkBlock| {
            block.cells.len() == CELLS
                && block.cells.iter().flatten().all(|mark| mark.0.is_finite())
        };
        self.blocks.iter().all(|(place, block)| {
            is_sound(block) && place.iter().all(|side| side.unsigned_abs() < 1 << 26)
        })
    }

    pub(super) fn may_reach(&self, bounds: Bounds) -> bool {
        blocks_round(bounds).any(|place| self.blocks.contains_key(&place))
    }

    /// Whether a point of a face is under the mark. `weather.wgsl` does the same sum.
    pub fn covers(&self, point: Vec3, normal: Vec3) -> bool {
        // A wall is wet by the water on its own side.
        let place = point.xz() + normal.xz() - 0.5;
        let (first, share) = (place.floor().as_ivec2(), place.fract_gl());
        let (mut sum, mut weights) = (0.0, 0.0);
        for step in [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE] {
            let cell = first.saturating_add(step);
            let (block, within) = (
                cell.div_euclid(IVec2::splat(MARK_SIDE)),
                cell & (MARK_SIDE - 1),
            );
            if let Some((height, _)) = self
                .blocks
                .get(&block.to_array())
                .and_then(|block| block.cells[(within.y * MARK_SIDE + within.x) as usize])
            {
                let weight = (1.0 - (step.as_vec2() - share).abs()).element_product();
                (sum, weights) = (sum + weight * height, weights + weight);
            }
        }
        weights > 0.2 && point.y < sum / weights
    }

    pub(super) fn digest(&self, digest: &mut Digest) {
        for &(height, _) in self
            .blocks
            .values()
            .flat_map(|block| block.cells.iter().flatten())
        {
            digest.integer(height.to_bits().into());
        }
    }
}

/// The blocks in which a level has anything, each with the lowest and highest of it.
#[derive(Default)]
pub(crate) struct Plan {
    blocks: Vec<([i32; 2], [f32; 2])>,
    seen: Revision,
}

impl Level {
    /// `height_at` takes a point, and gives the height of any water over or under it.
    pub fn mark_water(&mut self, span: u32, mut height_at: impl FnMut(Vec3) -> Option<f32>) {
        self.follow_plan();
        let (plan, clock) = (&self.plan.blocks, self.state.clock);
        let mut measure = |place: [i32; 2], cell: usize, low: f32| {
            let within = ivec2(cell as i32 % MARK_SIDE, cell as i32 / MARK_SIDE);
            let centre = (IVec2::from(place) * MARK_SIDE + within).as_vec2() + 0.5;
            height_at(vec3(centre.x, low, centre.y))
                .filter(|&height| height.is_finite() && height > low)
        };
        let turns = |each: usize, of: usize| {
            (0..each.min(of)).map(move |number| (clock as usize * each + number) % of)
        };

        let old = &self.state.marks.blocks;
        let mut due: Vec<[i32; 2]> = turns(MEASURED, old.len())
            .filter_map(|number| old.keys().nth(number).copied())
            .collect();
        for &(place, [low, high]) in turns(SCOUTED, plan.len()).map(|number| &plan[number]) {
            // The step shares no factor with the count of cells, so that every cell has its turn.
            let mut cells = (0..SCOUTED_CELLS).map(|number| (clock as usize + number * 83) % CELLS);
            if !old.contains_key(&place)
                && cells.any(|cell| {
                    measure(place, cell, low).is_some_and(|height| height < high + DROWNED)
                })
            {
                due.push(place);
            }
        }
        for place in due {
            let blocks = &mut Arc::make_mut(&mut self.state.marks).blocks;
            let mut block = (blocks.remove(&place)).map_or_else(
                || MarkBlock {
                    cells: vec![None; CELLS],
                    clock,
                },
                Arc::unwrap_or_clone,
            );
            let Ok(number) = plan.binary_search_by_key(&place, |known| known.0) else {
                continue;
            };
            let low = plan[number].1[0];
            let sunk = SINKING
                * clock.wrapping_sub(std::mem::replace(&mut block.clock, clock)) as f32
                / span as f32;
            for (cell, mark) in block.cells.iter_mut().enumerate() {
                let kept = mark.map(|(height, since)| {
                    (
                        if clock.wrapping_sub(since) > span {
                            height - sunk
                        } else {
                            height
                        },
                        since,
                    )
                });
                *mark = match (kept.filter(|kept| kept.0 > low), measure(place, cell, low)) {
                    (Some((height, since)), Some(now)) if now < height => Some((height, since)),
                    (_, Some(now)) => Some((now, clock)),
                    (kept, None) => kept,
                };
            }
            if block.cells.iter().any(Option::is_some) {
                blocks.insert(place, Arc::new(block));
            }
        }
    }

    fn follow_plan(&mut self) {
        if std::mem::replace(&mut self.plan.seen, self.scenery.revision())
            == self.scenery.revision()
        {
            return;
        }
        let mut blocks = BTreeMap::new();
        for bounds in self.scenery.pieces().iter().map(|piece| piece.bounds) {
            let is_too_wide = ((bounds.high - bounds.low).xz() / MARK_SIDE as f32 + 1.0)
                .element_product()
                > MAX_BLOCKS;
            for place in blocks_round(bounds).take_while(|_| !is_too_wide) {
                let [low, high] = blocks.entry(place).or_insert([f32::MAX, f32::MIN]);
                // A flat floor is wet by water that only just covers it, and dries once the mark has sunk through it.
                (*low, *high) = (low.min(bounds.low.y - 0.05), high.max(bounds.high.y));
            }
        }
        self.plan.blocks = blocks.into_iter().collect();
    }
}
