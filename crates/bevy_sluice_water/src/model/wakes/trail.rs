//! All the waves of one hull on one body of water.

use std::sync::Arc;

use bevy::{math::DVec2, prelude::*};
use bevy_sluice_core::Digest;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{BowWave, G, MovingHull, PlacedRing, Ring, exact};
use crate::model::WaterSurface;

/// A trail's box holds its waves for this long.
pub(super) const BOX_SECONDS: f32 = 1.0;

/// What wakes add to the surface at one place.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct WakePoint {
    pub height: f32,
    pub slope: Vec2,
    pub velocity: Vec3,
}

impl WakePoint {
    fn add(&mut self, height: f32, slope: Vec2, velocity: Vec3) {
        self.height += exact(height);
        self.slope += slope.map(exact);
        self.velocity += velocity.map(exact);
    }
}

#[derive(Serialize, Deserialize, Clone, Debug, Default)]
pub(crate) struct Trail {
    /// The oldest comes first. Checkpoints and the renderer share them.
    #[serde(serialize_with = "write_rings", deserialize_with = "read_rings")]
    pub rings: Arc<Vec<Ring>>,
    pub bow: Option<BowWave>,
}

fn write_rings<S: Serializer>(rings: &Arc<Vec<Ring>>, to: S) -> Result<S::Ok, S::Error> {
    rings.as_slice().serialize(to)
}

fn read_rings<'de, D: Deserializer<'de>>(from: D) -> Result<Arc<Vec<Ring>>, D::Error> {
    Vec::deserialize(from).map(Arc::new)
}

impl Trail {
    /// Rings are left at their own times, so the tick rate has no part in a wake. Gives whether it left one.
    pub fn follow(&mut self, hull: &MovingHull, surface: &WaterSurface, seconds: f64) -> bool {
        let was_under_way = self.bow.is_some();
        self.bow = Some(BowWave::of(hull, surface.absolute(Vec2::ZERO), seconds));
        let late = (self.rings.last()).map(|last| last.age(seconds) - last.interval);
        if late.is_some_and(|late| late < 0.0) {
            return false;
        }
        let late = late
            .filter(|&late| was_under_way && late < 0.15)
            .unwrap_or(0.0);
        Arc::make_mut(&mut self.rings).push(Ring::of(hull, surface, seconds, late));
        true
    }

    /// Drops the waves that have gone, and a bow wave that its hull has not renewed.
    pub fn forget(&mut self, seconds: f64) {
        let is_alive = |ring: &Ring| (0.0..ring.lifetime).contains(&ring.age(seconds));
        if self.rings.first().is_some_and(|oldest| !is_alive(oldest)) {
            Arc::make_mut(&mut self.rings).retain(is_alive);
        }
        self.bow.take_if(|bow| bow.seconds != seconds);
    }

    /// The box round its waves for the coming [`BOX_SECONDS`], measured from `from`.
    pub fn bounds(&self, from: DVec2, seconds: f64) -> Rect {
        let round = |(middle, radius): (Vec2, f32)| {
            Rect::from_center_half_size(middle, Vec2::splat(radius + 1.0))
        };
        let discs = self.rings.iter().map(|ring| {
            let (middle, radius) = ring.disc(from, ring.age(seconds).max(0.0) + BOX_SECONDS);
            (middle, radius + ring.flow.length() * BOX_SECONDS)
        });
        let bow = self.bow.map(|bow| {
            let (middle, radius) = bow.disc();
            ((bow.stem - from).as_vec2() + middle, radius)
        });
        discs
            .chain(bow)
            .map(round)
            .fold(Rect::EMPTY, |all, one| all.union(one))
    }

