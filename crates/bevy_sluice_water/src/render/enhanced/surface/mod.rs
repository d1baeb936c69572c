//! The shape of the surface, and its look from the air.

pub(super) mod ripples;
mod wave_uniform;
#[cfg(test)]
mod wgsl_tests;

use bevy::{prelude::*, shader::load_shader_library};

pub(super) use wave_uniform::WaveUniform;

pub(super) fn build(app: &mut App) {
    load_shader_library!(app, "breakers.wgsl");
    load_shader_library!(app, "caustics.wgsl");
    load_shader_library!(app, "displacement.wgsl");
    load_shader_library!(app, "local_waves.wgsl");
    load_shader_library!(app, "rain.wgsl");
    load_shader_library!(app, "ripples.wgsl");
    load_shader_library!(app, "top.wgsl");
    load_shader_library!(app, "waves.wgsl");
}
