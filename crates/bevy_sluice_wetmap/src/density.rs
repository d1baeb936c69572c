//! A canvas's density, as a level editor writes it.

use bevy::prelude::*;

use crate::WetCanvas;

/// Gives this entity a [`WetCanvas`] of this many texels a metre. It is [`WetCanvas::from_density`] for a level editor.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Default, Clone)]
#[require(WetCanvas)]
#[type_path = "bevy_sluice_wetmap"]
pub struct CanvasDensity(pub f32);

/// 128, as a canvas has by default.
impl Default for CanvasDensity {
    fn default() -> Self {
        Self(crate::canvas::DEFAULT_TEXELS_PER_KILOMETRE as f32 / 1000.0)
    }
}

pub(crate) fn follow(
    mut canvases: Query<(&CanvasDensity, &mut WetCanvas), Changed<CanvasDensity>>,
) {
    for (density, mut canvas) in &mut canvases {
        let mut wanted = WetCanvas::from_density(density.0);
        canvas.resolution = wanted.resolution;
        canvas.link.warnings.append(&mut wanted.link.warnings);
    }
}
