//! Precedence: each source of properties is a layer over those that rank below it.

use bevy::prelude::*;

use super::{Layer, LibrarySurface, MAX_VALUE};
use crate::PhysicsMaterial;

/// What a collider is at one point, from all its sources.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SurfaceProperties {
    /// Its surface in the library, with its name and tags. Components may have replaced that surface's figures.
    pub surface: Option<LibrarySurface>,
    /// Its sliding friction, its bounce and their modes.
    pub material: PhysicsMaterial,
    /// Its [`StaticFriction`](crate::StaticFriction). With none given, it is the sliding friction.
    pub static_friction: f32,
    /// Its [`RollingResistance`](crate::RollingResistance).
    pub rolling_resistance: f32,
    /// Its [`SurfaceVelocity`](crate::SurfaceVelocity), along the collider's own axes.
    pub surface_velocity: Vec3,
    /// Its [`BounceThreshold`](crate::BounceThreshold).
    pub bounce_threshold: f32,
}

impl SurfaceProperties {
    pub(crate) fn plain(material: PhysicsMaterial) -> Self {
        let material = PhysicsMaterial {
            friction: material.friction.min(MAX_VALUE),
            ..material
        };
        Self {
            surface: None,
            material,
            static_friction: material.friction,
            rolling_resistance: 0.0,
            surface_velocity: Vec3::ZERO,
            bounce_threshold: 0.0,
        }
    }

    /// Static friction belongs with the sliding friction that it was given for, so a new material drops it.
    pub(crate) fn lay(&mut self, layer: &Layer) {
        if let Some(material) = layer.material {
            let plain = Self::plain(material);
            (self.material, self.static_friction) = (plain.material, plain.static_friction);
        }
        self.static_friction = layer
            .static_friction
            .unwrap_or(self.static_friction)
            .max(self.material.friction);
        self.rolling_resistance = layer.rolling_resistance.unwrap_or(self.rolling_resistance);
        self.surface_velocity = layer.velocity.unwrap_or(self.surface_velocity);
        self.bounce_threshold = layer.bounce_threshold.unwrap_or(self.bounce_threshold);
    }

    pub(crate) fn lay_surface(&mut self, surface: &LibrarySurface) {
        self.lay(surface.layer());
        self.surface = Some(surface.clone());
    }

    /// Whether it has anything that an engine's two coefficients cannot say.
    pub(crate) fn needs_hook(&self) -> bool {
        let has_pairs = self
            .surface
            .as_ref()
            .is_some_and(|surface| surface.pairs().next().is_some());
        has_pairs
            || self.static_friction > self.material.friction
            || self.surface_velocity != Vec3::ZERO
            || self.bounce_threshold > 0.0
    }

    pub(crate) fn may_resist_rolling(&self) -> bool {
        self.rolling_resistance > 0.0
            || self
                .surface
                .iter()
                .flat_map(LibrarySurface::pairs)
                .any(|pair| pair.rolling_resistance.is_some())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn static_friction_goes_with_its_material_and_is_never_under_the_sliding_one() {
        let mut properties = SurfaceProperties::plain(PhysicsMaterial::DEFAULT);
        let mut lay = |material, static_friction| {
            properties.lay(&Layer {
                material,
                static_friction,
                ..default()
            });
            properties.static_friction
        };
        let slick = PhysicsMaterial::new(0.1, 0.0).ok();
        assert_eq!(
            [
                lay(None, Some(0.9)),
                lay(None, None),
                lay(slick, None),
                lay(None, Some(0.05))
            ],
            [0.9, 0.9, 0.1, 0.1]
        );
    }
}
