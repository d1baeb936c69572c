use bevy::prelude::*;
use bevy_sluice_core::testing::*;
use bevy_sluice_wiring::*;

use crate::*;

#[test]
fn a_paused_circuit_steps_as_it_would_have_run_while_others_go_on() {
    let mut app = app(WiringPlugin);
    let [button, delay, other] = [
        OutputFormula::OnInteract(1.0),
        input("in").delay(1),
        constant(1.0).total(0.0),
    ]
    .map(|formula| element(&mut app, formula));
    edit(&mut app, delay).actions.push(sender(input("in")));
    let circuit = connect(&mut app, &[(button, delay)]);
    app.world_mut()
        .entity_mut(circuit)
        .insert(CircuitPause::default());
    interact(&mut app, button);
    assert_eq!(firing_ticks(&mut app, 5), [0; 0]);
    let steps = [(); 4].map(|()| {
        app.world_mut()
            .get_mut::<CircuitPause>(circuit)
            .unwrap()
            .step(1);
        (firing_ticks(&mut app, 3).len(), output(&mut app, delay))
    });
    assert_eq!(steps, [(1, 0.0), (0, 0.0), (0, 1.0), (0, 0.0)]);
    assert_eq!(output(&mut app, other), 17.0);

    app.world_mut().entity_mut(circuit).remove::<CircuitPause>();
    interact(&mut app, button);
    assert_eq!(trace(&mut app, delay, 4), [0.0, 0.0, 1.0, 0.0]);
}

#[test]
fn a_probe_keeps_the_last_ticks_even_of_a_frame_that_holds_many() {
    let mut app = app(WiringPlugin);
    let [clock, sink] =
        [constant(1.0).total(0.0), input("in") * 10.0].map(|formula| element(&mut app, formula));
    connect(&mut app, &[(clock, sink)]);
    app.world_mut().entity_mut(sink).insert(Probe::new(3));
    run_frame(&mut app, 5);
    let probe = app.world().get::<Probe>(sink).unwrap();
    assert_eq!(
        probe
            .input("in")
            .chain(probe.output("out"))
            .collect::<Vec<_>>(),
        [3.0, 4.0, 5.0, 20.0, 30.0, 40.0]
    );
}

#[test]
fn a_graph_has_every_wire_with_its_value_and_names_stay_text() {
    let mut app = app(WiringPlugin);
    let [source, sink] = [constant(2.5), input("in")].map(|formula| element(&mut app, formula));
    app.world_mut()
        .entity_mut(source)
        .insert(Name::new("\"]; evil [x=\"\\"));
    app.world_mut()
        .entity_mut(sink)
        .insert(Name::new("<b>&lt;\n\\N"));
    let circuit = connect(&mut app, &[(source, sink)]);
    app.world_mut()
        .spawn((Name::new("east"), ChildOf(circuit)))
        .add_child(source);
    run_ticks(&mut app, 1);
    let expected = r#"digraph circuit {
    rankdir=LR;
    node [shape=box];
    n0 [label="east/\"]; evil [x=\"\\"];
    n1 [label="<b>&amp;lt;\n\\N"];
    n0 -> n1 [label="out → in\n2.5"];
}
"#;
    assert_eq!(graphviz(app.world(), circuit), expected);
}
