//! Many models are planks and boxes that touch without sharing a vertex. Liquid goes on to a part that comes up to
//! an open edge, unless that part faces the other way.

use std::ops::{ControlFlow, Range};

use bevy::{platform::collections::HashMap, prelude::*};

use super::{Atlas, gutters::Border};
use crate::model::geometry::{
    Bounds, Facet, Placed, SurfacePoint, TriangleMesh, nearest_on_triangle,
};

/// The widest crack that liquid crosses between two parts that share no edge, in texels.
const CRACK_TEXELS: f32 = 1.5;

/// An open edge is cut into pieces of about this many texels, and each looks for its neighbours once.
const PIECE_TEXELS: f32 = 4.0;

// Where triangles are piled on each other, as leaves are, these keep the work for a piece the same however deep the
// pile is. Any of them will do there.
const MAX_BOXES: u32 = 512;
const MAX_TESTED: usize = 128;
const MAX_FOUND: usize = 24;
const MAX_NEIGHBOURS: usize = 16;

pub(super) struct Cracks<'a> {
    atlas: &'a Atlas,
    placed: Placed<'a>,
    /// Each triangle's normal, and one of its corners.
    planes: Vec<[Vec3; 2]>,
    /// The run of `neighbours` for each piece of each border.
    pieces: HashMap<(u32, u32), Range<usize>>,
    neighbours: Vec<u32>,
    by_distance: Vec<(f32, u32)>,
}

impl<'a> Cracks<'a> {
    pub fn new(atlas: &'a Atlas, surface: &'a TriangleMesh, scale: Vec3) -> Self {
        let placed = Placed::scaled(surface, scale);
        Self {
            atlas,
            planes: surface
                .ids()
                .map(|triangle| [placed.normal(triangle), placed.corners(triangle)[0]])
                .collect(),
            placed,
            pieces: default(),
            neighbours: Vec::new(),
            by_distance: Vec::new(),
        }
    }

    fn facet(&self, triangle: u32) -> Facet {
        Facet::new(
            self.placed.corners(triangle),
            self.atlas.places[triangle as usize],
        )
    }

    /// The texel that stands for `place`, which is nearest to this share of the way along an open border.
    pub fn cross(
        &mut self,
        cells: &[u32],
        (number, border): (u32, &Border),
        share: f32,
        place: Vec2,
    ) -> Option<usize> {
        let neighbours = self.neighbours_of(number, border, share);
        if neighbours.is_empty() {
            return None;
        }
        let (facet, on_border) = (
            self.facet(border.triangle),
            border.from.lerp(border.to, share),
        );
        let texel = facet.texel_area().sqrt();
        let outward = (place - on_border).normalize_or_zero();
        let probe = facet.point_at(on_border + outward * 0.5);
        let mut nearest: Option<SurfacePoint> = None;
        for &other in &self.neighbours[neighbours] {
            // A triangle is no nearer than its plane, which is far quicker to test.
            let [normal, corner] = self.planes[other as usize];
            let best = nearest.map_or(CRACK_TEXELS * texel, |nearest| nearest.distance);
            if normal.dot(probe - corner).abs() > best + 0.05 * texel {
                continue;
            }
            self.placed
                .keep_nearer(&mut nearest, other, probe, CRACK_TEXELS * texel);
        }
        let contact = nearest?;
        // What lies back behind the edge is this part's own neighbour, and no way onward.
        let way_out = (probe - facet.point_at(on_border)).normalize_or_zero();
        if (contact.point - facet.point_at(on_border)).dot(way_out) < 0.1 * texel
            && self.planes[contact.triangle as usize][0].dot(way_out) > -0.5
        {
            return None;
        }
        let beyond = self
            .facet(contact.triangle)
            .place_of(contact.point + (facet.point_at(place) - probe));
        self.atlas.texel_near(cells, contact.triangle, beyond, 2)
    }

    /// The triangles of other islands that a probe from one piece of a border could find.
    fn neighbours_of(&mut self, number: u32, border: &Border, share: f32) -> Range<usize> {
        let count = (border.from.distance(border.to) / PIECE_TEXELS)
            .ceil()
            .max(1.0);
        let piece = (share * count).min(count - 1.0).floor();
        if let Some(known) = self.pieces.get(&(number, piece as u32)) {
            return known.clone();
        }
        let facet = self.facet(border.triangle);
        let [from, to] = [piece, piece + 1.0]
            .map(|end| facet.point_at(border.from.lerp(border.to, end / count)));
        let widest = CRACK_TEXELS * facet.texel_area().sqrt()
            + 0.5 * (facet.along_u.length() + facet.along_v.length());
        let (middle, reach) = (from.midpoint(to), from.distance(to) / 2.0 + widest);
        let (island, [normal, _]) = (
            self.atlas.island_of[border.triangle as usize],
            self.planes[border.triangle as usize],
        );
        let mut tested = 0;
        self.placed
            .near_at_most(Bounds::around(middle, reach), MAX_BOXES, |other| {
                if self.atlas.island_of[other as usize] == island {
                    return ControlFlow::Continue(());
                }
                tested += 1;
                let [other_normal, corner] = self.planes[other as usize];
                let [one, two] = [from, to].map(|end| other_normal.dot(end - corner));
                let is_near_plane = one.min(two) <= widest && one.max(two) >= -widest;
                if is_near_plane && other_normal.dot(normal) > -0.2 {
                    let distance =
                        nearest_on_triangle(self.placed.corners(other), middle).distance(middle);
                    self.by_distance
                        .extend((distance <= reach).then_some((distance, other)));
                }
                match tested < MAX_TESTED && self.by_distance.len() < MAX_FOUND {
                    true => ControlFlow::Continue(()),
                    false => ControlFlow::Break(()),
                }
            });
        self.by_distance
            .sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        let first = self.neighbours.len();
        self.neighbours.extend(
            self.by_distance
                .drain(..)
                .take(MAX_NEIGHBOURS)
                .map(|(_, other)| other),
        );
        self.pieces
            .insert((number, piece as u32), first..self.neighbours.len());
        first..self.neighbours.len()
    }
}
