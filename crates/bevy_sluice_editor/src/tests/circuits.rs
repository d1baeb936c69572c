use bevy::camera::{ComputedCameraValues, primitives::Aabb};
use bevy_sluice_wiring::{CircuitPause, Interact, Probe, Wiring};

use super::*;

const NAME: &str = "a.circuit.ron";

const DOOR: &str = r#"// A door with nothing to open it.
(
    elements: {
        "door": (actions: [(when: "open", effects: [MoveBy(offset: (0, 3, 0), speed: 60)])]), // Quick.
    },
)
"#;

const CLOCK: &str = r#"(
    elements: {
        "clock": (outputs: {"ticks": "total(1)"}),
        "half": (outputs: {"out": "in / 2"}),
    },
    wires: ["clock.ticks -> half.in"],
)"#;

impl Desk {
    /// The pin of an input or an output, by its name on the node.
    fn pin(&self, name: &str) -> Pos2 {
        let label = self.node(name);
        let pins = self.shapes.iter().filter_map(|shape| {
            if let Shape::Circle(pin) = shape {
                Some(pin.center)
            } else {
                None
            }
        });
        pins.filter(|pin| (pin.y - label.y).abs() < 8.0)
            .min_by_key(|pin| pin.distance(label) as u32)
            .unwrap()
    }

    fn element(&self, name: &str) -> Entity {
        CircuitSource::elements(self.app.world(), self.level)
            .find(|element| element.0 == name)
            .unwrap()
            .1
    }

    /// The leftmost text that reads so, which is in the graph and not in the inspector.
    fn node(&self, name: &str) -> Pos2 {
        let places = self
            .texts()
            .filter(|(text, _)| *text == name)
            .map(|(_, rect)| rect.center());
        places.min_by_key(|at| at.x as u32).unwrap()
    }

    fn select(&mut self, name: &str) {
        self.click_at(self.node(name), PointerButton::Primary);
    }

    fn door_opens(&mut self) -> bool {
        let (door, lever) = (self.element("door"), self.element("lever"));
        let was = self
            .app
            .world()
            .get::<Transform>(door)
            .unwrap()
            .translation
            .y;
        self.app.world_mut().trigger(Interact::with(lever));
        self.wait(6);
        (
            was,
            self.app
                .world()
                .get::<Transform>(door)
                .unwrap()
                .translation
                .y,
        ) == (0.0, 3.0)
    }
}

#[test]
fn an_added_element_that_is_wired_to_a_door_opens_it_at_once_and_after_a_restart() {
    let mut desk = Desk::new(&[(NAME, DOOR)], &["door", "lever"]);
    let warning = desk
        .texts()
        .find(|(text, _)| text.contains("nothing feeds the input `open`"));
    assert!(warning.unwrap().1.max.y < 1380.0 && desk.texts().all(|(_, rect)| rect.max.y < 1400.0));
    desk.click("Add element");
    desk.enter("lever");
    desk.click_at(
        desk.near(desk.at("fx"), |text| text == "0"),
        PointerButton::Primary,
    );
    desk.enter("toggle(on_interact(1))");
    desk.drag(desk.pin("out"), desk.pin("open"));
    assert!(desk.door_opens() && !desk.shows("nothing feeds"));
    assert_eq!(desk.on_disk(NAME), DOOR);

    let added = "        \"lever\": (outputs: {\"out\": \"toggle(on_interact(1))\"}),\n    },\n    wires: [\n        \"lever.out -> door.open\",\n    ],\n";
    assert_eq!(desk.save(NAME), DOOR.replace("    },\n", added));
    assert!(Desk::start(desk.folder, NAME, &["door", "lever"]).door_opens());
}

#[test]
fn a_wrong_formula_shows_its_error_as_it_is_typed_and_never_reaches_the_game() {
    let mut desk = Desk::new(&[(NAME, CLOCK)], &[]);
    desk.select("half");
    desk.click_at(
        desk.near(desk.at("fx"), |text| text == "in / 2"),
        PointerButton::Primary,
    );
    for (typed, error) in [
        ("togle(in)", "`toggle`?"),
        ("clok.ticks", "`clock`?"),
        ("water_levl()", "`water_level()`"),
        ("wetness(raech: 1)", "`reach`?"),
    ] {
        desk.type_in(typed);
        assert!(desk.shows(error), "{typed}");
    }
    desk.press(Modifiers::NONE, Key::Enter);
    assert!(desk.shows("`reach`?"));
    assert_eq!(desk.save(NAME), CLOCK);
}

