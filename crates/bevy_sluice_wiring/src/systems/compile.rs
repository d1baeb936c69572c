//! Keeps the network in step with `Wiring` and `Circuit` components.

use bevy::{
    ecs::{entity_disabling::Disabled, system::SystemParam},
    prelude::*,
};
use bevy_sluice_core::{Digest, WarnOnce, file::Problem};

use crate::{
    Circuit, Effect, OutputFormula, Wire, Wiring,
    edits::Edits,
    file::FileWiring,
    network::{Catalog, ElementContext, Network, UnknownNames},
};

/// `Allow<Disabled>`, in a form that a query takes when it goes table by table.
type EvenDisabled = Or<(With<Disabled>, Without<Disabled>)>;

#[derive(SystemParam)]
pub(super) struct Authored<'w, 's> {
    wirings: Query<'w, 's, (Entity, Ref<'static, Wiring>), EvenDisabled>,
    circuits: Query<'w, 's, (Entity, Ref<'static, Circuit>), EvenDisabled>,
    files: Query<'w, 's, &'static FileWiring, EvenDisabled>,
    lineage: Query<
        'w,
        's,
        (
            Option<&'static Name>,
            Option<&'static ChildOf>,
            Has<Disabled>,
        ),
    >,
}

impl Authored<'_, '_> {
    fn is_disabled(&self, entity: Entity) -> bool {
        self.lineage
            .get(entity)
            .is_ok_and(|(.., is_disabled)| is_disabled)
    }

    /// An element's rank comes from the `Name`s on the way to an entity, so that the order of spawning has no part in it.
    fn rank(&self, entity: Entity) -> u64 {
        let lineage = std::iter::successors(self.lineage.get(entity).ok(), |(_, parent, _)| {
            self.lineage.get((*parent)?.parent()).ok()
        });
        let names = lineage.filter_map(|(name, ..)| name);
        names.fold(0, |rank, name| {
            rank.rotate_left(23) ^ Digest::of(name.as_bytes())
        })
    }

    /// A file has been warned of its own inputs and wires, with their lines.
    fn misspelt_input(&self, entity: Entity, wiring: &Wiring) -> Option<String> {
        let file = self.files.get(entity).ok().map(|file| &file.wiring);
        let is_new = |name: &&String| {
            file.is_none_or(|file| {
                !file.inputs.contains_key(*name) && !file.merge.contains_key(*name)
            })
        };
        wiring.misspelt_input(
            wiring
                .inputs
                .keys()
                .chain(wiring.merge.keys())
                .filter(is_new),
        )
    }

    fn misspelt_wire<'a>(
        &self,
        wires: impl Iterator<Item = &'a Wire>,
        network: &Network,
    ) -> Option<(Entity, String)> {
        // Each takes a pass over its element's formulas.
        const MOST_COMPARED: usize = 16;
        let unread = wires.filter(|wire| {
            !network.has_input(wire.to, &wire.input) && !self.files.contains(wire.to)
        });
        unread.take(MOST_COMPARED).find_map(|wire| {
            let (_, target) = self.wirings.get(wire.to).ok()?;
            Some((
                wire.to,
                target.misspelt_input(std::iter::once(&wire.input))?,
            ))
        })
    }

    /// The first is enough to go and look, and a circuit may have thousands.
    fn dead_wire<'a>(&self, mut wires: impl Iterator<Item = &'a Wire>) -> Option<String> {
        wires.find_map(|wire| {
            // An entity with no `Wiring` may still be getting one.
            let lacks_output =
                |(_, source): (Entity, Ref<Wiring>)| !source.outputs.contains_key(&wire.output);
            let fault = if !self.lineage.contains(wire.from) || !self.lineage.contains(wire.to) {
                "one of its ends has been despawned"
            } else if self.wirings.get(wire.from).is_ok_and(lacks_output) {
                "its source has no such output"
            } else {
                return None;
            };
            Some(format!(
                "its wire from `{}` to `{}` carries 0: {fault}",
                wire.output, wire.input
            ))
        })
    }
}

