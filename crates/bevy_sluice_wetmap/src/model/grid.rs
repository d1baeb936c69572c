//! A canvas's state.

use std::sync::Arc;

use bevy::math::{Mat3, UVec2, Vec3};
use bevy_sluice_core::Digest;

use super::{
    layout::{Layout, NONE},
    ledger::Ledger,
    slope::Slope,
    texel::{Liquid, Mixture, Texel},
    tiles::{TileSet, texels_of},
};

/// Whether some pictures show this very grid. A copy starts over, since it may replace any other.
pub(super) struct Shown(pub bool);

impl Clone for Shown {
    fn clone(&self) -> Self {
        Self(false)
    }
}

#[derive(Clone)]
pub(crate) struct Grid {
    pub(super) layout: Arc<Layout>,
    /// Empty until the first paint.
    pub(super) texels: Vec<Texel>,
    pub(super) ledger: Ledger,
    /// Ticks since the canvas was last dry, which pace the runs on gentle slopes.
    pub(super) wet_ticks: u32,
    pub(super) wet_tiles: TileSet,
    pub(super) unshaded_tiles: TileSet,
    pub(super) shown: Shown,
    /// One per facet, for `pose`.
    pub(super) slopes: Vec<Slope>,
    pose: (Mat3, Vec3),
}

impl Grid {
    pub fn new(layout: Arc<Layout>) -> Self {
        Self {
            layout,
            texels: Vec::new(),
            ledger: Ledger::default(),
            wet_ticks: 0,
            wet_tiles: TileSet::default(),
            unshaded_tiles: TileSet::default(),
            shown: Shown(false),
            slopes: Vec::new(),
            pose: (Mat3::IDENTITY, Vec3::NEG_Y),
        }
    }

    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    pub fn ledger(&self) -> Ledger {
        self.ledger
    }

    pub fn texel(&self, place: UVec2) -> Texel {
        let index = self.layout.surface_index(place);
        index
            .and_then(|index| self.texels.get(index))
            .copied()
            .unwrap_or_default()
    }

    /// Moves the stains to another layout of the same size.
    pub fn set_layout(&mut self, layout: &Arc<Layout>) {
        if !Arc::ptr_eq(&self.layout, layout) {
            self.layout = layout.clone();
            self.slopes.clear();
            self.wipe(|index| layout.facet_of[index] == NONE);
        }
    }

    /// Says how the mesh is turned and scaled in the world, and which way is down there.
    pub fn set_pose(&mut self, to_world: Mat3, down: Vec3) {
        if self.pose != (to_world, down) {
            self.pose = (to_world, down);
            self.slopes.clear();
        }
    }

    pub(super) fn refresh_slopes(&mut self) {
        if self.slopes.is_empty() {
            let (to_world, down) = self.pose;
            let facets = self.layout.facets.iter();
            self.slopes
                .extend(facets.map(|&facet| Slope::new(facet, to_world, down)));
        }
    }

    /// Adds fresh liquid to one texel. Beside the surface it misses, and was never painted.
    pub fn pour(&mut self, place: UVec2, liquid: Liquid, amount: u8) {
        let Some(index) = self.layout.surface_index(place) else {
            return;
        };
        self.texels
            .resize(self.layout.facet_of.len(), Texel::default());
        let texel = &mut self.texels[index];
        let taken = amount.min(u8::MAX - texel.wet);
        let mut mixture = Mixture::default();
        mixture.add(taken, liquid, 0);
        mixture.settle_on(texel);
        self.wet_tiles.insert_tile_of(index);
        self.ledger.painted += u64::from(amount);
        self.ledger.wet += u64::from(taken);
        self.ledger.refused += u64::from(amount - taken);
    }

    pub fn clear(&mut self) {
        self.wipe(|_| true);
    }

    fn wipe(&mut self, is_wiped: impl Fn(usize) -> bool) {
        for (index, texel) in self.texels.iter_mut().enumerate() {
            if *texel != Texel::default() && is_wiped(index) {
                let Texel { wet, dry, .. } = std::mem::take(texel);
                self.ledger.wet -= u64::from(wet);
                self.ledger.dried -= u64::from(dry);
                self.ledger.cleared += u64::from(wet) + u64::from(dry);
                self.unshaded_tiles.insert_tile_of(index);
            }
        }
    }

    pub fn is_shown(&self) -> bool {
        self.shown.0
    }

    pub fn needs_shading(&self) -> bool {
        !self.unshaded_tiles.is_empty()
    }

    /// Has every stain shaded again, for new images or a new look.
    pub fn mark_stains_unshaded(&mut self) {
        for tile in 0..self.layout.tile_count() {
            let texels = self.texels.get(texels_of(tile)).unwrap_or_default();
            if texels.iter().any(|texel| *texel != Texel::default()) {
                self.unshaded_tiles.insert(tile);
            }
        }
    }

    pub fn digest(&self, digest: &mut Digest) {
        digest.integer(self.ledger.painted);
        digest.integer(self.wet_ticks.into());
        for (index, texel) in self.texels.iter().enumerate() {
            if *texel != Texel::default() {
                digest.integer(index as u64);
                digest.bytes(&[texel.wet, texel.liquid.0]);
                digest.integer(u64::from(texel.age) << 16 | u64::from(texel.dry));
            }
        }
    }
}
