//! Moves the world's origin, so that `f32` stays exact wherever the players go.

use bevy::{
    ecs::{entity_disabling::Disabled, query::Allow, system::SystemParam},
    math::DVec3,
    prelude::*,
    transform::helper::TransformHelper,
};

use crate::hierarchy::propagate_now;

/// Where the origin of every `Transform` now lies in the whole world. Add it to a place to get one that no shift changes.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq)]
pub struct WorldOrigin {
    offset: DVec3,
    /// Whether another crate moves the entities.
    is_followed: bool,
}

impl WorldOrigin {
    /// The sum of all shifts so far, in metres.
    pub fn offset(&self) -> DVec3 {
        self.offset
    }
}

/// A command that moves the origin to this place. Use it between ticks.
///
/// Every entity with no parent moves the other way. Waves, wakes, beds and rigid bodies go on as if nothing had happened.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_core::*};
/// fn recentre(mut commands: Commands, player: Single<&Transform, With<Name>>) {
///     if player.translation.length() > 1024.0 {
///         commands.queue(ShiftOrigin(player.translation.with_y(0.0)));
///     }
/// }
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ShiftOrigin(pub Vec3);

/// A command that says where another crate, such as `big_space`, has put the origin. It moves no entity.
///
/// Queue it on every frame, after transforms are propagated. From then on, water reads places from `GlobalTransform`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FollowOrigin(pub DVec3);

/// Triggered after [`ShiftOrigin`] has moved the entities. Subtract `by` from the places that your own state holds.
#[derive(Event, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct OriginShifted {
    /// Where the new origin lay before the shift.
    pub by: Vec3,
}

/// The entities whose transforms a shift moves.
pub type Shifted = (Without<ChildOf>, Allow<Disabled>);

/// Triggered after either command, once every place can be read.
#[derive(Event)]
pub struct OriginPlaced;

impl Command for ShiftOrigin {
    type Out = ();

    fn apply(self, world: &mut World) {
        if !self.0.is_finite() {
            return warn!("ShiftOrigin is ignored: {} is not finite", self.0);
        }
        let offset = world.resource::<WorldOrigin>().offset;
        shift_to(world, offset + self.0.as_dvec3());
    }
}

impl Command for FollowOrigin {
    type Out = ();

    fn apply(self, world: &mut World) {
        if !self.0.is_finite() {
            return warn_once!("FollowOrigin is ignored: {} is not finite", self.0);
        }
        world.insert_resource(WorldOrigin {
            offset: self.0,
            is_followed: true,
        });
        announce(world);
    }
}

/// Observers answer with commands, and a game may ask for the water as soon as this returns.
fn announce(world: &mut World) {
    world.trigger(OriginPlaced);
    world.flush();
}

/// A restore calls this first, since the places that it holds are measured from the origin of their time.
pub(crate) fn shift_to(world: &mut World, offset: DVec3) {
    let origin = *world.resource::<WorldOrigin>();
    if origin.offset == offset {
        return;
    }
    if origin.is_followed {
        return warn_once!(
            "the origin stays at {} and does not move to {offset}, because FollowOrigin gives it to another crate",
            origin.offset
        );
    }
    let by = (offset - origin.offset).as_vec3();
    world.resource_mut::<WorldOrigin>().offset = offset;
    let mut roots = world.query_filtered::<&mut Transform, Shifted>();
    for mut pose in roots.iter_mut(world) {
        pose.translation -= by;
    }
    propagate_now(world);
    world.trigger(OriginShifted { by });
    announce(world);
}

/// Where entities are at this moment, also between the ticks of one frame.
#[derive(SystemParam)]
pub struct Poses<'w, 's> {
    origin: Res<'w, WorldOrigin>,
    transforms: TransformHelper<'w, 's>,
    propagated: Query<'w, 's, &'static GlobalTransform>,
}

impl Poses<'_, '_> {
    /// It is `None` for an entity with no transform.
    pub fn of(&self, entity: Entity) -> Option<GlobalTransform> {
        match self.origin.is_followed {
            true => self.propagated.get(entity).ok().copied(),
            false => self.transforms.compute_global_transform(entity).ok(),
        }
    }

    /// What they are measured from.
    pub fn origin(&self) -> DVec3 {
        self.origin.offset
    }
}
