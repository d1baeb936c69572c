//! Plays a glTF level from its extras: `cargo run --example level -- --model my_level.glb`.
//!
//! It knows nothing of the level. Click a mesh to use the element that it belongs to. A capture uses every element
//! once. With no `--model` it plays `assets/level/level.gltf`.

use std::process::ExitCode;

use bevy::{asset::AssetPath, camera::primitives::Aabb, gltf::GltfLoaderSettings, prelude::*};
use bevy_rapier3d::prelude::*;
use bevy_skein::SkeinPlugin;
use bevy_sluice::{
    core::{Pending, Scenes},
    prelude::*,
};
use sluice_examples::{Example, Flags, Played, Report, scenery::Weather};

#[derive(Component)]
struct Level;

fn main() -> ExitCode {
    Example {
        name: "level",
        scenes: &[("level", build)],
        settings: None,
        plugin,
    }
    .run()
}

fn plugin(app: &mut App) {
    let is_capture = not(resource_exists::<Played>);
    app.add_plugins(SkeinPlugin { handle_brp: false })
        // Rapier does not register this one, and a level needs it to give a body its density.
        .register_type::<ColliderMassProperties>()
        .add_systems(Update, (look_at_level, follow_mouse))
        .add_systems(
            FixedUpdate,
            use_everything
                .run_if(is_capture)
                .run_if(run_once)
                .before(SluiceTickSystems),
        );
}

fn build(world: &mut World) {
    let path = world
        .resource::<Flags>()
        .model
        .clone()
        .map_or("level/level.gltf".into(), AssetPath::from_path_buf);
    let scene = (world.resource::<AssetServer>().load_builder())
        .with_settings(|settings: &mut GltfLoaderSettings| settings.load_cameras = false)
        .load(GltfAssetLabel::Scene(0).from_asset(path));
    world.spawn((Level, WorldAssetRoot(scene), Pending::<Level>::default()));
    Weather::DAY
        .with_sun(vec3(-0.4, 0.7, 0.6))
        .spawn(world, Vec3::ONE, Vec3::ZERO);
}

/// Puts the camera where it sees every mesh, and reports where each body ends.
fn look_at_level(
    mut commands: Commands,
    (level, scenes): (Single<Entity, (With<Level>, With<Pending<Level>>)>, Scenes),
    meshes: Query<(&Aabb, &GlobalTransform)>,
    bodies: Query<(Entity, &Name), With<RigidBody>>,
    mut camera: Single<&mut Transform, (With<Camera3d>, Without<WaterMirror>)>,
) {
    if scenes.are_loading(*level) {
        return;
    }
    commands.entity(*level).remove::<Pending<Level>>();
    let corners = || {
        meshes.iter().flat_map(|(bounds, pose)| {
            [bounds.min(), bounds.max()].map(|corner| pose.transform_point(corner.into()))
        })
    };
    if let Some((low, high)) = corners().reduce(Vec3::min).zip(corners().reduce(Vec3::max)) {
        let middle = low.midpoint(high);
        **camera = Transform::from_translation(middle + vec3(0.15, 0.42, 0.8) * low.distance(high))
            .looking_at(middle, Vec3::Y);
    }
    for (body, name) in &bodies {
        let name = name.to_string();
        commands.queue(move |world: &mut World| {
            Report::add(world, name, move |world| {
                let place = world
                    .get(body)
                    .map_or(Vec3::NAN, GlobalTransform::translation);
                format!("{:.3} {:.3} {:.3}", place.x, place.y, place.z)
            })
        });
    }
}

fn follow_mouse(
    mut commands: Commands,
    (buttons, window): (Res<ButtonInput<MouseButton>>, Single<&Window>),
    camera: Single<(&Camera, &GlobalTransform), Without<WaterMirror>>,
    physics: ReadRapierContext,
) {
    let (camera, eye) = *camera;
    if buttons.just_pressed(MouseButton::Left)
        && let Some(ray) = window
            .cursor_position()
            .and_then(|cursor| camera.viewport_to_world(eye, cursor).ok())
        && let Ok(physics) = physics.single()
        && let Some((hit, _)) = physics.cast_ray(
            ray.origin,
            *ray.direction,
            f32::MAX,
            true,
            QueryFilter::new().exclude_sensors(),
        )
    {
        commands.trigger(Interact::with(hit));
    }
}

fn use_everything(mut commands: Commands, elements: Query<Entity, With<Wiring>>) {
    elements
        .iter()
        .for_each(|element| commands.trigger(Interact::with(element)));
}
