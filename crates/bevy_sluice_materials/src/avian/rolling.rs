//! Rolling resistance on Avian.

use avian3d::prelude::*;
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
    /// The rolling resistance, times the impulse of the last substep.
    drag: f32,
}

impl RollingContacts {
    pub fn note(
        &mut self,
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
            let impulse: f32 = manifold
                .points
                .iter()
                .map(|point| point.warm_start_normal_impulse)
                .sum();
            self.0.push(Contact {
                bodies: [one, other],
                point,
                normal: manifold.normal,
                drag: resistance_at(point) * impulse,
            });
        }
    }
}

pub(super) fn resist(
    mut contacts: ResMut<RollingContacts>,
    mut bodies: ParamSet<(BodiesOf<Avian>, Query<&mut AngularVelocity>)>,
    substeps: Res<SubstepCount>,
) {
    let is_dynamic = |body: &BodyState| body.kind == BodyKind::Dynamic;
    for contact in contacts.0.drain(..).filter(|contact| contact.drag > 0.0) {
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
        let impulse = rolling.impulse(contact.drag * substeps.0 as f32, |axis| {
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
