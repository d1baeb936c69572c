//! What the renderer takes from the simulation each frame.

use std::sync::Arc;

use bevy::{
    camera::visibility::RenderLayers,
    ecs::{entity::EntityHashMap, system::SystemParam},
    math::DVec2,
    prelude::*,
    render::Extract,
};

use super::{
    features::LaneSet,
    flow::{FlowMarks, Marks},
    tier::Tier,
};
use crate::{
    DryHull, PaletteKey, WaterHour, WaterLane, WaterPalette, WaterRain,
    model::{
        WaterSurface,
        wakes::{HIGHEST_WAKE_M, Trail, WakePoint},
    },
    systems::{
        BodyState, SeaState, Trails,
        dry_hulls::{DryHulls, PlacedHull},
    },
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
    /// The hull that it lies in, for the water inside a boat.
    pub within: Option<PlacedHull>,
    /// Its simulated wakes, each with its box.
    pub trails: Vec<(Rect, Trail)>,
    /// Its foam and its damp ground, if it flows.
    pub marks: Option<Arc<Marks>>,
}

/// Further than this from the eye, in metres, the mesh is too coarse for any wake.
const WAKES_WITHIN_M: f32 = 300.0;

impl SceneBody {
    /// How far wakes may move the mesh round an eye.
    pub fn wake_reach(&self, eye: Vec3) -> f32 {
        let is_near = |(bounds, _): &(Rect, _)| bounds.inflate(WAKES_WITHIN_M).contains(eye.xz());
        if self.trails.iter().any(is_near) {
            HIGHEST_WAKE_M
        } else {
            0.0
        }
    }

    pub fn height_at(&self, place: Vec2, seconds: f64) -> f32 {
        let mut wakes = WakePoint::default();
        for (_, trail) in self
            .trails
            .iter()
            .filter(|(bounds, _)| bounds.contains(place))
        {
            trail.add_to(&mut wakes, self.surface.absolute(place), seconds);
        }
        self.surface.point_at(place, seconds).height + wakes.height
    }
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
    dry_hulls: Extract<
        Query<(
            Entity,
            &DryHull,
            &GlobalTransform,
            Option<&InheritedVisibility>,
        )>,
    >,
    (simulated, trails): (Extract<Res<DryHulls>>, Extract<Res<Trails>>),
    tier: Extract<Tier>,
    (palette, hour): (Extract<Res<WaterPalette>>, Extract<Res<WaterHour>>),
    (rain, marks): (Extract<Res<WaterRain>>, Extract<Res<FlowMarks>>),
) {
    scene.bodies.clear();
    let bodies = visible.bodies().map(|(entity, surface, layers)| SceneBody {
        entity,
        surface,
        layers: layers.clone(),
        within: None,
        trails: Vec::new(),
        marks: marks.0.get(&entity).cloned(),
    });
    scene.bodies.extend(bodies);
    let index_of: EntityHashMap<_> = (scene.bodies.iter().enumerate())
        .take_while(|_| !(trails.is_empty() && dry_hulls.is_empty()))
        .map(|(index, body)| (body.entity, index))
        .collect();
    for ((water, _), trail) in trails.trails().take_while(|_| tier.is_enhanced()) {
        if let Some(body) = index_of.get(&water).map(|&index| &mut scene.bodies[index]) {
            let bounds = trail.bounds(body.surface.absolute(Vec2::ZERO), visible.seconds());
            body.trails.push((bounds, trail.clone()));
        }
    }
    scene.dry_hulls.clear();
    for (entity, hull, pose, visibility) in &dry_hulls {
        let (mut drawn, simulated) = (PlacedHull::new(hull, pose), simulated.get(entity));
        drawn.lid = simulated.map_or(drawn.lid, |hull| hull.lid);
        if !drawn.is_masking() || visibility.is_some_and(|visibility| !visibility.get()) {
            continue;
        }
        if let Some((origin, water)) =
            simulated.and_then(|hull| Some((hull.origin, hull.water.as_ref()?)))
        {
            // The hull may be drawn between two ticks.
            let mut surface = WaterSurface::clone(&water.surface);
            surface.placement.origin += drawn.origin - origin;
            let source = water.source.and_then(|source| index_of.get(&source));
            let layers = source.map_or_else(default, |&index| scene.bodies[index].layers.clone());
            scene.bodies.push(SceneBody {
                entity,
                surface: Arc::new(surface),
                layers,
                within: Some(drawn.clone()),
                trails: Vec::new(),
                marks: None,
            });
        }
        scene.dry_hulls.push(drawn);
    }
    scene.is_enhanced = tier.is_enhanced();
    scene.lanes = tier.lanes();
    scene.seconds = visible.seconds();
    scene.gusts = visible.sea.gusts_carried(scene.seconds);
    scene.colours = palette.at(hour.0);
    scene.rain = rain.check().map_or(0.0, |()| rain.0);
}
