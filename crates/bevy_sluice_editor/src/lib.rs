//! A circuit editor and tuning panels, which open over any running game.
//!
//! ```no_run
//! # use {bevy::prelude::*, bevy_sluice_editor::*};
//! App::new().add_plugins((DefaultPlugins, EditorPlugin::default())).run();
//! ```
//!
//! Press F1. The editor lists the RON files that the game has loaded. An edit takes effect at once, and reaches the disk when
//! you save. Saving keeps the file's comments and order, and changes only the lines that were edited.

#![cfg_attr(
    not(all(
        feature = "materials",
        feature = "water",
        feature = "wetmap",
        feature = "wiring"
    )),
    allow(
        dead_code,
        unused,
        reason = "the panels share widgets, and each needs only some"
    )
)]

#[cfg(feature = "wiring")]
mod circuits;
mod files;
mod host;
#[cfg(test)]
mod tests;
mod tuning;
mod widgets;
mod window;

use bevy::prelude::*;

/// Adds the editor, closed. It brings `bevy_egui` if the game has not, and shares it if the game has.
#[derive(Clone, Debug)]
pub struct EditorPlugin {
    key: Option<KeyCode>,
}

impl Default for EditorPlugin {
    fn default() -> Self {
        Self {
            key: Some(KeyCode::F1),
        }
    }
}

impl EditorPlugin {
    /// Sets the key that opens and closes it, in place of F1. With `None`, only [`Editor`] does.
    pub fn with_key(self, key: Option<KeyCode>) -> Self {
        Self { key }
    }
}

impl Plugin for EditorPlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<Editor>()
            .init_resource::<window::Window>();
        host::plugin(app, self.key);
    }
}

/// Opens and closes the editor from code.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_editor::*};
/// fn edit_the_door(mut editor: ResMut<Editor>) {
///     editor.open_file("door.circuit.ron");
/// }
/// ```
#[derive(Resource, Debug, Default)]
pub struct Editor {
    is_open: bool,
    wanted_file: Option<String>,
}

impl Editor {
    /// Whether it is on the screen.
    pub fn is_open(&self) -> bool {
        self.is_open
    }

    /// Opens or closes it. Edits that have not been saved stay in force.
    pub fn set_open(&mut self, is_open: bool) {
        self.is_open = is_open;
    }

    /// Opens it at the file that the game loads by this path, once that has loaded.
    pub fn open_file(&mut self, path: impl Into<String>) {
        (self.is_open, self.wanted_file) = (true, Some(path.into()));
    }
}
