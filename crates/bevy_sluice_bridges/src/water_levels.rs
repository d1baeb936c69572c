//! Water leaves its mark on levels, and the rain on them also rings the sea and feeds flowing water.

use bevy::prelude::*;
use bevy_sluice_core::{SluiceAppExt, SluiceSystems, SluiceTickSystems, TickStage};
use bevy_sluice_water::{FlowRain, WaterBody, WaterProfile, WaterQuery, WaterRain};
use bevy_sluice_wetmap::{WetLevel, WetRain};

use crate::{Bridge, Bridges};

/// Shallower water than this, in metres, wets nothing.
const LEAST_DEPTH: f32 = 0.01;

pub(crate) fn plugin(app: &mut App) {
    let schedule = app.tick_schedule();
    let is_on = |bridges: Res<Bridges>| bridges.is_on(Bridge::WaterWetmap);
    app.add_systems(
        schedule,
        (
            pass_on_rain
                .after(TickStage::Before)
                .before(SluiceSystems::Sense),
            mark.run_if(is_on)
                .run_if(any_with_component::<WetLevel>)
                .after(SluiceSystems::Physics)
                .before(SluiceSystems::Surfaces)
                .in_set(MarkSystems),
        )
            .in_set(SluiceTickSystems),
    );
    #[cfg(any(feature = "avian", feature = "rapier"))]
    crate::water_wetmap::plugin(app);
}

#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct MarkSystems;

/// Only a change is passed on, so a game that has no `WetRain` keeps its own `WaterRain`.
fn pass_on_rain(
    (rain, bridges): (Res<WetRain>, Res<Bridges>),
    (mut rings, mut feed): (ResMut<WaterRain>, ResMut<FlowRain>),
    mut passed: Local<f32>,
) {
    let is_raining = bridges.is_on(Bridge::WaterWetmap) && rain.intensity > 0.0;
    let intensity = if is_raining {
        rain.intensity.min(200.0)
    } else {
        0.0
    };
    if std::mem::replace(&mut *passed, intensity) != intensity {
        (rings.0, feed.0) = (intensity, intensity);
    }
}

pub(crate) fn is_molten(body: &WaterBody, profiles: &Assets<WaterProfile>) -> bool {
    let own = body
        .profile
        .as_ref()
        .and_then(|handle| profiles.get(handle));
    own.map_or_else(|| body.kind.profile().molten, |profile| profile.molten)
}

fn mark(
    mut levels: Query<&mut WetLevel>,
    (water, bodies, profiles): (
        WaterQuery,
        Query<(Entity, &WaterBody)>,
        Res<Assets<WaterProfile>>,
    ),
) {
    let lava: Vec<Entity> = (bodies.iter())
        .filter(|(_, body)| is_molten(body, &profiles))
        .map(|(entity, _)| entity)
        .collect();
    for mut level in &mut levels {
        level.bypass_change_detection().mark_water(|point| {
            let surface = water.sample(point)?;
            (surface.depth > LEAST_DEPTH && !lava.contains(&surface.water))
                .then_some(surface.height)
        });
    }
}
