//! Rain on a yard. It wets what faces up, spares what the roof shelters, and washes an old stain out.

use bevy::{camera::Exposure, light::NotShadowCaster, prelude::*};
use bevy_sluice::prelude::*;
use sluice_examples::scenery::*;

use super::light;

/// In m/s.
const FALL: Vec3 = vec3(0.6, -7.0, -0.25);

const DROPS_PER_SQUARE_METRE_AND_TICK: f32 = 9.0;

/// The height from which the drawn streaks fall, in metres.
const CLOUD: f32 = 4.0;

#[derive(Component)]
struct Yard;

/// Where a drawn streak lands, and how far through its fall it is on the first tick.
#[derive(Component)]
struct Streak(Vec3, f32);

pub fn plugin(app: &mut App) {
    app.add_systems(
        FixedUpdate,
        (rain, move_streaks).before(SluiceSystems::Surfaces),
    );
}

pub fn build(world: &mut World) {
    light(
        world,
        Weather::STORM.with_sun(vec3(-0.8, 0.45, -0.3)),
        vec3(1.9, 1.75, 3.9),
        vec3(-0.1, 0.75, 0.0),
    );
    if let Ok(mut exposure) = world.query::<&mut Exposure>().single_mut(world) {
        exposure.ev100 -= 0.7;
    }
    let (paving, wood) = (
        (Finish::Masonry, vec3(0.58, 0.52, 0.45)),
        (Finish::Planks, vec3(0.66, 0.48, 0.3)),
    );
    let yard = Kit::build(world, |kit| {
        kit.face(
            paving,
            &[
                vec3(-6.0, 0.0, -1.0),
                vec3(-6.0, 0.0, 3.0),
                vec3(3.2, 0.0, 3.0),
                vec3(3.2, 0.0, -1.0),
            ],
        );
        kit.block(
            (Finish::Plaster, vec3(0.85, 0.8, 0.68)),
            [-6.0, 0.0, -1.3],
            [3.2, 1.9, -1.0],
        );
        kit.within(
            Transform::from_xyz(-1.3, 1.75, -1.0).with_rotation(Quat::from_rotation_x(0.22)),
            |kit| {
                kit.block(
                    (Finish::Shingles, vec3(0.7, 0.36, 0.24)),
                    [-1.1, 0.0, 0.0],
                    [1.1, 0.05, 1.7],
                );
            },
        );
        for x in [-2.3, -0.3] {
            kit.pole(wood, [x, 0.0, 0.5], [x, 1.42, 0.5], [0.045; 2]);
        }
        kit.block(wood, [-1.7, 0.0, -0.7], [-1.1, 0.55, -0.1]);
        kit.at(vec3(1.35, 0.0, 0.2), 0.4, |kit| {
            kit.block(wood, [-0.3, 0.0, -0.3], [0.3, 0.55, 0.3])
        });
        kit.blob(
            (Finish::Rock, vec3(0.7, 0.68, 0.64)),
            vec3(0.45, 0.33, -0.4),
            14,
            |way| way * 0.34,
        );
    });
    let mut canvas = WetCanvas::default();
    for x in [-0.85, 0.55] {
        canvas.paint(
            Paint::spatter(vec3(x, 1.0, 0.6 + x.max(-0.3)), Vec3::NEG_Y * 9.0, 0.17)
                .with_amount(89)
                .with_age(u16::MAX),
        );
    }
    world
        .entity_mut(yard)
        .insert((Name::new("yard"), Yard, canvas, CatchesDrips));

    let streak = StandardMaterial {
        base_color: Color::WHITE.with_alpha(0.16),
        alpha_mode: AlphaMode::Blend,
        unlit: true,
        ..default()
    };
    let look = (
        Mesh3d(world.add_asset(Cuboid::new(0.003, 0.003, 0.22))),
        MeshMaterial3d::<StandardMaterial>(world.add_asset(streak)),
        NotShadowCaster,
    );
    let landings = (0..700).map(|drop| {
        (
            vec3(
                7.0 * random(drop, 0) - 4.0,
                0.0,
                3.6 * random(drop, 1) - 1.0,
            ),
            random(drop, 2),
        )
    });
    for (landing, head_start) in
        landings.filter(|(landing, _)| !((-2.3..0.1).contains(&landing.x) && landing.z < 0.7))
    {
        world.spawn((
            Streak(landing, head_start),
            look.clone(),
            Transform::from_translation(landing).looking_to(FALL, Vec3::X),
        ));
    }
}

fn rain(mut canvas: Single<&mut WetCanvas, With<Yard>>, tick: Res<SluiceTick>) {
    if tick.0 > 0 {
        canvas.paint(
            Paint::rain(
                Dir3::new_unchecked(FALL.normalize()),
                DROPS_PER_SQUARE_METRE_AND_TICK,
                0.013,
            )
            .with_amount(130),
        );
    }
}

fn move_streaks(mut streaks: Query<(&Streak, &mut Transform)>, tick: Res<SluiceTick>) {
    let seconds = CLOUD / -FALL.y;
    for (&Streak(landing, head_start), mut transform) in &mut streaks {
        let fallen = (head_start + (tick.0 % 6000) as f32 / 60.0 / seconds).fract();
        transform.translation = landing - FALL * seconds * (1.0 - fallen);
    }
}
