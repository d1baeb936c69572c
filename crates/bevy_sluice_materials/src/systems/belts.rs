//! Rapier lets a slow body fall asleep, even while a conveyor carries it. This keeps such bodies awake.

use bevy::prelude::*;
use bevy_rapier3d::rapier::prelude::RigidBodyHandle;

use super::{
    contexts::{Contexts, running, wake},
    sync::Roster,
};

/// In m/s. A slower body is held back by something, and may sleep. A faster one does not sleep in any case.
const CREEPING: std::ops::Range<f32> = 0.001..0.5;

pub(super) fn keep_awake(
    mut contexts: Contexts,
    roster: Res<Roster>,
    mut carried: Local<Vec<RigidBodyHandle>>,
) {
    if roster.belts.is_empty() {
        return;
    }
    for (simulation, colliders, bodies) in running(&mut contexts) {
        let is_belt = |handle| {
            colliders
                .get(handle)
                .and_then(|collider| Entity::try_from_bits(collider.user_data as u64))
                .is_some_and(|entity| roster.belts.contains(&entity))
        };
        carried.extend(simulation.islands.active_bodies().filter(|&body| {
            let creeping = bodies
                .get(body)
                .filter(|body| CREEPING.contains(&body.linvel().length()));
            let mut pairs = creeping
                .into_iter()
                .flat_map(|body| body.colliders())
                .flat_map(|&collider| simulation.narrow_phase.contact_pairs_with(collider));
            pairs.any(|pair| {
                pair.has_any_active_contact()
                    && (is_belt(pair.collider1) || is_belt(pair.collider2))
            })
        }));
        carried.drain(..).for_each(|body| wake(bodies, body));
    }
}
