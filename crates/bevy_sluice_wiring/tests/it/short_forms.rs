//! Expressions, implied wires and patterns in files.

use std::collections::BTreeMap;

use bevy::prelude::*;
use bevy_sluice_core::{
    TickPlugin,
    file::{Document, RonAsset, RonDocument},
    testing::*,
};
use bevy_sluice_wiring::*;
use proptest::prelude::*;
use serde::Deserialize;

use crate::{documents::circuit, wrong_files::*, *};

const SHORT: &str = include_str!("../fixtures/v1-short.circuit.ron");
const KEYPAD: &str = include_str!("../../../../assets/keypad.circuit.ron");

fn value(app: &mut App, root: Entity, end: &str) -> f32 {
    let (element, output) = end.rsplit_once('.').unwrap();
    let (element, output) = (child(app, root, element), output.to_owned());
    let read = move |signals: Signals| signals.output(element, &output);
    app.world_mut().run_system_once(read).unwrap()
}

fn press(app: &mut App, root: Entity, element: &str) {
    let element = child(app, root, element);
    interact(app, element);
}

#[test]
fn the_fixture_of_short_forms_runs_with_a_wire_s_timing() {
    let (mut app, _folder) = app_with_files(&[("a", SHORT)]);
    let root = level(&mut app, &[]);
    press(&mut app, root, "key 2");
    let rows: Vec<_> = (0..6)
        .map(|_| {
            let events = sent(&mut app).len() as f32;
            [
                events,
                value(&mut app, root, "pad.sum"),
                value(&mut app, root, "pad.late"),
            ]
        })
        .collect();
    // The action fires at once, the element computes a tick later, and the delay adds three.
    assert_eq!(
        rows,
        [
            [1., 0., 0.],
            [0., 2., 0.],
            [0., 2., 0.],
            [0., 2., 0.],
            [0., 2., -2.],
            [0., 2., 0.]
        ]
    );
    assert_eq!(value(&mut app, root, "pad.half"), 0.5);
}

#[test]
fn a_name_in_backquotes_and_a_released_input_imply_no_wire() {
    let file = circuit(
        r#"(elements: {"a": (outputs: {"b": 1, "x": "`a.b`", "y": Input("a.b")}), "c": (outputs: {"z": "a.b + a.b"})})"#,
    );
    assert_eq!(
        file.wires().collect::<Vec<_>>(),
        [[("a", "b"), ("c", "a.b")]]
    );
}

#[test]
fn a_pattern_stands_for_the_elements_that_have_its_end_but_an_element_s_own_name_comes_first() {
    let file = circuit(
        r#"(elements: {
            "key1": (outputs: {"hit": 1}), "key22": (outputs: {"hit": 1}), "keypad": (outputs: {"out": "in"}), "monkey": (outputs: {"hit": 1}),
            "m*": (outputs: {"hit": 1}), "lamp a x": (outputs: {"out": "on"}), "lamp b x": (outputs: {"out": "on"}), "lamp x": (outputs: {"out": "on"}),
        }, wires: [" key*.hit->keypad.in ", (from: "m*.hit", to: "l* * x.on")])"#,
    );
    let ends: Vec<_> = file.wires().map(|[from, to]| (from.0, to.0)).collect();
    assert_eq!(
        ends,
        [
            ("key1", "keypad"),
            ("key22", "keypad"),
            ("m*", "lamp a x"),
            ("m*", "lamp b x")
        ]
    );
}

