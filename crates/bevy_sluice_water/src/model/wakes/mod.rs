//! The wakes that move the surface. Each follows from its age, so nothing is stepped.

#![cfg_attr(
    not(all(feature = "_physics", feature = "render")),
    allow(
        dead_code,
        unused_imports,
        reason = "an engine leaves wakes, and the renderer draws them"
    )
)]

mod bow;
mod fence;
mod moving_hull;
mod probes;
mod ring;
mod trail;

use bevy::{math::DVec2, platform::collections::HashMap, prelude::*};
use bevy_sluice_core::spatial::{SpatialIndex, box_over};

use super::WaterSurface;
pub(crate) use {
    bow::BowWave,
    fence::Fence,
    moving_hull::{MovingHull, WetPart, reach_toward},
    probes::WakeProbes,
    ring::{PlacedRing, Ring},
    trail::{Trail, WakePoint},
};

const G: f32 = super::GRAVITY as f32;

/// All wakes together raise or lower the surface by no more than this many metres.
pub(crate) const HIGHEST_WAKE_M: f32 = 2.5;

/// A box has this many metres round it, in which its bow wave may move on.
const SLACK_M: f32 = 4.0;

/// Rounds to a step of 4 µm. Sums of such numbers are exact, and so the order of the trails has no part in them.
#[inline(always)]
fn exact(value: f32) -> f32 {
    (value + 48.0) - 48.0
}

/// What left a trail.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Maker {
    Body(Entity),
    /// A body that a snapshot has no name for.
    Unknown(usize),
}

/// A trail's water, and its maker.
pub(crate) type TrailKey = (Entity, Maker);

/// Every trail, and where it is in the whole world.
#[derive(Default)]
pub(crate) struct WakeMap {
    trails: HashMap<TrailKey, Trail>,
    places: SpatialIndex<TrailKey>,
    /// When each box was made, and the box.
    boxes: HashMap<TrailKey, (f64, Rect)>,
}

impl WakeMap {
    pub fn of(trails: impl IntoIterator<Item = (TrailKey, Trail)>, seconds: f64) -> Self {
        let mut map = Self {
            trails: trails.into_iter().collect(),
            ..default()
        };
        map.index(seconds);
        map
    }

    pub fn is_empty(&self) -> bool {
        self.trails.is_empty()
    }

    pub fn trails(&self) -> impl Iterator<Item = (TrailKey, &Trail)> {
        self.trails.iter().map(|(&key, trail)| (key, trail))
    }

    pub fn trail(&self, key: TrailKey) -> Option<&Trail> {
        self.trails.get(&key)
    }

    pub fn follow(
        &mut self,
        key: TrailKey,
        hull: &MovingHull,
        surface: &WaterSurface,
        seconds: f64,
    ) {
        if self
            .trails
            .entry(key)
            .or_default()
            .follow(hull, surface, seconds)
        {
            self.boxes.remove(&key);
        }
    }

    /// Ends a tick. `exists` tells whether a body of water is still there.
    pub fn settle(&mut self, seconds: f64, exists: impl Fn(Entity) -> bool) {
        self.trails.retain(|key, trail| {
            trail.forget(seconds);
            let is_kept = !trail.rings.is_empty() && exists(key.0);
            if !is_kept {
                self.places.remove(*key);
                self.boxes.remove(key);
            }
            is_kept
        });
        self.index(seconds);
    }

    fn index(&mut self, seconds: f64) {
        for (&key, trail) in &self.trails {
            let holds = |&(since, bounds): &(f64, Rect)| {
                let holds_bow = |bow: BowWave| {
                    let (middle, radius) = bow.disc();
                    bounds
                        .inflate(-radius - 0.5 * SLACK_M)
                        .contains(bow.stem.as_vec2() + middle)
                };
                (0.0..0.5 * trail::BOX_SECONDS).contains(&((seconds - since) as f32))
                    && trail.bow.is_none_or(holds_bow)
            };
            if !self.boxes.get(&key).is_some_and(holds) {
                let bounds = trail.bounds(DVec2::ZERO, seconds).inflate(SLACK_M);
                self.boxes.insert(key, (seconds, bounds));
                self.places.insert(key, box_over(bounds));
            }
        }
        self.places.commit();
    }

    /// The wakes on one body of water, if any body has one. A body does not feel its own.
    pub fn on(
        &self,
        water: Entity,
        but_for: Option<Entity>,
        seconds: f64,
    ) -> Option<WakesNear<'_>> {
        (!self.is_empty()).then_some(WakesNear {
            map: self,
            water,
            but_for: but_for.map(Maker::Body),
            seconds,
        })
    }
}

#[derive(Clone, Copy)]
pub(crate) struct WakesNear<'a> {
    map: &'a WakeMap,
    water: Entity,
    but_for: Option<Maker>,
    seconds: f64,
}

impl WakesNear<'_> {
    fn visit(&self, place: DVec2, reach: f32, mut visit: impl FnMut(&Trail)) {
        let area = Rect::from_center_half_size(place.as_vec2(), Vec2::splat(reach));
        self.map.places.touching(box_over(area), |key| {
            if key.0 == self.water && Some(key.1) != self.but_for {
                visit(&self.map.trails[&key]);
            }
        });
    }

    /// At a place in the whole world.
    pub fn at(&self, place: DVec2) -> WakePoint {
        let mut sum = WakePoint::default();
        self.visit(place, 0.0, |trail| {
            trail.add_to(&mut sum, place, self.seconds)
        });
        sum.height = sum.height.clamp(-HIGHEST_WAKE_M, HIGHEST_WAKE_M);
        sum
    }

    /// Finds them at offsets from `middle`, which are within `reach` of it. It gives false if no wake is near.
    pub fn probe(
        &self,
        middle: DVec2,
        reach: f32,
        places: impl Iterator<Item = Vec2>,
        probes: &mut WakeProbes,
    ) -> bool {
        probes.rings.clear();
        probes.bows.clear();
        self.visit(middle, reach, |trail| {
            trail.rings_near(middle, reach, self.seconds, |ring| probes.rings.push(ring));
            let bow = trail.bow_near(middle, reach, self.seconds);
            (probes.bows).extend(bow.map(|(bow, offset, openness)| (*bow, offset, openness)));
        });
        let is_any = !(probes.rings.is_empty() && probes.bows.is_empty());
        if is_any {
            probes.sum_at(places);
        }
        is_any
    }
}
