//! The selected element or sub-circuit, field by field.

use bevy::prelude::World;
use bevy_egui::egui::{self, Id, RichText, Ui};
use bevy_sluice_core::file::{RonDocument, Step, parse_value};
use bevy_sluice_wiring::{CircuitDocument, Extension, OutputFormula, Wiring};

use super::{
    edit::Edit,
    nodes::{Node, formula_text, has_node},
};
use crate::widgets::{ACCENT, Fault, Line, free_name, path, remove_button};

const LABEL_WIDTH: f32 = 66.0;

pub(super) struct Inspector<'a> {
    pub circuit: &'a CircuitDocument,
    pub world: &'a World,
    pub edits: Vec<Edit>,
}

/// The id of the line that edits a path. `what` tells a key's line from its value's.
pub(super) fn line_id(circuit: &CircuitDocument, what: &str, path: &[Step]) -> Id {
    Id::new((circuit.text().name(), what, format!("{path:?}")))
}

/// A formula as a file has it: a number by itself, and anything else in quotes.
pub(super) fn formula_value(text: &str) -> Result<String, Fault> {
    match text.parse::<OutputFormula>() {
        Ok(OutputFormula::Constant(_)) if text.parse::<f32>().is_ok() => Ok(text.to_owned()),
        Ok(_) => Ok(RonDocument::quote(text)),
        Err(error) => Err(Fault {
            message: error.to_string(),
            span: error.span(),
        }),
    }
}

pub(super) fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(6.0);
    ui.label(RichText::new(text).color(ACCENT));
}

/// A row with its name at the left.
pub(super) fn row(ui: &mut Ui, name: &str, rest: impl FnOnce(&mut Ui)) {
    ui.horizontal_top(|ui| {
        ui.allocate_ui_with_layout(
            egui::vec2(LABEL_WIDTH, 18.0),
            egui::Layout::left_to_right(egui::Align::Center),
            |ui| {
                ui.set_min_width(LABEL_WIDTH);
                ui.add(egui::Label::new(name).truncate());
            },
        );
        rest(ui);
    });
}