#[test]
fn an_error_is_at_its_place_in_the_file_s_own_line() {
    // The fault starts at the `§`.
    for (element, wire, message) in [
        (r#""1 + §togle(a)""#, "", "`toggle`?"),
        (r#""touching(\"\u{e9}\t\") + §levr.on""#, "", "`lever`?"),
        (r##"r#"`"` + lever.§onn"#"##, "", "`on`?"),
        ("\"1 +\n  2 \\\n   §§\"", "", "expected an operator"),
        (r#"Abs("self.§uot")"#, "", "`out`?"),
        ("§toggle(1)", "", "goes in quotes"),
        ("§true", "", "written `1`"),
        ("Delay(value: 1, ticks: §0.5s)", "", "write `\"0.5s\"`"),
        (r#""§sin(t)""#, "", "`sine_wave`"),
        ("1", r#""lever.on -> §dor.in""#, "`door`?"),
        ("1", r#""§lever.of -> door.in""#, "`on`?"),
        (
            "1",
            r#"§"lever.on => door.in""#,
            "element.output -> element.input",
        ),
        ("1", r#""§key*.on -> door.in""#, "no element matches"),
        ("1", r#""§d*.on -> door.in""#, "has the output `on`"),
    ] {
        let marked = format!(
            "(\n elements: {{\"lever\": (outputs: {{\"on\": 1}}),\n \"door\": (outputs: {{\"out\": {element}}})}},\n wires: [{wire}])"
        );
        let before = marked.split('§').next().unwrap();
        let place = (
            before.lines().count(),
            before.lines().last().unwrap().chars().count() + 1,
        );
        let text = marked.replacen('§', "", 1);
        let error = Document::new("a", text.as_bytes())
            .and_then(CircuitFile::read)
            .unwrap_err();
        assert!(
            error.position() == Some(place) && error.to_string().contains(message),
            "{place:?} {error}"
        );
    }
}

#[test]
fn patterns_that_stand_for_too_much_are_refused() {
    let elements: String = (0..3_000)
        .map(|number| format!(r#""e{number}": (outputs: {{"out": "in"}}),"#))
        .collect();
    for wires in [
        r#""e*.out -> e*.in""#.to_owned(),
        r#""*e7.out -> e1.in","#.repeat(10_000),
    ] {
        let text = format!("(elements: {{{elements}}}, wires: [{wires}])");
        let error = Document::new("a", text.as_bytes())
            .and_then(CircuitFile::read)
            .unwrap_err();
        assert!(error.cause().contains("the limit of"), "{error}");
    }
}

#[test]
fn seconds_follow_the_file_s_rate_and_another_rate_gets_one_warning() {
    for (stated, rate, ticks, is_warned) in [
        ("", 60.0, 30, false),
        ("", 30.0, 30, true),
        ("tick_rate: 30,", 30.0, 15, false),
        ("tick_rate: 30,", 60.0, 15, true),
    ] {
        let text = format!(
            r#"({stated} elements: {{"e": (outputs: {{"out": "timer(on_interact(1), 0.5s)"}})}})"#
        );
        let (mut app, _folder) = app_with_files_and(
            &[("a", text)],
            (TickPlugin::default().with_rate(rate), WiringPlugin),
        );
        let mut highs = 0.0;
        let logged = warnings(|| {
            let root = level(&mut app, &[]);
            let element = child(&app, root, "e");
            interact(&mut app, element);
            highs = trace(&mut app, element, 40).iter().sum();
        });
        assert_eq!(highs, ticks as f32);
        assert_eq!(
            logged
                .iter()
                .filter(|line| line.contains("ticks a second"))
                .count(),
            usize::from(is_warned),
            "{logged:?}"
        );
    }
}

#[test]
fn a_game_s_sensor_takes_its_fields_in_order_or_by_name() {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Near {
        to: Vec3,
        #[serde(default)]
        gain: f32,
    }
    let plugins = (WiringPlugin, |app: &mut App| {
        app.add_sensor("HP bar", |mut sensors: Sensors<Near>| {
            sensors.read(|_, near| near.to.y + near.gain)
        });
    });
    let outputs = r#""a": "hp_bar((1, 2, 3))", "b": "hp_bar((1, 2, 3), 1s)", "c": "hp_bar((1, 2, 3), gain: -1)", "d": "hp_bar(gain: 1, to: (0, 4, 0))""#;
    let (mut app, folder) = app_with_files_and(
        &[(
            "a",
            format!(r#"(elements: {{"e": (outputs: {{{outputs}}})}})"#),
        )],
        plugins,
    );
    let root = level(&mut app, &[]);
    run_ticks(&mut app, 1);
    assert_eq!(
        ["e.a", "e.b", "e.c", "e.d"].map(|end| value(&mut app, root, end)),
        [2.0, 62.0, 1.0, 5.0]
    );
    let listed = Extension::sensors(app.world());
    assert!(matches!(
        &listed[..],
        [Extension {
            name: "HP bar",
            fields: ["to", "gain"],
            needs_parameters: true,
            ..
        }]
    ));

    write(
        &folder,
        "a",
        r#"(elements: {"e": (outputs: {"a": "1 + hp_bar((1, 2, 3), gian: 1)"})})"#,
    );
    wait_until(&mut app, |world| {
        !world.resource::<FileErrors>().0.is_empty()
    });
    assert!(
        errors(&app)[0].contains(":1:39") && errors(&app)[0].contains("`gain`?"),
        "{:?}",
        errors(&app)
    );
}

const LONG: &str = r#"(
    elements: {
        "lever": (outputs: {"on": Toggle(flip: OnInteract(1))}),
        "door": (
            outputs: {"count": Counter(up: Input("open")), "shut": Latch(set: Not(Input("open")), reset: Input("open"))},
            actions: [
                (when: Not(Input("open")), fire: Rising, effects: [Send(name: "shut")]),
                (when: Input("open"), fire: Rising, effects: [Send(name: "open")]),
            ],
        ),
    },
    wires: [(from: "lever.on", to: "door.open")],
)"#;

const REWRITTEN: &str = r#"(
    elements: {
        "lever": (outputs: {"on": "toggle(on_interact(1))"}),
        "door": (
            outputs: {"count": "counter(lever.on)", "shut": "latch(!lever.on, lever.on)"},
            actions: [
                (when: "!lever.on", fire: Rising, effects: [Send(name: "shut")]),
                (when: "lever.on", fire: Rising, effects: [Send(name: "open")]),
            ],
        ),
    },
)"#;

#[test]
fn a_file_that_is_rewritten_as_expressions_keeps_its_memory_and_takes_an_older_save() {
    let is_undisturbed = |app: &mut App, root| {
        for _ in 0..4 {
            assert_eq!(sent(app), []);
            assert_eq!(
                ["lever.on", "door.count", "door.shut"].map(|end| value(app, root, end)),
                [1.0, 1.0, 0.0]
            );
        }
    };
    let (mut running, folder) = app_with_files(&[("a", LONG)]);
    let root = level(&mut running, &[]);
    press(&mut running, root, "lever");
    run_ticks(&mut running, 3);
    let save = SavedCircuit::capture(running.world_mut(), root)
        .to_ron()
        .unwrap();

    // There and back, since the inputs change their names either way.
    for (text, input) in [(REWRITTEN, "lever.on"), (LONG, "open")] {
        write(&folder, "a", text);
        wait_until(&mut running, |world| {
            world.get::<Circuit>(root).unwrap().wires[0].input == input
        });
        is_undisturbed(&mut running, root);
    }
    for keeps_wiring in [false, true] {
        let (mut app, _folder) = app_with_files(&[("a", REWRITTEN)]);
        let root = level(&mut app, &[]);
        let save = SavedCircuit::from_ron("slot", &save).unwrap();
        app.world_mut().entity_mut(root).insert(if keeps_wiring {
            save.keeping_wiring()
        } else {
            save
        });
        is_undisturbed(&mut app, root);
    }
}

/// Every output, event and light on each tick of some keys, three ticks apart.
fn play_keypad(text: &str, keys: &str) -> Vec<String> {
    let (mut app, _folder) = app_with_files(&[("a", text)]);
    app.add_observer(|added: On<Add, Wiring>, mut commands: Commands| {
        _ = commands.entity(added.entity).insert(PointLight::default())
    });
    let root = level(&mut app, &[]);
    let mut rows = Vec::new();
    for key in keys.chars() {
        match key {
            '0'..='9' => press(&mut app, root, &format!("key{key}")),
            'c' => press(&mut app, root, "clear"),
            'g' => press(&mut app, root, "guard_reset"),
            _ => {}
        }
        for _ in 0..if key == ' ' { 320 } else { 4 } {
            let events: Vec<_> = sent(&mut app)
                .iter()
                .map(|event| format!("{}={}", event.name, event.value))
                .collect();
            let read = |elements: Query<(Entity, &Name, &Wiring, &Transform, &PointLight)>,
                        signals: Signals| {
                let state = |(entity, name, wiring, at, light): (
                    Entity,
                    &Name,
                    &Wiring,
                    &Transform,
                    &PointLight,
                )| {
                    let outputs: Vec<_> = wiring
                        .outputs
                        .keys()
                        .map(|output| signals.output(entity, output))
                        .collect();
                    (
                        name.to_string(),
                        (outputs, at.translation.y, light.intensity),
                    )
                };
                elements.iter().map(state).collect::<BTreeMap<_, _>>()
            };
            rows.push(format!(
                "{events:?} {:?}",
                app.world_mut().run_system_once(read).unwrap()
            ));
        }
    }
    rows
}

const KEYS: &str = "40c4071. 12 1111.2222.3333..4071g.4071. 9999.9999.9999.  4071.";

#[test]
fn the_keypad_opens_to_its_code_alone() {
    let opens = |keys| {
        play_keypad(KEYPAD, keys)
            .last()
            .unwrap()
            .contains(r#""open_timer": ([1.0]"#)
    };
    assert_eq!(
        [
            "4071.",
            "4072.",
            "4c4071.",
            "40 71.",
            "1111.2222.3333..4071."
        ]
        .map(opens),
        [true, false, true, false, false]
    );
}

#[test]
#[ignore = "needs SLUICE_MODELS, beside which the long keypad lies"]
fn the_keypad_is_under_three_fifths_of_its_long_form_and_has_the_same_trace() {
    let models = std::path::PathBuf::from(std::env::var("SLUICE_MODELS").unwrap());
    let long =
        std::fs::read_to_string(models.with_file_name("circuits/keypad.circuit.ron")).unwrap();
    assert!(KEYPAD.len() * 5 < long.len() * 3);
    let (ours, theirs) = (play_keypad(KEYPAD, KEYS), play_keypad(&long, KEYS));
    assert!(ours.iter().any(|row| row.contains("alarm=")));
    ours.iter()
        .zip(&theirs)
        .for_each(|(ours, theirs)| assert_eq!(ours, theirs));
}

/// What serde makes of a file's elements, which is how the long form is defined.
#[derive(Deserialize)]
struct BySerde {
    #[serde(default)]
    elements: BTreeMap<String, Wiring>,
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn the_long_form_reads_as_serde_reads_it(mutations in mutations()) {
        let text = mutate(include_str!("../fixtures/v1.circuit.ron"), mutations);
        let Ok(expected) = Document::new("a", text.as_bytes()).and_then(|file| file.parse::<BySerde>()) else {
            return Ok(());
        };
        let (file, elements) = (RonDocument::new("a", text.into()).unwrap(), ["elements".into()]);
        let alone = format!("(elements: {})", file.get(&elements).unwrap_or("{}"));
        match CircuitDocument::new(RonDocument::new("a", alone.into()).unwrap()) {
            Ok(read) => prop_assert!(read.elements().eq(expected.elements.iter().map(|(name, wiring)| (name.as_str(), wiring)))),
            // These checks come after serde's.
            Err(error) => prop_assert!(["must be", "in its name"].iter().any(|cause| error.cause().contains(cause)), "{}", error),
        }
    }

    #[test]
    fn a_mutated_file_of_short_forms_is_read_or_refused_with_a_position(mutations in mutations(), is_keypad: bool) {
        let text = mutate(if is_keypad { KEYPAD } else { SHORT }, mutations);
        let read = Document::new("a", text.as_bytes()).and_then(CircuitFile::read);
        prop_assert!(read.err().is_none_or(|error| error.position().is_some()));
    }
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn any_element_that_serde_writes_reads_back(wiring in oracle::wiring(), has_names: bool) {
        let text = ron::ser::to_string_pretty(&wiring, ron::ser::PrettyConfig::new().struct_names(has_names)).unwrap();
        let read = circuit(&format!("(elements: {{\"e\": {text}}})"));
        prop_assert_eq!(read.elements().next(), Some(("e", &wiring)));
    }
}
