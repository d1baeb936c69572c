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

const LEVER: &str = r#"(
    elements: {"lever": (outputs: {"out": Toggle(flip: OnInteract(1))}), "door": (outputs: {"out": Input("in")}), "lamp": ()},
    wires: [(from: "lever.out", to: "door.in")],
)"#;

/// Reloads `LEVER` with one more element.
fn reload(app: &mut App, folder: &TempDir, root: Entity) {
    write(
        folder,
        "a",
        &LEVER.replace("\"lamp\"", "\"new\": (), \"lamp\""),
    );
    wait_until(app, |world| {
        let mut children = world.get::<Children>(root).unwrap().iter();
        children.any(|child| world.get(child) == Some(&Name::new("new")))
    });
}

#[test]
fn a_reload_leaves_what_the_game_has_despawned_unwired_cloned_or_ranked() {
    let (mut app, folder) = app_with_files(&[("a", LEVER)]);
    let root = level(&mut app, &["door"]);
    let [lever, door, lamp] = ["lever", "door", "lamp"].map(|name| child(&app, root, name));
    let world = app.world_mut();
    world.despawn(lever);
    world.entity_mut(door).remove::<Wiring>();
    let clone = world.entity_mut(lamp).clone_and_spawn();
    world.get_mut::<Circuit>(root).unwrap().priority = 5;
    world
        .entity_mut(root)
        .insert(bevy::ecs::entity_disabling::Disabled);
    reload(&mut app, &folder, root);
    assert_eq!(
        app.world().get::<Children>(root).unwrap()[..],
        [door, lamp, clone, child(&app, root, "new")]
    );
    assert!(app.world().get::<Wiring>(door).is_none());
    assert_eq!(app.world().get::<Circuit>(root).unwrap().priority, 5);
}

#[test]
fn an_entity_that_takes_over_an_element_takes_its_memory_and_wires() {
    let (mut app, folder) = app_with_files(&[("a", LEVER)]);
    let root = level(&mut app, &["lever"]);
    let [lever, door] = ["lever", "door"].map(|name| child(&app, root, name));
    interact(&mut app, lever);
    run_ticks(&mut app, 2);
    app.world_mut().despawn(lever);
    app.world_mut().spawn((Name::new("lever"), ChildOf(root)));
    reload(&mut app, &folder, root);
    assert_eq!(trace(&mut app, door, 3), [1.0; 3]);
    assert_eq!(app.world().get::<Circuit>(root).unwrap().wires.len(), 1);
}

#[test]
fn an_edit_during_a_pause_keeps_the_interaction_that_waits() {
    let mut app = app(WiringPlugin);
    let count = element(&mut app, OutputFormula::OnInteract(1.0).total(0.0));
    app.world_mut()
        .entity_mut(count)
        .insert(CircuitPause::default());
    interact(&mut app, count);
    run_ticks(&mut app, 2);
    edit(&mut app, count).set_input("other", 1.0);
    assert_eq!(trace(&mut app, count, 1), [0.0]);
    app.world_mut().entity_mut(count).remove::<CircuitPause>();
    assert_eq!(trace(&mut app, count, 2), [1.0; 2]);
}

#[test]
fn a_delay_that_is_edited_at_any_moment_lets_each_pulse_out_once_at_its_width() {
    const PULSES: [f32; 8] = [1.0, 0.0, 2.0, 2.0, 0.0, 0.0, 0.0, 3.0];
    let mut app = app(WiringPlugin);
    for (before, after) in [(3, 6), (6, 3), (6, 0), (0, 4)] {
        for edited_at in 1..15 {
            let delay = element(&mut app, input("in").delay(before));
            let out: Vec<f32> = (0..40)
                .map(|tick| {
                    if tick == edited_at {
                        edit(&mut app, delay)
                            .outputs
                            .insert("out".into(), input("in").delay(after));
                    }
                    let value = if tick == 30 {
                        9.0
                    } else {
                        PULSES.get(tick).copied().unwrap_or(0.0)
                    };
                    edit(&mut app, delay).set_input("in", value);
                    trace(&mut app, delay, 1)[0]
                })
                .collect();
            let pulses: Vec<_> = out
                .split(|&value| value == 0.0)
                .filter(|pulse| !pulse.is_empty())
                .collect();
            assert_eq!(
                pulses,
                [&[1.0][..], &[2.0, 2.0], &[3.0], &[9.0]],
                "{before} to {after} at {edited_at}"
            );
            assert_eq!(
                out[30 + after as usize],
                9.0,
                "{before} to {after} at {edited_at}"
            );
        }
    }
}

#[test]
fn a_file_that_is_emptied_and_written_again_loses_nothing() {
    const TOP: &str = r#"(circuits: {"part": (file: "b.circuit.ron")})"#;
    const COUNTER: &str =
        r#"(elements: {"count": (outputs: {"out": Counter(up: OnInteract(1))})})"#;
    for (name, text, blank) in [
        ("a", TOP, ""),
        ("b", COUNTER, ""),
        ("b", COUNTER, "\u{feff}// To come.\r\n"),
    ] {
        let (mut app, folder) = app_with_files(&[("a", TOP), ("b", COUNTER)]);
        let root = level(&mut app, &[]);
        let counter = |world: &mut World| {
            world
                .query_filtered::<Entity, With<Wiring>>()
                .single(world)
                .unwrap()
        };
        let count = counter(app.world_mut());
        for _ in 0..5 {
            interact(&mut app, count);
            run_ticks(&mut app, 2);
        }
        write(&folder, name, blank);
        wait_until(&mut app, |world| {
            !world.resource::<FileErrors>().0.is_empty()
        });
        assert!(errors(&app)[0].contains("empty"), "{:?}", errors(&app));
        assert_eq!(trace(&mut app, count, 1), [5.0]);
        write(
            &folder,
            name,
            &format!("{}, priority: 1)", &text[..text.len() - 1]),
        );
        write(
            &folder,
            "a",
            &format!("{}, priority: 1)", &TOP[..TOP.len() - 1]),
        );
        wait_until(&mut app, |world| {
            world.get::<Circuit>(root).unwrap().priority == 1
        });
        assert_eq!(trace(&mut app, count, 1), [5.0]);
    }
}
