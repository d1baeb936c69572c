//! Sends what has fallen off as messages, and lands it on the canvases that catch it.

use bevy::{ecs::entity::EntityHashMap, prelude::*};
use bevy_sluice_core::{TickWriter, spatial::SpatialIndex};

use super::{Binding, Poses, tick::pose_sheets};
use crate::{CatchesDrips, Drip, WetCanvas, WetGravity, WetLevel, model::Search};

/// The gap that a drip starts with, in metres. On its own mesh a drip starts this far on, so as not to land where it left.
const CLEARANCE: f32 = 0.005;

pub(super) fn send_and_catch(
    mut commands: Commands,
    mut canvases: Query<(Entity, &mut WetCanvas, &Binding, Has<CatchesDrips>)>,
    mut levels: Query<(Entity, &mut WetLevel)>,
    poses: Poses,
    gravity: Res<WetGravity>,
    mut messages: TickWriter<Drip>,
    mut drips: Local<Vec<Drip>>,
    // Each canvas that catches drips, with its count of sheets.
    mut catchers: Local<EntityHashMap<usize>>,
    mut index: Local<SpatialIndex<(Entity, usize)>>,
) {
    drips.clear();
    catchers.clear();
    for (entity, mut canvas, binding, catches) in &mut canvases {
        let WetCanvas { link, sheets, .. } = canvas.bypass_change_detection();
        // Falls come in the order of their sheets, so each search goes on from the last.
        let mut last = 0;
        for fall in link.falls.drain(..) {
            let found = (last..sheets.len())
                .chain(0..last)
                .find(|&number| sheets[number].id == fall.id);
            last = found.unwrap_or(last);
            let mesh = found
                .and_then(|number| binding.mesh(number))
                .unwrap_or(entity);
            drips.push(Drip::new(entity, mesh, fall));
        }
        if catches && canvas.is_bound_to(entity) && !canvas.is_bare {
            catchers.insert(entity, canvas.sheets.len());
        }
    }
    for (entity, mut level) in &mut levels {
        let WetLevel { model, link, .. } = level.bypass_change_detection();
        for mut fall in model.falls.drain(..) {
            let left = (model.scenery.surfaces())
                .find(Search::Nearest(fall.position), 2.0 / model.scenery.density);
            fall.position += link.origin;
            drips.push(Drip::new(
                entity,
                left.map_or(entity, |spot| model.scenery.pieces()[spot.sheet].entity),
                fall,
            ));
        }
    }
    // The order of spawning must not decide the order in which they land.
    drips.sort_unstable_by_key(|drip| {
        (
            drip.position.to_array().map(f32::to_bits),
            drip.liquid,
            drip.amount,
        )
    });
    messages.write_batch(drips.iter().copied());

    let Some(down) = Dir3::new(gravity.0).ok().filter(|_| !drips.is_empty()) else {
        return;
    };
    index.retain(|(canvas, number)| catchers.get(&canvas).is_some_and(|&sheets| number < sheets));
    let mut catching = canvases.iter_many_mut(catchers.keys());
    while let Some((entity, mut canvas, binding, _)) = catching.fetch_next() {
        let canvas = canvas.bypass_change_detection();
        pose_sheets(&mut commands, canvas, binding, &poses);
        for (number, sheet) in canvas.sheets.iter_mut().enumerate() {
            sheet.skin();
            match sheet.placed() {
                Some(placed) => index.insert((entity, number), placed.bounds().into()),
                None => index.remove((entity, number)),
            }
        }
    }
    index.commit();
    for drip in drips.iter() {
        let landing = |(catcher, number): (Entity, usize)| {
            let (_, canvas, binding, _) = canvases.get(catcher).ok()?;
            let start = if binding.mesh(number)? == drip.mesh {
                CLEARANCE
            } else {
                -Drip::HEADROOM
            };
            let sheet = &canvas.sheets[number];
            let spot = Search::Fall(drip.position + down * start, *down).on(
                number,
                &sheet.layout,
                &sheet.placed()?,
                f32::MAX,
            )?;
            Some((
                (spot.distance + start, catcher.index_u32(), number),
                catcher,
                spot.point,
            ))
        };
        let mut first: Option<((f32, u32, usize), Entity, Vec3)> = None;
        Search::Fall(drip.position - down * Drip::HEADROOM, *down).candidates(
            &index,
            f32::MAX,
            |sheet| {
                first = landing(sheet)
                    .filter(|(order, ..)| first.is_none_or(|(earlier, ..)| *order < earlier))
                    .or(first);
            },
        );
        for (root, level) in &levels {
            let start = if root == drip.canvas {
                CLEARANCE
            } else {
                -Drip::HEADROOM
            };
            let search =
                Search::Fall(drip.position + down * start, *down).seen_from(level.link.origin);
            first = (level.model.scenery.surfaces().find(search, f32::MAX))
                .map(|spot| {
                    (
                        (spot.distance + start, root.index_u32(), 0),
                        root,
                        spot.point + level.link.origin,
                    )
                })
                .filter(|(order, ..)| first.is_none_or(|(earlier, ..)| *order < earlier))
                .or(first);
        }
        let Some((_, catcher, point)) = first else {
            continue;
        };
        let paint = drip.paint_from(point - down * CLEARANCE, down);
        if let Ok((_, mut canvas, ..)) = canvases.get_mut(catcher) {
            canvas.paint(paint);
        } else if let Ok((_, mut level)) = levels.get_mut(catcher) {
            level.paint(paint);
        }
    }
}
