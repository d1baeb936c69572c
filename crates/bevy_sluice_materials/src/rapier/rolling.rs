//! Rolling resistance on Rapier.

use bevy::prelude::*;
use bevy_rapier3d::{
    prelude::TimestepMode,
    rapier::prelude::{RigidBody, RigidBodyHandle, RigidBodySet},
};
use bevy_sluice_core::physics::rapier::{ContactGraph, Manifold};

use super::{
    contexts::{Contexts, running},
    sync::DirtyColliders,
};
use crate::model::{Roller, Side, Table};

pub(super) fn resist(
    mut contexts: Contexts,
    (table, dirty): (Res<Table>, Res<DirtyColliders>),
    mode: Res<TimestepMode>,
    mut rolling: Local<Vec<RigidBodyHandle>>,
) {
    if dirty.rolling.is_empty() {
        return;
    }
    let (TimestepMode::Fixed { substeps, .. }
    | TimestepMode::Variable { substeps, .. }
    | TimestepMode::Interpolated { substeps, .. }) = *mode;
    for (simulation, colliders, bodies) in running(&mut contexts) {
        rolling.extend(simulation.islands.active_bodies().filter(|&body| {
            bodies.get(body).is_some_and(|body| {
                body.is_dynamic() && body.angvel().length_squared() > Roller::STILL * Roller::STILL
            })
        }));
        for body in rolling.drain(..) {
            for number in 0..bodies[body].colliders().len() {
                for pair in
                    ContactGraph::of(simulation).pairs_with(bodies[body].colliders()[number])
                {
                    // A body that lies on a face does not roll.
                    for manifold in pair
                        .manifolds()
                        .filter(|manifold| matches!(manifold.point_count(), 1 | 2))
                    {
                        if let [Some(one), Some(other)] = pair
                            .colliders()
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
    manifold: Manifold,
    roller: RigidBodyHandle,
    steps_a_tick: f32,
    bodies: &mut RigidBodySet,
) {
    let ([first, second], normal) = (manifold.bodies(), manifold.normal());
    let partner = if first == Some(roller) { second } else { first };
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
    let point = manifold.points(bodies).sum::<Vec3>() / manifold.point_count() as f32;
    let drag =
        table.combine_at(sides, point).rolling_resistance * (manifold.impulse() * steps_a_tick);
    let rolling = Roller {
        arm: point - body.center_of_mass(),
        normal,
        spin: body.angvel() - other_spin,
        mass: body.mass(),
    };
    if let Some(impulse) = rolling.impulse(drag, |axis| {
        body.mass_properties()
            .effective_world_inv_inertia
            .mul_vec(axis)
    }) {
        bodies[roller].apply_torque_impulse(impulse, false);
        if let Some(partner) =
            partner.filter(|&partner| bodies.get(partner).is_some_and(RigidBody::is_dynamic))
        {
            bodies[partner].apply_torque_impulse(-impulse, false);
        }
    }
}
