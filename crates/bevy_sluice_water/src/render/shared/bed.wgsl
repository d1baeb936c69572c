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

// What the tide, and the drop-off beyond the map's border, add to a mapped depth.
fn depth_over_map(cells: vec2<f32>) -> f32 {
    return bed.tide + distance(cells, lattice_clamp(bed_lattice, cells)) * bed.spacing * bed.drop_off;
}

fn shore_at(rest: vec2<f32>) -> Shore {
    let cells = (bed.eye_from_corner + rest) / bed.spacing;
    let value = blend(lattice_cell(bed_lattice, cells));
    return Shore(value.x + depth_over_map(cells), value.y, value.zw);
}

// The lattice turns a wall into a slope that is dry before its foot. This keeps the water deep up to it.
fn depth_to_the_wall(rest: vec2<f32>) -> f32 {
    let cells = (bed.eye_from_corner + rest) / bed.spacing;
    let cell = lattice_cell(bed_lattice, cells);
    let deepest = max(max(cell.corners[0].x, cell.corners[1].x), max(cell.corners[2].x, cell.corners[3].x));
    let depth = blend(cell).x;
    return mix(depth, deepest, smoothstep(0.3, 0.6, (deepest - depth) / bed.spacing)) + depth_over_map(cells);
}
