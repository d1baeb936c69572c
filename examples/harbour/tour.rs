//! A script that plays the game in about a minute, and the shots that show it.

use bevy::{math::Vec3Swizzles, prelude::*};
use bevy_sluice::prelude::*;
use sluice_examples::Directed;

use crate::{
    lock::LEVER,
    player::{Intent, Player, PlayerSystems},
    trap::OIL,
};

const PULL_TICK: u64 = 210;
const JUMP_TICK: u64 = 2740;

/// From each tick on, the player makes for that X and Z.
const ERRANDS: [(u64, Vec2); 12] = [
    (0, vec2(3.0, 5.5)),
    (70, vec2(LEVER.x, LEVER.z + 1.0)),
    (1120, vec2(5.2, 4.0)),
    (1720, vec2(5.0, OIL.z)),
    // To stop here, of all places.
    (1900, vec2(OIL.x, OIL.z)),
    (2060, vec2(14.6, OIL.z)),
    (2400, vec2(13.0, 17.0)),
    (2500, vec2(4.0, 17.0)),
    (2680, vec2(-6.0, 12.0)),
    (3220, vec2(-1.5, 29.5)),
    (3800, vec2(1.8, 29.5)),
    (3860, vec2(1.8, 20.0)),
];

/// From each tick on, the camera moves to that eye and target.
const SHOTS: [(u64, Vec3, Vec3); 7] = [
    (0, vec3(-5.0, 9.6, 16.5), vec3(2.0, 3.6, -5.0)),
    (140, vec3(-1.5, 7.6, 2.5), vec3(6.0, 2.0, -4.0)),
    (1060, vec3(2.2, 7.0, 8.6), vec3(8.0, 2.9, 2.2)),
    (1320, vec3(4.0, 6.4, 12.4), vec3(7.8, 3.3, 6.2)),
    (1800, vec3(6.6, 6.0, 17.2), vec3(13.4, 3.5, 11.6)),
    (2540, vec3(-10.0, 3.6, 18.0), vec3(-2.5, 1.3, 12.0)),
    (3120, vec3(-15.0, 4.4, 26.0), vec3(0.0, 3.0, -2.0)),
];

const PAN_TICKS: f32 = 110.0;

#[derive(Resource)]
struct Touring;

pub fn start(world: &mut World) {
    world.insert_resource(Touring);
}

pub fn plugin(app: &mut App) {
    let is_touring = resource_exists::<Touring>;
    app.add_systems(FixedUpdate, act.before(PlayerSystems).run_if(is_touring))
        .add_systems(Update, film.run_if(is_touring));
}

fn act(
    mut intent: ResMut<Intent>,
    player: Single<&Transform, With<Player>>,
    tick: Res<SluiceTick>,
) {
    let (_, goal) = ERRANDS[ERRANDS.partition_point(|errand| errand.0 <= tick.0) - 1];
    let way = goal - player.translation.xz();
    *intent = Intent {
        walk: way.normalize_or_zero() * (1.5 * (way.length() - 0.15)).clamp(0.0, 1.0),
        jumps: tick.0 == JUMP_TICK,
        uses: tick.0 == PULL_TICK,
    };
}

fn film(
    mut camera: Single<&mut Transform, With<Directed>>,
    tick: Res<SluiceTick>,
    time: Res<Time<Fixed>>,
) {
    let shot = SHOTS.partition_point(|shot| shot.0 <= tick.0) - 1;
    let ((_, eye, target), (start, next_eye, next_target)) =
        (SHOTS[shot.saturating_sub(1)], SHOTS[shot]);
    let ticks = (tick.0 - start) as f32 + time.overstep_fraction();
    let share = sluice_examples::scenery::ease(0.0, PAN_TICKS, ticks);
    **camera = Transform::from_translation(eye.lerp(next_eye, share))
        .looking_at(target.lerp(next_target, share), Vec3::Y);
}
