//! Flowing water as every tier draws it.
//!
//! On the tick, `marks` keeps the foam and the damp ground. Each frame, `pages` turns the tiles that have changed and
//! are in view into a `sheet` of texels and a list of `falls`, and puts those on the GPU.

mod falls;
mod marks;
mod pages;
mod sheet;

use bevy::{prelude::*, shader::load_shader_library};

pub(crate) use marks::{FlowMarks, Marks};
pub(super) use {
    falls::{FALL_VERTICES, Fall},
    pages::{FieldUniform, Pages},
};

pub(super) fn build(app: &mut App) {
    load_shader_library!(app, "stream.wgsl");
    load_shader_library!(app, "white_water.wgsl");
    marks::add_systems(app);
}
