//! One version of a body's bed.

use std::sync::Arc;

use bevy::{
    math::{DVec2, IVec2, Vec2, Vec4Swizzles},
    platform::collections::HashMap,
};

use super::{Shore, Water, builder::REGION_SPACING_M, survey::Survey};
use crate::model::{Area, Lattice};

pub(super) const TILE_M: f64 = 32.0;
pub(crate) const REGION_M: f64 = 512.0;

/// The share of the waves that reaches water with land all round it.
const LEAST_EXPOSURE: f32 = 0.03;

/// The first three fields of [`Shore`] over one square, measured from that square's corner.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Patch {
    pub field: Arc<Lattice>,
    /// For each vertex, whether terrain gave its depth.
    pub is_terrain: Arc<[bool]>,
}

impl Patch {
    pub fn depth(&self, within: Vec2) -> f32 {
        self.field.sample(within - self.field.corner).x
    }

    /// The depth where there is terrain all round.
    pub fn terrain_depth(&self, within: Vec2) -> Option<f32> {
        let field = &self.field;
        let cells = (within - field.corner) / field.spacing;
        let is_terrain = |vertex: Vec2| {
            vertex.cmpge(Vec2::ZERO).all()
                && vertex.as_uvec2().cmplt(field.size).all()
                && self.is_terrain[field.index(vertex.as_uvec2())]
        };
        (is_terrain(cells.floor()) && is_terrain(cells.ceil())).then(|| self.depth(within))
    }
}

#[derive(Clone, Debug)]
pub(super) struct Tile {
    pub patch: Patch,
    /// Otherwise its depths are its region's, and it is here for its breakers.
    pub is_measured: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Region {
    pub patch: Patch,
    /// It is kept, so that an edit measures only what lies under it.
    pub survey: Arc<Survey>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Bed {
    pub(super) tiles: HashMap<IVec2, Tile>,
    pub(super) regions: HashMap<IVec2, Region>,
    /// For each region near land: the share of all directions that land blocks, and the first harmonic of that.
    pub(super) shelter: HashMap<IVec2, Arc<Lattice>>,
    /// The level that depths are measured from. It is `None` if they rise and fall with the body.
    pub(super) datum: Option<f64>,
}

/// The square of this side that a place is in, and the place from its corner.
fn locate(place: DVec2, side: f64) -> (IVec2, Vec2) {
    let cell = (place / side).floor();
    (cell.as_ivec2(), (place - cell * side).as_vec2())
}

impl Bed {
    pub fn is_empty(&self) -> bool {
        self.tiles.is_empty() && self.regions.is_empty()
    }

    /// How much deeper than its tiles say the water is at `level`.
    pub fn tide(&self, level: f64) -> f32 {
        self.datum.map_or(0.0, |datum| (level - datum) as f32)
    }

    #[inline]
    pub fn shore(&self, place: DVec2, water: Water) -> Shore {
        match self.is_empty() {
            true => Shore::open(water.open_depth),
            false => self.look_up(place, water),
        }
    }

    fn look_up(&self, place: DVec2, water: Water) -> Shore {
        let [(tile, in_tile), (region, in_region)] =
            [TILE_M, REGION_M].map(|side| locate(place, side));
        let found = (self
            .tiles
            .get(&tile)
            .map(|tile| (&tile.patch.field, in_tile)))
        .or_else(|| Some((&self.regions.get(&region)?.patch.field, in_region)));
        let mut shore = Shore::open(water.open_depth);
        if let Some((field, within)) = found {
            let value = field.sample(within - field.corner);
            (shore.depth, shore.phase, shore.shoreward) =
                (value.x + self.tide(water.level), value.y, value.zw());
        }
        if let Some(field) = self.shelter.get(&region) {
            let blocked = field.sample(in_region);
            let upwind = (blocked.x - blocked.yz().dot(water.heading)).clamp(0.0, 1.0);
            shore.exposure = 1.0 - (1.0 - LEAST_EXPOSURE) * upwind;
        }
        shore
    }

    /// The most that the depth can be at a place. Far from coasts a gully may lie between the vertices.
    pub fn greatest_depth(&self, place: DVec2, water: Water) -> f32 {
        let depth = self.shore(place, water).depth;
        let is_fine =
            (self.tiles.get(&locate(place, TILE_M).0)).is_some_and(|tile| tile.is_measured);
        match self.regions.get(&locate(place, REGION_M).0) {
            Some(region) if !is_fine => {
                let cell = Area::of_cell(locate(place, REGION_SPACING_M).0, REGION_SPACING_M);
                depth.max(self.tide(water.level) - region.survey.range(cell)[0])
            }
            _ => depth,
        }
    }

    /// The patch that has a tile's depths, and where that tile's corner is on it.
    pub(super) fn ground(&self, tile: IVec2) -> Option<(&Patch, Vec2)> {
        if let Some(tile) = self.tiles.get(&tile).filter(|tile| tile.is_measured) {
            return Some((&tile.patch, Vec2::ZERO));
        }
        let (region, corner) = locate(tile.as_dvec2() * TILE_M, REGION_M);
        Some((&self.regions.get(&region)?.patch, corner))
    }

    /// Every lattice with its square and its layer, as `bed.wgsl` numbers those.
    #[cfg(feature = "render")]
    pub fn lattices(&self) -> impl Iterator<Item = (IVec2, u32, &Arc<Lattice>)> {
        let tiles = self
            .tiles
            .iter()
            .map(|(&key, tile)| (key, 0, &tile.patch.field));
        let regions = self
            .regions
            .iter()
            .map(|(&key, region)| (key, 1, &region.patch.field));
        (tiles.chain(regions)).chain(self.shelter.iter().map(|(&key, field)| (key, 2, field)))
    }

    #[cfg(feature = "render")]
    pub fn has_shelter(&self) -> bool {
        !self.shelter.is_empty()
    }
}

/// Keys in an order that no history changes, so that work is spent the same way in every run.
pub(super) fn in_order(keys: impl Iterator<Item = IVec2>) -> Vec<IVec2> {
    let mut keys: Vec<_> = keys.collect();
    keys.sort_unstable_by_key(|key| (key.y, key.x));
    keys.dedup();
    keys
}
