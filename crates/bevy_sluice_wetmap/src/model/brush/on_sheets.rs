//! Lays paints on a canvas's sheets.

use std::{cell::RefCell, f32::consts::PI};

use bevy::prelude::*;
use bevy_sluice_core::{Digest, spatial::SpatialIndex};

use super::{Blot, Brush, Search, Spot, Surfaces};
use crate::{
    Paint,
    model::{FlowConditions, JET_FILM, Press, Sheet},
    paint::Shape,
};

/// A drop moves on from a texel that holds this much.
const FULL: u8 = 170;

/// The share of a paint's amount that lands on one texel.
pub(super) struct Deposit {
    pub sheet: usize,
    pub texel: usize,
    pub share: f32,
}

thread_local! {
    static DEPOSITS: RefCell<Vec<Deposit>> = RefCell::default();
}

/// Brings skins and the index of the sheets up to their poses. It comes before a tick's paints.
pub(crate) fn prepare_for_paint(sheets: &mut [Sheet], index: &mut SpatialIndex<usize>) {
    index.retain(|number| number < sheets.len());
    for (number, sheet) in sheets.iter_mut().enumerate() {
        sheet.skin();
        match sheet.placed() {
            Some(placed) => index.insert(number, placed.bounds().into()),
            None => index.remove(number),
        }
    }
    index.commit();
}

/// Gives `lay` each sheet that a shape lands on, with its deposits.
fn for_each_sheet(
    draw: impl FnOnce(&mut OnSheets),
    (down, depth): (Vec3, f32),
    (sheets, index): (&mut [Sheet], &SpatialIndex<usize>),
    mut lay: impl FnMut(&mut Sheet, &[Deposit]),
) {
    DEPOSITS.with_borrow_mut(|deposits| {
        let mut brush = OnSheets {
            surfaces: Surfaces {
                parts: sheets,
                index,
            },
            deposits,
            down,
            depth,
        };
        draw(&mut brush);
        for deposits in deposits.chunk_by(|a, b| a.sheet == b.sheet) {
            lay(&mut sheets[deposits[0].sheet], deposits);
        }
        deposits.clear();
    });
}

/// `count` is that of the paints before it. Returns false if a mesh had no room for one more liquid.
pub(crate) fn apply_paint(
    paint: &Paint,
    count: u64,
    conditions: &FlowConditions,
    sheets: &mut [Sheet],
    index: &SpatialIndex<usize>,
) -> bool {
    // By the place too, or tiles would all be rained on alike. It is coarse, so that machines agree on it.
    let cell = (sheets.iter().find_map(Sheet::placed)).map_or(IVec3::ZERO, |placed| {
        (placed.origin() * 4.0).round().as_ivec3()
    });
    let seed = paint.seed.unwrap_or_else(|| {
        Digest::of(cell.to_array().map(i32::to_le_bytes).as_flattened()) ^ count
    });
    let depth = conditions.liquids.kind(paint.liquid).depth / 1000.0;
    let mut has_room = true;
    let lay = |Sheet { grid, layout, .. }: &mut Sheet, deposits: &[Deposit]| {
        if grid.is_untouched() && matches!(paint.shape, Shape::Wipe { .. }) {
            return;
        }
        grid.allocate(layout.frame());
        let liquid = grid.number_of(paint.liquid);
        has_room &= liquid.is_some();
        for &Deposit { texel, share, .. } in deposits {
            let part_of = |whole: u8| (f32::from(whole) * share + 0.5) as u8;
            let amount = part_of(paint.amount);
            match (paint.shape.own(), liquid) {
                (Shape::Wipe { .. }, _) => grid.clean(texel, amount),
                (_, None) => grid.refuse(amount),
                (Shape::Jet { .. }, Some(liquid)) => {
                    grid.clean(texel, amount);
                    let film = part_of(JET_FILM).saturating_sub(grid.wet[texel]);
                    grid.pour(texel, liquid, film, 0);
                }
                (Shape::Pour { .. }, Some(liquid)) => {
                    grid.rinse(texel, part_of(u8::MAX), false);
                    grid.pour(texel, liquid, part_of(u8::MAX), 0);
                }
                (shape, Some(liquid)) => {
                    if matches!(shape, Shape::Dip { .. }) {
                        grid.rinse(texel, amount, share == 1.0);
                    }
                    grid.pour(texel, liquid, amount, paint.age);
                }
            }
        }
    };
    let falling = (conditions.down, depth);
    for_each_sheet(
        |brush| brush.paint(&paint.shape, seed),
        falling,
        (sheets, index),
        lay,
    );
    has_room
}

