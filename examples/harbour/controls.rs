//! The keys, the camera behind the player, and the lines that circuits put on the screen.

use bevy::{input::mouse::AccumulatedMouseMotion, math::Vec3Swizzles, prelude::*};
use bevy_rapier3d::prelude::*;
use bevy_sluice::prelude::*;
use sluice_examples::Directed;

use crate::player::{Intent, Player};

const KEYS: &str = "WASD walk   Space jump   E use   Right mouse or arrows look   F1 editor   F5 save   F9 load   R restart";

const CAMERA_DISTANCE: f32 = 7.5;

/// The camera's turn about the player, in radians. It is there while the keys are in charge.
#[derive(Resource)]
struct Orbit {
    yaw: f32,
    pitch: f32,
}

/// The line at the top of the window.
#[derive(Component)]
pub struct Banner;

pub fn start(world: &mut World) {
    world.insert_resource(Orbit {
        yaw: -0.35,
        pitch: -0.35,
    });
    world.spawn(line(KEYS, 13.0, auto(), px(10)));
}

pub fn plugin(app: &mut App) {
    let is_playing = resource_exists::<Orbit>;
    let spawn_banner = |mut commands: Commands| {
        commands.spawn((Banner, line("Loading", 20.0, px(16), auto())));
    };
    app.add_systems(Startup, spawn_banner.run_if(any_with_component::<Window>))
        .add_systems(
            RunFixedMainLoop,
            follow_keys
                .in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop)
                .run_if(is_playing),
        )
        .add_systems(Update, show_lines)
        .add_systems(
            PostUpdate,
            follow_player
                .run_if(is_playing)
                .after(bevy_sluice::core::InterpolationSystems)
                .before(TransformSystems::Propagate),
        );
}

fn line(text: &str, size: f32, top: Val, bottom: Val) -> impl Bundle {
    (
        Text::new(text),
        TextFont::from_font_size(size),
        TextLayout::no_wrap(),
        BackgroundColor(Color::BLACK.with_alpha(0.5)),
        Node {
            position_type: PositionType::Absolute,
            left: percent(50),
            top,
            bottom,
            padding: UiRect::axes(px(10), px(3)),
            ..default()
        },
        UiTransform::from_translation(Val2::percent(-50.0, 0.0)),
    )
}

fn follow_keys(
    (keys, buttons): (Res<ButtonInput<KeyCode>>, Res<ButtonInput<MouseButton>>),
    (mouse, time): (Res<AccumulatedMouseMotion>, Res<Time<bevy::time::Real>>),
    mut orbit: ResMut<Orbit>,
    mut intent: ResMut<Intent>,
) {
    use KeyCode::*;
    let axis = |less, more| f32::from(keys.pressed(more)) - f32::from(keys.pressed(less));
    let arrows = vec2(axis(ArrowLeft, ArrowRight), axis(ArrowUp, ArrowDown));
    let dragged = mouse.delta * f32::from(buttons.pressed(MouseButton::Right));
    let turn = 2.0 * time.delta_secs() * arrows + 0.005 * dragged;
    orbit.yaw -= turn.x;
    orbit.pitch = (orbit.pitch - turn.y).clamp(-1.4, 0.5);

    let walk = vec3(axis(KeyA, KeyD), 0.0, axis(KeyW, KeyS)).normalize_or_zero();
    intent.walk = (Quat::from_rotation_y(orbit.yaw) * walk).xz();
    intent.jumps |= keys.just_pressed(Space);
    intent.uses |= keys.just_pressed(KeyE);
}

fn follow_player(
    mut camera: Single<&mut Transform, With<Directed>>,
    player: Single<&Transform, (With<Player>, Without<Directed>)>,
    orbit: Res<Orbit>,
    physics: ReadRapierContext,
) {
    let head = player.translation + Vec3::Y * 0.8;
    camera.rotation = Quat::from_euler(EulerRot::YXZ, orbit.yaw, orbit.pitch, 0.0);
    let (back, walls) = (*camera.back(), QueryFilter::only_fixed().exclude_sensors());
    let blocked = (physics.single().ok())
        .and_then(|physics| physics.cast_ray(head, back, CAMERA_DISTANCE, true, walls));
    let distance = blocked.map_or(CAMERA_DISTANCE, |(_, distance)| distance);
    camera.translation = head + back * (distance - 0.3).max(0.3);
}

fn show_lines(mut lines: MessageReader<CircuitEvent>, mut banner: Single<&mut Text, With<Banner>>) {
    if let Some(line) = lines.read().last() {
        banner.0 = line.name.to_string();
    }
}
