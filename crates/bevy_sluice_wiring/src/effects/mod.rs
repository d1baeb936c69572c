//! The Dispatch stage: fired effects become lights, messages and bodies.

#[cfg(feature = "rapier")]
mod blocks;
mod light;
#[cfg(feature = "rapier")]
mod projectile;

use bevy::{prelude::*, transform::helper::TransformHelper};
use bevy_sluice_core::WarnOnce;

use crate::{
    ProjectileSpec, WiringSystems,
    network::{Fired, Network},
    systems::TickClock,
};
#[cfg(feature = "rapier")]
pub use {
    blocks::{Block, BlockGrid},
    projectile::{Projectile, ProjectileHit},
};

/// An element fired a projectile. With the `rapier` feature, a body is spawned for each of these.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ProjectileFired {
    /// The element that fired.
    pub source: Entity,
    /// Where it starts, in the world.
    pub origin: Vec3,
    /// In the world, in metres per second.
    pub velocity: Vec3,
    /// What was asked for.
    pub spec: ProjectileSpec,
}

/// A block is to be solid or passable. A game with its own voxels reads this; it may also send it.
///
/// Circuits send at most one per block and tick. Where elements disagree, solid wins.
#[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SetBlockCollidability {
    /// Which block.
    pub coords: IVec3,
    /// Whether things collide with it.
    pub solid: bool,
}

impl SetBlockCollidability {
    /// The message for one block.
    pub fn new(coords: IVec3, solid: bool) -> Self {
        Self { coords, solid }
    }
}

pub(crate) fn plugin(app: &mut App) {
    app.add_message::<ProjectileFired>()
        .add_message::<SetBlockCollidability>()
        .add_systems(FixedUpdate, dispatch.in_set(WiringSystems::Dispatch));
    #[cfg(feature = "rapier")]
    app.add_plugins((blocks::plugin, projectile::plugin));
}

struct BlockRequest {
    coords: [i32; 3],
    element: Entity,
    order: usize,
    solid: bool,
}

fn dispatch(
    mut commands: Commands,
    mut network: ResMut<Network>,
    clock: TickClock,
    transforms: TransformHelper,
    mut lights: light::Lights,
    mut shots: MessageWriter<ProjectileFired>,
    mut blocks: MessageWriter<SetBlockCollidability>,
    mut requests: Local<Vec<BlockRequest>>,
) {
    network.dispatch(clock.now(), |element, fired| match fired {
        Fired::Light(channels) => {
            if !lights.set(element, channels) {
                commands.warn_once(element, "SetLight finds no light on it or its children");
            }
        }
        Fired::Projectile(spec) => match aim(element, spec, &transforms) {
            Some(shot) => drop(shots.write(shot)),
            None => commands.warn_once(
                element,
                "it cannot fire: its transform is missing, of zero scale or not finite",
            ),
        },
        Fired::Block { coords, solid } => {
            let (coords, order) = (coords.to_array(), requests.len());
            requests.push(BlockRequest {
                coords,
                element,
                order,
                solid,
            });
        }
    });

    lights.end_tick();

    // Each element's last word counts. Between elements no order may decide, so solid wins.
    requests.sort_unstable_by_key(|request| (request.coords, request.order));
    for block in requests.chunk_by(|a, b| a.coords == b.coords) {
        let mut last_words = block
            .chunk_by(|a, b| a.element == b.element)
            .filter_map(<[_]>::last);
        let solid = last_words.any(|request| request.solid);
        blocks.write(SetBlockCollidability::new(block[0].coords.into(), solid));
    }
    requests.clear();
}

fn aim(
    source: Entity,
    spec: ProjectileSpec,
    transforms: &TransformHelper,
) -> Option<ProjectileFired> {
    let placed = transforms.compute_global_transform(source).ok()?;
    if !placed.affine().matrix3.determinant().is_normal() {
        return None;
    }
    let origin = placed.translation();
    let direction = (placed.rotation() * spec.direction).try_normalize()?;
    origin.is_finite().then_some(ProjectileFired {
        source,
        origin,
        velocity: direction * spec.speed,
        spec,
    })
}
