//! The keys, the camera behind the player, and the lines that circuits put on the screen.

use bevy::{input::mouse::AccumulatedMouseMotion, math::Vec3Swizzles, prelude::*};
use bevy_rapier3d::prelude::*;
use bevy_sluice::prelude::*;
use sluice_examples::{Directed, Played, Report};

use super::{
    errands::Place,
    launch::Launch,
    player::{Intent, Player},
};

const KEYS: &str = "WASD walk or steer   E use   F fire   Space jump or land   Arrows look   F1 editor   F5 save   F9 load   R restart";

/// In metres, ashore and aboard.
const CAMERA_DISTANCES: [f32; 2] = [7.5, 11.0];

/// A notice is shown for this long.
const NOTICE_SECONDS: f32 = 4.0;

/// The camera's turn about the player, in radians. It is there while the keys are in charge.
#[derive(Resource)]
pub struct Orbit {
    yaw: f32,
    pitch: f32,
    distance: f32,
}

impl Default for Orbit {
    fn default() -> Self {
        Self {
            yaw: 0.0,
            pitch: -0.35,
            distance: CAMERA_DISTANCES[0],
        }
    }
}

/// The line at the top of the window.
#[derive(Component)]
struct Banner;

/// A line that takes the place of the circuit's for a while, with the seconds that it has been shown.
#[derive(Resource)]
pub struct Notice(String, f32);

impl Notice {
    pub fn new(line: String) -> Self {
        Self(line, 0.0)
    }

    /// Its line, until its time is up.
    pub fn shown(&self) -> Option<&str> {
        (self.1 < NOTICE_SECONDS).then_some(&self.0)
    }
}

pub fn start(world: &mut World) {
    world.init_resource::<Orbit>();
    Report::add(world, "banner", |world| {
        let mut banner = world.query_filtered::<&Text, With<Banner>>();
        banner
            .iter(world)
            .map(|text| text.0.clone())
            .collect::<String>()
    });
    world.spawn(line(KEYS, 13.0, auto(), px(10)));
}

pub fn plugin(app: &mut App) {
    let is_playing = resource_exists::<Orbit>;
    let spawn_banner = |mut commands: Commands| {
        commands.spawn((Banner, line("Loading", 20.0, px(16), auto())));
    };
    app.add_systems(Startup, spawn_banner.run_if(resource_exists::<Played>))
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
        TextLayout::justify(Justify::Center),
        BackgroundColor(Color::BLACK.with_alpha(0.5)),
        Node {
            position_type: PositionType::Absolute,
            justify_self: JustifySelf::Center,
            max_width: percent(96),
            top,
            bottom,
            padding: UiRect::axes(px(10), px(3)),
            ..default()
        },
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
    intent.helm = vec2(axis(KeyA, KeyD), axis(KeyS, KeyW));
    intent.fires |= keys.just_pressed(KeyF);
    intent.jumps |= keys.just_pressed(Space);
    intent.uses |= keys.just_pressed(KeyE);
}

fn follow_player(
    mut camera: Single<&mut Transform, With<Directed>>,
    player: Single<(&Player, &Transform), Without<Directed>>,
    launch: Single<&Transform, (With<Launch>, Without<Directed>)>,
    (mut orbit, intent, time): (ResMut<Orbit>, Res<Intent>, Res<Time>),
    physics: ReadRapierContext,
) {
    let (player, pose) = *player;
    let is_aboard = player.place == Place::Aboard;
    let wanted = CAMERA_DISTANCES[usize::from(is_aboard)];
    orbit.distance.smooth_nudge(&wanted, 2.0, time.delta_secs());
    // Under way, the camera falls in behind the launch.
    if is_aboard && intent.helm != Vec2::ZERO {
        let looking = (Quat::from_rotation_y(orbit.yaw) * Vec3::NEG_Z).xz();
        orbit.yaw -= looking.angle_to(launch.right().xz()) * (1.5 * time.delta_secs()).min(1.0);
    }

    let head = pose.translation + Vec3::Y * 0.8;
    camera.rotation = Quat::from_euler(EulerRot::YXZ, orbit.yaw, orbit.pitch, 0.0);
    let (back, walls) = (*camera.back(), QueryFilter::only_fixed().exclude_sensors());
    let blocked = (physics.single().ok())
        .and_then(|physics| physics.cast_ray(head, back, orbit.distance, true, walls));
    let distance = blocked.map_or(orbit.distance, |(_, distance)| distance);
    camera.translation = head + back * (distance - 0.3).max(0.3);
}

fn show_lines(
    mut lines: MessageReader<CircuitEvent>,
    banner: Single<&mut Text, With<Banner>>,
    (notice, time): (Option<ResMut<Notice>>, Res<Time>),
) {
    let line = lines.read().last().map(|line| line.name.to_string());
    let notice = notice.and_then(|mut notice| {
        let shown = notice.shown()?.to_owned();
        notice.1 += time.delta_secs();
        Some(shown)
    });
    if let Some(line) = notice.or(line) {
        banner.into_inner().set_if_neq(Text(line));
    }
}
