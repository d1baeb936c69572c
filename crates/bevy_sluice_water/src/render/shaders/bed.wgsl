// The depth to the terrain, as `bed.rs` gives it.
#define_import_path bevy_sluice::bed

#import bevy_sluice::lattice::{blend, lattice_cell, lattice_clamp}

struct Bed {
    eye_from_corner: vec2<f32>,
    spacing: f32,
    tide: f32,
    drop_off: f32,
}

@group(1) @binding(1) var<uniform> bed: Bed;
@group(1) @binding(2) var bed_lattice: texture_2d<f32>;

struct Shore {
    depth: f32,
    phase: f32,
    shoreward: vec2<f32>,
}

fn shore_at(rest: vec2<f32>) -> Shore {
    let cells = (bed.eye_from_corner + rest) / bed.spacing;
    let value = blend(lattice_cell(bed_lattice, cells));
    let beyond = distance(cells, lattice_clamp(bed_lattice, cells)) * bed.spacing;
    return Shore(value.x + bed.tide + beyond * bed.drop_off, value.y, value.zw);
}
