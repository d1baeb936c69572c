//! Rolling resistance, which Rapier lacks: a torque against the turning, from the last step's contact force.

use bevy::prelude::*;
use bevy_rapier3d::{
    prelude::TimestepMode,
    rapier::prelude::{ContactManifold, RigidBody, RigidBodyHandle, RigidBodySet},
};

use super::{
    contexts::{Contexts, running},
    sync::Roster,
};
use crate::model::{Side, Table};

/// In radians a second. A body that turns more slowly is not looked at.
const STILL: f32 = 1e-3;

pub(super) fn resist(
    mut contexts: Contexts,
    (table, roster): (Res<Table>, Res<Roster>),
    mode: Res<TimestepMode>,
    mut rolling: Local<Vec<RigidBodyHandle>>,
) {
    if roster.rolling.is_empty() {
        return;
    }
    let (TimestepMode::Fixed { substeps, .. }
    | TimestepMode::Variable { substeps, .. }
    | TimestepMode::Interpolated { substeps, .. }) = *mode;
    for (simulation, colliders, bodies) in running(&mut contexts) {
        rolling.extend(simulation.islands.active_bodies().filter(|&body| {
            bodies.get(body).is_some_and(|body| {
                body.is_dynamic() && body.angvel().length_squared() > STILL * STILL
            })
        }));
        for body in rolling.drain(..) {
            for number in 0..bodies[body].colliders().len() {
                for pair in simulation
                    .narrow_phase
                    .contact_pairs_with(bodies[body].colliders()[number])
                {
                    // A body that lies on a face does not roll.
                    for manifold in pair
                        .solver_manifolds()
                        .iter()
                        .filter(|manifold| matches!(manifold.data.solver_contacts.len(), 1 | 2))
                    {
                        if let [Some(one), Some(other)] = [pair.collider1, pair.collider2]
                            .map(|handle| table.side(colliders.get(handle)?))
                        {
                            resist_at(
                                &table,
                                [one, other],
                                manifold,
                                body,
                                substeps as f32,
                                bodies,
                            );
                        }
                    }
                }
            }
        }
    }
}

fn resist_at(
    table: &Table,
    sides: [Side; 2],
    manifold: &ContactManifold,
    roller: RigidBodyHandle,
    steps_a_tick: f32,
    bodies: &mut RigidBodySet,
) {
    let data = &manifold.data;
    let partner = if data.rigid_body1 == Some(roller) {
        data.rigid_body2
    } else {
        data.rigid_body1
    };
    let (body, other) = (
        &bodies[roller],
        partner.and_then(|partner| bodies.get(partner)),
    );
    let other_spin = other.map_or(Vec3::ZERO, RigidBody::angvel);
    // Where both turn, the pair is the faster one's.
    if other.is_some_and(RigidBody::is_dynamic)
        && other_spin.length_squared() > body.angvel().length_squared()
    {
        return;
    }
    let points = data
        .solver_contacts
        .iter()
        .map(|contact| data.solver_contact_world_points(contact, bodies).0);
    let point = points.sum::<Vec3>() / data.solver_contacts.len() as f32;
    // A point's `impulse` also counts its warm start, which is about the one that it has kept for the next step.
    let load = manifold
        .points
        .iter()
        .map(|point| point.data.impulse - point.data.warmstart_impulse)
        .sum::<f32>()
        * steps_a_tick;
    let radius = (point - body.center_of_mass()).dot(data.normal).abs();
    let (axis, speed) = (body.angvel() - other_spin).normalize_and_length();

    // To stop a body that rolls, the torque must also stop its mass, which it reaches through friction.
    let give = axis.dot(
        body.mass_properties()
            .effective_world_inv_inertia
            .mul_vec(axis),
    );
    let inertia =
        give.recip() + body.mass() * radius * radius * axis.cross(data.normal).length_squared();
    let impulse =
        (table.combine_at(sides, point).rolling_resistance * load * radius).min(inertia * speed);
    if impulse > 0.0 && give > 0.0 {
        bodies[roller].apply_torque_impulse(-axis * impulse, false);
        if let Some(partner) =
            partner.filter(|&partner| bodies.get(partner).is_some_and(RigidBody::is_dynamic))
        {
            bodies[partner].apply_torque_impulse(axis * impulse, false);
        }
    }
}
