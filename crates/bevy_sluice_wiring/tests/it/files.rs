use bevy::prelude::*;
use bevy_sluice_core::testing::*;
use bevy_sluice_wiring::*;
use tempfile::TempDir;

use crate::*;

const FILE: &str = r#"(
    elements: {
        "Lever.001": (outputs: {"out": OnInteract(4.0)}),
        "dimmer": (inputs: {"gain": 0.5}, outputs: {"out": Logic(Mul, Input("in"), Input("gain"))}),
    },
    wires: [(from: "Lever.001.out", to: "dimmer.in")],
)"#;

fn app_with(text: &str) -> (App, TempDir) {
    app_with_files(&[("a", text)])
}

fn pulse(app: &mut App, root: Entity, watched: Entity) -> f32 {
    let lever = child(app, root, "Lever.001");
    app.world_mut().trigger(Interact::with(lever));
    let dimmer = child(app, watched, "dimmer");
    trace(app, dimmer, 3)[1]
}

#[test]
fn elements_bind_by_name_and_one_file_serves_many_levels() {
    let (mut app, _folder) = app_with(FILE);
    let [first, second] = [(); 2].map(|()| level(&mut app, &["Lever.001"]));
    assert_eq!(
        app.world().get::<Children>(first).unwrap().len(),
        2,
        "the lever is bound, and the dimmer spawned"
    );
    assert_eq!(pulse(&mut app, first, first), 2.0);
    assert_eq!(pulse(&mut app, first, second), 0.0);
}

#[test]
fn an_entity_whose_name_differs_from_an_element_s_only_in_case_gets_a_warning() {
    let (mut app, _folder) = app_with(FILE);
    let logged = warnings(|| _ = level(&mut app, &["lever.001", "dimmer", "Dimmer"]));
    assert!(
        matches!(&logged[..], [line] if line.contains("lever.001") && line.contains("`Lever.001`")),
        "{logged:?}"
    );
}

#[test]
fn an_edit_takes_effect_and_a_bad_one_leaves_the_circuit_running() {
    let (mut app, folder) = app_with(FILE);
    let root = level(&mut app, &[]);
    let dimmer = child(&app, root, "dimmer");
    std::fs::write(
        folder.path().join("a.circuit.ron"),
        FILE.replace("0.5", "0.25"),
    )
    .unwrap();
    wait_until(&mut app, |world| {
        world.get::<Wiring>(dimmer).unwrap().inputs["gain"] == 0.25
    });
    assert_eq!(pulse(&mut app, root, root), 1.0);

    std::fs::write(
        folder.path().join("a.circuit.ron"),
        FILE.replace("Mul", "Mull"),
    )
    .unwrap();
    wait_until(&mut app, |world| {
        !world.resource::<FileErrors>().0.is_empty()
    });
    assert!(errors(&app)[0].contains("did you mean `Mul`?"));
    assert_eq!(pulse(&mut app, root, root), 1.0);
}

#[test]
fn a_wire_with_a_wrong_end_is_a_load_error() {
    for (right, wrong, hint) in [
        ("dimmer.in", "dimer.in", "`dimmer`?"),
        ("001.out", "001.Out", "`out`?"),
        ("dimmer.in", "dimmer", "element.name"),
    ] {
        let (mut app, _folder) = app_with(&FILE.replace(right, wrong));
        level(&mut app, &[]);
        assert!(
            matches!(&errors(&app)[..], [error] if error.contains("a.circuit.ron:6:") && error.contains(hint)),
            "{:?}",
            errors(&app)
        );
    }
}

#[test]
fn two_entities_of_one_name_are_an_error() {
    let (mut app, _folder) = app_with(FILE);
    level(&mut app, &["dimmer", "dimmer"]);
    assert!(
        matches!(&errors(&app)[..], [error] if error.contains("`dimmer`") && error.contains("two entities"))
    );
}

#[test]
fn a_projectile_may_have_one_pair_of_brackets_or_two() {
    let wirings = ["speed: 3", "(speed: 3)"].map(|spec| {
        let (mut app, _folder) = app_with(&format!(r#"(elements: {{"gun": (actions: [(when: Constant(0), effects: [SpawnProjectile({spec})])])}})"#));
        let root = level(&mut app, &[]);
        app.world().get::<Wiring>(child(&app, root, "gun")).unwrap().actions[0].effects.clone()
    });
    assert_eq!(
        wirings.concat(),
        vec![Effect::SpawnProjectile(ProjectileSpec::default().with_speed(3.0)); 2]
    );
}

#[test]
fn binding_goes_on_once_one_of_two_of_a_name_is_renamed() {
    let (mut app, _folder) = app_with(FILE);
    let root = level(&mut app, &["dimmer", "dimmer"]);
    let extra = child(&app, root, "dimmer");
    app.world_mut().entity_mut(extra).insert(Name::new("spare"));
    wait_for_files(&mut app);
    assert_eq!(pulse(&mut app, root, root), 2.0);
}

#[test]
fn a_spawned_element_lies_where_the_file_places_it_and_a_level_s_own_stays() {
    let text = FILE.replace(
        "wires:",
        r#"places: {"dimmer": (1, 2, 3), "Lever.001": (4, 5, 6)}, wires:"#,
    );
    let (mut app, _folder) = app_with(&text);
    let root = level(&mut app, &["Lever.001"]);
    let place = |name| {
        app.world()
            .get::<Transform>(child(&app, root, name))
            .unwrap()
            .translation
    };
    assert_eq!(
        ["dimmer", "Lever.001"].map(place),
        [vec3(1.0, 2.0, 3.0), Vec3::ZERO]
    );
}

/// It uses every field, formula and effect of its version.
#[test]
fn the_version_1_fixture_opens_whole() {
    let files = [
        ("a", include_str!("../fixtures/v1.circuit.ron")),
        ("v1-part", include_str!("../fixtures/v1-part.circuit.ron")),
    ];
    let (mut app, _folder) = app_with_files(&files);
    let root = level(&mut app, &[]);
    assert_eq!(errors(&app), [""; 0]);
    let [sums, memory, part] = ["sums", "memory", "part/scale"].map(|name| child(&app, root, name));
    // By hand: 7 / 2 + |−1| + ⌊2.5⌋ + 9 kept under 4 + 3; then latch, toggle, counter, total, hold, timer and edge.
    assert_eq!(trace(&mut app, sums, 1), [13.5]);
    assert_eq!(
        trace(&mut app, memory, 2),
        [
            1.0 + 1.0 + 1.0 + 2.0 + 1.0 + 1.0 + 5.0,
            1.0 + 1.0 + 1.0 + 3.0 + 1.0 + 1.0 + 5.0
        ]
    );
    assert_eq!(trace(&mut app, part, 1), [(13.5 + 13.0) * 2.0]);
    assert_eq!(
        app.world()
            .get::<Wiring>(child(&app, root, "actor"))
            .unwrap()
            .actions[0]
            .effects
            .len(),
        8
    );
}
