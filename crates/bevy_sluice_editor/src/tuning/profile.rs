//! A water profile.

use bevy_egui::egui::Ui;
use bevy_sluice_water::WaterKind;

use super::{
    Form,
    field::{Kind::*, field, names, share},
};

pub(super) fn show(ui: &mut Ui, form: &mut Form) {
    use WaterKind::*;
    let look = [
        field(
            "like",
            Choice(names(&[Ocean, Lake, River, Canal, Pool, Lava])),
            "",
            "The built-in profile that gives the rest.",
        ),
        field(
            "colour",
            Linear(1.0),
            "",
            "The share of daylight that deep water sends back.",
        ),
        field(
            "extinction",
            Vector(3, 0.0..=100.0),
            "per metre",
            "How fast red, green and blue die away.",
        ),
        share("reflectivity", "Scales the reflection."),
        field("indoor", Switch, "", "Ignores the wind and the sky."),
        field("molten", Switch, "", "Is drawn as lava."),
        field(
            "density",
            Factor(100.0..=20_000.0),
            "kg/m³",
            "For what floats in it.",
        ),
        field(
            "depth",
            Factor(0.01..=10_000.0),
            "m",
            "Where no terrain is under it.",
        ),
    ];
    let waves = [
        field(
            "wave_energy",
            Number(0.0..=2.0),
            "×",
            "Scales the height of the wind's waves.",
        ),
        field(
            "longest_wave",
            Factor(0.2..=400.0),
            "m",
            "Longer waves are dropped.",
        ),
        field(
            "choppiness",
            Number(0.0..=2.0),
            "×",
            "Sharpens crests. Real water has 1.",
        ),
        field(
            "whitecaps",
            Number(0.0..=4.0),
            "×",
            "Scales the share of the surface under foam.",
        ),
        field(
            "surf",
            Number(0.0..=4.0),
            "×",
            "Scales breakers on a beach.",
        ),
        field(
            "surf_period",
            Number(2.0..=20.0),
            "s",
            "From one breaker to the next.",
        ),
        field(
            "drift",
            Number(0.0..=2.0),
            "m/s",
            "A slow undulation that needs no wind.",
        ),
    ];
    let groups = [("Water", &look[..]), ("Waves", &waves)];
    form.columns(ui, groups.len(), |ui, form, number| {
        form.group(ui, groups[number].0, &[], groups[number].1)
    });
}
