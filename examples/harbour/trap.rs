//! The paved yard, its oil, the plate, the guns, and the wall that they stain.

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use bevy_sluice::prelude::*;
use sluice_examples::{Report, scenery::*};

use super::{
    QUAY,
    setting::{STONE, boxes},
};

const IRON: (Finish, Vec3) = (Finish::Gloss, Vec3::splat(0.025));

pub const YARD_TOP: f32 = QUAY + 0.02;

pub const OIL: Vec3 = vec3(11.0, YARD_TOP, 12.2);
pub const PLATE: Vec3 = vec3(13.6, YARD_TOP, 12.2);

/// The middle of the wall's foot. It faces the sea.
const WALL: Vec3 = vec3(16.4, QUAY, 11.4);

pub fn build(world: &mut World, level: Entity) {
    let trap = Kit::named(world, level, "trap", Vec3::ZERO, |kit| {
        let pillars = [-2.9, 2.6].map(|z| WALL + vec3(-0.08, 0.0, z));
        for foot in pillars {
            kit.block(STONE, foot, foot + vec3(0.56, 3.5, 0.3));
        }
        kit.block(
            STONE,
            WALL + vec3(-0.1, 3.3, -3.0),
            WALL + vec3(0.5, 3.55, 3.0),
        );
        let toppled = Transform::from_translation(OIL + vec3(0.1, 0.34, -2.2))
            .with_rotation(Quat::from_rotation_x(1.57));
        kit.within(toppled, |kit| kit.barrel(Vec3::ZERO));
    });

    let paving = (Finish::Masonry, vec3(0.58, 0.5, 0.38));
    let corners = [vec3(5.5, QUAY - 0.1, 7.9), vec3(WALL.x, YARD_TOP, 15.0)];
    let yard = canvas(world, trap, "yard", paving, corners, 40.0);
    world
        .entity_mut(yard)
        .insert((CatchesDrips, Surface::named("stone")));
    let whitewash = (Finish::Plaster, Vec3::splat(0.92));
    let corners = [WALL - Vec3::Z * 2.6, WALL + vec3(0.4, 3.3, 2.6)];
    let wall = canvas(world, trap, "wall", whitewash, corners, 72.0);

    Kit::named(world, trap, "spill", OIL + Vec3::Y * 1.2, |_| {});
    let plate = Kit::named(world, trap, "plate", PLATE, |kit| {
        kit.block(IRON, (-0.56, 0.0, -0.76), (0.56, 0.015, 0.76));
        let brass = (Finish::Gloss, vec3(0.7, 0.42, 0.08));
        kit.block(brass, (-0.5, 0.0, -0.7), (0.5, 0.03, 0.7));
    });
    world
        .entity_mut(plate)
        .insert((Collider::cuboid(0.5, 0.3, 0.7), Sensor));

    for (name, z, aim) in [
        ("left gun", 9.9, vec3(0.0, 2.3, -1.2)),
        ("right gun", 14.3, vec3(0.0, 2.4, 1.3)),
        ("far gun", 8.9, vec3(0.0, 2.7, 0.1)),
    ] {
        let pivot = vec3(13.9, YARD_TOP + 0.4, z);
        let gun = Kit::named(world, trap, name, pivot, |kit| {
            kit.pole(IRON, (0.0, 0.0, 0.3), (0.0, 0.0, -0.6), [0.15, 0.1]);
            for x in [-0.24, 0.16] {
                let wheel = (Finish::Planks, vec3(0.3, 0.1, 0.05));
                kit.pole(wheel, (x, -0.1, 0.05), (x + 0.08, -0.1, 0.05), [0.29; 2]);
            }
        });
        let aimed = Transform::from_translation(pivot).looking_at(WALL + aim, Vec3::Y);
        world.entity_mut(gun).insert(aimed);
    }

    let ledger = move |world: &mut World| {
        let canvas = world.get::<WetCanvas>(wall);
        canvas.map(WetCanvas::ledger).unwrap_or_default()
    };
    Report::add(world, "painted", move |world| ledger(world).painted);
    Report::add(world, "accounted", move |world| ledger(world).accounted());
}

fn canvas(
    world: &mut World,
    trap: Entity,
    name: &str,
    coat: (Finish, Vec3),
    corners: [Vec3; 2],
    texels_per_metre: f32,
) -> Entity {
    let slab = Kit::named(world, trap, name, Vec3::ZERO, |kit| {
        kit.block(coat, corners[0], corners[1])
    });
    let canvas = WetCanvas::from_density(texels_per_metre);
    world.entity_mut(slab).insert((canvas, boxes([corners])));
    slab
}
