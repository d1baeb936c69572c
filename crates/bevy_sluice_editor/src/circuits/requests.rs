//! Carries out what one frame's clicks and keys have asked for.

use bevy::prelude::{Entity, World};
use bevy_egui::egui::{self, Pos2, Ui, vec2};
use bevy_sluice_core::file::RonDocument;
use bevy_sluice_wiring::{CircuitDocument, input};

use super::{
    Circuits,
    edit::Edit,
    inspector::line_id,
    nodes::{has_node, sub_circuits},
    picking::{Picked, View},
    viewer::Request,
};
use crate::{
    files::Files,
    widgets::{Line, free_name, path},
    window::Status,
};

impl Circuits {
    pub(super) fn pick(
        &mut self,
        ui: &Ui,
        world: &World,
        camera: Entity,
        circuit: &CircuitDocument,
    ) {
        let Some(used) = self.used.clone() else {
            return;
        };
        let view = View {
            context: ui.ctx(),
            world,
            camera,
            used: &used,
        };
        self.is_picking &= !ui.input(|input| input.key_pressed(egui::Key::Escape));
        if !self.is_picking {
            return self.selected.iter().for_each(|name| view.mark_node(name));
        }
        match view.pick(ui.ctx().content_rect().with_max_y(ui.clip_rect().top())) {
            Some(Picked::Node(name) | Picked::Entity(name)) if has_node(circuit, &name) => {
                self.reveal(name)
            }
            Some(Picked::Node(name)) => {
                self.reveal(name.split('/').next().unwrap_or_default().to_owned())
            }
            Some(Picked::Entity(name)) => {
                let at = self.graph().free_place();
                let name = self.add(circuit, "elements", &name, "()", at);
                self.reveal(name);
            }
            None => return,
        }
        self.is_picking = false;
    }

    /// Adds a node under a free name, and selects it.
    fn add(
        &mut self,
        circuit: &CircuitDocument,
        map: &str,
        stem: &str,
        value: &str,
        at: Pos2,
    ) -> String {
        let name = free_name(stem, |name| has_node(circuit, name));
        self.edits
            .push(Edit::Set(path![map, &name], value.to_owned()));
        if circuit.text().get(&path!["layout"]).is_some() {
            self.edits.push(Edit::Place(vec![(name.clone(), at)]));
        }
        self.graph().places.insert(name.clone(), at.round());
        self.graph().pinned.push(name.clone());
        self.selected = Some(name.clone());
        name
    }

    pub(super) fn carry_out(
        &mut self,
        context: &egui::Context,
        world: &mut World,
        circuit: &CircuitDocument,
        files: &mut Files,
        status: &mut Status,
    ) {
        let mut entered = None;
        for request in std::mem::take(&mut self.requests) {
            match request {
                Request::Select(name) => self.selected = Some(name),
                Request::Plot(is_output, pin) => self.plots.toggle((is_output, pin)),
                Request::Enter(name) => {
                    entered = sub_circuits(circuit)
                        .into_iter()
                        .find(|inner| inner.0 == name)
                }
                Request::Add(at, source) => {
                    let formula = source.map(|(element, output)| {
                        RonDocument::quote(&format!("{}.{}", input(element), input(output)))
                    });
                    let value = format!(
                        "(outputs: {{\"out\": {}}})",
                        formula.as_deref().unwrap_or("0")
                    );
                    let name = self.add(circuit, "elements", "element", &value, at);
                    Line::focus(
                        context,
                        line_id(circuit, "name", &path![&name]),
                        0..name.chars().count(),
                    );
                }
                Request::AddSubCircuit(at, file) => {
                    let stem = file
                        .rsplit(['/', '\\'])
                        .next()
                        .and_then(|name| name.split('.').next())
                        .unwrap_or("part");
                    let from_assets = if std::path::Path::new(&file).is_absolute() {
                        file.clone()
                    } else {
                        format!("/{file}")
                    };
                    self.add(
                        circuit,
                        "circuits",
                        stem,
                        &format!("(file: {})", RonDocument::quote(&from_assets)),
                        at,
                    );
                }
                Request::Duplicate(name) => {
                    let at = self
                        .graph()
                        .rects
                        .get(&name)
                        .map_or(Pos2::ZERO, |rect| rect.left_bottom() + vec2(20.0, 20.0));
                    for map in ["elements", "circuits"] {
                        if let Some(value) = circuit.text().get(&path![map, &name]) {
                            self.add(
                                circuit,
                                map,
                                name.trim_end_matches(|c: char| c.is_ascii_digit()),
                                value,
                                at,
                            );
                        }
                    }
                }
            }
        }
        self.commit(world, circuit, files, status);
        match entered {
            Some((name, file)) if files.listed.contains_key(&file) => {
                self.trail.push((self.shown.clone(), self.used.clone()));
                self.go_to(&file, self.used.as_ref().map(|used| used.within(&name)));
            }
            Some((_, file)) => status.fail(format!("The game has not loaded {file}")),
            None => {}
        }
    }

    /// All of a frame's edits are one step of the history.
    fn commit(
        &mut self,
        world: &mut World,
        circuit: &CircuitDocument,
        files: &mut Files,
        status: &mut Status,
    ) {
        let edits = std::mem::take(&mut self.edits);
        let Some(file) = files.open(&self.shown).filter(|_| !edits.is_empty()) else {
            return;
        };
        let edited = Edit::Several(edits.clone()).apply(circuit);
        let outcome = edited.and_then(|edited| file.commit(world, edited.text().clone(), None));
        for edit in edits.into_iter().filter(|_| outcome.is_ok()) {
            if let Edit::Rename(old, new) = edit {
                let graph = self.graph();
                graph
                    .places
                    .extend(graph.places.get(&old).map(|&at| (new.clone(), at)));
                graph.pinned.push(new.clone());
                self.plots
                    .pins
                    .iter_mut()
                    .filter(|(_, pin)| pin.0 == old)
                    .for_each(|(_, pin)| pin.0.clone_from(&new));
                self.selected = self
                    .selected
                    .take()
                    .map(|name| if name == old { new } else { name });
            }
        }
        status.report(outcome);
    }
}
