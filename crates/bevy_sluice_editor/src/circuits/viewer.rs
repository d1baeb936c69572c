//! Draws each node, and notes what the pointer asks for.

use std::collections::HashMap;

use bevy_egui::egui::{
    self, Color32, Label, LayerId, Pos2, Rect, RichText, Sense, Stroke, Ui, emath::TSTransform,
};
use bevy_sluice_wiring::{CircuitDocument, Merge};
use egui_snarl::{
    InPin, NodeId, OutPin, Snarl,
    ui::{AnyPins, PinInfo, SnarlPin, SnarlViewer},
};

use super::{
    edit::{Edit, Pin, borrowed},
    live::Live,
    nodes::Node,
};
use crate::widgets::{ACCENT, ERROR, rounded};

const HIGH: Color32 = Color32::from_rgb(110, 220, 120);
const LOW: Color32 = Color32::from_rgb(140, 150, 165);

/// A longer formula is cut short. The inspector has all of it.
const MAX_CHARACTERS: usize = 46;

pub(super) enum Request {
    Select(String),
    Enter(String),
    Plot(bool, Pin),
    /// A new element at this place, which may read an output.
    Add(Pos2, Option<Pin>),
    AddSubCircuit(Pos2, String),
    Duplicate(String),
}

pub(super) struct Viewer<'a> {
    pub circuit: &'a CircuitDocument,
    pub live: &'a Live,
    pub selected: Option<&'a str>,
    /// The files that could be sub-circuits.
    pub parts: &'a [String],
    pub edits: Vec<Edit>,
    pub requests: Vec<Request>,
    /// It sets the view if it has one, and gets the present one.
    pub view: Option<TSTransform>,
    /// The layer that the graph is on, and its part of the screen.
    pub area: Option<(LayerId, Rect)>,
    pub rects: HashMap<String, Rect>,
    /// The nodes that have been marked with Shift.
    pub marked: Vec<String>,
}

fn shortened(text: &str) -> String {
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
    match text.char_indices().nth(MAX_CHARACTERS) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}

fn source(pin: &OutPin, snarl: &Snarl<Node>) -> Pin {
    let node = &snarl[pin.id.node];
    (node.name.clone(), node.outputs[pin.id.output].0.clone())
}

fn target(pin: &InPin, snarl: &Snarl<Node>) -> Pin {
    let node = &snarl[pin.id.node];
    (node.name.clone(), node.inputs[pin.id.input].clone())
}

impl Viewer<'_> {
    /// The live value beside a pin, whose wire takes its colour.
    fn value(&mut self, ui: &mut Ui, is_output: bool, pin: Pin) -> PinInfo {
        let value = self.live.at(is_output, &pin).map(|&(_, value)| value);
        let colour = match value {
            Some(value) if value > 0.0 => HIGH,
            Some(value) if value < 0.0 => ERROR,
            _ => LOW,
        };
        if let Some(value) = value {
            let text = if value == 0.0 || (0.01..1e5).contains(&value.abs()) {
                rounded(value)
            } else {
                format!("{value:.0e}")
            };
            // Of one width, so that a node does not jump as its values change.
            let text = if is_output {
                format!("{text:>5.5}")
            } else {
                format!("{text:<5.5}")
            };
            let label = Label::new(RichText::new(text).monospace().color(colour))
                .extend()
                .sense(Sense::click());
            if ui
                .add(label)
                .on_hover_text(format!("{value}\nClick to plot it"))
                .clicked()
            {
                self.requests.push(Request::Plot(is_output, pin.clone()));
            }
        } else {
            ui.add(Label::new(RichText::new("     ").monospace()).extend());
        }
        let is_port = self
            .circuit
            .ports()
            .any(|port| port.0 == is_output && port.2 == borrowed(&pin));
        if is_port {
            PinInfo::square()
        } else {
            PinInfo::circle()
        }
        .with_fill(colour)
        .with_stroke(Stroke::new(1.0, Color32::BLACK))
    }

    fn cut(&mut self, is_cut: impl Fn([(&str, &str); 2]) -> bool) {
        let owned = |(owner, name): (&str, &str)| (owner.to_owned(), name.to_owned());
        let cut = self.circuit.wires().filter(|&wire| is_cut(wire));
        self.edits
            .extend(cut.map(|[from, to]| Edit::Disconnect(owned(from), owned(to))));
    }
}

