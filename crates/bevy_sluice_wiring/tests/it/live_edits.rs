use bevy::prelude::*;
use bevy_sluice_core::testing::*;
use bevy_sluice_wiring::*;

use crate::*;

#[test]
fn a_pulse_in_a_delay_arrives_on_time_whatever_is_edited_around_it() {
    let mut app = app(WiringPlugin);
    let [source, delay, other] = [constant(1.0).rising(), input("in").delay(6), input("in")]
        .map(|formula| element(&mut app, formula));
    let circuit = connect(&mut app, &[(source, delay)]);
    run_ticks(&mut app, 3);
    app.world_mut()
        .get_mut::<Circuit>(circuit)
        .unwrap()
        .wires
        .push(Wire::new(delay, "out", other, "in"));
    run_ticks(&mut app, 1);
    edit(&mut app, delay)
        .outputs
        .insert("another".into(), input("more").delay(2));
    edit(&mut app, delay)
        .outputs
        .insert("out".into(), input("in").delay(6) * 3.0);
    assert_eq!(trace(&mut app, delay, 5), [0.0, 0.0, 0.0, 3.0, 0.0]);
}

#[test]
fn an_action_put_before_another_gives_it_no_false_edge() {
    let mut app = app(WiringPlugin);
    let actor = app
        .world_mut()
        .spawn(Wiring::default().with_action(sender(1.0).with_fire(FireMode::Rising)))
        .id();
    assert_eq!(firing_ticks(&mut app, 2), [0]);
    edit(&mut app, actor)
        .actions
        .insert(0, sender(0.0).with_fire(FireMode::Falling));
    assert_eq!(firing_ticks(&mut app, 2), [0; 0]);
}

#[test]
fn a_reload_keeps_memory_pulses_and_the_game_s_own_edits() {
    const FILE: &str = r#"(
        elements: {
            "button": (outputs: {"out": OnInteract(1)}),
            "count": (inputs: {"gain": 1}, outputs: {"out": Logic(Mul, Counter(up: Delay(value: Input("in"), ticks: 4)), Input("gain"))}),
            "echo": (outputs: {"out": Input("in"), "cut": Input("cut")}),
        },
        wires: [(from: "button.out", to: "count.in"), (from: "count.out", to: "echo.cut")],
    )"#;
    let (mut app, folder) = app_with_files(&[("a", FILE)]);
    let root = level(&mut app, &[]);
    let [button, count, echo] = ["button", "count", "echo"].map(|name| child(&app, root, name));
    edit(&mut app, count).set_input("gain", 10.0);
    app.world_mut().get_mut::<Circuit>(root).unwrap().wires[1].input = "in".into();
    for ticks in [8, 2] {
        interact(&mut app, button);
        run_ticks(&mut app, ticks);
    }
    write(
        &folder,
        "a",
        &FILE
            .replace("Mul", "Sum")
            .replace("\"echo\": (", "\"new\": (), \"echo\": ("),
    );
    wait_until(&mut app, |world| {
        world.get::<Children>(root).unwrap().len() == 4
    });
    assert_eq!(trace(&mut app, echo, 5), [10.0, 11.0, 11.0, 11.0, 12.0]);
    assert_eq!(app.world().get::<Circuit>(root).unwrap().wires.len(), 2);
}
