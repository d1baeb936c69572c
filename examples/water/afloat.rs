//! Cargo adrift by the pier, seen from over, under and in the surface. Nothing here but Rapier bodies with a density.

use bevy::{math::Vec3Swizzles, prelude::*};
use bevy_rapier3d::prelude::*;
use bevy_sluice::prelude::*;
use sluice_examples::{Report, launch, scenery::*};

use super::coast::{cove, height, solid_ground};

/// Off the end of the pier, in about three metres of water.
const SPOT: Vec3 = vec3(20.0, 0.0, -46.0);

/// Rises from where it is let go, and starts over at the surface.
#[derive(Component)]
struct Bubble(Vec3);

pub fn plugin(app: &mut App) {
    app.add_systems(FixedUpdate, rise.before(SluiceSystems::Sense));
}

/// Water clear enough to dive in.
pub fn clear_the_water(world: &mut World) {
    let mut lagoon = WaterKind::Ocean.profile();
    (lagoon.extinction, lagoon.colour) = (vec3(0.33, 0.085, 0.075), vec3(0.002, 0.026, 0.042));
    let profile = world.add_asset(lagoon);
    for mut sea in world.query::<&mut WaterBody>().iter_mut(world) {
        sea.profile = Some(profile.clone());
    }
}

fn cast(
    world: &mut World,
    place: Vec3,
    turn: Vec3,
    collider: Collider,
    density: f32,
    build: impl FnOnce(&mut Kit),
) {
    let look = Kit::build(world, build);
    let pose =
        Transform::from_translation(SPOT + place).with_rotation(Quat::from_scaled_axis(turn));
    world.entity_mut(look).insert((
        RigidBody::Dynamic,
        collider,
        ColliderMassProperties::Density(density),
        pose,
    ));
}

fn flotsam(world: &mut World, wind: f32, last_crate_from: f32) {
    cove(world, WaterWind::new(wind, 70.0), false);
    solid_ground(world, SPOT, 100.0);

    for (place, side, density) in [
        (vec3(-2.6, 0.2, 1.2), 0.9, 420.0),
        (vec3(1.9, 0.1, -2.4), 0.8, 800.0),
        (vec3(-0.4, last_crate_from, 0.6), 0.7, 400.0),
        (vec3(2.4, -1.5, 0.4), 0.8, 1600.0),
    ] {
        let half = side / 2.0;
        cast(
            world,
            place,
            vec3(0.1, 7.0 * side, 0.1),
            Collider::cuboid(half, half, half),
            density,
            |kit| kit.crate_box(side),
        );
    }
    for (place, density) in [(vec3(1.3, 0.1, 2.3), 520.0), (vec3(-3.9, 0.1, -1.9), 680.0)] {
        cast(
            world,
            place,
            vec3(1.4, place.x, 0.3),
            Collider::cylinder(0.45, 0.32),
            density,
            |kit| kit.barrel(Vec3::NEG_Y * 0.45),
        );
    }
    cast(
        world,
        vec3(-1.3, 0.2, 3.2),
        Vec3::X,
        Collider::ball(0.25),
        330.0,
        |kit| {
            kit.blob(
                (Finish::Gloss, vec3(0.9, 0.16, 0.02)),
                Vec3::ZERO,
                12,
                |way| way * 0.25,
            )
        },
    );
    cast(
        world,
        vec3(-1.0, 0.0, -2.6),
        Vec3::Y * 0.4,
        Collider::capsule_x(1.3, 0.17),
        550.0,
        |kit| {
            kit.pole(
                (Finish::Planks, vec3(0.3, 0.19, 0.1)),
                Vec3::X * -1.4,
                Vec3::X * 1.4,
                [0.18, 0.16],
            )
        },
    );
    Kit::build(world, |kit| {
        let area = Rect::from_center_size(SPOT.xz(), Vec2::splat(30.0));
        kit.scatter(area, 70, height, [-9.0, -1.0], |kit, foot, size| {
            kit.rock(
                foot,
                vec3(1.0, 0.7, 0.9) * (0.12 + 0.7 * size * size * size),
                vec3(0.36, 0.33, 0.27),
            )
        });
    });

    let further = if world.resource::<sluice_examples::Flags>().model.is_some() {
        vec3(-2.0, 0.0, -22.0)
    } else {
        Vec3::ZERO
    };
    let pose = Transform::from_translation(SPOT + vec3(-0.5, 0.0, -5.8) + further)
        .with_rotation(Quat::from_rotation_y(0.25));
    launch(world, pose, 0.34, |kit| kit.launch(vec3(0.7, 0.68, 0.6)));
    for (name, is_sunk) in [("afloat", false), ("sunk", true)] {
        Report::add(world, name, move |world| {
            world
                .query::<&Immersion>()
                .iter(world)
                .filter(|body| (body.share == 1.0) == is_sunk)
                .count()
        });
    }
}

