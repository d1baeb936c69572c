//! The suite on Rapier, and what only Rapier has.

mod cost;
mod features;
mod hooks;
#[path = "../suite/mod.rs"]
mod suite;

use bevy::prelude::*;
use bevy_sluice_materials::{SurfaceHit, SurfaceQuery};
use sluice_engines::rapier::*;

/// What makes a collider solid while it has no body of its own.
fn part_of_level(_: &mut World) -> impl Bundle + use<> {}

fn cast(surfaces: &SurfaceQuery, ray: Ray3d) -> Option<SurfaceHit> {
    surfaces.raycast(ray, 9.0, default())
}
