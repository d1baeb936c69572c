//! Which texels lie on the surface, which touch which, and how each is turned in the mesh.

use bevy::math::{IVec2, UVec2, Vec2, Vec3};

use super::tiles::{TILE_SIDE, TILE_TEXELS};

/// In the neighbour table, an open edge; in the facet table, a texel that is not on the surface.
pub(super) const NONE: u32 = u32::MAX;

/// The way to each of a texel's four neighbours, in the table's order.
const SIDES: [IVec2; 4] = [IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y];

/// A flat piece of the surface: how far one texel along u and along v reaches in the mesh's space.
#[derive(Clone, Copy)]
pub(super) struct Facet {
    pub along_u: Vec3,
    pub along_v: Vec3,
}

/// The shape of a canvas, shared by all canvases of one mesh and size. Texels are indexed tile by tile.
pub(crate) struct Layout {
    size: UVec2,
    tiles_across: u32,
    /// Per texel, toward +u, -u, +v and -v. If a has b as a neighbour, b has a.
    pub(super) neighbours: Vec<[u32; 4]>,
    pub(super) facet_of: Vec<u32>,
    pub(super) facets: Vec<Facet>,
    /// Whether several parts of the surface lie on the same texels.
    pub has_overlaps: bool,
}

impl Layout {
    /// A unit square that stands like Bevy's `Rectangle`.
    pub fn flat(size: UVec2) -> Self {
        let facet = Facet {
            along_u: Vec3::X / size.x as f32,
            along_v: Vec3::NEG_Y / size.y as f32,
        };
        Self::new(size, vec![facet], |_| 0)
    }

    /// Joins each texel on the surface to those beside it in the picture.
    pub(super) fn new(size: UVec2, facets: Vec<Facet>, facet_at: impl Fn(UVec2) -> u32) -> Self {
        let tiles = size.map(|side| side.div_ceil(TILE_SIDE));
        let count = (tiles.element_product() * TILE_TEXELS) as usize;
        let mut layout = Self {
            size,
            tiles_across: tiles.x,
            neighbours: vec![[NONE; 4]; count],
            facet_of: vec![NONE; count],
            facets,
            has_overlaps: false,
        };
        let places = || (0..size.y).flat_map(|y| (0..size.x).map(move |x| UVec2::new(x, y)));
        for place in places() {
            let index = layout.index_of(place);
            layout.facet_of[index] = facet_at(place);
        }
        for place in places() {
            if let Some(index) = layout.surface_index(place) {
                layout.neighbours[index] = SIDES.map(|side| {
                    let beside = layout.surface_index(place.wrapping_add_signed(side));
                    beside.map_or(NONE, |beside| beside as u32)
                });
            }
        }
        layout
    }

    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// The texel under a point, with the far borders included.
    pub fn place_at(&self, uv: Vec2) -> Option<UVec2> {
        let is_inside = uv.min_element() >= 0.0 && uv.max_element() <= 1.0;
        is_inside.then(|| (uv * self.size.as_vec2()).as_uvec2().min(self.size - 1))
    }

    pub(super) fn tile_count(&self) -> u32 {
        self.facet_of.len() as u32 / TILE_TEXELS
    }

    pub(super) fn surface_index(&self, place: UVec2) -> Option<usize> {
        let index = place.cmplt(self.size).all().then(|| self.index_of(place))?;
        (self.facet_of[index] != NONE).then_some(index)
    }

    pub(super) fn place_of(&self, index: usize) -> UVec2 {
        let (tile, within) = (index as u32 / TILE_TEXELS, index as u32 % TILE_TEXELS);
        UVec2::new(tile % self.tiles_across, tile / self.tiles_across) * TILE_SIDE
            + UVec2::new(within % TILE_SIDE, within / TILE_SIDE)
    }

    fn index_of(&self, place: UVec2) -> usize {
        let (tile, within) = (place / TILE_SIDE, place % TILE_SIDE);
        ((tile.y * self.tiles_across + tile.x) * TILE_TEXELS + within.y * TILE_SIDE + within.x)
            as usize
    }
}
