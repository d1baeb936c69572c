//! Foam that drifts and fades, and ground that dries. They are only drawn, and are in no digest or snapshot.

use std::sync::Arc;

use bevy::{ecs::entity::EntityHashMap, platform::collections::HashMap, prelude::*};
use bevy_sluice_core::{
    SluiceAppExt, SluiceSystems, SluiceTick, sluice_replaying, tick_rate, while_any,
};

use super::falls::{self, Brink};
use crate::{
    FlowingWater,
    model::{
        flow::{CELLS, Field, Grid, Ground, ROUND, SIDE, Window},
        smoothstep,
    },
    systems::BodyState,
};

/// The ticks between two visits to a tile. One that only dries has the second number.
const TURNS: [u64; 2] = [4, 16];

/// The share of the foam that bursts in a second, and the least that is kept.
const BURSTING: f32 = 0.55;
const LEAST_FOAM: f32 = 0.01;

/// The radius of the white water under a waterfall is at most so many cells.
const WIDEST_BOIL: f32 = 22.0;

const DRYING_SECONDS: f32 = 60.0;

/// A bank is damp up to this many metres over the water beside it.
const SPLASHED_M: f32 = 0.2;

/// Both go from 0 to 1.
pub(super) struct TileMarks {
    pub foam: [f32; CELLS],
    pub damp: [f32; CELLS],
    /// The field drops a tile that has dried, while its ground is still damp.
    ground: Arc<Ground>,
    /// Its waterfalls, which may land in the next tile.
    brinks: Vec<Brink>,
    has_foam: bool,
    /// The field's revision of the tile when it was last visited.
    seen: Option<u64>,
    /// It changes with each visit.
    pub revision: u64,
}

/// The tiles of one body that have more to show than their water tells.
#[derive(Clone)]
pub(crate) struct Marks {
    grid: Grid,
    pub(super) tiles: HashMap<IVec2, Arc<TileMarks>>,
    visits: u64,
}

#[derive(Resource, Default)]
pub(crate) struct FlowMarks(pub EntityHashMap<Arc<Marks>>);

/// How damp the water makes a cell as it stands.
#[inline(always)]
pub(super) fn wetness(window: &Window, at: usize) -> f32 {
    if window.is_wet(at) {
        return 1.0;
    }
    let rises =
        (0..4).filter_map(|side| Some(window.level[window.wet_beside(at, side)?] - window.bed[at]));
    0.4 * (1.0 + rises.fold(-SPLASHED_M, f32::max).min(0.0) / SPLASHED_M)
}

/// The share of a wet cell that turns white in a second.
#[inline(always)]
fn churn(window: &Window, at: usize, cell: f32) -> f32 {
    let (mut squeeze, mut shear, mut plunge) = (0.0, 0.0_f32, 0.0_f32);
    for (axis, stride) in Window::STRIDES.into_iter().enumerate() {
        let (along, across) = (&window.velocity[axis], &window.velocity[1 - axis]);
        let (entering, leaving) = (along[at - stride], along[at]);
        // Water is checked at a jump and before an obstacle, and sheared behind one.
        squeeze += (entering - leaving).max(0.0);
        for (inflow, from) in [(entering, at - stride), (-leaving, at + stride)] {
            if window.is_wet(from) {
                if window.walled[at] == 0 {
                    shear = shear.max((across[from] - across[at]).abs());
                }
                let drop = smoothstep(
                    0.3 * cell + 0.02,
                    cell + 0.2,
                    window.level[from] - window.level[at],
                );
                plunge = plunge.max(drop * (inflow * window.depth[from] * 20.0).clamp(0.0, 1.0));
            }
        }
    }
    // A fast flood changes its speed from cell to cell even where it is smooth.
    let speed = window.current(at).length();
    let pace = (speed / 2.5).max(1.0);
    let stirring = 4.0 * smoothstep(0.2, 1.6, squeeze / pace)
        + 1.0 * smoothstep(0.5, 2.2, shear / pace)
        + 0.12 * smoothstep(1.8, 5.0, speed);
    // A film has no room for bubbles.
    stirring * smoothstep(0.01, 0.12, window.depth[at]) + 20.0 * plunge
}

