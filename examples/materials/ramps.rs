//! The same wooden crate on six surfaces of the library, each labelled with what the two combine to.

use bevy::prelude::*;
use bevy_sluice::prelude::*;
use sluice_examples::{Caption, Report, scenery::*};

use super::props::*;

const DEGREES: f32 = 33.0;
const LENGTH: f32 = 11.0;
const CRATE: f32 = 0.8;

const LANES: [(&str, Finish, Vec3); 6] = [
    ("ice", Finish::Gloss, vec3(0.5, 0.74, 0.88)),
    ("snow", Finish::Plaster, vec3(0.92, 0.94, 0.97)),
    ("steel", Finish::Gloss, vec3(0.26, 0.28, 0.31)),
    ("wet_grass", Finish::Soil, vec3(0.13, 0.3, 0.06)),
    ("carpet", Finish::Cloth, vec3(0.42, 0.06, 0.06)),
    ("rubber", Finish::Plaster, vec3(0.04, 0.04, 0.045)),
];

/// On a lane's caption.
#[derive(Component)]
struct Describes {
    name: &'static str,
    colliders: [Entity; 2],
}

pub fn plugin(app: &mut App) {
    app.add_systems(Update, describe);
}

pub fn build(world: &mut World) {
    Weather::DAY.with_sun(vec3(-0.5, 0.7, 0.55)).spawn(
        world,
        vec3(1.6, 5.0, 10.0),
        vec3(0.0, 2.0, -3.0),
    );
    floor(world);
    // Its origin is the ramps' foot, and its -Z leads up them.
    let slope = Transform::from_rotation(Quat::from_rotation_x(DEGREES.to_radians()));
    for ((name, finish, tint), place) in LANES.into_iter().zip(0..) {
        let x = 2.1 * (place as f32 - 2.5);
        let lane = slab(
            world,
            (finish, tint),
            vec3(1.7, 0.2, LENGTH),
            slope * Transform::from_xyz(x, -0.1, -LENGTH / 2.0),
        )
        .insert(Surface::named(name))
        .id();
        let top = slope * vec3(x, -0.2, 0.3 - LENGTH);
        Kit::build(world, |kit| {
            kit.pole(
                (Finish::Planks, vec3(0.4, 0.3, 0.2)),
                top.with_y(0.0),
                top,
                [0.12; 2],
            )
        });
        let start = slope * Transform::from_xyz(x, CRATE / 2.0, 0.7 - LENGTH);
        let body = wooden_crate(world, format!("crate on {name}"), CRATE, start, 300);
        world.spawn((
            Caption::at(vec3(x, 0.0, 1.3), name),
            Describes {
                name,
                colliders: [lane, body],
            },
        ));
        Report::add(world, format!("slid_on_{name}"), move |world| {
            format!(
                "{:.3}",
                world
                    .get::<Transform>(body)
                    .map_or(0.0, |now| now.translation.distance(start.translation))
            )
        });
    }
}

fn describe(mut captions: Query<(&Describes, &mut Text)>, surfaces: SurfaceQuery) {
    for (
        Describes {
            name,
            colliders: [lane, body],
        },
        mut text,
    ) in &mut captions
    {
        if let Some(combined) = surfaces.between(*lane, *body, Vec3::ZERO) {
            text.set_if_neq(Text(format!(
                "{name}\nslides {:.2}\nholds {:.2}",
                combined.friction, combined.static_friction
            )));
        }
    }
}
