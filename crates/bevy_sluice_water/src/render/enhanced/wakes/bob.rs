//! The swimmers' bob and lean, which only the picture sees.
//!
//! It is put on `GlobalTransform` after propagation and taken off before the next frame's game code runs.
//!
//! The visual bob is an idea from WarcraftXL (<https://github.com/WarcraftXL>), by iThorgrim, by way of
//! benilla (<https://github.com/samwhosung/benilla>).

use bevy::{
    camera::visibility::VisibilitySystems,
    ecs::entity::EntityHashMap,
    math::{Affine3A, ops},
    prelude::*,
};

use crate::render::shared::tier::Tier;
use crate::{Swimmer, WaterLane, WaterQuery};

/// A swimmer follows the swell with about this lag, which smooths out the chop.
const LAG_S: f32 = 0.15;

/// The share of the surface's slope that a swimmer leans by.
const LEAN: f32 = 0.5;

/// A smaller offset than this, in metres or radians, is dropped.
const SETTLED: f32 = 1e-4;

#[derive(Resource, Default)]
struct Bobs {
    /// Each swimmer's rise in Y, and lean in X and Z.
    offsets: EntityHashMap<Vec3>,
    /// Each entity that is drawn moved, with its true transform.
    moved: Vec<(Entity, GlobalTransform)>,
}

pub(crate) fn add_systems(app: &mut App) {
    app.init_resource::<Bobs>()
        .add_systems(First, take_off.before(bevy_sluice_core::TruePoseSystems))
        .add_systems(
            PostUpdate,
            put_on
                .after(TransformSystems::Propagate)
                .before(VisibilitySystems::UpdateFrusta)
                .before(VisibilitySystems::CheckVisibility),
        );
}

/// This bypasses change detection, or the physics engine would take it for a teleport.
fn take_off(bobs: Res<Bobs>, mut transforms: Query<&mut GlobalTransform>) {
    // In reverse, since a swimmer that rides another has been moved twice.
    for &(entity, original) in bobs.moved.iter().rev() {
        if let Ok(mut transform) = transforms.get_mut(entity) {
            *transform.bypass_change_detection() = original;
        }
    }
}

fn put_on(
    swimmers: Query<(Entity, &Swimmer)>,
    children: Query<&Children>,
    mut transforms: Query<&mut GlobalTransform>,
    bobs: ResMut<Bobs>,
    water: WaterQuery,
    tier: Tier,
    time: Res<Time>,
) {
    let Bobs { offsets, moved } = bobs.into_inner();
    // What was drawn moved must be drawn again, even if it moves no more.
    for (entity, _) in moved.drain(..) {
        transforms
            .get_mut(entity)
            .iter_mut()
            .for_each(DetectChangesMut::set_changed);
    }
    let is_drawn = tier.lanes().has(WaterLane::Swimmers);
    offsets.retain(|&entity, _| is_drawn && swimmers.contains(entity));
    if !is_drawn {
        return;
    }

    let eased = 1.0 - ops::exp(-time.delta_secs() / LAG_S);
    for (entity, swimmer) in &swimmers {
        let Ok(centre) = transforms.get(entity).map(GlobalTransform::translation) else {
            continue;
        };
        let afloat = water.swimming(swimmer, centre).filter(|_| swimmer.bob);
        let wanted = afloat.map_or(Vec3::ZERO, |sample| {
            (sample.normal * LEAN).with_y(sample.height - sample.level)
        });
        let offset = offsets.entry(entity).or_insert(wanted);
        *offset = offset.lerp(wanted, eased);
        if offset.length() < SETTLED {
            continue;
        }
        let lean = Quat::from_rotation_arc(Vec3::Y, offset.with_y(1.0).normalize());
        let bob = Affine3A::from_rotation_translation(lean, centre + Vec3::Y * offset.y)
            * Affine3A::from_translation(-centre);
        for part in std::iter::once(entity).chain(children.iter_descendants(entity)) {
            if let Ok(mut transform) = transforms.get_mut(part) {
                moved.push((part, *transform));
                *transform = (bob * transform.affine()).into();
            }
        }
    }
}
