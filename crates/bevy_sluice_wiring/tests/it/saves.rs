use bevy::prelude::*;
use bevy_sluice_core::{SluiceTick, state_digest, testing::*};
use bevy_sluice_wiring::*;

use crate::*;

/// A button held by a latch opens a vault: each part of it on an edge, and so only once.
const VAULT: &str = r#"(
    elements: {
        "button": (outputs: {"out": Latch(set: OnInteract(1))}),
        "memory": (outputs: {
            "out": Delay(value: Rising(Input("in")), ticks: 40),
            "a": Logic(Sum, Counter(up: Input("in")), Toggle(flip: Input("in"))),
            "b": Logic(Sum, Total(add: Input("in")), Hold(value: Constant(4), write: Falling(Not(Input("in"))))),
            "c": Logic(Sum, Random(seed: Constant(3), roll: Input("in")), Timer(start: Rising(Input("in")), ticks: 50)),
        }),
        "door": (actions: [(when: Input("in"), fire: Rising, cooldown: 45, effects: [
            Send(name: "opened"),
            MoveTo(position: (0, 2, 0), speed: 2),
            TurnTo(degrees: (0, 90, 0), speed: 90),
            SetLight(r: Constant(0), g: Constant(0.5), b: Constant(0)),
            SetVisible(Constant(0)),
            SetBlockCollidability(coords: (9, 9, 9), solid: false),
        ])]),
    },
    wires: [(from: "button.out", to: "memory.in"), (from: "button.out", to: "door.in")],
)"#;

struct Vault {
    app: App,
    root: Entity,
    door: Entity,
    block: Entity,
    _folder: TempDir,
}

impl Vault {
    /// The save goes in before the file has loaded.
    fn new(file: &str, save: Option<SavedCircuit>) -> Self {
        let (mut app, _folder) = app_with_files(&[("a", file)]);
        let world = app.world_mut();
        let root = world
            .spawn(CircuitSource(
                world.resource::<AssetServer>().load("a.circuit.ron"),
            ))
            .id();
        let door = world
            .spawn((
                Name::new("door"),
                PointLight {
                    intensity: 100.0,
                    ..default()
                },
                ChildOf(root),
            ))
            .id();
        let block = world.spawn(Block::solid(IVec3::splat(9))).id();
        if let Some(save) = save {
            world.entity_mut(root).insert(save);
            run_ticks(&mut app, 1);
            assert!(app.world().get::<SavedCircuit>(root).is_some());
            app.insert_resource(SluiceTick(20));
        }
        wait_for_files(&mut app);
        Self {
            app,
            root,
            door,
            block,
            _folder,
        }
    }

    /// Twenty ticks after the button.
    fn half_open() -> Self {
        let mut vault = Self::new(VAULT, None);
        let button = child(&vault.app, vault.root, "button");
        interact(&mut vault.app, button);
        assert_eq!(firing_ticks(&mut vault.app, 20), [0]);
        vault
    }

    fn save(&self) -> SavedCircuit {
        let text = SavedCircuit::capture(self.app.world(), self.root)
            .to_ron()
            .unwrap();
        SavedCircuit::from_ron("slot", text.as_bytes()).unwrap()
    }

    /// The door's height in centimetres, its light, whether it shows, and whether the block is solid.
    fn look(&self) -> (f32, f32, bool, bool) {
        let door = self.app.world().entity(self.door);
        (
            (door.get::<Transform>().unwrap().translation.y * 100.0).round(),
            door.get::<PointLight>().unwrap().intensity,
            door.get() != Some(&Visibility::Hidden),
            self.app.world().get::<Block>(self.block).unwrap().solid,
        )
    }
}

#[test]
fn a_save_goes_on_bit_for_bit_in_a_new_app_with_no_false_edge() {
    let mut saved = Vault::half_open();
    let [first, second] = [
        &include_bytes!("../fixtures/v1.save.ron")[..],
        include_bytes!("../fixtures/v2.save.ron"),
    ]
    .map(|bytes| SavedCircuit::from_ron("fixture", bytes).unwrap());
    let mut loaded = [saved.save(), first, second].map(|save| Vault::new(VAULT, Some(save)));
    for tick in 20..70 {
        run_ticks(&mut saved.app, 1);
        for loaded in &mut loaded {
            assert_eq!(sent(&mut loaded.app), []);
            assert_eq!(loaded.look(), saved.look());
            assert_eq!(
                state_digest(loaded.app.world_mut()),
                state_digest(saved.app.world_mut())
            );
            let memory = child(&loaded.app, loaded.root, "memory");
            assert_eq!(output(&mut loaded.app, memory), f32::from(tick == 41));
        }
    }
    assert_eq!(saved.look(), (200.0, 50.0, false, false));
}

