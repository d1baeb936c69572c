//! Which triangles meet along an edge, whatever vertices the mesh has split there.

use bevy::{platform::collections::HashMap, prelude::*};

use crate::model::{
    geometry::{TriangleMesh, normal_of},
    steps::{pause, pause_every},
};

/// The most triangles round one edge among which a partner is looked for.
const MAX_FAN: usize = 8;

/// The edge of a triangle that starts at one of its corners.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Edge(u32);

impl Edge {
    pub fn all_of(triangle: u32) -> [Self; 3] {
        [0, 1, 2].map(|corner| Self(3 * triangle + corner))
    }

    pub fn triangle(self) -> u32 {
        self.0 / 3
    }

    /// Its start, its end and the opposite corner, from its triangle's three.
    pub fn pick<T: Copy>(self, corners: [T; 3]) -> [T; 3] {
        [0, 1, 2].map(|step| corners[((self.0 + step) % 3) as usize])
    }
}

pub(super) struct Adjacency(Vec<Option<Edge>>);

impl Adjacency {
    pub async fn new(surface: &TriangleMesh) -> Self {
        let welded = weld(surface).await;
        let mut edges: Vec<([u32; 2], bool, Edge)> = surface
            .ids()
            .flat_map(Edge::all_of)
            .map(|edge| {
                let [from, to, _] = edge.pick(surface.at_corners(edge.triangle(), &welded));
                ([from.min(to), from.max(to)], from < to, edge)
            })
            .collect();
        pause().await;
        edges.sort_unstable();

        let normal = |edge: Edge| normal_of(surface.corners(edge.triangle())).normalize_or_zero();
        let mut twins = vec![None; edges.len()];
        let mut pairs = Vec::new();
        for (turn, fan) in edges.chunk_by(have_same_ends).enumerate() {
            pause_every(1 << 12, turn).await;
            let (falling, rising) = fan.split_at(fan.partition_point(|edge| !edge.1));
            for &(.., one) in falling.iter().take(MAX_FAN) {
                pairs.extend(
                    rising
                        .iter()
                        .take(MAX_FAN)
                        .map(|&(.., other)| (normal(one).dot(normal(other)), one, other)),
                );
            }
            // Where more than two triangles meet, the flattest joints go first.
            pairs.sort_by(|a, b| b.0.total_cmp(&a.0));
            for (_, one, other) in pairs.drain(..) {
                if twins[one.0 as usize].is_none() && twins[other.0 as usize].is_none() {
                    (twins[one.0 as usize], twins[other.0 as usize]) = (Some(other), Some(one));
                }
            }
        }
        Self(twins)
    }

    /// The same edge in the triangle beyond it, where it runs the other way.
    pub fn twin(&self, edge: Edge) -> Option<Edge> {
        self.0[edge.0 as usize]
    }
}

fn have_same_ends(a: &([u32; 2], bool, Edge), b: &([u32; 2], bool, Edge)) -> bool {
    a.0 == b.0
}

/// For each vertex, the first one at its position, give or take rounding.
async fn weld(surface: &TriangleMesh) -> Vec<u32> {
    const CELLS_ACROSS: f32 = (1 << 18) as f32;
    // In cells: a few roundings of the largest coordinate.
    const SLACK: f32 = 0.1;
    let largest = surface
        .ids()
        .flat_map(|triangle| surface.corners(triangle))
        .fold(0.0, |largest, corner| {
            corner.abs().max_element().max(largest)
        });
    let mut first_in: HashMap<IVec3, u32> = HashMap::with_capacity(surface.positions.len());
    let mut weld = |position: Vec3, vertex: u32| {
        if !position.is_finite() {
            return vertex;
        }
        let place = position / largest * CELLS_ACROSS;
        let cell = |offset: f32| (place + offset).round().as_ivec3();
        let (low, high) = (cell(-SLACK), cell(SLACK));
        let mut around = (low.x..=high.x).flat_map(|x| {
            (low.y..=high.y).flat_map(move |y| (low.z..=high.z).map(move |z| IVec3::new(x, y, z)))
        });
        around
            .find_map(|cell| first_in.get(&cell).copied())
            .unwrap_or_else(|| *first_in.entry(cell(0.0)).or_insert(vertex))
    };
    let mut welded = Vec::with_capacity(surface.positions.len());
    for (vertex, &position) in surface.positions.iter().enumerate() {
        pause_every(1 << 12, vertex).await;
        welded.push(weld(position, vertex as u32));
    }
    welded
}
