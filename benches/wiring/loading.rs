//! From the bytes of one file to the end of its first tick.

use std::{
    fmt::Write,
    time::{Duration, Instant},
};

use bevy::prelude::*;
use bevy_sluice::{
    core::{
        file::{Document, RonAsset},
        testing,
    },
    wiring::*,
};
use sluice_benches::Side;

use crate::{circuits::Element, level::app};

#[derive(Default)]
pub struct Loading {
    text: String,
    loads: u32,
    /// The time to read the text, to link and bind it, and for the first tick, over all loads.
    parts: [Duration; 3],
}

impl Loading {
    pub fn new(design: &[Element]) -> Self {
        let (mut elements, mut wires) = (String::new(), String::new());
        for (to, element) in design.iter().enumerate() {
            let wiring = ron::to_string(&element.wiring).unwrap();
            writeln!(elements, "\"e{to}\": {wiring},").unwrap();
            for (from, input) in &element.wires {
                writeln!(wires, "(from: \"e{from}.out\", to: \"e{to}.{input}\"),").unwrap();
            }
        }
        Self {
            text: format!("(elements: {{{elements}}}, wires: [{wires}])"),
            ..default()
        }
    }
}

impl Side for Loading {
    fn tick(&mut self) -> Duration {
        let mut app = app(true);
        let started = Instant::now();
        let file =
            CircuitFile::read(Document::new("level", self.text.as_bytes()).unwrap()).unwrap();
        let read = started.elapsed();
        let source = CircuitSource(app.world_mut().add_asset(file));
        app.world_mut().spawn(source);
        testing::run_frame(&mut app, 0);
        let bound = started.elapsed();
        app.world_mut().run_schedule(FixedUpdate);
        let ticked = started.elapsed();
        for (sum, part) in self
            .parts
            .iter_mut()
            .zip([read, bound - read, ticked - bound])
        {
            *sum += part;
        }
        self.loads += 1;
        ticked
    }

    fn remark(&mut self) -> Option<String> {
        let [reading, binding, tick] = self.parts.map(|sum| sum / self.loads);
        Some(format!(
            "Reading the text takes {reading:.1?} and the rest {:.1?}: {binding:.1?} for the frame that links and spawns, and {tick:.1?} for the tick that compiles.",
            binding + tick
        ))
    }
}
