//! Carries flowing water, its fittings and its terrain into the model, and steps it.

mod barriers;
mod ground;
mod pour;
mod saves;
mod start;

use std::sync::Arc;

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_sluice_core::{SluiceTick, Timeline, tick_rate};

use super::{BodyState, terrain::Terrain};
use crate::{
    FlowEdge, FlowRain, FlowingWater, WaterRain,
    model::{
        Footprint,
        flow::{Edge, Field, Liquid, Surveyor, Workers},
    },
};
pub use pour::Pour;
pub(super) use {ground::GroundWork, start::start};

/// Lava's, in m²/s.
const MOLTEN_VISCOSITY: f32 = 2.0;

/// The most threads that flowing water runs on. It is for benchmarks and tests, and changes no result.
#[doc(hidden)]
#[derive(Resource)]
pub struct FlowThreads(pub usize);

/// A body's flowing water, which outlasts a bad edit of that body.
pub(super) struct Flow {
    pub field: Arc<Field>,
    /// It is `None` until the water has started.
    pub start: Option<start::Start>,
    pub ground: GroundWork,
}

impl Flow {
    pub fn waiting(field: Field) -> Self {
        Self {
            field: Arc::new(field),
            start: None,
            ground: default(),
        }
    }
}

/// The bodies that flow, and what their ground is measured from.
#[derive(SystemParam)]
pub(super) struct Flows<'w, 's> {
    bodies: Query<'w, 's, (Entity, &'static FlowingWater, &'static mut BodyState)>,
    terrain: ResMut<'w, Terrain>,
    meshes: Res<'w, Assets<Mesh>>,
    tick: Res<'w, SluiceTick>,
    timeline: Res<'w, Timeline>,
}

impl Flows<'_, '_> {
    /// The bodies that can be used and have started.
    fn running(&self) -> Vec<Entity> {
        let running = self
            .bodies
            .iter()
            .filter(|(.., state)| state.running_flow().is_some());
        running.map(|(body, ..)| body).collect()
    }

    fn field(&self, body: Entity) -> Option<&Field> {
        Some(self.bodies.get(body).ok()?.2.running_flow()?)
    }

    /// Changes a body's water, and shows the result to queries at once.
    fn edit<T>(
        &mut self,
        body: Entity,
        edit: impl FnOnce(&mut Field, &mut ground::Surveys) -> T,
    ) -> Option<T> {
        let state = self.bodies.get_mut(body).ok()?.2.into_inner();
        let (Some(surface), Some(flow)) = (&mut state.surface, &mut state.flow) else {
            return None;
        };
        let start = flow.start.as_ref()?;
        // The surface lets go first, so that the field need not be copied.
        let surface = Arc::make_mut(surface);
        surface.field = None;
        let mut surveys = ground::Surveys {
            grid: flow.field.grid,
            surface,
            start,
            terrain: &self.terrain,
            meshes: &self.meshes,
            work: &mut flow.ground,
            tick: self.tick.0,
            is_replay: self.timeline.is_replay(),
        };
        let outcome = edit(Arc::make_mut(&mut flow.field), &mut surveys);
        surface.field = Some(flow.field.clone());
        Some(outcome)
    }

    /// The same for an edit that may bring water to new ground.
    fn edit_water<T>(
        &mut self,
        body: Entity,
        edit: impl FnOnce(&mut Field, Surveyor) -> T,
    ) -> Option<T> {
        self.edit(body, |field, surveys| {
            edit(field, &mut |tile| surveys.ground_of(tile))
        })
    }
}

impl BodyState {
    pub(crate) fn running_flow(&self) -> Option<&Arc<Field>> {
        let flow = self
            .flow
            .as_ref()
            .filter(|flow| flow.start.is_some() && self.surface.is_some());
        flow.map(|flow| &flow.field)
    }
}

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(FlowThreads(usize::MAX))
        .add_plugins(saves::plugin);
}

