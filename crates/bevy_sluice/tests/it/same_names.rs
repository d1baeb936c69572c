//! A restore never gives one thing's state to another, and whatever ticks can be saved.

use bevy::prelude::*;
use bevy_sluice::{
    core::{state_digest, testing::*},
    prelude::*,
    wiring::{constant, input},
};

use crate::yard::*;

fn adder(step: f32) -> Wiring {
    Wiring::default().with_output("out", constant(step).total(0.0))
}

fn capture(app: &mut App) -> Snapshot {
    Snapshot::from_bytes(Snapshot::capture(app.world_mut()).unwrap().as_bytes()).unwrap()
}

#[test]
fn whatever_the_tick_accepts_is_saved_and_goes_on_alike() {
    let odd: [fn() -> Wiring; 7] = [
        || {
            Wiring::default()
                .with_input("gain", f32::NAN)
                .with_output("out", input("gain"))
        },
        || Wiring::default().with_output("out", f32::NEG_INFINITY),
        || {
            Wiring::default().with_output(
                "out",
                OutputFormula::OnDeath {
                    value: 1.0,
                    radius: f32::INFINITY,
                },
            )
        },
        || Wiring::default().with_action(Action::when(1.0).with_threshold(f32::NAN)),
        || sensing("(raech: 1"),
        || sensing("(reach: inf)"),
        || sensing("\"), // [ \\"),
    ];
    fn sensing(parameters: &str) -> Wiring {
        Wiring::default().with_output(
            "out",
            OutputFormula::Sensor("Wetness".into(), parameters.into()),
        )
    }
    for wiring in odd {
        let mut app = calm_app();
        let element = app.world_mut().spawn(wiring()).id();
        let clock = app.world_mut().spawn(adder(1.0)).id();
        run_ticks(&mut app, 5);
        app.world_mut()
            .get_mut::<Wiring>(element)
            .unwrap()
            .set_input("late", f32::NAN);
        let snapshot = capture(&mut app);
        let go_on = |app: &mut App| {
            run_ticks(app, 3);
            (
                state_digest(app.world_mut()),
                output(app, clock),
                format!("{:?}", app.world().get::<Wiring>(element)),
            )
        };
        let expected = go_on(&mut app);
        snapshot.restore(app.world_mut()).unwrap();
        assert_eq!(go_on(&mut app), expected);
        assert_eq!(expected.1, 8.0);
    }
}

#[test]
fn an_element_that_three_circuits_share_comes_back_once() {
    let mut app = calm_app();
    let world = app.world_mut();
    let clock = world.spawn((Name::new("clock"), adder(1.0))).id();
    let lamps = ["a", "b", "c"].map(|name| {
        let lamp = world
            .spawn((
                Name::new(name),
                Wiring::default().with_output("out", input("in")),
            ))
            .id();
        world
            .entity_mut(lamp)
            .insert(Circuit::new([Wire::new(clock, "out", lamp, "in")]))
            .id()
    });
    run_ticks(&mut app, 5);
    let snapshot = capture(&mut app);
    app.world_mut().despawn(clock);
    run_ticks(&mut app, 2);
    snapshot.restore(app.world_mut()).unwrap();
    run_ticks(&mut app, 3);
    let world = app.world_mut();
    assert_eq!(world.query::<&Wiring>().iter(world).count(), 4);
    assert_eq!(lamps.map(|lamp| output(&mut app, lamp)), [7.0; 3]);
}

#[test]
fn entities_of_one_name_are_matched_by_order_until_their_number_changes() {
    for (name, has_root) in [None, Some("twin")]
        .into_iter()
        .flat_map(|name| [(name, false), (name, true)])
    {
        let mut app = calm_app();
        let world = app.world_mut();
        let [first, second, third, other] =
            [1.0, 10.0, 100.0, 1000.0].map(|step| world.spawn(adder(step)).id());
        for twin in [first, second, third] {
            if let Some(name) = name {
                world.entity_mut(twin).insert(Name::new(name));
            }
        }
        world.entity_mut(other).insert(Name::new("other"));
        if has_root {
            world
                .spawn((Name::new("level"), Circuit::default()))
                .add_children(&[first, second, third, other]);
        }
        run_ticks(&mut app, 2);
        let snapshot = capture(&mut app);
        let restore = |app: &mut App| {
            warnings(|| {
                run_ticks(app, 4);
                snapshot.restore(app.world_mut()).unwrap();
                run_ticks(app, 1);
            })
        };
        assert_eq!(restore(&mut app), [""; 0]);
        assert_eq!(
            [first, second, third].map(|twin| output(&mut app, twin)),
            [3.0, 30.0, 300.0]
        );

        app.world_mut().despawn(first);
        let said = restore(&mut app);
        assert!(
            said.iter().any(|line| line.contains("skipped")),
            "{name:?} {has_root}: {said:?}"
        );
        assert_eq!(
            [second, third, other].map(|element| output(&mut app, element)),
            [80.0, 800.0, 3000.0],
            "{name:?} {has_root}"
        );
    }
}

#[test]
fn a_canvas_and_a_water_do_not_take_the_state_of_one_of_their_name_that_is_gone() {
    let mut app = calm_app();
    let walls = [0.0, 5.0].map(|x| {
        paintable(
            &mut app,
            "wall",
            Vec3::ONE,
            Transform::from_xyz(x, 9.0, 0.0),
        )
    });
    let waters = [1.0, 2.0].map(|y| {
        app.world_mut()
            .spawn((WaterBody::sea(), Transform::from_xyz(0.0, y, 0.0)))
            .id()
    });
    wait_for_files(&mut app);
    paint(&mut app, walls[0], Paint::sphere(Vec3::Y * 9.5, 0.3));
    run_ticks(&mut app, 2);
    let snapshot = capture(&mut app);
    app.world_mut().despawn(walls[0]);
    app.world_mut().despawn(waters[0]);
    let said = warnings(|| snapshot.restore(app.world_mut()).unwrap());
    run_ticks(&mut app, 1);
    assert!(said.iter().any(|line| line.contains("skipped")), "{said:?}");
    assert_eq!(
        app.world()
            .get::<WetCanvas>(walls[1])
            .unwrap()
            .ledger()
            .painted,
        0
    );
    assert_eq!(place(&app, waters[1]).y, 2.0);
}