pub fn floating(world: &mut World) {
    Weather::DAY.with_sun(vec3(-0.6, 0.7, 0.1)).spawn(
        world,
        SPOT + vec3(-1.5, 3.4, 8.5),
        SPOT + vec3(0.0, 0.0, -0.5),
    );
    flotsam(world, 2.0, 2.0);
}

pub fn underwater(world: &mut World) {
    Weather::DAY.with_sun(vec3(0.25, 0.75, -0.6)).spawn(
        world,
        SPOT + vec3(-2.5, -1.7, 3.6),
        SPOT + vec3(1.0, -0.3, -2.0),
    );
    widen(world, 85.0);
    flotsam(world, 3.0, 0.3);
    clear_the_water(world);

    let film = StandardMaterial {
        base_color: Color::srgba(0.55, 0.95, 1.0, 0.45),
        perceptual_roughness: 0.15,
        alpha_mode: AlphaMode::Blend,
        ..default()
    };
    let look = (
        Mesh3d(world.add_asset(Sphere::new(1.0))),
        MeshMaterial3d::<StandardMaterial>(world.add_asset(film)),
    );
    for index in 0..40 {
        let [x, y, z, size] = [0, 1, 2, 3].map(|axis| random(index, axis));
        let vent = SPOT + vec3(-0.2 + 0.35 * x, -3.0, 2.2 + 0.35 * z);
        let pose = Transform::from_translation(vent + Vec3::Y * 2.9 * y)
            .with_scale(vec3(1.0, 0.75, 1.0) * (0.008 + 0.03 * size * size));
        world.spawn((
            Bubble(vent),
            look.clone(),
            pose,
            bevy::light::NotShadowCaster,
        ));
    }
}

pub fn waterline(world: &mut World) {
    let eye = SPOT + vec3(-2.2, 0.0, 6.2);
    Weather::DAY
        .with_sun(vec3(-0.5, 0.75, 0.3))
        .spawn(world, eye, eye + vec3(0.35, -0.02, -1.0));
    widen(world, 65.0);
    flotsam(world, 2.2, 0.3);
    clear_the_water(world);
    for (mut pose, mut lens) in world
        .query::<(&mut Transform, &mut Projection)>()
        .iter_mut(world)
    {
        pose.rotate_local_z(0.2);
        pose.translation.y += 0.05;
        // A dome port, which is how such pictures are taken.
        if let Projection::Perspective(lens) = &mut *lens {
            lens.near = 0.5;
        }
    }
}

fn widen(world: &mut World, degrees: f32) {
    for mut lens in world.query::<&mut Projection>().iter_mut(world) {
        if let Projection::Perspective(lens) = &mut *lens {
            lens.fov = degrees.to_radians();
        }
    }
}

fn rise(mut bubbles: Query<(&Bubble, &mut Transform)>, water: WaterQuery, time: Res<Time>) {
    for (&Bubble(vent), mut pose) in &mut bubbles {
        let (risen, speed) = (pose.translation.y - vent.y, 0.25 + 8.0 * pose.scale.x);
        pose.translation += vec3(
            0.1 * ops::sin(7.0 * risen),
            speed,
            0.1 * ops::cos(5.0 * risen),
        ) * time.delta_secs();
        if risen > 1.0 && water.immersion(pose.translation) == 0.0 {
            pose.translation = vent;
        }
    }
}
