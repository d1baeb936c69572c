//! The plugin group.

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use bevy_sluice::{
    core::{state_digest, testing::*},
    materials::MaterialHooks,
    prelude::*,
};

/// Something of each plugin. Returns a box on a 17° slope, which only our combine order holds.
fn populate(world: &mut World) -> Entity {
    let tilt = Transform::from_rotation(Quat::from_rotation_z(17_f32.to_radians()));
    let grip = |friction, friction_combine| PhysicsMaterial {
        friction,
        friction_combine,
        ..default()
    };
    let plate = Wiring::default().with_output("pressed", OutputFormula::OnCollide(1.0));
    world.spawn((
        Name::new("slope"),
        tilt,
        Collider::cuboid(50.0, 0.5, 5.0),
        grip(0.4, CombineMode::Multiply),
        plate,
    ));
    world.spawn((
        Name::new("ball"),
        RigidBody::Dynamic,
        Collider::ball(0.3),
        Transform::from_xyz(0.0, 3.0, 3.0),
    ));
    world.spawn((Name::new("sea"), WaterBody::sea()));
    let mut canvas = WetCanvas::default();
    canvas.paint(Paint::uv(vec2(0.5, 0.2), 0.1));
    world.spawn((Name::new("wall"), canvas));
    world
        .spawn((
            Name::new("box"),
            tilt * Transform::from_xyz(0.0, 0.6, 0.0),
            RigidBody::Dynamic,
            Collider::cuboid(0.5, 0.1, 0.5),
            grip(0.5, CombineMode::Min),
        ))
        .id()
}

#[test]
fn the_state_is_the_same_at_any_frame_rate_and_the_digest_notices_a_change() {
    let digest = |frames: &[u32], edit: fn(&mut World)| {
        let mut app = app(SluicePlugins::default());
        populate(app.world_mut());
        edit(app.world_mut());
        wait_for_files(&mut app);
        frames
            .iter()
            .cycle()
            .take(frames.len() * 120 / frames.iter().sum::<u32>() as usize)
            .for_each(|&ticks| run_frame(&mut app, ticks));
        state_digest(app.world_mut())
    };
    let steady = digest(&[1], |_| {});
    assert_eq!(
        [digest(&[2], |_| {}), digest(&[0, 0, 1, 11], |_| {})],
        [steady; 2]
    );
    assert_ne!(
        digest(&[1], |world| world.resource_mut::<WaterWind>().speed = 6.0),
        steady
    );
    assert_ne!(
        digest(&[1], |world| world
            .resource_mut::<WetSettings>()
            .drip_rate = 0.4),
        steady
    );
    assert_ne!(
        digest(&[1], |world| world.insert_resource(CombinePriority::PHYSX)),
        steady
    );
}

#[test]
fn an_app_may_add_rapier_itself() {
    let own_rapier = |app: &mut App| {
        app.insert_resource(TimestepMode::Fixed {
            dt: 1.0 / 60.0,
            substeps: 1,
        });
        app.add_plugins(RapierPhysicsPlugin::<MaterialHooks>::default().in_fixed_schedule());
    };
    let mut app = app((
        SluicePlugins::default()
            .build()
            .disable::<SluiceRapierPlugin>(),
        own_rapier,
    ));
    let held = populate(app.world_mut());
    let start = app.world().get::<Transform>(held).unwrap().translation;
    run_ticks(&mut app, 120);
    assert!(
        app.world()
            .get::<Transform>(held)
            .unwrap()
            .translation
            .distance(start)
            < 0.02
    );
}

#[test]
fn an_asset_store_that_exists_is_kept() {
    let with_a_mesh = |app: &mut App| {
        std::mem::forget(
            app.init_asset::<Mesh>()
                .world_mut()
                .add_asset::<Mesh>(Cuboid::default()),
        )
    };
    assert_eq!(
        app((with_a_mesh, SluicePlugins::default()))
            .world()
            .resource::<Assets<Mesh>>()
            .len(),
        1
    );
}

#[test]
fn a_pile_falls_alike_in_any_order_of_spawning_and_with_any_other_components() {
    #[derive(Component)]
    struct Unrelated;

    let digest = |is_reversed: bool, marks_every: usize| {
        let mut app = crate::yard::calm_app();
        crate::yard::floor(&mut app);
        let mut numbers: Vec<usize> = (0..24).collect();
        if is_reversed {
            numbers.reverse();
        }
        for number in numbers {
            let [x, y] = [number % 3, number / 3].map(|count| count as f32);
            let place = Transform::from_xyz(0.42 * x + 0.09 * y, 0.3 + 0.45 * y, 0.03 * y);
            let body = (RigidBody::Dynamic, Collider::cuboid(0.2, 0.2, 0.2), place);
            let mut body = app.world_mut().spawn(body);
            if number % marks_every == 0 {
                body.insert(Unrelated);
            }
        }
        wait_for_files(&mut app);
        run_ticks(&mut app, 180);
        state_digest(app.world_mut())
    };
    let plain = digest(false, 1);
    assert_eq!(
        [digest(true, 1), digest(false, 2), digest(true, 5)],
        [plain; 3]
    );
}
