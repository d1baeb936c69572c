//! How much memory a circuit takes once it runs, estimated from above. A few lines of text can stand for a great deal.

use crate::{Effect, OutputFormula, Wiring};

// In bytes. Each covers the components, the compiled network and the slack of their tables.
const ELEMENT: u64 = 2048;
pub(super) const WIRE: u64 = 640;
/// An input or an output.
const PORT: u64 = 384;
const STEP: u64 = 160;
/// What a delay takes beyond a step, even when it is short.
const DELAY: u64 = 32;
/// A delay whose signal changes on every tick keeps an entry for each.
const DELAYED_TICK: u64 = 8;
const ACTION: u64 = 512;
const EFFECT: u64 = 384;
/// A map has room for eleven entries from its first.
const MAP: u64 = 1024;
/// A name is held by the component, the network and the record of the file.
pub(super) const NAME_BYTE: u64 = 4;
/// Parameters are held as text and as whatever they parse to.
const PARAMETER_BYTE: u64 = 16;

pub(super) fn of_element(name: &str, wiring: &Wiring) -> u64 {
    let named = |name: &str, bytes: u64| bytes + NAME_BYTE * name.len() as u64;
    let ports = wiring
        .inputs
        .keys()
        .chain(wiring.merge.keys())
        .chain(wiring.outputs.keys());
    let maps = [
        wiring.inputs.len(),
        wiring.merge.len(),
        wiring.outputs.len(),
    ];
    let mut bytes = named(name, ELEMENT)
        + ports.map(|name| named(name, PORT)).sum::<u64>()
        + maps
            .map(|entries| entries.min(1) as u64 * MAP)
            .iter()
            .sum::<u64>()
        + wiring.actions.len() as u64 * ACTION;
    wiring.visit_steps(|step| {
        bytes += match step {
            OutputFormula::Input(name) => named(name, STEP + PORT),
            OutputFormula::Sensor(name, parameters) => {
                named(name, STEP + PORT) + PARAMETER_BYTE * parameters.as_str().len() as u64
            }
            OutputFormula::OnCollide(_)
            | OutputFormula::OnInteract(_)
            | OutputFormula::OnDeath { .. } => STEP + PORT,
            OutputFormula::Delay { ticks, .. } => {
                STEP + DELAY + DELAYED_TICK * u64::from(*ticks).next_power_of_two()
            }
            _ => STEP,
        }
    });
    let effects = wiring.effects().map(|effect| match effect {
        Effect::Send { name, .. } => named(name, EFFECT),
        Effect::Custom(name, parameters, values) => {
            named(name, EFFECT + MAP)
                + PARAMETER_BYTE * parameters.as_str().len() as u64
                + values.keys().map(|name| named(name, STEP)).sum::<u64>()
        }
        _ => EFFECT,
    });
    bytes + effects.sum::<u64>()
}

#[cfg(test)]
mod tests {
    use bevy::prelude::*;
    use bevy_sluice_core::{
        file::{Document, RonAsset},
        testing,
    };

    use super::*;
    use crate::{CircuitFile, CircuitSource, WiringPlugin, constant, input};

    #[test]
    fn the_estimate_is_above_what_running_elements_take() {
        // Just past a power of two, where tables have the most slack.
        const COUNT: u64 = 1030;
        let steps: [fn(OutputFormula, u8) -> OutputFormula; 5] = [
            |inner, _| inner.rising(),
            |inner, _| inner.delay(1),
            |inner, level| inner.clamp(0.0, f32::from(level)),
            |inner, level| inner + input(level.to_string()),
            |inner, _| inner + OutputFormula::OnInteract(1.0),
        ];
        let nested = steps.map(|step| (0..30).fold(constant(1.0).total(0.0), step));
        for formula in nested.into_iter().chain([constant(1.0)]) {
            let wiring = Wiring::default().with_output("out", formula);
            let text = ron::to_string(&wiring).unwrap();
            let elements: Vec<_> = (0..COUNT).map(|n| format!("\"{n:04}\": {text}")).collect();
            let text = format!("(elements: {{{}}})", elements.join(","));
            let file = CircuitFile::read(Document::new("many", text.as_bytes()).unwrap()).unwrap();
            let mut app = testing::app(WiringPlugin);
            let source = CircuitSource(app.world_mut().add_asset(file));
            app.world_mut().spawn(Wiring::default());
            testing::run_ticks(&mut app, 2);
            let taken = allocation_counter::measure(|| {
                app.world_mut().spawn(source);
                testing::run_ticks(&mut app, 40);
            });
            let (taken, estimate) = (
                taken.bytes_current as u64 / COUNT,
                of_element("0000", &wiring),
            );
            assert!(taken < estimate, "{wiring:?}");
        }
    }
}
