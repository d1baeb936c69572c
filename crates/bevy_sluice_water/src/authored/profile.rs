//! The character of a kind of water, as a RON asset.

use std::sync::LazyLock;

use bevy::prelude::*;
use bevy_sluice_core::file::{Document, FileError, Problem, RonAsset};
use serde::{Deserialize, Serialize};

const VERSION: u32 = 1;

/// The built-in [`WaterProfile`]s.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_water::*};
/// let crater = WaterBody::new(WaterKind::Lava, WaterShape::Rectangle(Vec2::splat(12.0)));
/// ```
#[derive(Reflect, Serialize, Deserialize, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[reflect(Default, Serialize, Deserialize)]
#[non_exhaustive]
#[type_path = "bevy_sluice_water"]
pub enum WaterKind {
    /// Blue, with every wave that the wind raises, whitecaps and surf.
    #[default]
    Ocean,
    /// Green, with short, low waves.
    Lake,
    /// Silty and rippled. It stands still unless it has a flow, or is `FlowingWater`.
    River,
    /// Murky, with a calm drift.
    Canal,
    /// An indoor pool: clear, and out of the wind.
    Pool,
    /// A glowing crust.
    Lava,
}

/// How a body looks and moves. It loads from `*.water.ron`, and follows that file's edits.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_water::*};
/// fn spawn_swamp(mut commands: Commands, mut profiles: ResMut<Assets<WaterProfile>>) {
///     let mut swamp = WaterKind::Lake.profile();
///     swamp.extinction = Vec3::splat(4.0);
///     commands.spawn(WaterBody::sea().with_profile(profiles.add(swamp)));
/// }
/// ```
#[derive(Asset, Reflect, Clone, Debug, PartialEq)]
#[reflect(Default)]
#[non_exhaustive]
#[type_path = "bevy_sluice_water"]
pub struct WaterProfile {
    /// The share of daylight that deep water sends back, in linear RGB: 0 to 1. Indoors it is the
    /// colour itself, and for lava the colour of the glow.
    pub colour: Vec3,
    /// How fast red, green and blue die away, per metre: 0 to 100.
    pub extinction: Vec3,
    /// Scales the Fresnel reflection: 0 to 1.
    pub reflectivity: f32,
    /// Its density in kg/m³, for what floats in it: 100 to 20,000.
    pub density: f32,
    /// The depth in metres of a body that has no terrain under it: 0.01 to 10,000.
    pub depth: f32,
    /// Scales the amplitude of the wind's waves: 0 to 2.
    pub wave_energy: f32,
    /// Longer waves than this many metres are dropped: 0.2 to 400.
    pub longest_wave: f32,
    /// Scales the sideways motion that sharpens crests: 0 to 2. Real water has 1.
    pub choppiness: f32,
    /// Scales the share of the surface under whitecaps: 0 to 4.
    pub whitecaps: f32,
    /// Scales the height of breakers on a beach: 0 to 4.
    pub surf: f32,
    /// Seconds from one breaker to the next: 2 to 20.
    pub surf_period: f32,
    /// The speed in m/s of a slow undulation that needs no wind, and is no current: 0 to 2.
    pub drift: f32,
    /// Ignores the wind and the palette, and reflects the room's fog in place of sky.
    pub indoor: bool,
    /// Is drawn as lava.
    pub molten: bool,
}

impl Default for WaterProfile {
    fn default() -> Self {
        WaterKind::default().profile()
    }
}

impl WaterKind {
    /// This kind's profile, to start one's own from.
    pub fn profile(self) -> WaterProfile {
        const SOURCES: [&str; 6] = [
            include_str!("../../profiles/ocean.water.ron"),
            include_str!("../../profiles/lake.water.ron"),
            include_str!("../../profiles/river.water.ron"),
            include_str!("../../profiles/canal.water.ron"),
            include_str!("../../profiles/pool.water.ron"),
            include_str!("../../profiles/lava.water.ron"),
        ];
        static PROFILES: LazyLock<[WaterProfile; 6]> = LazyLock::new(|| {
            SOURCES.map(|source| {
                let file = Document::new("built-in profile", source.as_bytes())
                    .and_then(|file| file.parse());
                ProfileFile::over(
                    file.expect("the built-in profiles are tested"),
                    WaterProfile::PLAIN,
                )
            })
        });
        PROFILES[self as usize].clone()
    }
}

