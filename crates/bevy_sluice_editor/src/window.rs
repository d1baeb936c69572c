//! The editor's frame: the list of files, saving, the history, and the line of status.

use bevy::{ecs::message::MessageCursor, prelude::*};
use bevy_egui::egui::{
    self, Button, Color32, Key, KeyboardShortcut, Modifiers, RichText, Sense, Ui,
};
use bevy_sluice_core::file::FileError;

use crate::{
    Editor,
    files::{CIRCUIT, Files, SETTINGS},
    tuning::Tuning,
    widgets::{ERROR, WARNING, in_one_line},
};

/// The share of the screen's height that it starts with.
const HEIGHT: f32 = 0.62;
const LEAST_HEIGHT: f32 = 160.0;
const TOOLBAR_HEIGHT: f32 = 33.0;
const STATUS_HEIGHT: f32 = 21.0;

/// The line at the foot.
#[derive(Default)]
pub(crate) struct Status(Option<(String, bool)>);

impl Status {
    pub fn tell(&mut self, text: impl Into<String>) {
        self.0 = Some((text.into(), false));
    }

    pub fn fail(&mut self, text: impl Into<String>) {
        self.0 = Some((text.into(), true));
    }

    /// Shows the error of an edit, or clears the last one.
    pub fn report(&mut self, outcome: Result<(), FileError>) {
        self.0 = outcome.err().map(|error| (in_one_line(&error), true));
    }
}

#[derive(Resource, Default)]
pub(crate) struct Window {
    pub files: Files,
    /// The path of the file that is shown.
    current: String,
    height: Option<f32>,
    /// Whether only its toolbar is on the screen.
    is_lowered: bool,
    status: Status,
    errors: MessageCursor<FileError>,
    /// Saving waits a frame, so that a line that was being typed is taken first.
    frames_to_save: u8,
    asks_to_overwrite: bool,
    tuning: Tuning,
    #[cfg(feature = "wiring")]
    circuits: crate::circuits::Circuits,
}

impl Window {
    pub fn show(&mut self, context: &egui::Context, world: &mut World, camera: Entity) {
        let now = context.input(|input| input.time);
        if !world.resource::<Editor>().is_open {
            #[cfg(feature = "wiring")]
            self.circuits.close(world);
            if self.files.unsaved().next().is_some() {
                self.files.poll(world, now);
            }
            return;
        }
        self.files.list(world);
        self.choose_file(world);
        let before = self.files.open(&self.current).map(|file| file.revision);
        self.files.poll(world, now);
        if self.files.open(&self.current).map(|file| file.revision) != before {
            self.status.tell(format!(
                "{} has changed on disk, and was read again",
                self.current
            ));
        }
        let errors = world.get_resource::<Messages<FileError>>();
        if let Some(error) = errors.and_then(|errors| self.errors.read(errors).last()) {
            self.status
                .fail(format!("{}: {}", error.file(), in_one_line(error)));
        }

        let screen = context.content_rect();
        // The panels would remember the sizes that a minimised window squeezes them to.
        if screen.width() < LEAST_HEIGHT {
            return;
        }
        let height = self
            .height
            .unwrap_or(HEIGHT * screen.height())
            .max(LEAST_HEIGHT)
            .min(screen.height());
        let mut dock = screen.with_min_y(screen.max.y - height);
        #[cfg(feature = "wiring")]
        let is_picking = self.circuits.is_picking;
        #[cfg(not(feature = "wiring"))]
        let is_picking = false;
        let is_lowered = self.is_lowered || is_picking;
        if is_lowered {
            dock.min.y = screen.max.y - TOOLBAR_HEIGHT;
        }
        let area = egui::Area::new(egui::Id::new("sluice editor"))
            .fixed_pos(dock.min)
            .constrain(false)
            .fade_in(false);
        area.show(context, |ui| {
            style(ui);
            ui.set_min_size(dock.size());
            let mut ui = ui.new_child(egui::UiBuilder::new().max_rect(dock));
            ui.set_clip_rect(dock);
            egui::Panel::top("sluice toolbar").show(&mut ui, |ui| {
                self.handle(ui, screen.max.y);
                self.toolbar(ui, world);
            });
            if !is_lowered {
                egui::Panel::bottom("sluice status")
                    .exact_size(STATUS_HEIGHT)
                    .show(&mut ui, |ui| self.status_line(ui));
                self.body(&mut ui, world);
            }
            #[cfg(feature = "wiring")]
            self.circuits.finish(
                &ui,
                world,
                camera,
                &mut self.files,
                &mut self.current,
                &mut self.status,
            );
        });
        self.save_if_due(context, world);
    }

