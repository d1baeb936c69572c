//! The tick's rate, its schedule and its pause.

use bevy::{
    ecs::{
        schedule::ScheduleLabel,
        system::{RunSystemOnce, ScheduleSystem},
    },
    prelude::*,
};
use bevy_sluice::{
    core::{state_digest, testing::*, tick_rate},
    prelude::*,
};

use crate::yard::*;

/// A rough sea, a sine of 1 Hz, a stain and a sliding puck.
fn scene(plugins: SluicePlugins) -> (App, Entity) {
    let mut app = app(plugins);
    app.insert_resource(WaterWind::new(10.0, 0.0));
    app.world_mut()
        .spawn((WaterBody::sea(), Transform::from_xyz(0.0, -5.0, 0.0)));
    let floor = floor(&mut app);
    puck(&mut app, 0.0, 0.0, 4.0);
    paint(&mut app, floor, Paint::sphere(Vec3::X, 1.0));
    wire(
        &mut app,
        floor,
        r#"(outputs: {"out": SineWave(amplitude: 1, frequency: 1)})"#,
    );
    wait_for_files(&mut app);
    (app, floor)
}

fn height(app: &mut App) -> f32 {
    app.world_mut()
        .run_system_once(|water: WaterQuery| {
            water.sample_drawn(vec3(31.0, 0.0, 7.0)).unwrap().height
        })
        .unwrap()
}

#[test]
fn a_game_can_state_a_rate_of_64() {
    assert_eq!(
        tick_rate(
            app(SluicePlugins::default().with_tick_rate(64.0))
                .world()
                .resource()
        ),
        64.0
    );
    assert_eq!(
        warnings(|| drop(app(SluicePlugins::default().with_tick_rate(f64::NAN)))).len(),
        1
    );
}

#[test]
fn a_change_of_rate_ten_minutes_in_makes_no_jump_and_is_kept_by_a_snapshot() {
    let (mut app, sine) = scene(SluicePlugins::default());
    app.insert_resource(SluiceTick(36_000));
    run_ticks(&mut app, 2);
    let before = height(&mut app);
    app.world_mut()
        .resource_mut::<Time<Fixed>>()
        .set_timestep_hz(61.0);
    run_ticks(&mut app, 1);
    assert!((height(&mut app) - before).abs() < 0.05);
    run_ticks(&mut app, 5);
    let expected = ops::sin(std::f32::consts::TAU * (2.0 / 60.0 + 5.0 / 61.0));
    assert!((output(&mut app, sine) - expected).abs() < 1e-4);

    let (mut loaded, _) = scene(SluicePlugins::default().with_tick_rate(61.0));
    Snapshot::capture(app.world_mut())
        .unwrap()
        .restore(loaded.world_mut())
        .unwrap();
    let [ours, theirs] = [&mut app, &mut loaded].map(|app| {
        run_ticks(app, 1);
        height(app)
    });
    assert_eq!(ours, theirs);
}

#[test]
fn a_condition_on_one_set_pauses_everything_and_the_drawn_sea_too() {
    #[derive(Resource)]
    struct Paused;

    let [(mut paused, _), (mut plain, _)] = [(); 2].map(|()| scene(SluicePlugins::default()));
    paused.configure_sets(
        FixedUpdate,
        SluiceTickSystems.run_if(not(resource_exists::<Paused>)),
    );
    run_ticks(&mut paused, 10);
    paused.insert_resource(Paused);
    run_ticks(&mut paused, 1);
    let held = (state_digest(paused.world_mut()), height(&mut paused));
    paused.insert_resource(bevy::time::TimeUpdateStrategy::ManualDuration(
        std::time::Duration::from_millis(7),
    ));
    for _ in 0..20 {
        paused.update();
        assert_eq!(
            (state_digest(paused.world_mut()), height(&mut paused)),
            held
        );
    }
    paused.world_mut().remove_resource::<Paused>();
    run_ticks(&mut paused, 30);
    run_ticks(&mut plain, 40);
    assert_eq!(
        state_digest(paused.world_mut()),
        state_digest(plain.world_mut())
    );
}

#[test]
fn in_a_schedule_of_the_game_s_every_system_is_in_the_set_and_gives_the_same_state() {
    #[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
    struct Netcode;

    let [(mut own, _), (mut plain, _)] =
        [SluicePlugins::default().in_schedule(Netcode), default()].map(scene);
    run_ticks(&mut own, 5);
    (0..40).for_each(|_| own.world_mut().run_schedule(Netcode));
    run_ticks(&mut plain, 40);
    assert_eq!(
        state_digest(own.world_mut()),
        state_digest(plain.world_mut())
    );

    let schedule = own.get_schedule(Netcode).unwrap();
    let in_set = schedule
        .graph()
        .systems_in_set(SluiceTickSystems.intern())
        .unwrap();
    // Bevy adds sync points of its own.
    let is_sync_point =
        |system: &ScheduleSystem| system.system_type() == std::any::TypeId::of::<ApplyDeferred>();
    assert!(
        schedule
            .systems()
            .unwrap()
            .all(|(key, system)| in_set.contains(&key) || is_sync_point(system))
    );
    assert!(
        own.get_schedule(FixedUpdate)
            .is_none_or(|schedule| schedule.graph().systems.is_empty())
    );
}
