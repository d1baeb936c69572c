//! Wires between elements.

use bevy::{ecs::entity::MapEntities, prelude::*};
use serde::{Deserialize, Serialize};

/// A set of wires. It may sit on any entity.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_wiring::*};
/// fn connect(mut commands: Commands, plate: Entity, trap: Entity) {
///     commands.spawn(Circuit::new([Wire::new(plate, "pressed", trap, "fire")]));
/// }
/// ```
#[derive(Component, Reflect, Serialize, Deserialize, Clone, Debug, Default, PartialEq)]
#[reflect(Component, Default, Serialize, Deserialize)]
#[component(clone_behavior = Custom(crate::cloning::clone_circuit))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
#[type_path = "bevy_sluice_wiring"]
pub struct Circuit {
    /// Its wires. Of several into one input, the last listed wins, unless the input merges them.
    #[entities]
    pub wires: Vec<Wire>,
    /// Where circuits write one input the highest priority wins, and at equal priority the larger value.
    pub priority: i32,
}

impl Circuit {
    /// A circuit of priority 0.
    pub fn new(wires: impl IntoIterator<Item = Wire>) -> Self {
        Self {
            wires: wires.into_iter().collect(),
            priority: 0,
        }
    }

    /// Sets the priority.
    pub fn with_priority(self, priority: i32) -> Self {
        Self { priority, ..self }
    }
}

/// Carries one entity's output to another's input. With no such output, it carries 0.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_wiring::*};
/// fn connect(mut commands: Commands, lever: Entity, door: Entity) {
///     commands.spawn(Circuit::new([Wire::new(lever, "on", door, "open")]));
/// }
/// ```
#[derive(Reflect, MapEntities, Serialize, Deserialize, Clone, Debug, PartialEq, Eq, Hash)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
#[type_path = "bevy_sluice_wiring"]
pub struct Wire {
    /// The element that the value comes from.
    #[entities]
    pub from: Entity,
    /// The name of its output.
    pub output: String,
    /// The element that the value goes to.
    #[entities]
    pub to: Entity,
    /// The name of its input.
    pub input: String,
}

impl Wire {
    /// A wire from an output of `from` to an input of `to`.
    pub fn new(
        from: Entity,
        output: impl Into<String>,
        to: Entity,
        input: impl Into<String>,
    ) -> Self {
        Self {
            from,
            output: output.into(),
            to,
            input: input.into(),
        }
    }
}
