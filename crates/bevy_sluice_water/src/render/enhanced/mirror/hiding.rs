//! Keeps the mirrors' cameras from the game's systems, so that a `Single<&Camera3d>` still matches.
//!
//! Bevy draws only cameras that its queries find. So a mirror is enabled from just after transforms are propagated,
//! until the next frame begins. Meanwhile a child that is no camera stands in for it, with a copy of its marker.

use bevy::{
    ecs::{entity_disabling::Disabled, query::Allow},
    prelude::*,
};

use super::WaterMirror;

/// On a mirror's camera, the entity that stands in for it.
#[derive(Component)]
pub(super) struct StandIn(Entity);

pub(super) fn hide(
    mut commands: Commands,
    mirrors: Query<(Entity, &WaterMirror, Option<&StandIn>), With<Camera>>,
) {
    for (camera, mirror, stand_in) in &mirrors {
        let stand_in = stand_in.map_or_else(
            || commands.spawn(ChildOf(camera)).id(),
            |stand_in| stand_in.0,
        );
        commands.entity(stand_in).try_insert(mirror.clone());
        commands
            .entity(camera)
            .try_insert((StandIn(stand_in), Disabled));
    }
}

pub(super) fn reveal(mut commands: Commands, mirrors: Query<(Entity, &StandIn), Allow<Disabled>>) {
    for (camera, stand_in) in &mirrors {
        commands.entity(stand_in.0).try_remove::<WaterMirror>();
        commands.entity(camera).try_remove::<Disabled>();
    }
}
