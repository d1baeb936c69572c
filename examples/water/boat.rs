//! A boat to steer with the arrow keys, and cameras that follow it.

use bevy::{
    camera::{CameraUpdateSystems, RenderTarget, ScalingMode, Viewport},
    math::Vec3Swizzles,
    prelude::*,
};
use bevy_rapier3d::prelude::*;
use bevy_sluice::prelude::*;
use sluice_examples::{Report, Vessel, scenery::*};

use crate::{
    afloat::clear_the_water,
    coast::{cove, solid_ground},
};

/// In boat lengths to the power of a half, per second: a Froude number of 0.45.
const FULL_SPEED: f32 = 1.4;

#[derive(Component)]
#[require(ExternalForce)]
struct Helm {
    /// From −1 to 1.
    throttle: f32,
    rudder: f32,
}

/// Where a camera stands and looks, in boat lengths ahead, up and to starboard.
#[derive(Component)]
struct Chase([Vec3; 2]);

/// A camera's part of the picture, in shares of it.
#[derive(Component)]
struct Pane(Rect);

pub fn plugin(app: &mut App) {
    app.add_systems(Update, steer)
        .add_systems(FixedUpdate, drive.before(SluiceSystems::Physics))
        .add_systems(
            PostUpdate,
            (
                chase
                    .after(bevy_sluice::core::InterpolationSystems)
                    .before(TransformSystems::Propagate),
                fit_panes.before(CameraUpdateSystems),
            ),
        );
}

fn under_way(world: &mut World, place: Vec3) -> Entity {
    Weather::DAY
        .with_sun(vec3(0.5, 0.75, -0.3))
        .spawn(world, place + Vec3::ONE, place);
    cove(world, WaterWind::new(2.0, 100.0), false);
    solid_ground(world, Vec3::NEG_Z * 15.0, 500.0);
    let pose = Transform::from_translation(place).with_rotation(Quat::from_rotation_y(1.45));
    let boat = Vessel {
        length: 6.0,
        freeboard: 0.55,
    }
    .launch(world, pose, |kit| {
        kit.launch(vec3(0.55, 0.07, 0.04));
        kit.at(vec3(-1.8, 0.72, -0.2), -1.57, |kit| {
            kit.figure(vec3(0.8, 0.55, 0.05))
        });
    });
    world.entity_mut(boat).insert(Helm {
        throttle: 1.0,
        rudder: 0.0,
    });
    Report::add(world, "speed", move |world| {
        format!(
            "{:.2}",
            world
                .get::<Velocity>(boat)
                .map_or(0.0, |velocity| velocity.linear.length())
        )
    });
    Report::add(world, "heel_degrees", move |world| {
        format!(
            "{:.1}",
            world
                .get::<Transform>(boat)
                .map_or(0.0, |pose| pose.up().angle_between(Vec3::Y).to_degrees())
        )
    });
    world
        .query_filtered::<Entity, With<Camera3d>>()
        .single(world)
        .expect("the weather has one camera")
}

pub fn boat(world: &mut World) {
    let camera = under_way(world, vec3(4.0, 0.0, -48.0));
    // A picture shows the wake, and a player needs to see ahead.
    let chase = match world.resource::<sluice_examples::Flags>().capture {
        Some(_) => [vec3(1.5, 0.62, -0.95), vec3(-0.6, 0.1, 0.0)],
        None => [vec3(-2.6, 1.1, 0.0), vec3(0.6, 0.1, 0.0)],
    };
    world.entity_mut(camera).insert(Chase(chase));
}

