//! The circuit editor: a graph with live values, an inspector, and plots.

mod actions;
mod documents;
mod edit;
mod graph;
mod inspector;
mod layout;
mod live;
mod nodes;
mod picking;
mod plot;
mod requests;
mod toolbar;
mod viewer;

use std::collections::HashMap;

use bevy::prelude::{Entity, World};
use bevy_egui::egui::{self, Id, Key, Modifiers, RichText, Ui};
use bevy_sluice_core::file::FileError;
use bevy_sluice_wiring::{CircuitDocument, CircuitSource};

use crate::{
    files::{CIRCUIT, Files},
    widgets::{WARNING, in_one_line},
    window::{Status, show_fault},
};
use documents::Documents;
use edit::Edit;
use graph::Graph;
use inspector::Inspector;
use live::{Live, Use};
use plot::Plots;
use viewer::{Request, Viewer};

const HELP: [(&str, &str); 9] = [
    ("Click a node", "Edit it"),
    ("Drag from a pin", "Wire it to another"),
    ("Right-click a wire", "Cut it"),
    ("Click a value", "Plot it"),
    ("Right-click", "Add, duplicate or delete"),
    ("Double-click", "Enter a sub-circuit"),
    ("Drag the background", "Move the view"),
    ("Ctrl and the wheel", "Zoom"),
    ("Shift and drag", "Mark several nodes"),
];

#[derive(Default)]
pub(crate) struct Circuits {
    documents: Documents,
    graphs: HashMap<String, Graph>,
    /// The file that was shown last, and the use of it whose values are shown.
    shown: String,
    used: Option<Use>,
    uses: Vec<Use>,
    /// When `uses` was found, in seconds.
    searched_at: Option<f64>,
    /// How many files the game had loaded then.
    searched_files: usize,
    /// The way back out of sub-circuits.
    trail: Vec<(String, Option<Use>)>,
    selected: Option<String>,
    plots: Plots,
    warnings: Vec<FileError>,
    search: String,
    pub is_picking: bool,
    /// What the toolbar has asked for.
    requests: Vec<Request>,
    edits: Vec<Edit>,
}

impl Circuits {
    pub fn close(&mut self, world: &mut World) {
        self.plots.follow(world, &Live::default());
        self.is_picking = false;
    }

    fn graph(&mut self) -> &mut Graph {
        self.graphs.entry(self.shown.clone()).or_default()
    }

    /// Turns to another file, or to another use of one.
    fn go_to(&mut self, path: &str, used: Option<Use>) {
        self.graph().plotted = std::mem::take(&mut self.plots.pins);
        (self.shown, self.used, self.searched_at, self.selected) =
            (path.to_owned(), used, None, None);
        self.plots.pins = std::mem::take(&mut self.graph().plotted);
        self.is_picking = false;
        self.documents.revision += 1;
    }

    /// Brings what is shown up to date with the files and the world.
    fn refresh(
        &mut self,
        circuit: &CircuitDocument,
        world: &mut World,
        files: &mut Files,
        now: f64,
    ) {
        let has_new_files =
            std::mem::replace(&mut self.searched_files, files.listed.len()) != files.listed.len();
        if has_new_files
            || self
                .searched_at
                .is_none_or(|last| !(0.0..1.0).contains(&(now - last)))
        {
            self.searched_at = Some(now);
            self.documents.read_within(circuit, files);
            self.uses = Use::all_of(&self.shown, world, files, &mut self.documents);
            self.used = self
                .used
                .take()
                .filter(|used| world.get_entity(used.source).is_ok())
                .or(self.uses.first().cloned());
        }
        let graph = self.graphs.entry(self.shown.clone()).or_default();
        if graph.revision != Some(self.documents.revision) {
            self.documents.read_within(circuit, files);
            graph.build(circuit, &self.documents);
            let unknown = circuit.check(world).unwrap_or_else(Some);
            self.warnings = circuit.warnings().iter().cloned().chain(unknown).collect();
        }
    }

