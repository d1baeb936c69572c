//! Sends an impact for each blow that the solver has acted on.

use std::sync::{Mutex, PoisonError};

use bevy::prelude::*;
use bevy_rapier3d::{
    prelude::{RapierContextEntityLink, RapierContextSimulation},
    rapier::prelude::ColliderHandle,
};

use crate::Impact;

/// What the hook has seen coming in this step. A contact that is only near is among them too.
#[derive(Resource, Default)]
pub(crate) struct Blows(Mutex<Vec<([ColliderHandle; 2], Impact)>>);

impl Blows {
    pub fn note(&self, colliders: [ColliderHandle; 2], impact: Impact) {
        self.0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .push((colliders, impact));
    }
}

pub(super) fn send(
    mut blows: ResMut<Blows>,
    links: Query<&RapierContextEntityLink>,
    contexts: Query<&RapierContextSimulation>,
    mut impacts: MessageWriter<Impact>,
) {
    let blows = blows.0.get_mut().unwrap_or_else(PoisonError::into_inner);
    let pair = |handles: &[ColliderHandle; 2]| handles.map(|handle| handle.into_raw_parts());
    blows.sort_unstable_by(|a, b| {
        pair(&a.0)
            .cmp(&pair(&b.0))
            .then(b.1.speed.total_cmp(&a.1.speed))
    });
    blows.dedup_by_key(|blow| blow.0);
    for ([one, other], impact) in blows.drain(..) {
        let simulation = links
            .get(impact.colliders[0])
            .ok()
            .and_then(|link| contexts.get(link.0).ok());
        if simulation
            .and_then(|simulation| simulation.narrow_phase.contact_pair(one, other))
            .is_some_and(|pair| pair.total_impulse_magnitude() > 0.0)
        {
            impacts.write(impact);
        }
    }
}
