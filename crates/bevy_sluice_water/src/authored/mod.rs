//! What a game says about its water: components, resources, profiles and the settings section.

mod beaufort;
mod bed_heights;
#[cfg(feature = "_physics")]
mod bilge;
#[cfg(feature = "_physics")]
mod boat;
mod body;
#[cfg(feature = "_physics")]
mod buoyancy;
mod dry_hull;
mod flow;
#[cfg(feature = "_physics")]
mod foil;
mod grid;
mod influence;
mod lava;
mod palette;
mod profile;
#[cfg(feature = "_physics")]
mod propeller;
mod quality;
mod rain;
mod settings;
mod swell;
mod weather;
mod wind;

use bevy::prelude::*;
use bevy_sluice_core::SluiceAppExt;

pub use beaufort::Beaufort;
pub use bed_heights::BedHeights;
pub use body::{Swimmer, WaterBed, WaterBody, WaterProfilePath, WaterShape};
pub use dry_hull::DryHull;
pub(crate) use flow::Levels;
pub use flow::{FlowBarrier, FlowEdge, FlowEdges, FlowPump, FlowSource, FlowState, FlowingWater};
pub use grid::{GridFill, LiquidGrid};
pub use influence::{WaterBlend, WaveZone};
pub use lava::{LavaBloom, LavaGlow};
pub use palette::{PaletteKey, WaterHour, WaterPalette};
pub use profile::{WaterKind, WaterProfile};
pub use quality::{WaterLane, WaterLanes, WaterQuality};
pub use rain::{FlowRain, WaterRain};
pub use swell::{Swell, WaterSwells};
pub use weather::WaterWeather;
pub use wind::WaterWind;
#[cfg(feature = "_physics")]
pub use {
    bilge::{Bilge, Leak},
    boat::{Boat, SimulatedWake},
    buoyancy::Buoyancy,
    foil::{Foil, FoilForce, FoilKind},
    propeller::Propeller,
};

pub(crate) fn plugin(app: &mut App) {
    if let Some(quality) = WaterQuality::from_environment() {
        app.insert_resource(quality);
    }
    app.register_type::<(WaterBody, WaterBed, Swimmer, DryHull, WaterProfilePath)>()
        .register_type::<(BedHeights, WaveZone, WaterBlend)>()
        .add_plugins((
            flow::plugin,
            bevy_sluice_core::follow_paths::<WaterProfilePath>,
        ))
        .register_type::<(
            WaterQuality,
            WaterLanes,
            WaterWind,
            WaterSwells,
            WaterWeather,
            WaterHour,
            WaterRain,
            WaterPalette,
            LavaGlow,
        )>()
        .init_resource::<WaterQuality>()
        .init_resource::<WaterLanes>()
        .init_resource::<WaterWind>()
        .init_resource::<WaterSwells>()
        .init_resource::<WaterWeather>()
        .init_resource::<WaterHour>()
        .init_resource::<WaterRain>()
        .register_type::<FlowRain>()
        .init_resource::<FlowRain>()
        .init_resource::<WaterPalette>()
        .init_resource::<LavaGlow>()
        .init_ron_asset::<WaterProfile>()
        .add_settings_section::<settings::WaterSettings>();
}
