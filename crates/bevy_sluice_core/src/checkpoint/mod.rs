//! The simulation in memory, for rollback.

mod components;
#[cfg(feature = "avian")]
mod immutables;
mod parents;
mod reversible;

use std::{any::Any, marker::PhantomData, sync::Arc};

use bevy::{
    ecs::{change_detection::Tick, world::WorldId},
    math::DVec3,
    prelude::*,
};

use crate::{
    SluiceTick, Timeline, WorldOrigin, file::Problem, hierarchy::propagate_now, origin, tick::Epoch,
};

pub use components::Components;
#[cfg(feature = "avian")]
pub(crate) use immutables::Immutables;
pub(crate) use parents::Parents;
pub use reversible::{Retired, Reversible, ReversibleCommands};

/// One plugin's share of a checkpoint.
pub trait CheckpointPart: Send + Sync + 'static {
    /// What a checkpoint keeps of it.
    type Saved: Send + Sync + 'static;

    /// When it is restored.
    const PHASE: Phase = Phase::Rest;

    /// Copies the state.
    fn capture(&mut self, world: &mut World) -> Self::Saved;

    /// Puts a copy back.
    fn restore(&mut self, world: &mut World, saved: &Self::Saved, since: Since);
}

/// The steps of a restore, in order.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    /// This comes before any entity is removed, which would take its present children along.
    Parents,
    /// Components get their values.
    Components,
    /// By now transforms have been propagated.
    Rest,
}

/// The time from a capture to its restore, in Bevy's change ticks.
#[derive(Clone, Copy)]
pub struct Since {
    captured: Tick,
    now: Tick,
}

impl Since {
    /// Whether something happened after the capture.
    pub fn holds(self, tick: Tick) -> bool {
        self.is_after(tick, self.captured)
    }

    /// Whether one change tick is later than another.
    pub fn is_after(self, tick: Tick, other: Tick) -> bool {
        tick.is_newer_than(other, self.now)
    }
}

type AnySaved = Box<dyn Any + Send + Sync>;

trait AnyPart: Send + Sync {
    fn capture_any(&mut self, world: &mut World) -> AnySaved;
    fn restore_any(&mut self, world: &mut World, saved: &AnySaved, since: Since, phase: Phase);
}

impl<P: CheckpointPart> AnyPart for P {
    fn capture_any(&mut self, world: &mut World) -> AnySaved {
        Box::new(self.capture(world))
    }

    fn restore_any(&mut self, world: &mut World, saved: &AnySaved, since: Since, phase: Phase) {
        if phase == P::PHASE
            && let Some(saved) = saved.downcast_ref()
        {
            self.restore(world, saved, since);
        }
    }
}

