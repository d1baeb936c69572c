//! A kinematic character, who walks as far as the ground's grip allows, jumps and swims.

use bevy::{math::Vec3Swizzles, prelude::*};
use bevy_rapier3d::prelude::*;
use bevy_sluice::{core::Interpolated, prelude::*};
use serde::{Deserialize, Serialize};
use sluice_examples::{Report, scenery::*};

use super::{
    QUAY,
    errands::{Hands, Place},
    launch::HULL_GROUP,
    lock::LEVER,
    setting::BOUNDS,
};

/// In m/s.
const RUN: f32 = 3.8;
const SWIM: f32 = 1.9;
const JUMP: f32 = 5.0;

const GRAVITY: f32 = 9.81;

/// Twice what friction would allow, as games have it, or dry stone would feel like ice.
const TRACTION: f32 = 2.0 * GRAVITY;

/// In m/s², with nothing underfoot.
const STEERING: f32 = 3.0;

/// In metres: the least water to swim in, and how far under the surface the origin then rides.
const SWIMMING_DEPTH: f32 = 1.25;
const DRAUGHT: f32 = 0.3;

/// What the keys or the tour ask for. A press waits here for the next tick.
#[derive(Resource, Default)]
pub struct Intent {
    /// Along X and Z, up to 1 long.
    pub walk: Vec2,
    pub jumps: bool,
    pub uses: bool,
    pub fires: bool,
    /// Aboard: the helm to starboard and the throttle, each from -1 to 1.
    pub helm: Vec2,
}

#[derive(Component, Serialize, Deserialize, Clone, Copy, Default)]
pub struct Player {
    pub place: Place,
    pub hands: Hands,
    pub velocity: Vec3,
    is_swimming: bool,
    /// The phase of the limbs, in radians.
    stride: f32,
    /// Metres gone on ground too slippery to steer on.
    skidded: f32,
}

/// Leans forward to swim.
#[derive(Component)]
struct Trunk;

/// Swings with the stride, one way or the other.
#[derive(Component)]
struct Limb(f32);

#[derive(Component)]
struct Arm;

#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PlayerSystems;

pub fn plugin(app: &mut App) {
    app.init_resource::<Intent>().add_systems(
        FixedUpdate,
        (walk, pose)
            .chain()
            .in_set(PlayerSystems)
            .before(SluiceSystems::Sense),
    );
}

pub fn build(world: &mut World) {
    let controller = KinematicCharacterController {
        autostep: Some(CharacterAutostep {
            max_height: CharacterLength::Absolute(0.3),
            min_width: CharacterLength::Absolute(0.1),
            include_dynamic_bodies: false,
        }),
        offset: CharacterLength::Absolute(0.01),
        ..default()
    };
    let player = world
        .spawn((
            (Name::new("player"), Player::default(), controller),
            (RigidBody::KinematicPositionBased, Surface::named("leather")),
            Collider::capsule_y(0.6, 0.3),
            // A kinematic body would push the launch under.
            SolverGroups::new(Group::ALL, !HULL_GROUP),
            // It follows the waves by itself.
            Swimmer::default().with_bob(false),
            WetCanvas::from_density(40.0),
            Transform::from_xyz(3.0, QUAY + 0.92, 5.5),
            Visibility::default(),
        ))
        .id();
    let shirt = vec3(0.85, 0.5, 0.06);
    let trunk = Kit::named(world, player, "trunk", Vec3::ZERO, |kit| kit.trunk(shirt));
    world
        .entity_mut(trunk)
        .insert((Trunk, Interpolated::default()));
    for (name, side) in [("left", -1.0), ("right", 1.0)] {
        let [hip, shoulder] = Kit::joints(side);
        let leg = Kit::named(world, trunk, &format!("{name} leg"), hip, Kit::leg);
        let arm = Kit::named(world, trunk, &format!("{name} arm"), shoulder, |kit| {
            kit.arm(side, shirt)
        });
        world
            .entity_mut(leg)
            .insert((Limb(side), Interpolated::default()));
        world
            .entity_mut(arm)
            .insert((Limb(-side), Arm, Interpolated::default()));
    }

    let state = move |world: &mut World| world.get::<Player>(player).copied().unwrap_or_default();
    Report::add(world, "skidded", move |world| state(world).skidded);
    Report::add_place(world, "player_from_lever", player, |place| {
        place.distance(LEVER)
    });
    Report::add_place(world, "player_height", player, |place| place.y);
}

