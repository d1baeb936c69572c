//! The effects that move and turn an element.

use bevy::prelude::*;
use bevy_sluice_core::{OriginShifted, Shifted, WorldOrigin, tick_rate};
use serde::{Deserialize, Serialize};

use crate::{Firings, Wiring, network::Origin};

/// Where an element is on its way to, each with its speed. It stays after the arrival, empty.
#[derive(Component, Serialize, Deserialize, Clone, Copy, Debug, Default, PartialEq)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Motion {
    position: Option<(Vec3, f32)>,
    degrees: Option<(Vec3, f32)>,
    /// Its place and rotation before its first `MoveBy` or `TurnBy`.
    #[serde(skip_serializing_if = "Option::is_none")]
    home: Option<(Vec3, Quat)>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    turns_from_home: bool,
    /// Its place when its `Wiring` was removed. If it is wired again there, as by an undo, it has its old home.
    #[serde(skip)]
    left_at: Option<Vec3>,
}

/// A target, a speed, and what the target is measured from.
type Goal = (Vec3, f32, Origin);

impl Motion {
    /// The same, after the origin has moved by this much.
    pub fn shifted(self, by: Vec3) -> Self {
        Self {
            position: self.position.map(|(target, speed)| (target - by, speed)),
            home: self.home.map(|(place, rotation)| (place - by, rotation)),
            left_at: self.left_at.map(|place| place - by),
            ..self
        }
    }

    fn home(&mut self, pose: &Transform) -> (Vec3, Quat) {
        if self
            .left_at
            .take()
            .is_some_and(|place| place != pose.translation)
        {
            self.home = None;
        }
        *self.home.get_or_insert((pose.translation, pose.rotation))
    }

    fn start_move(&mut self, (target, speed, origin): Goal, pose: &Transform) {
        let home = (origin == Origin::Home).then(|| self.home(pose));
        self.position = Some((
            home.map_or(target, |(place, rotation)| place + rotation * target),
            speed,
        ));
    }

    fn start_turn(&mut self, (degrees, speed, origin): Goal, pose: &Transform) {
        (self.degrees, self.turns_from_home) = (Some((degrees, speed)), origin == Origin::Home);
        if self.turns_from_home {
            self.home(pose);
        }
    }
}

type Movers<'w, 's> = Query<'w, 's, (Option<&'static mut Motion>, &'static Transform)>;

pub(super) fn start_moves(
    firings: Firings<Goal>,
    commands: Commands,
    movers: Movers,
    children: Query<(), With<ChildOf>>,
    origin: Res<WorldOrigin>,
) {
    // A file's places are those of the whole world, wherever the origin is by now.
    let goals = firings.iter().map(|firing| match *firing.parameters {
        (place, speed, from) if from != Origin::Home && !children.contains(firing.element) => (
            firing.element,
            ((place.as_dvec3() - origin.offset()).as_vec3(), speed, from),
        ),
        goal => (firing.element, goal),
    });
    start(goals, commands, movers, Motion::start_move);
}

pub(super) fn start_turns(firings: Firings<Goal>, commands: Commands, movers: Movers) {
    let goals = firings
        .iter()
        .map(|firing| (firing.element, *firing.parameters));
    start(goals, commands, movers, Motion::start_turn);
}

fn start(
    goals: impl Iterator<Item = (Entity, Goal)>,
    mut commands: Commands,
    mut movers: Movers,
    begin: fn(&mut Motion, Goal, &Transform),
) {
    for (element, goal) in goals {
        match movers.get_mut(element) {
            Ok((_, pose)) if goal.2 == Origin::Home && !pose.is_finite() => {}
            Ok((Some(mut motion), pose)) => begin(&mut motion, goal, pose),
            Ok((None, &pose)) => {
                let begin = move |mut element: EntityWorldMut| {
                    begin(
                        &mut element.entry::<Motion>().or_default().get_mut(),
                        goal,
                        &pose,
                    )
                };
                commands.entity(element).queue_silenced(begin);
            }
            Err(_) => {}
        }
    }
}

pub(super) fn shift(shift: On<OriginShifted>, mut movers: Query<&mut Motion, Shifted>) {
    for mut motion in &mut movers {
        *motion = motion.shifted(shift.by);
    }
}

pub(super) fn stop(removal: On<Remove, Wiring>, mut commands: Commands) {
    commands
        .entity(removal.entity)
        .queue_silenced(|mut element: EntityWorldMut| {
            let left_at = element.get::<Transform>().map(|pose| pose.translation);
            match element.get::<Motion>().and_then(|motion| motion.home) {
                None => _ = element.remove::<Motion>(),
                home => {
                    _ = element.insert(Motion {
                        home,
                        left_at,
                        ..default()
                    })
                }
            }
        });
}

pub(crate) fn advance(mut movers: Query<(&mut Motion, &mut Transform)>, time: Res<Time<Fixed>>) {
    let seconds = tick_rate(&time).recip() as f32;
    for (mut motion, mut transform) in &mut movers {
        // One that has arrived is left unchanged, so that checkpoints can share it.
        if motion.position.is_none() && motion.degrees.is_none() {
            continue;
        }
        let Motion {
            position,
            degrees,
            home,
            turns_from_home,
            ..
        } = &mut *motion;
        let mut next = *transform;
        if let Some((target, speed)) = *position {
            next.translation = next.translation.move_towards(target, speed * seconds);
            position.take_if(|_| next.translation == target);
        }
        if let Some((angles, speed)) = *degrees {
            let radians = angles.map(f32::to_radians);
            let target = Quat::from_euler(EulerRot::YXZ, radians.y, radians.x, radians.z);
            let target = home
                .filter(|_| *turns_from_home)
                .map_or(target, |(_, home)| home * target);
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
