//! A mistake that a game makes in code or data gets one warning, which names it.

use bevy::prelude::*;
use bevy_sluice::{
    core::testing::*,
    prelude::*,
    water::LavaGlow,
    wetmap::{Absorbency, WetGravity},
};

use crate::yard::*;

/// `mistake` is given a floor with a canvas and a collider.
fn said_of(mistake: impl FnOnce(&mut App, Entity)) -> Vec<String> {
    let mut app = calm_app();
    let floor = floor(&mut app);
    wait_for_files(&mut app);
    warnings(|| {
        mistake(&mut app, floor);
        wait_for_files(&mut app);
        paint(&mut app, floor, Paint::sphere(Vec3::ZERO, 0.3));
        run_ticks(&mut app, 10);
    })
}

#[track_caller]
fn assert_one(said: &[String], words: &str) {
    assert!(
        matches!(said, [line] if line.contains(words)),
        "not one with {words:?}: {said:?}"
    );
}

#[test]
fn in_an_element() {
    let sensor = |text: &str| format!(r#"(outputs: {{"out": Sensor({text})}})"#);
    let spray = |text: &str| {
        format!(r#"(actions: [(when: Constant(1), effects: [Custom("Spray", ({text}))])])"#)
    };
    for (text, words) in [
        (
            r#"(inputs: {"Gain": 0.5}, outputs: {"out": Input("gain")})"#.to_owned(),
            "did you mean `gain`",
        ),
        (
            sensor(r#""Wetness", (liquid: "Oil")"#),
            "did you mean `oil`",
        ),
        (sensor(r#""Wetness", (reach: -1)"#), "`reach`"),
        (sensor(r#""Touching", "Metal""#), "did you mean `metal`"),
        (sensor(r#""Touching", "stel""#), "did you mean `steel`"),
        (spray("reach: -1"), "`reach`"),
        (spray("speed: -1"), "`speed`"),
    ] {
        assert_one(&said_of(|app, floor| wire(app, floor, &text)), words);
    }
    for sound in [
        r#""Wetness", (liquid: "oil")"#,
        r#""Touching", "metal""#,
        r#""Touching", "steel""#,
    ] {
        assert_eq!(
            said_of(|app, floor| wire(app, floor, &sensor(sound))),
            [""; 0]
        );
    }
}

#[test]
fn in_a_component_or_a_resource() {
    const LOST: Transform = Transform::from_translation(Vec3::NAN);
    let cases: [(fn(&mut App, Entity), &str); 9] = [
        (
            |app, _| {
                app.world_mut()
                    .resource_mut::<Bridges>()
                    .set_grip("Oil", 0.7)
            },
            "did you mean `oil`",
        ),
        (
            |app, floor| {
                _ = app
                    .world_mut()
                    .entity_mut(floor)
                    .insert(Absorbency(f32::NAN))
            },
            "Absorbency",
        ),
        (
            |app, _| _ = app.insert_resource(WetGravity(Vec3::NAN)),
            "WetGravity",
        ),
        (
            |app, floor| {
                _ = app
                    .world_mut()
                    .entity_mut(floor)
                    .insert(WetCanvas::from_density(4000.0))
            },
            "lowered",
        ),
        (
            |app, floor| {
                let mesh = app.world().get::<Mesh3d>(floor).unwrap().clone();
                app.world_mut().spawn((mesh, WaterBed, LOST));
            },
            "WaterBed",
        ),
        (
            |app, _| {
                _ = app
                    .world_mut()
                    .spawn((DryHull::from_mesh(&Cuboid::default().into()).unwrap(), LOST))
            },
            "DryHull",
        ),
        (
            |app, _| _ = app.world_mut().spawn(Swimmer::default().with_reach(-1.0)),
            "`reach`",
        ),
        (
            |app, _| _ = app.insert_resource(WaterHour(f32::NAN)),
            "WaterHour",
        ),
        (
            |app, _| _ = app.insert_resource(LavaGlow::default().with_gain(f32::NAN)),
            "`gain`",
        ),
    ];
    for (mistake, words) in cases {
        assert_one(&said_of(mistake), words);
    }
}

#[test]
fn a_wrong_value_that_is_animated_is_one_cause() {
    let said = said_of(|app, _| {
        let water = app.world_mut().spawn_empty().id();
        for step in 1..50 {
            let shape = WaterShape::Rectangle(vec2(0.0, step as f32 * 0.37 - 5.0));
            app.world_mut()
                .entity_mut(water)
                .insert(WaterBody::new(WaterKind::Pool, shape));
            run_ticks(app, 1);
        }
    });
    assert_one(&said, "rectangle");
}

#[test]
fn each_of_300_liquids_can_be_painted_and_one_too_many_on_a_mesh_is_reported() {
    let folder = tempfile::tempdir().unwrap();
    let name = |number: usize| format!("l{number}");
    let mut app = app_with_assets(folder.path(), SluicePlugins::default());
    for first in [0, 150] {
        let liquids: String = (first..first + 150)
            .map(|number| format!("{:?}: (),", name(number)))
            .collect();
        let file = format!("{first}.liquids.ron");
        std::fs::write(
            folder.path().join(&file),
            format!("(liquids: {{{liquids}}})"),
        )
        .unwrap();
        let source = LiquidSource(app.world().load_asset(file));
        app.world_mut().spawn(source);
    }
    app.insert_resource(WetSettings {
        spread_rate: 0.0,
        dry_ticks: 3,
        ..default()
    });
    let floor = floor(&mut app);
    wait_for_files(&mut app);
    let lands = |app: &mut App, number: usize, place: Vec3| {
        let liquid: Liquid =
            bevy_sluice::core::file::parse_value(&format!("{:?}", name(number))).unwrap();
        run_ticks(app, 3);
        paint(
            app,
            floor,
            Paint::hit(place, Vec3::Y, 0.12).with_liquid(liquid),
        );
        run_ticks(app, 1);
        let look =
            |In((floor, place)), wet: WetQuery| wet.at(floor, place, 0.01).unwrap().texel.liquid;
        app.world_mut()
            .run_system_cached_with(look, (floor, place))
            .unwrap()
            == Some(liquid)
    };
    let place = |number: usize| {
        vec3((number % 20) as f32, 0.0, (number / 20) as f32) * 0.35 - vec3(3.5, 0.0, 3.0)
    };
    let said = warnings(|| {
        for number in 0..300 {
            assert!(lands(&mut app, number, place(0)), "{number}");
        }
    });
    assert_eq!(said, [""; 0]);
    let said = warnings(|| {
        let landed = (0..300)
            .filter(|&number| lands(&mut app, number, place(number)))
            .count();
        assert!((255..=257).contains(&landed), "{landed}");
    });
    assert_one(&said, "256 liquids");
}
