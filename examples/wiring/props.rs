//! What the scenes share: a yard, and levers, buttons and lamps under the names that the circuit files use.

use bevy::{light::NotShadowCaster, prelude::*};
use bevy_rapier3d::prelude::*;
use bevy_sluice::prelude::*;
use sluice_examples::{Caption, Report, load_model, scenery::*};

pub const STONE: (Finish, Vec3) = (Finish::Masonry, vec3(0.42, 0.36, 0.29));
pub const IRON: (Finish, Vec3) = (Finish::Gloss, Vec3::splat(0.03));

/// The face of the back wall.
pub const WALL: f32 = -3.0;

/// Half the width of a gateway in it, and its height.
pub const GATEWAY: Vec2 = vec2(1.5, 3.0);

const LUMENS: f32 = 40_000.0;

#[derive(Component)]
pub struct Floor;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, light_bulbs);
    Report::add(app.world_mut(), "lamps_lit", |world| {
        world
            .query::<&PointLight>()
            .iter(world)
            .filter(|light| light.intensity > 0.0)
            .count()
    });
}

/// Returns the entity with the scene's circuit, under which its elements go.
pub fn yard(world: &mut World, scene: &str, hint: &str, has_gateway: bool) -> Entity {
    Weather::SUNSET.with_sun(vec3(0.22, 0.3, 0.9)).spawn(
        world,
        vec3(0.6, 3.9, 8.4),
        vec3(0.0, 1.35, -1.0),
    );
    let floor = solid(
        world,
        (Finish::Masonry, vec3(0.36, 0.34, 0.31)),
        vec3(-300.0, -1.0, -300.0),
        vec3(300.0, 0.0, 300.0),
    );
    world.entity_mut(floor).insert(Floor);
    let gap = if has_gateway { GATEWAY.x } else { 0.0 };
    for side in [-1.0, 1.0] {
        solid(
            world,
            STONE,
            vec3(side * gap, 0.0, WALL - 1.0),
            vec3(side * 6.5, 4.4, WALL),
        );
        solid(
            world,
            STONE,
            vec3(side * 5.5, 0.0, WALL),
            vec3(side * 6.5, 2.4, 9.0),
        );
    }
    if has_gateway {
        solid(
            world,
            STONE,
            vec3(-gap, GATEWAY.y, WALL - 1.0),
            vec3(gap, 4.4, WALL),
        );
    }
    Kit::build(world, |kit| {
        for x in (-4..=4).map(|merlon| 1.5 * merlon as f32) {
            kit.block(STONE, (x - 0.45, 4.4, WALL - 0.5), (x + 0.45, 4.95, WALL));
        }
        for (x, z) in [(-11.0, -9.0), (-7.0, -16.0), (8.0, -14.0), (12.0, -8.0)] {
            kit.pine(vec3(x, 0.0, z), 9.0);
        }
        kit.barrel(vec3(-4.9, 0.0, -2.4));
    });
    world.spawn(Caption::at(
        vec3(0.25, 0.0, 3.0),
        format!("{hint}\nO wires   P pause   N step   F5 save   F9 load   G graph"),
    ));
    let file = world
        .resource::<AssetServer>()
        .load(format!("{scene}.circuit.ron"));
    world
        .spawn((Name::new(scene.to_owned()), CircuitSource(file)))
        .id()
}

fn solid(world: &mut World, coat: (Finish, Vec3), from: Vec3, to: Vec3) -> Entity {
    Kit::build(world, |kit| kit.block(coat, from, to));
    let half = (to - from).abs() / 2.0;
    world
        .spawn((
            Collider::cuboid(half.x, half.y, half.z),
            Transform::from_translation(from.midpoint(to)),
        ))
        .id()
}

/// Returns a place to click.
pub fn clickable_lever(world: &mut World, level: Entity, name: &str, foot: Vec3) -> Vec3 {
    lever(world, level, name, foot);
    foot + LEVER_PIVOT
}

/// Returns a place to click.
pub fn button(world: &mut World, level: Entity, name: &str, foot: Vec3, colour: Vec3) -> Vec3 {
    let top = foot + Vec3::Y * 0.8;
    let button = Kit::named(world, level, name, top, |kit| {
        kit.block(STONE, (-0.24, -0.8, -0.24), (0.24, -0.04, 0.24));
        kit.pole(IRON, Vec3::Y * -0.04, Vec3::ZERO, [0.21; 2]);
        kit.blob((Finish::Gloss, colour), Vec3::ZERO, 8, |way| {
            way * vec3(0.17, 0.1, 0.17)
        });
    });
    world.entity_mut(button).insert(Collider::ball(0.35));
    top
}

/// For `parts/lamp.circuit.ron`, on the back wall.
pub fn lamp(world: &mut World, parent: Entity, name: &str, place: Vec3) {
    let bracket = Kit::named(world, parent, name, place + Vec3::Z * 0.45, |kit| {
        kit.pole(IRON, (0.0, -0.55, -0.45), (0.0, -0.24, 0.0), [0.03; 2]);
        kit.pole(IRON, Vec3::Y * -0.28, Vec3::Y * -0.15, [0.05, 0.15]);
        kit.pole(IRON, Vec3::Y * 0.15, Vec3::Y * 0.3, [0.2, 0.02]);
    });
    let glass = StandardMaterial {
        base_color: Color::srgb(0.2, 0.2, 0.22),
        perceptual_roughness: 0.2,
        ..default()
    };
    let look = (
        Mesh3d(world.add_asset(Sphere::new(0.19))),
        MeshMaterial3d::<StandardMaterial>(world.add_asset(glass)),
        NotShadowCaster,
    );
    world
        .spawn((
            Name::new("bulb"),
            PointLight {
                intensity: LUMENS,
                ..default()
            },
            ChildOf(bracket),
        ))
        .with_child(look);
}

/// A kinematic person, whom `--model` replaces in looks.
pub fn person(world: &mut World, foot: Vec3, shirt: Vec3) -> EntityWorldMut<'_> {
    let look = load_model(world, 1.8, Vec3::NEG_Y * 0.9)
        .unwrap_or_else(|| Kit::build(world, |kit| kit.figure(shirt)));
    let place = Transform::from_translation(foot + Vec3::Y * 0.9);
    let mut person = world.spawn((
        RigidBody::KinematicPositionBased,
        Collider::capsule_y(0.62, 0.28),
        place,
        Visibility::default(),
    ));
    person.add_child(look);
    person
}

/// The glass glows as the circuit sets the light in it.
fn light_bulbs(
    bulbs: Query<(&PointLight, &Children), Changed<PointLight>>,
    glasses: Query<&MeshMaterial3d<StandardMaterial>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    for (light, children) in &bulbs {
        if let Some(mut glass) = glasses
            .iter_many(children)
            .next()
            .and_then(|glass| materials.get_mut(glass))
        {
            glass.emissive = light.color.to_linear() * 3.0 * light.intensity / LUMENS;
        }
    }
}
