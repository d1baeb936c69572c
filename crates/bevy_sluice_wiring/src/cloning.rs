//! What Bevy's entity cloning does with elements and circuits: memory goes along, and wires lead to the clones.
//!
//! Bevy clones a hierarchy from the top down, so a circuit is often cloned before the ends of its wires have
//! clones to point at. Each end is put right when its element's turn comes.

use bevy::{
    ecs::{
        component::component_clone_via_clone,
        entity::{ComponentCloneCtx, EntityHashMap, SourceComponent},
    },
    prelude::*,
};

use crate::{Circuit, Wiring, edits::Edits};

/// The cloned wires that may still lead to each original element.
#[derive(Resource, Default)]
struct LooseEnds(EntityHashMap<Vec<ClonedWire>>);

#[derive(Clone, Copy)]
struct ClonedWire {
    original: Entity,
    clone: Entity,
    index: usize,
}

pub(crate) fn plugin(app: &mut App) {
    // What is left leads to elements that were not cloned.
    app.init_resource::<LooseEnds>()
        .add_systems(Last, |mut ends: ResMut<LooseEnds>| ends.0.clear());
}

pub(crate) fn clone_circuit(source: &SourceComponent, context: &mut ComponentCloneCtx) {
    component_clone_via_clone::<Circuit>(source, context);
    let (original, clone) = (context.source(), context.target());
    let wires = source
        .read::<Circuit>()
        .into_iter()
        .flat_map(|circuit| &circuit.wires);
    let ends: Vec<_> = wires.map(|wire| [wire.from, wire.to]).collect();
    context.queue_deferred(move |world, _| {
        let Some(mut loose) = world.get_resource_mut::<LooseEnds>() else {
            return;
        };
        for (index, ends) in ends.into_iter().enumerate() {
            for end in ends {
                loose.0.entry(end).or_default().push(ClonedWire {
                    original,
                    clone,
                    index,
                });
            }
        }
    });
}

pub(crate) fn clone_element(source: &SourceComponent, context: &mut ComponentCloneCtx) {
    // One that fails its check is not running, and may be too deep to copy.
    if source
        .read::<Wiring>()
        .is_some_and(|wiring| wiring.check().is_err())
    {
        return;
    }
    component_clone_via_clone::<Wiring>(source, context);
    let (original, clone) = (context.source(), context.target());
    context.queue_deferred(move |world, mapper| {
        Edits::carry_state(world, original, clone);
        let loose = world
            .get_resource_mut::<LooseEnds>()
            .and_then(|mut loose| loose.0.remove(&original));
        // The mapper knows only the circuits of this same cloning.
        for cloned in loose
            .into_iter()
            .flatten()
            .filter(|cloned| mapper.get_mapped(cloned.original) == cloned.clone)
        {
            if let Some(mut circuit) = world.get_mut::<Circuit>(cloned.clone)
                && let Some(wire) = circuit.wires.get_mut(cloned.index)
            {
                for end in [&mut wire.from, &mut wire.to]
                    .into_iter()
                    .filter(|end| **end == original)
                {
                    *end = clone;
                }
            }
        }
    });
}
