//! The contact hook.

use bevy::{
    ecs::system::{StaticSystemParam, SystemParam, SystemParamItem},
    prelude::*,
};
use bevy_rapier3d::{
    prelude::{BevyPhysicsHooks, ContactModificationContextView, PairFilterContextView},
    rapier::{
        geometry::NEW_CONTACT_BIT, pipeline::ContactModificationContext, prelude::SolverFlags,
    },
};

use super::{impacts::PendingImpacts, setup::HooksMarker};
use crate::{
    Impact,
    model::{Side, Table},
};

/// Rapier hooks that give each contact its material, and then run the app's `Own` hooks.
///
/// An app that adds Rapier itself names this as the hooks type: `MaterialHooks`, or `MaterialHooks<MyHooks>`. Its
/// own hooks run on the colliders that it gives `ActiveHooks`, as they do without this.
///
/// ```
/// # use {bevy::prelude::*, bevy_rapier3d::prelude::*, bevy_sluice_materials::*};
/// App::new().add_plugins((MinimalPlugins, RapierTickPlugin::<MaterialHooks>::default()));
/// ```
#[derive(SystemParam)]
pub struct MaterialHooks<'w, 's, Own: SystemParam + 'static = ()> {
    table: Res<'w, Table>,
    pending: Res<'w, PendingImpacts>,
    own: StaticSystemParam<'w, 's, Own>,
    _marker: Local<'s, HooksMarker>,
}

impl<Own: SystemParam + 'static> BevyPhysicsHooks for MaterialHooks<'_, '_, Own>
where
    for<'w, 's> SystemParamItem<'w, 's, Own>: BevyPhysicsHooks,
{
    fn filter_contact_pair(&self, context: PairFilterContextView) -> Option<SolverFlags> {
        self.own.filter_contact_pair(context)
    }

    fn filter_intersection_pair(&self, context: PairFilterContextView) -> bool {
        self.own.filter_intersection_pair(context)
    }

    fn modify_solver_contacts(&self, context: ContactModificationContextView) {
        let contact = &mut *context.raw;
        let colliders = contact.colliders;
        let (Some(one), Some(other)) = (
            self.table.side(&colliders[contact.collider1]),
            self.table.side(&colliders[contact.collider2]),
        ) else {
            return self.own.modify_solver_contacts(context);
        };
        if !contact.solver_contacts.is_empty() {
            modify(&self.table, [one, other], contact);
            if one
                .entry
                .least_impact
                .or(other.entry.least_impact)
                .is_some()
            {
                note_impact(&self.pending, [one, other], contact);
            }
        }
        if one.entry.has_own_hook || other.entry.has_own_hook {
            self.own.modify_solver_contacts(context);
        }
    }
}

/// Gives the velocity of the first body's point against the second's. The bodies are looked up once.
#[inline]
fn relative_velocity<'a>(
    contact: &ContactModificationContext<'a>,
) -> impl Fn(Vec3) -> Vec3 + use<'a> {
    let set = contact.bodies;
    let bodies = [contact.rigid_body1, contact.rigid_body2].map(|body| body.map(|body| &set[body]));
    move |point| {
        let [one, other] =
            bodies.map(|body| body.map_or(Vec3::ZERO, |body| body.velocity_at_point(point)));
        one - other
    }
}

fn modify(table: &Table, sides: [Side; 2], contact: &mut ContactModificationContext) {
    let points = contact.solver_contacts.iter().map(|point| point.anchor1);
    let found = table.coefficients(sides, *contact.normal, points, || {
        relative_velocity(contact)
    });
    (*contact.friction, *contact.restitution) = (found.friction, found.restitution);
    if found.belt != Vec3::ZERO {
        contact
            .solver_contacts
            .iter_mut()
            .for_each(|point| point.tangent_velocity = found.belt);
    }
}

/// Only the hook sees the speed before the solver has changed it. Whether the blow lands is known after the step.
fn note_impact(pending: &PendingImpacts, sides: [Side; 2], contact: &ContactModificationContext) {
    let velocity_at = relative_velocity(contact);
    let speed_at = |point: Vec3| velocity_at(point).dot(*contact.normal);
    let new = contact
        .solver_contacts
        .iter()
        .filter(|point| point.contact_id[0] & NEW_CONTACT_BIT != 0);
    let points = new
        .filter(|point| speed_at(point.anchor1) > 0.0)
        .map(|point| point.anchor1.midpoint(point.anchor2));
    if let Some(impact) = Impact::at(sides, *contact.normal, points, speed_at) {
        let mut handles = [contact.collider1, contact.collider2];
        if impact.colliders[0] != sides[0].entity {
            handles.reverse();
        }
        pending.note(handles, impact);
    }
}
