//! Circuits that sense surfaces, change them and run conveyors.

use std::{collections::BTreeSet, marker::PhantomData};

use bevy::{
    ecs::{entity::EntityHashMap, system::SystemParam},
    prelude::*,
};
use bevy_sluice_core::{
    SluiceAppExt, SluiceTick,
    file::Problem,
    physics::{Contacts, Engine},
    snapshot::{SnapshotPart, StableIds, from_text, to_text},
};
use bevy_sluice_materials::{LibrarySurface, Surface, SurfaceQuery, SurfaceVelocity};
use bevy_sluice_wiring::{Firing, Firings, Sensors, Wiring, WiringAppExt};

use crate::{Bridge, Bridges, contacts::TouchPoints, names::NameCheck};

pub(crate) fn plugin<E: Engine>(app: &mut App) {
    app.add_sensor("Touching", sense_touches::<E>)
        .add_effect("SetSurface", [], set_surface)
        .add_effect("SetConveyor", ["x", "y", "z"], set_conveyor)
        .add_snapshot_part::<WiredSurfaces>()
        .add_snapshot_part::<Touches<E>>();
}

#[derive(SystemParam)]
struct TouchReader<'w, 's, E: Engine> {
    children: Query<'w, 's, &'static Children>,
    touches: TouchPoints<'w, 's, E>,
    surfaces: SurfaceQuery<'w, 's>,
    restored: Option<Res<'w, RestoredTouches>>,
    tick: Res<'w, SluiceTick>,
}

impl<E: Engine> TouchReader<'_, '_, E> {
    /// Visits the name and the tags of each surface that touches an element.
    fn visit(&self, element: Entity, mut visit: impl FnMut(&str)) {
        if let Some(restored) = self
            .restored
            .as_ref()
            .filter(|restored| restored.tick == *self.tick)
        {
            return restored
                .words
                .get(&element)
                .into_iter()
                .flatten()
                .for_each(|word| visit(word));
        }
        let mut look = |other, point| {
            let surface: Option<&LibrarySurface> = self
                .surfaces
                .at(other, point)
                .and_then(|at| at.surface.as_ref());
            surface.into_iter().flat_map(words_of).for_each(&mut visit);
        };
        for collider in std::iter::once(element).chain(self.children.iter_descendants(element)) {
            self.touches.visit(collider, &mut look);
            self.touches.contacts.for_each_overlap(collider, &mut look);
        }
    }
}

fn words_of(surface: &LibrarySurface) -> impl Iterator<Item = &str> {
    surface.tags().chain([surface.name()])
}

fn sense_touches<E: Engine>(
    mut sensors: Sensors<String>,
    mut reader: TouchReader<E>,
    mut names: NameCheck,
    bridges: Res<Bridges>,
) {
    reader.touches.gather();
    sensors.read(|element, wanted| {
        names.check(
            element,
            "Touching",
            "surface or tag",
            wanted,
            reader.surfaces.surfaces().flat_map(words_of),
        );
        let mut is_touching = false;
        reader.visit(element, |word| is_touching |= word == wanted);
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

/// What a snapshot says of touches, for the one tick before the engine has stepped the restored world.
#[derive(Resource)]
struct RestoredTouches {
    tick: SluiceTick,
    words: EntityHashMap<BTreeSet<String>>,
}

struct Touches<E>(Vec<(String, BTreeSet<String>)>, PhantomData<E>);

impl<E: Engine> SnapshotPart for Touches<E> {
    const NAME: &'static str = "wiring-materials-touches";

    fn capture(world: &mut World) -> Result<Vec<u8>, Problem> {
        let write = |InRef(ids): InRef<StableIds>, mut reader: TouchReader<E>| {
            reader.touches.gather();
            let touches = ids.iter().filter_map(|(id, element)| {
                let mut words = BTreeSet::new();
                reader.visit(element, |word| _ = words.insert(word.to_owned()));
                (!words.is_empty()).then_some((id, words))
            });
            to_text(&touches.collect::<Vec<_>>())
        };
        let ids = StableIds::of::<With<Wiring>>(world);
        world
            .run_system_cached_with::<_, Result<_, Problem>, _, _>(write, &ids)
            .map_err(|error| Problem::new(error.to_string()))?
    }

    fn read(bytes: &[u8]) -> Result<Self, Problem> {
        from_text(bytes).map(|touches| Self(touches, PhantomData))
    }

    fn restore(self, world: &mut World) {
        let words = StableIds::of::<With<Wiring>>(world)
            .pair(self.0)
            .into_iter()
            .collect();
        world.insert_resource(RestoredTouches {
            tick: *world.resource(),
            words,
        });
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
