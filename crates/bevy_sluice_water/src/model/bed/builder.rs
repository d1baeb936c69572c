//! Makes the next version of a bed from the last, and shares with it all that an edit has left alone.

use std::sync::Arc;

use bevy::math::{IVec2, UVec2, Vec2, uvec2};

use super::{
    Bed, Site, Survey,
    job::Meter,
    shelter, shoreline,
    survey::DROP_OFF_M,
    tiles::{Patch, REGION_M, Region, TILE_M, Tile, in_order},
};
use crate::model::{Area, Lattice};

/// The mesh's finest spacing: a finer bed could not show in the waves.
const FINEST_SPACING_M: f64 = 0.5;
/// The spacing of breakers, and of a tile that is smooth enough.
pub(super) const COAST_SPACING_M: f64 = 2.0;
pub(super) const REGION_SPACING_M: f64 = 16.0;

/// Terrain between these heights over the datum gets tiles.
const COAST_HEIGHTS_M: [f32; 2] = [-7.0, 4.0];

/// No tide or swash gets this high over the datum, so land that is all higher is far from the coast.
const DRY_HEIGHT_M: f32 = 2.0;

/// The spacing of a region that is level.
const LEVEL_SPACING_M: f32 = 64.0;

/// A coarser lattice will do if it is this near to the truth.
const TOLERANCE_M: f32 = 0.01;

/// How often a job catches up with new edits. Terrain that never stops moving must not hold it for ever.
const MOST_ROUNDS: usize = 4;

pub(super) struct Builder {
    pub site: Site,
    pub meter: Meter,
}

impl Builder {
    pub async fn build(self, old: Arc<Bed>, edits: Vec<Area>, is_relaid: bool) -> Bed {
        let mut bed = Bed {
            datum: self.site.ground.datum,
            ..(*old).clone()
        };
        self.meter.spend(3 * bed.tiles.len()).await;
        let mut changed = self.measure(&mut bed, edits).await;
        // Terrain that came meanwhile is in some tiles and not in their neighbours, which would leave a step in the water.
        for _ in 0..MOST_ROUNDS {
            changed = changed.union(self.measure(&mut bed, self.meter.take_edits()).await);
        }

        if is_relaid {
            changed = Area::ALL;
        }
        if is_relaid || self.site.surf_frequency.is_some() {
            shoreline::lay_out_breakers(&mut bed, &old, changed, &self.site, &self.meter).await;
        }
        match self.site.has_shelter {
            true => shelter::lay_out(&mut bed, changed, self.site.shoreline, &self.meter).await,
            false => bed.shelter.clear(),
        }
        bed
    }

    /// Measures the depths under these edits, and gives the area that has changed.
    async fn measure(&self, bed: &mut Bed, mut edits: Vec<Area>) -> Area {
        let bounds = self.site.bounds();
        edits.sort_by(Area::order);
        // A vertex on the border of an edit belongs to the squares on both sides.
        let edits: Vec<_> = edits
            .iter()
            .map(|edit| edit.inflate(FINEST_SPACING_M).intersect(bounds))
            .collect();
        let reach = |edit: &Area| edit.inflate(DROP_OFF_M).intersect(bounds);
        // A small body has tiles all over, and no need of regions.
        let is_small = bounds.size().max_element() <= REGION_M;
        let mut tiles = Vec::new();
        for key in in_order(edits.iter().flat_map(|edit| reach(edit).cells(REGION_M))) {
            let area = Area::of_cell(key, REGION_M);
            let near: Vec<_> = edits
                .iter()
                .copied()
                .filter(|edit| reach(edit).overlaps(area))
                .collect();
            if !is_small {
                self.measure_region(bed, key, &near).await;
            }
            let touched = in_order(
                near.iter()
                    .flat_map(|edit| reach(edit).intersect(area).cells(TILE_M)),
            );
            self.meter.spend(edits.len() + 30 * touched.len()).await;
            for tile in touched {
                let region = bed.regions.get(&key);
                match is_small || region.is_some_and(|region| is_coast(&region.survey, tile)) {
                    true => tiles.push(tile),
                    false => _ = bed.tiles.remove(&tile),
                }
            }
        }
        for key in tiles {
            match self.measure_tile(key).await {
                Some(patch) => {
                    _ = bed.tiles.insert(
                        key,
                        Tile {
                            patch,
                            is_measured: true,
                        },
                    )
                }
                None => _ = bed.tiles.remove(&key),
            }
        }

        edits.iter().map(reach).fold(Area::EMPTY, Area::union)
    }

    fn blank(&self, area: Area, spacing: f64) -> Survey {
        Survey::new(area, spacing, self.site.ground.datum.unwrap_or(0.0))
    }

