use bevy::prelude::*;
use bevy_sluice_core::{SluiceCorePlugin, SluiceSystems, SluiceTick, testing::*, tick_rate};

fn rate(app: &App) -> f64 {
    tick_rate(app.world().resource::<Time<Fixed>>())
}

#[test]
fn the_rate_is_60_unless_the_app_chose_one() {
    assert_eq!(rate(&app(SluiceCorePlugin)), 60.0);
    let own_rate = |app: &mut App| _ = app.insert_resource(Time::<Fixed>::from_hz(30.0));
    assert_eq!(rate(&app((own_rate, SluiceCorePlugin))), 30.0);
}

#[test]
fn stages_run_in_order_once_per_tick() {
    #[derive(Resource, Default)]
    struct Log(Vec<(u64, SluiceSystems)>);

    use SluiceSystems::*;
    let mut app = app(SluiceCorePlugin);
    app.init_resource::<Log>();
    for stage in [Physics, Sense, Surfaces, Forces, Logic] {
        let note = move |tick: Res<SluiceTick>, mut log: ResMut<Log>| log.0.push((tick.0, stage));
        app.add_systems(FixedUpdate, note.in_set(stage));
    }
    run_frame(&mut app, 0);
    run_frame(&mut app, 2);
    let expected: Vec<_> = (0..2)
        .flat_map(|tick| [Sense, Logic, Forces, Physics, Surfaces].map(|stage| (tick, stage)))
        .collect();
    assert_eq!(app.world().resource::<Log>().0, expected);
}

#[test]
fn pausing_virtual_time_stops_the_tick() {
    let mut app = app(SluiceCorePlugin);
    run_ticks(&mut app, 3);
    app.world_mut().resource_mut::<Time<Virtual>>().pause();
    run_ticks(&mut app, 3);
    assert_eq!(app.world().resource::<SluiceTick>().0, 3);
}
