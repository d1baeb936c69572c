//! Bodies that are moved by their transforms.
//!
//! To Avian that is a teleport, which carries nothing along and wakes nothing. So a kinematic body gets the velocity
//! of its move for one step.

use avian3d::{prelude::*, schedule::LastPhysicsTick};
use bevy::{
    ecs::{change_detection::Tick, system::SystemChangeTick},
    prelude::*,
};

use super::{restart::Restart, sleep::Waker};
use crate::physics::{PhysicsStep, add_stage_systems};

/// The least move that counts, in metres and in radians. Less than this is rounding.
const LEAST_MOVE: f32 = 1e-5;

/// Transforms have been propagated, and Avian has not read them yet.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct StartMoves;

#[derive(Resource, Default)]
pub(super) struct Moves(Vec<Move>);

struct Move {
    body: Entity,
    /// Where it ends, in the world.
    target: Isometry3d,
    /// What the game has given it.
    own: (Transform, LinearVelocity, AngularVelocity),
}

type Bodies<'w, 's> = Query<
    'w,
    's,
    (
        &'static mut Position,
        &'static mut Rotation,
        &'static mut LinearVelocity,
        &'static mut AngularVelocity,
    ),
>;

pub(super) fn follow<C: Component>(app: &mut App) {
    add_stage_systems(app, |schedule| {
        let is_due = any_with_component::<C>.and_then(not(resource_exists::<Restart>));
        schedule.add_systems(start_moves::<C>.run_if(is_due).in_set(StartMoves));
    });
}

fn start_moves<C: Component>(
    (movers, children): (Query<Entity, With<C>>, Query<&Children>),
    placed: Query<(
        &RigidBody,
        &Transform,
        &GlobalTransform,
        Option<&RigidBodyColliders>,
    )>,
    mut bodies: Bodies,
    (step, last_step, ticks): (Res<PhysicsStep>, Res<LastPhysicsTick>, SystemChangeTick),
    (graph, mut waker): (Res<ContactGraph>, Waker),
    (mut moves, mut left): (ResMut<Moves>, Local<Vec<Entity>>),
) {
    left.extend(movers.iter().filter(|_| step.seconds > 0.0));
    while let Some(body) = left.pop() {
        left.extend(
            children
                .get(body)
                .into_iter()
                .flatten()
                .filter(|&&child| !movers.contains(child)),
        );
        let (
            Ok((kind, &pose, place, colliders)),
            Ok((mut position, mut rotation, mut linear, mut angular)),
        ) = (placed.get(body), bodies.get_mut(body))
        else {
            continue;
        };
        let target = place.to_isometry();
        let way = Vec3::from(target.translation) - position.0;
        let turn = target.rotation * rotation.0.inverse();
        let turn = if turn.w < 0.0 { -turn } else { turn }.to_scaled_axis();
        let is_recent = |tick: Tick| tick.is_newer_than(last_step.0, ticks.this_run());
        let is_placed_by_game = !is_recent(position.added())
            && (is_recent(position.last_changed()) || is_recent(rotation.last_changed()));
        if kind.is_dynamic() || is_placed_by_game || way.length().max(turn.length()) < LEAST_MOVE {
            continue;
        }
        moves.0.push(Move {
            body,
            target,
            own: (pose, *linear, *angular),
        });
        if kind.is_kinematic() {
            (linear.0, angular.0) = (way / step.seconds, turn / step.seconds);
            // Avian takes no pose from a transform where its own has changed.
            position.set_changed();
            rotation.set_changed();
            waker.wake(body);
        } else {
            (position.0, rotation.0) = (target.translation.into(), target.rotation);
        }
        colliders
            .into_iter()
            .flatten()
            .for_each(|collider| waker.wake_touching(&graph, collider));
    }
}

/// Avian has written its own rounding of each move into the transform, and a circuit must find what it has put there.
pub(super) fn end_moves(
    mut moves: ResMut<Moves>,
    mut bodies: Bodies,
    mut poses: Query<&mut Transform>,
) {
    for Move { body, target, own } in moves.0.drain(..) {
        if let (Ok(mut pose), Ok((mut position, mut rotation, mut linear, mut angular))) =
            (poses.get_mut(body), bodies.get_mut(body))
        {
            position.bypass_change_detection().0 = target.translation.into();
            rotation.bypass_change_detection().0 = target.rotation;
            (*pose, *linear, *angular) = own;
        }
    }
}
