//! How much memory a circuit takes once it runs, estimated from above. A few lines of text can stand for a great deal.

use crate::{Effect, OutputFormula, Wiring};

// In bytes. Each covers the components, the compiled network and the slack of their tables.
const ELEMENT: u64 = 2048;
pub(super) const WIRE: u64 = 640;
/// An input or an output.
const PORT: u64 = 384;
const STEP: u64 = 160;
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
                STEP + DELAYED_TICK * u64::from(*ticks).next_power_of_two()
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
