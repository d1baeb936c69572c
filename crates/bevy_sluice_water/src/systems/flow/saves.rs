//! Flowing water in digests, snapshots and checkpoints.

use std::sync::Arc;

use bevy::prelude::*;
use bevy_sluice_core::{
    Digest, SluiceAppExt, WarnOnce,
    checkpoint::{CheckpointPart, Since},
    file::Problem,
    snapshot::{SnapshotPart, StableIds, from_text, pack, to_text, unpack_each},
};
use serde::{Deserialize, Serialize};

use super::{Flow, start::Start};
use crate::{
    FlowBarrier, FlowEdges, FlowPump, FlowSource, FlowState, FlowingWater,
    model::flow::Field,
    systems::{BodyState, PlaceWater},
};

type Fitting = Or<(With<FlowBarrier>, With<FlowSource>, With<FlowPump>)>;

pub(super) fn plugin(app: &mut App) {
    app.add_snapshot_part::<Saved>()
        .add_checkpoint_component::<FlowingWater>("water")
        .add_checkpoint_component::<FlowSource>("water")
        .add_checkpoint_component::<FlowPump>("water")
        .add_checkpoint_component::<FlowBarrier>("water")
        .add_checkpoint_component_on::<Transform, Fitting>("water")
        .add_checkpoint_part("water", Fields);
}

impl BodyState {
    fn put_back(&mut self, field: Arc<Field>, start: Option<Start>) {
        let ground = self.flow.take().map(|flow| flow.ground).unwrap_or_default();
        self.edit_surface(|surface| surface.field = Some(field.clone()));
        self.flow = Some(Flow {
            field,
            start,
            ground,
        });
    }

    pub(in crate::systems) fn digest_flow(&self, digest: &mut Digest) {
        self.running_flow().inspect(|field| field.digest(digest));
    }
}

struct Fields;

impl CheckpointPart for Fields {
    type Saved = Vec<(Entity, Arc<Field>, Option<Start>)>;

    fn capture(&mut self, world: &mut World) -> Self::Saved {
        let mut bodies = world.query_filtered::<(Entity, &BodyState), With<FlowingWater>>();
        let saved = |(body, state): (Entity, &BodyState)| {
            (state.flow.as_ref()).map(|flow| (body, flow.field.clone(), flow.start.clone()))
        };
        bodies.iter(world).filter_map(saved).collect()
    }

    fn restore(&mut self, world: &mut World, saved: &Self::Saved, _: Since) {
        // A body that has only come since then starts afresh, as it did.
        let mut bodies = world.query_filtered::<(Entity, &mut BodyState), With<FlowingWater>>();
        let mut has_newer = false;
        for (body, mut state) in bodies.iter_mut(world) {
            match saved.iter().find(|saved| saved.0 == body) {
                Some((_, field, start)) => state.put_back(field.clone(), start.clone()),
                None => has_newer |= state.flow.take().is_some(),
            }
        }
        if has_newer {
            world.run_schedule(PlaceWater);
        }
    }
}

/// What a game may have changed of a [`FlowingWater`] in play.
#[derive(Serialize, Deserialize)]
struct Settings {
    roughness: f32,
    viscosity: Option<f32>,
    rain: f32,
    soak: f32,
    edges: FlowEdges,
}

#[derive(Serialize, Deserialize)]
struct Fittings {
    waters: Vec<(String, Settings)>,
    sources: Vec<(String, FlowSource)>,
    /// The rate and the radius of each.
    pumps: Vec<(String, (f32, f32))>,
    /// The barriers, sources and pumps that have names.
    places: Vec<(String, Transform)>,
}

struct Saved(Option<(Fittings, Vec<(String, FlowState)>)>);

fn each<C: Component, T>(world: &mut World, value: impl Fn(&C) -> T) -> Vec<(String, T)> {
    each_of::<With<C>, _, _>(world, value)
}

