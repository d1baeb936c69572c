// Where the waves carry a place of rest.
#define_import_path bevy_sluice::displacement

#import bevy_sluice::bed::{shore_at, Shore}
#import bevy_sluice::body::{body, Spot}
#import bevy_sluice::breakers::{breaker, Breaker, RUN_UP}
#import bevy_sluice::features::{has, is_on, SIMULATED, SURF}
#import bevy_sluice::waves::{wave_gain, wave_sum}

// How far over the sand the mesh is laid, to clear what the bed map misses of it.
const SAND_CLEARANCE: f32 = 0.12;

// The height over the mean level that the largest breakers reach.
fn wet_line(wave: Breaker) -> f32 {
    return 1.4 * RUN_UP * wave.arriving;
}

// The bed, with what zones and mouths do to its waves.
fn felt_shore(rest: vec2<f32>, spot: Spot) -> Shore {
    if has(SIMULATED) {
        return Shore(spot.stream.depth, 0.0, vec2(0.0), spot.water.scale, spot.stream.depth);
    }
    var shore = shore_at(rest);
    shore.exposure *= spot.water.scale;
    return shore;
}

// The offset from the place of rest, without the waves that points this far apart would miss. `w` is how much higher
// the mesh must lie to reach the wet sand.
fn displacement(rest: vec2<f32>, spot: Spot, spacing: f32) -> vec4<f32> {
    let shore = felt_shore(rest, spot);
    let wave = breaker(rest, shore);
    var offset = wave_sum(rest, wave_gain(shore), vec2(spacing, 0.0), vec2(0.0, spacing)).offset;
    offset.y += wave.rise * (1.0 - smoothstep(3.0, 7.0, spacing));
    var lift = 0.0;
    if is_on(SURF) {
        let is_beach = smoothstep(0.0, 0.1, wave.arriving) * (1.0 - smoothstep(0.05, 0.3, shore.depth));
        lift = is_beach * max(min(-shore.depth, wet_line(wave)) + SAND_CLEARANCE - offset.y, 0.0);
    }
    return vec4(offset, lift);
}

// Beyond the refined mesh, bands go as this spacing outgrows them.
fn far_spacing(rest: vec2<f32>) -> f32 {
    return max(length(vec3(rest, body.level)) - 45.0, 0.0) / (28.0 * body.mesh_detail);
}

// The offset of a vertex, and in `w` the part of its height that is no wave.
fn mesh_offset(rest: vec2<f32>, spot: Spot) -> vec4<f32> {
    let moved = displacement(rest, spot, far_spacing(rest));
    return moved + vec4(0.0, moved.w, 0.0, 0.0);
}
