//! The wave table in the layout of `waves.wgsl`, with its phases reduced at the eye.

use bevy::{math::DVec2, prelude::*, render::render_resource::ShaderType};

use crate::model::{MOST_DISPLACING, WaveTable};

#[derive(ShaderType, Clone)]
pub(crate) struct WaveUniform {
    bands: [Vec4; MOST_DISPLACING],
    sways: [Vec4; 3],
    heading: Vec2,
    displacing: u32,
    choppiness: f32,
    lift: f32,
    damping_depth: f32,
    surf_height: f32,
    surf_phase: f32,
    surf_wavenumber: f32,
}

impl WaveUniform {
    /// The same with no waves, as Classic draws it.
    pub fn flattened(self) -> Self {
        Self {
            displacing: 0,
            lift: 0.0,
            surf_height: 0.0,
            ..self
        }
    }

    pub fn new(table: &WaveTable, eye: DVec2, seconds: f64) -> Self {
        let mut bands = [Vec4::ZERO; MOST_DISPLACING];
        for (slot, band) in bands.iter_mut().zip(&table.bands[..table.displacing]) {
            *slot = (
                band.wave_vector,
                band.amplitude,
                band.phase_at(eye, seconds),
            )
                .into();
        }
        let surf = table.surf.near(eye, seconds);
        Self {
            bands,
            sways: surf.sways.map(|sway| sway.extend(0.0)),
            heading: table.surf.heading,
            displacing: table.displacing as u32,
            choppiness: table.choppiness,
            lift: table.lift,
            damping_depth: table.damping_depth(),
            surf_height: table.surf.height,
            surf_phase: surf.phase,
            surf_wavenumber: table.surf.deep_wavenumber(),
        }
    }
}