    async fn filled(&self, mut survey: Survey) -> Survey {
        if self.site.is_on_terrain() {
            survey = self.meter.fill(survey).await;
        }
        self.site.ground.apply_grid(&mut survey);
        self.meter.spend(100 + 2 * survey.len()).await;
        survey
    }

    async fn measure_region(&self, bed: &mut Bed, key: IVec2, edits: &[Area]) {
        let area = Area::of_cell(key, REGION_M);
        let padded = area.inflate(DROP_OFF_M);
        let mut survey = match bed.regions.remove(&key) {
            Some(region) => Arc::unwrap_or_clone(region.survey).unpacked(),
            None => self.blank(padded, REGION_SPACING_M).with_ranges(),
        };
        let mut parts: Vec<_> = (edits.iter())
            .map(|edit| edit.snapped(REGION_SPACING_M).intersect(padded))
            .filter(|part| !part.is_empty())
            .collect();
        let whole = parts.iter().copied().fold(Area::EMPTY, Area::union);
        let square_metres = |part: &Area| part.size().element_product();
        if parts.iter().map(square_metres).sum::<f64>() > square_metres(&whole) {
            parts = vec![whole];
        }
        for part in parts {
            survey.paste(
                &self
                    .filled(self.blank(part, REGION_SPACING_M).with_ranges())
                    .await,
            );
        }
        if !survey.is_blank() {
            self.meter.spend(4 * survey.len()).await;
            let patch = match survey.pack() {
                Some(height) => level_region(-height),
                None => survey.patch_with_drop_offs(area, area.min, self.site.ground.open_depth),
            };
            bed.regions.insert(
                key,
                Region {
                    patch,
                    survey: Arc::new(survey),
                },
            );
        }
    }

    /// It is `None` if there is no terrain near.
    async fn measure_tile(&self, key: IVec2) -> Option<Patch> {
        let (square, bounds) = (Area::of_cell(key, TILE_M), self.site.bounds());
        let area = square.intersect(bounds);
        let fine = self.filled(self.blank(area, FINEST_SPACING_M)).await;
        let patch = if fine.has_holes(area) {
            let around = area.inflate(DROP_OFF_M).intersect(bounds);
            let coarse = self.filled(self.blank(around, COAST_SPACING_M)).await;
            if fine.is_blank() && coarse.is_blank() {
                return None;
            }
            self.meter.spend(4 * coarse.len()).await;
            let drop_offs =
                coarse.patch_with_drop_offs(area, square.min, self.site.ground.open_depth);
            if fine.is_blank() {
                return Some(drop_offs);
            }
            fine.patch(area, square.min, |place| drop_offs.depth(place).max(0.0))
        } else {
            fine.patch(area, square.min, |_| 0.0)
        };
        Some(coarsened(&patch).unwrap_or(patch))
    }
}

/// A game's sea floor is often one huge plane, which should take next to no room.
fn level_region(depth: f32) -> Patch {
    let size = UVec2::splat((REGION_M as f32 / LEVEL_SPACING_M) as u32 + 1);
    let field = Lattice::from_fn(Vec2::ZERO, LEVEL_SPACING_M, size, |_| {
        [depth, 0.0, 0.0, 0.0]
    });
    Patch {
        is_terrain: vec![true; field.values.len()].into(),
        field: Arc::new(field),
    }
}

/// Whether a region is too coarse for what lies near the surface in this tile.
fn is_coast(region: &Survey, tile: IVec2) -> bool {
    let (area, [deepest, highest]) = (Area::of_cell(tile, TILE_M), COAST_HEIGHTS_M);
    if region.has_holes(area) {
        return region.range(area.inflate(DROP_OFF_M))[1] > deepest;
    }
    let [low, high] = region.range(area);
    let is_near_water = region.range(area.inflate(DROP_OFF_M))[0] < DRY_HEIGHT_M;
    is_near_water && high > deepest && low < highest && high - low > TOLERANCE_M
}

/// The same at the coast's spacing, if that loses nothing.
fn coarsened(fine: &Patch) -> Option<Patch> {
    const STEP: u32 = (COAST_SPACING_M / FINEST_SPACING_M) as u32;
    let field = &fine.field;
    let size = (field.size - 1) / STEP + 1;
    let kept =
        |index: usize| field.index(uvec2(index as u32 % size.x, index as u32 / size.x) * STEP);
    let coarse = Lattice::from_fn(field.corner, COAST_SPACING_M as f32, size, |index| {
        field.values[kept(index)]
    });
    let is_kept = |(index, value): (usize, &[f32; 4])| {
        (coarse
            .sample(field.vertex(index).as_vec2() * field.spacing)
            .x
            - value[0])
            .abs()
            <= TOLERANCE_M
    };
    field.values.iter().enumerate().all(is_kept).then(|| Patch {
        is_terrain: (0..coarse.values.len())
            .map(|index| fine.is_terrain[kept(index)])
            .collect(),
        field: Arc::new(coarse),
    })
}
