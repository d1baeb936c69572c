//! How much of a level each liquid covers.

use std::collections::BTreeMap;

use bevy::prelude::*;

use super::{Level, key::*, tile::Tile};
use crate::{
    Liquid,
    model::geometry::{Bounds, area_within},
};

/// The amount from which a layer is what shows on a texel.
const SHOWS: u16 = 24;

fn add_to(areas: &mut Vec<(Liquid, f32)>, liquid: Liquid, area: f32) {
    match areas.iter_mut().find(|known| known.0 == liquid) {
        Some(known) => known.1 += area,
        None => areas.push((liquid, area)),
    }
}

impl Tile {
    /// A texel's area on the surface, in square texels.
    pub(super) fn area(&self, key: Key, index: usize) -> f32 {
        key.facing().turn(self.ground.normal(index)).z.abs().recip()
    }

    fn areas(&self, key: Key, is_counted: impl Fn(usize) -> bool) -> Vec<(Liquid, f32)> {
        let mut areas = Vec::new();
        for index in TEXELS {
            let texel = self.texel(index);
            let dry = texel.dry_liquid.filter(|_| texel.dry >= SHOWS);
            // Water is clear, and hides no stain.
            let is_hiding = |liquid: &Liquid| {
                u16::from(texel.wet) >= SHOWS && (*liquid != Liquid::WATER || dry.is_none())
            };
            let shown = texel.liquid.filter(is_hiding).or(dry);
            if let Some(liquid) = shown.filter(|_| is_counted(index)) {
                add_to(&mut areas, liquid, self.area(key, index));
            }
        }
        areas
    }
}

impl Level {
    /// The square metres of all faces within a box, and of each liquid on them.
    pub fn coverage(&self, bounds: Bounds, is_floors: bool) -> (f32, BTreeMap<Liquid, f32>) {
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
        let mut add = |areas: &[(Liquid, f32)]| {
            areas
                .iter()
                .for_each(|&(liquid, area)| *covered.entry(liquid).or_default() += count(area))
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
