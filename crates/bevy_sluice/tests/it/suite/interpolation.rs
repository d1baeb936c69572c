//! What is drawn between two ticks.

use std::time::Duration;

use bevy::{prelude::*, time::TimeUpdateStrategy};
use bevy_sluice::{core::state_digest, prelude::*};

use super::*;

fn at_144(plugins: SluicePlugins) -> App {
    let mut app = app(plugins);
    app.insert_resource(WaterWind::new(0.0, 0.0))
        .insert_resource(TimeUpdateStrategy::ManualDuration(
            Duration::from_secs(1) / 144,
        ));
    app
}

fn drawn(app: &App, entity: Entity) -> Vec3 {
    app.world()
        .get::<GlobalTransform>(entity)
        .unwrap()
        .translation()
}

fn boat(app: &mut App) -> Entity {
    app.world_mut()
        .spawn(WaterBody::sea().with_flow(Vec2::X * 2.0));
    let body = (RigidBody::Dynamic, density(500.0), moving_at(Vec3::X * 2.0));
    app.world_mut()
        .spawn((body, cuboid(2.0, 0.3, 1.0), Transform::default()))
        .id()
}

#[test]
fn a_boat_its_mast_and_a_door_move_evenly_on_every_frame() {
    let mut app = at_144(SluicePlugins::default().with_interpolation());
    let boat = boat(&mut app);
    let mast = app
        .world_mut()
        .spawn((Transform::from_xyz(0.0, 0.1, 0.0), ChildOf(boat)))
        .id();
    let door = app
        .world_mut()
        .spawn(Transform::from_xyz(20.0, 1.5, -8.0))
        .id();
    wire(
        &mut app,
        door,
        "(actions: [(when: Constant(1), effects: [MoveBy(offset: (50, 0, 0), speed: 2)])])",
    );
    (0..20).for_each(|_| app.update());
    for _ in 0..144 {
        let before = [boat, mast, door].map(|entity| drawn(&app, entity));
        app.update();
        for (entity, before) in [boat, mast, door].into_iter().zip(before) {
            let speed = 144.0 * (drawn(&app, entity) - before).x;
            assert!((speed - 2.0).abs() < 0.1, "{speed}");
        }
    }
}

#[test]
fn it_changes_no_digest_wakes_nothing_and_the_game_sees_true_poses() {
    let digests = [SluicePlugins::default().with_interpolation(), default()].map(|plugins| {
        let mut app = at_144(plugins);
        let check = |bodies: Query<(&Transform, &GlobalTransform), With<RigidBody>>| {
            assert!(
                bodies
                    .iter()
                    .all(|(own, global)| own.translation == global.translation())
            );
        };
        let (floor, puck) = (floor(&mut app), puck(&mut app, 0.0, 0.0, 3.0));
        app.world_mut().entity_mut(floor).remove::<WetCanvas>();

        app.update();
        app.add_systems(Update, check);
        (0..800).for_each(|_| app.update());
        assert!(is_asleep(&app, puck));
        state_digest(app.world_mut())
    });
    assert_eq!(digests[0], digests[1]);
}

#[test]
fn a_teleport_does_not_smear_on_the_tick_or_between_ticks() {
    let mut app = at_144(SluicePlugins::default().with_interpolation());
    let boat = boat(&mut app);
    let hop =
        move |mut poses: Query<&mut Transform>| poses.get_mut(boat).unwrap().translation.z += 1.0;
    app.add_systems(
        FixedUpdate,
        hop.before(SluiceSystems::Physics)
            .run_if(|tick: Res<SluiceTick>| tick.0 == 10),
    );
    for frame in 0..60 {
        if frame == 40 {
            app.world_mut()
                .run_system_cached(|mut pose: Single<&mut Transform, With<RigidBody>>| {
                    pose.translation.z += 1.0
                })
                .unwrap();
        }
        app.update();
        assert!((drawn(&app, boat).z - place(&app, boat).z).abs() < 0.01);
    }
    assert!((place(&app, boat).z - 2.0).abs() < 0.05);
}

#[test]
fn a_level_that_a_circuit_raises_is_drawn_rising_on_every_frame() {
    let mut app = at_144(SluicePlugins::default().with_interpolation());
    let lock = app
        .world_mut()
        .spawn(WaterBody::new(
            WaterKind::Canal,
            WaterShape::Rectangle(Vec2::splat(6.0)),
        ))
        .id();
    wire(
        &mut app,
        lock,
        r#"(actions: [(when: Constant(1), effects: [Custom("SetLevel", (speed: 0.5), {"level": Constant(9)})])])"#,
    );
    let mut next_level = || {
        app.update();
        let drawn = |water: WaterQuery| water.sample_drawn(Vec3::ZERO).unwrap().level;
        app.world_mut().run_system_cached(drawn).unwrap()
    };
    let levels: Vec<f32> = (0..100).map(|_| next_level()).collect();
    assert!(
        levels[20..]
            .windows(2)
            .all(|pair| (144.0 * (pair[1] - pair[0]) - 0.5).abs() < 0.01),
        "{levels:?}"
    );
}
