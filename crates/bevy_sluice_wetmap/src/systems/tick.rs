//! Ticks the canvases.

use bevy::{prelude::*, transform::helper::TransformHelper};
use bevy_sluice_core::WarnOnce;

use super::binding::Binding;
use crate::{WetCanvas, WetGravity, WetSettings};

pub(super) fn clamp_settings(mut settings: ResMut<WetSettings>, mut has_warned: Local<bool>) {
    let clamped = settings.clamped();
    if settings.set_if_neq(clamped) && !std::mem::replace(&mut *has_warned, true) {
        warn!(
            "WetSettings was clamped: rates, absorbency and humidity are from 0 to 1, and dry_ticks from 1 to 65535"
        );
    }
}

pub(super) fn tick_canvases(
    mut commands: Commands,
    mut canvases: Query<(Entity, &mut WetCanvas, &Binding)>,
    transforms: TransformHelper,
    settings: Res<WetSettings>,
    gravity: Res<WetGravity>,
) {
    let down = gravity.0.normalize_or_zero();
    for (entity, mut canvas, binding) in &mut canvases {
        // A game may paint and tick a manual canvas at any time, so it always needs its pose.
        if !canvas.is_active() && !canvas.is_manual() {
            continue;
        }
        if !binding.is_usable() {
            canvas.clear();
            continue;
        }
        let pose = transforms
            .compute_global_transform(entity)
            .unwrap_or_default();
        let to_world = Mat3::from(pose.affine().matrix3);
        if !to_world.is_finite() || to_world.x_axis.cross(to_world.y_axis) == Vec3::ZERO {
            commands.warn_once(entity, "liquid cannot run on its WetCanvas: its scale is zero, or its transform is not finite");
        }
        if let Some(grid) = canvas.bypass_change_detection().grid_mut() {
            grid.set_pose(to_world, down);
        }
        if !canvas.is_manual() {
            canvas.tick(&settings);
        }
    }
}
