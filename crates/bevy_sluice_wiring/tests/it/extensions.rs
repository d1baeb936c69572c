//! A game's own sensor and effect, from outside the crate.

use bevy::prelude::*;
use bevy_sluice_core::testing::*;
use bevy_sluice_wiring::*;
use serde::Deserialize;

use crate::*;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Height {
    above: f32,
}

fn sense_height(mut sensors: Sensors<Height>, places: Query<&Transform>) {
    sensors.read(|element, height| {
        places
            .get(element)
            .map_or(0.0, |at| at.translation.y - height.above)
    });
}

#[derive(Deserialize)]
struct Stretch {
    along: Vec3,
}

fn stretch(firings: Firings<Stretch, 2>, mut places: Query<&mut Transform>) {
    for Firing {
        element,
        parameters,
        values: [by, less],
        ..
    } in firings.iter()
    {
        if let Ok(mut place) = places.get_mut(element) {
            place.scale = Vec3::ONE + parameters.along * (by - less);
        }
    }
}

fn game(app: &mut App) {
    app.add_sensor("Height", sense_height)
        .add_effect("Stretch", ["by", "less"], stretch);
}

const FILE: &str = r#"(
    elements: {
        "float": (outputs: {"out": Sensor("Height", (above: 2 /* metres */))}),
        "gauge": (actions: [(when: Constant(1), effects: [Custom("Stretch", (along: (0, 1, 0)), {"by": Input("in")})])]),
    },
    wires: [(from: "float.out", to: "gauge.in")],
)"#;

#[test]
fn a_file_uses_a_game_s_sensor_and_effect_in_the_same_tick() {
    // Before the plugin, to show that the order does not matter.
    let (mut app, _folder) = app_with_files_and(&[("a", FILE)], (game, WiringPlugin));
    let root = level(&mut app, &[]);
    let [float, gauge] = ["float", "gauge"].map(|name| child(&app, root, name));
    for height in [5.0, 2.5] {
        app.world_mut()
            .entity_mut(float)
            .insert(Transform::from_xyz(0.0, height, 0.0));
        run_ticks(&mut app, 1);
        assert_eq!(
            app.world().get::<Transform>(gauge).unwrap().scale,
            vec3(1.0, height - 1.0, 1.0)
        );
    }
}

#[test]
fn wrong_parameters_and_values_are_errors_with_a_place_and_a_hint() {
    for (right, wrong, place, hint) in [
        ("above", "abve", ":3:53", "`above`?"),
        ("\"by\"", "\"bye\"", ":4:98", "`by`?"),
    ] {
        let (mut app, _folder) =
            app_with_files_and(&[("a", FILE.replace(right, wrong))], (WiringPlugin, game));
        level(&mut app, &[]);
        assert!(
            matches!(&errors(&app)[..], [error] if error.contains(place) && error.contains(hint)),
            "{:?}",
            errors(&app)
        );
    }
}

#[test]
fn an_unknown_sensor_gives_zero_and_one_warning_with_the_nearest_name() {
    let (mut app, _folder) = app_with_files_and(
        &[("a", FILE.replace("Height", "height"))],
        (WiringPlugin, game),
    );
    let logged = warnings(|| {
        let [root, _] = [(); 2].map(|()| level(&mut app, &[]));
        let float = child(&app, root, "float");
        assert_eq!(trace(&mut app, float, 2), [0.0, 0.0]);
    });
    assert!(
        matches!(&logged[..], [line] if line.contains("a.circuit.ron:3:") && line.contains("`Height`?")),
        "{logged:?}"
    );
}

#[test]
fn a_sensor_from_code_can_read_signals_and_what_is_not_finite_is_zero() {
    let spy = |mut sensors: Sensors<String>, signals: Signals| {
        sensors.read(|element, name| 1.0 / signals.input(element, name))
    };
    let mut app = app((WiringPlugin, move |app: &mut App| {
        _ = app.add_sensor("Inverse", spy)
    }));
    let [inverse, wrong] =
        ["\"in\"", "(1, "].map(|text| element(&mut app, sensor("Inverse", text)));
    assert_eq!(
        warnings(|| assert_eq!(trace(&mut app, inverse, 1), [0.0])).len(),
        1
    );
    edit(&mut app, inverse).set_input("in", 4.0);
    assert_eq!(
        (trace(&mut app, inverse, 1), output(&mut app, wrong)),
        (vec![0.25], 0.0)
    );
}

#[test]
fn a_built_in_effect_cannot_be_had_by_name() {
    let mut app = app(WiringPlugin);
    let effect = Effect::custom("Send", "\"unchecked\"", [("value", constant(1.0))]);
    app.world_mut()
        .spawn(Wiring::default().with_action(Action::when(1.0).with_effect(effect)));
    let logged = warnings(|| assert_eq!(firing_ticks(&mut app, 2), [0; 0]));
    assert!(logged[0].contains("`Send`"), "{logged:?}");
}
