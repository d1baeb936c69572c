//! The systems of sensors, and those of effects, each run by the number of its kind.

use std::sync::Arc;

use bevy::{ecs::system::RegisteredSystemError, prelude::*};

/// The first parameter of a sensor's or an effect's system.
pub(super) trait TypedInput: SystemInput + 'static {
    /// The form that it has for every kind, with no type for the parameters.
    type Untyped: SystemInput + 'static;

    fn from_untyped<'a>(input: <Self::Untyped as SystemInput>::Inner<'a>) -> Self::Inner<'a>;
}

type Runner<Untyped> =
    Arc<dyn Fn(&mut World, <Untyped as SystemInput>::Inner<'_>) -> Result + Send + Sync>;

#[derive(Resource)]
struct Runners<Untyped: SystemInput + 'static>(Vec<Runner<Untyped>>);

/// Adds the system of the next kind.
pub(super) fn add<Input: TypedInput, M>(
    world: &mut World,
    system: impl IntoSystem<Input, (), M> + 'static,
) {
    let id = world.register_system(system);
    let runner: Runner<Input::Untyped> =
        Arc::new(
            move |world, input| match world.run_system_with(id, Input::from_untyped(input)) {
                Err(RegisteredSystemError::Skipped(_)) => Ok(()),
                outcome => Ok(outcome?),
            },
        );
    world
        .get_resource_or_insert_with(|| Runners::<Input::Untyped>(Vec::new()))
        .0
        .push(runner);
}

/// Runs the system of one kind. It is no error if Bevy skips it.
pub(super) fn run<Untyped: SystemInput + 'static>(
    world: &mut World,
    kind: usize,
    input: Untyped::Inner<'_>,
) -> Result {
    let runner = world.resource::<Runners<Untyped>>().0[kind].clone();
    runner(world, input)
}
