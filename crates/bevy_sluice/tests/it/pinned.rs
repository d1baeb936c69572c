//! Whole scenes against constants. They are the only expected values that come from the code's own output.
//!
//! A change to either constant changes what games replay, so its commit says why.

use bevy::prelude::*;
use bevy_sluice::{
    core::{state_digest, testing::*},
    prelude::*,
};

use crate::yard::*;

const TICKS: u32 = 600;

/// A sea over a beach, stains that run and drip, and a circuit that senses and drives both.
fn quay() -> App {
    let mut app = app(SluicePlugins::default());
    app.insert_resource(WaterWind::new(6.0, 20.0));
    let world = app.world_mut();
    let slope = Transform::from_xyz(0.0, -3.0, 0.0)
        .with_rotation(Quat::from_xyzw(0.0, 0.0, 0.025, 1.0).normalize());
    let beach = Mesh3d(world.add_asset(Cuboid::new(160.0, 0.1, 60.0)));
    world.spawn((beach, slope, WaterBed));
    world.spawn((Name::new("sea"), WaterBody::sea().with_flow(vec2(0.2, 0.1))));
    let lock = WaterBody::new(WaterKind::Canal, WaterShape::Rectangle(Vec2::splat(4.0)));
    let lock = world
        .spawn((
            Name::new("lock"),
            lock,
            Transform::from_xyz(0.0, 1.0, 100.0),
        ))
        .id();
    let [buoy, hose, feeler] = [
        ("buoy", vec3(30.0, -1.0, 3.0)),
        ("hose", vec3(0.0, 4.5, 2.0)),
        ("feeler", vec3(0.0, 4.3, 0.3)),
    ]
    .map(|(name, place)| {
        world
            .spawn((Name::new(name), Transform::from_translation(place)))
            .id()
    });

    let wall = paintable(
        &mut app,
        "wall",
        vec3(3.0, 2.0, 0.4),
        Transform::from_xyz(0.0, 4.5, 0.0),
    );
    let deck = paintable(
        &mut app,
        "deck",
        vec3(8.0, 0.2, 8.0),
        Transform::from_xyz(0.0, 2.9, 0.0),
    );
    app.world_mut().entity_mut(deck).insert(CatchesDrips);
    paint(&mut app, wall, Paint::sphere(vec3(0.8, 3.8, 0.3), 0.5));
    paint(
        &mut app,
        deck,
        Paint::sphere(vec3(1.0, 3.0, 2.0), 1.5).with_liquid(Liquid::OIL),
    );

    wire(
        &mut app,
        buoy,
        r#"(outputs: {"out": Total(add: Sensor("Depth"))})"#,
    );
    wire(
        &mut app,
        feeler,
        r#"(outputs: {"out": Total(add: Sensor("Wetness"))})"#,
    );
    wire(
        &mut app,
        hose,
        r#"(actions: [
        (when: Rising(SineWave(amplitude: 1, frequency: 2)), effects: [Custom("Spray", (liquid: "paint", radius: 0.3))]),
        (when: Delay(value: Input("in"), ticks: 7), threshold: 100, fire: Rising, effects: [
            MoveTo(position: (-1, 5, 2), speed: 0.5),
            Custom("SetWind", (), {"speed": Constant(9), "direction": Constant(70)}),
        ]),
    ])"#,
    );
    wire(
        &mut app,
        lock,
        r#"(actions: [(when: Constant(1), effects: [Custom("SetLevel", (speed: 0.1), {"level": Input("in")})])])"#,
    );
    app.world_mut().spawn(Circuit::new([
        Wire::new(buoy, "out", hose, "in"),
        Wire::new(feeler, "out", lock, "in"),
    ]));
    wait_for_files(&mut app);
    app
}

#[test]
fn canvases_circuits_and_the_sea_give_the_pinned_digest() {
    let mut app = quay();
    run_ticks(&mut app, TICKS);
    // The circuit has felt the sea, so the digest covers the waves too.
    assert_eq!(app.world().resource::<WaterWind>().speed, 9.0);
    assert_eq!(state_digest(app.world_mut()), 0x43e1_6897_9298_95ce);
}

