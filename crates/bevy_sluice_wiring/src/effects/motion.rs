//! The `MoveTo` and `TurnTo` effects.

use bevy::prelude::*;
use bevy_sluice_core::tick_rate;
use serde::{Deserialize, Serialize};

use crate::{Firings, Wiring};

/// Where an element is on its way to, each with its speed. It stays after the arrival, empty.
#[derive(Component, Serialize, Deserialize, Clone, Copy, Debug, Default, PartialEq)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Motion {
    position: Option<(Vec3, f32)>,
    degrees: Option<(Vec3, f32)>,
}

pub(super) fn start_moves(
    firings: Firings<(Vec3, f32)>,
    commands: Commands,
    motions: Query<&mut Motion>,
) {
    start(firings, commands, motions, |motion| &mut motion.position);
}

pub(super) fn start_turns(
    firings: Firings<(Vec3, f32)>,
    commands: Commands,
    motions: Query<&mut Motion>,
) {
    start(firings, commands, motions, |motion| &mut motion.degrees);
}

fn start(
    firings: Firings<(Vec3, f32)>,
    mut commands: Commands,
    mut motions: Query<&mut Motion>,
    goal: fn(&mut Motion) -> &mut Option<(Vec3, f32)>,
) {
    for firing in firings.iter() {
        let wanted = Some(*firing.parameters);
        match motions.get_mut(firing.element) {
            Ok(mut motion) => *goal(&mut motion) = wanted,
            Err(_) => {
                let begin = move |mut element: EntityWorldMut| {
                    *goal(&mut element.entry::<Motion>().or_default().get_mut()) = wanted
                };
                commands.entity(firing.element).queue_silenced(begin);
            }
        }
    }
}

pub(super) fn stop(removal: On<Remove, Wiring>, mut commands: Commands) {
    commands.entity(removal.entity).try_remove::<Motion>();
}

pub(crate) fn advance(mut movers: Query<(&mut Motion, &mut Transform)>, time: Res<Time<Fixed>>) {
    let seconds = tick_rate(&time).recip() as f32;
    for (mut motion, mut transform) in &mut movers {
        let Motion { position, degrees } = &mut *motion;
        let mut next = *transform;
        if let Some((target, speed)) = *position {
            next.translation = next.translation.move_towards(target, speed * seconds);
            position.take_if(|_| next.translation == target);
        }
        if let Some((angles, speed)) = *degrees {
            let radians = angles.map(f32::to_radians);
            let target = Quat::from_euler(EulerRot::YXZ, radians.y, radians.x, radians.z);
            let (axis, angle) = short_way(next.rotation, target);
            let step = speed.to_radians() * seconds;
            next.rotation = match degrees.take_if(|_| angle <= step) {
                Some(_) => target,
                None => (Quat::from_axis_angle(axis, step) * next.rotation).normalize(),
            };
        }
        if next.is_finite() {
            transform.set_if_neq(next);
        }
    }
}

/// `Quat::rotate_towards` works from a cosine, which loses a slow turn's small angles.
fn short_way(from: Quat, to: Quat) -> (Vec3, f32) {
    let turn = to * from.conjugate();
    let (axis, sine) = (turn.xyz() * turn.w.signum()).normalize_and_length();
    (axis, 2.0 * ops::atan2(sine, turn.w.abs()))
}
