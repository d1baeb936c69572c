// The texture that `atlas.rs` fills.
#define_import_path bevy_sluice::atlas

#import bevy_sluice::lattice::Cell

@group(1) @binding(2) var atlas: texture_2d<u32>;

// A cell of the lattice that starts at `corner` of the atlas. It is held at the border beyond it.
fn atlas_cell(corner: vec2<u32>, size: vec2<u32>, cells: vec2<f32>) -> Cell {
    let last = max(size, vec2(1u)) - 1u;
    let place = clamp(cells, vec2(0.0), vec2<f32>(last));
    let first = corner + vec2<u32>(place);
    let next = min(first + 1u, corner + last);
    let corners = array(
        bitcast<vec4<f32>>(textureLoad(atlas, first, 0)),
        bitcast<vec4<f32>>(textureLoad(atlas, vec2(next.x, first.y), 0)),
        bitcast<vec4<f32>>(textureLoad(atlas, vec2(first.x, next.y), 0)),
        bitcast<vec4<f32>>(textureLoad(atlas, next, 0)),
    );
    return Cell(corners, fract(place));
}
