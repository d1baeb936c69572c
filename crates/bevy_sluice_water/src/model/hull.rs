//! A closed surface of triangles, whose volume can displace water.

use bevy::{math::Affine3A, platform::collections::HashMap, prelude::*};

/// A third of the shortest wave that moves the surface.
const LONGEST_EDGE_M: f32 = 1.5;

/// A larger hull gets longer edges, so that its cost has a bound.
const MOST_EDGES_ALONG: f32 = 12.0;

#[derive(Clone, Debug, Default)]
pub(crate) struct Hull {
    pub vertices: Vec<Vec3A>,
    /// Counter-clockwise from outside.
    pub triangles: Vec<[u32; 3]>,
    pub volume: f32,
    /// Of the box round it.
    pub centre: Vec3A,
    pub half_size: Vec3A,
}

impl Hull {
    /// Takes a surface that is known to be closed, in either winding.
    pub fn new(vertices: &[Vec3], triangles: &[[u32; 3]]) -> Self {
        let mut hull = Self {
            vertices: vertices.iter().map(|&vertex| vertex.into()).collect(),
            triangles: triangles.to_vec(),
            ..default()
        };
        hull.measure();
        if hull.volume < 0.0 {
            hull.triangles
                .iter_mut()
                .for_each(|corners| corners.swap(0, 1));
            hull.volume = -hull.volume;
        }
        hull
    }

    /// Whether each edge is run as often one way as the other. Vertices at one place count as one.
    pub fn is_closed(vertices: &[Vec3], triangles: &[[u32; 3]]) -> bool {
        let extent = vertices
            .iter()
            .fold(0.0, |extent, vertex| vertex.abs().max_element().max(extent));
        // A seam's two sides may differ in their last bits.
        let place = |index: u32| {
            (vertices[index as usize] / extent * 1e5)
                .round()
                .as_ivec3()
                .to_array()
        };
        let mut runs: HashMap<_, i32> = HashMap::new();
        for &[a, b, c] in triangles {
            for (from, to) in [(a, b), (b, c), (c, a)].map(|(from, to)| (place(from), place(to))) {
                *runs.entry((from.min(to), from.max(to))).or_default() += from.cmp(&to) as i32;
            }
        }
        runs.values().all(|&balance| balance == 0)
    }

    /// Flat facets hold less than the curved shape that they stand for.
    pub fn swollen_to(mut self, volume: f32) -> Self {
        let scale = ops::cbrt(volume / self.volume);
        for vertex in &mut self.vertices {
            *vertex = self.centre + (*vertex - self.centre) * scale;
        }
        self.measure();
        self
    }

    /// Where parts overlap, their volume counts twice, as their mass does.
    pub fn joined(parts: impl IntoIterator<Item = (Affine3A, Self)>) -> Self {
        let mut whole = Self::default();
        for (pose, part) in parts {
            let first = whole.vertices.len() as u32;
            whole.triangles.extend(
                part.triangles
                    .iter()
                    .map(|corners| corners.map(|corner| first + corner)),
            );
            whole.vertices.extend(
                part.vertices
                    .iter()
                    .map(|&vertex| pose.transform_point3a(vertex)),
            );
        }
        whole.measure();
        whole
    }

    /// Halves long edges, so that the hull feels the waves between its corners.
    pub fn refined(mut self) -> Self {
        let longest = LONGEST_EDGE_M.max(2.0 * self.half_size.length() / MOST_EDGES_ALONG);
        // Far from the origin, the middle of a short edge would round to one of its ends.
        let longest =
            longest.max(16.0 * f32::EPSILON * (self.centre.abs() + self.half_size).max_element());
        let mut middles = HashMap::new();
        let mut to_check = std::mem::take(&mut self.triangles);
        while let Some([a, b, c]) = to_check.pop() {
            let ends = |[a, b, _]: [u32; 3]| (self.vertices[a as usize], self.vertices[b as usize]);
            let length = |turned| ends(turned).0.distance(ends(turned).1);
            let turned = [[b, c, a], [c, a, b]]
                .into_iter()
                .fold([a, b, c], |best, other| {
                    if length(other) > length(best) {
                        other
                    } else {
                        best
                    }
                });
            if length(turned) > longest {
                let ([a, b, c], middle) = (turned, ends(turned).0.midpoint(ends(turned).1));
                let middle = *middles.entry((a.min(b), a.max(b))).or_insert_with(|| {
                    self.vertices.push(middle);
                    self.vertices.len() as u32 - 1
                });
                to_check.extend([[a, middle, c], [middle, b, c]]);
            } else {
                self.triangles.push(turned);
            }
        }
        self
    }

    fn measure(&mut self) {
        let low = self.vertices.iter().copied().fold(Vec3A::MAX, Vec3A::min);
        let high = self.vertices.iter().copied().fold(Vec3A::MIN, Vec3A::max);
        (self.centre, self.half_size) = (low.midpoint(high), (high - low) / 2.0);
        let cones = self.triangles.iter().map(|corners| {
            let [a, b, c] = corners.map(|corner| self.vertices[corner as usize] - self.centre);
            f64::from(a.dot(b.cross(c)))
        });
        self.volume = (cones.sum::<f64>() / 6.0) as f32;
    }
}
