//! Finds the body that a foil, a propeller or a leak is on.

use bevy::{ecs::system::SystemParam, math::Affine3A, prelude::*};
use bevy_sluice_core::{WarnOnce, file::Problem, physics::Engine};

use crate::Boat;

/// A fitting's body, and its place there in metres along the body's axes.
#[derive(Clone, Copy)]
pub(super) struct Mount {
    pub fitting: Entity,
    pub body: Entity,
    pub place: Vec3,
    pub turn: Quat,
}

impl Mount {
    /// Sorts by body, and then in an order that does not depend on the order of spawning.
    pub fn order(&self) -> impl Ord + use<> {
        (
            self.body,
            self.place.to_array().map(f32::to_bits),
            self.turn.to_array().map(f32::to_bits),
        )
    }
}

#[derive(SystemParam)]
pub(super) struct Mounts<'w, 's, E: Engine> {
    nodes: Query<
        'w,
        's,
        (
            &'static Transform,
            Option<&'static ChildOf>,
            Has<<E as Engine>::Body>,
            Has<Boat>,
        ),
    >,
    pub commands: Commands<'w, 's>,
}

impl<E: Engine> Mounts<'_, '_, E> {
    /// Warns once of a fitting that cannot be used. `kind` is its component's name, and `check` what came of its values.
    pub fn find(
        &mut self,
        fitting: Entity,
        kind: &str,
        check: Result<(), Problem>,
    ) -> Option<Mount> {
        let mount = check.and_then(|()| self.mount_of(fitting));
        let report = |problem| {
            self.commands
                .warn_once(fitting, format!("its {kind} is left out: {problem}"))
        };
        mount.map_err(report).ok()
    }

    fn mount_of(&self, fitting: Entity) -> Result<Mount, Problem> {
        let (mut place, mut turn, mut body, mut next) =
            (Affine3A::IDENTITY, Quat::IDENTITY, None, Some(fitting));
        while let Some((pose, parent, is_body, is_boat)) =
            next.and_then(|entity| self.nodes.get(entity).ok())
        {
            if is_body || is_boat || body.is_some() {
                (body, place) = (body.or(next), Affine3A::from_scale(pose.scale) * place);
            } else {
                (place, turn) = (pose.compute_affine() * place, pose.rotation * turn);
            }
            next = parent.map(ChildOf::parent);
        }
        let body = body.ok_or_else(|| Problem::new("there is no rigid body at or over it"))?;
        let (place, turn) = (Vec3::from(place.translation), turn * turn.length_recip());
        (place.is_finite() && turn.is_finite())
            .then_some(Mount {
                fitting,
                body,
                place,
                turn,
            })
            .ok_or_else(|| Problem::new("its transform is not finite"))
    }
}