fn each_of<Filter: bevy::ecs::query::QueryFilter, C: Component, T>(
    world: &mut World,
    value: impl Fn(&C) -> T,
) -> Vec<(String, T)> {
    let ids = StableIds::of::<Filter>(world);
    let saved = ids
        .iter()
        .filter_map(|(id, entity)| Some((id.to_owned(), value(world.get(entity)?))));
    saved.collect()
}

fn put_each<C: Component<Mutability = bevy::ecs::component::Mutable>, T>(
    world: &mut World,
    saved: Vec<(String, T)>,
    put: impl Fn(&mut C, T),
) {
    for (entity, value) in StableIds::of::<With<C>>(world).pair(saved) {
        if let Some(mut component) = world.get_mut(entity) {
            put(&mut component, value);
        }
    }
}

impl SnapshotPart for Saved {
    const NAME: &'static str = "sluice-flow";

    fn capture(world: &mut World) -> Result<Vec<u8>, Problem> {
        let fittings = Fittings {
            waters: each(
                world,
                |&FlowingWater {
                     roughness,
                     viscosity,
                     rain,
                     soak,
                     edges,
                     ..
                 }| Settings {
                    roughness,
                    viscosity,
                    rain,
                    soak,
                    edges,
                },
            ),
            sources: each(world, |source: &FlowSource| *source),
            pumps: each(world, |pump: &FlowPump| (pump.rate, pump.radius)),
            places: each_of::<(Fitting, With<Name>), _, _>(world, |place: &Transform| *place),
        };
        if fittings.waters.is_empty() {
            return Ok(Vec::new());
        }
        let ids = StableIds::of::<With<FlowingWater>>(world);
        let fields = ids.iter().filter_map(|(id, body)| {
            let flow = world
                .get::<BodyState>(body)?
                .flow
                .as_ref()
                .filter(|flow| flow.start.is_some())?;
            Some((id, FlowState(flow.field.clone()).to_bytes()))
        });
        Ok(pack([
            ("fittings", to_text(&fittings)?),
            ("fields", pack(fields)),
        ]))
    }

    fn read(bytes: &[u8]) -> Result<Self, Problem> {
        match &unpack_each(bytes, |_, bytes| Ok(bytes.to_vec()))?[..] {
            [] => Ok(Self(None)),
            [(_, fittings), (_, fields)] => {
                let read = |_: &str, bytes: &[u8]| {
                    FlowState::from_bytes(bytes).map_err(|problem| problem.to_string())
                };
                Ok(Self(Some((
                    from_text(fittings)?,
                    unpack_each(fields, read)?,
                ))))
            }
            _ => Err(Problem::new("it must hold the fittings and the fields")),
        }
    }

    fn restore(self, world: &mut World) {
        let Some((fittings, fields)) = self.0 else {
            return;
        };
        put_each(world, fittings.waters, |water: &mut FlowingWater, saved| {
            Settings {
                roughness: water.roughness,
                viscosity: water.viscosity,
                rain: water.rain,
                soak: water.soak,
                edges: water.edges,
            } = saved;
        });
        put_each(world, fittings.sources, |source: &mut FlowSource, saved| {
            *source = saved
        });
        put_each(world, fittings.pumps, |pump: &mut FlowPump, saved| {
            (pump.rate, pump.radius) = saved
        });
        for (entity, place) in StableIds::of::<(Fitting, With<Name>)>(world).pair(fittings.places) {
            world
                .get_mut::<Transform>(entity)
                .map(|mut own| own.set_if_neq(place));
        }
        for (body, FlowState(mut field)) in StableIds::of::<With<FlowingWater>>(world).pair(fields)
        {
            let start = world.get(body).map(Start::of);
            let Some(mut state) = world.get_mut::<BodyState>(body) else {
                continue;
            };
            if let Some(own) = &state.flow {
                let (ours, theirs) = (own.field.grid, field.grid);
                if (ours.cell, ours.cells) != (theirs.cell, theirs.cells) {
                    let cause = "its FlowingWater is not restored: the snapshot has other cells";
                    world.commands().warn_once(body, cause);
                    continue;
                }
                Arc::make_mut(&mut field).learn_from(&own.field);
            }
            state.put_back(field, start);
        }
    }
}
