//! An endless chain of islands along +X, in chunks that come and go round a voyage.

use bevy::{platform::collections::HashMap, prelude::*};

use super::{ease, fractal, hill, random};

/// The chunks that are loaded.
#[derive(Resource, Default)]
pub struct Islands(HashMap<IVec2, Option<Entity>>);

impl Islands {
    /// The side of a chunk, in metres.
    pub const CHUNK: f32 = 128.0;

    /// How many chunks are kept each way round the voyage.
    const REACH: i32 = 5;
    const FLOOR: f32 = -30.0;
    const APART: f32 = 330.0;

    /// The ground's Y in the whole world. Islands lie on both sides of a fairway at Z 0, and every third is an atoll.
    pub fn height(place: Vec2) -> f32 {
        let nearest = (place.x / Self::APART).round() as i32;
        let island = |number: i32| {
            let side = if number % 2 == 0 { 1.0 } else { -1.0 };
            let centre = vec2(
                number as f32 * Self::APART,
                side * (190.0 + 50.0 * random(number, 1)),
            );
            let out = place.distance(centre);
            if out > 280.0 {
                return Self::FLOOR;
            }
            let out = out + 16.0 * fractal(place / 70.0, 3);
            let shelf = (0.07 * (125.0 - out))
                .min(2.6)
                .lerp(Self::FLOOR, ease(165.0, 250.0, out));
            match number.rem_euclid(3) {
                1 => shelf - 7.0 * ease(92.0, 55.0, out),
                _ => shelf + (22.0 + 30.0 * random(number, 2)) * hill(place, centre, 95.0),
            }
        };
        (nearest - 1..=nearest + 1)
            .map(island)
            .fold(Self::FLOOR, f32::max)
    }

    /// Unloads what is far from a place in the whole world, and loads the nearest chunk that is missing, by its middle.
    /// It returns whether there was one.
    pub fn stream(
        world: &mut World,
        place: Vec2,
        spawn: impl FnOnce(&mut World, Vec2) -> Entity,
    ) -> bool {
        let here = (place / Self::CHUNK).round().as_ivec2();
        let chunks = &mut world.get_resource_or_init::<Self>().0;
        let far = chunks.extract_if(|&key, _| (key - here).abs().max_element() > Self::REACH + 1);
        let far: Vec<_> = far.filter_map(|(_, chunk)| chunk).collect();
        let steps = || -Self::REACH..=Self::REACH;
        let near = steps().flat_map(|z| steps().map(move |x| here + ivec2(x, z)));
        let missing = near
            .filter(|key| !chunks.contains_key(key))
            .min_by_key(|key| key.distance_squared(here));
        far.into_iter().for_each(|chunk| _ = world.despawn(chunk));
        let Some(key) = missing else {
            return false;
        };
        let middle = key.as_vec2() * Self::CHUNK;
        let has_land = (0..25).any(|index| {
            Self::height(middle + (ivec2(index % 5, index / 5) - 2).as_vec2() * 32.0) > Self::FLOOR
        });
        let chunk = has_land.then(|| spawn(world, middle));
        world.resource_mut::<Self>().0.insert(key, chunk);
        true
    }
}
