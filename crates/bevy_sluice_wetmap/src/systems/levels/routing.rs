//! Hands each paint of the world to the levels and canvases that it reaches.

use bevy::prelude::*;
use bevy_sluice_core::SluiceTick;

use crate::{
    Paint, WetCanvas, WetGravity, WetHit, WetIndex, WetLevel, WetQuery,
    model::{SPATTER_REACH, Search},
    paint::Shape,
};

/// A canvas holds only a film of what is poured on it. This share goes on to a level under it.
const RUNS_OFF: f32 = 0.875;

/// The paints that wait for the next tick.
#[derive(Resource, Clone, Default)]
pub(crate) struct WorldPaints(pub Vec<Paint>);

pub(in crate::systems) fn route_paints(
    mut paints: ResMut<WorldPaints>,
    mut surfaces: ParamSet<(WetQuery, Query<AnyOf<(&mut WetCanvas, &mut WetLevel)>>)>,
    (gravity, tick): (Res<WetGravity>, Res<SluiceTick>),
) {
    let mut routed = Vec::new();
    let query = surfaces.p0();
    let index = query.index();
    let loading: Vec<Entity> = (query.levels.iter())
        .filter(|(_, level)| !level.link.is_loaded)
        .map(|(entity, _)| entity)
        .collect();
    for (mut paint, number) in std::mem::take(&mut paints.0).into_iter().zip(0_u64..) {
        // One splash must scatter alike on all that it reaches.
        paint.seed = paint.seed.or(Some(tick.0 << 16 | number));
        routed.extend(loading.iter().map(|&level| (level, paint.clone())));
        route(&query, &index, paint, gravity.0, &mut routed);
    }
    let mut targets = surfaces.p1();
    for (target, paint) in routed {
        match targets.get_mut(target) {
            Ok((Some(mut canvas), _)) => canvas.paint(paint),
            Ok((_, Some(mut level))) => level.paint(paint),
            _ => {}
        }
    }
}

fn route(
    query: &WetQuery,
    index: &WetIndex,
    paint: Paint,
    down: Vec3,
    routed: &mut Vec<(Entity, Paint)>,
) {
    let first = |search: Search, reach: f32| index.nearest(search, reach, |_| true);
    let along =
        |origin: Vec3, direction: Vec3| first(Search::Ray(origin, direction.normalize()), f32::MAX);
    let reach = paint.reach().unwrap_or(0.0);
    let (struck, reach) = match paint.shape {
        Shape::Ray {
            origin, direction, ..
        }
        | Shape::Jet {
            origin, direction, ..
        } => (along(origin, direction), reach),
        Shape::Stamp {
            origin, direction, ..
        } => (along(origin, direction), 2.0 * reach),
        Shape::Spatter {
            origin, velocity, ..
        } => (along(origin, velocity), SPATTER_REACH * reach),
        Shape::Hit { point, .. } => (first(Search::Nearest(point), reach.max(0.1)), reach),
        Shape::Pour { origin, litres } => {
            let search = Search::poured(origin, down);
            let struck = first(search, f32::MAX);
            if struck.is_some_and(|hit| !index.is_level(hit.canvas))
                && let Some(under) = index.nearest(search, f32::MAX, |other| index.is_level(other))
            {
                routed.push((
                    under.canvas,
                    Paint::pour(origin, RUNS_OFF * litres).with_liquid(paint.liquid),
                ));
            }
            (struck, 0.0)
        }
        Shape::Drop {
            origin, direction, ..
        } => (
            first(Search::Fall(origin, direction.normalize()), f32::MAX),
            0.0,
        ),
        Shape::Stroke { from, to, .. } | Shape::Wipe { from, to, .. } => {
            let seen = in_sight(index, from.midpoint(to), reach, [from, to]);
            return routed.extend(seen.into_iter().map(|target| (target, paint.clone())));
        }
        Shape::Below { .. } | Shape::Dip { .. } | Shape::Rain { .. } => {
            let levels = query
                .levels
                .iter()
                .filter(|(_, level)| level.link.is_loaded)
                .map(|(entity, _)| entity);
            let canvases = query
                .canvases
                .iter()
                .filter(|(_, canvas, _)| !canvas.is_bare)
                .map(|(entity, ..)| entity);
            return routed.extend(levels.chain(canvases).map(|target| (target, paint.clone())));
        }
        Shape::Uv { .. } | Shape::Beside { .. } => {
            return warn_once!("a Paint of the world was skipped: it has no place in the world");
        }
    };
    let Some(WetHit {
        canvas,
        point,
        normal,
        ..
    }) = struck
    else {
        return;
    };
    let others = (reach > 0.0).then(|| {
        in_sight(
            index,
            point,
            reach,
            [point + normal * (0.2 * reach).max(0.02); 2],
        )
    });
    for other in others
        .into_iter()
        .flatten()
        .filter(|&other| other != canvas)
    {
        let shape = Box::new(paint.shape.clone());
        routed.push((
            other,
            Paint {
                shape: Shape::Beside {
                    shape,
                    point,
                    normal,
                },
                ..paint.clone()
            },
        ));
    }
    routed.push((canvas, paint));
}

/// The levels and canvases within reach that no other hides from both eyes.
fn in_sight(index: &WetIndex, centre: Vec3, reach: f32, eyes: [Vec3; 2]) -> Vec<Entity> {
    let mut seen = Vec::new();
    index.for_each_near(centre, reach, |hit| {
        let is_clear = |eye: Vec3| {
            // Clear of the floor that it may stand on.
            let (toward, distance) = (hit.point + 0.01 * hit.normal - eye).normalize_and_length();
            index
                .nearest(
                    Search::Ray(eye, toward),
                    (distance - 0.02).max(0.0),
                    |other| other != hit.canvas,
                )
                .is_none()
        };
        // A level is too large to be hidden by what stands before its nearest point.
        if !seen.contains(&hit.canvas)
            && (index.is_level(hit.canvas) || eyes.into_iter().any(is_clear))
        {
            seen.push(hit.canvas);
        }
    });
    seen
}
