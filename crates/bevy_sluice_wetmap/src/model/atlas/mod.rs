//! Lays a mesh's surface out on a grid of texels.
//!
//! Saves hold texels by their place in the layout. So a change to what this module makes of a mesh needs a
//! new save version, with the old way kept for old saves.

mod adjacency;
mod charts;
mod cracks;
mod gutters;
mod layout;
mod overlay_mesh;
mod own_uvs;
mod packing;
mod raster;
mod request;

use bevy::prelude::*;

pub(crate) use layout::Layout;
pub(crate) use request::{MAX_SIDE, Request, Resolution, Stretch};

use super::{
    frame::Frame,
    geometry::TriangleMesh,
    steps::{finish, pause},
};
use adjacency::Adjacency;
use charts::ChartBuilder;

/// Where each triangle lies in the picture.
pub(super) struct Atlas {
    pub frame: Frame,
    /// The places of each triangle's corners, in texels.
    pub places: Vec<[Vec2; 3]>,
    island_of: Vec<u32>,
    islands: Vec<Island>,
    /// The texels to a metre, if the density that was asked for did not fit.
    lowered_density: Option<f32>,
}

/// A piece of the surface that lies unbroken in the picture, in a box that it shares with no other.
#[derive(Clone, Copy)]
struct Island {
    cell: URect,
    /// How many texels beyond its border show what lies there.
    gutter: u32,
}

impl Layout {
    /// It works in [steps](super::steps). The error completes a sentence about the mesh's entity.
    pub async fn build(mesh: &Mesh, request: Request) -> Result<Self, String> {
        let surface = TriangleMesh::read_in_steps(mesh).await?;
        let points: Vec<Vec3> = surface
            .positions
            .iter()
            .map(|&position| position * request.stretch.scale())
            .collect();
        let adjacency = Adjacency::new(&surface).await;
        let mut kept = None;
        if let Some(atlas) = own_uvs::atlas(&surface, &points, &adjacency, request.resolution) {
            let (cells, overlapping) = raster::claim(&atlas, &surface).await;
            kept = overlapping.is_empty().then_some((atlas, cells));
        }
        let (atlas, mut cells) = match kept {
            Some(kept) => kept,
            None => unwrap(&surface, &points, &adjacency, request.resolution).await?,
        };
        let borders = gutters::borders(&atlas, &adjacency);
        raster::fill_slivers(&atlas, &borders, &mut cells).await;
        gutters::fill(&atlas, &surface, request.stretch, &borders, &mut cells).await;
        Ok(Self::new(surface, atlas, cells, request.stretch).await)
    }

    /// A unit square that stands like Bevy's `Rectangle`.
    pub fn bare(size: UVec2) -> Self {
        let surface =
            TriangleMesh::read(&Rectangle::default().into()).expect("a rectangle has triangles");
        let atlas = own_uvs::filling(&surface, size);
        let (cells, _) = finish(raster::claim(&atlas, &surface));
        finish(Self::new(surface, atlas, cells, Stretch::default()))
    }
}

/// A chart that winds over itself, as a spiral ramp does, is cut up until none does.
async fn unwrap(
    surface: &TriangleMesh,
    points: &[Vec3],
    adjacency: &Adjacency,
    resolution: Resolution,
) -> Result<(Atlas, Vec<u32>), String> {
    pause().await;
    let mut charter = ChartBuilder::new(surface, points, adjacency);
    let mut charts = charter.grow(surface.ids().collect(), usize::MAX).await;
    loop {
        let atlas = packing::pack(&charts, surface, points, resolution).await?;
        let (cells, overlapping) = raster::claim(&atlas, surface).await;
        if overlapping.is_empty() {
            return Ok((atlas, cells));
        }
        for &island in overlapping.iter().rev() {
            let triangles = charts.swap_remove(island as usize).triangles;
            let half = triangles.len() / 2;
            charts.extend(charter.grow(triangles, half).await);
        }
    }
}
