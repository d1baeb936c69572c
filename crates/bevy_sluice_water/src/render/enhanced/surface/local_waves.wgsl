// The surface at one place, which is the same from the air and from under water.
#define_import_path bevy_sluice::local_waves

#import bevy_sluice::bed::{shore_at, Shore}
#import bevy_sluice::body::{body, Point, Spot}
#import bevy_sluice::breakers::{breaker, Breaker, RUN_UP}
#import bevy_sluice::features::{is_on, SURF, SWIMMERS, WAKES, WHITECAPS}
#import bevy_sluice::foam::{surf_foam, whitecaps}
#import bevy_sluice::ripples::{gust_at, ripples, Ripples}
#import bevy_sluice::wakes::{wakes, WakeSample}
#import bevy_sluice::waves::{wave_sum, WaveSum}

// How far over the sand the mesh is laid, to clear what the bed map misses of it.
const SAND_CLEARANCE: f32 = 0.12;

// The height over the mean level that the largest breakers reach.
fn wet_line(wave: Breaker) -> f32 {
    return 1.4 * RUN_UP * wave.arriving;
}

// The offset from the place of rest, and in `w` the part of its height that is no wave.
fn mesh_offset(rest: vec2<f32>) -> vec4<f32> {
    // Beyond the refined mesh, bands go as the spacing outgrows them.
    let spacing = max(length(vec3(rest, body.level)) / 28.0 - 1.6, 0.0);
    let shore = shore_at(rest);
    let wave = breaker(rest, shore);
    var offset = wave_sum(rest, shore.depth, vec2(spacing, 0.0), vec2(0.0, spacing)).offset;
    offset.y += wave.rise * (1.0 - smoothstep(3.0, 7.0, spacing));
    var lift = 0.0;
    if is_on(SURF) {
        let is_beach = smoothstep(0.0, 0.1, wave.arriving) * (1.0 - smoothstep(0.05, 0.3, shore.depth));
        lift = is_beach * max(min(-shore.depth, wet_line(wave)) + SAND_CLEARANCE - offset.y, 0.0);
    }
    return vec4(offset.x, offset.y + lift, offset.z, lift);
}

// Every kind of wave at one pixel.
struct LocalWaves {
    shore: Shore,
    surf: Breaker,
    open_sea: WaveSum,
    gust: vec2<f32>,
    fine: Ripples,
    wake: WakeSample,
}

fn waves_at(point: Point, spot: Spot) -> LocalWaves {
    var here: LocalWaves;
    here.shore = shore_at(point.rest);
    here.surf = breaker(point.rest, here.shore);
    here.open_sea = wave_sum(point.rest, here.shore.depth, point.per_column, point.per_row);
    here.gust = gust_at(point);
    here.fine = ripples(point, spot, here.gust);
    if is_on(SWIMMERS | WAKES) {
        here.wake = wakes(point);
    }
    return here;
}

// How much foam the waves have made, from 0 to 1. `column` is the depth of the water under the pixel.
fn foam_amount(point: Point, here: LocalWaves, column: f32) -> f32 {
    var amount = here.wake.foam;
    if is_on(SURF) {
        amount = max(amount, surf_foam(point, here.surf, here.shore, column));
    }
    if is_on(WHITECAPS) {
        amount = max(amount, whitecaps(point, here.shore.depth, here.gust));
    }
    return amount;
}
