//! A boat with a hole in it. Space bails, and P plugs the hole or opens it again.

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use bevy_sluice::{
    prelude::*,
    water::{Bilge, BoatHull, Leak},
};
use sluice_examples::{Report, launch, scenery::*};

use super::helm::{Chase, Helm, is_played};

/// The hole's area for each m³ that the hull holds, which sinks a launch in under a minute.
const HOLE: f32 = 0.012;

/// On the leak, with its area when it is open.
#[derive(Component)]
struct Hole(f32);

pub fn plugin(app: &mut App) {
    app.add_systems(Update, save_the_boat.run_if(is_played));
}

pub fn build(world: &mut World) {
    let daylight = Weather::DAY
        .with_sun(vec3(-0.3, 0.75, 0.5))
        .spawn(world, Vec3::ONE, Vec3::ZERO);
    world
        .entity_mut(daylight.camera)
        .insert(Chase([vec3(0.5, 0.62, 0.85), vec3(0.0, -0.02, 0.0)]));
    world.insert_resource(WaterWind::new(3.0, 40.0));
    world.spawn((Name::new("sea"), WaterBody::sea()));
    let boat = launch(world, default(), 0.34, |kit| {
        kit.launch(vec3(0.7, 0.68, 0.6))
    });
    world.entity_mut(boat).insert(Helm).observe(hole);
    for (nth, x) in [-1.75, 0.1, 1.25].into_iter().enumerate() {
        let cargo = Kit::build(world, |kit| {
            kit.block(
                (Finish::Planks, vec3(0.6, 0.36, 0.12)),
                (-0.2, -0.13, -0.2),
                (0.2, 0.13, 0.2),
            )
        });
        let pose = Transform::from_xyz(x, 0.1, 0.15 * nth as f32 - 0.15)
            .with_rotation(Quat::from_rotation_y(x));
        world.entity_mut(cargo).insert((
            Name::new(format!("crate {nth}")),
            RigidBody::Dynamic,
            Collider::cuboid(0.2, 0.13, 0.2),
            ColliderMassProperties::Density(350.0),
            pose,
        ));
    }
    Report::add(world, "litres_aboard", move |world| {
        format!(
            "{:.0}",
            world
                .get::<Bilge>(boat)
                .map_or(0.0, |bilge| 1000.0 * bilge.volume)
        )
    });
    Report::add_place(world, "boat_height", boat, |place| place.y);
}

fn hole(
    added: On<Add, BoatHull>,
    hulls: Query<&BoatHull>,
    mut crates: Query<&mut Transform, (With<Collider>, Without<Helm>)>,
    mut commands: Commands,
) -> Result {
    let hull = hulls.get(added.entity)?;
    let (area, place) = (
        HOLE * hull.capacity(),
        hull.centre_of_mass() * vec3(1.0, 2.0, 1.0),
    );
    commands.entity(added.entity).with_child((
        Name::new("hole"),
        Leak::new(area),
        Hole(area),
        Transform::from_translation(place),
    ));
    // On a ship the crates stand on deck.
    for mut pose in crates.iter_mut().filter(|_| hull.is_decked()) {
        pose.translation.y += hull.freeboard();
    }
    Ok(())
}

fn save_the_boat(
    keys: Res<ButtonInput<KeyCode>>,
    boat: Single<(&BoatHull, &mut Bilge)>,
    hole: Single<(&Hole, &mut Leak)>,
) {
    let ((hull, mut bilge), (Hole(open), mut leak)) = (boat.into_inner(), hole.into_inner());
    bilge.pump = 0.03 * hull.capacity() * f32::from(keys.pressed(KeyCode::Space));
    if keys.just_pressed(KeyCode::KeyP) {
        leak.area = open - leak.area;
    }
}
