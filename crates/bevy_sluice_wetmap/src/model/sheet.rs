//! The canvas of one mesh.

use std::sync::Arc;

use bevy::{math::bounding::Aabb3d, prelude::*};

use super::{Grid, Layout, Pose, Texel, flow::Downhill, frame::STRIP, geometry::Placed};

#[derive(Clone)]
pub(crate) struct Sheet {
    /// How a copy or a save finds its mesh again: a digest of the `Name`s on the way down from the canvas's
    /// entity, and of its place among the meshes that have the same.
    pub id: u64,
    pub layout: Arc<Layout>,
    pub pose: Pose,
    /// Whether its last pose could be used, so that the change to one that cannot is reported once.
    pub is_usable: bool,
    pub grid: Grid,
    pub(super) downhill: Downhill,
}

impl Sheet {
    pub fn new(id: u64, layout: Arc<Layout>) -> Self {
        Self {
            id,
            layout,
            pose: default(),
            is_usable: true,
            grid: default(),
            downhill: default(),
        }
    }

    /// Moves to another layout if the stains fit it as they are, and says whether they did.
    pub fn try_layout(&mut self, layout: &Arc<Layout>) -> bool {
        let fits = self.layout.fingerprint == layout.fingerprint;
        if fits && !Arc::ptr_eq(&self.layout, layout) {
            *self = Self {
                grid: std::mem::take(&mut self.grid),
                ..Self::new(self.id, layout.clone())
            };
        }
        fits
    }

    pub fn texel(&self, place: UVec2) -> Texel {
        self.layout
            .frame()
            .checked_index(place.as_ivec2())
            .map_or_else(Texel::default, |index| self.grid.texel(index))
    }

    pub fn texel_at(&self, index: usize) -> Texel {
        self.grid.texel(index)
    }

    /// Brings a skin's vertices up to its pose.
    pub fn skin(&mut self) {
        self.pose.skin(&self.layout.surface);
    }

    /// Its surface in the world. [`Self::skin`] comes first.
    pub fn placed(&self) -> Option<Placed<'_>> {
        self.pose.place(&self.layout.surface)
    }

    /// A box round its surface in a pose, which needs no skinning. `None` if the pose is not usable.
    pub fn bounds_in(&self, pose: &Pose) -> Option<Aabb3d> {
        pose.rough_bounds(&self.layout.surface).map(Into::into)
    }

    /// Its surface in a pose, which may be newer than its own.
    pub fn placed_in<'a>(&'a self, pose: &'a mut Pose) -> Option<Placed<'a>> {
        pose.skin(&self.layout.surface);
        pose.place(&self.layout.surface)
    }

    /// Washes each stained texel by the amount that `amount_at` gives for its place and normal in the world.
    pub fn wash(&mut self, amount_at: impl Fn(Vec3, Vec3) -> u8) {
        self.skin();
        let Some(placed) = self.pose.place(&self.layout.surface) else {
            return;
        };
        for index in (self.grid.stained_strips().iter()).flat_map(|strip| strip..strip + STRIP) {
            let is_stained = self.grid.dry[index] > 0 || self.grid.wet[index] > 0;
            if let Some(triangle) = self.layout.triangle_at(index).filter(|_| is_stained) {
                let facet = self.layout.facet(triangle, placed.corner_offsets(triangle));
                let point = placed.origin() + facet.point_at(self.layout.centre_of(index));
                self.grid
                    .wash(index, amount_at(point, placed.normal(triangle)));
            }
        }
    }

    /// In square metres.
    pub(super) fn texel_area(&self, index: usize) -> Option<f32> {
        let triangle = self.layout.triangle_at(index)?;
        Some(
            self.layout
                .facet(triangle, self.placed()?.corner_offsets(triangle))
                .texel_area(),
        )
    }

    /// The area that is wet, in square metres.
    pub fn wet_area(&self, placed: &Placed) -> f32 {
        let texels = self
            .grid
            .wet_strips
            .iter()
            .flat_map(|strip| strip..strip + STRIP)
            .filter(|&index| self.grid.wet[index] > 0);
        let mut last = (u32::MAX, 0.0);
        let areas = texels
            .filter_map(|index| self.layout.triangle_at(index))
            .map(|triangle| {
                if triangle != last.0 {
                    last = (
                        triangle,
                        self.layout
                            .facet(triangle, placed.corner_offsets(triangle))
                            .texel_area(),
                    );
                }
                f64::from(last.1)
            });
        areas.fold(0.0, |sum, area| sum + area) as f32
    }
}