    /// The bow wave, the offset of a place from its stem and what land leaves of it there, if it comes within `reach`.
    pub(super) fn bow_near(
        &self,
        place: DVec2,
        reach: f32,
        seconds: f64,
    ) -> Option<(&BowWave, Vec2, f32)> {
        let bow = self.bow.as_ref()?;
        let (offset, (middle, radius)) = ((place - bow.stem_at(seconds)).as_vec2(), bow.disc());
        let openness = || self.rings.last().map_or(1.0, |ring| ring.openness(place));
        (offset.distance(middle) < radius + reach).then(|| (bow, offset, openness()))
    }

    /// Visits each ring that comes within `reach` of a place, measured from there, with what land leaves of it.
    #[inline(always)]
    pub(super) fn rings_near(
        &self,
        place: DVec2,
        reach: f32,
        seconds: f64,
        mut visit: impl FnMut(PlacedRing),
    ) {
        for ring in self.rings.iter() {
            let age = ring.age(seconds);
            let (middle, radius) = ring.disc(place, age);
            if middle.length_squared() < (radius + reach) * (radius + reach)
                && let Some(mut placed) = ring.placed(place, age)
            {
                placed.push *= ring.openness(place);
                if placed.push > 0.0 {
                    visit(placed);
                }
            }
        }
    }

    pub fn add_to(&self, sum: &mut WakePoint, place: DVec2, seconds: f64) {
        self.rings_near(place, 0.0, seconds, |ring| {
            let wave = ring.wave_at(0.0, 0.0);
            let (outward, frequency) = (Vec2::from(wave.outward), wave.frequency);
            let sideways = outward * (frequency * wave.height);
            sum.add(
                wave.height,
                outward * (wave.quadrature * frequency * frequency / G),
                vec3(sideways.x, -frequency * wave.quadrature, sideways.y),
            );
        });
        if let Some((bow, offset, openness)) = self.bow_near(place, 0.0, seconds) {
            let height_at = |offset| bow.height_at(offset) * openness;
            let height = height_at(offset);
            let slope =
                Vec2::from(Vec2::AXES.map(|axis| height_at(offset + 0.02 * axis) - height)) / 0.02;
            sum.add(height, slope, Vec3::Y * -slope.dot(bow.velocity));
        }
    }

    fn numbers(&self) -> impl Iterator<Item = f64> {
        let join = |vectors: [Vec2; 2], sizes: [f32; 4], place: DVec2, seconds: f64| {
            let small = vectors.into_iter().flat_map(<[f32; 2]>::from).chain(sizes);
            small.map(f64::from).chain([place.x, place.y, seconds])
        };
        let rings = self.rings.iter().flat_map(move |ring| {
            let sizes = [ring.interval, ring.lifetime, ring.breadth, ring.push];
            let fence = ring
                .fence
                .into_iter()
                .flat_map(|fence| fence.0)
                .map(f64::from);
            join([ring.velocity, ring.flow], sizes, ring.place, ring.seconds).chain(fence)
        });
        rings.chain(self.bow.iter().flat_map(move |bow| {
            let sizes = [bow.half_beam, bow.entrance, bow.run, bow.height];
            join([bow.velocity, bow.ahead], sizes, bow.stem, bow.seconds)
        }))
    }

    pub fn digest(&self, digest: &mut Digest) {
        self.numbers()
            .for_each(|number| digest.integer(number.to_bits()));
    }

    /// Validates a deserialised trail.
    pub fn is_sound(&self) -> bool {
        let are_sizes = |sizes: &[f32]| sizes.iter().all(|size| (1e-5..1e4).contains(size));
        let is_ring = |ring: &Ring| {
            are_sizes(&[
                ring.interval,
                ring.lifetime,
                ring.breadth,
                ring.velocity.length(),
            ]) && ring.fence.is_none_or(|fence| are_sizes(&fence.0))
        };
        self.numbers().all(|number| number.abs() < 1e15)
            && self.rings.iter().all(is_ring)
            && self
                .bow
                .is_none_or(|bow| are_sizes(&[bow.half_beam, bow.entrance, bow.run]))
    }
}
