//! The poses and velocities of bodies. Contacts are not kept, so a restore starts the engine afresh.

use std::marker::PhantomData;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Engine, Velocities};
use crate::{
    Digest,
    file::Problem,
    snapshot::{SnapshotPart, StableIds, from_text, to_text},
};

pub(super) struct SavedBodies<E>(Vec<(String, SavedBody)>, PhantomData<E>);

#[derive(Serialize, Deserialize)]
struct SavedBody {
    pose: Transform,
    linear: Vec3,
    angular: Vec3,
    #[serde(default)]
    is_asleep: Option<bool>,
}

impl SavedBody {
    fn is_finite(&self) -> bool {
        self.pose.is_finite() && self.linear.is_finite() && self.angular.is_finite()
    }
}

/// Keeps a body that has a name out of snapshots.
#[derive(Component)]
pub struct Unsaved;

/// Only named bodies are saved. The rest are mostly shots and debris, which would be taken for each other.
fn saved<E: Engine>(world: &mut World) -> StableIds {
    StableIds::of::<(
        Or<(With<E::Body>, With<E::Character>)>,
        With<Name>,
        Without<Unsaved>,
    )>(world)
}

impl<E: Engine> SnapshotPart for SavedBodies<E> {
    const NAME: &'static str = "bodies";

    fn capture(world: &mut World) -> Result<Vec<u8>, Problem> {
        let ids = saved::<E>(world);
        let bodies = ids.iter().filter_map(|(id, entity)| {
            let Velocities { linear, angular } = E::velocities(world, entity);
            let body = SavedBody {
                pose: *world.get(entity)?,
                is_asleep: Some(E::is_asleep(world, entity)),
                linear,
                angular,
            };
            body.is_finite().then_some((id, body))
        });
        to_text(&bodies.collect::<Vec<_>>())
    }

    fn read(bytes: &[u8]) -> Result<Self, Problem> {
        let bodies: Vec<(String, SavedBody)> = from_text(bytes)?;
        match bodies.iter().find(|(_, body)| !body.is_finite()) {
            Some((id, _)) => Err(Problem::new(format!(
                "`{id}` has a number that is not finite"
            ))),
            None => Ok(Self(bodies, PhantomData)),
        }
    }

    fn restore(self, world: &mut World) {
        let mut sleep = Vec::new();
        for (entity, body) in saved::<E>(world).pair(self.0) {
            sleep.extend(body.is_asleep.map(|is_asleep| (entity, is_asleep)));
            let velocities = Velocities {
                linear: body.linear,
                angular: body.angular,
            };
            E::set_velocities(world.entity_mut(entity).insert(body.pose), velocities);
        }
        E::restart(world, sleep);
    }
}

pub(super) fn digest_bodies<E: Engine>(world: &mut World, digest: &mut Digest) {
    let mut bodies = world.query_filtered::<(Entity, &Transform, Option<&E::Body>), Or<(With<E::Body>, With<E::Character>)>>();
    for (entity, transform, body) in bodies.iter(world) {
        digest.entity(world, entity, |digest| {
            digest.floats(&transform.translation.to_array());
            digest.floats(&transform.rotation.to_array());
            if body.is_some_and(E::is_dynamic) {
                let Velocities { linear, angular } = E::velocities(world, entity);
                digest.floats([linear, angular].map(<[f32; 3]>::from).as_flattened());
            }
        });
    }
}
