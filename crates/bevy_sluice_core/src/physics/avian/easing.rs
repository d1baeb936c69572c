//! Avian's own interpolation leaves a drawn pose in `Transform` between ticks, and puts the true one back before the
//! next. A save must hold the true one, and a restore must not be undone by it.

use bevy::{ecs::system::SystemChangeTick, prelude::*};
use bevy_transform_interpolation::{
    LastEasingTick, RotationEasingState, ScaleEasingState, TranslationEasingState,
    extrapolation::{RotationExtrapolation, TranslationExtrapolation},
};

use super::restart::reset;

/// Puts the true poses in place, and gives the drawn ones that they replace.
pub(in crate::physics) fn show_true_poses(
    mut eased: Query<(
        Entity,
        &mut Transform,
        AnyOf<(
            &TranslationEasingState,
            &RotationEasingState,
            &ScaleEasingState,
        )>,
        (Has<TranslationExtrapolation>, Has<RotationExtrapolation>),
    )>,
    (last_eased, ticks): (Res<LastEasingTick>, SystemChangeTick),
) -> Vec<(Entity, Transform)> {
    let mut drawn = Vec::new();
    for (entity, mut pose, (translation, rotation, scale), runs_ahead) in &mut eased {
        // The game has moved it since.
        if pose
            .last_changed()
            .is_newer_than(**last_eased, ticks.this_run())
        {
            continue;
        }
        drawn.push((entity, *pose));
        let pose = pose.bypass_change_detection();
        let translation =
            translation.and_then(|state| if runs_ahead.0 { state.start } else { state.end });
        let rotation =
            rotation.and_then(|state| if runs_ahead.1 { state.start } else { state.end });
        pose.translation = translation.unwrap_or(pose.translation);
        pose.rotation = rotation.unwrap_or(pose.rotation);
        pose.scale = scale.and_then(|state| state.end).unwrap_or(pose.scale);
    }
    drawn
}

pub(in crate::physics) fn forget(world: &mut World) {
    reset::<TranslationEasingState>(world);
    reset::<RotationEasingState>(world);
    reset::<ScaleEasingState>(world);
}
