//! The edits that the graph and the inspector ask for.

use bevy_egui::egui::Pos2;
use bevy_sluice_core::file::{FileError, RonDocument, Step};
use bevy_sluice_wiring::CircuitDocument;

use crate::widgets::path;

/// The name of an element or a sub-circuit, and that of an output, an input or a port.
pub(super) type Pin = (String, String);

pub(super) fn borrowed(pin: &Pin) -> (&str, &str) {
    (&pin.0, &pin.1)
}

#[derive(Clone, Debug)]
pub(super) enum Edit {
    Set(Vec<Step>, String),
    Remove(Vec<Step>),
    Connect(Pin, Pin),
    Disconnect(Pin, Pin),
    Rename(String, String),
    Delete(String),
    /// With no new name, it removes the output.
    RenameOutput(Pin, Option<String>),
    /// Gives nodes their places in the file's layout.
    Place(Vec<(String, Pos2)>),
    Several(Vec<Edit>),
}

impl Edit {
    pub fn apply(&self, circuit: &CircuitDocument) -> Result<CircuitDocument, FileError> {
        let of_text = |edit: &dyn Fn(&mut RonDocument) -> Result<(), FileError>| {
            let mut text = circuit.text().clone();
            edit(&mut text)?;
            CircuitDocument::new(text)
        };
        match self {
            Self::Set(path, value) => of_text(&|text| set(text, path, value)),
            Self::Remove(path) => of_text(&|text| text.remove(path)),
            Self::Connect(from, to) => circuit.connect(borrowed(from), borrowed(to)),
            Self::Disconnect(from, to) => circuit.disconnect(borrowed(from), borrowed(to)),
            Self::Rename(old, new) => circuit.rename(old, new),
            Self::Delete(name) => circuit.remove(name),
            Self::RenameOutput(output, new) => {
                circuit.rename_output(borrowed(output), new.as_deref())
            }
            Self::Place(places) => of_text(&|text| {
                places.iter().try_for_each(|(name, at)| {
                    set(
                        text,
                        &path!["layout", name],
                        &format!("({}, {})", at.x.round() as i32, at.y.round() as i32),
                    )
                })
            }),
            Self::Several(edits) => edits
                .iter()
                .try_fold(circuit.clone(), |circuit, edit| edit.apply(&circuit)),
        }
    }
}

/// Makes the lists and maps on the way that the file lacks.
fn set(text: &mut RonDocument, path: &[Step], value: &str) -> Result<(), FileError> {
    for length in 1..path.len() {
        if text.get(&path[..length]).is_none() {
            let empty = if matches!(path[length], Step::Index(_)) {
                "[]"
            } else {
                "{}"
            };
            text.set(&path[..length], empty)?;
        }
    }
    text.set(path, value)
}
