//! The poses and speeds of Rapier's bodies. Its contacts are not kept, so what follows is near and not exact.

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use serde::{Deserialize, Serialize};

use super::{SnapshotPart, StableIds, from_text, to_text};
use crate::file::Problem;

pub(crate) struct Bodies(Vec<(String, Body)>);

#[derive(Serialize, Deserialize)]
struct Body {
    pose: Transform,
    linear: Vec3,
    angular: Vec3,
}

/// Only the named ones. The rest are mostly shots and debris, which would be taken for each other.
type Saved = (
    Or<(With<RigidBody>, With<KinematicCharacterController>)>,
    With<Name>,
);

impl Body {
    fn is_finite(&self) -> bool {
        self.pose.is_finite() && self.linear.is_finite() && self.angular.is_finite()
    }
}

impl SnapshotPart for Bodies {
    const NAME: &'static str = "bodies";

    fn capture(world: &mut World) -> Result<Vec<u8>, Problem> {
        let ids = StableIds::of::<Saved>(world);
        let body_of = |entity| {
            let simulated = world
                .get::<RapierContextEntityLink>(entity)
                .and_then(|link| {
                    let body = world
                        .get::<RapierRigidBodySet>(link.0)?
                        .bodies
                        .get(world.get::<RapierRigidBodyHandle>(entity)?.0)?;
                    Some(Velocity {
                        linear: body.linvel(),
                        angular: body.angvel(),
                    })
                });
            let Velocity { linear, angular } =
                world.get(entity).copied().or(simulated).unwrap_or_default();
            Some(Body {
                pose: *world.get(entity)?,
                linear,
                angular,
            })
            .filter(Body::is_finite)
        };
        to_text(
            &ids.iter()
                .filter_map(|(id, entity)| Some((id, body_of(entity)?)))
                .collect::<Vec<_>>(),
        )
    }

    fn read(bytes: &[u8]) -> Result<Self, Problem> {
        let bodies: Vec<(String, Body)> = from_text(bytes)?;
        match bodies.iter().find(|(_, body)| !body.is_finite()) {
            Some((id, _)) => Err(Problem::new(format!(
                "`{id}` has a number that is not finite"
            ))),
            None => Ok(Self(bodies)),
        }
    }

    fn restore(self, world: &mut World) {
        for (
            entity,
            Body {
                pose,
                linear,
                angular,
            },
        ) in StableIds::of::<Saved>(world).pair(self.0)
        {
            let mut body = world.entity_mut(entity);
            body.insert(pose);
            if matches!(
                body.get(),
                Some(RigidBody::Dynamic | RigidBody::KinematicVelocityBased)
            ) {
                body.insert(Velocity { linear, angular });
            }
        }
    }
}
