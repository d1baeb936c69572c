//! A file of liquids.

use bevy_egui::egui::Ui;
use bevy_sluice_core::file::RonDocument;

use super::{
    Form,
    field::{Kind::*, field, share},
};

pub(super) fn show(ui: &mut Ui, form: &mut Form) {
    let Some(liquid) = form.entry(ui, "liquids", "liquid") else {
        return;
    };
    let built_in = ["blood", "water", "oil", "paint"].map(RonDocument::quote);
    let look = [
        field(
            "like",
            Choice(built_in.into()),
            "",
            "The built-in liquid that gives the rest.",
        ),
        field("colour", Srgb, "", "While it is wet."),
        field("dry_colour", Srgb, "", "Once it has dried."),
        share("opacity", "How much of the surface a thick film hides."),
        share("translucency", "How much paler a thin film is."),
        share(
            "darkening",
            "The light that a porous surface loses under it.",
        ),
        share("roughness", "While it is wet."),
        share("dry_roughness", "Above 0.87 it is drawn cracked."),
        field("clots", Switch, "", "Dries as blood does."),
    ];
    let motion = [
        share("speed", "Of its runs."),
        field(
            "cling",
            Factor(0.0..=255.0),
            "×",
            "Scales the coverage above which it runs.",
        ),
        field(
            "drying",
            Factor(0.001..=1000.0),
            "×",
            "Scales the time that it takes to dry.",
        ),
        field("evaporates", Switch, "", "Leaves no dry layer."),
        field(
            "washes",
            Factor(0.0..=1.0),
            "",
            "The dry amount that each unit of it removes in a tick.",
        ),
        field(
            "depth",
            Factor(0.25..=100.0),
            "mm",
            "Of its puddles on level ground.",
        ),
    ];
    let groups = [("Look", &look[..]), ("Motion", &motion)];
    form.columns(ui, groups.len(), |ui, form, number| {
        form.group(ui, groups[number].0, &liquid, groups[number].1)
    });
}
