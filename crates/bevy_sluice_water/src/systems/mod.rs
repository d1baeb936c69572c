//! Carries bodies, terrain and wind into the model.

mod beds;
#[cfg(feature = "_physics")]
pub(crate) mod boats;
mod bodies;
#[cfg(feature = "_physics")]
pub(crate) mod buoyancy;
mod checkpoint;
mod checks;
pub(crate) mod dry_hulls;
pub(crate) mod flow;
mod influences;
mod probe;
mod sea;
mod snapshot;
mod surfaces;
mod terrain;

use bevy::{asset::AssetEventSystems, ecs::schedule::ScheduleLabel, prelude::*};
use bevy_sluice_core::{
    Digest, InterpolationSystems, LevelSystems, OriginPlaced, Pending, SluiceAppExt, SluiceSystems,
    TickStage, sluice_replaying, while_any,
};

use crate::{FlowingWater, WaterBed, WaterBlend, WaterBody, WaveZone, model::wakes::WakeMap};
pub(crate) use {
    bodies::{BodyPlaces, BodyState},
    sea::SeaState,
    surfaces::Surfaces,
};

/// The simulated wakes.
#[derive(Resource, Default, Deref, DerefMut)]
pub(crate) struct Trails(pub WakeMap);

/// Where bodies are brought up to date for drawing, in `PostUpdate`.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct RefreshSystems;

/// Works out the surfaces and dry hulls at once, since a game may ask for them before the next tick.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct PlaceWater;

pub(crate) fn plugin(app: &mut App) {
    let schedule = app.tick_schedule();
    let has_water = || while_any::<Or<(With<WaterBody>, With<WaterBed>)>>;
    let surfaces = || {
        (
            bodies::refresh,
            influences::place_zones.run_if(while_any::<With<WaveZone>>),
            influences::place_mouths
                .run_if(while_any::<Or<(With<WaterBlend>, With<FlowingWater>)>>),
        )
            .chain()
    };
    let refresh = || {
        (
            sea::settle,
            (
                terrain::track,
                surfaces(),
                beds::measure_at_once.run_if(not(sluice_replaying)),
                flow::start.run_if(any_with_component::<FlowingWater>),
            )
                .chain()
                .run_if(has_water()),
        )
            .chain()
    };
    app.init_resource::<SeaState>()
        .init_resource::<Trails>()
        .init_resource::<dry_hulls::DryHulls>()
        .init_resource::<terrain::Terrain>()
        .init_resource::<beds::Pace>()
        .init_resource::<BodyPlaces>()
        .init_resource::<influences::Zones>()
        .init_resource::<influences::MouthFields>()
        .register_required_components::<WaterBody, BodyState>()
        .add_digest("water", digest_water)
        .add_snapshot_part::<snapshot::Waters>()
        .add_plugins((checkpoint::plugin, flow::plugin))
        .add_systems(PlaceWater, (surfaces(), dry_hulls::place_all()).chain())
        .add_observer(|_: On<OriginPlaced>, mut commands: Commands| {
            commands.run_schedule(PlaceWater)
        })
        .add_observer(
            |removal: On<Remove, WaterBody>,
             mut commands: Commands,
             mut places: ResMut<BodyPlaces>| {
                places.0.remove(removal.entity);
                commands.entity(removal.entity).try_remove::<(
                    BodyState,
                    Pending<WaterBody>,
                    Pending<FlowingWater>,
                )>();
            },
        )
        .add_observer(
            |removal: On<Remove, FlowingWater>, mut commands: Commands| {
                commands
                    .entity(removal.entity)
                    .try_remove::<Pending<FlowingWater>>();
            },
        )
        .add_observer(|removal: On<Remove, WaterBed>, mut commands: Commands| {
            commands
                .entity(removal.entity)
                .try_remove::<Pending<WaterBed>>();
        })
        .add_systems(
            schedule,
            (
                refresh().in_set(TickStage::Before),
                (
                    sea::check,
                    sea::advance,
                    (
                        bodies::note_levels::<0>,
                        surfaces(),
                        beds::measure_a_little,
                        flow::systems(),
                        bodies::note_levels::<1>,
                    )
                        .chain()
                        .run_if(has_water()),
                    dry_hulls::place_all().run_if(while_any::<With<crate::DryHull>>),
                )
                    .chain()
                    .in_set(SluiceSystems::Forces),
            ),
        )
        .add_systems(
            PostUpdate,
            (
                (checks::check_swimmers, checks::check_looks),
                terrain::note_edited_meshes
                    .run_if(has_water())
                    .after(AssetEventSystems),
                refresh()
                    .in_set(RefreshSystems)
                    .after(LevelSystems)
                    .before(InterpolationSystems)
                    .before(TransformSystems::Propagate),
            ),
        );
    #[cfg(feature = "_physics")]
    app.add_plugins((boats::plugin, buoyancy::plugin));
    if is_set("SLUICE_WATER_PROBE", "1") {
        app.add_systems(Last, probe::log_bodies);
    }
}

/// Whether an environment variable has this value.
pub(crate) fn is_set(variable: &str, value: &str) -> bool {
    std::env::var(variable).is_ok_and(|found| found.trim() == value)
}

fn digest_water(world: &mut World, digest: &mut Digest) {
    world.resource::<SeaState>().digest(digest);
    #[cfg(feature = "_physics")]
    boats::saves::digest(world, digest);
    for (entity, state) in world.query::<(Entity, &BodyState)>().iter(world) {
        if let Some(surface) = state.surface() {
            digest.entity(world, entity, |digest| {
                digest.floats(&surface.placement.origin.to_array());
                state.digest_flow(digest);
            });
        }
    }
}
