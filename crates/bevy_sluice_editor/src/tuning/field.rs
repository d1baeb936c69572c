//! One field of a file as a row: its name, a widget with its unit and range, and a button that takes it out of the file.

use std::ops::RangeInclusive;

use bevy_egui::egui::{self, DragValue, Id, RichText, Slider, SliderClamping, Ui};
use bevy_sluice_core::file::{RonDocument, Step, parse_value};

use super::Form;
use crate::widgets::{ACCENT, Line, path, rounded};

const NAME_WIDTH: f32 = 135.0;

#[derive(Clone, Debug)]
pub(crate) enum Kind {
    Number(RangeInclusive<f32>),
    /// A number whose slider goes by factors.
    Factor(RangeInclusive<f32>),
    Count(RangeInclusive<u32>),
    /// So many numbers, each within the range.
    Vector(usize, RangeInclusive<f32>),
    /// Linear RGB, each channel up to this.
    Linear(f32),
    Srgb,
    Switch,
    /// One of these values, each as RON.
    Choice(Vec<String>),
    /// A list of some of these names.
    Set(Vec<String>),
    Name,
    /// Texts with commas between.
    Names,
}

#[derive(Clone, Debug)]
pub(crate) struct Field {
    pub name: String,
    pub kind: Kind,
    pub unit: &'static str,
    pub help: &'static str,
}

pub(super) fn field(name: &str, kind: Kind, unit: &'static str, help: &'static str) -> Field {
    Field {
        name: name.to_owned(),
        kind,
        unit,
        help,
    }
}

/// A number from 0 to 1.
pub(super) fn share(name: &str, help: &'static str) -> Field {
    field(name, Kind::Number(0.0..=1.0), "", help)
}

/// The names of some variants.
pub(super) fn names(all: &[impl std::fmt::Debug]) -> Vec<String> {
    all.iter().map(|variant| format!("{variant:?}")).collect()
}

fn tuple(values: &[f32]) -> String {
    format!(
        "({})",
        values
            .iter()
            .map(|&value| rounded(value))
            .collect::<Vec<_>>()
            .join(", ")
    )
}

/// The items of a list or a tuple, as they are written.
fn items(value: &str) -> Vec<String> {
    let Ok(list) = RonDocument::new("", format!("({value}\n)").into()) else {
        return Vec::new();
    };
    let item = |step| list.get(&[0.into(), step]).map(str::to_owned);
    list.parts(&path![0]).into_iter().filter_map(item).collect()
}

impl Form<'_> {
    pub(super) fn group(&mut self, ui: &mut Ui, heading: &str, base: &[Step], fields: &[Field]) {
        if !heading.is_empty() {
            ui.label(RichText::new(heading).color(ACCENT).size(14.0));
        }
        for field in fields {
            let path = path![base; &field.name];
            ui.push_id(format!("{path:?}"), |ui| {
                ui.horizontal_top(|ui| self.row(ui, &path, field))
            });
        }
    }

    fn row(&mut self, ui: &mut Ui, path: &[Step], field: &Field) {
        #[cfg(test)]
        self.shown.push((path.to_vec(), field.clone()));
        let is_in_file = self.text.get(path).is_some();
        let name = RichText::new(&field.name);
        ui.allocate_ui_with_layout(
            egui::vec2(NAME_WIDTH, 18.0),
            egui::Layout::left_to_right(egui::Align::Center),
            |ui| {
                ui.set_min_size(egui::vec2(NAME_WIDTH, 18.0));
                let label = egui::Label::new(if is_in_file {
                    name.strong()
                } else {
                    name.weak()
                });
                ui.add(label.truncate().show_tooltip_when_elided(false))
                    .on_hover_text(format!("{}: {}", field.name, field.help));
            },
        );
        let reset = ui.add_visible(is_in_file, egui::Button::new("⟲").small());
        if reset.on_hover_text("Take it out of the file").clicked() {
            return self.remove(path);
        }
        match widget(ui, field, self.value(path)) {
            Some(value) if value.is_empty() => self.remove(path),
            Some(value) => self.set(path, &value),
            None => {}
        }
    }
}

