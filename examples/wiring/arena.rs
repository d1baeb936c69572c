//! A gate opens after five deaths. A click fells a fighter, and the one outside the ring does not count.

use std::f32::consts::TAU;

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use bevy_sluice::{prelude::*, wiring::Death};
use sluice_examples::{Report, scenery::*};

use super::{
    clicks::{Clicked, Script},
    props::*,
};

/// As `arena.circuit.ron` has them.
const RING: Vec3 = vec3(0.0, 0.0, 0.5);
const RADIUS: f32 = 3.0;

/// With the place where it stands at the start of a round.
#[derive(Component)]
struct Fighter(Transform);

pub fn plugin(app: &mut App) {
    app.add_observer(fell).add_systems(
        FixedUpdate,
        start_round
            .after(SluiceSystems::Logic)
            .before(SluiceSystems::Physics),
    );
}

pub fn build(world: &mut World) {
    let level = yard(
        world,
        "arena",
        "Click five fighters in the ring, and the button for another round",
        true,
    );
    Kit::build(world, |kit| {
        kit.pole(
            (Finish::Soil, vec3(0.7, 0.55, 0.33)),
            RING,
            // Any thinner, and a coarse rasteriser draws the huge floor over it.
            RING + Vec3::Y * 0.05,
            [RADIUS; 2],
        );
        for stone in 0..40 {
            let place = RING + Quat::from_rotation_y(TAU * stone as f32 / 40.0) * Vec3::X * RADIUS;
            kit.rock(place, vec3(0.2, 0.1, 0.2), Vec3::splat(0.5));
        }
    });
    let feet = [
        (-4.2, -0.6),
        (-2.1, 0.6),
        (-1.0, 1.9),
        (-0.3, -0.3),
        (1.3, 1.7),
        (2.1, 0.2),
    ]
    .map(|(x, z)| vec3(x, 0.0, z));
    for (number, foot) in feet.into_iter().enumerate() {
        let mut fighter = person(
            world,
            foot,
            Color::hsl(57.0 * number as f32, 0.7, 0.45)
                .to_linear()
                .to_vec3(),
        );
        let start = fighter.get().copied().unwrap_or_default();
        fighter.insert((
            Fighter(start),
            Velocity::zero(),
            Damping {
                linear_damping: 0.2,
                angular_damping: 1.0,
            },
        ));
    }
    world.insert_resource(Script(
        (0..)
            .zip(&feet[1..])
            .map(|(turn, foot)| (5 + 8 * turn, foot + Vec3::Y * 1.1))
            .collect(),
    ));
    button(
        world,
        level,
        "button",
        vec3(4.2, 0.0, 0.6),
        vec3(0.6, 0.03, 0.02),
    );
    for number in 1..=5 {
        lamp(
            world,
            level,
            &format!("lamp {number}"),
            vec3(0.9 * (number - 3) as f32, 3.85, WALL),
        );
    }

    // The file moves the gate within this mount, up into the wall.
    let mount = world
        .spawn((
            Transform::from_xyz(0.0, 0.0, WALL - 0.3),
            Visibility::default(),
            ChildOf(level),
        ))
        .id();
    let gate = Kit::named(world, mount, "gate", Vec3::ZERO, |kit| {
        for bar in -4..=4 {
            let x = bar as f32 * GATEWAY.x / 4.5;
            kit.pole(IRON, (x, 0.25, 0.0), (x, GATEWAY.y, 0.0), [0.04; 2]);
            kit.pole(IRON, (x, 0.0, 0.0), (x, 0.25, 0.0), [0.003, 0.06]);
        }
        for y in [0.5, 1.2, 1.9, 2.6] {
            kit.block(
                IRON,
                (-GATEWAY.x, y - 0.04, -0.05),
                (GATEWAY.x, y + 0.04, 0.05),
            );
        }
    });
    let bars = vec![(
        Vec3::Y * GATEWAY.y / 2.0,
        Quat::IDENTITY,
        Collider::cuboid(GATEWAY.x, GATEWAY.y / 2.0, 0.05),
    )];
    world
        .entity_mut(gate)
        .insert((RigidBody::KinematicPositionBased, Collider::compound(bars)));
    Report::add(world, "gate_height", move |world| {
        format!(
            "{:.2}",
            world
                .get::<Transform>(gate)
                .map_or(0.0, |gate| gate.translation.y)
        )
    });
}

fn fell(
    click: On<Clicked>,
    mut commands: Commands,
    mut fighters: Query<(&Transform, &mut RigidBody, &mut Velocity), With<Fighter>>,
) {
    if let Ok((place, mut body, mut velocity)) = fighters.get_mut(click.entity)
        && body.set_if_neq(RigidBody::Dynamic)
    {
        velocity.angular = vec3(-3.0, 0.0, 0.6 * place.translation.x);
        commands.trigger(Death::at(place.translation.with_y(0.0)));
    }
}

fn start_round(
    mut events: MessageReader<CircuitEvent>,
    mut fighters: Query<(&Fighter, &mut Transform, &mut RigidBody, &mut Velocity)>,
) {
    for _ in events.read().filter(|event| &*event.name == "new round") {
        for (Fighter(start), mut place, mut body, mut velocity) in &mut fighters {
            (*place, *body, *velocity) =
                (*start, RigidBody::KinematicPositionBased, Velocity::zero());
        }
    }
}