impl Inspector<'_> {
    /// A line whose text becomes an edit. The edit is tried on each key, so that its error shows at once.
    pub fn line(&mut self, ui: &mut Ui, line: Line, edit: impl Fn(&str) -> Result<Edit, Fault>) {
        let tried = line.show(ui, |text| {
            let edit = edit(text)?;
            // A file may name what only another build has, but a name that is typed here is a slip.
            match edit.apply(self.circuit)?.check(self.world)? {
                Some(unknown) if self.circuit.check(self.world) == Ok(None) => Err(unknown.into()),
                _ => Ok(edit),
            }
        });
        self.edits.extend(tried);
    }

    /// A RON value that may be left out.
    pub fn value(&mut self, ui: &mut Ui, path: &[Step], default: &str, width: f32) {
        let now = self.circuit.text().get(path).unwrap_or_default();
        let line = Line::new(line_id(self.circuit, "value", path), now)
            .hint(default)
            .width(width);
        self.line(ui, line, |text| match text {
            "" => Ok(Edit::Remove(path.to_vec())),
            _ => Ok(Edit::Set(path.to_vec(), one_value(text)?)),
        });
    }

    /// A formula, with a menu of the functions and sensors. `edit` takes it as RON.
    pub fn formula(
        &mut self,
        ui: &mut Ui,
        path: &[Step],
        formula: &OutputFormula,
        edit: impl Fn(String) -> Edit,
    ) {
        let (id, now) = (
            line_id(self.circuit, "value", path),
            formula_text(self.circuit, path, formula),
        );
        let menu = ui.menu_button("fx", |ui| self.functions(ui));
        if let Some((name, fields)) = menu.inner.flatten() {
            // The formula so far becomes the first value of a function that takes formulas.
            let wraps = format!("{name}({})", vec!["x"; fields.len()].join(","))
                .parse::<OutputFormula>()
                .is_ok()
                || ["delay", "timer"].contains(&&*name);
            let keeps = wraps && now != "0" && !fields.is_empty();
            let start = if keeps {
                format!("{name}({now}{}", if fields.len() > 1 { ", " } else { "" })
            } else {
                format!("{name}(")
            };
            let rest = fields[usize::from(keeps)..].join(", ");
            let first = start.chars().count();
            Line::start(
                ui.ctx(),
                id,
                &now,
                format!("{start}{rest})"),
                first..first + rest.chars().count(),
            );
        }
        menu.response.on_hover_text("Choose a function or a sensor");
        self.line(ui, Line::new(id, &now), |text| {
            formula_value(text).map(&edit)
        });
    }

    /// Gives the name of the one that is chosen, and the fields that it needs.
    fn functions(&self, ui: &mut Ui) -> Option<(String, Vec<&'static str>)> {
        let mut chosen = None;
        let mut offer =
            |ui: &mut Ui, name: &str, fields: &[&'static str], needed: Vec<&'static str>| {
                if ui
                    .button(format!("{name}({})", fields.join(", ")))
                    .clicked()
                {
                    chosen = Some((name.to_owned(), needed));
                }
            };
        let is_sensor = |name: &str| name.starts_with("on_");
        let needed = |fields: &[&'static str]| {
            fields
                .iter()
                .copied()
                .filter(|field| !["reset", "down", "phase"].contains(field))
                .collect()
        };
        egui::ScrollArea::vertical()
            .max_height(300.0)
            .show(ui, |ui| {
                ui.weak("Sensors");
                for (name, fields) in OutputFormula::functions().filter(|(name, _)| is_sensor(name))
                {
                    offer(
                        ui,
                        name,
                        fields,
                        fields
                            .iter()
                            .map(|&field| if field == "value" { "1" } else { field })
                            .collect(),
                    );
                }
                for sensor in Extension::sensors(self.world) {
                    let call = bevy_sluice_wiring::sensor(sensor.name, "()").to_string();
                    let fields = if sensor.fields.is_empty() && sensor.needs_parameters {
                        &["value"]
                    } else {
                        sensor.fields
                    };
                    offer(
                        ui,
                        call.trim_end_matches("()"),
                        fields,
                        if sensor.needs_parameters {
                            fields.to_vec()
                        } else {
                            Vec::new()
                        },
                    );
                }
                ui.weak("Functions");
                for (name, fields) in
                    OutputFormula::functions().filter(|(name, _)| !is_sensor(name))
                {
                    offer(ui, name, fields, needed(fields));
                }
            });
        chosen
    }

    /// One of some variants, of which the first is the default.
    pub fn choice(&mut self, ui: &mut Ui, path: &[Step], names: &[&str], help: &str) {
        let now = self.circuit.text().get(path).unwrap_or(names[0]);
        let list = egui::ComboBox::from_id_salt(line_id(self.circuit, "choice", path))
            .width(64.0)
            .selected_text(now);
        let list = list.show_ui(ui, |ui| {
            for &name in names
                .iter()
                .filter(|&&name| ui.selectable_label(name == now, name).clicked())
            {
                self.edits.push(if name == names[0] {
                    Edit::Remove(path.to_vec())
                } else {
                    Edit::Set(path.to_vec(), name.to_owned())
                });
            }
        });
        list.response.on_hover_text(help);
    }

    /// `is_spawned` is known for an element that is running.
    pub fn show(&mut self, ui: &mut Ui, node: &Node, is_spawned: Option<bool>) {
        let name = node.name.as_str();
        row(ui, "Name", |ui| {
            let line = Line::new(line_id(self.circuit, "name", &path![name]), name)
                .width(ui.available_width() - 36.0);
            self.line(ui, line, |new| {
                match has_node(self.circuit, new) && new != name {
                    true => Err("another node has this name".into()),
                    false => named(new).map(|new| Edit::Rename(name.to_owned(), new)),
                }
            });
            if remove_button(ui, "Delete it, with its wires (Delete)") {
                self.edits.push(Edit::Delete(name.to_owned()));
            }
        });
        match is_spawned {
            Some(true) => _ = ui.weak("No entity of the level has this name, so one is spawned."),
            Some(false) => _ = ui.weak("It is on the level's entity of this name."),
            None => {}
        }
        match self.circuit.elements().find(|element| element.0 == name) {
            Some((_, wiring)) => self.element(ui, node, wiring),
            None => self.sub_circuit(ui, node),
        }
        ui.add_space(6.0);
        ui.collapsing("Ports and place", |ui| {
            row(ui, "place", |ui| {
                self.value(
                    ui,
                    &path!["places", name],
                    "(0, 0, 0), if it is spawned",
                    f32::INFINITY,
                )
            });
            node.inputs
                .iter()
                .filter(|input| !input.contains('.'))
                .for_each(|input| self.port(ui, false, (name, input)));
            node.outputs
                .iter()
                .for_each(|(output, _)| self.port(ui, true, (name, output)));
        });
    }

    fn sub_circuit(&mut self, ui: &mut Ui, node: &Node) {
        let (base, file) = (
            path!["circuits", &node.name],
            path!["circuits", &node.name, "file"],
        );
        row(ui, "File", |ui| {
            let now = self.circuit.text().string(&file).unwrap_or_default();
            let line = Line::new(line_id(self.circuit, "value", &file), &now);
            self.line(ui, line, |new| {
                Ok(Edit::Set(file.clone(), RonDocument::quote(&named(new)?)))
            });
        });
        heading(ui, "Starting values");
        for port in &node.inputs {
            row(ui, port, |ui| {
                self.value(ui, &path![base; "inputs", port], "its own", 80.0)
            });
        }
        ui.weak("Double-click the node to enter it.");
    }

    fn element(&mut self, ui: &mut Ui, node: &Node, wiring: &Wiring) {
        let base = path!["elements", &node.name];
        heading(ui, "Outputs");
        for (output, formula) in node
            .outputs
            .iter()
            .filter_map(|(name, _)| wiring.outputs.get_key_value(name))
        {
            let (path, pin) = (
                path![base; "outputs", output],
                (node.name.clone(), output.clone()),
            );
            ui.horizontal_top(|ui| {
                if remove_button(ui, "Remove the output, with its wires") {
                    self.edits.push(Edit::RenameOutput(pin.clone(), None));
                }
                let line =
                    Line::new(line_id(self.circuit, "name", &path), output).width(LABEL_WIDTH);
                ui.allocate_ui(egui::vec2(LABEL_WIDTH + 8.0, 18.0), |ui| {
                    self.line(ui, line, |new| {
                        named(new).map(|new| Edit::RenameOutput(pin.clone(), Some(new)))
                    });
                });
                self.formula(ui, &path, formula, |value| Edit::Set(path.clone(), value));
            });
        }
        if ui.button("Add output").clicked() {
            let path =
                path![base; "outputs", &free_name("out", |name| wiring.outputs.contains_key(name))];
            Line::focus(ui.ctx(), line_id(self.circuit, "value", &path), 0..1);
            self.edits.push(Edit::Set(path, "0".to_owned()));
        }
        self.actions(ui, &base, wiring);
        if node.inputs.iter().any(|input| !input.contains('.')) {
            heading(ui, "Inputs");
        }
        for input in node.inputs.iter().filter(|input| !input.contains('.')) {
            row(ui, input, |ui| {
                self.choice(
                    ui,
                    &path![base; "merge", input],
                    &["Last", "Max", "Min", "Sum"],
                    "What it makes of several wires",
                );
                ui.weak("starts at");
                self.value(ui, &path![base; "inputs", input], "0", 60.0);
            });
        }
    }

    /// The port by which a file that uses this one reaches an input or an output.
    fn port(&mut self, ui: &mut Ui, is_output: bool, pin: (&str, &str)) {
        let now = self
            .circuit
            .ports()
            .find(|port| port.0 == is_output && port.2 == pin)
            .map(|port| port.1);
        let (text, end) = (self.circuit.text(), format!("{}.{}", pin.0, pin.1));
        let edit = |new: &str| {
            let mut edits = Vec::new();
            if let Some(old) = now {
                let port = path![if is_output { "outputs" } else { "inputs" }, old];
                let ends = text.parts(&port);
                let own = ends.iter().find(|&step| {
                    text.string(&path![port; step.clone()])
                        .is_some_and(|other| other == end)
                });
                edits.push(Edit::Remove(
                    own.filter(|_| ends.len() > 1)
                        .map_or(port.clone(), |own| path![port; own.clone()]),
                ));
            }
            let path = if is_output {
                path!["outputs", new]
            } else {
                path!["inputs", new, usize::MAX]
            };
            edits.extend((!new.is_empty()).then(|| Edit::Set(path, RonDocument::quote(&end))));
            Ok(Edit::Several(edits))
        };
        let id = line_id(self.circuit, "port", &path![usize::from(is_output), &end]);
        let hint = if is_output {
            "no output port"
        } else {
            "no input port"
        };
        row(ui, pin.1, |ui| {
            self.line(ui, Line::new(id, now.unwrap_or_default()).hint(hint), edit)
        });
    }
}

fn named(name: &str) -> Result<String, Fault> {
    if name.is_empty() {
        Err("it needs a name".into())
    } else {
        Ok(name.to_owned())
    }
}

/// Typed RON goes into the file as it is, so it must not hold a further field or end in a comment.
pub(super) fn one_value(text: &str) -> Result<String, Fault> {
    let whole = RonDocument::new("", format!("({text}\n)").into())?;
    match whole.get(&path![0]) == Some(text) {
        true => Ok(text.to_owned()),
        false if parse_value::<(f32, f32, f32)>(&format!("({text})")).is_ok() => {
            Ok(format!("({text})"))
        }
        false => Err("expected one value".into()),
    }
}
