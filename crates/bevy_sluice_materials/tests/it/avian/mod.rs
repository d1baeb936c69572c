//! The suite on Avian, and what only Avian has.

mod features;
#[path = "../suite/mod.rs"]
mod suite;

use bevy::prelude::*;
use bevy_sluice_materials::{SurfaceHit, SurfaceQuery};
use sluice_engines::avian::*;

/// What makes a collider solid while it has no body of its own.
fn part_of_level(world: &mut World) -> impl Bundle + use<> {
    ChildOf(world.spawn(FIXED).id())
}

fn cast(surfaces: &SurfaceQuery, ray: Ray3d) -> Option<SurfaceHit> {
    surfaces.cast_ray(ray, 9.0, &default())
}
