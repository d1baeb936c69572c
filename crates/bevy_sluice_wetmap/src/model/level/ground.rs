//! The surface under a tile, as a survey of its brick finds it.

use bevy::prelude::*;

use super::{Scenery, key::*};
use crate::model::geometry::{Bounds, ray_distance};

/// The steps of a stored depth in one texel.
pub(super) const DEPTH_STEPS: f32 = 2047.0;

/// The way from texel to texel is tried this far above the surface, in texels.
pub(super) const CLEARANCE: f32 = 0.25;

/// A face further than this many texels from a step's start is not in its way.
const NEAR: f32 = 2.0;

/// With a side, this is the bit for another face that stands in the way.
const CUT: u8 = 16;

pub(super) struct Ground {
    /// From the brick's corner, plus one. It is 0 where there is no surface.
    pub depths: [u16; PLANE],
    faces: [u8; PLANE],
    normals: Vec<Vec3>,
    /// A bit for each side on which liquid passes to the next texel of this tile, and one for each that is [`CUT`].
    pub sides: [u8; PLANE],
    /// The sides of texels that are not joined, as four times the index plus the side, in rising order.
    pub rim: Vec<u16>,
    pub absorbency: Option<f32>,
    /// Whether it is whole and square to its facing. Such grounds are shared.
    pub is_plain: bool,
}

/// A triangle in a brick's space.
struct Triangle {
    corners: [Vec3; 3],
    /// In the level's space.
    normal: Vec3,
    absorbency: Option<f32>,
    order: (u64, u32),
}

impl Triangle {
    /// The first and last of the texels whose centres may lie within `margin` of it.
    fn columns(&self, margin: f32) -> [IVec2; 2] {
        let Bounds { low, high } = Bounds::of(self.corners).grown(margin);
        let low = (low.xy() - 0.5).ceil().as_ivec2().max(IVec2::ZERO);
        let high = (high.xy() - 0.5)
            .floor()
            .as_ivec2()
            .min(IVec2::splat(SIDE - 1));
        [low, high]
    }

    /// Visits each texel that it covers within the brick, with its depth there.
    fn draw(&self, mut visit: impl FnMut(usize, f32)) {
        // Two meshes that meet must not leave a crack of rounding between them. It is in texels.
        const OVERLAP: f64 = 0.02;
        // A floor's corners may be tens of thousands of texels away.
        let [a, b, c] = self.corners.map(|corner| corner.as_dvec3());
        let normal = (b - a).cross(c - a);
        let edges = [(a, b), (b, c), (c, a)].map(|(from, to)| {
            let inward = (to - from).xy().perp().normalize() * normal.z.signum();
            (inward, inward.dot(from.xy()) - OVERLAP)
        });
        let slope = -normal.xy() / normal.z;
        let [low, high] = self.columns(OVERLAP as f32);
        for y in low.y..high.y + 1 {
            let centre = |x: i32| ivec2(x, y).as_dvec2() + 0.5;
            let is_inside = |x: i32, edge: usize| edges[edge].0.dot(centre(x)) >= edges[edge].1;
            // An edge cuts a row once at the most, so what lies between two texels that are inside is inside too.
            let (mut first, mut last) = (low.x, high.x);
            for edge in 0..3 {
                if !is_inside(first, edge) && !is_inside(last, edge) {
                    last = first - 1;
                }
                while first <= last && !is_inside(first, edge) {
                    first += 1;
                }
                while first <= last && !is_inside(last, edge) {
                    last -= 1;
                }
            }
            for x in first..last + 1 {
                let depth = (a.z + slope.dot(centre(x) - a.xy())) as f32;
                if (0.0..SIDE as f32).contains(&depth) {
                    visit(index_of(ivec2(x, y)), depth);
                }
            }
        }
    }
}

