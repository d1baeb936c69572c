//! What a game lays over a body by hand: zones that scale its waves, and the mouths of other bodies.
//! `influence.wgsl` does the same sums.

use std::sync::Arc;

use bevy::prelude::*;
use bevy_sluice_core::spatial::{SpatialIndex, box_at, box_over};
use smallvec::SmallVec;

use super::{Footprint, Lattice, Placement, Shared, smoothstep};

/// Within a mouth the larger body lies this far under the smaller, so that the two never tie.
const SINK_M: f32 = 0.03;

/// The most vertices along a mouth's lattice.
const MOST_VERTICES: f32 = 384.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Zone {
    pub centre: Vec2,
    /// The unit direction of its own X.
    pub axis: Vec2,
    pub half_size: Vec2,
    pub radius: f32,
    pub fade: f32,
    pub scale: f32,
}

impl Zone {
    fn scale_at(&self, place: Vec2) -> f32 {
        let apart = place - self.centre;
        let beyond = vec2(self.axis.dot(apart), self.axis.perp_dot(apart)).abs() - self.half_size;
        let distance = beyond.max(Vec2::ZERO).length() - self.radius;
        self.scale.lerp(1.0, smoothstep(0.0, self.fade, distance))
    }
}

/// A smaller body, as the one that it runs into sees it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Mouth {
    /// In the smaller body's own space: the distance from it over the blend's, and its nearest height and flow.
    pub field: Shared<Lattice>,
    pub placement: Placement,
    /// The Y of its lowest reach.
    pub lowest: f32,
    pub flow: Vec2,
    pub colour: Vec3,
    pub extinction: Vec3,
    pub wave_energy: f32,
}

impl Mouth {
    /// The most that the two levels can differ by and still blend, in metres.
    pub const MOST_APART_M: f32 = 4.0;

    /// How far a larger body at this level lies under the lowest reach.
    pub fn ebb(&self, level: f32) -> f32 {
        (self.lowest - level).max(0.0)
    }

    /// `distance` is in the shape's own units. A sea has no mouth.
    pub fn field(footprint: &Footprint, distance: f32) -> Option<Lattice> {
        let bounds = footprint.bounds()?;
        let spacing = (distance / 16.0).min(bounds.size().min_element() / 4.0);
        let spacing = spacing.max((bounds.size().max_element() + 2.0 * distance) / MOST_VERTICES);
        let bounds = bounds.inflate(distance + 2.0 * spacing);
        let size = (bounds.size() / spacing).ceil().as_uvec2() + 1;
        let mut field = Lattice::from_fn(bounds.min, spacing, size, |_| [0.0; 4]);
        let places: Vec<_> = (0..field.values.len())
            .map(|index| bounds.min + field.vertex(index).as_vec2() * spacing)
            .collect();
        let mut nearest: Vec<_> = (places.iter())
            .map(|&place| {
                if footprint.contains(place) {
                    place
                } else {
                    Vec2::INFINITY
                }
            })
            .collect();
        // Two sweeps hand the nearest place inside the shape from vertex to vertex.
        let (count, across) = (places.len() as isize, size.x as isize);
        for (index, way) in (0..count)
            .map(|index| (index, -1))
            .chain((0..count).rev().map(|index| (index, 1)))
        {
            let place = places[index as usize];
            for step in [1, across - 1, across, across + 1] {
                if let Some(&other) = nearest.get((index + way * step) as usize)
                    && other.distance_squared(place)
                        < nearest[index as usize].distance_squared(place)
                {
                    nearest[index as usize] = other;
                }
            }
        }
        for ((value, place), nearest) in field.values.iter_mut().zip(places).zip(nearest) {
            let spot = footprint.spot(if nearest.is_finite() { nearest } else { place });
            let share = ((place.distance(nearest) - spacing) / distance).clamp(0.0, 1.0);
            *value = [share, spot.height, spot.flow.x, spot.flow.y];
        }
        Some(field)
    }

