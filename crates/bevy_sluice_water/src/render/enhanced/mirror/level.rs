//! Chooses the level that a view's mirror lies in, by a vote of rays.

use bevy::{math::Vec3Swizzles, prelude::*};

use crate::model::WaterSurface;

/// Rays across and down the view.
const RAYS: u32 = 12;

/// Levels closer than this many metres share a mirror.
const SAME_LEVEL_M: f32 = 0.15;

/// The mirror moves only to a level with this many times the votes, so that it does not flicker.
const MAJORITY_TO_MOVE: f32 = 1.3;

/// Each level that the view looks at, with its votes. `rays` gives the start and direction through a point in NDC.
pub(crate) fn count_rays(
    rays: impl Fn(Vec2) -> Option<[Vec3; 2]>,
    surfaces: &[&WaterSurface],
) -> Vec<(f32, u32)> {
    let mut tally: Vec<(f32, u32)> = Vec::new();
    for index in 0..RAYS * RAYS {
        // Sheared, so that every ray has a row of its own and a thin strip of water is not missed.
        let ndc = Vec2::new(
            ((index % RAYS) as f32 + 0.5) / RAYS as f32,
            ((index / RAYS * RAYS + index * 5 % RAYS) as f32 + 0.5) / (RAYS * RAYS) as f32,
        );
        let Some([eye, direction]) = rays(ndc * 2.0 - 1.0) else {
            continue;
        };
        let hits = surfaces
            .iter()
            .filter_map(|surface| level_hit(eye, direction, surface));
        let Some(level) = hits.max_by(f32::total_cmp) else {
            continue;
        };
        match tally
            .iter_mut()
            .find(|(other, _)| (other - level).abs() < SAME_LEVEL_M)
        {
            Some((_, votes)) => *votes += 1,
            None => tally.push((level, 1)),
        }
    }
    tally
}

fn level_hit(eye: Vec3, direction: Vec3, surface: &WaterSurface) -> Option<f32> {
    let place_at = |level: f32| {
        let reach = (level - eye.y) / direction.y;
        (level < eye.y && reach > 0.0 && reach.is_finite()).then(|| (eye + direction * reach).xz())
    };
    // A grid's level varies, so close in on it.
    let mut place = eye.xz();
    for _ in 0..3 {
        place = place_at(surface.nearest_level(place).min(eye.y - 0.01))?;
    }
    surface
        .level_at(place)
        .filter(|&level| level < eye.y && surface.depth_at(place) > 0.0)
}

pub(crate) fn choose(tally: &[(f32, u32)], current: Option<f32>) -> Option<f32> {
    let is_current =
        |level: f32| current.is_some_and(|current| (current - level).abs() < SAME_LEVEL_M);
    let weight = |&(level, votes): &(f32, u32)| {
        votes as f32
            * if is_current(level) {
                MAJORITY_TO_MOVE
            } else {
                1.0
            }
    };
    tally
        .iter()
        .max_by(|a, b| weight(a).total_cmp(&weight(b)))
        .map(|&(level, _)| level)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_mirror_moves_only_for_a_clear_majority() {
        assert_eq!(choose(&[(0.0, 50), (3.0, 60)], None), Some(3.0));
        assert_eq!(choose(&[(0.0, 50), (3.0, 60)], Some(0.0)), Some(0.0));
        assert_eq!(choose(&[(0.0, 40), (3.0, 60)], Some(0.0)), Some(3.0));
        assert_eq!(choose(&[], Some(0.0)), None);
    }
}
