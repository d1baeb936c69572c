//! A plate, darts and a lamp. The walker goes where the floor is clicked.

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use bevy_sluice::{
    prelude::*,
    wiring::{Projectile, ProjectileHit},
};
use sluice_examples::{Report, scenery::*};

use super::{
    clicks::{Clicked, Script},
    props::*,
};

const PLATE: Vec3 = vec3(1.2, 0.0, -0.2);

/// Metres per second.
const PACE: f32 = 2.6;

/// With where it is going.
#[derive(Component)]
struct Walker(Vec3);

#[derive(Resource, Default)]
struct Hits(u32);

pub fn plugin(app: &mut App) {
    app.init_resource::<Hits>()
        .add_observer(send_walker)
        .add_systems(
            FixedUpdate,
            (
                walk.before(SluiceSystems::Sense),
                count_hits.after(SluiceSystems::Physics),
            ),
        );
}

pub fn build(world: &mut World) {
    let level = yard(world, "trap", "Click the floor to walk", false);
    let start = vec3(-0.6, 0.0, 2.2);
    person(world, start, vec3(0.75, 0.25, 0.04)).insert(Walker(start));
    world.insert_resource(Script(vec![(5, PLATE)]));

    // The sensor stands clear of the floor, or the floor itself would press it, and under the darts.
    let plate = Kit::named(world, level, "plate", PLATE + Vec3::Y * 0.2, |kit| {
        kit.block(IRON, (-0.9, -0.2, -0.9), (0.9, -0.19, 0.9))
    });
    world
        .entity_mut(plate)
        .insert((Collider::cuboid(0.6, 0.05, 0.6), Sensor));
    // The file moves the slab within this mount.
    let mount = world
        .spawn((
            Transform::from_translation(PLATE),
            Visibility::default(),
            ChildOf(level),
        ))
        .id();
    Kit::named(world, mount, "slab", Vec3::ZERO, |kit| {
        kit.block(
            (Finish::Rock, vec3(0.75, 0.55, 0.3)),
            (-0.8, 0.0, -0.8),
            (0.8, 0.08, 0.8),
        )
    });

    Kit::build(world, |kit| {
        kit.block(
            (Finish::Rock, vec3(0.3, 0.28, 0.26)),
            (-5.5, 0.0, PLATE.z - 0.5),
            (-4.6, 2.2, PLATE.z + 0.5),
        )
    });
    for (name, height) in [("high", 1.7), ("middle", 1.3), ("low", 0.9)] {
        let place = vec3(-4.3, height, PLATE.z);
        let muzzle = Kit::named(world, level, name, place, |kit| {
            kit.pole(IRON, Vec3::Z * 0.3, Vec3::ZERO, [0.13, 0.08])
        });
        world
            .entity_mut(muzzle)
            .insert(Transform::from_translation(place).looking_to(Vec3::X, Vec3::Y));
    }
    lamp(world, level, "lamp", vec3(PLATE.x + 1.6, 2.9, WALL));

    world.add_observer(|fired: On<Add, Projectile>, mut commands: Commands| {
        let shot = fired.entity;
        commands.queue(move |world: &mut World| dress_dart(world, shot));
    });
    Report::add(world, "darts_that_hit", |world| world.resource::<Hits>().0);
}

/// The ball that flies is its point.
fn dress_dart(world: &mut World, shot: Entity) {
    let look = Kit::build(world, |kit| {
        kit.pole(
            (Finish::Gloss, Vec3::splat(0.7)),
            Vec3::Z * 0.1,
            Vec3::Z * -0.05,
            [0.035, 0.002],
        );
        kit.pole(
            (Finish::Plaster, vec3(0.8, 0.65, 0.4)),
            Vec3::Z * 0.1,
            Vec3::Z * 0.45,
            [0.015; 2],
        );
        kit.pole(
            (Finish::Cloth, vec3(0.8, 0.03, 0.02)),
            Vec3::Z * 0.33,
            Vec3::Z * 0.5,
            [0.015, 0.06],
        );
    });
    let body = (Visibility::default(), LockedAxes::ROTATION_LOCKED);
    world.entity_mut(shot).insert(body).add_child(look);
}

fn send_walker(
    click: On<Clicked>,
    floors: Query<(), With<Floor>>,
    mut walker: Single<&mut Walker>,
) {
    if floors.contains(click.entity) {
        walker.0 = click
            .point
            .clamp(vec3(-3.8, 0.0, WALL + 0.4), vec3(5.1, 0.0, 6.0));
    }
}

fn walk(walker: Single<(&Walker, &mut Transform)>, time: Res<Time>) {
    let (Walker(goal), mut place) = walker.into_inner();
    place.translation = place
        .translation
        .move_towards(goal.with_y(place.translation.y), PACE * time.delta_secs());
}

fn count_hits(
    mut hits: MessageReader<ProjectileHit>,
    walker: Single<Entity, With<Walker>>,
    mut count: ResMut<Hits>,
) {
    count.0 += hits.read().filter(|hit| hit.collider == *walker).count() as u32;
}
