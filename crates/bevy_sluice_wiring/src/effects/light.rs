//! The `SetLight` effect.

use bevy::{
    ecs::{entity_disabling::Disabled, query::Allow, system::SystemParam},
    prelude::*,
};
use bevy_sluice_core::WarnOnce;

use crate::{Firings, Wiring};

/// Remembers what was authored for a light that a circuit sets.
#[derive(Component, Clone, Copy, PartialEq)]
struct AuthoredLight {
    colour: Color,
    authored: f32,
    /// If the light no longer has this intensity, the game has authored a new one.
    applied: f32,
    channels: Vec3,
}

pub(super) fn set_lights(firings: Firings<(), 3>, mut lights: Lights) {
    lights.newly_dimmed.clear();
    for firing in firings.iter() {
        if !lights.set(firing.element, Some(firing.values.into())) {
            lights.commands.warn_once(
                firing.element,
                "SetLight finds no light on it or its children",
            );
        }
    }
}

pub(super) fn release_light(removal: On<Remove, Wiring>, mut lights: Lights) {
    lights.set(removal.entity, None);
}

/// What `SetLight` last gave an element's light, if anything.
pub(crate) fn channels(world: &World, element: Entity) -> Option<Vec3> {
    let children = world
        .get::<Children>(element)
        .into_iter()
        .flatten()
        .copied();
    std::iter::once(element)
        .chain(children)
        .find_map(|light| Some(world.get::<AuthoredLight>(light)?.channels))
}

/// The same for every light that a circuit has set, by the light's own entity.
pub(crate) fn all_channels(world: &mut World) -> bevy::ecs::entity::EntityHashMap<Vec3> {
    let mut lights = world.query_filtered::<(Entity, &AuthoredLight), Allow<Disabled>>();
    lights
        .iter(world)
        .map(|(entity, light)| (entity, light.channels))
        .collect()
}

pub(crate) fn restore(In((element, channels)): In<(Entity, Option<Vec3>)>, mut lights: Lights) {
    lights.newly_dimmed.clear();
    lights.set(element, channels);
}

#[derive(SystemParam)]
pub(crate) struct Lights<'w, 's> {
    commands: Commands<'w, 's>,
    children: Query<'w, 's, &'static Children, Allow<Disabled>>,
    lights: Query<
        'w,
        's,
        (
            AnyOf<(
                &'static mut PointLight,
                &'static mut SpotLight,
                &'static mut DirectionalLight,
            )>,
            Option<&'static mut AuthoredLight>,
        ),
        Allow<Disabled>,
    >,
    /// Lights first dimmed in this tick, whose component is still on its way.
    newly_dimmed: Local<'s, bevy::ecs::entity::EntityHashMap<AuthoredLight>>,
}

impl Lights<'_, '_> {
    /// `None` puts back what was authored. Returns false if there is no light. A glTF node has its light on a child.
    fn set(&mut self, element: Entity, channels: Option<Vec3>) -> bool {
        let children = self.children.get(element).into_iter().flatten().copied();
        let mut candidates = std::iter::once(element).chain(children);
        let Some(entity) = candidates.find(|&entity| self.lights.contains(entity)) else {
            return false;
        };
        let Ok((light, dimmed)) = self.lights.get_mut(entity) else {
            return false;
        };
        let before = dimmed
            .as_deref()
            .or(self.newly_dimmed.get(&entity))
            .copied();
        let after = match light {
            (Some(light), ..) => shine(
                light,
                |light| (&mut light.color, &mut light.intensity),
                before,
                channels,
            ),
            (_, Some(light), _) => shine(
                light,
                |light| (&mut light.color, &mut light.intensity),
                before,
                channels,
            ),
            (.., Some(light)) => shine(
                light,
                |light| (&mut light.color, &mut light.illuminance),
                before,
                channels,
            ),
            _ => return false,
        };
        match (dimmed, after) {
            (Some(mut dimmed), Some(after)) => drop(dimmed.set_if_neq(after)),
            (Some(_), None) => drop(self.commands.entity(entity).try_remove::<AuthoredLight>()),
            (None, Some(after)) => {
                self.newly_dimmed.insert(entity, after);
                self.commands.entity(entity).try_insert(after);
            }
            (None, None) => {}
        }
        true
    }
}

/// Marks the light as changed only if it did change.
fn shine<Light>(
    mut light: Mut<Light>,
    fields: impl Fn(&mut Light) -> (&mut Color, &mut f32),
    before: Option<AuthoredLight>,
    channels: Option<Vec3>,
) -> Option<AuthoredLight> {
    let (colour, intensity) = fields(light.bypass_change_detection());
    let untouched = before.filter(|before| before.applied == *intensity);
    let authored = untouched.map_or(*intensity, |before| before.authored);
    let own_colour = before.map_or(*colour, |before| before.colour);
    let wanted = channels.map_or((own_colour, authored), |channels| {
        let channels = channels.max(Vec3::ZERO);
        let level = channels.max_element();
        // The level goes into the intensity alone, or it would dim the light twice.
        let hue = if level > 0.0 {
            channels / level
        } else {
            Vec3::ZERO
        };
        (
            Color::linear_rgb(hue.x, hue.y, hue.z),
            (authored * level).min(f32::MAX),
        )
    });
    if (*colour, *intensity) != wanted {
        (*colour, *intensity) = wanted;
        light.set_changed();
    }
    channels.map(|channels| AuthoredLight {
        colour: own_colour,
        authored,
        applied: wanted.1,
        channels,
    })
}
