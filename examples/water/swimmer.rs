//! One swimmer doing laps, and one treading water. Their transforms stay at the mean level.

use bevy::{math::Vec3Swizzles, prelude::*};
use bevy_sluice::{core::tick_rate, prelude::*};
use sluice_examples::{Mooring, moor, scenery::*};

use super::coast::cove;

const CENTRE: Vec3 = vec3(6.0, 0.0, -47.0);
const LAP_RADIUS: f32 = 5.0;
const SPEED: f32 = 1.3;
const SKIN: (Finish, Vec3) = (Finish::Gloss, vec3(0.62, 0.33, 0.2));

#[derive(Component)]
struct Laps;

#[derive(Component)]
struct Arms;

pub fn plugin(app: &mut App) {
    app.add_systems(FixedUpdate, swim.before(SluiceSystems::Sense));
}

pub fn build(world: &mut World) {
    Weather::DAY.with_sun(vec3(-0.5, 0.7, -0.2)).spawn(
        world,
        CENTRE + vec3(0.5, 3.2, 11.5),
        CENTRE + Vec3::Z * 2.5,
    );
    cove(world, WaterWind::new(2.6, 80.0), false);
    moor(
        world,
        Mooring {
            place: CENTRE + vec3(-4.5, 0.0, -3.0),
            heading: 0.5,
            length: 4.0,
        },
        |kit| kit.rowing_boat(vec3(0.75, 0.72, 0.62)),
    );

    let limb = |kit: &mut Kit, from: Vec3, to: Vec3| kit.pole(SKIN, from, to, [0.07, 0.04]);
    let head = |kit: &mut Kit, place: Vec3, cap: Vec3| {
        kit.blob(SKIN, place, 8, |way| way * 0.11);
        kit.blob(
            (Finish::Gloss, cap),
            place + vec3(0.0, 0.03, 0.015),
            8,
            |way| way * 0.11,
        );
    };
    let lapper = Kit::build(world, |kit| {
        head(kit, vec3(0.0, 0.06, -0.35), vec3(0.8, 0.04, 0.03));
        kit.blob(SKIN, vec3(0.0, -0.06, 0.08), 8, |way| {
            way * vec3(0.22, 0.12, 0.38)
        });
        kit.blob(
            (Finish::Gloss, vec3(0.02, 0.03, 0.2)),
            vec3(0.0, -0.11, 0.45),
            8,
            |way| way * vec3(0.19, 0.12, 0.2),
        );
        [-1.0, 1.0].into_iter().for_each(|side| {
            limb(
                kit,
                vec3(0.09 * side, -0.12, 0.5),
                vec3(0.12 * side, -0.16 + 0.1 * side, 1.35),
            )
        });
    });
    let arms = Kit::build(world, |kit| {
        [-1.0, 1.0]
            .into_iter()
            .for_each(|side| limb(kit, Vec3::X * 0.2 * side, vec3(0.34, 0.0, 0.6) * side))
    });
    world
        .entity_mut(arms)
        .insert((Arms, Transform::from_xyz(0.0, -0.04, -0.17)));
    world
        .entity_mut(lapper)
        .insert((Name::new("lapper"), Swimmer::default(), Laps))
        .add_child(arms);

    let treader = Kit::build(world, |kit| {
        head(kit, Vec3::Y * 0.17, vec3(0.85, 0.65, 0.03));
        kit.blob(SKIN, Vec3::Y * -0.3, 8, |way| way * vec3(0.22, 0.36, 0.13));
        for side in [-1.0, 1.0] {
            limb(
                kit,
                vec3(0.17 * side, -0.06, 0.0),
                vec3(0.75 * side, -0.13, -0.2),
            );
            limb(
                kit,
                vec3(0.09 * side, -0.55, 0.0),
                vec3(0.25 * side, -1.4, 0.2 * side),
            );
        }
    });
    let place = Transform::from_translation(CENTRE + vec3(2.6, 0.0, 2.2))
        .with_rotation(Quat::from_rotation_y(2.6));
    world.entity_mut(treader).insert((
        Name::new("treader"),
        Swimmer::default().with_radius(0.25),
        place,
    ));
}

fn swim(
    mut lapper: Single<&mut Transform, With<Laps>>,
    mut arms: Single<&mut Transform, (With<Arms>, Without<Laps>)>,
    tick: Res<SluiceTick>,
    time: Res<Time<Fixed>>,
) {
    let seconds = (tick.0 as f64 / tick_rate(&time)) as f32;
    let outward = Vec2::from_angle(1.15 + seconds * SPEED / LAP_RADIUS);
    **lapper = Transform::from_translation(CENTRE + (outward * LAP_RADIUS).extend(0.0).xzy())
        .looking_to(outward.perp().extend(0.0).xzy(), Vec3::Y);
    arms.rotation = Quat::from_rotation_x(-3.5 * seconds);
}
