//! The effects that become messages, which a game can act on in its own way.

use std::sync::Arc;

use bevy::{platform::collections::HashSet, prelude::*, transform::helper::TransformHelper};
use bevy_sluice_core::{TickMessage, TickWriter, WarnOnce, to_world_axes};

use crate::{Firings, ProjectileSpec};

/// What [`Effect::Send`](crate::Effect::Send) tells the game.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_wiring::*};
/// fn listen(mut events: MessageReader<CircuitEvent>) {
///     for event in events.read().filter(|event| &*event.name == "score") {
///         info!("{} points", event.value);
///     }
/// }
/// ```
#[derive(Message, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CircuitEvent {
    /// The element that sent it.
    pub element: Entity,
    /// The name that the effect has.
    pub name: Arc<str>,
    /// What the effect's formula gave.
    pub value: f32,
}

/// An element fired a projectile. With a physics engine, a body is spawned for each of these.
#[derive(Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ProjectileFired {
    /// The element that fired.
    pub element: Entity,
    /// Where it starts, in the world.
    pub origin: Vec3,
    /// Its velocity in the world, in metres per second.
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

impl TickMessage for CircuitEvent {
    fn subject(&self) -> impl std::hash::Hash {
        (self.element, &self.name)
    }
}

impl TickMessage for ProjectileFired {
    fn subject(&self) -> impl std::hash::Hash {
        self.element
    }
}

pub(super) fn send(
    firings: Firings<String, 1>,
    mut events: TickWriter<CircuitEvent>,
    mut names: Local<HashSet<Arc<str>>>,
) {
    for firing in firings.iter() {
        events.write(CircuitEvent {
            element: firing.element,
            name: intern(&mut names, firing.parameters),
            value: firing.values[0],
        });
    }
}

/// So that sending a name again allocates nothing.
fn intern(names: &mut HashSet<Arc<str>>, name: &str) -> Arc<str> {
    // Only a game that makes names up as it goes comes near this.
    const MOST_KEPT: usize = 4096;
    if names.len() > MOST_KEPT {
        names.clear();
    }
    names.get_or_insert_with(name, |name| name.into()).clone()
}

pub(super) struct BlockRequest {
    coords: [i32; 3],
    order: usize,
    element: Entity,
    solid: bool,
}

pub(super) fn request_blocks(
    firings: Firings<(IVec3, bool)>,
    mut blocks: MessageWriter<SetBlockCollidability>,
    mut requests: Local<Vec<BlockRequest>>,
) {
    requests.clear();
    requests.extend(firings.iter().enumerate().map(|(order, firing)| {
        let (coords, solid) = *firing.parameters;
        BlockRequest {
            coords: coords.to_array(),
            order,
            element: firing.element,
            solid,
        }
    }));
    // Each element's last word counts. Between elements no order may decide, so solid wins.
    requests.sort_unstable_by_key(|request| (request.coords, request.order));
    for block in requests.chunk_by(|a, b| a.coords == b.coords) {
        let mut last_words = block
            .chunk_by(|a, b| a.element == b.element)
            .filter_map(<[_]>::last);
        let solid = last_words.any(|request| request.solid);
        blocks.write(SetBlockCollidability::new(block[0].coords.into(), solid));
    }
}

pub(super) fn fire(
    firings: Firings<ProjectileSpec>,
    mut commands: Commands,
    transforms: TransformHelper,
    mut shots: TickWriter<ProjectileFired>,
) {
    for firing in firings.iter() {
        match aim(firing.element, *firing.parameters, &transforms) {
            Some(shot) => shots.write(shot),
            None => commands.warn_once(
                firing.element,
                "it cannot fire: its transform is missing, of zero scale or not finite",
            ),
        }
    }
}

fn aim(
    element: Entity,
    spec: ProjectileSpec,
    transforms: &TransformHelper,
) -> Option<ProjectileFired> {
    let placed = transforms.compute_global_transform(element).ok()?;
    if !placed.affine().matrix3.determinant().is_normal() {
        return None;
    }
    let origin = placed.translation();
    let direction = to_world_axes(&placed, spec.direction).try_normalize()?;
    origin.is_finite().then_some(ProjectileFired {
        element,
        origin,
        velocity: direction * spec.speed,
        spec,
    })
}