#[test]
fn renaming_deleting_cutting_and_moving_are_each_one_step_of_the_history() {
    let mut desk = Desk::new(&[(NAME, CLOCK)], &[]);
    let mut texts = vec![CLOCK.to_owned()];
    desk.select("clock");
    desk.click_at(
        desk.near(desk.at("Name"), |text| text == "clock"),
        PointerButton::Primary,
    );
    desk.enter("timer");
    texts.push(desk.save(NAME));
    assert_eq!(texts[1], CLOCK.replace("clock", "timer"));

    desk.click_at(desk.pin("in"), PointerButton::Secondary);
    texts.push(desk.save(NAME));
    assert!(texts[2].contains("wires: []"));

    let before = desk.node("half");
    desk.drag(before, before + egui::vec2(0.0, 120.0));
    texts.push(desk.save(NAME));
    assert!(texts[3].contains("layout: {") && desk.node("half").y > before.y + 80.0);

    desk.select("half");
    desk.press(Modifiers::NONE, Key::Delete);
    assert!(!desk.save(NAME).contains("half"));
    // The game may still be reloading the save before.
    let level = desk.level;
    wait_until(&mut desk.app, |world| {
        CircuitSource::elements(world, level).count() == 1
    });

    for text in texts.iter().rev() {
        desk.press(Modifiers::COMMAND, Key::Z);
        assert_eq!(desk.save(NAME), *text);
    }
    desk.press(Modifiers::COMMAND, Key::Y);
    assert_eq!(desk.save(NAME), texts[1]);
}

#[test]
fn a_paused_circuit_steps_by_one_tick_and_a_clicked_value_is_plotted() {
    let mut desk = Desk::new(&[(NAME, CLOCK)], &[]);
    let value_at = |desk: &Desk| desk.near(desk.node("ticks"), |text| text.parse::<f32>().is_ok());
    let value = |desk: &Desk| {
        desk.texts()
            .find(|(_, rect)| rect.center() == value_at(desk))
            .unwrap()
            .0
            .parse::<f32>()
            .unwrap()
    };
    desk.click("Pause");
    let held = value(&desk);
    desk.click("Step");
    assert!(held > 5.0 && value(&desk) == held + 1.0);
    desk.click("Pause");
    assert!(desk.app.world().get::<CircuitPause>(desk.level).is_none());

    desk.click_at(value_at(&desk), PointerButton::Primary);
    let clock = desk.element("clock");
    assert!(
        desk.shows("clock.ticks = ")
            && desk
                .app
                .world()
                .get::<Probe>(clock)
                .unwrap()
                .output("ticks")
                .count()
                > 4
    );
    desk.click("Pause");
    let count = |desk: &Desk| {
        desk.app
            .world()
            .get::<Probe>(clock)
            .unwrap()
            .output("ticks")
            .count()
    };
    let recorded = count(&desk);
    desk.click("Step");
    assert_eq!(count(&desk), recorded + 1);
    desk.click("Close");
    assert!(desk.app.world().get::<Probe>(clock).is_none());
}

#[test]
fn entering_a_sub_circuit_shows_the_values_of_that_use_and_edits_its_own_file() {
    let outer = r#"(circuits: {"two": (file: "part.circuit.ron", inputs: {"in": 2}), "five": (file: "part.circuit.ron", inputs: {"in": 5})})"#;
    let part = r#"(inputs: {"in": ["e.x"]}, outputs: {"out": "e.y"}, elements: {"e": (outputs: {"y": "x * 11"})})"#;
    let mut desk = Desk::new(&[(NAME, outer), ("part.circuit.ron", part)], &[]);
    assert!(desk.shows("22") && desk.shows("55"));
    desk.click_at(desk.node("two"), PointerButton::Secondary);
    desk.click("Enter");
    assert!(desk.shows("22") && !desk.shows("55"));
    desk.select("e");
    desk.click_at(
        desk.near(desk.at("fx"), |text| text == "x * 11"),
        PointerButton::Primary,
    );
    desk.enter("x * 13");
    assert_eq!(desk.save("part.circuit.ron"), part.replace("11", "13"));
    desk.click("Back");
    assert!(desk.shows("26") && desk.shows("65"));
}

