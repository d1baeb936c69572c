use bevy_sluice_core::file::RonDocument;
use bevy_sluice_water::{WaterLane, WaterLanes, WaterQuality, WaterWind};

use super::*;
use crate::tuning::Kind;

/// The values at the ends of a field's range, or all that it offers.
fn extremes(kind: &Kind) -> Vec<String> {
    let vector = |count, value: f32| format!("({})", vec![value.to_string(); count].join(", "));
    match kind {
        Kind::Number(range) | Kind::Factor(range) => {
            vec![range.start().to_string(), range.end().to_string()]
        }
        Kind::Count(range) => vec![range.start().to_string(), range.end().to_string()],
        Kind::Vector(count, range) => {
            vec![vector(*count, *range.start()), vector(*count, *range.end())]
        }
        Kind::Linear(most) => vec![vector(3, 0.0), vector(3, *most)],
        Kind::Srgb => vec![vector(3, 0.0), vector(3, 1.0)],
        Kind::Switch => vec!["true".into(), "false".into()],
        Kind::Choice(choices) => choices.clone(),
        Kind::Set(names) => vec!["[]".into(), format!("[{}]", names.join(", "))],
        Kind::Name => vec!["\"wood\"".into()],
        Kind::Names => vec!["[\"a\"]".into()],
    }
}

#[test]
fn each_panel_has_every_field_of_its_format_with_a_range_that_the_reader_takes() {
    for (name, text) in [
        (
            "sluice.ron",
            r#"(water: (swells: [(height: 1, period: 20)], palette: [(hour: 1, water: (1, 1, 1), zenith: (1, 1, 1), horizon: (1, 1, 1))]), bridges: (grip: {}))"#,
        ),
        ("a.water.ron", "()"),
        ("a.liquids.ron", r#"(liquids: {"mud": ()})"#),
        (
            "a.surfaces.ron",
            r#"(surfaces: {"mud": ()}, pairs: [(between: ("mud", "ice"))])"#,
        ),
    ] {
        let mut desk = Desk::new(&[(name, text)], &[]);
        if name == "sluice.ron" {
            desk.click("Palette");
        }
        let Shown(shown) = desk.app.world_mut().remove_resource().unwrap();
        let file = desk.window.files.listed[name].clone();
        let mut apply = |path: &[Step], value: &str| {
            let mut edited = RonDocument::new(name, text.into()).unwrap();
            edited.set(path, value).unwrap();
            file.apply(desk.app.world_mut(), &edited)
        };
        assert!(shown.len() > 10);
        for (path, field) in &shown {
            for value in extremes(&field.kind) {
                let outcome = apply(path, &value);
                // A swell's height and period limit each other.
                assert!(
                    outcome.is_ok() || field.name == "period" && value == "3",
                    "{}",
                    outcome.unwrap_err()
                );
            }
            // The reader lists the fields that a struct has, when it is given one that it has not.
            let parent = &path[..path.len() - 1];
            let Err(error) = apply(
                &[parent, &["zzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzzz".into()]].concat(),
                "1",
            ) else {
                continue;
            };
            for known in error
                .hint()
                .unwrap()
                .split('`')
                .skip(1)
                .step_by(2)
                .filter(|known| !["version", "between"].contains(known))
            {
                let known = [parent, &[known.into()]].concat();
                assert!(
                    shown.iter().any(|(path, _)| path.starts_with(&known)),
                    "{known:?}"
                );
            }
        }
    }
}

#[test]
fn a_drag_of_a_slider_acts_at_once_and_is_undone_in_one_step() {
    let mut desk = Desk::new(&[("sluice.ron", "(water: (wind: (speed: 4)))")], &[]);
    let speed = |desk: &Desk| desk.app.world().resource::<WaterWind>().speed;
    let end = desk.near(desk.at("speed"), |text| text == "4") - egui::vec2(45.0, 0.0);
    desk.drag(end - egui::vec2(100.0, 0.0), end);
    assert!(speed(&desk) > 30.0);
    desk.click("Undo");
    assert_eq!(speed(&desk), 4.0);
    desk.click("Redo");
    assert_eq!(
        desk.save("sluice.ron"),
        format!("(water: (wind: (speed: {})))", speed(&desk))
    );
}

#[test]
fn the_panel_shows_what_code_has_set_and_can_put_the_file_s_own_value_back() {
    let mut desk = Desk::new(&[("sluice.ron", "(water: (quality: High))")], &[]);
    desk.app.insert_resource(WaterQuality::Classic);
    desk.wait(1);
    desk.click("Classic");
    desk.click("High");
    assert_eq!(
        *desk.app.world().resource::<WaterQuality>(),
        WaterQuality::High
    );
    desk.click("Caustics");
    assert!(
        !desk
            .app
            .world()
            .resource::<WaterLanes>()
            .is_on(WaterLane::Caustics)
    );
    assert_eq!(
        desk.save("sluice.ron"),
        "(water: (quality: High, lanes_off: [Caustics]))"
    );
}

#[test]
fn a_field_that_the_file_leaves_out_shows_what_it_inherits() {
    assert!(Desk::new(&[("a.water.ron", "(like: Ocean)")], &[]).shows("1025"));
    assert!(
        Desk::new(
            &[("a.liquids.ron", r#"(liquids: {"tar": (like: "oil")})"#)],
            &[]
        )
        .shows("0.45")
    );
    let surfaces = r#"(surfaces: {"a": (extends: "b"), "b": (friction: 0.321)})"#;
    assert!(Desk::new(&[("a.surfaces.ron", surfaces)], &[]).shows("0.321"));
}
