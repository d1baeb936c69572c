//! Five liquids thrown at a wall. They run down it, and drip from its foot and its shelf onto the floor.

use bevy::prelude::*;
use bevy_sluice::{prelude::*, wetmap::Stamp};
use sluice_examples::scenery::*;

use super::{SLIME, light};

#[derive(Component)]
struct Wall;

pub fn plugin(app: &mut App) {
    app.add_systems(FixedUpdate, throw.before(SluiceSystems::Surfaces));
}

pub fn build(world: &mut World) {
    light(
        world,
        Weather::DAY.with_sun(vec3(-0.5, 0.3, 0.8)),
        vec3(1.0, 1.35, 3.1),
        vec3(0.1, 1.02, 0.0),
    );
    let wall = Kit::build(world, |kit| {
        kit.block(
            (Finish::Plaster, vec3(0.66, 0.63, 0.56)),
            [-4.2, 0.42, -0.3],
            [3.0, 2.9, 0.0],
        );
        kit.block(
            (Finish::Masonry, vec3(0.5, 0.47, 0.43)),
            [-4.2, 0.0, -0.3],
            [3.0, 0.42, -0.03],
        );
        kit.block(
            (Finish::Planks, vec3(0.5, 0.36, 0.22)),
            [1.05, 1.0, 0.0],
            [1.95, 1.05, 0.26],
        );
        kit.face(
            (Finish::Plaster, vec3(0.52, 0.5, 0.47)),
            &[
                vec3(-4.2, 0.0, -0.03),
                vec3(-4.2, 0.0, 3.5),
                vec3(3.0, 0.0, 3.5),
                vec3(3.0, 0.0, -0.03),
            ],
        );
    });
    world.entity_mut(wall).insert((
        Name::new("wall"),
        Wall,
        WetCanvas::from_density(180.0),
        CatchesDrips,
    ));
}

fn throw(mut canvas: Single<&mut WetCanvas, With<Wall>>, tick: Res<SluiceTick>) {
    let splash = |x: f32, y: f32, velocity: Vec3, radius: f32| {
        Paint::spatter(
            vec3(x, y, 0.0) - velocity.normalize() * 0.8,
            velocity,
            radius,
        )
    };
    canvas.paint(match tick.0 {
        0 => splash(-0.15, 1.62, vec3(0.0, 0.0, -12.0), 0.17),
        4 => splash(-1.25, 1.7, vec3(1.0, -1.0, -7.0), 0.13).with_liquid(Liquid::PAINT),
        8 => splash(0.55, 1.95, vec3(9.0, 1.5, -3.5), 0.055),
        12 => splash(-2.05, 1.3, vec3(0.0, -1.0, -5.0), 0.13).with_liquid(Liquid::OIL),
        16 => splash(1.45, 1.62, vec3(-1.0, -1.0, -6.0), 0.1).with_liquid(SLIME),
        20 => splash(-0.85, 0.85, vec3(0.0, 0.0, -9.0), 0.13).with_liquid(Liquid::WATER),
        24 => Paint::stamp(
            hand(),
            Ray3d::new(vec3(0.6, 1.12, 1.0), Dir3::NEG_Z),
            Quat::from_rotation_z(-0.245) * Dir3::Y,
            0.24,
        )
        .with_amount(125),
        28 => Paint::stroke(vec3(0.35, 0.62, 0.0), vec3(0.95, 0.7, 0.0), 0.035),
        30..400 => Paint::sphere(vec3(1.3, 1.03, 0.26), 0.018).with_amount(90),
        _ => return,
    });
}

/// A palm and five fingers, each a line with a radius.
fn hand() -> Stamp {
    const SIDE: u32 = 64;
    let lines = [
        (29, 45, 34, 44, 12.0),
        (20, 48, 7, 35, 4.0),
        (23, 30, 18, 9, 3.3),
        (31, 28, 31, 4, 3.3),
        (38, 29, 43, 8, 3.3),
        (44, 35, 55, 19, 3.0),
    ];
    let amount = |index: u32| {
        let point = uvec2(index % SIDE, index / SIDE).as_vec2();
        let inside = lines.map(|(x, y, end_x, end_y, radius)| {
            radius
                - Segment2d::new(uvec2(x, y).as_vec2(), uvec2(end_x, end_y).as_vec2())
                    .closest_point(point)
                    .distance(point)
        });
        (255.0 * ease(0.0, 2.0, inside.into_iter().fold(0.0, f32::max))) as u8
    };
    Stamp::new(SIDE, (0..SIDE * SIDE).map(amount).collect()).expect("the rows are whole")
}
