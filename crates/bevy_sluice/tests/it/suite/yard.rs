//! Parts for small worlds that use several plugins at once.

use bevy::{ecs::system::RunSystemOnce, prelude::*};
use bevy_sluice::prelude::*;

use super::*;

pub fn calm_app() -> App {
    let mut app = app(SluicePlugins::default());
    app.insert_resource(WaterWind::new(0.0, 0.0));
    app
}

/// A box with a collider and a coarse canvas.
pub fn paintable(app: &mut App, name: &'static str, size: Vec3, pose: Transform) -> Entity {
    let world = app.world_mut();
    let mesh = Mesh3d(world.add_asset(Cuboid::from_size(size)));
    let collider = cuboid(size.x / 2.0, size.y / 2.0, size.z / 2.0);
    world
        .spawn((
            Name::new(name),
            GROUND,
            mesh,
            collider,
            WetCanvas::from_density(16.0),
            pose,
        ))
        .id()
}

/// A level floor 8 m square, with its top at 0.
pub fn floor(app: &mut App) -> Entity {
    paintable(
        app,
        "floor",
        vec3(8.0, 0.2, 8.0),
        Transform::from_xyz(0.0, -0.1, 0.0),
    )
}

/// A slab 0.4 m square that lies on that floor.
pub fn puck(app: &mut App, x: f32, z: f32, speed: f32) -> Entity {
    let body = (
        RigidBody::Dynamic,
        moving_at(Vec3::X * speed),
        density(500.0),
    );
    app.world_mut()
        .spawn((
            body,
            cuboid(0.2, 0.05, 0.2),
            Transform::from_xyz(x, 0.05, z),
        ))
        .id()
}

pub fn place(app: &App, entity: Entity) -> Vec3 {
    app.world().get::<Transform>(entity).unwrap().translation
}

pub fn paint(app: &mut App, canvas: Entity, paint: Paint) {
    app.world_mut()
        .get_mut::<WetCanvas>(canvas)
        .unwrap()
        .paint(paint);
}

pub fn wire(app: &mut App, element: Entity, text: &str) {
    let wiring: Wiring = bevy_sluice::core::file::parse_value(text).unwrap();
    app.world_mut().entity_mut(element).insert(wiring);
}

pub fn output(app: &mut App, element: Entity) -> f32 {
    app.world_mut()
        .run_system_once(move |signals: Signals| signals.output(element, "out"))
        .unwrap()
}
