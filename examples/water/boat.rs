//! A boat to steer with the arrow keys, and cameras that follow it.

use bevy::{
    camera::{CameraUpdateSystems, RenderTarget, ScalingMode, Viewport},
    prelude::*,
};
use bevy_sluice::{prelude::*, water::BoatHull};
use sluice_examples::{Fittings, launch, scenery::*};

use super::{
    afloat::clear_the_water,
    coast::{cove, solid_ground},
    helm::{Chase, take_the_helm},
};

/// A camera's part of the picture, in shares of it.
#[derive(Component)]
struct Pane(Rect);

pub fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, fit_panes.before(CameraUpdateSystems));
}

fn under_way(world: &mut World, place: Vec3) -> Entity {
    Weather::DAY
        .with_sun(vec3(0.5, 0.75, -0.3))
        .spawn(world, place + Vec3::ONE, place);
    cove(world, WaterWind::new(2.0, 100.0), false);
    solid_ground(world, Vec3::NEG_Z * 15.0, 500.0);
    let pose = Transform::from_translation(place).with_rotation(Quat::from_rotation_y(1.45));
    let boat = launch(world, pose, 0.34, |kit| {
        kit.launch(vec3(0.55, 0.07, 0.04));
        kit.at(vec3(-1.8, 0.72, -0.2), -1.57, |kit| {
            kit.figure(vec3(0.8, 0.55, 0.05))
        });
    });
    world.entity_mut(boat).observe(fit_out);
    take_the_helm(world, boat);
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

fn fit_out(added: On<Add, BoatHull>, hulls: Query<&BoatHull>, mut commands: Commands) -> Result {
    let fittings = Fittings::of(hulls.get(added.entity)?);
    let mut boat = commands.entity(added.entity);
    boat.with_child(fittings.keel())
        .with_child(fittings.rudder())
        .with_child(fittings.motor());
    Ok(())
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
