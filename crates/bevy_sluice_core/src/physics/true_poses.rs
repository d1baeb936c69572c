//! Sees through a physics engine's own interpolation, for saves and digests.

use bevy::prelude::*;

/// Runs `read` with every `Transform` as the last tick left it.
pub(crate) fn with_true_poses<T>(world: &mut World, read: impl FnOnce(&mut World) -> T) -> T {
    let drawn = show(world);
    let outcome = read(world);
    for (entity, pose) in drawn {
        if let Some(mut transform) = world.get_mut::<Transform>(entity) {
            *transform.bypass_change_detection() = pose;
        }
    }
    outcome
}

/// Goes back to the true poses for good, so that the next tick starts from whatever is restored over them.
pub(crate) fn end_easing(world: &mut World) {
    show(world);
    #[cfg(feature = "avian")]
    super::avian::easing::forget(world);
}

fn show(_world: &mut World) -> Vec<(Entity, Transform)> {
    // It does not run in an app that has no such interpolation.
    #[cfg(feature = "avian")]
    if let Ok(drawn) = _world.run_system_cached(super::avian::easing::show_true_poses) {
        return drawn;
    }
    Vec::new()
}
