//! What a character stands on.

use bevy::prelude::*;

use crate::{
    Combined, PhysicsMaterial, SurfaceHit, SurfaceProperties,
    model::{Side, Table},
};

/// How far above the ground a character still stands on it, in metres. It is what Rapier's controller allows.
pub(crate) const GROUND_SLACK: f32 = 0.05;
/// The cosine of the steepest ground, which tells it from a wall.
pub(crate) const LEAST_UPWARD: f32 = 0.1;

/// What a character stood on at the end of the last tick. Every `KinematicCharacterController` and `AvianCharacter` has one.
///
/// A character on a conveyor is carried along by itself. How grip changes its walk is the game's to decide.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_materials::*};
/// fn acceleration(footing: &Footing) -> f32 {
///     footing.grip().map_or(0.0, |grip| 9.81 * grip.static_friction)
/// }
/// ```
#[derive(Component, Clone, Debug, Default, PartialEq)]
pub struct Footing(Option<(SurfaceHit, Combined)>);

impl Footing {
    /// A character with no collider of its own has the default material.
    pub(crate) fn on(
        table: &Table,
        own: Option<Side>,
        below: Side,
        point: Vec3,
        normal: Vec3,
    ) -> Self {
        let ground = SurfaceHit::new(below, point, normal);
        let grip = match own {
            Some(own) => table.combine_at([own, below], point),
            None => Combined::new(
                &SurfaceProperties::plain(PhysicsMaterial::DEFAULT),
                &ground.properties,
                &table.priority,
                table.scales_on(below, None, point).into(),
            ),
        };
        Self(Some((ground, grip)))
    }

    /// The velocity at which a conveyor carries it, if it is on one.
    pub(crate) fn carried_at(&self) -> Option<Vec3> {
        let ground = self
            .ground()
            .filter(|ground| ground.world_velocity != Vec3::ZERO)?;
        Some(ground.world_velocity.reject_from_normalized(ground.normal))
    }
    /// The surface under it. `None` in the air.
    pub fn ground(&self) -> Option<&SurfaceHit> {
        self.0.as_ref().map(|(ground, _)| ground)
    }

    /// What its own material and the ground's combine to, modifiers included. `None` in the air.
    pub fn grip(&self) -> Option<&Combined> {
        self.0.as_ref().map(|(_, grip)| grip)
    }
}
