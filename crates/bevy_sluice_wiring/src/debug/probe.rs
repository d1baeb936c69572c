//! A record of one element's values.

use std::collections::{BTreeMap, VecDeque};

use bevy::prelude::*;

use crate::network::Network;

/// Records the inputs and outputs of the element that it is on, on every tick.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_wiring::*};
/// fn peak(probe: &Probe) -> f32 {
///     probe.output("level").fold(0.0, f32::max)
/// }
/// ```
#[derive(Component, Clone, Debug)]
pub struct Probe {
    ticks: usize,
    skips_pauses: bool,
    inputs: Traces,
    outputs: Traces,
}

#[derive(Clone, Debug, Default)]
struct Traces(BTreeMap<String, VecDeque<f32>>);

impl Probe {
    /// A probe that keeps the last `ticks` ticks.
    pub fn new(ticks: u32) -> Self {
        Self {
            ticks: ticks as usize,
            skips_pauses: false,
            inputs: default(),
            outputs: default(),
        }
    }

    /// Leaves out the ticks on which a [`CircuitPause`](crate::CircuitPause) holds the element still.
    pub fn without_pauses(self) -> Self {
        Self {
            skips_pauses: true,
            ..self
        }
    }

    /// What each Transport left in an input, oldest first. Nothing, if the element never had it.
    pub fn input(&self, name: &str) -> impl DoubleEndedIterator<Item = f32> {
        self.inputs.0.get(name).into_iter().flatten().copied()
    }

    /// What each Compute gave for an output, likewise.
    pub fn output(&self, name: &str) -> impl DoubleEndedIterator<Item = f32> {
        self.outputs.0.get(name).into_iter().flatten().copied()
    }
}

impl Traces {
    fn record<'a>(&mut self, values: impl Iterator<Item = (&'a str, f32)>, ticks: usize) {
        for (name, value) in values {
            let trace = match self.0.get_mut(name) {
                Some(trace) => trace,
                None => self.0.entry(name.to_owned()).or_default(),
            };
            trace.push_back(value);
            if trace.len() > ticks {
                trace.pop_front();
            }
        }
    }
}

pub(super) fn record(mut probes: Query<(Entity, &mut Probe)>, network: Res<Network>) {
    for (element, mut probe) in &mut probes {
        if probe.skips_pauses && network.is_paused(element) {
            continue;
        }
        let Probe {
            ticks,
            inputs,
            outputs,
            ..
        } = &mut *probe;
        inputs.record(network.inputs_of(element), *ticks);
        outputs.record(network.outputs_of(element), *ticks);
    }
}