/// Whitens a tile's pool round the place where a waterfall lands, and says whether it did.
fn boil(foam: &mut [f32; CELLS], brink: &Brink, window: &Window, tile: IVec2, grid: &Grid) -> bool {
    let power = (brink.drop * brink.discharge.min(1.5)).sqrt();
    let (centre, radius) = (
        brink.place + brink.velocity * brink.seconds() / grid.cell,
        ((0.3 + 2.2 * power) / grid.cell).min(WIDEST_BOIL),
    );
    let own = Rect::from_corners((tile * SIDE).as_vec2(), ((tile + 1) * SIDE).as_vec2() - 0.5);
    let (bounds, mut is_white) = (
        Rect::from_center_half_size(centre, Vec2::splat(radius)).intersect(own),
        false,
    );
    for cell in grid.cells_in(bounds).take_while(|_| !bounds.is_empty()) {
        let within = cell - tile * SIDE;
        let at = Window::index(within.x, within.y);
        if window.is_wet(at) && window.level[at] < brink.level - 0.5 * brink.drop {
            let nearness = 1.0 - (cell.as_vec2() + 0.5).distance(centre) / radius;
            let amount = (2.0 * power).min(1.0) * (1.25 * nearness).min(1.0);
            let own = &mut foam[(within.y * SIDE + within.x) as usize];
            (*own, is_white) = (own.max(amount), true);
        }
    }
    is_white
}

impl Marks {
    pub(super) fn read(marks: Option<&Self>, window: &mut Window, field: &Field, tile: IVec2) {
        window.read(field, tile, |tile| {
            Some(marks?.tiles.get(&tile)?.ground.clone())
        });
    }

    /// One kind of mark in a tile and its border, laid out as a window is.
    pub(super) fn gather(
        &self,
        tile: IVec2,
        kind: impl Fn(&TileMarks) -> &[f32; CELLS],
    ) -> [f32; Window::AREA] {
        let mut all = [0.0; Window::AREA];
        for offset in ROUND {
            let Some(own) = self.tiles.get(&(tile + offset)) else {
                continue;
            };
            let first = (offset * SIDE).max(IVec2::splat(-Window::BORDER));
            let end = ((offset + 1) * SIDE).min(IVec2::splat(SIDE + Window::BORDER + 1));
            for z in first.y..end.y {
                let (from, count) = (
                    (z - offset.y * SIDE) * SIDE + first.x - offset.x * SIDE,
                    (end.x - first.x) as usize,
                );
                all[Window::index(first.x, z)..][..count]
                    .copy_from_slice(&kind(own)[from as usize..][..count]);
            }
        }
        all
    }

