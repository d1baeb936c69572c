//! Finds what each character stands on, and carries it along a conveyor.

use std::time::Duration;

use avian3d::prelude::*;
use bevy::prelude::*;
use bevy_sluice_core::{
    AvianCharacter, Timeline, WarnOnce,
    physics::{PhysicsStep, avian::Placed},
};

use crate::{
    Footing,
    footing::{GROUND_SLACK, LEAST_UPWARD},
    model::Table,
};

/// What a character can stand on or walk into.
fn filter(
    character: Entity,
    layers: &CollisionLayers,
    own: Option<&RigidBodyColliders>,
) -> SpatialQueryFilter {
    SpatialQueryFilter::from_mask(layers.filters)
        .with_excluded_entities(own.into_iter().flatten().chain([character]))
}

pub(super) fn ride_belts(
    characters: Query<(
        Entity,
        &Footing,
        &Collider,
        &CollisionLayers,
        Option<&RigidBody>,
        Option<&RigidBodyColliders>,
    )>,
    mut places: ParamSet<(
        (MoveAndSlide, Query<(&Position, &Rotation)>),
        Query<(&mut Position, &mut Transform, &GlobalTransform)>,
    )>,
    (step, timeline): (Res<PhysicsStep>, Res<Timeline>),
) {
    // The footing is from before the snapshot.
    if timeline.is_resuming() || step.seconds == 0.0 {
        return;
    }
    for (character, footing, collider, layers, body, own) in &characters {
        // Friction carries a dynamic body.
        let Some(velocity) = footing
            .carried_at()
            .filter(|_| !body.is_some_and(RigidBody::is_dynamic))
        else {
            continue;
        };
        let (mover, poses) = places.p0();
        let Ok((&Position(from), &Rotation(rotation))) = poses.get(character) else {
            continue;
        };
        // The game keeps its own distance from the ground, which this must not change.
        let config = MoveAndSlideConfig {
            depenetration_iterations: 0,
            skin_width: 0.0,
            ..default()
        };
        let seconds = Duration::from_secs_f32(step.seconds);
        let to = mover
            .move_and_slide(
                collider,
                from,
                rotation,
                velocity,
                seconds,
                &config,
                &filter(character, layers, own),
                |_| MoveAndSlideHitResponse::Accept,
            )
            .position;
        if let Ok((mut position, mut pose, place)) = places.p1().get_mut(character) {
            let to_parent = pose.compute_affine() * place.affine().inverse();
            position.0 = to;
            pose.translation += to_parent.transform_vector3(to - from);
        }
    }
}

pub(super) fn find_footing(
    mut commands: Commands,
    mut characters: Query<
        (
            Entity,
            &mut Footing,
            &GlobalTransform,
            Option<&RigidBodyColliders>,
        ),
        With<AvianCharacter>,
    >,
    (colliders, solids): (
        Query<(Placed, &CollisionLayers)>,
        Query<Placed, (With<ColliderOf>, Without<Sensor>)>,
    ),
    (space, gravity, table): (SpatialQuery, Res<Gravity>, Res<Table>),
) {
    let down = Dir3::new(gravity.0).unwrap_or(Dir3::NEG_Y);
    // It ignores what it only touches sideways.
    let config = ShapeCastConfig {
        ignore_origin_penetration: true,
        ..ShapeCastConfig::from_max_distance(GROUND_SLACK)
    };
    for (character, mut footing, place, own) in &mut characters {
        let Ok((placed, layers)) = colliders.get(character) else {
            commands.warn_once(
                character,
                "it has no Footing, since an AvianCharacter needs a Collider on the same entity",
            );
            continue;
        };
        let filter = filter(character, layers, own);
        let hit = space.cast_shape_predicate(
            placed.collider,
            place.translation(),
            place.rotation(),
            down,
            &config,
            &filter,
            &|other| solids.contains(other),
        );
        let found = hit
            .filter(|hit| -hit.normal1.dot(*down) > LEAST_UPWARD)
            .and_then(|hit| {
                let below = solids.get(hit.entity).ok()?;
                Some(Footing::on(
                    &table,
                    table.side(&placed),
                    table.side(&below)?,
                    hit.point1,
                    hit.normal1,
                ))
            });
        footing.set_if_neq(found.unwrap_or_default());
    }
}
