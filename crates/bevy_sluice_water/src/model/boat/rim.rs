//! Finds the top of a model's sides, and its deck.

use bevy::{math::Vec3Swizzles, prelude::*};

use crate::model::sections::{box_round, heights_at, quantile, section};

/// The sides are cut across at this many places.
const STATIONS: usize = 9;

/// The first and the last station lie this share of the way from the middle to the ends.
const OUTER_STATION: f32 = 0.8;

/// What lies further out than this share of the waterline is the side, and not a cabin or a mast.
const SIDE_FROM: f32 = 0.6;

/// A gap of this share of the length, such as a gun port, does not end the side.
const LONGEST_GAP: f32 = 0.015;

/// The rim rises toward the ends by no more than this share of the freeboard, which leaves out a stern castle.
const MOST_SHEER: f32 = 0.6;

/// The box round a model's cut at the water's level.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Waterline {
    pub centre: Vec3,
    pub half_size: Vec2,
}

impl Waterline {
    pub fn of(triangles: &[[Vec3; 3]], level: f32) -> Option<Self> {
        let cuts = triangles
            .iter()
            .filter_map(|&corners| section(corners, |point| point.y - level));
        let [low, high] = box_round(&cuts.flatten().collect::<Vec<_>>());
        let half_size = (high - low).xz() / 2.0;
        (half_size.min_element() > 1e-3 && half_size.is_finite()).then(|| Self {
            centre: low.midpoint(high),
            half_size,
        })
    }

    /// The axis of its length.
    pub fn along(&self) -> Vec2 {
        match self.half_size.x >= self.half_size.y {
            true => Vec2::X,
            false => Vec2::Y,
        }
    }

    /// A point's metres from the middle: along the length, up and across.
    fn place_of(&self, point: Vec3) -> Vec3 {
        let (offset, along) = (point - self.centre, self.along());
        vec3(
            offset.xz().dot(along),
            offset.y,
            offset.xz().dot(along.yx()),
        )
    }
}

/// The height of the rim, as a parabola along the length.
#[derive(Clone, Copy)]
pub(super) struct Sheer {
    waterline: Waterline,
    pub freeboard: f32,
    /// How much higher it is at the first and at the last station.
    rises: [f32; 2],
}

impl Sheer {
    /// `None` if no side stands out of the water.
    pub fn of(triangles: &[[Vec3; 3]], waterline: Waterline, given: Option<f32>) -> Option<Self> {
        let half_length = waterline.half_size.max_element();
        let tops: [[f32; 2]; STATIONS] = std::array::from_fn(|station| {
            let along =
                (2.0 * station as f32 / (STATIONS - 1) as f32 - 1.0) * OUTER_STATION * half_length;
            let cuts: Vec<_> = (triangles.iter())
                .map(|corners| corners.map(|corner| waterline.place_of(corner)))
                .filter_map(|corners| section(corners, |point| point.x - along))
                .collect();
            [-1.0, 1.0].map(|side| top_of_side(&cuts, side, 2.0 * LONGEST_GAP * half_length))
        });
        let freeboard = given
            .or_else(|| quantile(tops.into_iter().flatten(), 0.25))
            .filter(|&freeboard| freeboard >= 0.01)?;
        let rise = |[one, other]: [f32; 2]| {
            (one.min(other) - freeboard).clamp(0.0, MOST_SHEER * freeboard)
        };
        Some(Self {
            waterline,
            freeboard,
            rises: [rise(tops[0]), rise(tops[STATIONS - 1])],
        })
    }

    /// The model's own Y of the rim, abreast of a point.
    pub fn height_at(&self, point: Vec3) -> f32 {
        let reach = OUTER_STATION * self.waterline.half_size.max_element();
        let share = (self.waterline.place_of(point).x / reach).clamp(-1.5, 1.5);
        let [first, last] = self.rises;
        let rise = share * (last - first + share * (last + first)) / 2.0;
        self.waterline.centre.y + self.freeboard + rise
    }

    /// The model's own Y of what a crew would stand on. A median leaves out thwarts and hatches.
    pub fn deck(&self, triangles: &[[Vec3; 3]]) -> Option<f32> {
        let Waterline { centre, half_size } = self.waterline;
        let hits = (0..25).filter_map(|index| {
            let share = vec2((index % 5) as f32 - 1.93, (index / 5) as f32 - 2.07) * 0.21;
            let place = centre.xz() + share * half_size;
            let rim = self.height_at(place.extend(0.0).xzy()) + 0.05 * self.freeboard;
            heights_at(triangles, place)
                .filter(|&height| height <= rim)
                .reduce(f32::max)
        });
        quantile(hits, 0.5)
    }
}

/// How far one side goes on up from the water, in a cut across the hull.
fn top_of_side(cuts: &[[Vec3; 2]], side: f32, longest_gap: f32) -> f32 {
    let at_waterline = (cuts.iter())
        .filter(|[from, to]| (from.y <= 0.0) != (to.y <= 0.0))
        .map(|[from, to]| side * from.lerp(*to, from.y / (from.y - to.y)).z);
    let least = SIDE_FROM * at_waterline.fold(0.0, f32::max);
    let mut spans: Vec<_> = (cuts.iter())
        .filter(|[from, to]| side * from.z.midpoint(to.z) > least)
        .map(|[from, to]| [from.y.min(to.y), from.y.max(to.y)])
        .collect();
    spans.sort_by(|a, b| a[0].total_cmp(&b[0]));
    let climb = |top: f32, &[low, high]: &[f32; 2]| match low <= top + longest_gap {
        true => top.max(high),
        false => top,
    };
    spans.iter().fold(0.0, climb)
}
