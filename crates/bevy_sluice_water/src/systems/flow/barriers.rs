//! Places each barrier in the bodies that it reaches.

use bevy::{ecs::entity::EntityHashMap, math::Vec3Swizzles, prelude::*};
use bevy_sluice_core::{Poses, WarnOnce, file::Problem, spatial::box_over};

use super::Flows;
use crate::{FlowBarrier, model::flow::Barrier, systems::BodyPlaces};

/// The box in the world, with its thinner side first.
fn placed(barrier: &FlowBarrier, pose: GlobalTransform) -> Result<Barrier, Problem> {
    barrier.check()?;
    let (scale, turn, _) = pose.to_scale_rotation_translation();
    let (half, centre) = (
        barrier.size * scale.abs() / 2.0,
        pose.transform_point(barrier.centre),
    );
    if !(half.is_finite() && turn.is_finite() && centre.is_finite() && half.min_element() > 0.0) {
        return Err(Problem::new(
            "its transform is not finite, or has a zero scale",
        ));
    }
    let axes = Vec3::AXES.map(|axis| turn * axis);
    // The axis that is nearest to upright comes last, whichever of the entity's it is.
    let mut order = [0, 2, 1];
    order.sort_by(|&a, &b| axes[a].y.abs().total_cmp(&axes[b].y.abs()));
    order[..2].sort_by(|&a, &b| half[a].total_cmp(&half[b]));
    Ok(Barrier {
        centre,
        axes: order.map(|axis| axes[axis]),
        half_size: order.map(|axis| half[axis]).into(),
    })
}

pub(super) fn place(
    mut commands: Commands,
    mut flows: Flows,
    barriers: Query<(Entity, &FlowBarrier)>,
    poses: Poses,
    places: Res<BodyPlaces>,
) {
    let mut boxes = EntityHashMap::<Vec<Barrier>>::new();
    for (entity, barrier) in &barriers {
        let report =
            |problem| commands.warn_once(entity, format!("its FlowBarrier is left out: {problem}"));
        let Ok(one) = placed(barrier, poses.of(entity).unwrap_or_default()).map_err(report) else {
            continue;
        };
        let near =
            Rect::from_center_half_size(one.centre.xz(), Vec2::splat(one.half_size.length()));
        places.0.touching(box_over(near), |body| {
            let Some(grid) = flows.field(body).map(|field| field.grid) else {
                return;
            };
            let turned = |way: Vec3| (grid.axes.transpose() * way.xz()).extend(way.y).xzy();
            boxes.entry(body).or_default().push(Barrier {
                centre: turned((poses.origin() - grid.corner + one.centre.as_dvec3()).as_vec3()),
                axes: one.axes.map(turned),
                ..one
            });
        });
    }
    for body in flows.running() {
        let mut boxes = boxes.remove(&body).unwrap_or_default();
        if flows
            .field(body)
            .is_some_and(|field| !field.has_barriers(&mut boxes))
        {
            flows.edit_water(body, |field, survey| field.set_barriers(boxes, survey));
        }
    }
}
