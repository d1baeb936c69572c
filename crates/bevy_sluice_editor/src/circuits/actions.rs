//! The inspector's part for actions and their effects.

use bevy_egui::egui::{self, RichText, Ui};
use bevy_sluice_core::file::{RonDocument, Step};
use bevy_sluice_wiring::{Action, Effect, Extension, OutputFormula, Wiring};

use super::{
    edit::Edit,
    inspector::{Inspector, heading, line_id, one_value, row},
    nodes::effect_name,
};
use crate::widgets::{Line, path, remove_button};

/// A field's name, and what an empty one means or takes.
type Plain = (&'static str, &'static str);

const SPEED: Plain = ("speed", "m/s");
const TURN: [Plain; 2] = [
    ("degrees", "(pitch, yaw, roll)"),
    ("speed", "degrees a second"),
];

/// Each built-in effect as it is first written, what it does, and its fields that are not formulas.
pub(super) const BUILT_IN: [(&str, &str, &[Plain]); 9] = [
    (
        "MoveBy(offset: (0, 1, 0), speed: 1)",
        "Moves it by so many metres from where it first stood",
        &[("offset", "(x, y, z)"), SPEED],
    ),
    (
        "MoveTo(position: (0, 0, 0), speed: 1)",
        "Moves it to a place in its parent's frame",
        &[("position", "(x, y, z)"), SPEED],
    ),
    (
        "TurnBy(degrees: (0, 90, 0), speed: 90)",
        "Turns it from its first rotation",
        &TURN,
    ),
    (
        "TurnTo(degrees: (0, 0, 0), speed: 90)",
        "Turns it to a rotation in its parent's frame",
        &TURN,
    ),
    ("SetVisible(1)", "Shows or hides it", &[]),
    (
        "SetLight(r: 1, g: 1, b: 1)",
        "Sets the colour of its light",
        &[],
    ),
    (
        "Send(name: \"event\")",
        "Sends a CircuitEvent to the game",
        &[],
    ),
    (
        "SpawnProjectile(speed: 20)",
        "Fires a ball along its rotation",
        &[
            ("speed", "20"),
            ("direction", "(0, 0, -1)"),
            ("size", "0.1"),
            ("gravity", "1"),
            ("lifetime", "5"),
        ],
    ),
    (
        "SetBlockCollidability(coords: (0, 0, 0), solid: false)",
        "Makes a block solid or passable",
        &[("coords", "(x, y, z)"), ("solid", "true or false")],
    ),
];

fn name_of(written: &str) -> &str {
    written.split('(').next().unwrap_or_default()
}

