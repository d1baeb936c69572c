//! Fits the editor into a game: its key, its camera, the cursor, and who gets the input.

use bevy::{
    camera::RenderTarget,
    input::{ButtonState, keyboard::KeyboardInput},
    prelude::*,
    window::{CursorGrabMode, CursorOptions, PrimaryWindow},
};
use bevy_egui::{
    EguiContext, EguiGlobalSettings, EguiPlugin, EguiPreUpdateSet, EguiPrimaryContextPass,
    PrimaryEguiContext,
    input::{EguiWantsInput, absorb_bevy_input_system},
};

use crate::{Editor, window::Window};

pub(crate) fn plugin(app: &mut App, key: Option<KeyCode>) {
    if !app.is_plugin_added::<EguiPlugin>() {
        // The editor has one texture, and asking for arrays of them warns on many GPUs.
        #[allow(
            clippy::needless_update,
            reason = "a game's features may give it more fields"
        )]
        app.add_plugins(EguiPlugin {
            bindless_mode_array_size: None,
            ..default()
        });
        // Its own choice is the first camera to be spawned, which may be a mirror or a minimap.
        app.world_mut()
            .resource_mut::<EguiGlobalSettings>()
            .auto_create_primary_context = false;
    }
    let toggle = move |mut presses: MessageReader<KeyboardInput>, mut editor: ResMut<Editor>| {
        let presses = presses
            .read()
            .filter(|press| press.state == ButtonState::Pressed && !press.repeat);
        if presses.filter(|press| Some(press.key_code) == key).count() % 2 == 1 {
            editor.is_open ^= true;
        }
    };
    let is_open = |editor: Res<Editor>| editor.is_open;
    app.add_systems(
        PreUpdate,
        (
            (toggle, choose_camera.run_if(is_open))
                .chain()
                .after(bevy::input::InputSystems)
                .before(EguiPreUpdateSet::InitContexts),
            (absorb_bevy_input_system, absorb_shortcuts)
                .chain()
                .run_if(is_open)
                .after(EguiPreUpdateSet::ProcessInput),
        ),
    )
    .add_systems(EguiPrimaryContextPass, draw)
    .add_systems(PostUpdate, free_cursor)
    .add_systems(Last, warn_of_unsaved_edits.run_if(on_message::<AppExit>));
}

/// Ctrl+S must not also walk the player backward.
fn absorb_shortcuts(mut keys: ResMut<ButtonInput<KeyCode>>, wants: Res<EguiWantsInput>) {
    use KeyCode::*;
    if wants.is_pointer_over_area()
        && keys.any_pressed([ControlLeft, ControlRight, SuperLeft, SuperRight])
    {
        [KeyS, KeyZ, KeyY, KeyD]
            .into_iter()
            .for_each(|key| keys.reset(key));
    }
}

/// On a camera that the editor has given the context to.
#[derive(Component)]
struct Chosen;

/// The editor draws on the last camera of the main window. A game that has chosen one for `bevy_egui` keeps it.
fn choose_camera(
    mut commands: Commands,
    cameras: Query<(Entity, &Camera, &RenderTarget)>,
    contexts: Query<(Entity, Has<Chosen>), With<PrimaryEguiContext>>,
    primary: Query<Entity, With<PrimaryWindow>>,
) {
    let (present, primary) = (contexts.iter().next(), primary.single().ok());
    let rank = |(entity, camera, target): &(Entity, &Camera, &RenderTarget)| {
        let window = match target {
            RenderTarget::Window(window) => window.normalize(primary).map(|window| window.entity()),
            _ => None,
        };
        let is_shown = window.is_some() && camera.is_active;
        (
            is_shown,
            window == primary,
            camera.order,
            present == Some((*entity, true)),
        )
    };
    let best = cameras.iter().max_by_key(rank).map(|(entity, ..)| entity);
    match (present, best) {
        (Some((_, false)), _) | (_, None) => {}
        (Some((old, _)), Some(best)) if old == best => {}
        (old, Some(best)) => {
            if let Some((old, _)) = old {
                commands
                    .entity(old)
                    .try_remove::<Chosen>()
                    .remove_with_requires::<PrimaryEguiContext>();
            }
            commands
                .entity(best)
                .try_insert((Chosen, PrimaryEguiContext));
        }
    }
}

fn draw(
    world: &mut World,
    contexts: &mut QueryState<(Entity, &mut EguiContext), With<PrimaryEguiContext>>,
) {
    let Ok((camera, mut context)) = contexts.single_mut(world) else {
        return;
    };
    let context = context.get_mut().clone();
    world.resource_scope(|world, mut window: Mut<Window>| window.show(&context, world, camera));
}

/// A game that has caught the cursor gets it back when the editor closes.
fn free_cursor(
    editor: Res<Editor>,
    mut cursor: Single<&mut CursorOptions, With<PrimaryWindow>>,
    mut caught: Local<Option<(CursorGrabMode, bool)>>,
) {
    if editor.is_open && caught.is_none() {
        *caught = Some((cursor.grab_mode, cursor.visible));
        (cursor.grab_mode, cursor.visible) = (CursorGrabMode::None, true);
    } else if let Some(before) = caught.take_if(|_| !editor.is_open) {
        (cursor.grab_mode, cursor.visible) = before;
    }
}

fn warn_of_unsaved_edits(window: Res<Window>) {
    for name in window.files.unsaved() {
        warn!("{name}: the editor's changes were not saved");
    }
}
