//! `SLUICE_WATER_PROBE=1`: logs what each body is, to find out why one looks wrong.

use bevy::{math::Vec3Swizzles, platform::collections::HashMap, prelude::*};

use super::BodyState;
use crate::WaterBody;

pub(super) fn log_bodies(
    bodies: Query<(NameOrEntity, &WaterBody, &BodyState)>,
    mut logged: Local<HashMap<Entity, String>>,
) {
    logged.retain(|&entity, _| bodies.contains(entity));
    for (name, body, state) in &bodies {
        let Some(surface) = state.surface() else {
            continue;
        };
        let centre = surface
            .world_bounds()
            .map_or(surface.placement.origin.xz(), |bounds| bounds.center());
        let line = format!(
            "water {name}: {:?}, {}, level {:.1} m, {:.1} m deep at its centre",
            body.kind,
            if surface.profile.indoor {
                "indoors"
            } else {
                "outdoors"
            },
            surface.nearest_level(centre),
            surface.depth_at(centre),
        );
        if logged.get(&name.entity) != Some(&line) {
            info!("{line}");
            logged.insert(name.entity, line);
        }
    }
}
