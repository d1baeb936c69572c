use bevy::prelude::*;
use bevy_sluice_core::testing::*;
use bevy_sluice_wiring::*;

use crate::*;

fn clone(app: &mut App, root: Entity) -> Entity {
    app.world_mut()
        .entity_mut(root)
        .clone_and_spawn_with_opt_out(|builder| _ = builder.linked_cloning(true))
}

#[test]
fn a_clone_has_the_memory_and_its_wires_lead_to_the_clones() {
    let mut app = app(WiringPlugin);
    let [shared, count, sink] = [
        constant(1.0),
        (OutputFormula::OnInteract(100.0) + input("in")).total(0.0),
        input("in"),
    ]
    .map(|formula| element(&mut app, formula));
    let root = connect(&mut app, &[(shared, count), (count, sink)]);
    app.world_mut()
        .entity_mut(root)
        .insert(Transform::default())
        .add_child(count);
    // A grandchild, which has no clone yet when the circuit is cloned.
    app.world_mut().entity_mut(count).add_child(sink);
    run_ticks(&mut app, 4);

    for copy in [(); 2].map(|()| clone(&mut app, root)) {
        let first_child = |parent| app.world().get::<Children>(parent).unwrap()[0];
        let (count, sink) = (first_child(copy), first_child(first_child(copy)));
        assert_eq!(
            app.world().get::<Circuit>(copy).unwrap().wires,
            [
                Wire::new(shared, "out", count, "in"),
                Wire::new(count, "out", sink, "in")
            ]
        );
    }
    let copy = clone(&mut app, root);
    let copied_sink = app.world().get::<Circuit>(copy).unwrap().wires[1].to;
    interact(&mut app, count);
    assert_eq!(trace(&mut app, copied_sink, 2), [3.0, 4.0]);
    assert_eq!(output(&mut app, sink), 104.0);
}

#[test]
fn a_cloned_level_keeps_what_the_game_set_and_stands_alone() {
    let file = r#"(
        elements: {"clock": (inputs: {"step": 1}, outputs: {"out": Total(add: Input("step"))}), "sink": (outputs: {"out": Input("in")})},
        wires: [(from: "clock.out", to: "sink.in")],
    )"#;
    let (mut app, _folder) = app_with_files(&[("a", file)]);
    let root = level(&mut app, &[]);
    let clock = child(&app, root, "clock");
    edit(&mut app, clock).set_input("step", 10.0);
    run_ticks(&mut app, 3);
    let logged = warnings(|| {
        let copy = clone(&mut app, root);
        let sink = child(&app, copy, "sink");
        assert_eq!(trace(&mut app, sink, 2), [30.0, 40.0]);
        app.world_mut().despawn(root);
        assert_eq!(trace(&mut app, sink, 2), [50.0, 60.0]);
        assert_eq!(app.world().get::<Circuit>(copy).unwrap().wires.len(), 1);
    });
    assert_eq!(logged, [""; 0]);
}
