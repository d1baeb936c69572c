// Reads a lattice as `lattice.rs` does. A sampler's weights have 8 bits, too few to agree with the CPU.
#define_import_path bevy_sluice::lattice

fn lattice_at(lattice: texture_2d<f32>, corner: vec2<u32>) -> vec4<f32> {
    return textureLoad(lattice, min(corner, textureDimensions(lattice) - 1u), 0);
}

fn lattice_clamp(lattice: texture_2d<f32>, cells: vec2<f32>) -> vec2<f32> {
    return clamp(cells, vec2(0.0), vec2<f32>(textureDimensions(lattice) - 1u));
}

struct Cell {
    // The first row and then the second, each from low X to high.
    corners: array<vec4<f32>, 4>,
    share: vec2<f32>,
}

fn lattice_cell(lattice: texture_2d<f32>, cells: vec2<f32>) -> Cell {
    let place = lattice_clamp(lattice, cells);
    let first = vec2<u32>(place);
    let corners = array(
        lattice_at(lattice, first),
        lattice_at(lattice, first + vec2(1u, 0u)),
        lattice_at(lattice, first + vec2(0u, 1u)),
        lattice_at(lattice, first + vec2(1u, 1u)),
    );
    return Cell(corners, fract(place));
}

fn blend(cell: Cell) -> vec4<f32> {
    let near = mix(cell.corners[0], cell.corners[1], cell.share.x);
    let far = mix(cell.corners[2], cell.corners[3], cell.share.x);
    return mix(near, far, cell.share.y);
}
