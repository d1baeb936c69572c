//! Reads what a collider is made of from its components and its body's.

use std::sync::Arc;

use bevy::{
    ecs::{query::QueryData, system::SystemParam},
    prelude::*,
};
use bevy_sluice_core::{
    WarnOnce, is_on_its_way,
    physics::{Engine, PartKind, PlacedCollider},
};

use super::Libraries;
use crate::{
    model::{Entry, Layer, MAX_VALUE, Map},
    *,
};

pub(super) fn clamp_materials(
    mut commands: Commands,
    mut materials: Query<(Entity, &mut PhysicsMaterial), Changed<PhysicsMaterial>>,
) {
    for (entity, mut material) in &mut materials {
        let clamped = material.clamped();
        if material.set_if_neq(clamped) {
            commands.warn_once(entity, "its PhysicsMaterial was clamped: friction is 0 or more, and restitution from 0 to 1");
        }
    }
}

/// What a collider and a body can both have.
#[derive(QueryData)]
struct Inheritable {
    surface: Option<&'static Surface>,
    material: Option<&'static PhysicsMaterial>,
    static_friction: Option<&'static StaticFriction>,
    rolling_resistance: Option<&'static RollingResistance>,
    velocity: Option<&'static SurfaceVelocity>,
    bounce_threshold: Option<&'static BounceThreshold>,
    impacts: Option<&'static ReportsImpacts>,
}

#[derive(SystemParam)]
pub(crate) struct Authored<'w, 's, E: Engine> {
    commands: Commands<'w, 's>,
    pub libraries: Res<'w, Libraries>,
    by_handle: Res<'w, Assets<LibrarySurface>>,
    server: Res<'w, AssetServer>,
    inheritable: Query<'w, 's, Inheritable>,
    maps: Query<'w, 's, &'static SurfaceMap>,
    lineage: Query<'w, 's, (Option<&'static ChildOf>, Has<<E as Engine>::Body>)>,
}

impl<E: Engine> Authored<'_, '_, E> {
    /// A collider's entry. `native` is what the engine's own components say, which ranks lowest.
    pub fn read(
        &mut self,
        collider: Entity,
        shape: &dyn PlacedCollider,
        native: PhysicsMaterial,
        has_own_hook: bool,
    ) -> Option<Entry> {
        let map = self.maps.get(collider).ok();
        let (body, mut least_impact) = (self.body_of(collider), None);
        let mut reader = Reader {
            commands: &mut self.commands,
            libraries: &self.libraries,
            by_handle: &self.by_handle,
            server: &self.server,
            entity: collider,
        };
        let mut whole = SurfaceProperties::plain(PhysicsMaterial {
            friction: reader.amount("Friction", Some(native.friction))?,
            restitution: reader.amount("Restitution", Some(native.restitution))?,
            ..native
        });

        let unauthored = whole.clone();
        for entity in [Some(body).filter(|&body| body != collider), Some(collider)]
            .into_iter()
            .flatten()
        {
            let components = self.inheritable.get(entity).ok()?;
            reader.entity = entity;
            if let Some(surface) = components.surface {
                reader.lay_surface(&mut whole, surface);
            }
            whole.lay(&reader.layer(&components));
            least_impact = reader
                .amount(
                    "ReportsImpacts",
                    components.impacts.map(|impacts| impacts.min_speed),
                )
                .or(least_impact);
        }
        let map = map.and_then(|map| reader.map(map, shape, &whole));
        Some(Entry {
            is_native: whole == unauthored && map.is_none(),
            whole,
            map,
            body,
            least_impact,
            has_own_hook,
            mirrored_axes: None,
        })
    }

    fn body_of(&self, collider: Entity) -> Entity {
        let mut lineage = std::iter::successors(Some(collider), |&member| {
            Some(self.lineage.get(member).ok()?.0?.parent())
        });
        lineage
            .find(|&member| self.lineage.get(member).is_ok_and(|(_, is_body)| is_body))
            .unwrap_or(collider)
    }
}

/// Sets aside what cannot be used, with a warning for its entity.
struct Reader<'a, 'w, 's> {
    commands: &'a mut Commands<'w, 's>,
    libraries: &'a Libraries,
    by_handle: &'a Assets<LibrarySurface>,
    server: &'a AssetServer,
    entity: Entity,
}

impl Reader<'_, '_, '_> {
    fn lay_surface(&mut self, properties: &mut SurfaceProperties, surface: &Surface) {
        let catalogue = &self.libraries.catalogue;
        let (found, is_loading) = match &surface.handle {
            Some(handle) => (
                self.by_handle.get(handle),
                is_on_its_way(self.server, handle),
            ),
            None => (catalogue.get(surface.name()), self.libraries.are_loading),
        };
        match found {
            Some(surface) => properties.lay_surface(surface),
            None if is_loading => {}
            None if surface.handle.is_some() => self.commands.warn_once(
                self.entity,
                format!("its surface `{}` did not load", surface.name()),
            ),
            None => self.commands.warn_once(
                self.entity,
                format!("it has an {}", catalogue.unknown(surface.name())),
            ),
        }
    }

    fn layer(&mut self, components: &InheritableItem) -> Layer {
        let velocity = components.velocity.map(|velocity| velocity.0);
        if velocity.is_some_and(|velocity| !velocity.is_finite()) {
            self.commands.warn_once(
                self.entity,
                "its SurfaceVelocity is left out, since it is not finite",
            );
        }
        Layer {
            material: components.material.copied(),
            static_friction: self.amount(
                "StaticFriction",
                components.static_friction.map(|friction| friction.0),
            ),
            rolling_resistance: self.amount(
                "RollingResistance",
                components.rolling_resistance.map(|resistance| resistance.0),
            ),
            velocity: velocity
                .filter(|velocity| velocity.is_finite())
                .map(|velocity| velocity.clamp_length_max(MAX_VALUE)),
            bounce_threshold: self.amount(
                "BounceThreshold",
                components.bounce_threshold.map(|threshold| threshold.0),
            ),
        }
    }

    fn amount(&mut self, component: &str, value: Option<f32>) -> Option<f32> {
        let value = value?;
        if value.is_nan() || value < 0.0 {
            self.commands.warn_once(
                self.entity,
                format!("its {component} was clamped: it is 0 or more"),
            );
        }
        Some(if value.is_nan() {
            0.0
        } else {
            value.clamp(0.0, MAX_VALUE)
        })
    }

    fn map(
        &mut self,
        map: &SurfaceMap,
        shape: &dyn PlacedCollider,
        whole: &SurfaceProperties,
    ) -> Option<Arc<Map>> {
        let fault = match shape.parts() {
            Some((count, _)) if count == map.parts.len() => None,
            Some((count, parts)) => Some(format!(
                "it has {} entries, and the collider has {count} {}",
                map.parts.len(),
                if parts == PartKind::Cells {
                    "cells"
                } else {
                    "triangles"
                }
            )),
            None => Some("the collider is neither a triangle mesh nor a height field".to_owned()),
        };
        if let Some(fault) = fault {
            self.commands
                .warn_once(self.entity, format!("its SurfaceMap is left out: {fault}"));
            return None;
        }
        let over_whole = |surface| {
            let mut properties = whole.clone();
            self.lay_surface(&mut properties, surface);
            properties
        };
        Some(Arc::new(Map {
            surfaces: map.surfaces.iter().map(over_whole).collect(),
            parts: map.parts.clone(),
        }))
    }
}