impl Inspector<'_> {
    pub fn actions(&mut self, ui: &mut Ui, element: &[Step], wiring: &Wiring) {
        heading(ui, "Actions");
        for (place, action) in wiring.actions.iter().enumerate() {
            let frame = egui::Frame::group(ui.style()).inner_margin(5);
            frame.show(ui, |ui| {
                self.action(ui, &path![element; "actions", place], action)
            });
        }
        if ui.button("Add action").clicked() {
            let path = path![element; "actions", wiring.actions.len()];
            Line::focus(
                ui.ctx(),
                line_id(self.circuit, "value", &path![path; "when"]),
                0..2,
            );
            self.edits
                .push(Edit::Set(path, r#"(when: "on", effects: [])"#.to_owned()));
        }
    }

    fn action(&mut self, ui: &mut Ui, base: &[Step], action: &Action) {
        let when = path![base; "when"];
        ui.horizontal_top(|ui| {
            if remove_button(ui, "Remove the action") {
                self.edits.push(Edit::Remove(base.to_vec()));
            }
            let help = "It fires while the formula is at the threshold or over, or once as that begins or ends";
            self.choice(ui, &path![base; "fire"], &["While", "Rising", "Falling"], help);
            self.formula(ui, &when, &action.when, |value| Edit::Set(when.clone(), value));
        });
        ui.columns(2, |sides| {
            row(&mut sides[0], "threshold", |ui| {
                self.value(ui, &path![base; "threshold"], "1", f32::INFINITY)
            });
            row(&mut sides[1], "cooldown", |ui| {
                self.value(ui, &path![base; "cooldown"], "0 ticks", f32::INFINITY)
            });
        });
        for (place, effect) in action.effects.iter().enumerate() {
            self.effect(ui, &path![base; "effects", place], effect);
        }
        self.add_effect(ui, &path![base; "effects", action.effects.len()]);
    }

    fn effect(&mut self, ui: &mut Ui, base: &[Step], effect: &Effect) {
        let name = effect_name(effect);
        ui.horizontal(|ui| {
            if remove_button(ui, "Remove the effect") {
                self.edits.push(Edit::Remove(base.to_vec()));
            }
            ui.label(RichText::new(&name).strong());
        });
        let formulas: Vec<(&str, Step, &OutputFormula)> = match effect {
            Effect::Custom(..) => return self.custom(ui, base, effect),
            Effect::SetLight { r, g, b } => [("r", r), ("g", g), ("b", b)]
                .map(|(name, formula)| (name, name.into(), formula))
                .into(),
            Effect::SetVisible(shown) => vec![("shown", 0.into(), shown)],
            Effect::Send { name, value } => {
                let path = path![base; "name"];
                let line = Line::new(line_id(self.circuit, "value", &path), name);
                row(ui, "name", |ui| {
                    self.line(ui, line, |new| {
                        Ok(Edit::Set(path.clone(), RonDocument::quote(new)))
                    })
                });
                vec![("value", "value".into(), value)]
            }
            _ => Vec::new(),
        };
        for (label, step, formula) in formulas {
            let path = path![base; step];
            row(ui, label, |ui| {
                self.formula(ui, &path, formula, |value| Edit::Set(path.clone(), value))
            });
        }
        for &(field, hint) in BUILT_IN
            .iter()
            .filter(|kind| name_of(kind.0) == name)
            .flat_map(|kind| kind.2)
        {
            row(ui, field, |ui| {
                self.value(ui, &path![base; field], hint, f32::INFINITY)
            });
        }
    }

    fn custom(&mut self, ui: &mut Ui, base: &[Step], effect: &Effect) {
        let Effect::Custom(name, parameters, given) = effect else {
            return;
        };
        let known = Extension::effects(self.world)
            .into_iter()
            .find(|effect| effect.name == name);
        let own = path![base; 1];
        if known
            .as_ref()
            .is_none_or(|known| known.needs_parameters || !known.fields.is_empty())
            || parameters.as_str() != "()"
        {
            let fields = known
                .as_ref()
                .map(|known| known.fields.join(", "))
                .unwrap_or_default();
            let now = if parameters.as_str() == "()" {
                ""
            } else {
                parameters.as_str()
            };
            let line = Line::new(line_id(self.circuit, "value", &own), now).hint(&fields);
            row(ui, "with", |ui| {
                self.line(ui, line, |text| {
                    Ok(Edit::Set(
                        own.clone(),
                        one_value(text).or_else(|_| one_value(&format!("({text})")))?,
                    ))
                });
            });
        }
        let values = known.map_or_else(
            || given.keys().map(String::as_str).collect(),
            |known| known.values,
        );
        let has_parameters = self.circuit.text().get(&own).is_some();
        for value in values {
            let path = path![base; 2, value];
            // The values come third, so there must be a second.
            let edit = |formula| {
                let parameters = (!has_parameters).then(|| Edit::Set(own.clone(), "()".to_owned()));
                Edit::Several(
                    parameters
                        .into_iter()
                        .chain([Edit::Set(path.clone(), formula)])
                        .collect(),
                )
            };
            row(ui, value, |ui| {
                self.formula(
                    ui,
                    &path,
                    given.get(value).unwrap_or(&OutputFormula::default()),
                    edit,
                )
            });
        }
    }

    /// One that needs parameters is typed in a line of its own, and added once they are right.
    fn add_effect(&mut self, ui: &mut Ui, path: &[Step]) {
        let id = line_id(self.circuit, "new effect", path);
        let mut pending = None;
        ui.menu_button("Add effect", |ui| {
            egui::ScrollArea::vertical()
                .max_height(480.0)
                .show(ui, |ui| {
                    for (written, help, _) in BUILT_IN {
                        if ui.button(name_of(written)).on_hover_text(help).clicked() {
                            self.edits
                                .push(Edit::Set(path.to_vec(), written.to_owned()));
                        }
                    }
                    ui.separator();
                    for effect in Extension::effects(self.world)
                        .into_iter()
                        .filter(|effect| ui.button(effect.name).clicked())
                    {
                        let start = format!("Custom({}, ", RonDocument::quote(effect.name));
                        if !effect.needs_parameters {
                            self.edits
                                .push(Edit::Set(path.to_vec(), format!("{start}())")));
                            continue;
                        }
                        let (before, after) =
                            effect.fields.first().map_or((start.clone(), ")"), |first| {
                                (format!("{start}({first}: "), "))")
                            });
                        let cursor = before.chars().count();
                        pending = Some((before + after, cursor));
                    }
                });
        });
        if let Some((text, cursor)) = pending {
            Line::start(ui.ctx(), id, "", text, cursor..cursor);
        }
        if Line::has_draft(ui.ctx(), id) {
            self.line(ui, Line::new(id, ""), |text| {
                Ok(Edit::Set(path.to_vec(), one_value(text)?))
            });
        }
    }
}
