//! Circuits, through a real app.

#![allow(
    clippy::duplicate_mod,
    reason = "the suite is compiled once for each engine"
)]

mod actions;
#[cfg(feature = "avian")]
mod avian;
mod clones;
mod cost;
mod debugging;
mod documents;
mod effects;
mod expressions;
mod extensions;
mod files;
mod formulas;
mod interpreter;
mod live_edits;
mod memory;
mod oracle;
mod rapier;
mod saves;
mod sensors;
mod short_forms;
mod slips;
mod sub_circuits;
mod wires;
mod wrong_files;

use bevy::{ecs::system::RunSystemOnce, prelude::*};
use bevy_sluice_core::testing::*;
use bevy_sluice_wiring::*;
use proptest::{prelude::ProptestConfig, test_runner::RngSeed};
use tempfile::TempDir;

/// Spawns an element whose one output is `out`.
fn element(app: &mut App, formula: impl Into<OutputFormula>) -> Entity {
    app.world_mut()
        .spawn(Wiring::default().with_output("out", formula))
        .id()
}

/// Spawns a circuit whose wires go from `out` to `in`.
fn connect(app: &mut App, ends: &[(Entity, Entity)]) -> Entity {
    app.world_mut()
        .spawn(Circuit::new(
            ends.iter()
                .map(|&(from, to)| Wire::new(from, "out", to, "in")),
        ))
        .id()
}

fn output(app: &mut App, element: Entity) -> f32 {
    app.world_mut()
        .run_system_once(move |signals: Signals| signals.output(element, "out"))
        .unwrap()
}

fn delivered(app: &mut App, element: Entity) -> f32 {
    app.world_mut()
        .run_system_once(move |signals: Signals| signals.input(element, "in"))
        .unwrap()
}

/// The element's `out` on each of the next ticks.
fn trace(app: &mut App, element: Entity, ticks: u32) -> Vec<f32> {
    let tick = |_| {
        run_ticks(app, 1);
        output(app, element)
    };
    (0..ticks).map(tick).collect()
}

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        cases,
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

fn edit(app: &mut App, element: Entity) -> Mut<'_, Wiring> {
    app.world_mut().get_mut(element).unwrap()
}

fn interact(app: &mut App, element: Entity) {
    app.world_mut().trigger(Interact::with(element));
}

/// An action that sends `fired`.
fn sender(when: impl Into<OutputFormula>) -> Action {
    Action::when(when).with_effect(Effect::Send {
        name: "fired".into(),
        value: constant(0.0),
    })
}

/// Runs a tick, and gives what it sent.
fn sent(app: &mut App) -> Vec<CircuitEvent> {
    app.world_mut()
        .resource_mut::<Messages<CircuitEvent>>()
        .clear();
    run_ticks(app, 1);
    app.world_mut()
        .resource_mut::<Messages<CircuitEvent>>()
        .drain()
        .collect()
}

/// Which of the next ticks send something, counting from 0.
fn firing_ticks(app: &mut App, ticks: u32) -> Vec<u32> {
    (0..ticks).filter(|_| !sent(app).is_empty()).collect()
}

/// An app whose assets are these files. `level` loads the one named `a`.
fn app_with_files<Name: AsRef<str>, Text: AsRef<str>>(files: &[(Name, Text)]) -> (App, TempDir) {
    app_with_files_and(files, WiringPlugin)
}

fn app_with_files_and<M>(
    files: &[(impl AsRef<str>, impl AsRef<str>)],
    plugins: impl bevy::app::Plugins<M>,
) -> (App, TempDir) {
    let folder = TempDir::new().unwrap();
    files
        .iter()
        .for_each(|(name, text)| write(&folder, name.as_ref(), text.as_ref()));
    (app_with_assets(folder.path(), plugins), folder)
}

fn write(folder: &TempDir, name: &str, text: &str) {
    let path = folder.path().join(format!("{name}.circuit.ron"));
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(path, text).unwrap();
}

fn level(app: &mut App, names: &[&'static str]) -> Entity {
    let source = CircuitSource(app.world().resource::<AssetServer>().load("a.circuit.ron"));
    let root = app.world_mut().spawn(source).id();
    for &name in names {
        app.world_mut().spawn((Name::new(name), ChildOf(root)));
    }
    wait_for_files(app);
    root
}

fn child(app: &App, root: Entity, name: &str) -> Entity {
    let mut children = app.world().get::<Children>(root).unwrap().iter();
    children
        .find(|&child| {
            app.world()
                .get::<Name>(child)
                .is_some_and(|own| own.as_str() == name)
        })
        .unwrap()
}

fn errors(app: &App) -> Vec<String> {
    app.world()
        .resource::<FileErrors>()
        .0
        .iter()
        .map(ToString::to_string)
        .collect()
}

fn actor(app: &mut App, action: Action, parts: impl Bundle) -> Entity {
    app.world_mut()
        .spawn((Wiring::default().with_action(action), parts))
        .id()
}

fn shots(app: &mut App) -> Vec<Vec3> {
    let world = app.world_mut();
    world
        .query_filtered::<&Transform, With<Projectile>>()
        .iter(world)
        .map(|shot| shot.translation)
        .collect()
}
