//! An element's hold on the world: its contacts, and what its effects have done that lasts. An effect that
//! fired on an edge will not fire again to redo it.

use bevy::{math::DVec3, prelude::*};
use bevy_sluice_core::WorldOrigin;
use serde::{Deserialize, Serialize};

use super::{is_default, lookup::WorldLookup};
use crate::{
    Effect, SetBlockCollidability, Wiring,
    effects::{light, motion::Motion},
};

#[derive(Serialize, Deserialize, Clone, Debug, Default, PartialEq)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Outcome {
    /// The transform, for an element that moves, or that has to be spawned.
    #[serde(skip_serializing_if = "is_default")]
    pub transform: Transform,
    /// Where the origin lay, for an element with no parent.
    #[serde(skip_serializing_if = "is_default")]
    origin: DVec3,
    /// `Some` if the element has an effect that moves it.
    #[serde(skip_serializing_if = "is_default")]
    motion: Option<Motion>,
    #[serde(skip_serializing_if = "is_default")]
    light: Option<Vec3>,
    #[serde(skip_serializing_if = "is_default")]
    visible: Option<bool>,
    #[serde(skip_serializing_if = "is_default")]
    blocks: Vec<(IVec3, bool)>,
    /// `Some` if the element feels touches.
    #[serde(skip_serializing_if = "is_default")]
    contact: Option<bool>,
}

/// No shift moves a child's transform.
fn origin_of(world: &World, element: Entity) -> DVec3 {
    match world.get::<ChildOf>(element) {
        Some(_) => DVec3::ZERO,
        None => world.resource::<WorldOrigin>().offset(),
    }
}

impl Outcome {
    pub fn capture(world: &World, element: Entity, wiring: &Wiring, lookup: &WorldLookup) -> Self {
        let transform = world
            .get::<Transform>(element)
            .filter(|transform| transform.is_finite());
        let mut outcome = Self {
            transform: transform.copied().unwrap_or_default(),
            origin: origin_of(world, element),
            ..default()
        };
        #[cfg(feature = "_physics")]
        wiring.visit_steps(|step| {
            if matches!(step, crate::OutputFormula::OnCollide(_)) && outcome.contact.is_none() {
                outcome.contact = Some(crate::physics::touch::has_contact(world, element));
            }
        });
        for effect in wiring.effects() {
            match effect {
                _ if effect.moves() => {
                    outcome.motion = Some(world.get(element).copied().unwrap_or_default())
                }
                Effect::SetLight { .. } => outcome.light = light::channels(world, element),
                Effect::SetVisible(_) => {
                    outcome.visible = Some(world.get(element) != Some(&Visibility::Hidden))
                }
                Effect::SetBlockCollidability { coords, .. } => outcome.blocks.extend(
                    lookup
                        .is_solid(world, *coords)
                        .map(|solid| (*coords, solid)),
                ),
                _ => {}
            }
        }
        outcome
    }

    pub fn is_finite(&self) -> bool {
        self.transform.is_finite()
            && self.origin.as_vec3().is_finite()
            && self.light.is_none_or(Vec3::is_finite)
    }

    /// Its transform, measured from another origin.
    pub fn transform_from(&self, origin: DVec3) -> Transform {
        let by = (origin - self.origin).as_vec3();
        self.transform
            .with_translation(self.transform.translation - by)
    }

    pub fn restore(&self, world: &mut World, element: Entity) {
        let origin = origin_of(world, element);
        let Ok(mut entity) = world.get_entity_mut(element) else {
            return;
        };
        if let Some(motion) = self.motion {
            let by = (origin - self.origin).as_vec3();
            entity.insert((self.transform_from(origin), motion.shifted(by)));
        }
        if let Some(is_visible) = self.visible {
            entity.insert(if is_visible {
                Visibility::Inherited
            } else {
                Visibility::Hidden
            });
        }
        #[cfg(feature = "_physics")]
        if let Some(contact) = self.contact {
            crate::physics::touch::restore_contact(world, element, contact);
        }
        if self.light != light::channels(world, element) {
            _ = world.run_system_cached_with(light::restore, (element, self.light));
        }
        world.write_message_batch(
            self.blocks
                .iter()
                .map(|&(coords, solid)| SetBlockCollidability::new(coords, solid)),
        );
    }
}
