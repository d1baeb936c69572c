// The depth to the terrain, as `model/bed` gives it.
#define_import_path bevy_sluice::bed

#import bevy_sluice::atlas::{atlas, atlas_cell}
#import bevy_sluice::features::{has, SHELTER}
#import bevy_sluice::lattice::{blend, Cell}

// The layers of a bed.
const TILES: u32 = 0u;
const REGIONS: u32 = 1u;
const LEES: u32 = 2u;

const TILE: f32 = 32.0;
const REGION: f32 = 512.0;
const LEAST_EXPOSURE: f32 = 0.03;
const FELT_DEPTH: f32 = 6.0;

struct Version {
    // The corner of its hash table in the atlas, and its side.
    table: vec3<u32>,
    tide: f32,
}

struct Bed {
    felt: Version,
    fading: Version,
    eye_region: vec2<i32>,
    eye_within: vec2<f32>,
    heading: vec2<f32>,
    open_depth: f32,
    // How far the felt version has come in.
    share: f32,
}

@group(1) @binding(1) var<uniform> bed: Bed;

struct Shore {
    depth: f32,
    phase: f32,
    shoreward: vec2<f32>,
    exposure: f32,
    // The lattice turns a wall into a slope that is dry before its foot. This depth holds up to it.
    depth_to_the_wall: f32,
}

struct Found {
    cell: Cell,
    // It is 0 if there is no lattice here.
    spacing: f32,
}

// The cell at a place in the first of these layers that has one.
fn find(table: vec3<u32>, rest: vec2<f32>, first_layer: u32, last_layer: u32) -> Found {
    let place = bed.eye_within + rest;
    var layer = first_layer;
    // The table's side is a power of two. WebGL2 cannot count its zeros, so this reads its exponent.
    let row_bits = (bitcast<u32>(f32(max(table.z, 1u))) >> 23u) - 127u;
    var tries = 0u;
    var entry: vec4<u32>;
    var within: vec2<f32>;
    loop {
        let side = select(REGION, TILE, layer == TILES);
        let squares = floor(place / side);
        within = place - squares * side;
        let square = bitcast<vec2<u32>>(bed.eye_region * i32(REGION / side) + vec2<i32>(squares));
        let key = vec2(square.x, (square.y << 2u) | layer);
        let slot = (((key.x * 0x9e3779b1u) ^ (key.y * 0x85ebca77u)) >> 10u) + tries;
        entry = textureLoad(atlas, table.xy + (vec2(slot, slot >> row_bits) & vec2(max(table.z, 1u) - 1u)), 0);
        entry.w = select(entry.w, 0u, table.z == 0u);
        let is_free = entry.w == 0u;
        if select(all(entry.xy == key), layer == last_layer, is_free) {
            break;
        }
        layer += u32(is_free);
        tries = select(tries + 1u, 0u, is_free);
    }
    let spacing = 0.5 * f32(entry.w >> 24u);
    let size = vec2(entry.w, entry.w >> 7u) & vec2(127u);
    let first = 2.0 * vec2<f32>(vec2(entry.w >> 14u, entry.w >> 19u) & vec2(31u));
    return Found(atlas_cell(vec2(entry.z & 0xffffu, entry.z >> 16u), size, (within - first) / max(spacing, 0.5)), spacing);
}

fn shore_in(version: Version, rest: vec2<f32>) -> Shore {
    var shore = Shore(bed.open_depth, 0.0, vec2(0.0), 1.0, bed.open_depth);
    let ground = find(version.table, rest, TILES, REGIONS);
    if ground.spacing > 0.0 {
        let corners = ground.cell.corners;
        let value = blend(ground.cell);
        let deepest = max(max(corners[0].x, corners[1].x), max(corners[2].x, corners[3].x));
        let to_the_wall = mix(value.x, deepest, smoothstep(0.3, 0.6, (deepest - value.x) / ground.spacing));
        shore = Shore(value.x + version.tide, value.y, value.zw, 1.0, to_the_wall + version.tide);
    }
    if has(SHELTER) {
        let lee = find(version.table, rest, LEES, LEES);
        if lee.spacing > 0.0 {
            let blocked = blend(lee.cell);
            shore.exposure = 1.0 - (1.0 - LEAST_EXPOSURE) * saturate(blocked.x - dot(blocked.yz, bed.heading));
        }
    }
    return shore;
}

fn blend_depths(old: f32, next: f32) -> f32 {
    let weights = vec2(1.0 - bed.share, bed.share) / (abs(vec2(old, next)) + FELT_DEPTH);
    return dot(weights, vec2(old, next)) / (weights.x + weights.y);
}

fn phasor(shore: Shore) -> vec2<f32> {
    return vec2(cos(shore.phase), sin(shore.phase)) * length(shore.shoreward);
}

fn blend_shores(old: Shore, next: Shore) -> Shore {
    let sum = mix(phasor(old), phasor(next), bed.share);
    let way = mix(old.shoreward, next.shoreward, bed.share);
    return Shore(
        blend_depths(old.depth, next.depth),
        atan2(sum.y, select(sum.x, 1e-12, sum.x == 0.0)),
        way * (length(sum) / max(length(way), 1e-12)),
        mix(old.exposure, next.exposure, bed.share),
        blend_depths(old.depth_to_the_wall, next.depth_to_the_wall),
    );
}

fn shore_at(rest: vec2<f32>) -> Shore {
    // As a loop, so that a software driver pays for the second version only while there is one.
    var version = bed.felt;
    var felt: Shore;
    var last: Shore;
    var is_second = false;
    loop {
        last = shore_in(version, rest);
        if is_second || bed.share >= 1.0 {
            break;
        }
        felt = last;
        version = bed.fading;
        is_second = true;
    }
    if is_second {
        return blend_shores(last, felt);
    }
    return last;
}
