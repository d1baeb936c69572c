//! Checkpoints. The examples' tests roll back a whole scene.

use bevy::prelude::*;
use bevy_sluice::{
    core::{
        Checkpoint, DigestDetails, Reversible, ReversibleCommands, SluiceAppExt, TickMessages,
        state_digest,
    },
    prelude::*,
    wiring::Block,
};

use super::*;

fn digests(app: &mut App, ticks: u32) -> Vec<u64> {
    let tick = |_| {
        run_ticks(app, 1);
        state_digest(app.world_mut())
    };
    (0..ticks).map(tick).collect()
}

fn sliding() -> (App, Entity, Entity) {
    let mut app = calm_app();
    let (floor, puck) = (floor(&mut app), puck(&mut app, -3.0, 0.0, 6.0));
    app.world_mut().entity_mut(puck).insert(Name::new("puck"));
    wait_for_files(&mut app);
    run_ticks(&mut app, 5);
    (app, floor, puck)
}

#[test]
fn an_edit_is_undone_if_it_came_after_and_applied_once_if_it_was_waiting() {
    let edits: [fn(&mut World, Entity, Entity); 8] = [
        |world, _, puck| kick(world, puck, Vec3::Y * 9.0),
        |world, _, puck| _ = world.entity_mut(puck).insert(moving_at(Vec3::Z)),
        |world, _, puck| _ = world.entity_mut(puck).insert(ball(0.1)),
        |world, floor, _| _ = world.entity_mut(floor).insert(Surface::named("ice")),
        |world, floor, _| _ = world.entity_mut(floor).insert(Sensor),
        |world, floor, _| _ = world.entity_mut(floor).remove::<Collider>(),
        |world, floor, _| world.get_mut::<Transform>(floor).unwrap().translation.y -= 0.2,
        |world, floor, _| {
            world
                .get_mut::<WetCanvas>(floor)
                .unwrap()
                .paint(Paint::sphere(Vec3::ZERO, 3.0).with_liquid(Liquid::OIL))
        },
    ];
    let unedited = digests(&mut sliding().0, 20);
    for (number, edit) in edits.into_iter().enumerate() {
        let (mut app, floor, puck) = sliding();
        let before = Checkpoint::capture(app.world_mut());
        edit(app.world_mut(), floor, puck);
        let after = Checkpoint::capture(app.world_mut());
        let edited = digests(&mut app, 20);
        assert_ne!(edited, unedited);
        for (checkpoint, expected) in [(&after, &edited), (&before, &unedited), (&after, &edited)] {
            checkpoint.restore(app.world_mut());
            assert!(
                digests(&mut app, 20) == *expected,
                "edit {number}, edited: {}",
                expected == &edited
            );
        }
    }
}

#[test]
fn what_a_circuit_has_done_is_undone() {
    let mut app = calm_app();
    let block = app.world_mut().spawn(Block::solid(IVec3::NEG_Y)).id();
    puck(&mut app, 0.0, 0.0, 0.0);
    let lamp = app
        .world_mut()
        .spawn((PointLight::default(), Transform::from_xyz(20.0, 1.5, -8.0)))
        .id();
    wire(&mut app, lamp, "(actions: [(when: Total(add: Constant(1)), threshold: 10, fire: Rising, effects: [
        SetLight(r: Constant(0), g: Constant(0), b: Constant(0)), SetVisible(Constant(0)),
        MoveBy(offset: (0, 3, 0), speed: 9), TurnBy(degrees: (0, 90, 0), speed: 900), SetBlockCollidability(coords: (0, -1, 0), solid: false),
    ])])");
    let state = |app: &App| {
        let (lamp, is_solid) = (
            app.world().entity(lamp),
            app.world().get::<Collider>(block).is_some(),
        );
        (
            lamp.get::<PointLight>().unwrap().intensity > 0.0,
            lamp.get() != Some(&Visibility::Hidden),
            is_solid,
            place(app, lamp.id()),
        )
    };
    run_ticks(&mut app, 5);
    let checkpoint = Checkpoint::capture(app.world_mut());
    let expected = digests(&mut app, 60);
    assert_eq!(state(&app), (false, false, false, vec3(20.0, 4.5, -8.0)));
    checkpoint.restore(app.world_mut());
    assert_eq!(state(&app), (true, true, true, vec3(20.0, 1.5, -8.0)));
    assert!(digests(&mut app, 60) == expected);
}

