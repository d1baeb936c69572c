//! Finds a point on any of a canvas's meshes.

use std::ops::ControlFlow;

use bevy::prelude::*;
use bevy_sluice_core::spatial::{SpatialIndex, box_around};

use crate::model::{
    Layout, Sheet,
    geometry::{Bounds, Placed, SurfacePoint},
};

#[derive(Clone, Copy)]
pub(crate) struct Spot {
    pub sheet: usize,
    /// The index of the texel there.
    pub index: Option<usize>,
    pub point: Vec3,
    /// The normal, on the side that a ray came from.
    pub normal: Vec3,
    pub is_from_behind: bool,
    /// The way back along the ray that found it, if things in that way cast shadows.
    pub toward_source: Option<Vec3>,
    pub distance: f32,
    /// The side of a texel there, in metres.
    pub texel: f32,
}

impl Spot {
    fn new(
        sheet: usize,
        layout: &Layout,
        placed: &Placed,
        SurfacePoint {
            triangle,
            point,
            distance,
        }: SurfacePoint,
    ) -> Self {
        let facet = layout.facet(triangle, placed.corner_offsets(triangle));
        let index = layout.texel_near(triangle, facet.place_of(point - placed.origin()));
        Self {
            sheet,
            index,
            point,
            normal: placed.normal(triangle),
            is_from_behind: false,
            toward_source: None,
            distance,
            texel: facet.texel_area().sqrt(),
        }
    }
}

/// What is looked for. Each direction has length 1.
#[derive(Clone, Copy)]
pub(crate) enum Search {
    /// Where a ray first meets any face.
    Ray(Vec3, Vec3),
    /// Where something that falls first meets a face that can hold it.
    Fall(Vec3, Vec3),
    Nearest(Vec3),
}

impl Search {
    pub fn on(self, sheet: usize, layout: &Layout, placed: &Placed, reach: f32) -> Option<Spot> {
        // What runs off the foot of a wall must not land on that wall again.
        const LEAST_UPWARD: f32 = 0.05;
        let contact = match self {
            Self::Ray(origin, direction) => {
                placed.raycast_where(origin, direction, reach, |_| true)
            }
            Self::Fall(origin, down) => placed.raycast_where(origin, down, reach, |triangle| {
                placed.normal(triangle).dot(down) < -LEAST_UPWARD
            }),
            Self::Nearest(point) => placed.nearest(point, reach),
        };
        let mut spot = Spot::new(sheet, layout, placed, contact?);
        if let Self::Ray(_, direction) = self {
            spot.is_from_behind = spot.normal.dot(direction) > 0.0;
            spot.normal *= if spot.is_from_behind { -1.0 } else { 1.0 };
            spot.toward_source = Some(-direction);
        }
        Some(spot)
    }

    /// Visits the meshes whose boxes it reaches, in no particular order.
    pub fn candidates<Key: Copy + Eq + std::hash::Hash>(
        self,
        index: &SpatialIndex<Key>,
        reach: f32,
        mut visit: impl FnMut(Key),
    ) {
        match self {
            Self::Ray(origin, direction) | Self::Fall(origin, direction) => {
                _ = index.along(origin, direction, reach, |key| {
                    visit(key);
                    ControlFlow::Continue(())
                })
            }
            Self::Nearest(point) => index.touching(box_around(point, reach), visit),
        }
    }
}

/// A canvas's meshes in the world, with an index so that far ones cost nothing.
#[derive(Clone, Copy)]
pub(super) struct Surfaces<'a> {
    pub sheets: &'a [Sheet],
    pub index: &'a SpatialIndex<usize>,
}

impl<'a> Surfaces<'a> {
    pub fn all(self) -> impl Iterator<Item = (usize, &'a Layout, Placed<'a>)> {
        (self.sheets.iter().enumerate())
            .filter_map(|(number, sheet)| Some((number, &*sheet.layout, sheet.placed()?)))
    }

    pub fn near(self, bounds: Bounds, mut visit: impl FnMut(usize, &'a Layout, Placed<'a>)) {
        self.index.touching(bounds.into(), |number| {
            if let Some(placed) = self.sheets[number].placed() {
                visit(number, &self.sheets[number].layout, placed);
            }
        });
    }

    /// Of two meshes that are equally near, the later wins.
    pub fn find(self, search: Search, reach: f32) -> Option<Spot> {
        let mut best: Option<Spot> = None;
        search.candidates(self.index, reach, |number| {
            let (sheet, reach) = (
                &self.sheets[number],
                best.map_or(reach, |best| best.distance),
            );
            let found = sheet
                .placed()
                .and_then(|placed| search.on(number, &sheet.layout, &placed, reach));
            best = found
                .filter(|found| {
                    best.is_none_or(|best| found.distance < best.distance || number > best.sheet)
                })
                .or(best);
        });
        best
    }

    /// Whether a ray meets anything within `reach`.
    pub fn block(self, origin: Vec3, direction: Vec3, reach: f32) -> bool {
        let met = self.index.along(origin, direction, reach, |number| {
            match self.sheets[number].placed() {
                Some(placed) if placed.blocks(origin, direction, reach) => ControlFlow::Break(()),
                _ => ControlFlow::Continue(()),
            }
        });
        met.is_break()
    }
}
