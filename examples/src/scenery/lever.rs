//! A lever for `assets/parts/lever.circuit.ron`.

use bevy::prelude::*;
use bevy_rapier3d::prelude::Collider;

use super::{Finish, Kit};

/// Over its foot.
pub const LEVER_PIVOT: Vec3 = vec3(0.0, 0.42, 0.0);

/// Spawns one that is off, and returns its handle.
pub fn lever(world: &mut World, parent: Entity, name: &str, foot: Vec3) -> Entity {
    let base = Kit::named(world, parent, name, foot, |kit| {
        let stone = (Finish::Masonry, vec3(0.42, 0.36, 0.29));
        kit.block(stone, (-0.35, 0.0, -0.22), (0.35, 0.4, 0.22));
        let (iron, axle) = ((Finish::Gloss, Vec3::splat(0.03)), Vec3::Z * 0.12);
        kit.pole(iron, LEVER_PIVOT - axle, LEVER_PIVOT + axle, [0.17; 2]);
    });
    let handle = Kit::named(world, base, "handle", LEVER_PIVOT, |kit| {
        let wood = (Finish::Planks, vec3(0.5, 0.3, 0.13));
        kit.pole(wood, Vec3::ZERO, Vec3::Y * 0.7, [0.04; 2]);
        let red = (Finish::Gloss, vec3(0.6, 0.03, 0.02));
        kit.blob(red, Vec3::Y * 0.72, 8, |way| way * 0.09);
    });
    let off = Transform::from_translation(LEVER_PIVOT)
        .with_rotation(Quat::from_rotation_z(40_f32.to_radians()));
    let grip = Collider::capsule(Vec3::ZERO, Vec3::Y * 0.6, 0.3);
    world.entity_mut(handle).insert((off, grip)).id()
}