/// The surfaces of one brick that look one way, front first. Those that are plain are yet to be joined.
pub(super) fn survey(scenery: &Scenery, key: Key) -> Vec<Ground> {
    let (facing, corner) = (key.facing(), key.corner().as_vec3());
    let bounds = key.bounds(scenery.density).grown(2.0 / scenery.density);
    let mut triangles = Vec::new();
    scenery.surfaces().near(bounds, |_, piece, placed| {
        placed.near(bounds, |triangle| {
            let corners = placed.corners(triangle);
            if Bounds::of(corners).touches(&bounds) {
                triangles.push(Triangle {
                    corners: corners.map(|point| facing.place_of(point * scenery.density) - corner),
                    normal: placed.normal(triangle),
                    absorbency: piece.absorbency,
                    order: (piece.rank, triangle),
                });
            }
        });
    });
    // The order in which meshes were spawned must not decide which of two in one plane is seen.
    triangles.sort_unstable_by_key(|triangle| triangle.order);
    let own = triangles
        .iter()
        .filter(|triangle| Facing::of(triangle.normal) == facing);

    let mut layers: Vec<Vec<Option<(f32, &Triangle)>>> = Vec::new();
    for triangle in own {
        triangle.draw(|index, depth| {
            if let Some(free @ None) = layers.first_mut().map(|front| &mut front[index]) {
                *free = Some((depth, triangle));
                return;
            }
            let mut next = (depth, triangle);
            for layer in 0..LAYERS {
                if layer == layers.len() {
                    layers.push(vec![None; PLANE]);
                }
                let held = layers[layer][index].get_or_insert(next);
                let lead = (next.0 - held.0) * facing.front();
                if lead > 0.0 {
                    std::mem::swap(held, &mut next);
                }
                if lead.abs() < DEPTH_SLACK {
                    break;
                }
            }
        });
    }
    (layers.iter())
        .map(|hits| match Ground::new(facing, hits, &triangles) {
            plain if plain.is_plain => plain,
            ground => ground.joined(facing),
        })
        .collect()
}

impl Ground {
    fn new(facing: Facing, hits: &[Option<(f32, &Triangle)>], others: &[Triangle]) -> Self {
        let mut ground = Self {
            depths: [0; PLANE],
            faces: [0; PLANE],
            normals: Vec::new(),
            sides: [0; PLANE],
            rim: Vec::new(),
            absorbency: hits
                .iter()
                .flatten()
                .next()
                .and_then(|hit| hit.1.absorbency),
            is_plain: false,
        };
        let (mut last, mut face) = (None::<&Triangle>, 0);
        let (mut least, mut most) = (u16::MAX, 0);
        for (index, &hit) in hits.iter().enumerate() {
            let Some((depth, triangle)) = hit else {
                continue;
            };
            if last.is_none_or(|last| !std::ptr::eq(last, triangle)) {
                if last.map_or(Vec3::ZERO, |last| last.normal) != triangle.normal {
                    face = ground.face_for(triangle.normal);
                }
                last = Some(triangle);
            }
            let steps = (depth * DEPTH_STEPS) as u16 + 1;
            (ground.depths[index], ground.faces[index]) = (steps, face);
            (least, most) = (least.min(steps), most.max(steps));
        }
        let depths = [least, most].map(|steps| f32::from(steps) / DEPTH_STEPS);
        others
            .iter()
            .for_each(|triangle| ground.cut(facing, triangle, depths));
        ground.is_plain = ground.depths[TEXELS]
            .iter()
            .all(|&depth| depth == ground.depths[TEXELS.start])
            && ground.sides == [0; PLANE]
            && ground.normals == [facing.turn(Vec3::Z * facing.front())];
        ground
    }

    /// Once every number is taken, the nearest face stands in.
    fn face_for(&mut self, normal: Vec3) -> u8 {
        let gaps = self
            .normals
            .iter()
            .map(|known| known.distance_squared(normal));
        match gaps.enumerate().min_by(|a, b| a.1.total_cmp(&b.1)) {
            Some((face, gap)) if gap < 1e-8 || self.normals.len() > usize::from(u8::MAX) => {
                face as u8
            }
            _ => {
                self.normals.push(normal);
                (self.normals.len() - 1) as u8
            }
        }
    }

    /// Marks the steps that pass through a face, as those under a wall that is sunk into a floor do.
    /// The ground lies between two depths.
    fn cut(&mut self, facing: Facing, triangle: &Triangle, [least, most]: [f32; 2]) {
        let across = facing.turn(triangle.normal);
        // A face of the same tile that is nearly parallel merges with the ground, and stands in no texel's way.
        let is_own = Facing::of(triangle.normal) == facing;
        let is_parallel = |normal: Vec3| is_own && normal.dot(triangle.normal) > 0.8;
        if self.normals.iter().copied().all(is_parallel) {
            return;
        }
        let [low, high] = triangle.columns(1.5);
        let (mut last_face, mut lift, mut steps) = (None, None, [Vec3::ZERO; 4]);
        for y in low.y..high.y + 1 {
            // Most rows lie far from the face's plane from end to end.
            let [from, to] = [(low.x, least), (high.x, most)]
                .map(|(x, depth)| (ivec2(x, y).as_vec2() + 0.5).extend(depth));
            let gap = across.dot(from.midpoint(to) - triangle.corners[0]).abs();
            if gap - across.abs().dot(to - from) / 2.0 > 2.0 * NEAR {
                continue;
            }
            for column in (low.x..high.x + 1).map(|x| ivec2(x, y)) {
                let index = index_of(column);
                let Some(depth) = self.depth(index) else {
                    continue;
                };
                if last_face != Some(self.faces[index]) {
                    last_face = Some(self.faces[index]);
                    let normal = self.normal(index);
                    lift = (!is_parallel(normal)).then(|| CLEARANCE * facing.turn(normal));
                    steps = [0, 1, 2, 3].map(|side| self.step(facing, index, side));
                }
                let Some(start) = lift.map(|lift| (column.as_vec2() + 0.5).extend(depth) + lift)
                else {
                    continue;
                };
                let gap = across.dot(start - triangle.corners[0]);
                if gap.abs() > NEAR {
                    continue;
                }
                for (side, &step) in steps.iter().enumerate() {
                    let end = gap + across.dot(step);
                    let stays_clear = gap.min(end) > CLEARANCE || gap.max(end) < -CLEARANCE;
                    if !stays_clear
                        && ray_distance(triangle.corners, start, step)
                            .is_some_and(|share| share <= 1.001)
                    {
                        self.sides[index] |= CUT << side;
                    }
                }
            }
        }
    }