#[test]
fn an_earlier_save_undoes_effects_and_edits() {
    let closed = Vault::new(VAULT, None).save();
    let mut vault = Vault::half_open();
    let added = vault
        .app
        .world_mut()
        .spawn((
            Wiring::default().with_action(sender(1.0)),
            ChildOf(vault.root),
        ))
        .id();
    vault.app.world_mut().entity_mut(vault.root).insert(closed);
    assert_eq!(firing_ticks(&mut vault.app, 5), [0; 0]);
    assert_eq!(vault.look(), (0.0, 100.0, true, true));
    assert!(vault.app.world().get::<Wiring>(added).is_none());
}

#[test]
fn a_rewired_level_can_keep_its_wiring_and_take_the_memory() {
    let newer = VAULT.replace(
        r#""out": Latch(set: OnInteract(1))"#,
        r#""out": Logic(Mul, Latch(set: OnInteract(1)), Constant(7))"#,
    );
    let save = Vault::half_open().save();
    for (save, expected) in [(save.clone(), 1.0), (save.keeping_wiring(), 7.0)] {
        let mut vault = Vault::new(&newer, Some(save));
        let button = child(&vault.app, vault.root, "button");
        assert_eq!(trace(&mut vault.app, button, 1), [expected]);
    }
}

#[test]
fn a_circuit_made_in_code_finds_named_elements_anywhere_and_spawns_the_rest() {
    let mut saved = app(WiringPlugin);
    let [clock, sink] =
        [constant(1.0).total(0.0), input("in")].map(|formula| element(&mut saved, formula));
    saved.world_mut().entity_mut(sink).insert(Name::new("sink"));
    let root = connect(&mut saved, &[(clock, sink)]);
    run_ticks(&mut saved, 5);

    let mut loaded = app(WiringPlugin);
    let sink = loaded.world_mut().spawn(Name::new("sink")).id();
    let save = SavedCircuit::capture(saved.world(), root);
    let root = loaded.world_mut().spawn_empty().id();
    for _ in 0..2 {
        loaded.world_mut().entity_mut(root).insert(save.clone());
        assert_eq!(trace(&mut loaded, sink, 2), [5.0, 6.0]);
        assert_eq!(
            loaded
                .world_mut()
                .query::<&Wiring>()
                .iter(loaded.world())
                .count(),
            2
        );
    }
}

#[test]
fn a_cut_altered_or_future_save_is_refused() {
    let text = Vault::half_open().save().to_ron().unwrap();
    for (text, cause) in [
        (text[..text.len() - 4].to_owned(), "never closed"),
        (String::new(), "empty"),
        (
            text.replace("version: 2", "version: 3"),
            "newer than this build",
        ),
        (
            text.replacen("wires:[((", "wires:[((99", 1),
            "past the last",
        ),
    ] {
        let error = SavedCircuit::from_ron("slot", text.as_bytes()).unwrap_err();
        assert!(error.cause().contains(cause), "{error}");
    }
}

#[test]
fn unnamed_uses_of_one_file_wait_for_it_and_each_take_their_own_state() {
    let twins = || {
        let (mut app, folder) = app_with_files(&[("a", VAULT)]);
        let world = app.world_mut();
        let source = CircuitSource(world.resource::<AssetServer>().load("a.circuit.ron"));
        let root = world
            .spawn((Transform::default(), Visibility::default()))
            .id();
        let uses = [(); 2].map(|()| world.spawn((source.clone(), ChildOf(root))).id());
        (app, folder, root, uses)
    };
    let (mut saved, _folder, root, uses) = twins();
    wait_for_files(&mut saved);
    let [lost, pressed] = uses.map(|twin| child(&saved, twin, "button"));
    saved.world_mut().despawn(lost);
    interact(&mut saved, pressed);
    run_ticks(&mut saved, 2);
    let save = SavedCircuit::capture(saved.world(), root);

    let (mut loaded, _folder, root, uses) = twins();
    loaded.world_mut().entity_mut(root).insert(save);
    run_ticks(&mut loaded, 1);
    wait_for_files(&mut loaded);
    let button = child(&loaded, uses[1], "button");
    assert_eq!(trace(&mut loaded, button, 1), [1.0]);
    assert_eq!(
        uses.map(|twin| loaded.world().get::<Children>(twin).unwrap().len()),
        [2, 3]
    );
}

