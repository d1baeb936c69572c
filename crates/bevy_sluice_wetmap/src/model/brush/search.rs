//! Finds a point on any of a canvas's meshes.

use bevy::prelude::*;

use crate::model::{
    Layout,
    geometry::{Contact, Placed},
};

#[derive(Clone, Copy)]
pub(crate) struct Spot {
    pub sheet: usize,
    /// The index of the texel there.
    pub index: Option<usize>,
    pub point: Vec3,
    /// On the side that a ray came from.
    pub normal: Vec3,
    pub is_from_behind: bool,
    /// Back along the ray that found it, if things in that way cast shadows.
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
        Contact {
            triangle,
            point,
            distance,
        }: Contact,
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

fn closest<'a>(
    surfaces: impl Iterator<Item = (usize, &'a Layout, Placed<'a>)>,
    reach: f32,
    find: impl Fn(&Placed, f32) -> Option<Contact>,
) -> Option<Spot> {
    surfaces.fold(None, |best: Option<Spot>, (sheet, layout, placed)| {
        let contact = find(&placed, best.map_or(reach, |best| best.distance));
        contact
            .map(|contact| Spot::new(sheet, layout, &placed, contact))
            .or(best)
    })
}

/// `direction` has length 1.
pub(crate) fn first_hit<'a>(
    surfaces: impl Iterator<Item = (usize, &'a Layout, Placed<'a>)>,
    origin: Vec3,
    direction: Vec3,
    reach: f32,
) -> Option<Spot> {
    let spot = closest(surfaces, reach, |placed, reach| {
        placed.raycast(origin, direction, reach)
    })?;
    let is_from_behind = spot.normal.dot(direction) > 0.0;
    Some(Spot {
        normal: if is_from_behind {
            -spot.normal
        } else {
            spot.normal
        },
        is_from_behind,
        toward_source: Some(-direction),
        ..spot
    })
}

pub(crate) fn nearest_spot<'a>(
    surfaces: impl Iterator<Item = (usize, &'a Layout, Placed<'a>)>,
    point: Vec3,
    reach: f32,
) -> Option<Spot> {
    closest(surfaces, reach, |placed, reach| {
        placed.nearest(point, reach, |_| true)
    })
}

/// Where something that falls first meets a face that can hold it.
pub(crate) fn landing<'a>(
    surfaces: impl Iterator<Item = (usize, &'a Layout, Placed<'a>)>,
    origin: Vec3,
    down: Vec3,
) -> Option<Spot> {
    // What runs off the foot of a wall must not land on that wall again.
    const LEAST_UPWARD: f32 = 0.05;
    closest(surfaces, f32::MAX, |placed, reach| {
        placed.raycast_where(origin, down, reach, |triangle| {
            placed.normal(triangle).dot(down) < -LEAST_UPWARD
        })
    })
}