    fn choose_file(&mut self, world: &mut World) {
        if let Some(wanted) = world.resource::<Editor>().wanted_file.clone()
            && self.files.listed.contains_key(&wanted)
        {
            (self.current, world.resource_mut::<Editor>().wanted_file) = (wanted, None);
        }
        if !self.files.listed.contains_key(&self.current) {
            // The shortest path is most likely the level's own file.
            let listed = self.files.listed.iter();
            let first = listed
                .min_by_key(|(path, file)| (file.ending() != CIRCUIT, path.matches('/').count()));
            self.current = first.map(|(path, _)| path.clone()).unwrap_or_default();
        }
    }

    /// The top edge, which is dragged to show more of the game or less.
    fn handle(&mut self, ui: &mut Ui, bottom: f32) {
        let (rect, response) =
            ui.allocate_exact_size(egui::vec2(ui.available_width(), 6.0), Sense::drag());
        let grip = egui::Rect::from_center_size(rect.center(), egui::vec2(64.0, 3.0));
        ui.painter()
            .rect_filled(grip, 2.0, ui.style().interact(&response).fg_stroke.color);
        let response = response.on_hover_cursor(egui::CursorIcon::ResizeVertical);
        if let Some(pointer) = response
            .interact_pointer_pos()
            .filter(|_| response.dragged())
        {
            (self.height, self.is_lowered) = (Some(bottom - pointer.y + 5.0), false);
        }
    }