#[derive(Resource, Default)]
pub(crate) struct Parts(Vec<(&'static str, Box<dyn AnyPart>)>);

impl Parts {
    pub fn add(&mut self, name: &'static str, part: impl CheckpointPart) {
        self.0.push((name, Box::new(part)));
    }

    /// The parts leave the world while they work on it.
    fn with<T>(world: &mut World, work: impl FnOnce(&mut World, &mut Self) -> T) -> T {
        let mut parts = std::mem::take(&mut *world.resource_mut::<Self>());
        let outcome = work(world, &mut parts);
        *world.resource_mut::<Self>() = parts;
        outcome
    }
}

/// A resource, copied whole.
pub(crate) struct Whole<R>(pub PhantomData<fn() -> R>);

impl<R: Resource + Clone> CheckpointPart for Whole<R> {
    type Saved = Option<R>;

    fn capture(&mut self, world: &mut World) -> Option<R> {
        world.get_resource().cloned()
    }

    fn restore(&mut self, world: &mut World, saved: &Option<R>, _: Since) {
        match saved {
            Some(resource) => world.insert_resource(resource.clone()),
            None => drop(world.remove_resource::<R>()),
        }
    }
}

/// The simulation as it stood between two ticks. After a restore, the same inputs give the same bits again.
///
/// It goes by entity, so it needs no names, and belongs to the world that it came from. For a file or another
/// machine use a [`Snapshot`](crate::snapshot::Snapshot). Its clones are cheap.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_core::*};
/// # let mut app = App::new();
/// # let world = app.add_plugins((MinimalPlugins, SluiceCorePlugin)).world_mut();
/// let checkpoint = Checkpoint::capture(world);
/// world.insert_resource(SluiceTick(8));
/// checkpoint.restore(world);
/// assert_eq!(world.resource::<SluiceTick>().0, 0);
/// ```
#[derive(Clone)]
pub struct Checkpoint(Arc<Contents>);

struct Contents {
    world: WorldId,
    tick: u64,
    epoch: Epoch,
    origin: DVec3,
    is_resuming: bool,
    captured: Tick,
    alive: reversible::Alive,
    /// Each part by its place in [`Parts`].
    parts: Vec<(usize, AnySaved)>,
}

impl Checkpoint {
    /// Copies every part. Call it between ticks.
    pub fn capture(world: &mut World) -> Self {
        Self::capture_if(world, |_| true)
    }

    /// Copies the parts of these names: any of `bodies`, `water`, `wetmap`, `wiring` and the game's own.
    ///
    /// A restore leaves the others as they are.
    pub fn capture_parts(world: &mut World, names: &[&str]) -> Result<Self, Problem> {
        let known = || world.resource::<Parts>().0.iter().map(|(name, _)| *name);
        match names
            .iter()
            .find(|&&name| !known().any(|known| known == name))
        {
            Some(wrong) => Err(Problem::unknown(
                "part",
                wrong,
                known().collect::<std::collections::BTreeSet<_>>(),
            )),
            None => Ok(Self::capture_if(world, |name| names.contains(&name))),
        }
    }

    fn capture_if(world: &mut World, is_wanted: impl Fn(&str) -> bool) -> Self {
        world.flush();
        let capture = |world: &mut World| {
            Parts::with(world, |world, parts| {
                let wanted = parts
                    .0
                    .iter_mut()
                    .enumerate()
                    .filter(|(_, (name, _))| is_wanted(name));
                wanted
                    .map(|(index, (_, part))| (index, part.capture_any(world)))
                    .collect()
            })
        };
        let parts = crate::physics::with_true_poses(world, capture);
        let mut timeline = world.resource_mut::<Timeline>();
        timeline.has_checkpoints = true;
        Self(Arc::new(Contents {
            epoch: timeline.epoch,
            is_resuming: timeline.is_resuming(),
            world: world.id(),
            origin: world.resource::<WorldOrigin>().offset(),
            tick: world.resource::<SluiceTick>().0,
            alive: reversible::capture(world),
            parts,
            // Whatever changes from here on has a later change tick than what was copied.
            captured: world.increment_change_tick(),
        }))
    }

    /// Puts the simulation back. Call it between ticks. In another world it logs an error and does nothing.
    pub fn restore(&self, world: &mut World) {
        let contents = &*self.0;
        if world.id() != contents.world {
            return error!(
                "a Checkpoint is not restored, because it is from another world: send a Snapshot"
            );
        }
        world.flush();
        crate::physics::end_easing(world);
        origin::shift_to(world, contents.origin);
        let from = std::mem::replace(&mut world.resource_mut::<SluiceTick>().0, contents.tick);
        let mut timeline = world.resource_mut::<Timeline>();
        timeline.epoch = contents.epoch;
        timeline.roll_back(from, contents.tick, contents.is_resuming);

        Parts::with(world, |world, parts| {
            for phase in [Phase::Parents, Phase::Components, Phase::Rest] {
                match phase {
                    Phase::Parents => reversible::bring_back(world, &contents.alive),
                    Phase::Components => reversible::remove_newer(world, &contents.alive),
                    Phase::Rest => propagate_now(world),
                }
                for (index, saved) in &contents.parts {
                    let since = Since {
                        captured: contents.captured,
                        now: world.change_tick(),
                    };
                    parts.0[*index].1.restore_any(world, saved, since, phase);
                }
                world.flush();
            }
        });
    }

    /// The number of the tick that comes next.
    pub fn tick(&self) -> u64 {
        self.0.tick
    }
}

impl std::fmt::Debug for Checkpoint {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "Checkpoint(tick {})", self.0.tick)
    }
}

pub(crate) fn build(app: &mut App) {
    app.init_resource::<Parts>()
        .register_type::<Reversible>()
        .add_systems(Last, reversible::sweep);
}
