//! Belts that stand still and carry all the same: crates along, up and off, and a character who rides.

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use bevy_sluice::prelude::*;
use sluice_examples::{Caption, Report, scenery::*};

use super::props::*;

const WIDTH: f32 = 1.3;
const SLAT_SPACING: f32 = 0.4;
const RERUN_TICKS: u64 = 600;

/// A stripe that is drawn moving with its parent's surface.
#[derive(Component)]
struct Slat {
    start: f32,
    length: f32,
    speed: f32,
}

#[derive(Resource, Default)]
struct Landings(u32);

pub fn plugin(app: &mut App) {
    app.init_resource::<Landings>().add_systems(
        FixedUpdate,
        (move_slats, count_landings).after(SluiceSystems::Physics),
    );
}

/// From one end of its top to the other.
fn belt(world: &mut World, from: Vec3, to: Vec3, speed: f32) {
    let (length, turn) = (
        from.distance(to),
        Quat::from_rotation_arc(Vec3::X, (to - from).normalize()),
    );
    let place =
        Transform::from_translation(from.midpoint(to) - turn * Vec3::Y * 0.1).with_rotation(turn);
    let belt = slab(
        world,
        (Finish::Plaster, Vec3::splat(0.035)),
        vec3(length, 0.2, WIDTH),
        place,
    )
    .insert((Surface::named("belt"), SurfaceVelocity(Vec3::X * speed)))
    .id();
    let steel = (Finish::Gloss, vec3(0.75, 0.42, 0.03));
    Kit::build(world, |kit| {
        for side in [-1.0, 1.0].map(|side| Vec3::Z * side * (WIDTH / 2.0 + 0.04)) {
            kit.within(place, |kit| {
                kit.block(
                    steel,
                    side - vec3(length / 2.0, 0.14, 0.04),
                    side + vec3(length / 2.0, 0.11, 0.04),
                )
            });
            for top in [0.08, 0.5, 0.92].map(|share| from.lerp(to, share) + side - Vec3::Y * 0.15) {
                kit.pole(steel, top.with_y(0.0), top, [0.05; 2]);
            }
        }
    });
    for number in 0..(length / SLAT_SPACING) as u32 {
        let slat = Kit::build(world, |kit| {
            kit.block(
                (Finish::Plaster, Vec3::splat(0.16)),
                [-0.03, 0.1, -WIDTH / 2.0],
                [0.03, 0.104, WIDTH / 2.0],
            )
        });
        world.entity_mut(slat).insert((
            Slat {
                start: number as f32 * SLAT_SPACING,
                length,
                speed,
            },
            ChildOf(belt),
        ));
    }
    world.spawn(Caption::at(
        from.midpoint(to) + vec3(0.0, -0.45, WIDTH / 2.0),
        format!("{speed} m/s"),
    ));
}

pub fn build(world: &mut World) {
    Weather::DAY.with_sun(vec3(-0.45, 0.7, 0.55)).spawn(
        world,
        vec3(1.5, 4.2, 9.6),
        vec3(0.2, 1.1, 0.0),
    );
    floor(world);
    belt(world, vec3(-7.0, 0.9, -1.5), vec3(-1.5, 0.9, -1.5), 1.2);
    belt(world, vec3(-1.5, 0.88, -1.5), vec3(4.5, 2.4, -1.5), 1.5);
    belt(world, vec3(-4.5, 0.5, 2.4), vec3(4.5, 0.5, 2.4), 0.8);
    let places = [
        vec2(-6.4, 0.9),
        vec2(-4.6, 0.9),
        vec2(-2.8, 0.9),
        vec2(-0.6, 1.11),
        vec2(1.3, 1.59),
        vec2(3.3, 2.1),
    ];
    let crates = places.map(|place| {
        let lean = Quat::from_rotation_z(if place.x > -1.5 { 0.248 } else { 0.0 });
        let start = Transform::from_translation(place.extend(-1.5) + lean * Vec3::Y * 0.36)
            .with_rotation(lean);
        let wooden = wooden_crate(
            world,
            format!("crate from {}", place.x),
            0.7,
            start,
            RERUN_TICKS,
        );
        world
            .entity_mut(wooden)
            .insert(ReportsImpacts::above(3.0))
            .id()
    });

    let figure = Kit::build(world, |kit| kit.figure(vec3(0.75, 0.25, 0.04)));
    let start = Transform::from_xyz(-3.9, 1.42, 2.4);
    let rider = body(
        world,
        "rider".to_owned(),
        Collider::capsule_y(0.6, 0.3),
        start,
        RERUN_TICKS,
    )
    .insert((
        RigidBody::KinematicPositionBased,
        KinematicCharacterController::default(),
    ))
    .add_child(figure)
    .id();

    Report::add(world, "crate_speed", move |world| {
        format!(
            "{:.3}",
            world
                .get::<Velocity>(crates[0])
                .map_or(0.0, |velocity| velocity.linear.length())
        )
    });
    Report::add(world, "rider_moved", move |world| {
        format!(
            "{:.3}",
            world
                .get::<Transform>(rider)
                .map_or(0.0, |now| now.translation.x - start.translation.x)
        )
    });
    Report::add(world, "landings", |world| world.resource::<Landings>().0);
}

fn move_slats(mut slats: Query<(&Slat, &mut Transform)>, tick: Res<SluiceTick>) {
    for (slat, mut transform) in &mut slats {
        let travelled =
            (tick.0 as f64 / 60.0 * f64::from(slat.speed) % f64::from(SLAT_SPACING)) as f32;
        transform.translation.x = slat.start + travelled - slat.length / 2.0;
    }
}

fn count_landings(mut impacts: MessageReader<Impact>, mut landings: ResMut<Landings>) {
    landings.0 += impacts
        .read()
        .filter(|impact| {
            impact.surfaces[1]
                .as_ref()
                .is_some_and(|ground| ground.has_tag("stone"))
        })
        .count() as u32;
}
