//! Rain on a square. It darkens what is open, fills the hollows, and spares the market's floor. R stops it and starts it.

use bevy::{camera::Exposure, ecs::system::RunSystemOnce, light::NotShadowCaster, prelude::*};
use bevy_sluice::{
    prelude::*,
    wetmap::{Absorbency, WetLevel, WetRain},
};
use sluice_examples::{Report, scenery::*};

const DOWNPOUR: f32 = 60.0;
const SLANT: Vec2 = vec2(0.12, -0.2);

/// The middles of the hollows, and of the roof.
const HOLLOWS: [(Vec2, f32); 3] = [
    (vec2(0.6, 2.2), 2.4),
    (vec2(4.5, -3.5), 3.0),
    (vec2(-2.5, -9.0), 2.6),
];
const MARKET: Vec3 = vec3(-4.2, 0.0, -1.5);

/// The drawn streaks fall through a box of this side before the camera, at this speed.
const SHOWER: f32 = 9.0;
const FALL_SPEED: f32 = 8.0;

/// Where a drawn streak lands, from the camera, and how far through its fall it is on the first tick.
#[derive(Component)]
struct Streak(Vec3, f32);

pub fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        (switch_rain, move_streaks).run_if(any_with_component::<Streak>),
    );
}

fn height(place: Vec2) -> f32 {
    let warped = place + 0.9 * vec2(fractal(place / 2.3, 2), fractal(place / 2.3 + 9.0, 2));
    HOLLOWS
        .iter()
        .map(|&(middle, radius)| -0.1 * ease(radius, 0.0, warped.distance(middle)))
        .sum()
}

pub fn build(world: &mut World) {
    let daylight = Weather::STORM.with_sun(vec3(0.1, 0.55, -0.8)).spawn(
        world,
        vec3(1.6, 1.7, 6.6),
        vec3(-0.6, 0.5, -1.5),
    );
    if let Some(mut exposure) = world.get_mut::<Exposure>(daylight.camera) {
        exposure.ev100 -= 0.5;
    }
    world.insert_resource(WetRain::new(DOWNPOUR).with_slant(SLANT));
    let town = Kit::build(world, town);
    let square = Ground {
        centre: Vec2::ZERO,
        reach: 32.0,
        cells: 120,
        finish: Finish::Masonry,
        height,
        colour: |_, _| vec3(0.58, 0.53, 0.46),
    };
    square
        .spawn(world)
        .insert((ChildOf(town), Absorbency(0.25)));
    let mut level = WetLevel::default();
    for place in [vec3(-1.2, 1.0, -0.6), MARKET + vec3(0.8, 1.0, 0.4)] {
        level.paint(
            Paint::spatter(place, Vec3::NEG_Y * 9.0, 0.3)
                .with_amount(89)
                .with_age(u16::MAX),
        );
    }
    world.entity_mut(town).insert((Name::new("town"), level));

    let ask = |world: &mut World, name: &str, question: fn(&WetQuery) -> f32| {
        Report::add(world, name, move |world| {
            let answer = world.run_system_once(move |wet: WetQuery| question(&wet));
            format!("{:.3}", answer.unwrap_or(f32::NAN))
        });
    };
    ask(world, "rain_in_the_open", |wet| {
        wet.rain_at(vec3(0.0, 0.0, -3.0))
    });
    ask(world, "rain_under_the_roof", |wet| wet.rain_at(MARKET));
    ask(world, "puddle_depth", |wet| {
        wet.puddle_at(HOLLOWS[0].0.extend(height(HOLLOWS[0].0)).xzy())
    });

    let streak = StandardMaterial {
        base_color: Color::WHITE.with_alpha(0.1),
        alpha_mode: AlphaMode::Blend,
        unlit: true,
        ..default()
    };
    let look = (
        Mesh3d(world.add_asset(Cuboid::new(0.004, 0.004, 0.3))),
        MeshMaterial3d::<StandardMaterial>(world.add_asset(streak)),
        NotShadowCaster,
    );
    for drop in 0..1500 {
        let landing = vec3(random(drop, 0) - 0.5, 0.0, -0.25 - random(drop, 1)) * SHOWER;
        world.spawn((Streak(landing, random(drop, 2)), look.clone()));
    }
}

fn town(kit: &mut Kit) {
    let wood = (Finish::Planks, vec3(0.55, 0.38, 0.22));
    kit.at(MARKET, 0.0, |kit| {
        for (x, z) in [(-2.0, -2.2), (-2.0, 2.2), (2.0, -2.2), (2.0, 2.2)] {
            kit.pole(wood, [x, -0.1, z], [x, 2.5, z], [0.08; 2]);
        }
        for side in [-1.0, 1.0] {
            let slope = Transform::from_xyz(0.0, 3.3, 0.0)
                .with_rotation(Quat::from_rotation_z(-0.38 * side));
            kit.within(slope, |kit| {
                kit.block(
                    (Finish::Shingles, vec3(0.7, 0.36, 0.24)),
                    [0.0, 0.0, -2.6],
                    [2.6 * side, 0.07, 2.6],
                )
            });
        }
        kit.barrel(vec3(-0.6, 0.0, 0.9));
        kit.at(vec3(0.3, 0.4, -1.0), 0.3, |kit| kit.crate_box(0.8));
    });
    kit.barrel(vec3(3.4, 0.0, 0.2));
    kit.at(vec3(1.4, 0.4, -2.4), 0.6, |kit| kit.crate_box(0.8));
    kit.lamp(vec3(0.3, 0.0, -5.5), 400_000.0);
    for number in -3..=3 {
        let tint = vec3(0.78, 0.7, 0.55)
            - 0.25 * vec3(random(number, 3), random(number, 3), random(number, 4));
        let size = vec3(5.0, 3.2 + 2.0 * random(number, 5), 6.0);
        kit.at(vec3(5.3 * number as f32 - 3.0, 0.0, -16.0), 0.0, |kit| {
            kit.house(size, (Finish::Plaster, tint), true)
        });
    }
}

fn switch_rain(keys: Res<ButtonInput<KeyCode>>, mut rain: ResMut<WetRain>) {
    if keys.just_pressed(KeyCode::KeyR) {
        rain.intensity = DOWNPOUR - rain.intensity;
    }
}

/// The plugin draws no falling drops, so the scene does.
fn move_streaks(
    mut streaks: Query<(&Streak, &mut Transform, &mut Visibility)>,
    camera: Single<&GlobalTransform, With<Camera3d>>,
    (rain, tick): (Res<WetRain>, Res<SluiceTick>),
) {
    let fall = vec3(rain.slant.x, -1.0, rain.slant.y);
    for (&Streak(landing, head_start), mut pose, mut visibility) in &mut streaks {
        let height =
            5.0 * (1.0 - (head_start + (tick.0 % 6000) as f32 / 60.0 * FALL_SPEED / 5.0).fract());
        let landing = (camera.translation() + camera.rotation() * landing).with_y(0.0);
        *pose = Transform::from_translation(landing - fall * height).looking_to(fall, Vec3::X);
        let is_sheltered = (landing - fall * 2.6 - MARKET).xz().abs().max_element() < 2.5;
        visibility.set_if_neq(if rain.intensity > 0.0 && !is_sheltered {
            Visibility::Inherited
        } else {
            Visibility::Hidden
        });
    }
}
