//! Many bodies of water, beds and dry hulls.

use bevy::prelude::*;
use bevy_rapier3d::prelude::{Collider, ColliderMassProperties, RigidBody, Sleeping};
use bevy_sluice::{core::testing, prelude::*};

use crate::{Job, app, plots, ticking, timed};

const PLOT_M: f32 = 16.0;

fn pond() -> WaterBody {
    WaterBody::new(WaterKind::Pool, WaterShape::Rectangle(Vec2::splat(6.0)))
}

fn float() -> impl Bundle {
    (
        RigidBody::Dynamic,
        Sleeping::disabled(),
        Collider::cuboid(0.5, 0.5, 0.5),
        ColliderMassProperties::Density(500.0),
    )
}

pub fn with_floats(count: u32) -> Job {
    let mut app = app();
    for plot in plots(count, PLOT_M) {
        app.world_mut().spawn((pond(), plot));
        app.world_mut().spawn((float(), plot));
    }
    ticking(app, |_| {})
}

pub fn boats_with_cargo(count: u32) -> Job {
    let (mut app, hull) = (
        app(),
        DryHull::from_mesh(&Cuboid::from_length(3.0).into()).unwrap(),
    );
    app.world_mut().spawn(WaterBody::sea());
    for plot in plots(count, PLOT_M) {
        app.world_mut().spawn((
            hull.clone(),
            Collider::cuboid(1.5, 0.1, 1.5),
            plot * Transform::from_xyz(0.0, -0.6, 0.0),
        ));
        app.world_mut().spawn((float(), plot));
    }
    ticking(app, |_| {})
}

/// The frame in which the ponds and these beds appear.
fn first_frame(count: u32, bed: Mesh, beds: Vec<Transform>) -> Job {
    Box::new(move || {
        let mut app = app();
        let world = app.world_mut();
        let bed = Mesh3d(world.add_asset(bed.clone()));
        world.spawn_batch(beds.iter().map(|&pose| {
            (
                bed.clone(),
                WaterBed,
                pose * Transform::from_xyz(0.0, -2.0, 0.0),
            )
        }));
        world.spawn_batch(plots(count, PLOT_M).map(|plot| (pond(), plot)));
        timed(|| testing::run_frame(&mut app, 0))
    })
}

/// It has a vertex to the metre, and grows with the number of ponds.
pub fn beds_of_one_terrain(count: u32) -> Job {
    let side = PLOT_M * (count as f32).sqrt() + PLOT_M;
    let terrain = Plane3d::default()
        .mesh()
        .size(side, side)
        .subdivisions(side as u32);
    first_frame(
        count,
        terrain.into(),
        vec![Transform::from_translation(
            vec3(1.0, 0.0, 1.0) * (side - PLOT_M) / 2.0,
        )],
    )
}

pub fn beds_of_their_own(count: u32) -> Job {
    first_frame(
        count,
        Plane3d::default()
            .mesh()
            .size(8.0, 8.0)
            .subdivisions(7)
            .into(),
        plots(count, PLOT_M).collect(),
    )
}
