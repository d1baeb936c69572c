//! Interactions and deaths. Each counts once, in the first tick that starts after it was sent.

use bevy::{prelude::*, transform::helper::TransformHelper};
use bevy_sluice_core::{
    OriginShifted, SluiceAppExt, SluiceSystems,
    file::Problem,
    snapshot::{SnapshotPart, StableIds, from_text, to_text},
    spatial::{SpatialIndex, box_around},
};

use crate::{
    Sensors, Wiring, WiringAppExt, debug::update_pauses, extension::read_sensors, network::built_in,
};

/// Trigger this when a player uses an element: `commands.trigger(Interact::with(lever))`.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_wiring::*};
/// fn use_what_was_clicked(mut commands: Commands, clicked: Entity) {
///     commands.trigger(Interact::with(clicked));
/// }
/// ```
#[derive(EntityEvent, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Interact {
    /// The element, or anything under it, such as the mesh of a lever.
    pub entity: Entity,
}

impl Interact {
    /// An interaction with `entity`.
    pub fn with(entity: Entity) -> Self {
        Self { entity }
    }
}

/// Trigger this when something dies: `commands.trigger(Death::at(position))`.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_wiring::*};
/// fn die(mut commands: Commands, body: &GlobalTransform) {
///     commands.trigger(Death::at(body.translation()));
/// }
/// ```
#[derive(Event, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Death {
    /// Where, in the world.
    pub position: Vec3,
}

impl Death {
    /// A death at `position`.
    pub fn at(position: Vec3) -> Self {
        Self { position }
    }
}

#[derive(Resource, Clone, Default)]
struct Inbox {
    interactions: Vec<Entity>,
    deaths: Vec<Vec3>,
}

/// What was in the inbox when this tick began.
#[derive(Resource, Default)]
struct TakenIn(Inbox);

/// The interactions, by their elements' ids, and the deaths.
struct SavedInbox(Vec<String>, Vec<Vec3>);

impl SnapshotPart for SavedInbox {
    const NAME: &'static str = "wiring-inbox";

    fn capture(world: &mut World) -> Result<Vec<u8>, Problem> {
        let ids = StableIds::of::<With<Wiring>>(world);
        let ids: bevy::ecs::entity::EntityHashMap<&str> =
            ids.iter().map(|(id, element)| (element, id)).collect();
        let Inbox {
            interactions,
            deaths,
        } = world.resource();
        to_text(&(
            interactions
                .iter()
                .filter_map(|element| ids.get(element))
                .collect::<Vec<_>>(),
            deaths,
        ))
    }

    fn read(bytes: &[u8]) -> Result<Self, Problem> {
        from_text(bytes).map(|(interactions, deaths)| Self(interactions, deaths))
    }

    fn restore(self, world: &mut World) {
        let used = StableIds::of::<With<Wiring>>(world).pair(self.0.into_iter().map(|id| (id, ())));
        world.insert_resource(Inbox {
            interactions: used.into_iter().map(|(element, ())| element).collect(),
            deaths: self.1,
        });
    }
}

pub(super) fn plugin(app: &mut App) {
    let schedule = app.tick_schedule();
    app.init_resource::<Inbox>()
        .init_resource::<TakenIn>()
        .add_snapshot_part::<SavedInbox>()
        .add_checkpoint_resource::<Inbox>(crate::checkpoint::PART)
        .add_observer(note_interaction)
        .add_observer(|death: On<Death>, mut inbox: ResMut<Inbox>| {
            if death.position.is_finite() {
                inbox.deaths.push(death.position);
            } else {
                warn_once!("a Death is not counted, because its position is not finite");
            }
        })
        .add_observer(|shift: On<OriginShifted>, mut inbox: ResMut<Inbox>| {
            inbox.deaths.iter_mut().for_each(|place| *place -= shift.by);
        })
        .add_sensor(built_in::ON_INTERACT, sense_interactions)
        .add_sensor(built_in::ON_DEATH, sense_deaths)
        .add_systems(
            schedule,
            take_in
                .after(update_pauses)
                .before(read_sensors)
                .in_set(SluiceSystems::Sense),
        );
}

fn note_interaction(
    used: On<Interact>,
    mut inbox: ResMut<Inbox>,
    parents: Query<&ChildOf>,
    elements: Query<(), With<Wiring>>,
) {
    let mut lineage = std::iter::once(used.entity).chain(parents.iter_ancestors(used.entity));
    // An entity under no element may still get its `Wiring` before the tick.
    inbox.interactions.push(
        lineage
            .find(|&entity| elements.contains(entity))
            .unwrap_or(used.entity),
    );
}

fn take_in(mut inbox: ResMut<Inbox>, mut taken: ResMut<TakenIn>) {
    std::mem::swap(&mut *inbox, &mut taken.0);
    inbox.interactions.clear();
    inbox.deaths.clear();
}

fn sense_interactions(mut sensors: Sensors<()>, inbox: Res<TakenIn>) {
    for &element in &inbox.0.interactions {
        sensors.pulse(element, |()| 1.0);
    }
}

fn sense_deaths(mut sensors: Sensors<f32>, inbox: Res<TakenIn>, transforms: TransformHelper) {
    let deaths = &inbox.0.deaths;
    if deaths.is_empty() {
        return;
    }
    let places: SpatialIndex<usize> = deaths
        .iter()
        .map(|&death| box_around(death, 0.0))
        .enumerate()
        .collect();
    sensors.pulse_each(|element, &radius| {
        let centre = transforms
            .compute_global_transform(element)
            .map_or(Vec3::NAN, |placed| placed.translation());
        let mut count = 0_u32;
        places.touching(box_around(centre, radius), |death| {
            count += u32::from(centre.distance(deaths[death]) <= radius)
        });
        count as f32
    });
}
