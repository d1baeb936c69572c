//! Sets the coefficients of each awake contact.

use avian3d::{dynamics::solver::constraint_graph::ContactManifoldHandle, prelude::*};
use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_sluice_core::physics::avian::{Placed, Waker};

use super::{impacts::PendingImpacts, native::Natives, rolling::RollingContacts};
use crate::{
    CombinePriority, Combined, Impact,
    model::{Coefficients, Entry, Table},
    properties::CREEPING,
};

#[derive(SystemParam)]
pub(super) struct Motions<'w, 's> {
    bodies: Query<'w, 's, (&'static LinearVelocity, &'static AngularVelocity)>,
}

impl Motions<'_, '_> {
    /// Gives the velocity of the first body's point against the second's.
    fn relative(&self, bodies: [Option<Entity>; 2], known: ContactPoint) -> impl Fn(Vec3) -> Vec3 {
        let [one, other] = bodies.map(|body| {
            body.and_then(|body| self.bodies.get(body).ok())
                .map(|(linear, angular)| (linear.0, angular.0))
                .unwrap_or_default()
        });
        // An anchor goes from a body's centre of mass to the point.
        let velocity = one.0 + one.1.cross(known.anchor1) - other.0 - other.1.cross(known.anchor2);
        move |point| velocity + (one.1 - other.1).cross(point - known.point)
    }

    fn is_creeping(&self, body: Entity) -> bool {
        self.bodies
            .get(body)
            .is_ok_and(|(velocity, _)| CREEPING.contains(&velocity.length()))
    }
}

pub(super) fn apply(
    (mut graph, table): (ResMut<ContactGraph>, Res<Table>),
    (placed, motions, natives): (Query<Placed>, Motions, Natives),
    (mut impacts, mut rolling): (ResMut<PendingImpacts>, ResMut<RollingContacts>),
    mut waker: Waker,
) {
    for pair in graph
        .iter_active_touching_mut()
        .filter(|pair| pair.generates_constraints())
    {
        let (colliders, bodies) = ([pair.collider1, pair.collider2], [pair.body1, pair.body2]);
        let [Some(one), Some(other)] = colliders.map(|collider| table.entries.get(&collider))
        else {
            continue;
        };
        let before_hook = pair
            .flags
            .contains(ContactPairFlags::MODIFY_CONTACTS)
            .then(|| natives.between(colliders));
        let may_resist_rolling = one.may_resist_rolling() || other.may_resist_rolling();
        if !(table.needs_hook(colliders[0], one)
            || table.needs_hook(colliders[1], other)
            || may_resist_rolling)
        {
            if !is_avians_own(one, other, &table.priority) {
                let Combined {
                    friction,
                    restitution,
                    ..
                } = Combined::new(&one.whole, &other.whole, &table.priority, [1.0; 2]);
                for manifold in &mut pair.manifolds {
                    set(
                        manifold,
                        Coefficients {
                            friction,
                            restitution,
                            belt: Vec3::ZERO,
                        },
                        before_hook,
                    );
                }
            }
            continue;
        }
        let Ok(placed) = placed.get_many(colliders) else {
            continue;
        };
        let [Some(first), Some(second)] = placed.each_ref().map(|placed| table.side(placed)) else {
            continue;
        };
        let sides = [first, second];
        for (manifold_index, manifold) in pair.manifolds.iter_mut().enumerate() {
            let (Some(&known), normal) = (manifold.points.first(), manifold.normal) else {
                continue;
            };
            let points = manifold.points.iter().map(|point| point.point);
            let found =
                table.coefficients(sides, normal, points, || motions.relative(bodies, known));
            if found.belt != Vec3::ZERO {
                // Avian lets a slow body fall asleep, even while a conveyor carries it.
                bodies
                    .into_iter()
                    .flatten()
                    .filter(|&body| motions.is_creeping(body))
                    .for_each(|body| waker.wake(body));
            }
            set(manifold, found, before_hook);
            if one.least_impact.or(other.least_impact).is_some() {
                let velocity_at = motions.relative(bodies, known);
                let new = manifold.points.iter().filter(|point| {
                    point.warm_start_normal_impulse == 0.0 && point.normal_speed < 0.0
                });
                impacts.0.extend(
                    Impact::at(sides, normal, new.map(|point| point.point), |point| {
                        velocity_at(point).dot(normal)
                    })
                    .map(|impact| (pair.contact_id, impact)),
                );
            }
            if may_resist_rolling {
                let handle = ContactManifoldHandle {
                    contact_id: pair.contact_id,
                    manifold_index,
                };
                rolling.note(handle, bodies, manifold, |point| {
                    table.combine_at(sides, point).rolling_resistance
                });
            }
        }
    }
}

/// Whether Avian has worked out the same by itself. That also keeps its `GeometricMean`, which is none of our modes.
fn is_avians_own(one: &Entry, other: &Entry, priority: &CombinePriority) -> bool {
    let (a, b) = (one.whole.material, other.whole.material);
    let agree = |a, b| priority.winner(a, b) == CombinePriority::PHYSX.winner(a, b);
    one.is_native
        && other.is_native
        && agree(a.friction_combine, b.friction_combine)
        && agree(a.restitution_combine, b.restitution_combine)
}

/// A game's own hook has run already, and what it has changed stays.
fn set(manifold: &mut ContactManifold, ours: Coefficients, before_hook: Option<[f32; 2]>) {
    if before_hook.is_none_or(|[friction, _]| manifold.friction == friction) {
        manifold.friction = ours.friction;
    }
    if before_hook.is_none_or(|[_, restitution]| manifold.restitution == restitution) {
        manifold.restitution = ours.restitution;
    }
    if before_hook.is_none() || manifold.tangent_velocity == Vec3::ZERO {
        manifold.tangent_velocity = -ours.belt;
    }
}
