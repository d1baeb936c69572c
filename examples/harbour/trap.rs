//! Wiring: the named entities that `harbour.circuit.ron` binds to, and their looks.

use bevy::{light::NotShadowCaster, prelude::*};
use bevy_rapier3d::prelude::*;
use bevy_sluice::{
    prelude::*,
    wiring::{Block, BlockGrid, Projectile},
};
use sluice_examples::{Report, scenery::*};

use crate::{QUAY, ramps::FOOT};

const IRON: (Finish, Vec3) = (Finish::Gloss, Vec3::splat(0.025));
const BLOCK: f32 = 0.9;

/// The middle of the gun port, which is block (0, 0, 0).
const PORT: Vec3 = vec3(0.5, QUAY + BLOCK / 2.0, -1.6);

#[derive(Resource, Default)]
struct ShotsFired(u32);

/// Shines as brightly as the light on its parent.
#[derive(Component)]
struct Flame;

pub fn plugin(app: &mut App) {
    app.init_resource::<ShotsFired>()
        .insert_resource(BlockGrid::new(PORT, BLOCK))
        .add_observer(dress_shot)
        .add_systems(Update, (show_blocks, show_flames));
}

pub fn build(world: &mut World) {
    let file = world.resource::<AssetServer>().load("harbour.circuit.ron");
    let trap = world.spawn((Name::new("trap"), CircuitSource(file))).id();

    // The sensor stands clear of the quay, or the quay itself would press it.
    let plate = Kit::build(world, |kit| {
        kit.block(
            (Finish::Gloss, vec3(0.7, 0.42, 0.08)),
            (-1.2, -0.2, -0.6),
            (1.2, -0.18, 0.6),
        )
    });
    let place = Transform::from_translation(FOOT + vec3(-1.5, 0.2, 0.0));
    world.entity_mut(plate).insert((
        Name::new("plate"),
        place,
        Collider::cuboid(1.2, 0.1, 0.6),
        Sensor,
        ChildOf(trap),
    ));

    let foot = vec3(1.0, QUAY, 0.6);
    Kit::build(world, |kit| kit.lamp(foot, 0.0));
    let light = PointLight {
        intensity: 250_000.0,
        range: 6.0,
        ..default()
    };
    let lamp = world
        .spawn((
            Name::new("lamp"),
            light,
            Transform::from_translation(foot + Vec3::Y * 2.78),
            ChildOf(trap),
        ))
        .id();
    let flame = Kit::build(world, |kit| {
        kit.pole(
            (Finish::Glow, vec3(14.0, 7.0, 2.0)),
            Vec3::Y * -0.22,
            Vec3::Y * 0.21,
            [0.11, 0.19],
        )
    });
    world
        .entity_mut(flame)
        .insert((Flame, NotShadowCaster, ChildOf(lamp)));

    let cannon = Kit::build(world, |kit| {
        kit.pole(IRON, (1.3, -0.1, 0.0), (0.0, 0.05, 0.0), [0.2, 0.13]);
        for z in [-0.3, 0.3] {
            kit.pole(
                (Finish::Planks, vec3(0.3, 0.1, 0.05)),
                (0.9, -0.2, z - 0.05),
                (0.9, -0.2, z + 0.05),
                [0.27; 2],
            );
        }
    });
    world.entity_mut(cannon).insert((
        Name::new("cannon"),
        Transform::from_translation(PORT + Vec3::X * 0.7),
        ChildOf(trap),
    ));

    for z in -1..=1 {
        let coat = if z == 0 {
            (Finish::Planks, vec3(0.45, 0.08, 0.05))
        } else {
            (Finish::Masonry, vec3(0.55, 0.5, 0.43))
        };
        let block = Kit::build(world, |kit| {
            kit.block(coat, Vec3::splat(-BLOCK / 2.0), Vec3::splat(BLOCK / 2.0))
        });
        world.entity_mut(block).insert((
            Block::solid(IVec3::Z * z),
            Transform::from_translation(PORT + Vec3::Z * z as f32 * BLOCK),
        ));
    }

    Report::add(world, "lamp_lumens", move |world| {
        world
            .get::<PointLight>(lamp)
            .map_or(0.0, |light| light.intensity)
    });
    Report::add(world, "shots_fired", |world| {
        world.resource::<ShotsFired>().0
    });
    Report::add(world, "open_blocks", |world| {
        world
            .query::<&Block>()
            .iter(world)
            .filter(|block| !block.solid)
            .count()
    });
}

fn dress_shot(
    fired: On<Add, Projectile>,
    mut commands: Commands,
    shots: Query<&Projectile>,
    mut count: ResMut<ShotsFired>,
    assets: Res<AssetServer>,
) -> Result {
    count.0 += 1;
    let ball = Sphere::new(shots.get(fired.entity)?.spec.size / 2.0);
    commands.entity(fired.entity).insert((
        Mesh3d(assets.add(ball.into())),
        MeshMaterial3d(assets.add(StandardMaterial::from(Color::BLACK))),
    ));
    Ok(())
}

fn show_blocks(mut blocks: Query<(&Block, &mut Visibility), Changed<Block>>) {
    for (block, mut visibility) in &mut blocks {
        *visibility = shown_if(block.solid);
    }
}

fn show_flames(
    mut flames: Query<(&ChildOf, &mut Visibility), With<Flame>>,
    lights: Query<&PointLight>,
) {
    for (lamp, mut visibility) in &mut flames {
        visibility.set_if_neq(shown_if(
            lights
                .get(lamp.parent())
                .is_ok_and(|light| light.intensity > 0.0),
        ));
    }
}

fn shown_if(is_shown: bool) -> Visibility {
    if is_shown {
        Visibility::Inherited
    } else {
        Visibility::Hidden
    }
}