#[test]
fn a_stranger_at_the_end_of_a_wire_is_not_overwritten() {
    let mut app = app(WiringPlugin);
    let [plate, lamp, stranger] =
        [constant(1.0), input("in"), constant(77.0)].map(|formula| element(&mut app, formula));
    let root = connect(&mut app, &[(plate, lamp)]);
    run_ticks(&mut app, 2);
    let save = SavedCircuit::capture(app.world(), root);
    app.world_mut().get_mut::<Circuit>(root).unwrap().wires[0].from = stranger;
    app.world_mut().entity_mut(root).insert(save);
    assert_eq!(trace(&mut app, stranger, 1), [77.0]);
    assert_eq!(trace(&mut app, lamp, 2), [1.0; 2]);
}

#[test]
fn a_missing_element_comes_back_where_it_was_and_follows_its_file_again() {
    let inner = r#"(elements: {"siren": (outputs: {"out": Constant(2)})})"#;
    let (mut app, folder) = app_with_files(&[
        ("a", r#"(circuits: {"east": (file: "b.circuit.ron")})"#),
        ("b", inner),
    ]);
    let source = CircuitSource(app.world().resource::<AssetServer>().load("a.circuit.ron"));
    let root = app.world_mut().spawn(source).id();
    let east = app
        .world_mut()
        .spawn((Name::new("east"), ChildOf(root)))
        .id();
    let siren = app
        .world_mut()
        .spawn((Name::new("siren"), ChildOf(east)))
        .id();
    wait_for_files(&mut app);
    run_ticks(&mut app, 1);
    let save = SavedCircuit::capture(app.world(), root);
    app.world_mut().despawn(siren);
    app.world_mut().entity_mut(root).insert(save);
    run_ticks(&mut app, 1);

    let siren = child(&app, east, "siren");
    write(&folder, "b", &inner.replace('2', "3"));
    wait_until(&mut app, |world| {
        world.get::<Wiring>(siren).unwrap().outputs["out"] == constant(3.0)
    });
    assert_eq!(app.world().get::<Children>(root).unwrap().len(), 1);
}

#[test]
fn keeping_the_wiring_keeps_the_inputs_that_the_game_had_set() {
    let file = r#"(elements: {"sum": (inputs: {"a": 1, "b": 10}, outputs: {"out": Logic(Sum, Input("a"), Input("b"))})})"#;
    let (mut saved, _folder) = app_with_files(&[("a", file)]);
    let root = level(&mut saved, &[]);
    let sum = child(&saved, root, "sum");
    edit(&mut saved, sum).set_input("a", 2.0);
    let save = SavedCircuit::capture(saved.world(), root).keeping_wiring();

    let (mut loaded, _folder) = app_with_files(&[("a", file.replace("10", "20"))]);
    let root = level(&mut loaded, &[]);
    loaded.world_mut().entity_mut(root).insert(save);
    let sum = child(&loaded, root, "sum");
    assert_eq!(trace(&mut loaded, sum, 1), [22.0]);
}

#[test]
fn a_delay_that_was_edited_under_a_pulse_goes_on_alike_from_a_save() {
    let mut saved = app(WiringPlugin);
    let pulse = || constant(1.0).rising().timer(4, 0.0);
    let delay = element(&mut saved, pulse().delay(2));
    assert_eq!(trace(&mut saved, delay, 3), [0.0, 0.0, 1.0]);
    edit(&mut saved, delay)
        .outputs
        .insert("out".into(), pulse().delay(9));
    run_ticks(&mut saved, 1);
    let text = SavedCircuit::capture(saved.world(), delay)
        .to_ron()
        .unwrap();
    let mut loaded = app(WiringPlugin);
    let delay = loaded
        .world_mut()
        .spawn(SavedCircuit::from_ron("slot", text.as_bytes()).unwrap())
        .id();
    assert_eq!(trace(&mut loaded, delay, 4), [1.0, 1.0, 0.0, 0.0]);
}