    fn toolbar(&mut self, ui: &mut Ui, world: &mut World) {
        let is_typing = ui.ctx().text_edit_focused();
        let pressed = |ui: &Ui, modifiers, key| {
            ui.input_mut(|input| input.consume_shortcut(&KeyboardShortcut::new(modifiers, key)))
        };
        ui.horizontal(|ui| {
            self.file_list(ui);
            let Some(file) = self.files.open(&self.current) else {
                return;
            };
            let button = |ui: &mut Ui, is_on, name, help| {
                ui.add_enabled(is_on, Button::new(name))
                    .on_hover_text(help)
                    .clicked()
            };
            if button(ui, file.is_unsaved(), "Save", "Write this file (Ctrl+S)")
                || pressed(ui, Modifiers::COMMAND, Key::S)
            {
                ui.memory_mut(|memory| memory.stop_text_input());
                self.frames_to_save = 2;
            }
            // With Shift first, since the plain shortcut would take that too.
            let redoes = !is_typing
                && (pressed(ui, Modifiers::COMMAND | Modifiers::SHIFT, Key::Z)
                    || pressed(ui, Modifiers::COMMAND, Key::Y));
            if button(ui, file.can_undo(), "Undo", "Ctrl+Z")
                || (!is_typing && pressed(ui, Modifiers::COMMAND, Key::Z))
            {
                self.status.report(file.travel(world, true));
            }
            if button(ui, file.can_redo(), "Redo", "Ctrl+Y") || redoes {
                self.status.report(file.travel(world, false));
            }
            if button(
                ui,
                file.is_unsaved(),
                "Revert",
                "Go back to what is on the disk",
            ) {
                self.status.report(file.revert(world));
            }
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                if ui.button("Close").clicked() {
                    world.resource_mut::<Editor>().is_open = false;
                }
                if ui
                    .button(if self.is_lowered { "Raise" } else { "Lower" })
                    .on_hover_text("Make room to see the game")
                    .clicked()
                {
                    self.is_lowered ^= true;
                }
                #[cfg(feature = "wiring")]
                if self.files.listed[&self.current].ending() == CIRCUIT {
                    ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                        ui.separator();
                        self.circuits.toolbar(ui, world, &mut self.current);
                    });
                }
            });
        });
    }

    fn file_list(&mut self, ui: &mut Ui) {
        let unsaved: Vec<&str> = self.files.unsaved().collect();
        let title =
            |path: &str| format!("{path}{}", if unsaved.contains(&path) { " *" } else { "" });
        let list = egui::ComboBox::from_id_salt("sluice files")
            .width(200.0)
            .height(420.0)
            .truncate();
        ui.allocate_ui(egui::vec2(220.0, ui.available_height()), |ui| {
            list.selected_text(title(&self.current)).show_ui(ui, |ui| {
                let headings = [
                    (CIRCUIT, "Circuits"),
                    (SETTINGS, "Settings"),
                    ("water.ron", "Water profiles"),
                    ("surfaces.ron", "Surfaces"),
                    ("liquids.ron", "Liquids"),
                ];
                for (ending, heading) in headings {
                    let files = self
                        .files
                        .listed
                        .iter()
                        .filter(|(_, file)| file.ending() == ending);
                    for (place, (path, _)) in files.enumerate() {
                        if place == 0 {
                            ui.weak(heading);
                        }
                        ui.selectable_value(&mut self.current, path.clone(), title(path));
                    }
                }
            });
        });
    }

    fn status_line(&mut self, ui: &mut Ui) {
        let others = self
            .files
            .unsaved()
            .filter(|&path| path != self.current)
            .collect::<Vec<_>>()
            .join(", ");
        let text = match &self.status.0 {
            Some((text, true)) => RichText::new(text).color(ERROR),
            _ if !others.is_empty() => {
                RichText::new(format!("Not saved yet: {others}")).color(WARNING)
            }
            Some((text, false)) => RichText::new(text),
            None => {
                RichText::new("Edits take effect at once. Save writes them to the file.").weak()
            }
        };
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            self.copy_button(ui);
            ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                ui.add(egui::Label::new(text).truncate());
            });
        });
    }

    fn copy_button(&mut self, ui: &mut Ui) {
        let help = "Copy the file's text, to keep it where it cannot be saved";
        if let Some(Ok(text)) = self.files.open(&self.current).map(|file| &file.text)
            && ui.small_button("Copy").on_hover_text(help).clicked()
        {
            ui.ctx().copy_text(text.text().to_owned());
            self.status.tell(format!("Copied {}", self.current));
        }
    }

    fn body(&mut self, ui: &mut Ui, world: &mut World) {
        let Some(file) = self.files.open(&self.current) else {
            return;
        };
        if let Err(error) = &file.text {
            return show_fault(ui, error);
        }
        #[cfg(feature = "wiring")]
        if file.file.ending() == CIRCUIT {
            return self
                .circuits
                .show(ui, world, &mut self.files, &self.current);
        }
        if let Some(error) = file.fault(world) {
            return show_fault(ui, &error.to_string());
        }
        egui::CentralPanel::default()
            .show(ui, |ui| self.tuning.show(ui, world, file, &mut self.status));
    }

    fn save_if_due(&mut self, context: &egui::Context, world: &mut World) {
        let Some(file) = self.files.open(&self.current) else {
            return;
        };
        let mut saves = self.frames_to_save == 1 && file.is_unsaved();
        self.frames_to_save = self.frames_to_save.saturating_sub(1);
        if saves && file.has_conflict() {
            (saves, self.asks_to_overwrite) = (false, true);
        }
        if self.asks_to_overwrite {
            let question = egui::Modal::new(egui::Id::new("sluice conflict")).show(context, |ui| {
                ui.heading("The file has changed on disk");
                ui.label(format!(
                    "Another program has written {} since the editor read it.",
                    self.current
                ));
                ui.horizontal(|ui| {
                    saves = ui.button("Overwrite it").clicked();
                    let loads = ui
                        .button("Load it")
                        .on_hover_text("Undo brings your edits back")
                        .clicked();
                    if loads {
                        self.status.report(file.revert(world));
                    }
                    ui.button("Cancel").clicked() || saves || loads
                })
                .inner
            });
            self.asks_to_overwrite = !(question.inner || question.should_close());
        }
        match saves.then(|| file.save()) {
            Some(Ok(())) => self.status.tell(format!("Saved {}", self.current)),
            Some(Err(error)) => self
                .status
                .fail(format!("Cannot save {}: {error}", self.current)),
            None => {}
        }
    }
}

/// In place of a file that cannot be read.
pub(crate) fn show_fault(ui: &mut Ui, report: &str) {
    egui::CentralPanel::default().show(ui, |ui| {
        ui.label(RichText::new(report).monospace().color(ERROR));
        ui.label("Put it right in a text editor. This view follows the file.");
    });
}

/// Only the editor's own widgets take it, so a game's keep their look.
fn style(ui: &mut Ui) {
    let style = ui.style_mut();
    style.visuals = egui::Visuals::dark();
    style.visuals.panel_fill = Color32::from_rgb(30, 33, 38);
    style.visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(200);
    style.visuals.widgets.inactive.fg_stroke.color = Color32::from_gray(215);
    style.visuals.weak_text_color = Some(Color32::from_gray(145));
    style.visuals.slider_trailing_fill = true;
    style.interaction.selectable_labels = false;
    style.spacing.button_padding = egui::vec2(6.0, 2.0);
}
