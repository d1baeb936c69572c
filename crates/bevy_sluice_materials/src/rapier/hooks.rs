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

/// The speed from which a contact slips, in m/s. Slower than this a contact counts as holding, since the solver leaves one at rest a little noise.
const SLIP_SPEED: f32 = 0.05;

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

/// Rapier has one friction for a whole manifold, so where its points lie on different surfaces it gets their mean.
fn modify(table: &Table, sides: [Side; 2], contact: &mut ContactModificationContext) {
    let (count, normal) = (contact.solver_contacts.len(), *contact.normal);
    let samples = if table.varies(sides) { count } else { 1 };
    // Sliding and static friction, restitution and threshold.
    let (mut sum, mut belt) = (Vec4::ZERO, Vec3::ZERO);
    for point in &contact.solver_contacts[..samples] {
        let surfaces = [sides[0].at(point.anchor1), sides[1].at(point.anchor2)];
        let combined = table.combine(sides, surfaces, point.anchor1);
        sum += Vec4::new(
            combined.friction,
            combined.static_friction,
            combined.restitution,
            combined.bounce_threshold,
        );
        belt += sides[0].belt(surfaces[0]) - sides[1].belt(surfaces[1]);
    }
    let [sliding, holding, restitution, threshold] = (sum / samples as f32).to_array();
    (*contact.friction, *contact.restitution) = (sliding, restitution);
    if belt != Vec3::ZERO {
        belt = belt.reject_from_normalized(normal) / samples as f32;
        contact
            .solver_contacts
            .iter_mut()
            .for_each(|point| point.tangent_velocity = belt);
    }

    let is_threshold_felt = restitution > 0.0 && threshold > 0.0;
    if holding > sliding || is_threshold_felt {
        let middle = contact
            .solver_contacts
            .iter()
            .map(|point| point.anchor1)
            .sum::<Vec3>()
            / count as f32;
        let velocity_at = relative_velocity(contact);
        let velocity = velocity_at(middle) + belt;
        let is_holding = |velocity: Vec3| {
            velocity.reject_from_normalized(normal).length_squared() < SLIP_SPEED * SLIP_SPEED
        };
        // The middle of a spinning body stands still, and its corners do not.
        if is_holding(velocity)
            && is_holding(velocity_at(contact.solver_contacts[0].anchor1) + belt)
        {
            *contact.friction = holding;
        }
        if is_threshold_felt && velocity.dot(normal) < threshold {
            *contact.restitution = 0.0;
        }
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
    let (sum, count) = new
        .filter(|point| speed_at(point.anchor1) > 0.0)
        .fold((Vec3::ZERO, 0.0), |(sum, count), point| {
            (sum + point.anchor1.midpoint(point.anchor2), count + 1.0)
        });
    let (point, speed) = (sum / count, speed_at(sum / count));
    let Some(first) = (0..2).find(|&side| {
        sides[side]
            .entry
            .least_impact
            .is_some_and(|least| speed >= least)
    }) else {
        return;
    };
    let sides = [sides[first], sides[1 - first]];
    let impact = Impact {
        colliders: sides.map(|side| side.entity),
        surfaces: sides.map(|side| side.at(point).surface.clone()),
        point,
        normal: if first == 0 {
            -*contact.normal
        } else {
            *contact.normal
        },
        speed,
    };
    let handles = [contact.collider1, contact.collider2];
    pending.note([handles[first], handles[1 - first]], impact);
}
