//! Circuits in an app, compiled or on the interpreter.

use std::time::{Duration, Instant};

use bevy::{ecs::system::RunSystemOnce, prelude::*};
use bevy_sluice::{
    core::{SluiceCorePlugin, testing},
    prelude::SluiceSystems,
    wiring::*,
};

use crate::{
    Runner,
    circuits::{CIRCUIT, Element},
    interpreter::Interpreter,
};

pub struct Level {
    app: App,
    elements: Vec<Entity>,
    /// Edited before every tick.
    edited: Option<Entity>,
}

/// Rapier is no part of either side. It looks at every `Transform` on every tick, elements or not.
pub fn app(is_compiled: bool) -> App {
    let mut app = if is_compiled {
        testing::app(WiringPlugin)
    } else {
        testing::app(SluiceCorePlugin)
    };
    if !is_compiled {
        app.init_resource::<Interpreter>()
            .add_systems(FixedUpdate, Interpreter::run.in_set(SluiceSystems::Logic));
    }
    app.configure_sets(FixedUpdate, SluiceSystems::Physics.run_if(|| false));
    app
}

impl Level {
    pub fn new(design: &[Element], is_compiled: bool) -> Self {
        let mut app = app(is_compiled);
        let world = app.world_mut();
        let elements: Vec<Entity> = world
            .spawn_batch(design.iter().map(|element| element.wiring.clone()))
            .collect();
        for (circuit, targets) in design.chunks(CIRCUIT).zip(elements.chunks(CIRCUIT)) {
            let wires = circuit.iter().zip(targets).flat_map(|(element, &to)| {
                let elements = &elements;
                (element.wires.iter())
                    .map(move |&(from, input)| Wire::new(elements[from], "out", to, input))
            });
            world.spawn(Circuit::new(wires));
        }
        Self {
            app,
            elements,
            edited: None,
        }
    }

    /// Has every tick recompile an element and the first circuit.
    pub fn editing(self, number: usize) -> Self {
        Self {
            edited: Some(self.elements[number]),
            ..self
        }
    }
}

impl Runner for Level {
    fn tick(&mut self) -> Duration {
        let world = self.app.world_mut();
        if let Some(element) = self.edited {
            world.get_mut::<Wiring>(element).unwrap().set_changed();
            let mut circuits = world.query::<&mut Circuit>();
            circuits.iter_mut(world).next().unwrap().set_changed();
        }
        if let Some(mut sent) = world.get_resource_mut::<Messages<CircuitEvent>>() {
            sent.clear();
        }
        let started = Instant::now();
        world.run_schedule(FixedUpdate);
        let time = started.elapsed();
        // It counts the tick, which sine waves follow.
        world.run_schedule(FixedLast);
        time
    }

    fn outputs(&mut self) -> Vec<f32> {
        let elements = self.elements.clone();
        match self.app.world().get_resource::<Interpreter>() {
            Some(interpreter) => elements
                .iter()
                .map(|&element| interpreter.output(element, "out"))
                .collect(),
            None => self
                .app
                .world_mut()
                .run_system_once(move |signals: Signals| {
                    elements
                        .iter()
                        .map(|&element| signals.output(element, "out"))
                        .collect::<Vec<_>>()
                })
                .unwrap(),
        }
    }

    fn sent(&mut self) -> Vec<f32> {
        let world = self.app.world_mut();
        match world.get_resource::<Interpreter>() {
            Some(interpreter) => interpreter.sent.iter().map(|&(_, value)| value).collect(),
            None => (world.resource_mut::<Messages<CircuitEvent>>().drain())
                .map(|event| event.value)
                .collect(),
        }
    }
}