fn walk(
    player: Single<(
        &mut Player,
        &mut KinematicCharacterController,
        &Transform,
        &Footing,
        Option<&KinematicCharacterControllerOutput>,
    )>,
    intent: Res<Intent>,
    water: WaterQuery,
    time: Res<Time<Fixed>>,
) {
    let (mut player, mut controller, transform, footing, last_move) = player.into_inner();
    if player.place != Place::Ashore {
        player.is_swimming = false;
        return;
    }
    let (seconds, place) = (time.timestep().as_secs_f32(), transform.translation);
    let mut velocity = player.velocity;
    let blows = last_move.iter().flat_map(|output| &output.collisions);
    for wall in blows.filter_map(|blow| blow.hit.details.map(|details| details.normal1)) {
        if wall.y.abs() < 0.3 {
            velocity -= wall * velocity.dot(wall).min(0.0);
        }
    }

    let afloat = water
        .sample(place)
        .filter(|water| water.depth > SWIMMING_DEPTH && place.y < water.height);
    let grip = footing.grip().filter(|_| velocity.y <= 0.0);
    let (speed, acceleration) = match (afloat, grip) {
        (Some(_), _) => (SWIM, STEERING),
        (None, Some(grip)) => (RUN, grip.friction * TRACTION),
        (None, None) => (RUN, STEERING),
    };
    let along = (velocity.xz()).move_towards(intent.walk * speed, acceleration * seconds);
    let is_held = afloat.is_some() || grip.is_some();
    let rise = match afloat {
        _ if intent.jumps && is_held => JUMP,
        Some(water) if velocity.y < 0.7 * JUMP => {
            let lift = 30.0 * (water.height - DRAUGHT - place.y) - 8.0 * velocity.y;
            velocity.y + lift * seconds
        }
        None if is_held => -GRAVITY * seconds,
        _ => velocity.y - GRAVITY * seconds,
    };

    let inside = BOUNDS.inflate(-1.0);
    let step = (place.xz() + along * seconds).clamp(inside.min, inside.max) - place.xz();
    controller.translation = Some(vec3(step.x, rise * seconds, step.y));
    player.velocity = vec3(along.x, rise, along.y);
    player.is_swimming = afloat.is_some();
    if acceleration < STEERING {
        player.skidded += step.length();
    }
}

/// On the tick, since the player is a canvas, and its pose decides where water runs.
fn pose(
    player: Single<(&mut Player, &mut Transform)>,
    mut trunk: Single<&mut Transform, (With<Trunk>, Without<Player>, Without<Limb>)>,
    mut limbs: Query<(&Limb, Has<Arm>, &mut Transform), Without<Player>>,
    (intent, time): (Res<Intent>, Res<Time<Fixed>>),
) {
    let (mut player, mut transform) = player.into_inner();
    let seconds = time.timestep().as_secs_f32();
    let effort = intent.walk.length() * f32::from(player.place == Place::Ashore);
    let ease = |from: &mut Quat, to: Quat| *from = from.lerp(to, 9.0 * seconds);
    if effort > 0.1 {
        let heading = Quat::from_rotation_y(ops::atan2(-intent.walk.x, -intent.walk.y));
        ease(&mut transform.rotation, heading);
    }
    let (pace, swing, lean) = match player.is_swimming {
        true => (4.5, 0.35 + 0.9 * effort, -0.15 - 0.75 * effort),
        false => (10.0, 0.9 * effort, -0.12 * effort),
    };
    player.stride = (player.stride + pace * seconds) % std::f32::consts::TAU;
    ease(&mut trunk.rotation, Quat::from_rotation_x(lean));
    for (Limb(side), is_arm, mut limb) in &mut limbs {
        let angle = match is_arm && player.hands == Hands::Carrying {
            true => 2.9,
            false => side * swing * ops::sin(player.stride),
        };
        ease(&mut limb.rotation, Quat::from_rotation_x(angle));
    }
}