/// Returns the new value as RON, which is empty for none.
fn widget(ui: &mut Ui, field: &Field, value: Option<&str>) -> Option<String> {
    let written = value.unwrap_or_default();
    let unit = if field.unit.is_empty() {
        String::new()
    } else {
        format!(" {}", field.unit)
    };
    let number = |text: &str| {
        text.parse()
            .or_else(|_| parse_value::<f32>(text))
            .unwrap_or(0.0)
    };
    let numbers = |count| {
        let mut numbers: Vec<f32> = items(written).iter().map(|item| number(item)).collect();
        numbers.resize(count, 0.0);
        numbers
    };
    ui.spacing_mut().slider_width = 150.0;
    match &field.kind {
        Kind::Number(range) | Kind::Factor(range) => {
            let mut now = value.map_or(*range.start(), number);
            let slider = Slider::new(&mut now, range.clone())
                .clamping(SliderClamping::Edits)
                .suffix(unit);
            let slider = slider
                .logarithmic(matches!(field.kind, Kind::Factor(_)))
                .smallest_positive(0.01);
            let shown = |now: f64, _| {
                if value.is_some() {
                    rounded(now as f32)
                } else {
                    "not set".to_owned()
                }
            };
            let response = ui.add(slider.custom_formatter(shown));
            response
                .on_hover_text(format!("{} to {}", range.start(), range.end()))
                .changed()
                .then(|| rounded(now))
        }
        Kind::Count(range) => {
            let mut now = number(written) as u32;
            let slider = Slider::new(&mut now, range.clone())
                .clamping(SliderClamping::Edits)
                .suffix(unit);
            let response = ui.add(slider.logarithmic(*range.end() > 1000));
            response
                .on_hover_text(format!("{} to {}", range.start(), range.end()))
                .changed()
                .then(|| now.to_string())
        }
        Kind::Vector(count, range) => {
            let mut now = numbers(*count);
            let has_changed = drag_each(ui, &mut now, range.clone());
            ui.weak(field.unit);
            has_changed.then(|| tuple(&now))
        }
        Kind::Linear(most) => {
            let mut now = numbers(3);
            // The picker knows no colour brighter than white.
            let gain = now.iter().copied().fold(1.0, f32::max);
            let mut picked = [0, 1, 2].map(|channel| now[channel] / gain);
            if ui.color_edit_button_rgb(&mut picked).changed() {
                return Some(tuple(&picked.map(|channel| channel.clamp(0.0, 1.0) * gain)));
            }
            drag_each(ui, &mut now, 0.0..=*most).then(|| tuple(&now))
        }
        Kind::Srgb => {
            let mut now = numbers(3);
            let mut picked = [0, 1, 2].map(|channel| (now[channel] * 255.0).round() as u8);
            if ui.color_edit_button_srgb(&mut picked).changed() {
                return Some(tuple(
                    &picked.map(|channel| (f32::from(channel) / 0.255).round() / 1000.0),
                ));
            }
            drag_each(ui, &mut now, 0.0..=1.0).then(|| tuple(&now))
        }
        Kind::Switch => {
            let mut is_on = written == "true";
            ui.checkbox(&mut is_on, "")
                .changed()
                .then(|| is_on.to_string())
        }
        Kind::Choice(choices) => {
            let mut chosen = None;
            egui::ComboBox::from_id_salt("choice")
                .width(150.0)
                .selected_text(written.replace('"', ""))
                .show_ui(ui, |ui| {
                    for choice in choices {
                        if ui
                            .selectable_label(choice == written, choice.replace('"', ""))
                            .clicked()
                        {
                            chosen = Some(choice.clone());
                        }
                    }
                });
            chosen
        }
        Kind::Set(all) => {
            let (mut listed, mut has_changed) = (items(written), false);
            ui.horizontal_wrapped(|ui| {
                ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
                for name in all {
                    let was_listed = listed.contains(name);
                    if ui.checkbox(&mut { was_listed }, name).changed() {
                        listed.retain(|other| other != name);
                        listed.extend((!was_listed).then(|| name.clone()));
                        has_changed = true;
                    }
                }
            });
            has_changed.then(|| format!("[{}]", listed.join(", ")))
        }
        Kind::Name => {
            let name: String = parse_value(written).unwrap_or_default();
            let quoted = |name: &str| {
                Ok(if name.is_empty() {
                    String::new()
                } else {
                    RonDocument::quote(name)
                })
            };
            Line::new(Id::new(ui.id()), &name)
                .width(200.0)
                .show(ui, quoted)
        }
        Kind::Names => {
            let names = parse_value::<Vec<String>>(written)
                .unwrap_or_default()
                .join(", ");
            Line::new(Id::new(ui.id()), &names)
                .width(200.0)
                .show(ui, |names| {
                    let names = names
                        .split(',')
                        .map(str::trim)
                        .filter(|name| !name.is_empty());
                    Ok(format!(
                        "[{}]",
                        names.map(RonDocument::quote).collect::<Vec<_>>().join(", ")
                    ))
                })
        }
    }
}

fn drag_each(ui: &mut Ui, values: &mut [f32], range: RangeInclusive<f32>) -> bool {
    values.iter_mut().fold(false, |has_changed, value| {
        let speed = 0.01 * value.abs().max(0.05);
        let drag = DragValue::new(value)
            .range(range.clone())
            .clamp_existing_to_range(false)
            .speed(speed);
        ui.add(drag.custom_formatter(|value, _| rounded(value as f32)))
            .changed()
            || has_changed
    })
}
