// Flowing water, from the texels that `sheet.rs` packs and the table that `pages.rs` keeps.
#define_import_path bevy_sluice::stream

#import bevy_sluice::atlas::atlas

const TILE_CELLS: u32 = 32u;
const MOST_SPEED: f32 = 32.0;
const MOST_SLOPE: f32 = 2.0;
const MOST_DEPTH: f32 = 128.0;

// The level of a tile that has no page, in metres over the datum.
const NOWHERE: f32 = -2000.0;

// Places in cells are counted from the centre of the first.
struct Field {
    // A 2x2 matrix, column by column.
    cells_from_world: vec4<f32>,
    eye_cells: vec2<f32>,
    last_cell: vec2<f32>,
    // The corner of its table in the atlas.
    table: vec2<u32>,
    // The height from the eye that its levels are measured from.
    datum: f32,
    cell: f32,
    // The height from the eye of the sea that it runs into. With none it is far down.
    sea: f32,
}

// The water at one place, in the world's directions.
struct Stream {
    velocity: vec2<f32>,
    slope: vec2<f32>,
    level: f32,
    depth: f32,
    foam: f32,
    damp: f32,
    // It falls from 1 to 0 where the water ends.
    cover: f32,
    // It rises from 0 to 1 where the surface is a step.
    sheer: f32,
}

fn depth_in(texel: vec4<u32>) -> f32 {
    let root = unpack2x16snorm(texel.z).y;
    return MOST_DEPTH * root * abs(root);
}

fn stream_at(field: Field, rest: vec2<f32>) -> Stream {
    let to_cells = mat2x2(field.cells_from_world.xy, field.cells_from_world.zw);
    let place = clamp(field.eye_cells + to_cells * rest, vec2(0.0), field.last_cell);
    let tile = vec2<u32>(place) / TILE_CELLS;
    // It holds the page's corner, and the cells between its texels.
    let page = textureLoad(atlas, field.table + tile, 0);
    let within = (place - vec2<f32>(tile * TILE_CELLS)) / f32(max(page.z, 1u));
    let first = page.xy + vec2<u32>(within);
    let share = fract(within);
    let weights = vec4(1.0 - share.x, share.x, 1.0 - share.x, share.x) * vec4(vec2(1.0 - share.y), vec2(share.y));
    let texels = array(textureLoad(atlas, first, 0), textureLoad(atlas, first + vec2(1u, 0u), 0), textureLoad(atlas, first + vec2(0u, 1u), 0), textureLoad(atlas, first + 1u, 0));
    let motion = mat4x4(motion_in(texels[0]), motion_in(texels[1]), motion_in(texels[2]), motion_in(texels[3])) * weights;
    let state = mat4x4(state_in(texels[0]), state_in(texels[1]), state_in(texels[2]), state_in(texels[3])) * weights;
    let wet = dot(vec4<f32>(vec4(texels[0].x, texels[1].x, texels[2].x, texels[3].x) & vec4(1u)), weights);
    if page.z == 0u {
        return Stream(vec2(0.0), vec2(0.0), field.datum + NOWHERE, 0.0, 0.0, 0.0, 0.0, 0.0);
    }
    let cover = smoothstep(0.0, 0.08, wet) * smoothstep(0.0, 0.012, state.y);
    let levels = bitcast<vec4<f32>>(vec4(texels[0].x, texels[1].x, texels[2].x, texels[3].x));
    let rise = vec2(mix(levels.y - levels.x, levels.w - levels.z, share.y), mix(levels.z - levels.x, levels.w - levels.y, share.x));
    let sheer = smoothstep(0.7, 2.0, length(rise) / field.cell);
    return Stream(motion.xy * to_cells * field.cell, motion.zw * to_cells * field.cell, field.datum + state.x, state.y, state.z, state.w, cover, sheer);
}

// The velocity and the slope, along the cells.
fn motion_in(texel: vec4<u32>) -> vec4<f32> {
    let root = unpack4x8snorm(texel.z).xy;
    return vec4(MOST_SPEED * unpack2x16snorm(texel.y), MOST_SLOPE * root * abs(root));
}

// The level, the depth, the foam and the damp. The lowest bit of the level says whether the cell is wet.
fn state_in(texel: vec4<u32>) -> vec4<f32> {
    return vec4(bitcast<f32>(texel.x), depth_in(texel), unpack4x8unorm(texel.w).xy);
}

// One vertex of a patch from the eye, and the depth there. `lattice` is the patch's first cell and its stride, and
// `first` is its first texel.
fn patch_vertex(field: Field, lattice: vec3<f32>, first: vec2<f32>, vertex: vec2<f32>) -> vec4<f32> {
    let to_cells = mat2x2(field.cells_from_world.xy, field.cells_from_world.zw);
    // A mirrored body's triangles would face down.
    let own = select(vertex, vertex.yx, determinant(to_cells) < 0.0);
    let texel = textureLoad(atlas, vec2<u32>(first + own), 0);
    let cells = lattice.xy + own * lattice.z + unpack4x8snorm(texel.w).zw - field.eye_cells;
    let rest = cells * to_cells * (field.cell * field.cell);
    return vec4(rest.x, field.datum + bitcast<f32>(texel.x), rest.y, depth_in(texel));
}
