//! Sends what has fallen off as messages, and lands it on the canvases that catch it.

use bevy::prelude::*;

use super::{Binding, Poses, tick::pose_sheets};
use crate::{
    CatchesDrips, Drip, WetCanvas, WetGravity,
    model::{first_hit, surfaces},
};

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
    for (entity, mut canvas, _, catches) in &mut canvases {
        drips.extend(
            canvas
                .bypass_change_detection()
                .link
                .falls
                .drain(..)
                .map(|fall| Drip::new(entity, fall)),
        );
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
        let origin = drip.position + down * Drip::CLEARANCE;
        let landings = canvases
            .iter_many(catchers.iter())
            .filter_map(|(entity, canvas, ..)| {
                Some((
                    entity,
                    first_hit(surfaces(&canvas.sheets), origin, *down, f32::MAX)?,
                ))
            });
        // What runs off the foot of its own wall would otherwise land on that wall for ever.
        let landing = landings
            .filter(|(_, spot)| !spot.is_grazed(*down))
            .min_by(|a, b| a.1.distance.total_cmp(&b.1.distance));
        if let Some((_, mut canvas, ..)) =
            landing.and_then(|(catcher, _)| canvases.get_mut(catcher).ok())
        {
            canvas.paint(drip.paint(down));
        }
    }
}
