//! How much of a level each liquid covers.

use std::collections::BTreeMap;

use bevy::prelude::*;

use super::{Level, key::*, tile::Tile};
use crate::{
    Liquid,
    liquids::Catalogue,
    model::geometry::{Bounds, area_within},
};

/// The amount from which a layer is what shows on a texel.
const SHOWS: u16 = 24;

/// A liquid of less opacity is clear, and hides no dry stain.
const HIDING_OPACITY: f32 = 0.5;

/// The wet liquid and the dry one on a texel, where there is enough of each to show.
pub(super) type Layers = [Option<Liquid>; 2];

fn shown([wet, dry]: Layers, liquids: &Catalogue) -> Option<Liquid> {
    let hiding = wet.filter(|&wet| liquids.kind(wet).opacity >= HIDING_OPACITY);
    hiding.or(dry).or(wet)
}

impl Tile {
    /// A texel's area on the surface, in square texels.
    pub(super) fn area(&self, key: Key, index: usize) -> f32 {
        key.facing().turn(self.ground.normal(index)).z.abs().recip()
    }

    fn areas(&self, key: Key, is_counted: impl Fn(usize) -> bool) -> Vec<(Layers, f32)> {
        let mut areas: Vec<(Layers, f32)> = Vec::new();
        for index in TEXELS {
            let texel = self.texel(index);
            let layers = [
                texel.liquid.filter(|_| u16::from(texel.wet) >= SHOWS),
                texel.dry_liquid.filter(|_| texel.dry >= SHOWS),
            ];
            if layers != [None; 2] && is_counted(index) {
                match areas.iter_mut().find(|known| known.0 == layers) {
                    Some(known) => known.1 += self.area(key, index),
                    None => areas.push((layers, self.area(key, index))),
                }
            }
        }
        areas
    }
}

impl Level {
    /// The square metres of all faces within a box, and of each liquid on them.
    pub fn coverage(
        &self,
        bounds: Bounds,
        is_floors: bool,
        liquids: &Catalogue,
    ) -> (f32, BTreeMap<Liquid, f32>) {
        let density = self.scenery.density;
        let holds = |other: Bounds| {
            bounds.low.cmple(other.low).all() && bounds.high.cmpge(other.high).all()
        };
        // Whole numbers, so that the order of the sum does not matter.
        let count = |area: f32| (f64::from(area) * 1e6) as u64;
        let mut whole = 0;
        self.scenery.surfaces().near(bounds, |_, piece, placed| {
            if holds(piece.bounds) {
                whole += piece.areas()[usize::from(is_floors)];
                return;
            }
            placed.near(bounds, |triangle| {
                if !is_floors || Facing::of(placed.normal(triangle)) == Facing::UP {
                    whole += count(area_within(
                        placed.corners(triangle),
                        bounds.low.into(),
                        bounds.high.into(),
                    ));
                }
            });
        });
        let mut covered = BTreeMap::<Liquid, u64>::new();
        let mut add = |areas: &[(Layers, f32)]| {
            for &(layers, area) in areas {
                if let Some(liquid) = shown(layers, liquids) {
                    *covered.entry(liquid).or_default() += count(area);
                }
            }
        };
        for (&key, tile) in &self.state.stains.tiles {
            let brick = key.bounds(density);
            if (is_floors && key.facing() != Facing::UP) || !brick.touches(&bounds) {
                continue;
            }
            if holds(brick) {
                add(tile.cover.get_or_init(|| tile.areas(key, |_| true)));
            } else {
                // A floor may lie in the very side of the box.
                let is_within = |index| {
                    Bounds::around(
                        tile.ground.point(Cell::new(key, index)) / density,
                        0.01 / density,
                    )
                    .touches(&bounds)
                };
                add(&tile.areas(key, is_within));
            }
        }
        let metres = |(liquid, count): (Liquid, u64)| {
            (liquid, (count as f64 / 1e6) as f32 / (density * density))
        };
        (
            (whole as f64 / 1e6) as f32,
            covered.into_iter().map(metres).collect(),
        )
    }
}
