//! Many canvases, and many meshes under one.

use bevy::prelude::*;
use bevy_rapier3d::prelude::{Collider, RigidBody, Sleeping};
use bevy_sluice::{core::testing, prelude::*};

use crate::{Job, app, plots, ticking, timed};

fn tile(app: &mut App) -> Mesh3d {
    Mesh3d(app.world_mut().add_asset(Plane3d::default()))
}

fn coarse() -> WetCanvas {
    WetCanvas::from_density(16.0)
}

fn paint_all<Which: bevy::ecs::query::QueryFilter>(
    world: &mut World,
    paint: impl Fn(Vec3) -> Paint,
) {
    for (mut canvas, pose) in world
        .query_filtered::<(&mut WetCanvas, &Transform), Which>()
        .iter_mut(world)
    {
        canvas.paint(paint(pose.translation));
    }
}

/// A wall drips on each.
pub fn drip_catchers(count: u32) -> Job {
    let mut app = app();
    let (floor, wall) = (
        tile(&mut app),
        Mesh3d(app.world_mut().add_asset(Rectangle::from_length(0.25))),
    );
    for plot in plots(count, 2.0) {
        app.world_mut()
            .spawn((floor.clone(), coarse(), CatchesDrips, plot));
        app.world_mut().spawn((
            wall.clone(),
            coarse(),
            plot * Transform::from_xyz(0.0, 1.0, 0.0),
        ));
    }
    ticking(app, |world| {
        paint_all::<Without<CatchesDrips>>(world, |place| {
            Paint::sphere(place, 0.3).with_liquid(Liquid::WATER)
        })
    })
}

fn tiles_under_one_canvas(count: u32, canvas: WetCanvas) -> App {
    let mut app = app();
    let (tile, root) = (
        tile(&mut app),
        app.world_mut().spawn((canvas, Transform::default())).id(),
    );
    for plot in plots(count, 1.0) {
        app.world_mut().spawn((
            tile.clone(),
            Collider::cuboid(0.5, 0.01, 0.5),
            plot,
            ChildOf(root),
        ));
    }
    app
}

pub fn rain_on_tiles(count: u32) -> Job {
    ticking(tiles_under_one_canvas(count, coarse()), |world| {
        paint_all::<()>(world, |_| Paint::rain(Dir3::NEG_Y, 10.0, 0.05))
    })
}

/// The paint is the same at either size, so only the tick's own look at each mesh should grow.
pub fn sphere_among_meshes(count: u32) -> Job {
    ticking(
        tiles_under_one_canvas(count, WetCanvas::default()),
        |world| paint_all::<()>(world, |_| Paint::sphere(vec3(4.0, 0.2, 4.0), 1.0)),
    )
}

/// Each has a modifier of its own.
pub fn pucks_on_wet_tiles(count: u32) -> Job {
    let mut app = tiles_under_one_canvas(count, coarse());
    paint_all::<()>(app.world_mut(), |_| {
        Paint::below(Vec3::Y, Dir3::Y)
            .with_liquid(Liquid::OIL)
            .with_amount(30)
    });
    for plot in plots(count, 1.0) {
        app.world_mut().spawn((
            RigidBody::Dynamic,
            Sleeping::disabled(),
            Collider::cuboid(0.2, 0.05, 0.2),
            plot * Transform::from_xyz(0.0, 0.06, 0.0),
        ));
    }
    ticking(app, |_| {})
}

pub fn wetness_sensors(count: u32) -> Job {
    let mut app = app();
    let (tile, sensor) = (
        tile(&mut app),
        Wiring::default().with_output("out", OutputFormula::Sensor("Wetness".into(), default())),
    );
    for plot in plots(count, 2.0) {
        app.world_mut()
            .spawn((tile.clone(), coarse(), sensor.clone(), plot));
    }
    ticking(app, |_| {})
}

/// From adding a canvas to its being ready.
fn layout(cards: u32, pose: fn(f32) -> Transform) -> Job {
    let corners = [Vec3::ZERO, Vec3::X, Vec3::Y].map(|corner| corner * 0.2);
    let positions: Vec<Vec3> = (0..cards)
        .flat_map(|card| corners.map(|corner| pose(card as f32) * corner))
        .collect();
    let mesh = Mesh::new(default(), default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions);
    Box::new(move || {
        let mut app = app();
        let mesh = Mesh3d(app.world_mut().add_asset(mesh.clone()));
        app.world_mut().spawn((mesh, WetCanvas::from_density(32.0)));
        timed(|| testing::wait_for_files(&mut app))
    })
}

pub fn stacked_layout(cards: u32) -> Job {
    layout(cards, |_| default())
}

/// All in one bush, a metre across.
pub fn foliage_layout(cards: u32) -> Job {
    layout(cards, |card| {
        let scatter = (card * vec3(0.819_172_5, 0.671_043_6, 0.549_700_5)).fract();
        Transform::from_translation(scatter).with_rotation(Quat::from_euler(
            EulerRot::YXZ,
            card,
            card * 0.37,
            0.0,
        ))
    })
}
