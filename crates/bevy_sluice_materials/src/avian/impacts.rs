//! Sends an impact for each blow that the solver has acted on.

use avian3d::{collision::contact_types::ContactId, prelude::*};
use bevy::prelude::*;
use bevy_sluice_core::TickWriter;

use crate::Impact;

/// What has been seen coming in this step. A contact that is only near is among them too.
#[derive(Resource, Default)]
pub(super) struct PendingImpacts(pub Vec<(ContactId, Impact)>);

pub(super) fn send(
    mut pending: ResMut<PendingImpacts>,
    graph: Res<ContactGraph>,
    mut impacts: TickWriter<Impact>,
) {
    pending.0.retain(|(contact, impact)| {
        let mut manifolds = graph
            .get_by_id(*contact)
            .into_iter()
            .flat_map(|(_, pair)| &pair.manifolds);
        manifolds.any(|manifold| {
            impact.has_normal(manifold.normal) && manifold.total_normal_impulse() > 0.0
        })
    });
    Impact::keep_fastest(&mut pending.0, |(_, impact)| impact);
    impacts.write_batch(pending.0.drain(..).map(|(_, impact)| impact));
}
