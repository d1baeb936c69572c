//! Sends what has fallen off as messages, and lands it on the canvases that catch it.

use bevy::prelude::*;

use super::{Binding, Poses, tick::pose_sheets};
use crate::{
    CatchesDrips, Drip, WetCanvas, WetGravity,
    model::{landing, surfaces},
};

/// In metres. On its own mesh a drip starts this far on, so as not to land where it left.
const CLEARANCE: f32 = 0.005;

pub(super) fn send_and_catch(
    mut commands: Commands,
    mut canvases: Query<(Entity, &mut WetCanvas, &Binding, Has<CatchesDrips>)>,
    poses: Poses,
    gravity: Res<WetGravity>,
    mut messages: MessageWriter<Drip>,
    (mut drips, mut catchers): (Local<Vec<Drip>>, Local<Vec<Entity>>),
) {
    drips.clear();
    catchers.clear();
    for (entity, mut canvas, binding, catches) in &mut canvases {
        let WetCanvas { link, sheets, .. } = canvas.bypass_change_detection();
        for fall in link.falls.drain(..) {
            let mesh = binding
                .meshes()
                .zip(&*sheets)
                .find(|(_, sheet)| sheet.id == fall.id)
                .map_or(entity, |(mesh, _)| mesh);
            drips.push(Drip::new(entity, mesh, fall));
        }
        if catches && canvas.is_bound_to(entity) && !canvas.is_bare {
            catchers.push(entity);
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
    let mut catching = canvases.iter_many_mut(catchers.iter());
    while let Some((_, mut canvas, binding, _)) = catching.fetch_next() {
        let canvas = canvas.bypass_change_detection();
        pose_sheets(&mut commands, canvas, binding, &poses);
        canvas.sheets.iter_mut().for_each(|sheet| sheet.skin());
    }
    for drip in drips.iter() {
        let landings =
            canvases
                .iter_many(catchers.iter())
                .flat_map(|(entity, canvas, binding, _)| {
                    binding
                        .meshes()
                        .zip(&canvas.sheets)
                        .filter_map(move |(mesh, sheet)| {
                            let start = if mesh == drip.mesh {
                                CLEARANCE
                            } else {
                                -Drip::HEADROOM
                            };
                            let spot = landing(
                                surfaces(std::slice::from_ref(sheet)),
                                drip.position + down * start,
                                *down,
                            )?;
                            Some((entity, spot.point, spot.distance + start))
                        })
                });
        if let Some((catcher, point, _)) = landings.min_by(|a, b| a.2.total_cmp(&b.2))
            && let Ok((_, mut canvas, ..)) = canvases.get_mut(catcher)
        {
            canvas.paint(drip.paint_from(point - down * CLEARANCE, down));
        }
    }
}