impl SnarlViewer<Node> for Viewer<'_> {
    fn title(&mut self, node: &Node) -> String {
        node.name.clone()
    }

    fn node_frame(
        &mut self,
        frame: egui::Frame,
        node: NodeId,
        _: &[InPin],
        _: &[OutPin],
        snarl: &Snarl<Node>,
    ) -> egui::Frame {
        match self.selected == Some(&snarl[node].name) {
            true => frame
                .stroke(Stroke::new(1.0, Color32::WHITE))
                .shadow(egui::Shadow {
                    offset: [0, 0],
                    blur: 4,
                    spread: 3,
                    color: ACCENT,
                }),
            false => frame,
        }
    }

    fn header_frame(
        &mut self,
        frame: egui::Frame,
        node: NodeId,
        _: &[InPin],
        _: &[OutPin],
        snarl: &Snarl<Node>,
    ) -> egui::Frame {
        frame.fill(match &snarl[node] {
            Node { file: Some(_), .. } => Color32::from_rgb(88, 66, 122),
            node if !node.actions.is_empty() => Color32::from_rgb(126, 80, 44),
            _ => Color32::from_rgb(42, 88, 116),
        })
    }

    fn show_header(
        &mut self,
        node: NodeId,
        _: &[InPin],
        _: &[OutPin],
        ui: &mut Ui,
        snarl: &mut Snarl<Node>,
    ) {
        ui.add(
            Label::new(
                RichText::new(shortened(&snarl[node].name))
                    .color(Color32::WHITE)
                    .size(14.0),
            )
            .extend(),
        );
    }

    fn inputs(&mut self, node: &Node) -> usize {
        node.inputs.len()
    }

    fn outputs(&mut self, node: &Node) -> usize {
        node.outputs.len()
    }

    fn show_input(
        &mut self,
        pin: &InPin,
        ui: &mut Ui,
        snarl: &mut Snarl<Node>,
    ) -> impl SnarlPin + 'static {
        let pin = target(pin, snarl);
        ui.add(Label::new(shortened(&pin.1)).extend());
        self.value(ui, false, pin)
    }

    fn show_output(
        &mut self,
        pin: &OutPin,
        ui: &mut Ui,
        snarl: &mut Snarl<Node>,
    ) -> impl SnarlPin + 'static {
        let pin = source(pin, snarl);
        let name = shortened(&pin.1);
        let drawn = self.value(ui, true, pin);
        ui.add(Label::new(name).extend());
        drawn
    }

    fn has_footer(&mut self, node: &Node) -> bool {
        node.file.is_some() || !node.outputs.is_empty() || !node.actions.is_empty()
    }

    fn show_footer(
        &mut self,
        node: NodeId,
        _: &[InPin],
        _: &[OutPin],
        ui: &mut Ui,
        snarl: &mut Snarl<Node>,
    ) {
        const MAX_LINES: usize = 8;
        let node = &snarl[node];
        let formula = |(name, text): &(String, String)| {
            if node.outputs.len() > 1 {
                format!("{name} = {text}")
            } else {
                text.clone()
            }
        };
        let mut lines: Vec<_> = match &node.file {
            Some(file) => vec![file.rsplit('/').next().unwrap_or(file).to_owned()],
            None => node
                .outputs
                .iter()
                .map(formula)
                .chain(node.actions.iter().cloned())
                .collect(),
        };
        if lines.len() > MAX_LINES {
            let more = format!("and {} more", lines.len() + 1 - MAX_LINES);
            lines.splice(MAX_LINES - 1.., [more]);
        }
        let text = lines
            .iter()
            .map(|line| shortened(line))
            .collect::<Vec<_>>()
            .join("\n");
        ui.add(
            Label::new(
                RichText::new(text)
                    .size(13.0)
                    .color(Color32::from_gray(180)),
            )
            .extend(),
        );
    }

    fn final_node_rect(&mut self, node: NodeId, rect: Rect, ui: &mut Ui, snarl: &mut Snarl<Node>) {
        let (node, on_screen) = (&snarl[node], self.view.unwrap_or_default() * rect);
        self.rects.insert(node.name.clone(), rect);
        let pointer = ui.input(|input| input.pointer.clone());
        let is_under = pointer.interact_pos().is_some_and(|at| {
            on_screen.contains(at)
                && self.area.is_some_and(|(layer, area)| {
                    area.contains(at) && ui.ctx().layer_id_at(at) == Some(layer)
                })
        });
        if is_under && pointer.primary_clicked() {
            self.requests.push(Request::Select(node.name.clone()));
        }
        if is_under
            && node.file.is_some()
            && pointer.button_double_clicked(egui::PointerButton::Primary)
        {
            self.requests.push(Request::Enter(node.name.clone()));
        }
    }

    fn current_transform(&mut self, to_screen: &mut TSTransform, _: &mut Snarl<Node>) {
        *to_screen = *self.view.get_or_insert(*to_screen);
    }

    /// An input that does not merge takes one wire, so a new one replaces the old.
    fn connect(&mut self, from: &OutPin, to: &InPin, snarl: &mut Snarl<Node>) {
        let (from, to) = (source(from, snarl), target(to, snarl));
        if self
            .circuit
            .wires()
            .any(|wire| wire == [borrowed(&from), borrowed(&to)])
        {
            return;
        }
        let wiring = self.circuit.elements().find(|(name, _)| *name == to.0);
        let takes_one = wiring.is_some_and(|(_, wiring)| {
            wiring
                .merge
                .get(&to.1)
                .is_none_or(|&merge| merge == Merge::Last)
        });
        // The wire that an expression implies is moved by `Connect` itself.
        if takes_one && !to.1.contains('.') {
            self.cut(|[_, input]| input == borrowed(&to));
        }
        self.edits.push(Edit::Connect(from, to));
    }

    fn disconnect(&mut self, from: &OutPin, to: &InPin, snarl: &mut Snarl<Node>) {
        self.edits
            .push(Edit::Disconnect(source(from, snarl), target(to, snarl)));
    }

    fn drop_outputs(&mut self, pin: &OutPin, snarl: &mut Snarl<Node>) {
        let pin = source(pin, snarl);
        self.cut(|[output, _]| output == borrowed(&pin));
    }

    fn drop_inputs(&mut self, pin: &InPin, snarl: &mut Snarl<Node>) {
        let pin = target(pin, snarl);
        self.cut(|[_, input]| input == borrowed(&pin));
    }

    fn has_graph_menu(&mut self, _: Pos2, _: &mut Snarl<Node>) -> bool {
        true
    }

    fn show_graph_menu(&mut self, at: Pos2, ui: &mut Ui, _: &mut Snarl<Node>) {
        if ui.button("Add element").clicked() {
            self.requests.push(Request::Add(at, None));
        }
        ui.add_enabled_ui(!self.parts.is_empty(), |ui| {
            ui.menu_button("Add sub-circuit", |ui| {
                let clicked = self.parts.iter().filter(|&file| ui.button(file).clicked());
                self.requests
                    .extend(clicked.map(|file| Request::AddSubCircuit(at, file.clone())));
            });
        });
    }

    fn has_dropped_wire_menu(&mut self, pins: AnyPins, _: &mut Snarl<Node>) -> bool {
        matches!(pins, AnyPins::Out([_]))
    }

    fn show_dropped_wire_menu(
        &mut self,
        at: Pos2,
        ui: &mut Ui,
        pins: AnyPins,
        snarl: &mut Snarl<Node>,
    ) {
        if let AnyPins::Out(&[pin]) = pins
            && ui.button("Add an element that reads this").clicked()
        {
            self.requests
                .push(Request::Add(at, Some(source(&snarl.out_pin(pin), snarl))));
        }
    }

    fn has_node_menu(&mut self, _: &Node) -> bool {
        true
    }

    fn show_node_menu(
        &mut self,
        node: NodeId,
        _: &[InPin],
        _: &[OutPin],
        ui: &mut Ui,
        snarl: &mut Snarl<Node>,
    ) {
        let name = || snarl[node].name.clone();
        if snarl[node].file.is_some() && ui.button("Enter").clicked() {
            self.requests.push(Request::Enter(name()));
        }
        if ui.button("Duplicate").clicked() {
            self.requests.push(Request::Duplicate(name()));
        }
        if ui.button("Delete").clicked() {
            self.edits.push(Edit::Delete(name()));
        }
    }
}