pub(super) fn systems() -> bevy::ecs::schedule::ScheduleConfigs<bevy::ecs::system::ScheduleSystem> {
    (
        ground::follow_terrain,
        barriers::place,
        pour::run_sources,
        #[cfg(feature = "_physics")]
        displace,
        step,
    )
        .chain()
        .run_if(any_with_component::<FlowingWater>)
}

#[cfg(feature = "_physics")]
fn displace(
    mut flows: Flows,
    afloat: Query<(Entity, &crate::Immersion)>,
    barriers: Query<Entity, With<crate::FlowBarrier>>,
    parents: Query<&ChildOf>,
) {
    // A snapshot holds what was displaced, and the bodies have yet to say where they are.
    if flows.timeline.is_resuming() {
        return;
    }
    let mut stamps = bevy::ecs::entity::EntityHashMap::<Vec<_>>::new();
    // A gate has water on both sides, and its volume would jump from one to the other.
    let barriers = barriers.iter().take_while(|_| !afloat.is_empty());
    let gates: bevy::ecs::entity::EntityHashSet = barriers
        .flat_map(|barrier| parents.iter_ancestors(barrier).chain([barrier]))
        .filter(|&body| afloat.contains(body))
        .collect();
    for (body, immersion) in &afloat {
        if let Some(stamp) = immersion.stamp.filter(|_| !gates.contains(&body)) {
            stamps.entry(immersion.water).or_default().push(stamp);
        }
    }
    for body in flows.running() {
        let stamps = stamps.remove(&body).unwrap_or_default();
        if let Some(raised) = flows
            .field(body)
            .and_then(|field| field.raised_by(stamps.into_iter()))
        {
            flows.edit_water(body, |field, survey| field.set_raised(raised, survey));
        }
    }
}

fn step(
    mut flows: Flows,
    others: Query<&BodyState, Without<FlowingWater>>,
    (time, threads, weather): (Res<Time<Fixed>>, Res<FlowThreads>, Res<FlowRain>),
    mut workers: Local<Workers>,
) {
    let seconds = tick_rate(&time).recip();
    workers.most_threads = threads.0;
    workers.trim();
    let seas: Vec<_> = (others.iter().filter_map(BodyState::surface))
        .filter(|surface| matches!(surface.footprint, Footprint::Sea))
        .collect();
    for body in flows.running() {
        let Ok((_, water, state)) = flows.bodies.get(body) else {
            continue;
        };
        let (Some(surface), Some(field)) = (state.surface(), state.running_flow()) else {
            continue;
        };
        let is_molten = surface.profile.molten;
        let sea = (seas.iter().filter(|sea| sea.profile.molten == is_molten))
            .map(|sea| field.grid.over_datum(sea.water().level))
            .max_by(f32::total_cmp);
        let edges = water.edges.to_array().map(|edge| match edge {
            FlowEdge::Wall => Edge::Wall,
            FlowEdge::Open => Edge::Open { sea },
            FlowEdge::Level(level) => Edge::Level(field.grid.over_datum(level.into())),
        });
        let liquid = Liquid {
            roughness: water.roughness,
            viscosity: water
                .viscosity
                .unwrap_or(if is_molten { MOLTEN_VISCOSITY } else { 0.0 }),
        };
        let is_rained_on =
            !(is_molten || surface.profile.indoor) && WaterRain(weather.0).check().is_ok();
        let falling = water.rain + if is_rained_on { weather.0 } else { 0.0 };
        let rain = f64::from(falling - water.soak) / 3.6e6 * seconds;
        if field.is_asleep() && !field.is_untouched && field.has_edges(edges) && rain == 0.0 {
            continue;
        }
        flows.edit_water(body, |field, survey| {
            field.set_edges(edges, survey);
            field.rain(rain, survey);
            field.advance(seconds as f32, liquid, &mut workers, survey);
        });
    }
}
