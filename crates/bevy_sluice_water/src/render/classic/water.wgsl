// The reference water. It knows the Enhanced module in three places only.

#import bevy_sluice::body::{body, spot_at}
#import bevy_sluice::camera::to_clip
#import bevy_sluice::classic::classic_colour
#import bevy_sluice::features::{has, SIMULATED}
#import bevy_sluice::raster::{is_water, point_of, Varyings}
#import bevy_sluice::stream::patch_vertex
#ifdef WATER_ENHANCED
#import bevy_sluice::enhanced
#endif

const PATCH_VERTICES: u32 = 5u;

// For flowing water, `patch_vertex` says what the first two hold.
struct Tile {
    // The corner from the eye, and the spacing.
    @location(0) lattice: vec3<f32>,
    // The distances between which it melts into the next coarser lattice.
    @location(1) morph: vec2<f32>,
    // The vertices that the body's bounds leave of it.
    @location(2) limits: vec4<f32>,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, tile: Tile) -> Varyings {
    let cells = clamp(vec2(f32(index % PATCH_VERTICES), f32(index / PATCH_VERTICES)), tile.limits.xy, tile.limits.zw);
    let reach = length(vec3(tile.lattice.xy + cells * tile.lattice.z, body.level));
    let melted = saturate((reach - tile.morph.x) / (tile.morph.y - tile.morph.x));
    var rest = tile.lattice.xy + (cells - cells % 2.0 * melted) * tile.lattice.z;
    var placed = vec4(0.0);
    if has(SIMULATED) {
        placed = patch_vertex(body.field, tile.lattice, tile.morph, cells);
        rest = placed.xz;
    }

    var spot = spot_at(rest);
    if has(SIMULATED) {
        spot.level = placed.y;
    }
    var moved = vec4(rest.x, spot.level, rest.y, 0.0);
#ifdef WATER_ENHANCED
    moved += enhanced::vertex_offset(rest, spot);
#endif
    return Varyings(to_clip(moved.xyz), moved.xyz, rest, moved.w);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4<f32> {
    let point = point_of(in);
    let spot = spot_at(point.rest);
#ifdef WATER_ENHANCED
    let colour = enhanced::fragment_colour(point, spot);
#else
    let colour = classic_colour(point, spot);
#endif
    if !is_water(point, spot) {
        discard;
    }
    return colour;
}
