//! What the scenes share: a floor, crates, and bodies that go back to their start.

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use bevy_sluice::prelude::*;
use sluice_examples::{load_model, scenery::*};

/// Puts a body back where it began, at rest, every so many ticks.
#[derive(Component)]
pub struct Rerun {
    pub start: Transform,
    pub ticks: u64,
}

pub fn plugin(app: &mut App) {
    app.add_systems(FixedUpdate, rerun.before(SluiceSystems::Physics));
}

fn rerun(mut bodies: Query<(&Rerun, &mut Transform, &mut Velocity)>, tick: Res<SluiceTick>) {
    for (rerun, mut transform, mut velocity) in &mut bodies {
        if tick.0 > 0 && tick.0.is_multiple_of(rerun.ticks) {
            (*transform, *velocity) = (rerun.start, Velocity::zero());
        }
    }
}

pub fn floor(world: &mut World) {
    let floor = Kit::build(world, |kit| {
        kit.block(
            (Finish::Masonry, vec3(0.45, 0.43, 0.4)),
            [-300.0, -1.0, -300.0],
            [300.0, 0.0, 300.0],
        )
    });
    world.entity_mut(floor).with_child((
        Name::new("floor"),
        Collider::cuboid(300.0, 0.5, 300.0),
        Transform::from_xyz(0.0, -0.5, 0.0),
        Surface::named("concrete"),
    ));
}

/// A fixed box, drawn and solid.
pub fn slab(
    world: &mut World,
    coat: (Finish, Vec3),
    size: Vec3,
    place: Transform,
) -> EntityWorldMut<'_> {
    let slab = Kit::build(world, |kit| kit.block(coat, -size / 2.0, size / 2.0));
    let mut slab = world.entity_mut(slab);
    slab.insert((
        Collider::cuboid(size.x / 2.0, size.y / 2.0, size.z / 2.0),
        place,
    ));
    slab
}

pub fn body(
    world: &mut World,
    name: String,
    collider: Collider,
    start: Transform,
    ticks: u64,
) -> EntityWorldMut<'_> {
    world.spawn((
        Name::new(name),
        RigidBody::Dynamic,
        collider,
        Velocity::zero(),
        start,
        Visibility::default(),
        Rerun { start, ticks },
    ))
}

/// A wooden crate, which `--model` replaces in looks.
pub fn wooden_crate(
    world: &mut World,
    name: String,
    side: f32,
    start: Transform,
    ticks: u64,
) -> Entity {
    let foot = Vec3::NEG_Y * side / 2.0;
    let look = load_model(world, side, foot)
        .unwrap_or_else(|| Kit::build(world, |kit| kit.crate_box(side)));
    body(
        world,
        name,
        Collider::cuboid(side / 2.0, side / 2.0, side / 2.0),
        start,
        ticks,
    )
    .insert(Surface::named("wood"))
    .add_child(look)
    .id()
}

/// With a white band, so that its rolling shows.
pub fn ball(world: &mut World, radius: f32, colour: Vec3) -> Entity {
    Kit::build(world, |kit| {
        kit.blob((Finish::Gloss, colour), Vec3::ZERO, 12, |way| way * radius);
        kit.pole(
            (Finish::Gloss, Vec3::splat(0.8)),
            Vec3::NEG_Y * 0.12 * radius,
            Vec3::Y * 0.12 * radius,
            [1.02 * radius; 2],
        );
    })
}