    pub fn show(&mut self, ui: &mut Ui, world: &mut World, files: &mut Files, path: &str) {
        if self.shown != *path {
            self.trail.clear();
            self.go_to(path, None);
        }
        let circuit = match self.documents.read(path, files) {
            Some(Ok(circuit)) => circuit,
            Some(Err(error)) => return show_fault(ui, &error.to_string()),
            None => return,
        };
        self.refresh(&circuit, world, files, ui.input(|input| input.time));
        let nodes = self.graphs[&self.shown].snarl.nodes();
        let live = self
            .used
            .as_ref()
            .map(|used| Live::read(world, used, nodes, &self.documents))
            .unwrap_or_default();
        self.plots.follow(world, &live);
        // Before a line can take the keyboard, or give it up.
        let is_typing = ui.ctx().text_edit_focused();

        let side = egui::Panel::right("sluice inspector")
            .default_size(370.0)
            .size_range(260.0..=700.0)
            .resizable(true);
        side.show(ui, |ui| {
            let scroll = egui::ScrollArea::vertical()
                .id_salt((&self.shown, &self.selected))
                .auto_shrink(false);
            scroll.show(ui, |ui| self.inspect(ui, world, &circuit));
        });
        if !self.plots.pins.is_empty() || !self.warnings.is_empty() {
            egui::Panel::bottom("sluice plots")
                .resizable(false)
                .exact_size(self.strip_height())
                .show(ui, |ui| {
                    egui::ScrollArea::vertical()
                        .min_scrolled_height(0.0)
                        .auto_shrink(false)
                        .show(ui, |ui| self.plots_and_warnings(ui, world, &live));
                });
        }

        let parts = files
            .listed
            .iter()
            .filter(|(other, file)| file.ending() == CIRCUIT && *other != path);
        let parts: Vec<_> = parts.map(|(other, _)| other.clone()).collect();
        let mut viewer = Viewer {
            circuit: &circuit,
            live: &live,
            selected: self.selected.as_deref(),
            parts: &parts,
            edits: Vec::new(),
            requests: Vec::new(),
            view: None,
            area: None,
            rects: HashMap::new(),
            marked: Vec::new(),
        };
        let graph = self.graphs.entry(self.shown.clone()).or_default();
        egui::CentralPanel::no_frame().show(ui, |ui| {
            graph.show(ui, Id::new(("sluice graph", &self.shown)), &mut viewer)
        });
        let (mut marked, is_over) = (viewer.marked, ui.ctx().is_pointer_over_egui());
        self.edits.extend(viewer.edits);
        self.requests.extend(viewer.requests);
        let pressed = |modifiers, key| {
            !is_typing && is_over && ui.input_mut(|input| input.consume_key(modifiers, key))
        };
        if pressed(Modifiers::NONE, Key::Delete) {
            if marked.is_empty() {
                marked.extend(self.selected.clone());
            }
            self.edits.extend(marked.into_iter().map(Edit::Delete));
        }
        if pressed(Modifiers::COMMAND, Key::D) {
            self.requests
                .extend(self.selected.clone().map(Request::Duplicate));
        }
    }

    /// Acts on what this frame has asked for, whether or not the graph is on the screen.
    pub fn finish(
        &mut self,
        ui: &Ui,
        world: &mut World,
        camera: Entity,
        files: &mut Files,
        path: &mut String,
        status: &mut Status,
    ) {
        let read = (self.shown == *path).then(|| self.documents.read(path, files));
        let Some(Ok(circuit)) = read.flatten() else {
            self.is_picking = false;
            return;
        };
        self.pick(ui, world, camera, &circuit);
        self.carry_out(ui.ctx(), world, &circuit, files, status);
        path.clone_from(&self.shown);
    }

    fn inspect(&mut self, ui: &mut Ui, world: &World, circuit: &CircuitDocument) {
        let graph = &self.graphs[&self.shown];
        ui.add_space(4.0);
        let Some(node) = graph
            .snarl
            .nodes()
            .find(|node| Some(&node.name) == self.selected.as_ref())
        else {
            egui::Grid::new("sluice help").show(ui, |ui| {
                for (gesture, outcome) in HELP {
                    ui.label(gesture);
                    ui.weak(outcome);
                    ui.end_row();
                }
            });
            return;
        };
        let mut inspector = Inspector {
            circuit,
            world,
            edits: Vec::new(),
        };
        let entity = self
            .used
            .as_ref()
            .and_then(|used| used.elements(world).find(|element| element.0 == node.name));
        inspector.show(
            ui,
            node,
            entity.map(|(_, entity)| CircuitSource::has_spawned(world, entity)),
        );
        // A line that is taken comes before the click that took it.
        self.edits.splice(..0, inspector.edits);
    }

    fn strip_height(&self) -> f32 {
        (10.0 + 50.0 * self.plots.pins.len() as f32 + 19.0 * self.warnings.len().min(3) as f32)
            .min(160.0)
    }

    fn plots_and_warnings(&mut self, ui: &mut Ui, world: &World, live: &Live) {
        ui.add_space(2.0);
        self.plots.show(ui, world, live);
        for warning in &self.warnings {
            let line = warning
                .position()
                .map(|(line, _)| format!("Line {line}: "))
                .unwrap_or_default();
            ui.add(
                egui::Label::new(RichText::new(line + &in_one_line(warning)).color(WARNING))
                    .truncate(),
            );
        }
    }
}