/// Rapier repeats only on one platform.
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
#[test]
fn rigid_bodies_give_the_pinned_digest() {
    use bevy_rapier3d::prelude::*;

    let mut app = quay();
    let shapes = [
        Collider::cuboid(0.5, 0.4, 0.3),
        Collider::ball(0.4),
        Collider::capsule_x(2.0, 0.3),
        Collider::round_cuboid(0.3, 0.3, 0.3, 0.1),
        Collider::compound(vec![
            (Vec3::X, Quat::IDENTITY, Collider::cone(0.5, 0.5)),
            (Vec3::NEG_X, Quat::IDENTITY, Collider::cylinder(0.5, 0.5)),
        ]),
    ];
    let dynamic = |place: Vec3| {
        (
            RigidBody::Dynamic,
            ColliderMassProperties::Density(450.0),
            Transform::from_translation(place),
        )
    };
    for (shape, number) in shapes.into_iter().zip(0_u8..) {
        let number = f32::from(number);
        app.world_mut().spawn((
            shape,
            dynamic(vec3(-20.0, 1.0 + 1.5 * number, 0.3 * number)),
        ));
    }
    let wet = paintable(&mut app, "crate", Vec3::ONE, default());
    let world = app.world_mut();
    world.entity_mut(wet).insert(dynamic(vec3(-12.0, 1.0, 0.0)));
    world.spawn((
        Collider::cuboid(0.2, 0.05, 0.2),
        Surface::named("wood"),
        Velocity::linear(Vec3::X * 4.0),
        dynamic(vec3(-2.0, 3.05, 2.0)),
    ));

    let field: SurfaceMap = (0..16)
        .map(|cell| ["ice", "sand", "stone"][cell % 3])
        .collect();
    let heights = (0..25_u8).map(|point| f32::from(point % 5) * 0.1).collect();
    world.spawn((
        Collider::heightfield(heights, 5, 5, vec3(20.0, 3.0, 20.0)),
        field,
        Transform::from_xyz(0.0, 10.0, 40.0),
    ));
    world.spawn((
        Collider::ball(0.3),
        Surface::named("rubber"),
        ReportsImpacts::default(),
        dynamic(vec3(1.0, 13.0, 46.0)),
    ));
    world.spawn((
        Collider::cuboid(9.0, 0.1, 2.0),
        Surface::named("rubber"),
        SurfaceVelocity(Vec3::X * 0.4),
        Transform::from_xyz(0.0, 20.0, 0.0),
    ));
    world.spawn((
        Collider::cuboid(0.3, 0.3, 0.3),
        Surface::named("steel"),
        dynamic(vec3(0.0, 20.5, 1.0)),
    ));
    world.spawn((
        RigidBody::KinematicPositionBased,
        Collider::capsule_y(0.4, 0.3),
        KinematicCharacterController::default(),
        Transform::from_xyz(0.0, 20.81, -1.0),
    ));
    let plate = world
        .spawn((
            Name::new("plate"),
            Sensor,
            Collider::cuboid(0.2, 1.0, 2.0),
            Transform::from_xyz(1.5, 21.2, 0.0),
        ))
        .id();
    let gun = world
        .spawn((
            Name::new("gun"),
            Collider::ball(0.3),
            Transform::from_xyz(-20.0, 3.0, 8.0),
        ))
        .id();
    world.spawn(Circuit::new([Wire::new(plate, "out", gun, "in")]));
    wire(
        &mut app,
        plate,
        r#"(outputs: {"out": OnCollide(1), "metal": Total(add: Sensor("Touching", "metal"))})"#,
    );
    wire(
        &mut app,
        gun,
        r#"(actions: [(when: Input("in"), cooldown: 40, effects: [SpawnProjectile(lifetime: 20)])])"#,
    );
    wait_for_files(&mut app);

    run_ticks(&mut app, TICKS);
    let world = app.world_mut();
    assert!(
        world
            .query::<&bevy_sluice::wiring::Projectile>()
            .iter(world)
            .count()
            > 2
    );
    assert!(world.get::<WetCanvas>(wet).unwrap().ledger().wet > 0);
    assert_eq!(state_digest(world), 0x7225_4901_9e79_36f0);
}