#[test]
fn effects_and_sensors_are_chosen_from_lists_that_have_the_game_s_own() {
    let mut desk = Desk::new(
        &[(
            NAME,
            r#"(elements: {"e": (actions: [(when: 0, effects: [])])})"#,
        )],
        &[],
    );
    desk.select("e");
    desk.click("fx");
    desk.click("current()");
    desk.press(Modifiers::NONE, Key::Enter);
    desk.click("Add effect");
    desk.click("SetConveyor");
    desk.click_at(
        desk.near(desk.at("z"), |text| text == "0"),
        PointerButton::Primary,
    );
    desk.enter("2");
    desk.click("Add effect");
    desk.click("SetLevel");
    desk.frame(vec![Event::Text("0.5".into())]);
    desk.press(Modifiers::NONE, Key::Enter);
    for name in [
        "MoveBy",
        "MoveTo",
        "TurnBy",
        "TurnTo",
        "SetVisible",
        "SetLight",
        "Send",
        "SpawnProjectile",
        "SetBlockCollidability",
    ] {
        desk.click("Add effect");
        desk.click(name);
        let wiring = desk.app.world().get::<Wiring>(desk.element("e")).unwrap();
        let added = format!("{:?}", &wiring.actions[0].effects[2..]);
        assert!(added[1..].starts_with(name), "{name}: {added}");
        desk.press(Modifiers::COMMAND, Key::Z);
    }
    let effects = r#"[Custom("SetConveyor", (), {"z": 2}), Custom("SetLevel", (speed: 0.5))]"#;
    assert_eq!(
        desk.save(NAME),
        format!(r#"(elements: {{"e": (actions: [(when: "current()", effects: {effects})])}})"#)
    );
}

#[test]
fn a_large_file_is_shown_around_the_node_that_is_found() {
    let elements: String = (1..3_000)
        .map(|number| {
            format!(
                r#""e{number}": (outputs: {{"out": "e{}.out"}}),"#,
                number - 1
            )
        })
        .collect();
    let mut desk = Desk::new(
        &[(
            NAME,
            &format!(r#"(elements: {{"e0": (outputs: {{"out": 1}}), {elements}}})"#),
        )],
        &[],
    );
    assert!(desk.shows("250 of 3000") && !desk.shows("e2500"));
    desk.click("Find");
    desk.enter("e2500");
    desk.wait(8);
    assert!((200.0..1200.0).contains(&desk.node("e2500").x) && desk.shows("e2501"));
}

#[test]
fn picking_selects_an_element_and_adds_any_other_named_thing() {
    let mut desk = Desk::new(&[(NAME, DOOR)], &["door"]);
    // With no projection, a place is its own NDC.
    let world = desk.app.world_mut();
    let computed = ComputedCameraValues {
        clip_from_view: Mat4::IDENTITY,
        ..default()
    };
    world.entity_mut(desk.camera).insert((
        Camera {
            computed,
            ..default()
        },
        GlobalTransform::default(),
    ));
    let chest = world
        .spawn((
            Name::new("chest"),
            Transform::from_xyz(0.5, 0.0, 0.5),
            Visibility::default(),
            ChildOf(desk.level),
        ))
        .id();
    let bounds = Aabb::from_min_max(Vec3::splat(-0.1), Vec3::splat(0.1));
    world.spawn((
        Name::new("Cube.Wood"),
        bounds,
        Transform::default(),
        InheritedVisibility::VISIBLE,
        ChildOf(chest),
    ));
    let door = desk.element("door");
    desk.app
        .world_mut()
        .entity_mut(door)
        .insert(Transform::from_xyz(-0.5, 0.5, 0.5));

    desk.click("Pick");
    desk.click_at(Pos2::new(405.0, 350.0), PointerButton::Primary);
    assert!(desk.shows("Add action") && desk.shows("offset"));
    desk.click("Pick");
    desk.click_at(Pos2::new(1250.0, 720.0), PointerButton::Primary);
    assert!(desk.save(NAME).contains("\"chest\": (),") && desk.element("chest") == chest);
}

#[test]
fn a_door_that_is_deleted_and_brought_back_keeps_its_home() {
    let mut desk = Desk::new(&[(NAME, &DOOR.replace("\"open\"", "1"))], &["door"]);
    desk.select("door");
    assert!(desk.shows("on the level's entity"));
    desk.press(Modifiers::NONE, Key::Delete);
    desk.press(Modifiers::COMMAND, Key::Z);
    desk.wait(8);
    assert_eq!(
        desk.app
            .world()
            .get::<Transform>(desk.element("door"))
            .unwrap()
            .translation
            .y,
        3.0
    );
}
