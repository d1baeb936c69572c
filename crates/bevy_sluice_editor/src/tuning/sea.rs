//! The `water` section of the settings file.

use bevy::prelude::World;
use bevy_egui::egui::Ui;
use bevy_sluice_water::*;

use super::{
    Form,
    field::{Field, Kind::*, field, names},
};
use crate::widgets::{path, remove_button};

pub(super) fn in_force(world: &World) -> Option<String> {
    let (quality, wind) = (
        world.get_resource::<WaterQuality>()?,
        world.get_resource::<WaterWind>()?,
    );
    let (lanes, weather) = (
        world.get_resource::<WaterLanes>()?,
        world.get_resource::<WaterWeather>()?,
    );
    let (WaterHour(hour), WaterRain(rain)) = (world.get_resource()?, world.get_resource()?);
    let lava = world.get_resource::<LavaGlow>()?;
    let off: Vec<_> = WaterLane::ALL
        .iter()
        .filter(|&&lane| !lanes.is_on(lane))
        .collect();
    let lent: Vec<_> = high_lanes()
        .into_iter()
        .filter(|&lane| lanes.is_on_enhanced(lane))
        .collect();
    let swell = |swell: &Swell| {
        format!(
            "(height: {}, period: {}, direction: {})",
            swell.height, swell.period, swell.direction
        )
    };
    let swells: Vec<_> = world
        .get_resource::<WaterSwells>()?
        .0
        .iter()
        .map(swell)
        .collect();
    let key = |key: &PaletteKey| {
        let [water, zenith, horizon] =
            [key.water, key.zenith, key.horizon].map(<(f32, f32, f32)>::from);
        format!(
            "(hour: {}, water: {water:?}, zenith: {zenith:?}, horizon: {horizon:?})",
            key.hour
        )
    };
    let palette: Vec<_> = world
        .get_resource::<WaterPalette>()?
        .keys()
        .iter()
        .map(key)
        .collect();
    let fields = [
        format!(
            "quality: {quality:?}, hour: {hour}, rain: {rain}, lanes_off: {off:?}, lanes_on_enhanced: {lent:?}"
        ),
        format!(
            "wind: (speed: {}, direction: {})",
            wind.speed, wind.direction
        ),
        format!(
            "weather: (change_seconds: {}, calm_seconds: {}, shelter: {})",
            weather.change_seconds, weather.calm_seconds, weather.shelter
        ),
        format!(
            "lava: (lights: {}, gain: {}, bloom: {:?})",
            lava.lights, lava.gain, lava.bloom
        ),
        format!(
            "swells: [{}], palette: [{}]",
            swells.join(", "),
            palette.join(", ")
        ),
    ];
    Some(format!("water: ({})", fields.join(", ")))
}

fn high_lanes() -> Vec<WaterLane> {
    WaterLane::ALL
        .iter()
        .copied()
        .filter(|lane| lane.tier() == WaterQuality::High)
        .collect()
}

fn direction() -> Field {
    field(
        "direction",
        Number(0.0..=360.0),
        "°",
        "Where it goes: 0 is +X and 90 is +Z.",
    )
}

pub(super) fn weather(ui: &mut Ui, form: &mut Form) {
    let fields = [
        field(
            "beaufort",
            Number(0.0..=12.0),
            "",
            "A preset for the wind and the weather, where the file does not give them.",
        ),
        field(
            "hour",
            Number(0.0..=24.0),
            "h",
            "Where the palette is read.",
        ),
        field("rain", Factor(0.0..=200.0), "mm/h", "Rings on the water."),
    ];
    form.group(ui, "Sea", &path!["water"], &fields);
    let speed = field(
        "speed",
        Number(0.0..=40.0),
        "m/s",
        "The wind that raises the waves.",
    );
    form.group(ui, "Wind", &path!["water", "wind"], &[speed, direction()]);
    let fields = [
        field(
            "change_seconds",
            Factor(0.0..=3600.0),
            "s",
            "How long the sea takes to follow a change.",
        ),
        field(
            "calm_seconds",
            Factor(0.0..=3600.0),
            "s",
            "How long waves take to halve once the wind has dropped.",
        ),
        field(
            "shelter",
            Switch,
            "",
            "Whether land calms the water in its lee.",
        ),
    ];
    form.group(ui, "Weather", &path!["water", "weather"], &fields);
    let fields = [
        field(
            "lights",
            Count(0..=64),
            "",
            "The most point lights over lava.",
        ),
        field("gain", Factor(0.0..=100.0), "×", "Their brightness."),
        field(
            "bloom",
            Choice(names(&[LavaBloom::Off, LavaBloom::Low, LavaBloom::High])),
            "",
            "How far cracks glow past white.",
        ),
    ];
    form.group(ui, "Lava", &path!["water", "lava"], &fields);
}

pub(super) fn look(ui: &mut Ui, form: &mut Form) {
    let tiers = [
        WaterQuality::Classic,
        WaterQuality::Enhanced,
        WaterQuality::High,
    ];
    let fields = [
        field("quality", Choice(names(&tiers)), "", "The tier."),
        field(
            "lanes_off",
            Set(names(WaterLane::ALL)),
            "",
            "The lanes that are not drawn.",
        ),
        field(
            "lanes_on_enhanced",
            Set(names(&high_lanes())),
            "",
            "High's lanes that Enhanced draws too.",
        ),
    ];
    form.group(ui, "Water's look", &path!["water"], &fields);
}

pub(super) fn swells(ui: &mut Ui, form: &mut Form) {
    let fields = [
        field(
            "height",
            Factor(0.0..=15.0),
            "m",
            "From trough to crest, up to a tenth of its length.",
        ),
        field("period", Number(3.0..=25.0), "s", "From crest to crest."),
        direction(),
    ];
    form.group(ui, "Swells", &[], &[]);
    let count = list(ui, form, "swells", "Swell", &fields);
    if count < WaterSwells::MAX && ui.button("Add swell").clicked() {
        form.set(
            &path!["water", "swells", count],
            "(height: 1, period: 10, direction: 0)",
        );
    }
}

pub(super) fn palette(ui: &mut Ui, form: &mut Form) {
    let fields = [
        field(
            "hour",
            Number(0.0..=23.9),
            "h",
            "The hour that has these colours.",
        ),
        field("water", Linear(1000.0), "", "Tints outdoor water."),
        field(
            "zenith",
            Linear(1000.0),
            "",
            "The sky overhead, for a camera with none of its own.",
        ),
        field("horizon", Linear(1000.0), "", "The sky at the horizon."),
    ];
    ui.collapsing("Palette", |ui| {
        let count = list(ui, form, "palette", "Key", &fields);
        if ui.button("Add key").clicked() {
            let key = "(hour: 23.5, water: (1, 1, 1), zenith: (0.1, 0.26, 0.68), horizon: (0.6, 0.76, 0.95))";
            form.set(&path!["water", "palette", count], key);
        }
    });
}

/// Returns how many items it has.
fn list(ui: &mut Ui, form: &mut Form, name: &str, item: &str, fields: &[Field]) -> usize {
    let count = form.parts(&path!["water", name]).len();
    // The resource may keep its items in another order than the file.
    let preferred = std::mem::replace(&mut form.prefers_in_force, false);
    for place in 0..count {
        let path = path!["water", name, place];
        let is_removed = ui.horizontal(|ui| {
            form.group(ui, &format!("{item} {}", place + 1), &path, &[]);
            remove_button(ui, "Remove it")
        });
        form.group(ui, "", &path, fields);
        if is_removed.inner {
            form.remove(&path);
        }
    }
    form.prefers_in_force = preferred;
    count
}
