//! Notes the colliders whose surfaces are to be read again.

use bevy::prelude::*;
use bevy_sluice_core::physics::Engine;

use super::Libraries;
use crate::{model::Table, *};

#[derive(Resource, Clone, Default)]
pub(crate) struct Outdated {
    /// These entities and all colliders below them are to be read again.
    pub roots: Vec<Entity>,
    /// The revision of the libraries that the table was last brought up to.
    libraries: u64,
}

impl Outdated {
    /// Whether the libraries have changed since this was last asked, which outdates every collider.
    pub fn follow(&mut self, libraries: &Libraries) -> bool {
        std::mem::replace(&mut self.libraries, libraries.revision) != libraries.revision
    }

    /// Takes out the roots, and visits them and all below them.
    pub fn drain(&mut self, children: &Query<&Children>, mut visit: impl FnMut(Entity)) {
        self.roots.sort_unstable();
        self.roots.dedup();
        while let Some(entity) = self.roots.pop() {
            visit(entity);
            self.roots
                .extend(children.get(entity).into_iter().flatten());
        }
    }
}

pub(super) type Sources = (
    PhysicsMaterial,
    Surface,
    SurfaceMap,
    StaticFriction,
    RollingResistance,
    SurfaceVelocity,
    BounceThreshold,
    ReportsImpacts,
);

/// Change detection does not show a removal.
pub(crate) fn note_removal<B: Bundle>(removal: On<Remove, B>, mut outdated: ResMut<Outdated>) {
    outdated.roots.push(removal.entity);
}

/// Notes a parent that is given or taken. It may bring another body.
pub(super) fn note_move<Change: EntityEvent, E: Engine>(
    change: On<Change, ChildOf>,
    branches: Query<(), (With<Transform>, Or<(With<E::Collider>, With<Children>)>)>,
    mut outdated: ResMut<Outdated>,
) {
    outdated
        .roots
        .extend(Some(change.event_target()).filter(|&entity| branches.contains(entity)));
}

/// A new shape may have another count of parts, which matters only under a map.
pub(super) fn note_changes<E: Engine>(
    changed: Query<
        Entity,
        Or<(
            Changed<PhysicsMaterial>,
            Changed<Surface>,
            Changed<StaticFriction>,
            Changed<RollingResistance>,
            Changed<SurfaceVelocity>,
            Changed<BounceThreshold>,
            Changed<ReportsImpacts>,
            Added<E::Body>,
        )>,
    >,
    mapped: Query<
        Entity,
        (
            With<SurfaceMap>,
            Or<(Changed<SurfaceMap>, Changed<E::Collider>)>,
        ),
    >,
    mut outdated: ResMut<Outdated>,
) {
    outdated.roots.extend(changed.iter().chain(&mapped));
}

pub(super) fn is_outdated(
    outdated: Res<Outdated>,
    table: Res<Table>,
    priority: Res<CombinePriority>,
) -> bool {
    !outdated.roots.is_empty() || table.priority != *priority || !table.patches.is_empty()
}
