//! The debugging tools, on keys.

use bevy::prelude::*;
use bevy_sluice::{
    prelude::*,
    wiring::{CircuitPause, WiringOverlay, graphviz},
};

#[derive(Component)]
struct Status;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, follow_keys)
        .world_mut()
        .spawn((Status, Text::default()));
}

fn follow_keys(
    world: &mut World,
    levels: &mut QueryState<Entity, With<CircuitSource>>,
    status: &mut QueryState<&mut Text, With<Status>>,
    mut slot: Local<Option<SavedCircuit>>,
) -> Result {
    let level = levels.single(world)?;
    let keys: Vec<KeyCode> = world
        .resource::<ButtonInput<KeyCode>>()
        .get_just_pressed()
        .copied()
        .collect();
    for key in keys {
        match key {
            KeyCode::KeyO => toggle::<WiringOverlay>(world.entity_mut(level)),
            KeyCode::KeyP => toggle::<CircuitPause>(world.entity_mut(level)),
            KeyCode::KeyN => world
                .entity_mut(level)
                .entry::<CircuitPause>()
                .or_default()
                .get_mut()
                .step(1),
            KeyCode::KeyG => print!("{}", graphviz(world, level)),
            KeyCode::F5 => *slot = Some(SavedCircuit::capture(world, level)),
            KeyCode::F9 => slot
                .iter()
                .for_each(|save| _ = world.entity_mut(level).insert(save.clone())),
            _ => continue,
        }
        let done = match key {
            KeyCode::F5 => "Saved",
            KeyCode::F9 if slot.is_some() => "Loaded",
            KeyCode::F9 => "Nothing is saved yet",
            _ => "",
        };
        let paused = if world.entity(level).contains::<CircuitPause>() {
            "Paused. "
        } else {
            ""
        };
        status.single_mut(world)?.0 = format!("{paused}{done}");
    }
    Ok(())
}

fn toggle<C: Component + Default>(mut level: EntityWorldMut) {
    if level.take::<C>().is_none() {
        level.insert(C::default());
    }
}