/// Has a sole trade liquid with the texels that its print covers.
pub(crate) fn press_on_sheets(
    press: &mut Press,
    sheets: &mut [Sheet],
    index: &SpatialIndex<usize>,
) {
    let print = press.print;
    let lay = |sheet: &mut Sheet, deposits: &[Deposit]| {
        if let Some(area) = sheet.texel_area(deposits[0].texel)
            && (!sheet.grid.is_untouched() || press.is_loaded())
        {
            sheet.grid.allocate(sheet.layout.frame());
            for deposit in deposits {
                press.trade_film(&mut sheet.grid, deposit.texel, deposit.share, area);
            }
        }
    };
    for_each_sheet(|brush| brush.print(&print), default(), (sheets, index), lay);
}

pub(super) struct OnSheets<'a> {
    pub surfaces: Surfaces<'a, Sheet>,
    pub deposits: &'a mut Vec<Deposit>,
    down: Vec3,
    /// Of the liquid's puddles, in metres.
    depth: f32,
}

impl<'a> Brush<'a> for OnSheets<'a> {
    type Part = Sheet;

    fn surfaces(&self) -> Surfaces<'a, Sheet> {
        self.surfaces
    }

    fn blot(&mut self, blot: Blot, share_at: impl Fn(Vec3, f32) -> f32) {
        let (surfaces, bounds, reach) = (self.surfaces, blot.bounds(), blot.outer_reach());
        let is_exposed = blot.exposure(surfaces);
        surfaces.near(bounds, |sheet, Sheet { layout, .. }, placed| {
            placed.near(bounds, |triangle| {
                let (facet, normal) = (
                    layout.facet(triangle, placed.corner_offsets(triangle)),
                    placed.normal(triangle),
                );
                let (metric, side) = (facet.inverse_metric(), facet.texel_area().sqrt());
                let [from, to] = blot.ends.map(|end| facet.place_of(end - placed.origin()));
                let spill = reach * Vec2::new(metric.x_axis.x.sqrt(), metric.y_axis.y.sqrt());
                let within = Rect {
                    min: from.min(to) - spill,
                    max: from.max(to) + spill,
                };
                layout.for_each_texel(triangle, within, |texel, centre| {
                    let point = placed.origin() + facet.point_at(centre);
                    let share = share_at(point, side);
                    if share > 0.0 && is_exposed(point, normal, side) {
                        self.deposits.push(Deposit {
                            sheet,
                            texel,
                            share,
                        });
                    }
                });
            });
        });
    }

    fn paint_uv(&mut self, centre: Vec2, radius: f32) {
        self.find_uv(centre, radius);
    }

    fn paint_below(&mut self, point: Vec3, up: Vec3) {
        self.find_below(point, up);
    }

    fn pour(&mut self, origin: Vec3, volume: f32) {
        let spot = self
            .surfaces
            .find(Search::poured(origin, self.down), f32::MAX);
        self.disc(spot, (volume / self.depth / PI).sqrt(), 1.0);
    }

    fn is_full(&self, spot: &Spot) -> bool {
        (spot.index)
            .is_some_and(|index| self.surfaces.parts[spot.sheet].texel_at(index).wet >= FULL)
    }
}
