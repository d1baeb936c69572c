//! The panels for settings, water profiles, surfaces and liquids.

mod field;
#[cfg(feature = "wetmap")]
mod liquids;
#[cfg(feature = "water")]
mod profile;
#[cfg(feature = "water")]
mod sea;
mod settings;
#[cfg(feature = "materials")]
mod surfaces;

use bevy::prelude::*;
use bevy_egui::egui::{self, Id, Ui};
use bevy_sluice_core::file::{FileError, RonDocument, RonFile, Step};

use crate::{
    files::{OpenFile, SETTINGS},
    widgets::{Line, free_name, path, remove_button},
    window::Status,
};
#[cfg(test)]
pub(crate) use field::{Field, Kind};

/// The width that a group of fields needs, in points.
const COLUMN: f32 = 440.0;

#[derive(Default)]
pub(crate) struct Tuning {
    /// Counts the presses of the pointer, since all that one drag changes is undone together.
    presses: u64,
    /// The surface or liquid that is shown.
    chosen: String,
}

/// A file, what is in force, and the edits that this frame makes.
pub(crate) struct Form<'a> {
    text: RonDocument,
    /// A file with the value of every field, for those that `text` leaves out.
    in_force: Option<RonDocument>,
    /// Whether code or keys may have changed a value since the file gave it.
    prefers_in_force: bool,
    chosen: &'a mut String,
    /// What was edited, and how that went.
    edited: Option<(Vec<Step>, Result<(), FileError>)>,
    #[cfg(test)]
    pub shown: Vec<(Vec<Step>, Field)>,
}

impl Tuning {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        world: &mut World,
        file: &mut OpenFile,
        status: &mut Status,
    ) {
        let Ok(old) = file.text.clone() else { return };
        self.presses += u64::from(ui.input(|input| input.pointer.any_pressed()));
        let is_settings = file.file.ending() == SETTINGS;
        let mut form = Form {
            text: old.clone(),
            in_force: if is_settings {
                settings::in_force(world)
            } else {
                file.file.written_out(world)
            },
            prefers_in_force: is_settings,
            chosen: &mut self.chosen,
            edited: None,
            #[cfg(test)]
            shown: Vec::new(),
        };
        egui::ScrollArea::vertical()
            .auto_shrink(false)
            .show(ui, |ui| match file.file.ending() {
                SETTINGS => settings::show(ui, &mut form),
                #[cfg(feature = "water")]
                "water.ron" => profile::show(ui, &mut form),
                #[cfg(feature = "wetmap")]
                "liquids.ron" => liquids::show(ui, &mut form),
                #[cfg(feature = "materials")]
                "surfaces.ron" => surfaces::show(ui, &mut form),
                _ => _ = ui.label("The editor has no panel for this format."),
            });
        #[cfg(test)]
        world.insert_resource(crate::tests::Shown(form.shown));
        let Some((path, outcome)) = form.edited else {
            return;
        };
        let gesture = Id::new((self.presses, format!("{path:?}"))).value();
        status.report(outcome.and_then(|()| {
            if is_settings && form.text.bytes() == old.bytes() {
                // A file applies only what has changed in it, so a value that code has replaced must go and come back.
                let mut without = old;
                without.remove(&path)?;
                // Unlike an asset, these take effect within the frame.
                let settings = RonFile::new_settings(file.file.path().path());
                settings.apply(world, &without)?;
                return settings.apply(world, &form.text);
            }
            file.commit(world, form.text, Some(gesture))
        }));
    }
}

