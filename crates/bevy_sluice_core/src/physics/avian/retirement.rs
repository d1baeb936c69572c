//! Keeps an entity that is only kept for a checkpoint from having any effect on Avian.
//!
//! Despawning it removes its `Disabled`, and Avian then takes it back in for a moment. That would reshape Avian's trees
//! and islands at a time which differs from run to run.

use avian3d::{
    collider_tree::ColliderTreeProxyKey,
    dynamics::{
        rigid_body::mass_properties::components::RecomputeMassProperties,
        solver::joint_graph::JointComponentId,
    },
    prelude::*,
};
use bevy::{
    ecs::{entity_disabling::Disabled, query::Allow},
    prelude::*,
};

use crate::checkpoint::Retired;

pub(super) fn observe(world: &mut World) {
    world.add_observer(let_go);
    world.add_observer(hide);
    world.add_observer(show);
}

/// Avian cannot wake an island once one of its bodies is disabled, and does not weigh a body anew for a disabled collider.
fn let_go(retired: On<Add, Retired>, mut commands: Commands, owners: Query<&ColliderOf>) {
    let body = owners
        .get(retired.entity)
        .map_or(retired.entity, |owner| owner.body);
    commands.queue_silenced(WakeBody(body));
    if body != retired.entity {
        commands.entity(body).try_insert(RecomputeMassProperties);
    }
}

fn hide(
    disabled: On<Insert, Disabled>,
    mut commands: Commands,
    retired: Query<Has<JointComponentId>, (With<Retired>, Allow<Disabled>)>,
) {
    if let Ok(is_joint) = retired.get(disabled.entity) {
        // A restore enables the joint again, once both of its bodies are back.
        commands
            .entity(disabled.entity)
            .try_remove::<ColliderTreeProxyKey>()
            .try_insert_if(JointDisabled, || is_joint);
    }
}

fn show(back: On<Remove, Retired>, mut commands: Commands) {
    commands
        .entity(back.entity)
        .queue_silenced(|mut entity: EntityWorldMut| {
            if let Some(collider) = entity.get::<Collider>().cloned() {
                entity.insert((ColliderTreeProxyKey::PLACEHOLDER, collider));
            }
        });
}
