//! The settings file. It shows the resources as they are, whoever has set them.

use bevy::prelude::*;
use bevy_egui::egui::Ui;
use bevy_sluice_bridges::{Bridge, Bridges};
use bevy_sluice_core::file::RonDocument;

use super::{
    Form,
    field::{Kind::*, field, names, share},
};
use crate::widgets::path;

const LIQUIDS: [&str; 4] = ["water", "oil", "blood", "paint"];

/// Each group, with the section that the app must have for it.
const GROUPS: &[(&str, fn(&mut Ui, &mut Form))] = &[
    #[cfg(feature = "water")]
    ("water", super::sea::weather),
    #[cfg(feature = "water")]
    ("water", super::sea::look),
    #[cfg(feature = "wetmap")]
    ("wetmap", wetmap),
    #[cfg(feature = "materials")]
    ("materials", materials),
    ("bridges", bridges),
    #[cfg(feature = "water")]
    ("water", super::sea::swells),
    #[cfg(feature = "water")]
    ("water", super::sea::palette),
];

pub(super) fn show(ui: &mut Ui, form: &mut Form) {
    let has = |section: &str| {
        form.in_force
            .as_ref()
            .is_some_and(|all| all.get(&path![section]).is_some())
    };
    let groups: Vec<_> = GROUPS.iter().filter(|(section, _)| has(section)).collect();
    form.columns(ui, groups.len(), |ui, form, number| {
        groups[number].1(ui, form)
    });
}

/// The resources, as a settings file.
pub(super) fn in_force(world: &World) -> Option<RonDocument> {
    let sections = [
        #[cfg(feature = "water")]
        super::sea::in_force(world),
        #[cfg(feature = "wetmap")]
        wetmap_in_force(world),
        #[cfg(feature = "materials")]
        (world.get_resource::<bevy_sluice_materials::CombinePriority>())
            .map(|priority| format!("materials: (priority: {:?})", priority.ranking())),
        world.get_resource::<Bridges>().map(|bridges| {
            let off: Vec<_> = Bridge::ALL
                .iter()
                .filter(|&&bridge| !bridges.is_on(bridge))
                .collect();
            let grip =
                std::collections::BTreeMap::from(LIQUIDS.map(|name| (name, bridges.grip(name))));
            format!("bridges: (off: {off:?}, grip: {grip:?})")
        }),
    ];
    let sections: Vec<_> = sections.into_iter().flatten().collect();
    RonDocument::new("", format!("({})", sections.join(", ")).into()).ok()
}

fn bridges(ui: &mut Ui, form: &mut Form) {
    let off = field(
        "off",
        Set(names(Bridge::ALL)),
        "",
        "The bridges that do nothing.",
    );
    form.group(ui, "Bridges", &path!["bridges"], &[off]);
    let mut liquids: Vec<String> = LIQUIDS.map(str::to_owned).into();
    for step in form.text.parts(&path!["bridges", "grip"]) {
        if let bevy_sluice_core::file::Step::Key(name) = step
            && !liquids.contains(&name)
        {
            liquids.push(name);
        }
    }
    let grip = |name: &String| {
        field(
            name,
            Factor(0.0..=10.0),
            "×",
            "What friction is multiplied by under this liquid.",
        )
    };
    form.group(
        ui,
        "Grip",
        &path!["bridges", "grip"],
        &liquids.iter().map(grip).collect::<Vec<_>>(),
    );
}

#[cfg(feature = "materials")]
fn materials(ui: &mut Ui, form: &mut Form) {
    const MODES: [&str; 4] = ["Max", "Min", "Multiply", "Average"];
    let orders = (0..256_usize).map(|code| [6, 4, 2, 0].map(|shift| MODES[code >> shift & 3]));
    let orders = orders.filter(|order| MODES.iter().all(|mode| order.contains(mode)));
    let orders = Choice(
        orders
            .map(|order| format!("[{}]", order.join(", ")))
            .collect(),
    );
    let priority = field(
        "priority",
        orders,
        "",
        "Of two combine modes, the earlier wins a contact.",
    );
    form.group(ui, "Materials", &path!["materials"], &[priority]);
}

#[cfg(feature = "wetmap")]
fn wetmap_in_force(world: &World) -> Option<String> {
    use bevy_sluice_wetmap::{WetRain, WetSettings};
    let (settings, rain) = (
        world.get_resource::<WetSettings>()?,
        world.get_resource::<WetRain>()?,
    );
    let (settings, slant) = (ron::to_string(settings).ok()?, (rain.slant.x, rain.slant.y));
    Some(format!(
        "wetmap: (rain: {}, rain_slant: {slant:?}, {}",
        rain.intensity,
        settings.strip_prefix('(')?
    ))
}

#[cfg(feature = "wetmap")]
fn wetmap(ui: &mut Ui, form: &mut Form) {
    let fields = [
        share("drip_rate", "The coverage above which liquid runs."),
        share(
            "spread_rate",
            "The share that creeps sideways on each tick.",
        ),
        field(
            "dry_ticks",
            Count(1..=65_535),
            "ticks",
            "From fresh to dry.",
        ),
        share(
            "absorbency",
            "The share that the surface takes over the whole drying.",
        ),
        share("humidity", "Above 0.5, drying blood grows a halo."),
        field(
            "max_canvas_updates_per_tick",
            Count(0..=64),
            "",
            "Meshes whose stains go to the GPU in one frame.",
        ),
        field("rain", Factor(0.0..=200.0), "mm/h", "Rain on levels."),
        field(
            "rain_slant",
            Vector(2, -2.0..=2.0),
            "X, Z",
            "Metres sideways for each metre that it falls.",
        ),
    ];
    form.group(ui, "Wet surfaces", &path!["wetmap"], &fields);
}
