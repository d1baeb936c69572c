//! Finds a point on any of the meshes of a canvas or a level.

use std::ops::ControlFlow;

use bevy::prelude::*;
use bevy_sluice_core::spatial::{SpatialIndex, box_around};

use crate::model::{
    Layout, Sheet,
    geometry::{Bounds, Placed, nearest_on_triangle},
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
    /// For what is poured from a point, which may lie on the ground or a little in it.
    pub fn poured(origin: Vec3, down: Vec3) -> Self {
        const HEADROOM: f32 = 0.02;
        let down = down.normalize_or(Vec3::NEG_Y);
        Self::Fall(origin - down * HEADROOM, down)
    }

    /// The same, in the space whose origin is this point.
    pub fn seen_from(self, origin: Vec3) -> Self {
        match self {
            Self::Ray(start, direction) => Self::Ray(start - origin, direction),
            Self::Fall(start, down) => Self::Fall(start - origin, down),
            Self::Nearest(point) => Self::Nearest(point - origin),
        }
    }

    pub fn on(self, sheet: usize, layout: &Layout, placed: &Placed, reach: f32) -> Option<Spot> {
        let (mut spot, triangle) = self.among_triangles(sheet, placed, reach)?;
        let facet = layout.facet(triangle, placed.corner_offsets(triangle));
        spot.index = layout.texel_near(triangle, facet.place_of(spot.point - placed.origin()));
        spot.texel = facet.texel_area().sqrt();
        Some(spot)
    }

    /// The spot, with nothing of texels filled in, and its triangle.
    pub fn among_triangles(self, sheet: usize, placed: &Placed, reach: f32) -> Option<(Spot, u32)> {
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
        }?;
        let mut spot = Spot {
            sheet,
            index: None,
            point: contact.point,
            normal: placed.normal(contact.triangle),
            is_from_behind: false,
            toward_source: None,
            distance: contact.distance,
            texel: 0.0,
        };
        if let Self::Ray(_, direction) = self {
            spot.is_from_behind = spot.normal.dot(direction) > 0.0;
            spot.normal *= if spot.is_from_behind { -1.0 } else { 1.0 };
            spot.toward_source = Some(-direction);
        }
        Some((spot, contact.triangle))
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

/// One mesh of a canvas or a level.
pub(crate) trait Part {
    /// Whether parts touch and overlap, so that some of their faces are buried.
    const IS_WELDED: bool = false;

    fn placed(&self) -> Option<Placed<'_>>;

    /// `number` is its place in the list.
    fn search(&self, number: usize, search: Search, reach: f32) -> Option<Spot>;

    /// Of two parts that are equally near, the one of higher rank wins.
    fn rank(&self, number: usize) -> u64;
}

impl Part for Sheet {
    fn placed(&self) -> Option<Placed<'_>> {
        Sheet::placed(self)
    }

    fn search(&self, number: usize, search: Search, reach: f32) -> Option<Spot> {
        search.on(number, &self.layout, &self.placed()?, reach)
    }

    fn rank(&self, number: usize) -> u64 {
        number as u64
    }
}

/// Meshes in their places, with an index so that far ones cost nothing.
pub(crate) struct Surfaces<'a, P> {
    pub parts: &'a [P],
    pub index: &'a SpatialIndex<usize>,
}

impl<P> Copy for Surfaces<'_, P> {}

impl<P> Clone for Surfaces<'_, P> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<'a, P: Part> Surfaces<'a, P> {
    pub fn all(self) -> impl Iterator<Item = (usize, &'a P, Placed<'a>)> {
        (self.parts.iter().enumerate())
            .filter_map(|(number, part)| Some((number, part, part.placed()?)))
    }

    pub fn bounds(self) -> Bounds {
        (self.all()).fold(Bounds::EMPTY, |all, (.., placed)| {
            all.union(placed.bounds())
        })
    }

    pub fn near(self, bounds: Bounds, mut visit: impl FnMut(usize, &'a P, Placed<'a>)) {
        self.index.touching(bounds.into(), |number| {
            if let Some(placed) = self.parts[number].placed() {
                visit(number, &self.parts[number], placed);
            }
        });
    }

    pub fn find(self, search: Search, reach: f32) -> Option<Spot> {
        let mut best: Option<Spot> = None;
        let rank = |spot: &Spot| self.parts[spot.sheet].rank(spot.sheet);
        search.candidates(self.index, reach, |number| {
            let reach = best.map_or(reach, |best| best.distance);
            best = (self.parts[number].search(number, search, reach))
                .filter(|found| {
                    best.is_none_or(|best| {
                        found.distance < best.distance || rank(found) > rank(&best)
                    })
                })
                .or(best);
        });
        match (search, best) {
            (Search::Nearest(point), Some(best)) if P::IS_WELDED => {
                Some(self.unburied(point, best))
            }
            _ => best,
        }
    }

    /// Where paint that flies along a ray lands.
    pub fn struck(self, origin: Vec3, direction: Vec3, reach: f32) -> Option<Spot> {
        let spot = self.find(Search::Ray(origin, direction), reach)?;
        let open = (P::IS_WELDED && !spot.is_from_behind).then(|| self.unburied(spot.point, spot));
        open.filter(|open| open.normal.dot(direction) < 0.0)
            .or(Some(spot))
    }

    /// Where two blocks meet, their buried sides are as near as their tops. This gives a face that is in the open, if any is.
    fn unburied(self, point: Vec3, nearest: Spot) -> Spot {
        let (slack, mut ties) = (0.02 * nearest.texel, Vec::new());
        let bounds = Bounds::around(nearest.point, slack);
        self.near(bounds, |sheet, part, placed| {
            placed.near(bounds, |triangle| {
                let (corners, normal) = (placed.corners(triangle), placed.normal(triangle));
                if nearest_on_triangle(corners, point).distance(nearest.point) <= slack {
                    let inward =
                        (corners.iter().sum::<Vec3>() / 3.0 - nearest.point).normalize_or_zero();
                    ties.push((
                        (part.rank(sheet), triangle),
                        Spot {
                            sheet,
                            normal,
                            ..nearest
                        },
                        inward,
                    ));
                }
            });
        });
        if ties
            .iter()
            .all(|tie| tie.1.normal.dot(nearest.normal) > 0.5)
        {
            return nearest;
        }
        ties.sort_unstable_by_key(|tie| tie.0);
        let is_open = |(_, spot, inward): &&(_, Spot, Vec3)| {
            if ties
                .iter()
                .any(|other| other.1.normal.dot(spot.normal) < -0.99)
            {
                // It lies against another.
                return false;
            }
            let start = spot.point + (*inward + 0.1 * spot.normal) * spot.texel;
            self.find(Search::Ray(start, spot.normal), f32::MAX)
                .is_none_or(|met| !met.is_from_behind)
        };
        ties.iter().find(is_open).map_or(nearest, |tie| tie.1)
    }

    /// Whether a ray meets anything within `reach`.
    pub fn block(self, origin: Vec3, direction: Vec3, reach: f32) -> bool {
        let met = self.index.along(origin, direction, reach, |number| {
            match self.parts[number].placed() {
                Some(placed) if placed.blocks(origin, direction, reach) => ControlFlow::Break(()),
                _ => ControlFlow::Continue(()),
            }
        });
        met.is_break()
    }
}
