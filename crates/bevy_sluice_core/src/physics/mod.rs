//! What the plugins need of a physics engine, with no engine named.
//!
//! A plugin writes its systems once, generic over an [`Engine`]. One file of that plugin, with the engine's name in
//! its path, then adds them for that engine. Bodies and colliders go by their entities, and shapes cross as triangles.

#[cfg(feature = "avian")]
pub mod avian;
mod bodies;
pub(crate) mod choice;
mod contacts;
mod mesh_collider;
#[cfg(feature = "rapier")]
pub mod rapier;
mod shapes;
mod snapshot;
mod stages;
mod true_poses;

use bevy::{
    ecs::{
        change_detection::Tick,
        component::Mutable,
        schedule::InternedScheduleLabel,
        system::{ReadOnlySystemParam, StaticSystemParam, SystemParam},
    },
    prelude::*,
};

use crate::{LevelSystems, SluiceAppExt, SluiceSystems, checkpoint::Components, interpolation};
pub use bodies::{AuthoredMass, Ball, Bodies, BodyKind, BodyMotion, BodyState, Velocities};
#[cfg(any(feature = "avian", feature = "rapier"))]
use choice::RequestsIgnored;
pub use choice::{BackEnd, EngineKind, add_back_end, chosen_engine, ignore_requests};
pub use contacts::{ContactFilters, Contacts};
pub use mesh_collider::MeshCollider;
pub use shapes::{PartKind, PlacedCollider, PosedShape, Shape, Solid, TriangleList};
pub use snapshot::Unsaved;
pub use stages::add_stage_systems;
pub(crate) use true_poses::{end_easing, with_true_poses};

/// The facets of a curved shape under a scale that is not uniform, as both engines' defaults have it.
#[cfg(any(feature = "avian", feature = "rapier"))]
const SCALED_SUBDIVISIONS: u32 = 10;

/// Where plugins work on the physics engine's state, in this order, within [`SluiceSystems::Physics`].
///
/// If the game runs its engine in another schedule than the tick's, the family's own systems go round the step there.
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

    /// Whether forces move a body.
    fn is_dynamic(body: &Self::Body) -> bool;

    /// Whether the engine has put a body to sleep.
    fn is_asleep(world: &World, body: Entity) -> bool;

    /// Has the next step start from the components alone, with nothing left of earlier steps. These bodies then
    /// sleep or wake as given, if the engine can tell them to.
    fn restart(world: &mut World, sleep: Vec<(Entity, bool)>);

    /// A body's velocities between two ticks.
    fn velocities(world: &World, body: Entity) -> Velocities;

    /// Sets them, if the body is of a kind that moves by its velocities.
    fn set_velocities(body: &mut EntityWorldMut, velocities: Velocities);

    /// A box of half this size along each axis.
    fn cuboid(half_size: Vec3) -> Self::Collider;

    /// A collider of these triangles, if they make one.
    fn mesh(kind: MeshCollider, triangles: TriangleList) -> Option<Self::Collider>;

    /// Gives an entity a collider that things collide with, also where it is part of no body.
    fn make_solid(entity: &mut EntityWorldMut, collider: Self::Collider) {
        entity.insert(collider);
    }

    /// Gives an entity this shape and this mass, and makes it a dynamic body unless it is a body already.
    fn make_body(entity: &mut EntityWorldMut, shape: Self::Shape, mass: AuthoredMass);

    /// Takes away what [`make_body`](Self::make_body) gave.
    fn unmake_body(entity: &mut EntityWorldMut);

    /// Has the bodies at and under each entity with `C` carry and wake what they touch as its `Transform` moves.
    fn follow_transforms<C: Component>(_app: &mut App) {}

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

/// Where plugins edit the engine's components, just before it takes them in.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PhysicsEditSystems;

/// What the plugins know of the engine's step.
#[derive(Resource, Default)]
pub struct PhysicsStep {
    /// The schedule that the engine steps in. It is `None` until start-up, and in an app with no engine.
    pub schedule: Option<InternedScheduleLabel>,
    /// How long the coming step is. It may be 0 for an engine that is not on the tick.
    pub seconds: f32,
    taken_in: Tick,
}

impl PhysicsStep {
    /// When the engine last took in the game's edits.
    pub fn intake(world: &World) -> Tick {
        world.resource::<Self>().taken_in
    }
}

/// Adds a component that the engine takes in to the checkpoints' bodies.
pub fn add_engine_component<C: Component<Mutability = Mutable> + Clone>(app: &mut App) {
    app.add_checkpoint_part(
        "bodies",
        Components::<C>::default().taken_in_at(PhysicsStep::intake),
    );
}

/// An engine's [`Contacts`], as a system's parameter.
pub type ContactsOf<'w, 's, E> = StaticSystemParam<'w, 's, <E as Engine>::Contacts>;
/// An engine's [`ContactFilters`], as a system's parameter.
pub type ContactFiltersOf<'w, 's, E> = StaticSystemParam<'w, 's, <E as Engine>::ContactFilters>;
/// An engine's [`Bodies`], as a system's parameter.
pub type BodiesOf<'w, 's, E> = StaticSystemParam<'w, 's, <E as Engine>::Bodies>;

/// A dynamic body's drawn move starts where the step finds it, so whatever the game did to it is a jump.
fn start_moves<E: Engine>(
    mut bodies: Query<(&E::Body, &Transform, &mut interpolation::Interpolated)>,
) {
    for (_, pose, mut drawn) in bodies.iter_mut().filter(|(body, ..)| E::is_dynamic(body)) {
        drawn.bypass_change_detection().start_at(pose);
    }
}

/// Orders the stages, and puts an engine's bodies in digests and snapshots. The engine puts its own step between them.
pub fn add_engine<E: Engine>(app: &mut App) {
    use PhysicsStage::*;
    let tick = app.tick_schedule();
    stages::build(app);
    interpolation::interpolate_with::<E::Body>(app);
    interpolation::interpolate_with::<E::Character>(app);
    interpolation::when_added(app, |app| {
        add_stage_systems(app, |schedule| {
            _ = schedule.add_systems(start_moves::<E>.in_set(Sensors))
        });
    });
    add_stage_systems(app, |schedule| {
        let build = mesh_collider::build_once::<E>.run_if(any_with_component::<MeshCollider>);
        schedule.add_systems(
            build
                .in_set(PhysicsEditSystems)
                .ambiguous_with(PhysicsEditSystems),
        );
    });
    let colliders_from_meshes =
        mesh_collider::build_once::<E>.run_if(any_with_component::<MeshCollider>);
    app.init_resource::<PhysicsStep>()
        .register_type::<MeshCollider>()
        .add_observer(mesh_collider::release)
        .add_checkpoint_component::<mesh_collider::Built>("bodies")
        .add_systems(PostUpdate, colliders_from_meshes.in_set(LevelSystems))
        .add_checkpoint_component_on::<Transform, Or<(With<E::Body>, With<E::Collider>, With<E::Character>)>>("bodies")
        .add_snapshot_part::<snapshot::SavedBodies<E>>()
        .add_digest("bodies", snapshot::digest_bodies::<E>)
        .configure_sets(
            tick,
            (Materials, Sensors, Forces, Results)
                .chain()
                .in_set(SluiceSystems::Physics),
        );
}
