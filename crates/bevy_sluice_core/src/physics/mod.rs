//! What the plugins need of a physics engine, with no engine named.
//!
//! A plugin writes its systems once, generic over an [`Engine`]. One file of that plugin, with the engine's name in
//! its path, then adds them for that engine. Bodies and colliders go by their entities, and shapes cross as triangles.

mod bodies;
mod contacts;
#[cfg(feature = "rapier")]
pub mod rapier;
mod shapes;
mod snapshot;

use bevy::{
    ecs::system::{ReadOnlySystemParam, StaticSystemParam, SystemParam},
    prelude::*,
};

use crate::{SluiceAppExt, SluiceSystems};
pub use bodies::{Ball, Bodies, BodyKind, BodyMotion, BodyState, Velocities};
pub use contacts::{ContactFilters, Contacts};
pub use shapes::{PartKind, PlacedCollider, PosedShape, Shape, Solid, TriangleList};

/// Where plugins work on the physics engine's state, in this order, within [`SluiceSystems::Physics`].
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PhysicsStage {
    /// The engine has taken in the game's edits, and colliders get their materials.
    Materials,
    /// Sensors choose what they feel.
    Sensors,
    /// Water pushes on bodies, and then the engine steps.
    Forces,
    /// The engine has written its results, and transforms have been propagated.
    Results,
}

/// A physics engine.
pub trait Engine: Send + Sync + 'static {
    /// The component that makes an entity a rigid body.
    type Body: Component;
    /// The component that gives an entity a shape.
    type Collider: Component;
    /// The component of a character that is moved without forces.
    type Character: Component;
    /// The shape of a collider.
    type Shape: Shape;
    /// The system parameter that reads contacts.
    type Contacts: ReadOnlySystemParam + for<'w, 's> SystemParam<Item<'w, 's>: Contacts> + 'static;
    /// The system parameter that chooses which pairs get contacts.
    type ContactFilters: for<'w, 's> SystemParam<Item<'w, 's>: ContactFilters> + 'static;
    /// The system parameter that reads and pushes bodies.
    type Bodies: for<'w, 's> SystemParam<Item<'w, 's>: Bodies<Self::Shape>> + 'static;

    /// [`Contacts::is_touched`], for code that has a world and no system.
    fn is_touched(world: &World, collider: Entity) -> bool;

    /// A body's velocities between two ticks.
    fn velocities(world: &World, body: Entity) -> Velocities;

    /// Sets them, if the body is of a kind that moves by its velocities.
    fn set_velocities(body: &mut EntityWorldMut, velocities: Velocities);

    /// A box of half this size along each axis.
    fn cuboid(half_size: Vec3) -> Self::Collider;

    /// The components of a dynamic ball that does not tunnel, however fast it is.
    fn ball(ball: Ball) -> impl Bundle;

    /// The distance at which a ray first meets a collider in this pose. The engine need not know the collider yet.
    fn cast_ray(
        collider: &Self::Collider,
        pose: &GlobalTransform,
        ray: Ray3d,
        reach: f32,
    ) -> Option<f32>;
}

/// An engine's [`Contacts`], as a system's parameter.
pub type ContactsOf<'w, 's, E> = StaticSystemParam<'w, 's, <E as Engine>::Contacts>;
/// An engine's [`ContactFilters`], as a system's parameter.
pub type ContactFiltersOf<'w, 's, E> = StaticSystemParam<'w, 's, <E as Engine>::ContactFilters>;
/// An engine's [`Bodies`], as a system's parameter.
pub type BodiesOf<'w, 's, E> = StaticSystemParam<'w, 's, <E as Engine>::Bodies>;

/// Orders the stages, and puts an engine's bodies in digests and snapshots. The engine puts its own step between them.
pub fn add_engine<E: Engine>(app: &mut App) {
    use PhysicsStage::*;
    app.add_snapshot_part::<snapshot::SavedBodies<E>>()
        .add_digest("bodies", snapshot::digest_bodies::<E>)
        .configure_sets(
            FixedUpdate,
            (Materials, Sensors, Forces, Results)
                .chain()
                .in_set(SluiceSystems::Physics),
        );
}
