//! One warning per entity and cause.

use bevy::prelude::*;

/// Lives on the entity, so the record goes when the entity does.
#[derive(Component, Default)]
#[component(storage = "SparseSet")]
struct Warned(Vec<String>);

/// Reports a bad value from code without flooding the log.
pub trait WarnOnce: crate::Sealed {
    /// Logs `cause` with the entity's name, unless this entity was already warned of it.
    fn warn_once(&mut self, entity: Entity, cause: impl Into<String>);
}

impl WarnOnce for Commands<'_, '_> {
    fn warn_once(&mut self, entity: Entity, cause: impl Into<String>) {
        let cause = cause.into();
        self.queue(move |world: &mut World| {
            let Ok(mut entity) = world.get_entity_mut(entity) else {
                return;
            };
            let label = match entity.get::<Name>() {
                Some(name) => format!("\"{name}\" ({})", entity.id()),
                None => format!("entity {}", entity.id()),
            };
            let mut entry = entity.entry::<Warned>().or_default();
            let mut warned = entry.get_mut();
            if !warned.0.contains(&cause) {
                warn!("{label}: {cause}");
                warned.0.push(cause);
            }
        });
    }
}
