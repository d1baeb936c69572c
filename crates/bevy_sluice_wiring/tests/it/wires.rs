use bevy::prelude::*;
use bevy_sluice_core::testing::*;
use bevy_sluice_wiring::*;
use proptest::prelude::*;

use crate::*;

#[test]
fn each_element_between_adds_one_tick() {
    let mut app = app(WiringPlugin);
    let [source, first, second] =
        [constant(7.0), input("in"), input("in")].map(|formula| element(&mut app, formula));
    connect(&mut app, &[(source, first), (first, second)]);
    assert_eq!(trace(&mut app, second, 4), [0.0, 0.0, 7.0, 7.0]);
}

#[test]
fn the_last_wire_wins_then_the_higher_priority_then_the_larger_value() {
    let mut app = app(WiringPlugin);
    let [two, five, nine, sink] = [2.0, 5.0, 9.0, 0.0].map(|value| element(&mut app, value));
    connect(&mut app, &[(nine, sink), (two, sink), (five, sink)]);
    run_ticks(&mut app, 1);
    assert_eq!(delivered(&mut app, sink), 5.0);

    let rival = connect(&mut app, &[(two, sink)]);
    assert_eq!(warnings(|| run_ticks(&mut app, 3)).len(), 1);
    assert_eq!(delivered(&mut app, sink), 5.0);

    app.world_mut().get_mut::<Circuit>(rival).unwrap().priority = 1;
    run_ticks(&mut app, 1);
    assert_eq!(delivered(&mut app, sink), 2.0);
}

fn sink_starting_at(app: &mut App, value: f32) -> Entity {
    let wiring = Wiring::default()
        .with_input("in", value)
        .with_output("out", input("in"));
    app.world_mut().spawn(wiring).id()
}

#[test]
fn an_unwired_input_holds_its_starting_value_and_returns_to_it() {
    let mut app = app(WiringPlugin);
    let source = element(&mut app, 5.0);
    let sink = sink_starting_at(&mut app, 3.0);
    assert_eq!(trace(&mut app, sink, 1), [3.0]);
    let circuit = connect(&mut app, &[(source, sink)]);
    assert_eq!(trace(&mut app, sink, 2), [3.0, 5.0]);
    app.world_mut().despawn(circuit);
    assert_eq!(trace(&mut app, sink, 2)[1], 3.0);
    app.world_mut()
        .get_mut::<Wiring>(sink)
        .unwrap()
        .set_input("in", 4.0);
    assert_eq!(trace(&mut app, sink, 1), [4.0]);
}

#[test]
fn a_wire_from_a_despawned_source_remains_and_carries_zero() {
    let mut app = app(WiringPlugin);
    let source = element(&mut app, 5.0);
    let sink = sink_starting_at(&mut app, 3.0);
    connect(&mut app, &[(source, sink)]);
    run_ticks(&mut app, 2);
    app.world_mut().despawn(source);
    assert_eq!(trace(&mut app, sink, 3), [5.0, 0.0, 0.0]);
}

#[test]
fn an_input_merges_every_wire_whatever_its_circuit() {
    for (merge, expected) in [
        (Merge::Last, 5.0),
        (Merge::Sum, 7.0),
        (Merge::Max, 5.0),
        (Merge::Min, 2.0),
    ] {
        for is_one_circuit in [true, false] {
            let mut app = app(WiringPlugin);
            let [two, five] = [2.0, 5.0].map(|value| element(&mut app, value));
            let sink = sink_starting_at(&mut app, 100.0);
            edit(&mut app, sink).merge.insert("in".into(), merge);
            if is_one_circuit {
                connect(&mut app, &[(two, sink), (five, sink)]);
            } else {
                connect(&mut app, &[(two, sink)]);
                app.world_mut()
                    .spawn(Circuit::new([Wire::new(five, "out", sink, "in")]).with_priority(1));
            }
            assert_eq!(
                warnings(|| assert_eq!(trace(&mut app, sink, 2), [100.0, expected])),
                [""; 0]
            );
        }
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    /// A ring of six, where each adds its own number to the one before. Each has a circuit of its own.
    #[test]
    fn the_order_of_spawning_changes_nothing(order in Just((0..6).collect::<Vec<usize>>()).prop_shuffle()) {
        let mut app = app(WiringPlugin);
        let mut ring = [Entity::PLACEHOLDER; 6];
        for &index in &order {
            ring[index] = element(&mut app, input("in") + (index + 1) as f32);
        }
        for &index in &order {
            connect(&mut app, &[(ring[index], ring[(index + 1) % 6])]);
        }
        prop_assert_eq!(trace(&mut app, ring[5], 8), [6.0, 11.0, 15.0, 18.0, 20.0, 21.0, 27.0, 32.0]);
    }
}
