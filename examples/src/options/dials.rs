//! Every switch and dial of the settings file, and that file's text.

use std::ops::RangeInclusive;

use bevy::{ecs::component::Mutable, prelude::*};
use bevy_sluice::{
    prelude::*,
    water::{LavaBloom, LavaGlow},
};

const TIERS: [WaterQuality; 3] = [
    WaterQuality::Classic,
    WaterQuality::Enhanced,
    WaterQuality::High,
];
const BLOOMS: [LavaBloom; 3] = [LavaBloom::Off, LavaBloom::Low, LavaBloom::High];
const LIQUIDS: [&str; 4] = ["water", "oil", "blood", "paint"];

type Read<T> = Box<dyn Fn(&World) -> T + Send + Sync>;

/// One row of the panel.
pub struct Dial {
    /// The heading that it stands under.
    pub group: &'static str,
    /// As the settings file has it.
    pub name: String,
    /// Its value in words, and how full its bar is.
    pub read: Read<(String, f32)>,
    /// Takes a press at a share of the way along its bar.
    pub press: Box<dyn Fn(&mut World, f32) + Send + Sync>,
    /// Whether it follows a drag. The others take one step for each press.
    pub slides: bool,
}

impl Dial {
    /// `steps` is how many there are to each unit.
    fn slider<R: Resource<Mutability = Mutable>>(
        (group, name): (&'static str, &str),
        (range, steps): (RangeInclusive<f32>, f32),
        get: impl Fn(&R) -> f32 + Send + Sync + 'static,
        set: impl Fn(&mut R, f32) + Send + Sync + 'static,
    ) -> Self {
        let (low, high) = range.into_inner();
        Self {
            group,
            name: name.to_owned(),
            read: Box::new(move |world| {
                let value = get(world.resource());
                let shown = (value * 100.0).round() / 100.0;
                (shown.to_string(), (value - low) / (high - low))
            }),
            press: Box::new(move |world, share| {
                let value = (low.lerp(high, share) * steps).round() / steps;
                set(&mut world.resource_mut(), value.clamp(low, high));
            }),
            slides: true,
        }
    }

    /// A press takes the next of `choices`.
    fn choice<R: Resource<Mutability = Mutable>, T: PartialEq + Copy + Send + Sync + 'static>(
        (group, name): (&'static str, &str),
        choices: Vec<T>,
        word: fn(T) -> String,
        get: impl Fn(&R) -> T + Copy + Send + Sync + 'static,
        set: impl Fn(&mut R, T) + Send + Sync + 'static,
    ) -> Self {
        let (all, last) = (choices.clone(), choices.len() - 1);
        let index = |choices: &[T], now: T| choices.iter().position(|&choice| choice == now);
        Self {
            group,
            name: name.to_owned(),
            read: Box::new(move |world| {
                let now = get(world.resource());
                let index = index(&all, now).unwrap_or_default();
                (word(now), index as f32 / last as f32)
            }),
            press: Box::new(move |world, _| {
                let next = index(&choices, get(world.resource())).map_or(0, |index| index + 1);
                set(&mut world.resource_mut(), choices[next % choices.len()]);
            }),
            slides: false,
        }
    }

    fn switch<R: Resource<Mutability = Mutable>>(
        title: (&'static str, &str),
        get: impl Fn(&R) -> bool + Copy + Send + Sync + 'static,
        set: impl Fn(&mut R, bool) + Send + Sync + 'static,
    ) -> Self {
        let word = |is_on| if is_on { "on" } else { "off" }.to_owned();
        Self::choice(title, vec![false, true], word, get, set)
    }

    /// In the order of the panel.
    pub fn all() -> Vec<Self> {
        macro_rules! field {
            ($group:literal, $resource:ident.$field:ident, $range:expr, $steps:expr) => {
                Self::slider(
                    ($group, stringify!($field)),
                    ($range, $steps),
                    |of: &$resource| of.$field as _,
                    |of, value| of.$field = value as _,
                )
            };
        }
        let water = [
            Self::choice(
                ("water", "quality"),
                TIERS.into(),
                debug,
                |tier| *tier,
                |tier, next| *tier = next,
            ),
            Self::slider(
                ("water", "hour"),
                (0.0..=24.0, 10.0),
                |hour: &WaterHour| hour.0,
                |hour, value| hour.0 = value,
            ),
            Self::slider(
                ("water", "rain"),
                (0.0..=100.0, 1.0),
                |rain: &WaterRain| rain.0,
                |rain, value| rain.0 = value,
            ),
            field!("wind", WaterWind.speed, 0.0..=40.0, 2.0),
            field!("wind", WaterWind.direction, 0.0..=360.0, 0.2),
        ];
        let lanes = WaterLane::ALL.iter().map(|&lane| {
            Self::switch(
                ("lanes", &debug(lane)),
                move |lanes: &WaterLanes| lanes.is_on(lane),
                move |lanes, is_on| lanes.set(lane, is_on),
            )
        });
        let others = [
            field!("lava", LavaGlow.lights, 0.0..=64.0, 1.0),
            field!("lava", LavaGlow.gain, 0.0..=10.0, 10.0),
            Self::choice(
                ("lava", "bloom"),
                BLOOMS.into(),
                debug,
                |lava: &LavaGlow| lava.bloom,
                |lava, next| lava.bloom = next,
            ),
            field!("wetmap", WetSettings.drip_rate, 0.0..=1.0, 100.0),
            field!("wetmap", WetSettings.spread_rate, 0.0..=1.0, 100.0),
            field!("wetmap", WetSettings.dry_ticks, 1.0..=7200.0, 0.1),
            field!("wetmap", WetSettings.absorbency, 0.0..=1.0, 100.0),
            field!(
                "wetmap",
                WetSettings.max_canvas_updates_per_tick,
                0.0..=32.0,
                1.0
            ),
            field!("wetmap", WetSettings.humidity, 0.0..=1.0, 100.0),
            Self::choice(
                ("materials", "priority"),
                vec![CombinePriority::DEFAULT, CombinePriority::PHYSX],
                |priority| {
                    format!("{:?}", priority.ranking())
                        .replace("Multiply", "Mul")
                        .replace("Average", "Avg")
                },
                |priority| *priority,
                |priority, next| *priority = next,
            ),
        ];
        let bridges = Bridge::ALL.iter().map(|&bridge| {
            Self::switch(
                ("bridges", &debug(bridge)),
                move |bridges: &Bridges| bridges.is_on(bridge),
                move |bridges, is_on| bridges.set(bridge, is_on),
            )
        });
        let grips = LIQUIDS.map(|liquid| {
            Self::slider(
                ("grip", liquid),
                (0.0..=2.0, 20.0),
                move |bridges: &Bridges| bridges.grip(liquid),
                move |bridges, grip| bridges.set_grip(liquid, grip),
            )
        });
        let all = water.into_iter().chain(lanes).chain(others);
        all.chain(bridges).chain(grips).collect()
    }
}

fn debug(value: impl std::fmt::Debug) -> String {
    format!("{value:?}")
}

/// A settings file with every dial as it stands.
pub fn settings_text(world: &World) -> String {
    let WetSettings {
        drip_rate,
        spread_rate,
        dry_ticks,
        absorbency,
        max_canvas_updates_per_tick,
        humidity,
    } = world.resource();
    let priority = world.resource::<CombinePriority>().ranking();
    let (quality, WaterHour(hour)) = (world.resource::<WaterQuality>(), world.resource());
    let WaterRain(rain) = world.resource();
    let WaterWind {
        speed, direction, ..
    } = world.resource();
    let LavaGlow {
        lights,
        gain,
        bloom,
        ..
    } = world.resource();
    let (lanes, bridges) = (world.resource::<WaterLanes>(), world.resource::<Bridges>());
    let lanes_off = WaterLane::ALL.iter().filter(|&&lane| !lanes.is_on(lane));
    let off = Bridge::ALL.iter().filter(|&&bridge| !bridges.is_on(bridge));
    let (lanes_off, off): (Vec<_>, Vec<_>) = (lanes_off.collect(), off.collect());
    let grip = std::collections::BTreeMap::from(LIQUIDS.map(|name| (name, bridges.grip(name))));
    format!(
        "(
    version: 1,
    wetmap: (
        drip_rate: {drip_rate},
        spread_rate: {spread_rate},
        dry_ticks: {dry_ticks},
        absorbency: {absorbency},
        max_canvas_updates_per_tick: {max_canvas_updates_per_tick},
        humidity: {humidity},
    ),
    materials: (priority: {priority:?}),
    water: (
        quality: {quality:?},
        lanes_off: {lanes_off:?},
        wind: (speed: {speed}, direction: {direction}),
        hour: {hour},
        rain: {rain},
        lava: (lights: {lights}, gain: {gain}, bloom: {bloom:?}),
    ),
    bridges: (off: {off:?}, grip: {grip:?}),
)
"
    )
}
