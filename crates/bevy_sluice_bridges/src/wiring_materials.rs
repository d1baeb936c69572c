//! Circuits that sense surfaces, change them and run conveyors.

use bevy::prelude::*;
use bevy_sluice_core::{
    SluiceAppExt,
    file::Problem,
    snapshot::{SnapshotPart, StableIds, from_text, to_text},
};
use bevy_sluice_materials::{Surface, SurfaceQuery, SurfaceVelocity};
use bevy_sluice_wiring::{Firing, Firings, Sensors, Wiring, WiringAppExt};

use crate::{Bridge, Bridges, contacts::Contacts};

pub(crate) fn plugin(app: &mut App) {
    app.add_sensor("Touching", sense_touches)
        .add_effect("SetSurface", [], set_surface)
        .add_effect("SetConveyor", ["x", "y", "z"], set_conveyor)
        .add_snapshot_part::<WiredSurfaces>();
}

/// The parameter is a surface's name or one of its tags.
fn sense_touches(
    mut sensors: Sensors<String>,
    children: Query<&Children>,
    contacts: Contacts,
    surfaces: SurfaceQuery,
    bridges: Res<Bridges>,
) {
    sensors.read(|element, wanted| {
        let mut is_touching = false;
        let mut look = |other, point| {
            let surface = surfaces.at(other, point).and_then(|at| at.surface.as_ref());
            is_touching |=
                surface.is_some_and(|surface| surface.name() == wanted || surface.has_tag(wanted));
        };
        for collider in std::iter::once(element).chain(children.iter_descendants(element)) {
            contacts.visit(collider, &mut look);
            contacts.visit_inside(collider, &mut look);
        }
        f32::from(is_touching && bridges.is_on(Bridge::WiringMaterials))
    });
}

fn set_surface(firings: Firings<Surface>, mut commands: Commands, bridges: Res<Bridges>) {
    for Firing {
        element,
        parameters,
        ..
    } in firings
        .iter()
        .filter(|_| bridges.is_on(Bridge::WiringMaterials))
    {
        let surface = parameters.clone();
        commands
            .entity(element)
            .queue_silenced(|element: EntityWorldMut| set(element, Some(surface)));
    }
}

fn set_conveyor(firings: Firings<(), 3>, mut commands: Commands, bridges: Res<Bridges>) {
    for Firing {
        element, values, ..
    } in firings
        .iter()
        .filter(|_| bridges.is_on(Bridge::WiringMaterials))
    {
        commands
            .entity(element)
            .queue_silenced(move |element: EntityWorldMut| {
                set(element, Some(SurfaceVelocity(values.into())))
            });
    }
}

/// Only if it differs, since a change wakes all that lies on the collider.
fn set<C: Component + PartialEq>(mut entity: EntityWorldMut, wanted: Option<C>) {
    match wanted {
        wanted if wanted.as_ref() == entity.get() => {}
        Some(wanted) => _ = entity.insert(wanted),
        None => _ = entity.remove::<C>(),
    }
}

/// An effect that fired on an edge will not fire again to redo these.
struct WiredSurfaces(Vec<(String, (Option<Surface>, Option<SurfaceVelocity>))>);

fn settable(world: &mut World) -> StableIds {
    let sets_surface = |wiring: &Wiring| {
        let mut effects = wiring.actions.iter().flat_map(|action| &action.effects);
        effects.any(|effect| matches!(effect, bevy_sluice_wiring::Effect::Custom(name, ..) if name == "SetSurface" || name == "SetConveyor"))
    };
    let mut elements = world.query::<(Entity, &Wiring)>();
    StableIds::new(
        world,
        elements
            .iter(world)
            .filter(|(_, wiring)| sets_surface(wiring))
            .map(|(entity, _)| entity),
    )
}

impl SnapshotPart for WiredSurfaces {
    const NAME: &'static str = "wiring-materials";

    fn capture(world: &mut World) -> Result<Vec<u8>, Problem> {
        let ids = settable(world);
        to_text(
            &ids.iter()
                .map(|(id, entity)| {
                    (
                        id,
                        (
                            world.get::<Surface>(entity),
                            world.get::<SurfaceVelocity>(entity),
                        ),
                    )
                })
                .collect::<Vec<_>>(),
        )
    }

    fn read(bytes: &[u8]) -> Result<Self, Problem> {
        from_text(bytes).map(Self)
    }

    fn restore(self, world: &mut World) {
        for (entity, (surface, velocity)) in settable(world).pair(self.0) {
            // One of the same name may have come by its handle, which is not saved.
            if world.get(entity).map(Surface::name) != surface.as_ref().map(Surface::name) {
                set(world.entity_mut(entity), surface);
            }
            set(world.entity_mut(entity), velocity);
        }
    }
}