/// Elements go first, so that one which starts to read an input finds what a departing wire delivered.
pub(super) fn compile_edits(
    mut commands: Commands,
    mut network: ResMut<Network>,
    mut edits: ResMut<Edits>,
    (catalog, mut unknown): (Res<Catalog>, ResMut<UnknownNames>),
    authored: Authored,
    ticks: bevy::ecs::system::SystemChangeTick,
) {
    edits.compiled = ticks.this_run();
    network.end_pulses();
    for &entity in &edits.touched {
        match authored.wirings.contains(entity) {
            true => network.set_disabled(entity, authored.is_disabled(entity)),
            false => network.remove_element(entity),
        }
    }
    for_each_changed(&authored.wirings, |entity, wiring| {
        let checked = wiring.check().and_then(|()| match is_plain(wiring) {
            true => Ok(()),
            false => check_closely(entity, wiring, &catalog, &mut unknown, &mut commands),
        });
        if let Err(problem) = checked {
            commands.warn_once(entity, format!("its Wiring is ignored: {problem}"));
            return network.remove_element(entity);
        }
        let context = ElementContext {
            rank: authored.rank(entity),
            is_disabled: authored.is_disabled(entity),
        };
        let restored = edits.states.remove(&entity);
        let has_unread_input = network.set_element(entity, wiring, context, restored, &catalog);
        if has_unread_input && let Some(cause) = authored.misspelt_input(entity, wiring) {
            commands.warn_once(entity, cause);
        }
    });
    edits.states.clear();

    for entity in edits.touched.drain(..) {
        if !authored.circuits.contains(entity) {
            network.remove_circuit(entity);
        }
    }
    let mut is_rewired = false;
    for_each_changed(&authored.circuits, |entity, circuit| {
        is_rewired = true;
        network.set_circuit(entity, circuit);
        let loose = || {
            network
                .loose_wires(entity)
                .map(|index| &circuit.wires[index])
        };
        if let Some(cause) = authored.dead_wire(loose()) {
            commands.warn_once(entity, cause);
        }
        if let Some((element, cause)) = authored.misspelt_wire(loose(), &network) {
            commands.warn_once(element, cause);
        }
    });
    network.prune_wires();
    for (element, input) in network.contested_inputs().filter(|_| is_rewired) {
        commands.warn_once(
            element,
            format!(
                "two circuits of equal priority write its input `{input}`: the larger value wins"
            ),
        );
    }
}

/// Whether all its numbers are finite and it names no sensor or effect of the game's. One pass here saves three.
fn is_plain(wiring: &Wiring) -> bool {
    let mut is_plain = wiring.inputs.values().all(|value| value.is_finite())
        && !wiring
            .effects()
            .any(|effect| matches!(effect, Effect::Custom(..)));
    wiring.visit_steps(|step| {
        is_plain &= step.is_finite() && !matches!(step, OutputFormula::Sensor(..))
    });
    is_plain
}

fn check_closely(
    entity: Entity,
    wiring: &Wiring,
    catalog: &Catalog,
    unknown: &mut UnknownNames,
    commands: &mut Commands,
) -> Result<(), Problem> {
    catalog.check(wiring)?;
    if !wiring.is_finite() {
        commands.warn_once(
            entity,
            "its Wiring holds a number that is not finite, which counts as 0",
        );
    }
    if let Some(problem) = catalog
        .find_unknown(wiring)
        .filter(|problem| unknown.is_new(problem))
    {
        commands.warn_once(entity, problem.to_string());
    }
    Ok(())
}

/// `Changed` looks at one entity at a time, which among 100,000 costs more than a quiet tick itself.
fn for_each_changed<C: Component>(
    query: &Query<(Entity, Ref<C>), EvenDisabled>,
    mut visit: impl FnMut(Entity, &C),
) {
    const BLOCK: usize = 256;
    let mut visit_if_changed = |(entity, component): (Entity, Ref<C>)| {
        if component.is_changed() {
            visit(entity, &component);
        }
    };
    // An app may hide entities by a sparse component, and then they do not lie in plain tables.
    let Ok(tables) = query.contiguous_iter() else {
        return query.iter().for_each(visit_if_changed);
    };
    for (entities, components) in tables {
        let now = components.this_run_tick().get();
        let since_last_run = now.wrapping_sub(components.last_run_tick().get());
        for (entities, ticks) in entities
            .chunks(BLOCK)
            .zip(components.changed_ticks_slice().chunks(BLOCK))
        {
            if ticks.iter().fold(false, |any, tick| {
                any | (now.wrapping_sub(tick.get()) < since_last_run)
            }) {
                query.iter_many(entities).for_each(&mut visit_if_changed);
            }
        }
    }
}
