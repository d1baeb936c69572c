//! The light that falls on water, and how much of it a surface reflects.

use bevy::{prelude::*, shader::load_shader_library};

pub(super) fn build(app: &mut App) {
    load_shader_library!(app, "lighting.wgsl");
    load_shader_library!(app, "optics.wgsl");
    load_shader_library!(app, "sky.wgsl");
}
