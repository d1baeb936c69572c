//! Skips systems that have nothing to work on.

use bevy::{
    ecs::{
        entity_disabling::Disabled,
        query::{Allow, QueryFilter},
    },
    prelude::*,
};

/// A run condition: true while any entity passes the filter, and once more, to clear up after the last.
pub fn while_any<F: QueryFilter>(
    entities: Query<(), (F, Allow<Disabled>)>,
    mut was_any: Local<bool>,
) -> bool {
    let is_any = !entities.is_empty();
    std::mem::replace(&mut *was_any, is_any) || is_any
}