    /// Moves a tile's marks on by so many seconds, and drops them once its water tells all.
    fn visit(&mut self, tile: IVec2, field: &Field, seconds: f32, window: &mut Window) {
        let old = self.tiles.get(&tile);
        let Some(ground) = field.ground_of(tile).or_else(|| Some(old?.ground.clone())) else {
            return;
        };
        Self::read(Some(self), window, field, tile);
        let before = self.gather(tile, |own| &own.foam);
        let (mut foam, mut damp) = ([0.0; CELLS], old.map_or([0.0; CELLS], |old| old.damp));
        let (mut has_foam, mut is_drying) = (false, false);
        for index in 0..CELLS {
            let at = Window::index(index as i32 % SIDE, index as i32 / SIDE);
            let (wetted, left) = (wetness(window, at), damp[index] - seconds / DRYING_SECONDS);
            is_drying |= left > wetted;
            damp[index] = wetted.max(left);
            if window.is_wet(at) {
                let back = (window.current(at) * (-seconds / field.grid.cell))
                    .clamp(Vec2::splat(-1.99), Vec2::splat(1.99))
                    + 2.0;
                let (whole, row) = (back.as_ivec2(), Window::STRIDES[1]);
                let (first, share) = (
                    at + whole.y as usize * row + whole.x as usize - 2 * (row + 1),
                    back - whole.as_vec2(),
                );
                let [near, far] = [first, first + row]
                    .map(|first| before[first].lerp(before[first + 1], share.x));
                let born = churn(window, at, field.grid.cell) * seconds;
                let amount = (near.lerp(far, share.y) + born) / (1.0 + born + BURSTING * seconds);
                foam[index] = if amount > LEAST_FOAM { amount } else { 0.0 };
                has_foam |= amount > LEAST_FOAM;
            }
        }
        let brinks = falls::brinks(field, window, tile);
        let round = ROUND
            .into_iter()
            .filter_map(|way| self.tiles.get(&(tile + way)));
        for brink in round.flat_map(|other| &other.brinks) {
            has_foam |= boil(&mut foam, brink, window, tile, &field.grid);
        }
        has_foam |= !brinks.is_empty();
        let seen = field.revision_of(tile);
        self.visits += 1;
        if has_foam || is_drying || old.is_none_or(|old| old.seen != seen) {
            self.tiles.insert(
                tile,
                Arc::new(TileMarks {
                    foam,
                    damp,
                    ground,
                    brinks,
                    has_foam,
                    seen,
                    revision: self.visits,
                }),
            );
        } else {
            self.tiles.remove(&tile);
        }
    }

    /// The tiles whose turn it is, each with the ticks since its last.
    fn due(&self, field: &Field, tick: u64) -> Vec<(IVec2, u64)> {
        let fresh = field
            .stirred()
            .filter(|tile| !self.tiles.contains_key(tile) && field.has_tile(*tile));
        let marked = self.tiles.iter().filter_map(|(&tile, own)| {
            let turn = TURNS[usize::from(!own.has_foam && own.seen == field.revision_of(tile))];
            (tick + (tile.x + 2 * tile.y) as u64)
                .is_multiple_of(turn)
                .then_some((tile, turn))
        });
        let mut due: Vec<_> = fresh.map(|tile| (tile, 1)).chain(marked).collect();
        // A tile reads its neighbours, so a capture needs one order.
        due.sort_unstable_by_key(|(tile, _)| tile.to_array());
        due.dedup();
        due
    }
}

pub(super) fn add_systems(app: &mut App) {
    let schedule = app.tick_schedule();
    app.init_resource::<FlowMarks>().add_systems(
        schedule,
        mark.in_set(SluiceSystems::Surfaces)
            .run_if(not(sluice_replaying))
            .run_if(while_any::<With<FlowingWater>>),
    );
}

fn mark(
    mut all: ResMut<FlowMarks>,
    bodies: Query<(Entity, &BodyState), With<FlowingWater>>,
    (tick, time): (Res<SluiceTick>, Res<Time<Fixed>>),
    mut window: Local<Option<Box<Window>>>,
) {
    let field_of = |body| {
        let state = bodies.get(body).ok()?.1;
        state.running_flow().filter(|_| {
            state
                .surface()
                .is_some_and(|surface| !surface.profile.molten)
        })
    };
    all.0.retain(|&body, marks| {
        field_of(body).is_some_and(|field| field.grid.lies_like(&marks.grid))
    });
    for (body, field) in bodies
        .iter()
        .filter_map(|(body, _)| Some((body, field_of(body)?)))
    {
        let marks = all.0.entry(body).or_insert_with(|| {
            Arc::new(Marks {
                grid: field.grid,
                tiles: default(),
                visits: 0,
            })
        });
        for (tile, ticks) in marks.due(field, tick.0) {
            let seconds = (ticks as f64 / tick_rate(&time)) as f32;
            Arc::make_mut(marks).visit(
                tile,
                field,
                seconds,
                window.get_or_insert_with(Window::new),
            );
        }
    }
}
