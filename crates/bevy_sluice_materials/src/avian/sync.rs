//! Carries each collider that has changed into the table, and wakes what touches it.

use avian3d::{dynamics::solver::SolverConfig, prelude::*};
use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_sluice_core::{
    WarnOnce,
    physics::avian::{Avian, Placed, PlacedItem, Waker},
};

use super::native::{Natives, native_material};
use crate::{
    BounceThreshold, CombinePriority,
    model::{Entry, Table},
    systems::{Authored, Outdated},
};

pub(super) fn forget_collider(removal: On<Remove, Collider>, mut table: ResMut<Table>) {
    table.entries.remove(&removal.entity);
}

pub(super) fn apply(
    (mut authored, natives, mut limits): (Authored<Avian>, Natives, Limits),
    changed: Query<
        Entity,
        Or<(
            Changed<Friction>,
            Changed<Restitution>,
            Changed<Collider>,
            Changed<ColliderOf>,
        )>,
    >,
    (colliders, children): (Query<(Placed, &GlobalTransform)>, Query<&Children>),
    (mut table, mut outdated, priority): (ResMut<Table>, ResMut<Outdated>, Res<CombinePriority>),
    (graph, mut waker): (Res<ContactGraph>, Waker),
    mut unread: Local<Vec<Entity>>,
) {
    let is_reranked = std::mem::replace(&mut table.priority, *priority) != *priority;
    if outdated.follow(&authored.libraries) || is_reranked || natives.have_defaults_changed() {
        unread.extend(colliders.iter().map(|(placed, _)| placed.entity));
    }
    outdated.roots.extend(&changed);
    outdated.drain(&children, |entity| unread.push(entity));
    unread.sort_unstable();
    unread.dedup();
    for (placed, pose) in colliders.iter_many(unread.drain(..)) {
        let native = natives.of(placed.entity);
        let Some(entry) = authored.read(placed.entity, &placed, native_material(native), false)
        else {
            continue;
        };
        limits.check(&placed, pose, &entry, native);

        let is_stale =
            |old: &Entry| is_reranked || old.whole != entry.whole || old.map != entry.map;
        if table.entries.get(&placed.entity).is_some_and(is_stale) {
            waker.wake_touching(&graph, placed.entity);
        }
        table.entries.insert(placed.entity, entry);
    }
}

/// Tells a game, once for each, what it has asked for that Avian cannot do.
#[derive(SystemParam)]
pub(super) struct Limits<'w, 's> {
    commands: Commands<'w, 's>,
    thresholds: Query<'w, 's, &'static BounceThreshold>,
    solver: (Res<'w, SolverConfig>, Res<'w, PhysicsLengthUnit>),
    told: Local<'s, [bool; 3]>,
}

impl Limits<'_, '_> {
    fn check(
        &mut self,
        placed: &PlacedItem,
        pose: &GlobalTransform,
        entry: &Entry,
        (friction, restitution): (Friction, Restitution),
    ) {
        let least_bounce = self.solver.0.restitution_threshold * self.solver.1.0;
        let limits = [
            (
                self.thresholds
                    .iter_many([placed.entity, entry.body])
                    .next()
                    .is_some_and(|own| own.0 < least_bounce),
                "its BounceThreshold is under Avian's `SolverConfig::restitution_threshold`, below which nothing bounces",
            ),
            (
                [friction.combine_rule, restitution.combine_rule]
                    .contains(&CoefficientCombine::GeometricMean),
                "its `GeometricMean` counts as `Average` against a collider that has a material",
            ),
            (
                (entry.is_belt() || entry.map.is_some())
                    && pose.affine().matrix3.determinant() < 0.0,
                "Avian does not mirror a collider, so its conveyor or its SurfaceMap may be the wrong way round",
            ),
        ];
        for ((is_met, warning), is_told) in limits.into_iter().zip(&mut *self.told) {
            if is_met && !std::mem::replace(is_told, true) {
                self.commands.warn_once(placed.entity, warning);
            }
        }
    }
}
