//! The splashes of waves on steep terrain.

use bevy::{math::Vec3Swizzles, prelude::*};
use bevy_sluice_core::{Poses, SluiceTick};

use super::{Splash, SplashCause};
use crate::{
    WaterMirror,
    model::WaterSurface,
    systems::{BodyState, SeaState},
};

/// Rocks are looked for on a lattice of this spacing, and this many points each way round a camera.
const SPACING_M: f32 = 4.0;
const SIDE: i64 = 64;

/// Each point is looked at once in this many ticks.
const TICKS: i64 = 32;

/// Lower waves than this only lap.
const LOWEST_SEA_M: f32 = 0.7;

/// A gentler shore has surf.
const LEAST_SLOPE: f32 = 0.55;

pub(super) fn splash(
    cameras: Query<Entity, (With<Camera3d>, Without<WaterMirror>)>,
    bodies: Query<(Entity, &BodyState)>,
    (poses, sea, tick): (Poses, Res<SeaState>, Res<SluiceTick>),
    mut splashes: MessageWriter<Splash>,
) {
    let is_rough = |surface: &WaterSurface| {
        surface.waves.significant_height() > LOWEST_SEA_M && !surface.bed.felt.is_empty()
    };
    let surfaces = bodies
        .iter()
        .filter_map(|(water, state)| Some((water, state.surface()?)));
    for (water, surface) in surfaces.filter(|(_, surface)| is_rough(surface)) {
        let mut points = Vec::new();
        for eye in cameras
            .iter()
            .filter_map(|camera| poses.of(camera))
            .filter(|eye| eye.translation().is_finite())
        {
            let first = (surface.absolute(eye.translation().xz()) / f64::from(SPACING_M))
                .as_i64vec2()
                - SIDE / 2;
            for z in first.y..first.y + SIDE {
                let skipped = (tick.0 as i64 - first.x - 13 * z).rem_euclid(TICKS);
                points.extend(
                    (first.x + skipped..first.x + SIDE)
                        .step_by(TICKS as usize)
                        .map(|x| [x, z]),
                );
            }
        }
        // Two cameras may share points.
        points.sort_unstable();
        points.dedup();
        for point in points {
            let place = bevy::math::I64Vec2::from(point).as_dvec2() * f64::from(SPACING_M)
                - surface.origin.xz();
            splashes.write_batch(strike(water, surface, place.as_vec2(), sea.seconds));
        }
    }
}

fn strike(water: Entity, surface: &WaterSurface, place: Vec2, seconds: f64) -> Option<Splash> {
    let depth =
        Some(surface.depth_at(place)).filter(|depth| (0.0..3.0 * SPACING_M).contains(depth))?;
    let [right, left, below, above] = [Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y]
        .map(|way| surface.depth_at(place + way * SPACING_M));
    let seaward = vec2(right - left, below - above).try_normalize()?;
    let inland = surface.depth_at(place - seaward * SPACING_M);
    if inland > 0.0 || depth - inland < LEAST_SLOPE * SPACING_M {
        return None;
    }
    // The bed has damped the waves at the rock itself.
    let (level, offshore) = (surface.level_at(place)?, place + seaward * 1.5 * SPACING_M);
    let wave = surface.point_at(offshore, seconds);
    let crest = wave.height - level;
    let facing = 0.7 - 0.3 * seaward.dot(surface.waves.surf.heading);
    (crest > 0.25 && crest > 0.12 * surface.waves.significant_height()).then(|| Splash {
        water,
        cause: SplashCause::Rock,
        position: (place - seaward * SPACING_M * depth / (depth - inland))
            .extend(level)
            .xzy(),
        velocity: (-0.1 * seaward).extend(1.0).xzy() * facing * (70.0 * crest).sqrt().min(16.0),
        radius: 0.5 * SPACING_M,
    })
}