impl WaterProfile {
    /// What a built-in profile has where its file is silent.
    const PLAIN: Self = Self {
        colour: Vec3::ZERO,
        extinction: Vec3::ZERO,
        reflectivity: 1.0,
        density: 998.0,
        depth: 1.0,
        wave_energy: 0.0,
        longest_wave: 400.0,
        choppiness: 1.0,
        whitecaps: 0.0,
        surf: 0.0,
        surf_period: 6.0,
        drift: 0.0,
        indoor: false,
        molten: false,
    };

    /// For flowing water, which the wind only ripples.
    pub(crate) fn without_waves(self) -> Self {
        Self {
            longest_wave: self.longest_wave.min(2.4),
            surf: 0.0,
            whitecaps: 0.0,
            ..self
        }
    }

    pub(crate) fn check(&self) -> Result<(), Problem> {
        for channel in 0..3 {
            Problem::check_range("colour", self.colour[channel], 0.0..=1.0)?;
            Problem::check_range("extinction", self.extinction[channel], 0.0..=100.0)?;
        }
        Problem::check_range("reflectivity", self.reflectivity, 0.0..=1.0)?;
        Problem::check_range("density", self.density, 100.0..=20_000.0)?;
        Problem::check_range("depth", self.depth, 0.01..=10_000.0)?;
        Problem::check_range("wave_energy", self.wave_energy, 0.0..=2.0)?;
        Problem::check_range("longest_wave", self.longest_wave, 0.2..=400.0)?;
        Problem::check_range("choppiness", self.choppiness, 0.0..=2.0)?;
        Problem::check_range("whitecaps", self.whitecaps, 0.0..=4.0)?;
        Problem::check_range("surf", self.surf, 0.0..=4.0)?;
        Problem::check_range("surf_period", self.surf_period, 2.0..=20.0)?;
        Problem::check_range("drift", self.drift, 0.0..=2.0)
    }
}

/// A profile as a file has it: the changes to a built-in one.
#[derive(Deserialize, Default)]
#[serde(rename = "WaterProfile", default, deny_unknown_fields)]
struct ProfileFile {
    #[serde(rename = "version")]
    _version: u32,
    like: WaterKind,
    colour: Option<[f32; 3]>,
    extinction: Option<[f32; 3]>,
    reflectivity: Option<f32>,
    density: Option<f32>,
    depth: Option<f32>,
    wave_energy: Option<f32>,
    longest_wave: Option<f32>,
    choppiness: Option<f32>,
    whitecaps: Option<f32>,
    surf: Option<f32>,
    surf_period: Option<f32>,
    drift: Option<f32>,
    indoor: Option<bool>,
    molten: Option<bool>,
}

impl ProfileFile {
    fn over(self, base: WaterProfile) -> WaterProfile {
        WaterProfile {
            colour: self.colour.map_or(base.colour, Vec3::from),
            extinction: self.extinction.map_or(base.extinction, Vec3::from),
            reflectivity: self.reflectivity.unwrap_or(base.reflectivity),
            density: self.density.unwrap_or(base.density),
            depth: self.depth.unwrap_or(base.depth),
            wave_energy: self.wave_energy.unwrap_or(base.wave_energy),
            longest_wave: self.longest_wave.unwrap_or(base.longest_wave),
            choppiness: self.choppiness.unwrap_or(base.choppiness),
            whitecaps: self.whitecaps.unwrap_or(base.whitecaps),
            surf: self.surf.unwrap_or(base.surf),
            surf_period: self.surf_period.unwrap_or(base.surf_period),
            drift: self.drift.unwrap_or(base.drift),
            indoor: self.indoor.unwrap_or(base.indoor),
            molten: self.molten.unwrap_or(base.molten),
        }
    }
}

impl RonAsset for WaterProfile {
    const EXTENSIONS: &'static [&'static str] = &["water.ron"];

    fn read(document: Document) -> Result<Self, FileError> {
        document.version(VERSION)?;
        let file: ProfileFile = document.parse()?;
        let base = file.like.profile();
        let profile = file.over(base);
        profile.check().map_err(|problem| document.error(problem))?;
        Ok(profile)
    }

    fn written_out(&self) -> Option<String> {
        macro_rules! fields {
            ($($field:ident),*) => {
                [$(format!("{}: {}", stringify!($field), self.$field)),*].join(", ")
            };
        }
        let [colour, extinction] = [self.colour, self.extinction].map(<(f32, f32, f32)>::from);
        let waves = fields!(
            wave_energy,
            longest_wave,
            choppiness,
            whitecaps,
            surf,
            surf_period,
            drift
        );
        let rest = fields!(reflectivity, density, depth, indoor, molten);
        Some(format!(
            "(colour: {colour:?}, extinction: {extinction:?}, {waves}, {rest})"
        ))
    }
}