impl Form<'_> {
    /// The value to show at a path, as RON.
    fn value(&self, path: &[Step]) -> Option<&str> {
        let in_force = self
            .in_force
            .as_ref()
            .and_then(|all| all.get(path))
            .filter(|&value| value != "None");
        let own = self.text.get(path).filter(|&value| value != "None");
        if self.prefers_in_force {
            in_force.or(own)
        } else {
            own.or(in_force)
        }
    }

    /// The file, or else what is in force, if it has the list at a path.
    fn parts(&self, path: &[Step]) -> Vec<Step> {
        match (self.text.get(path), &self.in_force) {
            (None, Some(all)) => all.parts(path),
            _ => self.text.parts(path),
        }
    }

    fn edit(
        &mut self,
        path: &[Step],
        edit: impl FnOnce(&mut RonDocument) -> Result<(), FileError>,
    ) {
        // A list that only code has given is copied whole, since a file cannot change one item of it.
        let seed = (1..path.len()).find_map(|length| {
            let list = self.in_force.as_ref()?.get(&path[..length])?;
            let seed = if list.starts_with('{') { "{}" } else { list };
            (self.text.get(&path[..length]).is_none() && !list.starts_with('('))
                .then_some((length, seed))
        });
        let outcome = seed.map_or(Ok(()), |(length, seed)| {
            self.text.set(&path[..length], seed)
        });
        self.edited = Some((path.to_vec(), outcome.and_then(|()| edit(&mut self.text))));
    }

    fn set(&mut self, path: &[Step], value: &str) {
        self.edit(path, |text| text.set(path, value));
    }

    fn remove(&mut self, path: &[Step]) {
        self.edit(path, |text| text.remove(path));
    }

    /// Lays groups side by side, as many as fit. `group` shows each of `count`.
    fn columns(
        &mut self,
        ui: &mut Ui,
        count: usize,
        mut group: impl FnMut(&mut Ui, &mut Self, usize),
    ) {
        let across = ((ui.available_width() / COLUMN) as usize).clamp(1, count.max(1));
        ui.columns(across, |columns| {
            for number in 0..count {
                let shortest = columns
                    .iter_mut()
                    .min_by(|a, b| a.min_rect().height().total_cmp(&b.min_rect().height()));
                if let Some(ui) = shortest {
                    ui.with_layout(egui::Layout::top_down(egui::Align::Min), |ui| {
                        group(ui, self, number)
                    });
                    ui.add_space(10.0);
                }
            }
        });
    }

    /// Buttons to choose, add, rename and remove the entries of a map. It gives the path of the chosen one.
    fn entry(&mut self, ui: &mut Ui, map: &str, kind: &str) -> Option<Vec<Step>> {
        let keys = self.text.parts(&path![map]).into_iter();
        let names: Vec<String> = keys
            .filter_map(|step| {
                if let Step::Key(name) = step {
                    Some(name)
                } else {
                    None
                }
            })
            .collect();
        if !names.contains(self.chosen) {
            *self.chosen = names.first().cloned().unwrap_or_default();
        }
        let (chosen, entry) = (self.chosen.clone(), path![map, &*self.chosen]);
        ui.horizontal(|ui| {
            egui::ComboBox::from_id_salt(map)
                .width(160.0)
                .selected_text(&chosen)
                .show_ui(ui, |ui| {
                    names
                        .iter()
                        .for_each(|name| _ = ui.selectable_value(self.chosen, name.clone(), name));
                });
            if ui.button(format!("Add {kind}")).clicked() {
                *self.chosen = free_name(kind, |name| names.iter().any(|other| other == name));
                self.set(&path![map, &*self.chosen], "()");
            }
            if names.is_empty() {
                return;
            }
            ui.label("Name");
            let check =
                |name: &str| match names.iter().any(|other| other == name) || name.is_empty() {
                    true => Err("each needs a name of its own".into()),
                    false => Ok(name.to_owned()),
                };
            if let Some(name) = Line::new(Id::new((map, &chosen)), &chosen)
                .width(160.0)
                .show(ui, check)
            {
                self.edit(&entry, |text| text.rename(&entry, &name));
                *self.chosen = name;
            }
            if remove_button(ui, "Remove it from the file") {
                self.remove(&entry);
            }
        });
        ui.separator();
        (!names.is_empty()).then_some(entry)
    }
}
