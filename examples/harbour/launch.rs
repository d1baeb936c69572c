//! The launch: its helm, the lines that hold it in the lock, and the gun on its bow. Its bow is toward its own +X.

use std::f32::consts::PI;

use bevy::{math::Vec3Swizzles, prelude::*};
use bevy_rapier3d::prelude::*;
use bevy_sluice::{
    prelude::*,
    water::{Bilge, Boat, BoatHull, Foil, Propeller},
};
use sluice_examples::{Fittings, Report, Rudder, scenery::*};

use super::{
    errands::Place,
    lock::LEVELS,
    player::{Intent, Player, PlayerSystems},
};

/// In the launch's frame: where the player stands, and where the load is let go.
pub const STERN: Vec3 = vec3(-1.8, 0.76, -0.2);
pub const HOLD: Vec3 = vec3(0.08, 0.22, 0.0);

/// The X and Z at which the lines hold it.
pub const BERTH: Vec2 = vec2(6.8, -5.0);

pub const HULL_GROUP: Group = Group::GROUP_2;

/// In radians, at full helm.
const RUDDER_ANGLE: f32 = 0.35;
const MOTOR_ANGLE: f32 = 0.45;

/// What the pump throws out, in m³/s. It keeps up with spray, and not with a sea that comes aboard.
const PUMP: f32 = 0.01;

/// The most that the lines pull with, in m/s².
const LINES_PULL: f32 = 4.0;

#[derive(Component)]
pub struct Launch;

#[derive(Component)]
struct Gun;

pub fn plugin(app: &mut App) {
    app.add_effect("MakeFast", [], make_fast).add_systems(
        FixedUpdate,
        steer.after(PlayerSystems).before(SluiceSystems::Sense),
    );
}

pub fn build(world: &mut World, level: Entity) {
    let launch = Kit::named(world, level, "launch", Vec3::ZERO, |kit| {
        kit.launch(vec3(0.5, 0.06, 0.03))
    });
    let pose =
        Transform::from_xyz(BERTH.x, LEVELS[0], BERTH.y).with_rotation(Quat::from_rotation_y(PI));
    let body = (Boat::new(0.34), Velocity::zero(), Surface::named("wood"));
    world
        .entity_mut(launch)
        .insert((
            (Launch, Bilge::default().with_pump(PUMP)),
            pose,
            body,
            SolverGroups::new(HULL_GROUP, Group::ALL),
        ))
        .observe(fit_out);

    let hold = Kit::named(world, launch, "hold", HOLD, |_| {});
    let weightless = ColliderMassProperties::Density(0.0);
    world
        .entity_mut(hold)
        .insert((Collider::cuboid(2.4, 0.3, 0.6), Sensor, weightless));
    let gun = Kit::named(world, launch, "gun", Vec3::ZERO, |_| {});
    let muzzle = Transform::from_xyz(3.1, 1.15, 0.0).looking_to(vec3(1.0, 0.22, 0.0), Vec3::Y);
    world.entity_mut(gun).insert((Gun, muzzle));

    Report::add_place(world, "launch_height", launch, |place| place.y);
    Report::add_place(world, "launch_from_berth", launch, |place| {
        place.xz().distance(BERTH)
    });
}

/// Once the hull has been measured, so that none of this counts as hull.
fn fit_out(
    added: On<Add, BoatHull>,
    hulls: Query<&BoatHull>,
    gun: Single<Entity, With<Gun>>,
    mut commands: Commands,
) -> Result {
    let (launch, gun) = (added.entity, *gun);
    let fittings = Fittings::of(hulls.get(launch)?);
    let (name, motor, place) = fittings.motor();
    commands
        .entity(launch)
        .with_child(fittings.keel())
        .with_child(fittings.rudder())
        .with_child((name, motor.with_throttle(0.0), place));
    commands.queue(move |world: &mut World| {
        let barrel = Kit::build(world, |kit| {
            let brass = (Finish::Gloss, vec3(0.7, 0.42, 0.08));
            kit.pole(brass, (0.0, 0.0, 0.95), (0.0, 0.0, 0.2), [0.11, 0.08]);
            kit.pole(brass, (0.0, -0.45, 0.75), (0.0, 0.0, 0.65), [0.05; 2]);
        });
        world.entity_mut(gun).add_child(barrel);
    });
    Ok(())
}

fn steer(
    mut commands: Commands,
    (mut intent, player): (ResMut<Intent>, Single<&Player>),
    (mut rudder, motor): (
        Single<&mut Foil, With<Rudder>>,
        Single<(&mut Propeller, &mut Transform)>,
    ),
    gun: Single<Entity, With<Gun>>,
    time: Res<Time<Fixed>>,
) {
    let is_manned = player.place == Place::Aboard;
    let helm = intent.helm * f32::from(is_manned);
    let seconds = time.timestep().as_secs_f32();
    let (mut motor, mut mount) = motor.into_inner();
    rudder
        .angle
        .smooth_nudge(&(RUDDER_ANGLE * helm.x), 6.0, seconds);
    // It idles ahead while the helm is over, so that the launch can turn on the spot.
    let throttle = if helm.y == 0.0 {
        0.25 * helm.x.abs()
    } else {
        helm.y.max(-0.6)
    };
    motor.throttle.smooth_nudge(&throttle, 3.0, seconds);
    let push = Quat::from_rotation_y(rudder.angle * MOTOR_ANGLE / RUDDER_ANGLE) * Vec3::X;
    mount.look_to(push, Vec3::Y);
    if std::mem::take(&mut intent.fires) && is_manned {
        commands.trigger(Interact::with(*gun));
    }
}

/// While it fires, lines draw the launch to its berth and lay it along the lock. They leave it free to rise and roll.
fn make_fast(
    firings: Firings<()>,
    mut boats: Query<(&Transform, &mut Velocity)>,
    time: Res<Time<Fixed>>,
) {
    let seconds = time.timestep().as_secs_f32();
    for firing in firings.iter() {
        let Ok((pose, mut velocity)) = boats.get_mut(firing.element) else {
            continue;
        };
        let pull = 3.0 * (BERTH - pose.translation.xz()) - 4.0 * velocity.linear.xz();
        let pull = pull.clamp_length_max(LINES_PULL);
        velocity.linear += vec3(pull.x, 0.0, pull.y) * seconds;
        let bow = pose.right();
        velocity.angular.y += (8.0 * bow.z * bow.x.signum() - 5.0 * velocity.angular.y) * seconds;
    }
}
