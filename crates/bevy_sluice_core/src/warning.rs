//! One warning per entity and cause.

use bevy::prelude::*;

use crate::Digest;

/// An entity whose every warning has a new name in it falls silent after so many.
const MAX_CAUSES: usize = 32;

/// The digests of the causes. It lives on the entity, so the record goes when the entity does.
#[derive(Component, Default)]
#[component(storage = "SparseSet")]
struct Warned(Vec<u64>);

/// Reports a bad value from code without flooding the log.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_core::*};
/// fn check(mut commands: Commands, poses: Query<(Entity, &Transform)>) {
///     for (entity, _) in poses.iter().filter(|(_, pose)| !pose.is_finite()) {
///         commands.warn_once(entity, "its transform is not finite");
///     }
/// }
/// ```
pub trait WarnOnce: crate::Sealed {
    /// Logs `cause` with the entity's name, unless this entity was already warned of it.
    ///
    /// Texts that differ only in their numbers are one cause. A name in backticks counts whole.
    fn warn_once(&mut self, entity: Entity, cause: impl Into<String>);
}

impl WarnOnce for Commands<'_, '_> {
    fn warn_once(&mut self, entity: Entity, cause: impl Into<String>) {
        let cause = cause.into();
        self.queue(move |world: &mut World| {
            let Ok(mut entity) = world.get_entity_mut(entity) else {
                return;
            };
            let key = key_of(&cause);
            let mut entry = entity.entry::<Warned>().or_default();
            let mut warned = entry.get_mut();
            if warned.0.len() >= MAX_CAUSES || warned.0.contains(&key) {
                return;
            }
            warned.0.push(key);
            match entity.get::<Name>() {
                Some(name) => warn!("\"{name}\" ({}): {cause}", entity.id()),
                None => warn!("entity {}: {cause}", entity.id()),
            }
        });
    }
}

fn key_of(cause: &str) -> u64 {
    let is_number = |word: &str| {
        word.starts_with(|first: char| first.is_ascii_digit()) || matches!(word, "NaN" | "inf")
    };
    let mut kept = String::new();
    for (index, part) in cause.split('`').enumerate() {
        let is_name = index % 2 == 1;
        kept.extend(
            part.split(|mark: char| !is_name && !mark.is_alphanumeric())
                .filter(|word| is_name || !is_number(word)),
        );
    }
    Digest::of(kept.as_bytes())
}
