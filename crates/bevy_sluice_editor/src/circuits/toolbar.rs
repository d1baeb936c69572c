//! The buttons over the graph.

use bevy::prelude::World;
use bevy_egui::egui::{self, Button, Ui};
use bevy_sluice_wiring::CircuitPause;

use super::{Circuits, edit::Edit, graph::Look, nodes::keys, viewer::Request};
use crate::widgets::path;

const MAX_FOUND: usize = 12;

impl Circuits {
    pub fn toolbar(&mut self, ui: &mut Ui, world: &mut World, path: &mut String) {
        if self.shown != *path {
            return;
        }
        let is_back = !self.trail.is_empty()
            && ui
                .button("Back")
                .on_hover_text("Leave this sub-circuit")
                .clicked();
        if let Some((outer, used)) = self.trail.pop_if(|_| is_back) {
            self.go_to(&outer, used);
            *path = outer;
        }
        if ui.button("Add element").clicked() {
            let at = self.graph().free_place();
            self.requests.push(Request::Add(at, None));
        }
        if ui
            .button("Fit")
            .on_hover_text("Show the whole graph")
            .clicked()
        {
            self.graph().look = Some(Look::Everything);
        }
        if ui
            .button("Tidy")
            .on_hover_text("Lay the graph out afresh")
            .clicked()
        {
            let places = self.graph().arranged();
            self.graph().look = Some(Look::Opening);
            self.edits.push(Edit::Place(places));
        }
        self.find(ui);
        ui.separator();
        let Some(used) = self.used.clone() else {
            ui.weak("Not running");
            return;
        };
        ui.toggle_value(&mut self.is_picking, "Pick")
            .on_hover_text("Click an element in the world, or any named thing to add it");
        if let Ok(mut level) = world.get_entity_mut(used.source) {
            let mut is_paused = level.contains::<CircuitPause>();
            if ui
                .toggle_value(&mut is_paused, "Pause")
                .on_hover_text("Hold the level's circuit still")
                .changed()
            {
                _ = if is_paused {
                    level.insert(CircuitPause::default())
                } else {
                    level.remove::<CircuitPause>()
                };
            }
            if ui
                .add_enabled(is_paused, Button::new("Step"))
                .on_hover_text("Run one tick")
                .clicked()
            {
                level
                    .get_mut::<CircuitPause>()
                    .into_iter()
                    .for_each(|mut pause| pause.step(1));
            }
        }
        if self.uses.len() > 1 {
            let list = egui::ComboBox::from_id_salt("sluice uses")
                .truncate()
                .selected_text(used.title(world));
            let list = list.show_ui(ui, |ui| {
                self.uses.iter().for_each(|other| {
                    _ = ui.selectable_value(&mut self.used, Some(other.clone()), other.title(world))
                });
            });
            list.response
                .on_hover_text("The use of this file whose values are shown");
        }
        let graph = self.graph();
        if graph.count > graph.snarl.nodes().count() {
            ui.weak(format!(
                "{} of {}",
                graph.snarl.nodes().count(),
                graph.count
            ))
            .on_hover_text("Find a node to see those around it");
        }
    }

    fn find(&mut self, ui: &mut Ui) {
        let response = ui.add(
            egui::TextEdit::singleline(&mut self.search)
                .hint_text("Find")
                .desired_width(90.0),
        );
        let Some(circuit) = self
            .documents
            .get(&self.shown)
            .filter(|_| !self.search.is_empty())
        else {
            return;
        };
        let (wanted, circuits) = (
            self.search.to_lowercase(),
            keys(circuit, &path!["circuits"]),
        );
        let names = circuit
            .elements()
            .map(|(name, _)| name)
            .chain(circuits.iter().map(String::as_str));
        let found: Vec<_> = names
            .filter(|name| name.to_lowercase().contains(&wanted))
            .take(MAX_FOUND)
            .collect();
        let is_entered =
            response.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
        let mut chosen = found.first().filter(|_| is_entered);
        egui::Popup::from_response(&response).open(true).show(|ui| {
            chosen = found
                .iter()
                .filter(|&&name| ui.selectable_label(false, name).clicked())
                .last()
                .or(chosen);
            if found.is_empty() {
                ui.weak("No such node");
            }
        });
        if let Some(name) = chosen.map(|&name| name.to_owned()) {
            self.search.clear();
            self.reveal(name);
        } else if ui.input(|input| input.key_pressed(egui::Key::Escape)) {
            self.search.clear();
        }
    }

    /// Selects a node, and brings it into view.
    pub(super) fn reveal(&mut self, name: String) {
        let graph = self.graph();
        graph.look = Some(Look::At(name.clone()));
        if !graph.rects.contains_key(&name) {
            (graph.centre, graph.revision) = (Some(name.clone()), None);
        }
        self.selected = Some(name);
    }
}
