//! A closed surface of triangles, whose volume can displace water.

use bevy::{math::Affine3A, platform::collections::HashMap, prelude::*};
use bevy_sluice_core::physics::Solid;

/// A third of the shortest wave that moves the surface.
const LONGEST_EDGE_M: f32 = 1.5;

/// A larger hull gets longer edges, so that its cost has a bound.
const MOST_EDGES_ALONG: f32 = 12.0;

#[derive(Clone, Debug, Default)]
pub(crate) struct Hull {
    pub vertices: Vec<Vec3A>,
    /// The triangles, counter-clockwise from outside.
    pub triangles: Vec<[u32; 3]>,
    pub volume: f32,
    /// The centre of the box round it.
    pub centre: Vec3A,
    pub half_size: Vec3A,
    /// Whether it stands for a smooth hull, which the water follows closely.
    pub is_faired: bool,
}

/// The part of a hull under a plane.
pub(crate) struct HullPart {
    pub volume: f32,
    pub centre: Vec3A,
    /// The area of the cut.
    pub surface: f32,
}

/// Visits the part of a triangle where `w` is 0 or more, as one or two triangles.
#[inline(always)]
pub(super) fn clip([a, b, c]: [Vec4; 3], mut visit: impl FnMut([Vec4; 3])) {
    let cut = |wet: Vec4, dry: Vec4| wet.lerp(dry, wet.w / (wet.w - dry.w));
    // Turned so that the odd one out comes first.
    match ([a.w >= 0.0, b.w >= 0.0, c.w >= 0.0], [a, b, c]) {
        ([true, true, true], whole) => visit(whole),
        ([false, false, false], _) => {}
        ([true, false, false], [a, b, c])
        | ([false, true, false], [c, a, b])
        | ([false, false, true], [b, c, a]) => visit([a, cut(a, b), cut(a, c)]),
        ([false, true, true], [a, b, c])
        | ([true, false, true], [c, a, b])
        | ([true, true, false], [b, c, a]) => {
            visit([cut(b, a), b, c]);
            visit([cut(b, a), c, cut(c, a)]);
        }
    }
}

impl Hull {
    /// The hull of a collider's shape. It is `None` for a mesh that is open.
    pub fn of(solid: Solid) -> Option<Self> {
        match solid {
            Solid::Polyhedron((vertices, triangles)) => Some(Self::new(&vertices, &triangles)),
            Solid::Faceted((vertices, triangles), volume) => {
                Some(Self::new(&vertices, &triangles).scaled_to_volume(volume))
            }
            Solid::Mesh((vertices, triangles)) => {
                Self::is_closed(&vertices, &triangles).then(|| Self::new(&vertices, &triangles))
            }
            Solid::Compound(parts) => Some(Self::joined(
                parts
                    .into_iter()
                    .filter_map(|(pose, part)| Some((pose, Self::of(part)?))),
            )),
        }
    }

    /// Takes a surface that is known to be closed, in either winding.
    fn new(vertices: &[Vec3], triangles: &[[u32; 3]]) -> Self {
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
    fn is_closed(vertices: &[Vec3], triangles: &[[u32; 3]]) -> bool {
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
    fn scaled_to_volume(mut self, volume: f32) -> Self {
        let scale = ops::cbrt(volume / self.volume);
        for vertex in &mut self.vertices {
            *vertex = self.centre + (*vertex - self.centre) * scale;
        }
        self.measure();
        self
    }

    /// Where parts overlap, their volume counts twice, as their mass does.
    fn joined(parts: impl IntoIterator<Item = (Affine3A, Self)>) -> Self {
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

    pub fn faired(mut self) -> Self {
        self.is_faired = true;
        self
    }

    pub fn faces(&self) -> Vec<[Vec3; 3]> {
        let face = |corners: &[u32; 3]| corners.map(|corner| self.vertices[corner as usize].into());
        self.triangles.iter().map(face).collect()
    }

    /// What lies less than `level` from the origin along `up`.
    pub fn part_under(&self, up: Vec3A, level: f32) -> HullPart {
        // Cones to a point on the plane need no lid.
        let apex = self.centre + up * (level - self.centre.dot(up));
        let (mut volume, mut moment, mut surface) = (0.0, Vec3A::ZERO, 0.0);
        for corners in &self.triangles {
            let arms = corners.map(|corner| self.vertices[corner as usize] - apex);
            clip(arms.map(|arm| arm.extend(-arm.dot(up))), |corners| {
                let [a, b, c] = corners.map(Vec3A::from_vec4);
                let cone = a.dot(b.cross(c)) / 6.0;
                volume += cone;
                moment += (a + b + c) * (cone / 4.0);
                surface -= (b - a).cross(c - a).dot(up) / 2.0;
            });
        }
        HullPart {
            volume,
            centre: apex + moment / volume.max(1e-12),
            surface,
        }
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

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    /// A box from −`half` to `half`.
    pub fn cuboid(half: Vec3) -> (Vec<Vec3>, Vec<[u32; 3]>) {
        let corners = (0..8)
            .map(|bits| (uvec3(bits & 1, bits >> 1 & 1, bits >> 2).as_vec3() * 2.0 - 1.0) * half);
        let faces = [
            [0, 4, 6, 2],
            [1, 3, 7, 5],
            [0, 1, 5, 4],
            [2, 6, 7, 3],
            [0, 2, 3, 1],
            [4, 5, 7, 6],
        ];
        (
            corners.collect(),
            faces
                .iter()
                .flat_map(|&[a, b, c, d]| [[a, b, c], [a, c, d]])
                .collect(),
        )
    }

    #[test]
    fn a_mesh_has_its_volume_in_either_winding_and_none_with_a_hole() {
        let (vertices, mut triangles) = cuboid(vec3(1.0, 2.0, 3.0));
        let volume = |triangles: &[_]| {
            Hull::of(Solid::Mesh((vertices.clone(), triangles.to_vec()))).map(|hull| hull.volume)
        };
        assert_eq!(volume(&triangles), Some(48.0));
        triangles.iter_mut().for_each(|corners| corners.reverse());
        assert_eq!(
            [volume(&triangles), volume(&triangles[1..])],
            [Some(48.0), None]
        );
    }

    #[test]
    fn refining_shortens_every_edge_and_keeps_the_surface_closed() {
        let mut hull = Hull::of(Solid::Polyhedron(cuboid(vec3(4.0, 1.0, 2.0))))
            .unwrap()
            .refined();
        let vertices: Vec<Vec3> = hull.vertices.iter().map(|&vertex| vertex.into()).collect();
        assert!(Hull::is_closed(&vertices, &hull.triangles));
        for corners in &hull.triangles {
            let [a, b, c] = corners.map(|corner| vertices[corner as usize]);
            assert!(a.distance(b).max(b.distance(c)).max(c.distance(a)) <= LONGEST_EDGE_M);
        }
        hull.measure();
        assert!((hull.volume - 64.0).abs() < 1e-3);
    }
}
