//! One mesh collider with a surface for each triangle. Each ball is labelled with what a ray finds under it.

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use bevy_sluice::prelude::*;
use sluice_examples::{Caption, Report, scenery::*};

use super::props::*;

const CELLS: UVec2 = uvec2(128, 72);
const SIZE: Vec2 = vec2(48.0, 27.0);

/// From left to right, below the snow line.
const STRIPES: [(&str, Finish, Vec3); 5] = [
    ("sand", Finish::Soil, vec3(0.72, 0.58, 0.34)),
    ("grass", Finish::Soil, vec3(0.14, 0.3, 0.06)),
    ("ice", Finish::Gloss, vec3(0.42, 0.68, 0.84)),
    ("stone", Finish::Rock, vec3(0.36, 0.35, 0.33)),
    ("mud", Finish::Soil, vec3(0.13, 0.08, 0.045)),
];
const SNOW: (&str, Finish, Vec3) = ("snow", Finish::Plaster, vec3(0.92, 0.94, 0.97));

const STRIPE_WIDTH: f32 = 3.6;
const RADIUS: f32 = 0.35;

/// On a ball.
#[derive(Component)]
struct Labelled(Entity);

pub fn plugin(app: &mut App) {
    app.add_systems(FixedUpdate, label.after(SluiceSystems::Physics));
}

fn height(place: Vec2) -> f32 {
    let hillside = 0.42 * (4.0 - place.y).max(0.0) * ease(4.0, 0.0, place.y);
    hillside
        + ease(-7.0, -13.0, place.y) * 2.5 * fractal(place * 0.25, 3)
        + 0.1 * fractal(place * 0.3, 2)
        + 0.1
}

fn kind(point: Vec3) -> (&'static str, Finish, Vec3) {
    let wander = 1.2 * (fractal(point.xz() * 0.3, 2) - 0.5);
    if point.y + wander > 5.4 {
        SNOW
    } else {
        STRIPES[(((point.x + wander) / STRIPE_WIDTH + 2.5) as usize).min(4)]
    }
}

pub fn build(world: &mut World) {
    Weather::DAY.with_sun(vec3(-0.6, 0.6, 0.4)).spawn(
        world,
        vec3(1.0, 7.5, 12.5),
        vec3(0.0, 2.2, -3.0),
    );
    let row = CELLS.x + 1;
    let point = |index: u32| {
        let place = (uvec2(index % row, index / row).as_vec2() / CELLS.as_vec2() - 0.5) * SIZE;
        place.extend(height(place)).xzy()
    };
    let points: Vec<Vec3> = (0..row * (CELLS.y + 1)).map(point).collect();
    let firsts = (0..CELLS.element_product()).map(|cell| cell / CELLS.x * row + cell % CELLS.x);
    let triangles: Vec<[u32; 3]> = firsts
        .flat_map(|first| {
            [
                [first, first + row, first + row + 1],
                [first, first + row + 1, first + 1],
            ]
        })
        .collect();
    let faces = || {
        triangles
            .iter()
            .map(|triangle| triangle.map(|corner| points[corner as usize]))
            .map(|corners| (corners, kind(corners.iter().sum::<Vec3>() / 3.0)))
    };

    let map: SurfaceMap = faces().map(|(_, (name, ..))| name).collect();
    let ground = Kit::build(world, |kit| {
        faces().for_each(|(corners, (_, finish, tint))| kit.face((finish, tint), &corners))
    });
    let collider =
        Collider::trimesh_with_flags(points, triangles, TriMeshFlags::FIX_INTERNAL_EDGES)
            .expect("the grid has triangles");
    world
        .entity_mut(ground)
        .insert((Name::new("terrain"), collider, map));

    for ((name, ..), stripe) in STRIPES.into_iter().zip(-2..) {
        let above =
            |x: f32, z: f32, lift: f32| Transform::from_xyz(x, height(vec2(x, z)) + lift, z);
        let x = stripe as f32 * STRIPE_WIDTH;
        let (look, start, caption) = (
            ball(world, RADIUS, vec3(0.7, 0.06, 0.03)),
            above(x - 0.6, -6.5, RADIUS + 0.06),
            world.spawn(Caption::at(Vec3::ZERO, "")).id(),
        );
        let ball = body(
            world,
            format!("ball on {name}"),
            Collider::ball(RADIUS),
            start,
            420,
        )
        .insert((Surface::named("rubber"), Labelled(caption)))
        .add_child(look)
        .id();
        let tilted = above(x + 0.6, -6.5, 0.4).with_rotation(Quat::from_rotation_x(0.4));
        let wooden = wooden_crate(world, format!("crate on {name}"), 0.7, tilted, 420);
        for (verb, entity) in [("rolled", ball), ("slid", wooden)] {
            Report::add(world, format!("{verb}_on_{name}"), move |world| {
                format!(
                    "{:.3}",
                    world
                        .get::<Transform>(entity)
                        .map_or(0.0, |now| now.translation.z + 6.5)
                )
            });
        }
    }
}

fn label(
    balls: Query<(&Labelled, &Transform)>,
    mut captions: Query<(&mut Caption, &mut Text)>,
    surfaces: SurfaceQuery,
) -> Result {
    for (&Labelled(caption), place) in &balls {
        let ground = surfaces.raycast(
            Ray3d::new(place.translation, Dir3::NEG_Y),
            2.0,
            QueryFilter::exclude_dynamic(),
        );
        let (mut caption, mut text) = captions.get_mut(caption)?;
        caption.0 = place.translation + vec3(0.0, -0.3, 0.9);
        text.set_if_neq(Text(
            ground
                .as_ref()
                .and_then(|ground| ground.name())
                .unwrap_or("air")
                .to_owned(),
        ));
    }
    Ok(())
}
