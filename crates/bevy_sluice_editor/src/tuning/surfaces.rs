//! A file of surfaces.

use bevy_egui::egui::{Id, Ui};
use bevy_sluice_core::file::RonDocument;
use bevy_sluice_materials::CombineMode::*;

use super::{
    Form,
    field::{Field, Kind::*, field, names, share},
};
use crate::widgets::{Line, path, remove_button};

/// What a surface has, and a pair may have in its place.
fn coefficients() -> [Field; 4] {
    [
        field("friction", Factor(0.0..=10.0), "", "While it slides."),
        field(
            "static_friction",
            Factor(0.0..=10.0),
            "",
            "While it is at rest.",
        ),
        share("restitution", "The share of its speed that a bounce keeps."),
        field(
            "rolling_resistance",
            Factor(0.0..=1.0),
            "",
            "Slows what rolls.",
        ),
    ]
}

pub(super) fn show(ui: &mut Ui, form: &mut Form) {
    let surface = form.entry(ui, "surfaces", "surface");
    let modes = || Choice(names(&[Average, Min, Multiply, Max]));
    let mut fields = vec![field(
        "extends",
        Name,
        "",
        "The surface that gives the rest.",
    )];
    fields.extend(coefficients());
    fields.extend([
        field(
            "friction_combine",
            modes(),
            "",
            "How its friction meets another's.",
        ),
        field(
            "restitution_combine",
            modes(),
            "",
            "How its bounce meets another's.",
        ),
        field(
            "bounce_threshold",
            Factor(0.0..=100.0),
            "m/s",
            "A slower impact does not bounce.",
        ),
        field(
            "surface_velocity",
            Vector(3, -100.0..=100.0),
            "m/s",
            "Makes it a conveyor.",
        ),
        share("porosity", "How much liquid it soaks up."),
        field(
            "tags",
            Names,
            "",
            "Names for the game to ask by, with commas between.",
        ),
    ]);
    form.columns(ui, 2, |ui, form, number| match (number, &surface) {
        (0, Some(surface)) => form.group(ui, "Surface", surface, &fields),
        (0, None) => {}
        _ => pairs(ui, form),
    });
}

fn pairs(ui: &mut Ui, form: &mut Form) {
    form.group(ui, "Pairs", &[], &[]);
    let count = form.text.parts(&path!["pairs"]).len();
    for place in 0..count {
        let pair = path!["pairs", place];
        let is_removed = ui.horizontal(|ui| {
            for side in 0..2_usize {
                let path = path![pair; "between", side];
                let name = form.text.string(&path).unwrap_or_default().into_owned();
                let line = Line::new(Id::new(("sluice pair", place, side)), &name).width(130.0);
                if let Some(name) = line.show(ui, |name| Ok(RonDocument::quote(name))) {
                    form.set(&path, &name);
                }
            }
            remove_button(ui, "Remove the pair")
        });
        form.group(ui, "", &pair, &coefficients());
        if is_removed.inner {
            form.remove(&pair);
        }
    }
    if !form.chosen.is_empty() && ui.button("Add pair").clicked() {
        let name = RonDocument::quote(form.chosen);
        form.edit(&path!["pairs"], |text| {
            if text.get(&path!["pairs"]).is_none() {
                text.set(&path!["pairs"], "[]")?;
            }
            text.set(
                &path!["pairs", count],
                &format!("(between: ({name}, {name}))"),
            )
        });
    }
}
