//! What the renderer takes from the simulation each frame.

use std::sync::Arc;

use bevy::{
    camera::visibility::RenderLayers, ecs::system::SystemParam, math::DVec2, prelude::*,
    render::Extract,
};

use super::{features::LaneSet, tier::Tier};
use crate::{
    DryHull, PaletteKey, WaterHour, WaterLane, WaterPalette, WaterRain,
    model::WaterSurface,
    systems::{BodyState, SeaState, dry_hulls::PlacedHull},
};

#[derive(Resource)]
pub(crate) struct WaterScene {
    pub bodies: Vec<SceneBody>,
    pub dry_hulls: Vec<PlacedHull>,
    pub is_enhanced: bool,
    pub lanes: LaneSet,
    pub seconds: f64,
    /// How far the wind has carried its gusts, in metres.
    pub gusts: DVec2,
    pub colours: PaletteKey,
    /// In mm an hour.
    pub rain: f32,
}

impl Default for WaterScene {
    fn default() -> Self {
        let colours = WaterPalette::default().at(WaterHour::default().0);
        Self {
            bodies: Vec::new(),
            dry_hulls: Vec::new(),
            is_enhanced: false,
            lanes: default(),
            seconds: 0.0,
            gusts: DVec2::ZERO,
            colours,
            rain: 0.0,
        }
    }
}

impl WaterScene {
    /// The finest level of the mesh, where it has waves.
    pub fn finest_level(&self) -> u32 {
        u32::from(!self.lanes.has(WaterLane::Refinement))
    }
}

pub(crate) struct SceneBody {
    pub entity: Entity,
    pub surface: Arc<WaterSurface>,
    pub layers: RenderLayers,
}

/// The bodies that are not hidden, and the moment that a frame shows.
#[derive(SystemParam)]
pub(crate) struct VisibleWater<'w, 's> {
    bodies: Query<
        'w,
        's,
        (
            Entity,
            &'static BodyState,
            &'static InheritedVisibility,
            Option<&'static RenderLayers>,
        ),
    >,
    sea: Res<'w, SeaState>,
    lag: Res<'w, bevy_sluice_core::FrameLag>,
}

impl VisibleWater<'_, '_> {
    pub fn bodies(&self) -> impl Iterator<Item = (Entity, Arc<WaterSurface>, &RenderLayers)> {
        let visible = self
            .bodies
            .iter()
            .filter(|(_, _, visibility, _)| visibility.get());
        visible.filter_map(|(entity, state, _, layers)| {
            Some((
                entity,
                state.drawn_surface(&self.lag)?,
                layers.unwrap_or_default(),
            ))
        })
    }

    /// The time that is drawn, which lies between the last two ticks, by the share of the next one that has passed.
    pub fn seconds(&self) -> f64 {
        self.sea.seconds - self.lag.seconds()
    }
}

pub(crate) fn extract_scene(
    mut scene: ResMut<WaterScene>,
    visible: Extract<VisibleWater>,
    dry_hulls: Extract<Query<(&DryHull, &GlobalTransform, Option<&InheritedVisibility>)>>,
    tier: Extract<Tier>,
    palette: Extract<Res<WaterPalette>>,
    hour: Extract<Res<WaterHour>>,
    rain: Extract<Res<WaterRain>>,
) {
    scene.bodies.clear();
    let bodies = visible.bodies().map(|(entity, surface, layers)| SceneBody {
        entity,
        surface,
        layers: layers.clone(),
    });
    scene.bodies.extend(bodies);
    scene.dry_hulls.clear();
    for (hull, pose, visibility) in &dry_hulls {
        if visibility.is_none_or(|visibility| visibility.get()) {
            scene.dry_hulls.push(PlacedHull::new(hull, pose));
        }
    }
    scene.is_enhanced = tier.is_enhanced();
    scene.lanes = tier.lanes();
    scene.seconds = visible.seconds();
    scene.gusts = visible.sea.gusts_carried(scene.seconds);
    scene.colours = palette.at(hour.0);
    scene.rain = rain.check().map_or(0.0, |()| rain.0);
}