#[test]
fn a_reversible_entity_comes_and_goes_and_is_freed_with_the_last_checkpoint() {
    let (mut app, _, first) = sliding();
    app.world_mut().entity_mut(first).insert(Reversible);
    let checkpoint = Checkpoint::capture(app.world_mut());
    let expected = digests(&mut app, 10);

    app.world_mut()
        .commands()
        .entity(first)
        .despawn_reversibly();
    let second = puck(&mut app, 0.0, 2.0, 1.0);
    app.world_mut().entity_mut(second).insert(Reversible);
    run_ticks(&mut app, 10);
    let mut bodies = app.world_mut().query::<&RigidBody>();
    assert_eq!(
        bodies
            .iter(app.world())
            .filter(|&&body| body == RigidBody::Dynamic)
            .count(),
        1
    );
    checkpoint.restore(app.world_mut());
    assert!(digests(&mut app, 10) == expected && app.world().get_entity(second).is_err());

    app.world_mut()
        .commands()
        .entity(first)
        .despawn_reversibly();
    drop(checkpoint);
    run_ticks(&mut app, 1);
    assert!(app.world().get_entity(first).is_err());
}

#[test]
fn a_level_that_streams_in_and_out_keeps_working_through_a_restore() {
    let (mut app, old_floor, rider) = sliding();
    let checkpoint = Checkpoint::capture(app.world_mut());
    app.world_mut().despawn(old_floor);
    let new_floor = app
        .world_mut()
        .spawn((
            GROUND,
            cuboid(50.0, 0.1, 5.0),
            Surface::named("ice"),
            Transform::from_xyz(0.0, -1.1, 0.0),
        ))
        .id();
    wire(&mut app, new_floor, r#"(outputs: {"out": OnCollide(1)})"#);
    run_ticks(&mut app, 10);
    checkpoint.restore(app.world_mut());
    run_ticks(&mut app, 90);
    assert!(
        (place(&app, rider).y + 0.95).abs() < 0.02 && output(&mut app, new_floor) == 1.0,
        "{}",
        place(&app, rider)
    );
}

#[test]
fn a_replay_sends_only_the_messages_that_are_new_and_game_logic_sees_them_all() {
    #[derive(Resource, Clone, Default)]
    struct Score(usize);
    #[derive(Resource, Default)]
    struct Heard(usize);

    let mut app = calm_app();
    app.init_resource::<Score>()
        .init_resource::<Heard>()
        .add_checkpoint_resource::<Score>("game")
        .add_systems(
            FixedUpdate,
            (|events: TickMessages<CircuitEvent>, mut score: ResMut<Score>| {
                score.0 += events.iter().count()
            })
            .after(SluiceTickSystems),
        )
        .add_systems(
            Update,
            |mut events: MessageReader<CircuitEvent>, mut heard: ResMut<Heard>| {
                heard.0 += events.read().count()
            },
        );
    let bell = app.world_mut().spawn_empty().id();
    wire(
        &mut app,
        bell,
        r#"(actions: [(when: Constant(1), effects: [Send(name: "tick")]), (when: OnInteract(1), effects: [Send(name: "ring")])])"#,
    );
    let counts = |app: &App| {
        (
            app.world().resource::<Score>().0,
            app.world().resource::<Heard>().0,
        )
    };

    let checkpoint = Checkpoint::capture(app.world_mut());
    run_ticks(&mut app, 5);
    checkpoint.restore(app.world_mut());
    app.world_mut().trigger(Interact::with(bell));
    run_ticks(&mut app, 7);
    assert_eq!(counts(&app), (8, 8));

    // Going a long way back is a restart.
    run_ticks(&mut app, 200);
    checkpoint.restore(app.world_mut());
    run_ticks(&mut app, 7);
    assert_eq!(counts(&app), (7, 215));
}

#[test]
fn a_game_chooses_the_parts_and_finds_where_two_states_differ() {
    let (mut app, floor, puck) = sliding();
    let (checkpoint, then) = (
        Checkpoint::capture_parts(app.world_mut(), &["bodies", "water"]).unwrap(),
        DigestDetails::of(app.world_mut()),
    );
    let found = |app: &mut App| {
        DigestDetails::of(app.world_mut())
            .first_difference(&then)
            .map(|found| (found.part, found.entity.unwrap()))
    };
    assert_eq!(found(&mut app), None);
    let nudged = moving(velocity(&app, puck), spin(&app, puck) + Vec3::Y * 0.001);
    app.world_mut().entity_mut(puck).insert(nudged);
    assert_eq!(found(&mut app), Some(("bodies".into(), "puck".into())));

    paint(&mut app, floor, Paint::sphere(Vec3::ZERO, 1.0));
    run_ticks(&mut app, 3);
    checkpoint.restore(app.world_mut());
    assert_eq!(found(&mut app), Some(("wetmap".into(), "floor".into())));
    assert!(
        Checkpoint::capture_parts(app.world_mut(), &["bodys"])
            .unwrap_err()
            .to_string()
            .contains("bodies")
    );
    assert_eq!(
        warnings(|| checkpoint.restore(calm_app().world_mut())).len(),
        1
    );
}

#[test]
fn picking_something_up_is_undone_also_where_the_hand_is_newer() {
    let mut app = calm_app();
    let world = app.world_mut();
    let cup = world
        .spawn((
            FIXED,
            ball(0.1),
            Reversible,
            Transform::from_xyz(5.0, 1.0, 0.0),
        ))
        .id();
    run_ticks(&mut app, 2);
    let checkpoint = Checkpoint::capture(app.world_mut());
    let hand = app
        .world_mut()
        .spawn((Reversible, Transform::from_xyz(5.0, 0.0, 0.0)))
        .id();
    app.world_mut()
        .entity_mut(cup)
        .insert((ChildOf(hand), Transform::from_xyz(0.0, 1.0, 0.0)));
    run_ticks(&mut app, 2);
    checkpoint.restore(app.world_mut());
    assert_eq!(
        app.world()
            .get::<GlobalTransform>(cup)
            .unwrap()
            .translation(),
        vec3(5.0, 1.0, 0.0)
    );
    assert!(app.world().get_entity(hand).is_err());
}

#[test]
fn the_digest_covers_a_character_that_has_no_body() {
    let [here, there] = [0.0, 3.0].map(|x| {
        let mut app = calm_app();
        app.world_mut()
            .spawn((character(), ball(0.3), Transform::from_xyz(x, 0.0, 0.0)));
        state_digest(app.world_mut())
    });
    assert_ne!(here, there);
}

#[test]
fn what_slept_on_a_despawned_body_falls_alike_whether_a_checkpoint_holds_it_or_not() {
    for is_dynamic in [true, false] {
        let [held, free] = [true, false].map(|is_held| {
            let mut app = calm_app();
            let world = app.world_mut();
            world.spawn((
                GROUND,
                cuboid(9.0, 0.5, 9.0),
                Transform::from_xyz(0.0, -0.5, 0.0),
            ));
            let kind = if is_dynamic {
                RigidBody::Dynamic
            } else {
                FIXED
            };
            let part = (cuboid(0.5, 0.5, 0.5), Transform::default());
            let lower = world
                .spawn((
                    kind,
                    Reversible,
                    Transform::from_xyz(0.0, 0.5, 0.0),
                    children![part],
                ))
                .id();
            let upper = world
                .spawn((
                    RigidBody::Dynamic,
                    cuboid(0.4, 0.5, 0.4),
                    Transform::from_xyz(0.0, 1.5, 0.0),
                ))
                .id();
            run_ticks(&mut app, 200);
            assert!(is_asleep(&app, upper));
            let _checkpoint = is_held.then(|| Checkpoint::capture(app.world_mut()));
            app.world_mut()
                .commands()
                .entity(lower)
                .despawn_reversibly();
            app.world_mut().flush();
            let digests = digests(&mut app, 90);
            assert!(
                (place(&app, upper).y - 0.5).abs() < 0.02,
                "{}",
                place(&app, upper)
            );
            digests
        });
        assert!(held == free);
    }
}

#[test]
fn a_mesh_collider_that_the_tick_spawns_is_there_in_a_replay_too() {
    let (mut app, ..) = sliding();
    let mesh = Mesh3d(app.world_mut().add_asset(Cuboid::from_length(0.5)));
    let spawn = move |mut commands: Commands| {
        let hull = (bevy_sluice::core::MeshCollider::ConvexHull, mesh.clone());
        commands.spawn((
            RigidBody::Dynamic,
            Reversible,
            hull,
            Transform::from_xyz(0.0, 0.35, 2.0),
        ));
    };
    app.add_systems(
        FixedUpdate,
        spawn
            .run_if(|tick: Res<SluiceTick>| tick.0 == 7)
            .before(SluiceTickSystems),
    );
    let checkpoint = Checkpoint::capture(app.world_mut());
    let expected = digests(&mut app, 30);
    checkpoint.restore(app.world_mut());
    for digest in expected {
        app.world_mut().run_schedule(bevy::app::FixedMain);
        assert_eq!(state_digest(app.world_mut()), digest);
    }
}
