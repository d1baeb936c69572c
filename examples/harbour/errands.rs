//! What the player does besides walking: use the lever, carry the paint, and board and leave the launch.

use bevy::{math::Vec3Swizzles, prelude::*};
use bevy_rapier3d::prelude::*;
use bevy_sluice::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    QUAY,
    launch::{HOLD, Launch, STERN},
    player::{Intent, Player, PlayerSystems},
};

/// In metres: how far the player reaches by hand, with the boat hook, and in a stride to or from the launch's middle.
const REACH: f32 = 1.8;
const HOOK_REACH: f32 = 8.0;
const STRIDE: f32 = 5.0;

/// Where the player comes ashore.
pub const LANDING: Vec3 = vec3(5.2, QUAY + 0.92, -1.2);

/// In m/s.
const STEPPING: f32 = 5.0;
const LIFTING: f32 = 9.0;

const OVERHEAD: Vec3 = vec3(0.0, 1.25, 0.0);

/// The player gives up a launch that is this far under.
const SUNK: f32 = 1.0;

#[derive(Serialize, Deserialize, Clone, Copy, Default, PartialEq, Eq)]
pub enum Place {
    /// Walking or swimming.
    #[default]
    Ashore,
    Aboard,
    Landing,
}

#[derive(Serialize, Deserialize, Clone, Copy, Default, PartialEq, Eq)]
pub enum Hands {
    #[default]
    Free,
    Carrying,
    /// Lowering the load into the launch.
    Stowing,
}

/// E sends it an `Interact`.
#[derive(Component)]
pub struct Usable;

/// E picks it up.
#[derive(Component)]
pub struct Load;

pub fn plugin(app: &mut App) {
    let sense = |mut sensors: Sensors<()>, player: Single<&Player>| {
        sensors.read(|_, ()| f32::from(player.place == Place::Aboard))
    };
    app.add_sensor("Aboard", sense).add_systems(
        FixedUpdate,
        (
            (choose, carry)
                .chain()
                .after(PlayerSystems)
                .before(SluiceSystems::Sense),
            ride.after(SluiceSystems::Physics)
                .before(SluiceSystems::Surfaces),
        ),
    );
}

fn choose(
    mut commands: Commands,
    mut intent: ResMut<Intent>,
    player: Single<(&mut Player, &Transform)>,
    (lever, load): (Single<Entity, With<Usable>>, Single<&Transform, With<Load>>),
    (launch, water, transforms): (
        Single<&Transform, With<Launch>>,
        WaterQuery,
        TransformHelper,
    ),
) -> Result {
    let (mut player, pose) = player.into_inner();
    let is_within = |reach: f32, place: Vec3| place.distance(pose.translation) < reach;
    let lever_place = transforms.compute_global_transform(*lever)?.translation();
    let (uses, lands) = (
        std::mem::take(&mut intent.uses),
        std::mem::take(&mut intent.jumps),
    );
    let boat = launch.translation;
    let is_sunk = water
        .sample(boat)
        .is_some_and(|sea| sea.height > boat.y + SUNK);
    // The quay is too high to step to or from while the lock is low.
    let is_alongside = |place: Vec3| {
        boat.xz().distance(place.xz()) < STRIDE && (place.y - boat.y).abs() < 1.8 && !is_sunk
    };
    match player.place {
        Place::Aboard if is_sunk => player.place = Place::Ashore,
        Place::Aboard if lands && is_alongside(LANDING) => player.place = Place::Landing,
        _ if !uses => {}
        Place::Aboard if is_within(HOOK_REACH, lever_place) => {
            commands.trigger(Interact::with(*lever))
        }
        Place::Ashore if player.hands == Hands::Free && is_within(REACH, load.translation) => {
            player.hands = Hands::Carrying;
        }
        Place::Ashore if is_within(REACH, lever_place) => commands.trigger(Interact::with(*lever)),
        Place::Ashore if is_alongside(pose.translation) => {
            player.place = Place::Aboard;
            if player.hands == Hands::Carrying {
                player.hands = Hands::Stowing;
            }
        }
        _ => {}
    }
    Ok(())
}

/// The load stays a dynamic body. In the player's hands it touches nothing, and in the launch only friction holds it.
fn carry(
    mut commands: Commands,
    player: Single<(&mut Player, &Transform)>,
    load: Single<(Entity, &Transform, &mut Velocity, Has<Sensor>), With<Load>>,
    launch: Single<&Transform, With<Launch>>,
) {
    let (mut player, carrier) = player.into_inner();
    let (entity, pose, mut velocity, is_loose) = load.into_inner();
    let (goal, turn) = match player.hands {
        Hands::Free if is_loose => {
            commands.entity(entity).remove::<Sensor>();
            return;
        }
        Hands::Free => return,
        Hands::Carrying => (carrier.translation + OVERHEAD, carrier.rotation),
        Hands::Stowing => (launch.transform_point(HOLD), launch.rotation),
    };
    commands.entity(entity).insert_if_new(Sensor);
    let (way, twist) = (goal - pose.translation, turn * pose.rotation.inverse());
    velocity.linear = (30.0 * way).clamp_length_max(LIFTING);
    velocity.angular = 12.0 * twist.xyz() * twist.w.signum();
    if player.hands == Hands::Stowing && way.length() < 0.03 && twist.xyz().length() < 0.05 {
        (player.hands, *velocity) = (Hands::Free, Velocity::zero());
    }
}

/// After the step, so that the player stands where the launch now is.
fn ride(
    mut commands: Commands,
    player: Single<(Entity, &mut Player, &mut Transform, Has<ColliderDisabled>)>,
    launch: Single<&Transform, (With<Launch>, Without<Player>)>,
    time: Res<Time<Fixed>>,
) {
    let (entity, mut player, mut pose, is_riding) = player.into_inner();
    let goal = match player.place {
        Place::Ashore if is_riding => {
            commands.entity(entity).remove::<ColliderDisabled>();
            return;
        }
        Place::Ashore => return,
        Place::Aboard => launch.transform_point(STERN),
        Place::Landing => LANDING,
    };
    commands.entity(entity).insert_if_new(ColliderDisabled);
    let seconds = time.timestep().as_secs_f32();
    // At the helm the step is a tick's sailing, which may be faster than a person's.
    let step = match pose.translation.distance(goal) {
        ..0.3 => 0.3,
        _ => STEPPING * seconds,
    };
    pose.translation = pose.translation.move_towards(goal, step);
    let ahead = Transform::default().looking_to(launch.right().with_y(0.0), Vec3::Y);
    pose.rotation = pose.rotation.lerp(ahead.rotation, 9.0 * seconds);
    player.velocity = Vec3::ZERO;
    if player.place == Place::Landing && pose.translation == LANDING {
        player.place = Place::Ashore;
    }
}
