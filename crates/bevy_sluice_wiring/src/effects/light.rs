//! The `SetLight` effect.

use bevy::{ecs::system::SystemParam, prelude::*};

/// Remembers the authored intensity of a light that a circuit dims.
#[derive(Component, Clone, Copy, PartialEq)]
struct Dimmed {
    authored: f32,
    /// If the light no longer has this intensity, the game has authored a new one.
    applied: f32,
}

#[derive(SystemParam)]
pub(super) struct Lights<'w, 's> {
    commands: Commands<'w, 's>,
    children: Query<'w, 's, &'static Children>,
    lights: Query<
        'w,
        's,
        (
            AnyOf<(
                &'static mut PointLight,
                &'static mut SpotLight,
                &'static mut DirectionalLight,
            )>,
            Option<&'static mut Dimmed>,
        ),
    >,
    /// Lights first dimmed in this tick, whose component is still on its way.
    newly_dimmed: Local<'s, bevy::ecs::entity::EntityHashMap<Dimmed>>,
}

impl Lights<'_, '_> {
    /// Returns false if there is no light. A glTF node has its light on a child.
    pub fn set(&mut self, element: Entity, channels: Vec3) -> bool {
        let children = self.children.get(element).into_iter().flatten().copied();
        let mut candidates = std::iter::once(element).chain(children);
        let Some(entity) = candidates.find(|&entity| self.lights.contains(entity)) else {
            return false;
        };
        let Ok(((point, spot, directional), mut dimmed)) = self.lights.get_mut(entity) else {
            return false;
        };

        let channels = channels.max(Vec3::ZERO);
        let level = channels.max_element();
        // The level goes into the intensity alone, or it would dim the light twice.
        let hue = if level > 0.0 {
            channels / level
        } else {
            Vec3::ZERO
        };
        let colour = Color::linear_rgb(hue.x, hue.y, hue.z);
        let before = match dimmed.as_deref() {
            Some(&dimmed) => Some(dimmed),
            None => self.newly_dimmed.get(&entity).copied(),
        };
        let dim = |intensity: f32| {
            let untouched = before.filter(|before| before.applied == intensity);
            let authored = untouched.map_or(intensity, |before| before.authored);
            let applied = (authored * level).min(f32::MAX);
            Dimmed { authored, applied }
        };
        let after = match (point, spot, directional) {
            (Some(light), ..) => shine(
                light,
                |light| (&mut light.color, &mut light.intensity),
                colour,
                dim,
            ),
            (_, Some(light), _) => shine(
                light,
                |light| (&mut light.color, &mut light.intensity),
                colour,
                dim,
            ),
            (.., Some(light)) => shine(
                light,
                |light| (&mut light.color, &mut light.illuminance),
                colour,
                dim,
            ),
            _ => return false,
        };
        if let Some(dimmed) = &mut dimmed {
            dimmed.set_if_neq(after);
        } else {
            self.newly_dimmed.insert(entity, after);
            self.commands.entity(entity).try_insert(after);
        }
        true
    }

    pub fn end_tick(&mut self) {
        self.newly_dimmed.clear();
    }
}

/// Marks the light as changed only if it did change.
fn shine<Light>(
    mut light: Mut<Light>,
    fields: impl Fn(&mut Light) -> (&mut Color, &mut f32),
    new_colour: Color,
    dim: impl Fn(f32) -> Dimmed,
) -> Dimmed {
    let (colour, intensity) = fields(light.bypass_change_detection());
    let dimmed = dim(*intensity);
    if (*colour, *intensity) != (new_colour, dimmed.applied) {
        (*colour, *intensity) = (new_colour, dimmed.applied);
        light.set_changed();
    }
    dimmed
}
