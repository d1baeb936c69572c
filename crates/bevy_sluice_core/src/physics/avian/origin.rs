//! Carries Avian's positions through a shift of the origin.
//!
//! Avian ignores the transform of a body whose position has changed, and with it any move that waits there. But it needs
//! that change to move the bounds of what rests. So the change is hidden only while Avian reads the transforms.

use avian3d::{prelude::*, schedule::LastPhysicsTick};
use bevy::{
    ecs::{
        entity::EntityHashMap, entity_disabling::Disabled, query::Allow, system::SystemChangeTick,
    },
    prelude::*,
};

use crate::{OriginShifted, SluiceAppExt};

/// The positions that nothing but a shift has changed since the last step.
#[derive(Resource, Clone, Default)]
pub(super) struct OnlyShifted(EntityHashMap<Vec3>);

pub(super) fn build(app: &mut App) {
    app.init_resource::<OnlyShifted>()
        .add_checkpoint_resource::<OnlyShifted>("bodies")
        .add_observer(shift_positions);
}

fn shift_positions(
    shift: On<OriginShifted>,
    mut positions: Query<(Entity, &mut Position), Allow<Disabled>>,
    (last_step, ticks): (Option<Res<LastPhysicsTick>>, SystemChangeTick),
    mut shifted: ResMut<OnlyShifted>,
) {
    for (entity, mut position) in &mut positions {
        let is_changed = (last_step.as_ref()).is_none_or(|step| {
            position
                .last_changed()
                .is_newer_than(step.0, ticks.this_run())
        });
        let is_untouched = !is_changed || shifted.0.get(&entity) == Some(&position.0);
        position.0 -= shift.by;
        if is_untouched {
            shifted.0.insert(entity, position.0);
        }
    }
}

pub(super) fn hide_shift(
    mut positions: Query<&mut Position>,
    shifted: Res<OnlyShifted>,
    last_step: Res<LastPhysicsTick>,
) {
    for (&entity, &place) in &shifted.0 {
        if let Some(mut position) = positions
            .get_mut(entity)
            .ok()
            .filter(|position| position.0 == place)
        {
            position.set_last_changed(last_step.0);
        }
    }
}

pub(super) fn show_shift(mut positions: Query<&mut Position>, mut shifted: ResMut<OnlyShifted>) {
    for entity in std::mem::take(&mut shifted.0).into_keys() {
        if let Ok(mut position) = positions.get_mut(entity) {
            position.set_changed();
        }
    }
}
