//! Tests that draw, and measure the pixels. Each fails if there is no GPU adapter at all.

mod atmosphere;
mod cameras;
mod classic;
mod dry_hulls;
mod foam;
mod harbour;
mod lava;
mod light;
mod material_scenes;
mod mesh;
mod optics;
mod options;
mod programs;
mod reflections;
mod scenes;
mod stage;
mod stain_scenes;
mod stains;
mod swimmers;
mod trace_circuit;
mod transparent;
mod underwater;
mod variants;
mod wakes;
mod wiring_scenes;
