//! Rolling resistance on Avian, just after its solver has found each contact's load.

use avian3d::{
    dynamics::solver::constraint_graph::{ConstraintGraph, ContactManifoldHandle},
    prelude::*,
};
use bevy::prelude::*;
use bevy_sluice_core::physics::{Bodies, BodiesOf, BodyKind, BodyState, avian::Avian};

use crate::model::Roller;

/// The contacts of this step that may resist rolling.
#[derive(Resource, Default)]
pub(super) struct RollingContacts(Vec<Contact>);

struct Contact {
    bodies: [Entity; 2],
    point: Vec3,
    normal: Vec3,
    manifold: ContactManifoldHandle,
    resistance: f32,
    /// The impulse along the normal, in N·s.
    load: f32,
}

impl RollingContacts {
    pub fn note(
        &mut self,
        handle: ContactManifoldHandle,
        bodies: [Option<Entity>; 2],
        manifold: &ContactManifold,
        resistance_at: impl FnOnce(Vec3) -> f32,
    ) {
        // A body that lies on a face does not roll.
        if let ([Some(one), Some(other)], count @ (1 | 2)) = (bodies, manifold.points.len()) {
            let point = manifold
                .points
                .iter()
                .map(|point| point.point)
                .sum::<Vec3>()
                / count as f32;
            self.0.push(Contact {
                bodies: [one, other],
                point,
                normal: manifold.normal,
                manifold: handle,
                resistance: resistance_at(point),
                load: 0.0,
            });
        }
    }
}

/// Avian's own total also counts the pushes that it takes back, which under a rolling ball is up to 40 % too much.
pub(super) fn add_loads(
    mut contacts: ResMut<RollingContacts>,
    graph: Res<ContactGraph>,
    solver: Res<ConstraintGraph>,
) {
    for Contact { manifold, load, .. } in &mut contacts.0 {
        let place = graph
            .get_edge_by_id(manifold.contact_id)
            .and_then(|edge| edge.constraint_handles.get(manifold.manifold_index));
        // A colour's constraints are in the order of its manifolds, with a few left out.
        let constraint = place.and_then(|place| {
            let up_to = solver.colors[usize::from(place.color_index)]
                .contact_constraints
                .iter()
                .take(place.local_index + 1);
            up_to.rev().find(|found| {
                (found.contact_id, found.manifold_index)
                    == (manifold.contact_id, manifold.manifold_index)
            })
        });
        *load += constraint
            .into_iter()
            .flat_map(|constraint| &constraint.points)
            .map(|point| point.normal_part.impulse)
            .sum::<f32>();
    }
}

pub(super) fn resist(
    mut contacts: ResMut<RollingContacts>,
    mut bodies: ParamSet<(BodiesOf<Avian>, Query<&mut AngularVelocity>)>,
) {
    let is_dynamic = |body: &BodyState| body.kind == BodyKind::Dynamic;
    for contact in contacts
        .0
        .drain(..)
        .filter(|contact| contact.resistance > 0.0)
    {
        let [Some(one), Some(other)] = contact
            .bodies
            .map(|body| bodies.p0().state(body).map(|state| (body, state)))
        else {
            continue;
        };
        // Where both turn, the pair is the faster one's.
        let rank = |body: &BodyState| (is_dynamic(body), body.motion.spin.length_squared());
        let [(roller, body), (partner, under)] = if rank(&one.1) >= rank(&other.1) {
            [one, other]
        } else {
            [other, one]
        };
        let rolling = Roller {
            arm: contact.point - Vec3::from(body.motion.centre),
            normal: contact.normal,
            spin: (body.motion.spin - under.motion.spin).into(),
            mass: body.mass,
        };
        let impulse = rolling.impulse(contact.resistance * contact.load, |axis| {
            body.inverse_inertia * axis
        });
        let Some(impulse) = impulse.filter(|_| body.motion.spin.length() > Roller::STILL) else {
            continue;
        };
        for (entity, state, impulse) in [(roller, body, impulse), (partner, under, -impulse)] {
            if is_dynamic(&state)
                && let Ok(mut spin) = bodies.p1().get_mut(entity)
            {
                spin.0 += state.inverse_inertia * impulse;
            }
        }
    }
}
