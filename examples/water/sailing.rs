//! A sloop with a keel, a rudder and a sail. In a capture it steers itself to windward.

use bevy::prelude::*;
use bevy_rapier3d::prelude::Velocity;
use bevy_sluice::{
    prelude::*,
    water::{BoatHull, Foil, FoilForce},
};
use sluice_examples::{Fittings, Flags, Report, Rudder, launch, scenery::*};

use super::helm::{Chase, HARD_OVER, Helm, axis, is_played, take_the_helm};

/// The angle off the wind that a capture holds, in radians.
const CLOSE_HAULED: f32 = 0.82;

/// On the sail's foil, with its full area.
#[derive(Component)]
struct Sail(f32);

/// A cloth, with the direction of the edge that it swings about.
#[derive(Component)]
struct Cloth(Vec3);

pub fn plugin(app: &mut App) {
    app.add_systems(Update, reef.run_if(is_played)).add_systems(
        FixedUpdate,
        (hold_course.run_if(not(is_played)), swing_cloths).before(SluiceSystems::Physics),
    );
}

pub fn build(world: &mut World) {
    let daylight = Weather::DAY
        .with_sun(vec3(0.2, 0.6, 0.7))
        .spawn(world, Vec3::ONE, Vec3::ZERO);
    let flags = world.resource::<Flags>().clone();
    // A picture shows the bow, and a player needs to see ahead.
    let chase = match flags.capture {
        Some(_) => [vec3(1.35, 0.45, 1.45), vec3(-0.25, 0.42, 0.0)],
        None => [vec3(-2.2, 0.85, 0.0), vec3(0.6, 0.35, 0.0)],
    };
    world.entity_mut(daylight.camera).insert(Chase(chase));
    world.insert_resource(WaterWind::new(7.0, 135.0));
    world.spawn((Name::new("sea"), WaterBody::sea()));

    let boat = launch(world, default(), 0.45, |kit| {
        kit.sloop(vec3(0.04, 0.1, 0.28))
    });
    world.entity_mut(boat).observe(rig);
    let main = (Kit::MAST_FOOT.with_y(1.9), vec3(0.0, 7.5, 0.0), 4.0, true);
    let jib = (vec3(3.9, 1.35, 0.0), vec3(-2.55, 6.5, 0.0), 2.7, false);
    for (tack, head, foot, has_boom) in [main, jib].into_iter().filter(|_| flags.model.is_none()) {
        let cloth = Kit::build(world, |kit| kit.fore_and_aft_sail(head, foot, has_boom));
        world.entity_mut(cloth).insert((
            Cloth(head.normalize()),
            Transform::from_translation(tack),
            ChildOf(boat),
        ));
    }
    take_the_helm(world, boat);
    Report::add(world, "to_windward", move |world| {
        let place = world
            .get::<Transform>(boat)
            .map_or(Vec3::ZERO, |pose| pose.translation);
        format!("{:.1}", place.xz().dot(upwind(*world.resource())))
    });
}

fn upwind(wind: WaterWind) -> Vec2 {
    -Vec2::from_angle(wind.direction.to_radians())
}

fn rig(added: On<Add, BoatHull>, hulls: Query<&BoatHull>, mut commands: Commands) -> Result {
    let fittings = Fittings::of(hulls.get(added.entity)?);
    let sail = (Sail(fittings.sail().1.area), fittings.sail());
    let mut boat = commands.entity(added.entity);
    boat.with_child(fittings.keel())
        .with_child(fittings.rudder())
        .with_child(sail);
    Ok(())
}

fn hold_course(
    boat: Single<(&Transform, &Velocity, &BoatHull), With<Helm>>,
    mut rudder: Single<&mut Foil, With<Rudder>>,
    _: Single<&Sail>,
    water: WaterQuery,
) {
    let (pose, velocity, hull) = *boat;
    let off_the_wind = upwind(water.wind()).angle_to(pose.right().xz());
    let to_starboard = CLOSE_HAULED.copysign(off_the_wind) - off_the_wind;
    let damping = 0.25 * hull.length().sqrt() * velocity.angular.y;
    rudder.angle = (1.5 * to_starboard + damping).clamp(-HARD_OVER, HARD_OVER);
}

fn reef(keys: Res<ButtonInput<KeyCode>>, sail: Single<(&Sail, &mut Foil)>, time: Res<Time>) {
    let (Sail(full), mut foil) = sail.into_inner();
    let hoisting = 0.5 * full * axis(&keys, KeyCode::ArrowUp, KeyCode::ArrowDown);
    foil.area = (foil.area + hoisting * time.delta_secs()).clamp(0.0, *full);
}

/// The cloth only shows what the foil does.
fn swing_cloths(
    sail: Single<(&Sail, &Foil, &FoilForce)>,
    mut cloths: Query<(&Cloth, &mut Transform)>,
    time: Res<Time>,
) {
    let (Sail(full), foil, result) = *sail;
    for (Cloth(luff), mut pose) in &mut cloths {
        pose.rotation.smooth_nudge(
            &Quat::from_axis_angle(*luff, result.angle),
            3.0,
            time.delta_secs(),
        );
        let hoisted = (foil.area / full).sqrt().max(0.02);
        pose.scale = vec3(hoisted, hoisted, hoisted.copysign(result.angle));
    }
}