pub fn split_screen(world: &mut World) {
    let first = under_way(world, vec3(12.0, 0.0, -40.0));
    clear_the_water(world);
    let views = [
        (
            Rect::new(0.0, 0.0, 0.499, 1.0),
            [vec3(1.5, 0.45, -1.1), vec3(-0.2, 0.1, 0.0)],
        ),
        (
            Rect::new(0.501, 0.0, 1.0, 0.498),
            [vec3(-3.5, 3.0, 3.0), vec3(-0.8, 0.0, 0.0)],
        ),
        (
            Rect::new(0.501, 0.502, 1.0, 1.0),
            [vec3(0.6, -0.35, 0.8), vec3(0.0, -0.1, 0.0)],
        ),
    ];
    for (order, (pane, chase)) in views.into_iter().enumerate() {
        let camera = if order == 0 {
            first
        } else {
            world
                .entity_mut(first)
                .clone_and_spawn_with_opt_out(|cloner| {
                    _ = cloner.deny::<bevy::render::sync_world::RenderEntity>()
                })
        };
        let mut camera = world.entity_mut(camera);
        camera.insert((
            Camera {
                order: order as isize,
                ..default()
            },
            Pane(pane),
            Chase(chase),
        ));
        if order == 1 {
            let scaling_mode = ScalingMode::FixedVertical {
                viewport_height: 11.0,
            };
            camera.insert(Projection::from(OrthographicProjection {
                scaling_mode,
                ..OrthographicProjection::default_3d()
            }));
        }
    }
}

fn steer(keys: Res<ButtonInput<KeyCode>>, mut helm: Single<&mut Helm>, time: Res<Time>) {
    let axis = |more, less| f32::from(keys.pressed(more)) - f32::from(keys.pressed(less));
    helm.throttle = (helm.throttle
        + axis(KeyCode::ArrowUp, KeyCode::ArrowDown) * time.delta_secs())
    .clamp(-0.4, 1.0);
    helm.rudder = axis(KeyCode::ArrowLeft, KeyCode::ArrowRight);
}

fn drive(
    boat: Single<(
        &Helm,
        &Vessel,
        &Transform,
        &Velocity,
        &ColliderMassProperties,
        Has<Immersion>,
        &mut ExternalForce,
    )>,
) {
    let (helm, vessel, pose, velocity, mass, is_afloat, mut push) = boat.into_inner();
    let (ColliderMassProperties::MassProperties(mass), true) = (mass, is_afloat) else {
        *push = default();
        return;
    };
    let ahead = pose.right().with_y(0.0).normalize_or_zero();
    let speed = velocity.linear.dot(ahead);
    let wanted_turn = helm.rudder * 0.6 * speed / vessel.length;
    // The proxy has no keel, so its grip on the water is added here.
    let keel = -velocity.linear.with_y(0.0).reject_from_normalized(ahead);
    push.force = mass.mass
        * (ahead
            * 1.5
            * (helm.throttle * FULL_SPEED * vessel.length.sqrt() - speed).clamp(-2.0, 2.0)
            + keel);
    push.torque = Vec3::Y * mass.principal_inertia.y * 3.0 * (wanted_turn - velocity.angular.y);
}

fn chase(
    boat: Single<(&Transform, &Vessel), With<Helm>>,
    mut cameras: Query<(&Chase, &mut Transform), Without<Helm>>,
) {
    let (pose, vessel) = *boat;
    let heading = Quat::from_rotation_y(-pose.right().xz().to_angle());
    for (Chase(places), mut camera) in &mut cameras {
        let [eye, target] =
            places.map(|place| pose.translation.with_y(0.0) + heading * place * vessel.length);
        *camera = Transform::from_translation(eye).looking_at(target, Vec3::Y);
    }
}

fn fit_panes(
    mut cameras: Query<(&Pane, &RenderTarget, &mut Camera)>,
    windows: Query<&Window>,
    images: Res<Assets<Image>>,
) {
    for (Pane(pane), target, mut camera) in &mut cameras {
        let image = target.as_image().and_then(|image| images.get(image));
        let size = image
            .map(Image::size)
            .or(windows.single().ok().map(Window::physical_size))
            .unwrap_or_default()
            .as_vec2();
        camera.viewport = Some(Viewport {
            physical_position: (pane.min * size).as_uvec2(),
            physical_size: (pane.size() * size).as_uvec2().max(UVec2::ONE),
            ..default()
        });
    }
}