    /// Finds which texels are joined. It is left until a ground is known not to be one that is shared.
    pub fn joined(mut self, facing: Facing) -> Self {
        let slopes: Vec<Vec2> = self
            .normals
            .iter()
            .map(|&normal| facing.slope(normal))
            .collect();
        for index in TEXELS {
            let Some(depth) = self.depth(index) else {
                continue;
            };
            let column = column_of(index);
            for side in [0, 2] {
                let next = FRAME.around(index)[side];
                let rise = slopes[usize::from(self.faces[index])][side / 2];
                let is_joined = column[side / 2] < SIDE - 1
                    && self
                        .depth(next)
                        .is_some_and(|other| (other - depth - rise).abs() < DEPTH_SLACK)
                    && !self.is_cut(index, side)
                    && !self.is_cut(next, side ^ 1);
                self.sides[index] |= u8::from(is_joined) << side;
                self.sides[next] |= u8::from(is_joined) << (side ^ 1);
            }
            for side in 0..4 {
                if !self.is_joined(index, side) {
                    self.rim.push((4 * index + side) as u16);
                }
            }
        }
        self.rim.shrink_to_fit();
        self
    }

    #[inline]
    pub fn depth(&self, index: usize) -> Option<f32> {
        (self.depths[index] > 0).then(|| (f32::from(self.depths[index]) - 0.5) / DEPTH_STEPS)
    }

    pub fn normal(&self, index: usize) -> Vec3 {
        self.normals[usize::from(self.faces[index])]
    }

    /// The centre of a texel that has a surface, in texels from the level's root.
    #[inline]
    pub fn point(&self, cell: Cell) -> Vec3 {
        let own = (column_of(cell.index()).as_vec2() + 0.5)
            .extend(self.depth(cell.index()).unwrap_or_default());
        cell.key
            .facing()
            .point_at(cell.key.corner().as_vec3() + own)
    }

    /// Visits each texel that has a surface, with its [`point`](Self::point).
    #[inline]
    pub fn for_each_point(&self, key: Key, mut visit: impl FnMut(usize, Vec3)) {
        let (facing, corner) = (key.facing(), key.corner().as_vec3());
        for y in 0..SIDE {
            for column in (0..SIDE).map(|x| ivec2(x, y)) {
                if let Some(depth) = self.depth(index_of(column)) {
                    let own = (column.as_vec2() + 0.5).extend(depth);
                    visit(index_of(column), facing.point_at(corner + own));
                }
            }
        }
    }

    /// The step to the next texel, if the face went on. It is in the facing's space.
    pub fn step(&self, facing: Facing, index: usize, side: usize) -> Vec3 {
        let flat = STEPS[side].as_vec2();
        flat.extend(facing.slope(self.normal(index)).dot(flat))
    }

    #[inline]
    pub fn is_joined(&self, index: usize, side: usize) -> bool {
        self.sides[index] & 1 << side != 0
    }

    pub fn is_same_face(&self, index: usize, other: usize) -> bool {
        self.faces[index] == self.faces[other]
    }

    pub fn is_cut(&self, index: usize, side: usize) -> bool {
        self.sides[index] & CUT << side != 0
    }

    /// What it takes beside the plain ones that are shared.
    pub fn bytes(&self) -> usize {
        match self.is_plain {
            true => 0,
            false => {
                size_of::<Self>() + size_of_val(&self.rim[..]) + size_of_val(&self.normals[..])
            }
        }
    }
}