    fn blend(&self, influence: &mut Influence, place: Vec2, level: f32) {
        let field = &self.field.0;
        let value = field.sample(self.placement.to_local(place) - field.corner);
        let above = self.placement.origin.y + value.y * self.placement.height_scale - level;
        // At low tide the larger body slopes up to the lowest reach. Over that it is still a river, and far under it is drowned.
        let weight = (1.0 - smoothstep(0.0, 1.0, value.x))
            * (1.0 - smoothstep(0.25, 0.75, above - self.ebb(level)))
            * (1.0 - smoothstep(3.0, Self::MOST_APART_M, above.abs()));
        influence.scale *= 1.0 - weight;
        influence.rise = influence.rise.lerp(above.max(0.0) - SINK_M, weight);
        influence.flow = influence
            .flow
            .lerp(self.placement.turn() * (self.flow + value.zw()), weight);
    }
}

/// Something that reaches only so far.
pub(crate) trait Bounded {
    fn bounds(&self) -> Rect;
}

impl Bounded for Zone {
    fn bounds(&self) -> Rect {
        let reach = self.half_size.length() + self.radius + self.fade;
        Rect::from_center_half_size(self.centre, Vec2::splat(reach))
    }
}

impl Bounded for Mouth {
    fn bounds(&self) -> Rect {
        let field = &self.field.0;
        self.placement.bounds_of(Rect::from_corners(
            field.corner,
            field.corner + field.extent(),
        ))
    }
}

/// A list that can be searched by place.
pub(crate) struct Scattered<T> {
    pub list: Vec<T>,
    places: SpatialIndex<usize>,
}

impl<T: Bounded> Scattered<T> {
    /// It is `None` if there is nothing. The order depends on no spawn order.
    pub fn new(mut list: Vec<T>, old: Option<&Arc<Self>>) -> Option<Arc<Self>>
    where
        T: PartialEq,
    {
        let key = |item: &T| [item.bounds().min, item.bounds().max].map(|corner| corner.to_array());
        list.sort_by(|a, b| {
            key(a)
                .partial_cmp(&key(b))
                .unwrap_or(std::cmp::Ordering::Equal)
        });
        old.filter(|old| old.list == list).cloned().or_else(|| {
            let places = list
                .iter()
                .map(|item| box_over(item.bounds()))
                .enumerate()
                .collect();
            (!list.is_empty()).then(|| Arc::new(Self { list, places }))
        })
    }

    fn at(&self, place: Vec2) -> impl Iterator<Item = &T> {
        let mut found = SmallVec::<[usize; 8]>::new();
        self.places
            .touching(box_at(place), |index| found.push(index));
        found.sort_unstable();
        found.into_iter().map(|index| &self.list[index])
    }
}

impl<T: std::fmt::Debug> std::fmt::Debug for Scattered<T> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.list.fmt(formatter)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Influences {
    pub zones: Option<Arc<Scattered<Zone>>>,
    pub mouths: Option<Arc<Scattered<Mouth>>>,
    /// The most that the zones scale the waves up by, less 1.
    pub most_growth: f32,
}

/// What they do to one place.
#[derive(Clone, Copy)]
pub(crate) struct Influence {
    /// It scales the waves that move the surface.
    pub scale: f32,
    /// It is added to the level.
    pub rise: f32,
    /// It is added to the current.
    pub flow: Vec2,
}

impl Influences {
    /// Zones that overlap multiply, up to the most that one may ask for.
    pub const MAX_SCALE: f32 = 2.0;

    #[inline]
    pub fn at(&self, place: Vec2, level: f32) -> Influence {
        let mut influence = Influence {
            scale: 1.0,
            rise: 0.0,
            flow: Vec2::ZERO,
        };
        if let Some(zones) = &self.zones {
            let scale: f32 = zones.at(place).map(|zone| zone.scale_at(place)).product();
            influence.scale = scale.min(Self::MAX_SCALE);
        }
        if let Some(mouths) = &self.mouths {
            mouths
                .at(place)
                .for_each(|mouth| mouth.blend(&mut influence, place, level));
        }
        influence
    }
}
