//! The component on a mirror's camera.

use bevy::{
    prelude::*,
    render::{Extract, sync_world::RenderEntity},
};

use crate::render::shared::plan::DrawsNoWater;

/// Marks a camera that the water has spawned to draw its reflections.
///
/// Queries find these cameras only late in a frame, after `TransformSystems::Propagate`. Earlier, this marker is on an
/// entity that is no camera. A late system that expects a single camera leaves them out with `Without<WaterMirror>`:
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_water::*};
/// fn rise(mut camera: Single<&mut Transform, (With<Camera3d>, Without<WaterMirror>)>) {
///     camera.translation.y += 0.1;
/// }
/// ```
#[derive(Component, Clone, Debug)]
#[component(clone_behavior = Ignore)]
pub struct WaterMirror {
    pub(super) camera: Entity,
    pub(super) level: f32,
    pub(crate) image: Handle<Image>,
}

impl WaterMirror {
    /// The camera whose reflections it draws.
    pub fn camera(&self) -> Entity {
        self.camera
    }

    /// The world's Y of the plane that it mirrors in.
    pub fn level(&self) -> f32 {
        self.level
    }
}

pub(crate) fn extract_mirrors(
    mut commands: Commands,
    mirrors: Extract<Query<(RenderEntity, &WaterMirror)>>,
) {
    for (entity, mirror) in &mirrors {
        commands
            .entity(entity)
            .insert((mirror.clone(), DrawsNoWater));
    }
}
