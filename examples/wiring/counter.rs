//! Four bits on lamps, from one sub-circuit used four times. It starts with the wires shown.

use bevy::prelude::*;
use bevy_sluice::wiring::WiringOverlay;
use sluice_examples::{Caption, Report, load_model, scenery::Kit};

use super::{clicks::Script, props::*};

pub fn build(world: &mut World) {
    let level = yard(
        world,
        "counter",
        "Green adds one, red clears, and the lever sets it counting",
        false,
    );
    world.entity_mut(level).insert(WiringOverlay::default());
    load_model(world, 2.0, vec3(0.0, 0.0, -1.5));
    let bits = [("8", -3.3), ("4", -1.1), ("2", 1.1), ("1", 3.3)].map(|(name, x)| {
        let bit = Kit::named(world, level, name, vec3(x, 0.0, WALL), |_| {});
        Kit::named(world, bit, "cell", vec3(0.0, 1.7, 0.05), |kit| {
            kit.block(IRON, (-0.2, -0.35, -0.05), (0.2, -0.05, 0.1))
        });
        lamp(world, bit, "lamp", Vec3::Y * 3.1);
        world.spawn(Caption::at(vec3(x, 4.1, WALL), name));
        bit
    });
    let clear = button(
        world,
        level,
        "clear",
        vec3(-2.6, 0.0, 1.4),
        vec3(0.6, 0.03, 0.02),
    );
    let add = button(
        world,
        level,
        "add",
        vec3(1.0, 0.0, 1.4),
        vec3(0.03, 0.5, 0.05),
    );
    let run = clickable_lever(world, level, "run", vec3(3.4, 0.0, 1.4));
    let presses = (0..10).map(|press| (20 + 6 * press, add));
    world.insert_resource(Script(
        [(2, add), (10, clear), (80, run)]
            .into_iter()
            .chain(presses)
            .collect(),
    ));

    Report::add(world, "bits", move |world| {
        let mut lights = world.query::<(Entity, &PointLight)>();
        let grandparent = |bulb| {
            world
                .get::<ChildOf>(world.get::<ChildOf>(bulb)?.parent())
                .map(ChildOf::parent)
        };
        let is_lit = |bit| {
            lights
                .iter(world)
                .any(|(bulb, light)| light.intensity > 0.0 && grandparent(bulb) == Some(bit))
        };
        bits.map(is_lit)
            .map(|is_lit| u8::from(is_lit).to_string())
            .concat()
    });
}
