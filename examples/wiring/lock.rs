//! A combination of levers opens a wall of blocks.

use bevy::prelude::*;
use bevy_sluice::wiring::{Block, BlockGrid};
use sluice_examples::{Report, load_model, scenery::*};

use super::{clicks::Script, props::*};

pub fn plugin(app: &mut App) {
    app.add_systems(Update, shrink_open_blocks);
}

pub fn build(world: &mut World) {
    let level = yard(
        world,
        "lock",
        "Click the levers to find the combination",
        true,
    );
    let [a, b, c, d] = [("a", -3.4), ("b", -1.7), ("c", 1.7), ("d", 3.4)]
        .map(|(name, x)| clickable_lever(world, level, name, vec3(x, 0.0, 1.4)));
    world.insert_resource(Script(vec![(5, a), (15, b), (25, c), (35, d), (70, b)]));
    lamp(world, level, "lamp", vec3(0.0, 3.85, WALL));

    world.insert_resource(BlockGrid::new(vec3(0.0, 0.5, WALL - 0.6), 1.0));
    for coords in (0..9).map(|number| ivec3(number % 3 - 1, number / 3, 0)) {
        let block = Kit::build(world, |kit| {
            kit.block(
                (Finish::Rock, vec3(0.3, 0.42, 0.6)),
                Vec3::splat(-0.48),
                Vec3::splat(0.48),
            )
        });
        world.entity_mut(block).insert(Block::solid(coords));
    }

    let hoard = vec3(0.0, 0.0, WALL - 2.6);
    if load_model(world, 1.8, hoard).is_none() {
        Kit::build(world, |kit| {
            kit.block(
                (Finish::Planks, vec3(0.4, 0.16, 0.06)),
                hoard + vec3(-0.7, 0.0, -0.4),
                hoard + vec3(0.7, 0.6, 0.4),
            );
            kit.rock(
                hoard + Vec3::Y * 0.6,
                vec3(0.6, 0.05, 0.33),
                vec3(0.9, 0.6, 0.1),
            );
            for coin in 0..90 {
                let [x, z] = [0, 1].map(|axis| 2.0 * random(coin, axis) - 1.0);
                let place = hoard
                    + vec3(
                        0.6 * x,
                        0.62 + 0.3 * (1.0 - x * x) * (1.0 - z * z),
                        0.35 * z,
                    );
                kit.blob(
                    (Finish::Glow, vec3(1.5, 0.9, 0.12) * (0.6 + 0.4 * z)),
                    place,
                    3,
                    |way| way * vec3(0.09, 0.04, 0.09),
                );
            }
        });
    }
    Report::add(world, "open_blocks", |world| {
        world
            .query::<&Block>()
            .iter(world)
            .filter(|block| !block.solid)
            .count()
    });
}

/// A block's look is the game's. Only its children shrink, since its own scale would change its collider.
fn shrink_open_blocks(
    blocks: Query<(&Block, &Children)>,
    mut looks: Query<&mut Transform>,
    time: Res<Time>,
) {
    for (block, children) in &blocks {
        let mut looks = looks.iter_many_mut(children);
        while let Some(mut look) = looks.fetch_next() {
            look.scale = look.scale.move_towards(
                Vec3::splat(if block.solid { 1.0 } else { 1e-3 }),
                5.0 * time.delta_secs(),
            );
        }
    }
}
