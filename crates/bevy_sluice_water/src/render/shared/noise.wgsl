// Patterns fixed to the world. Places wrap at 4096 m and the clock at 1024 s, so every scale and rate is
// rounded to a whole number of repeats, and neither wrap shows.
#define_import_path bevy_sluice::noise

#import bevy_sluice::body::body

// Red and green: two smooth fields about one half. Blue: lace, even from 0 to 1. Alpha: cell edges.
@group(1) @binding(4) var noise_texture: texture_2d<f32>;
@group(1) @binding(5) var noise_sampler: sampler;

const TEXELS: f32 = 256.0;

// The standard deviation of the smooth fields.
const SPREAD: f32 = 0.16;

fn detail_lost(size: f32, blur: f32) -> f32 {
    return log2(max(blur * TEXELS / size, 1.0));
}

fn cycles(per_second: vec2<f32>) -> vec2<f32> {
    return fract(round(per_second * 1024.0) * (body.clock / 1024.0));
}

fn look_up(at: vec2<f32>, size: f32, velocity: vec2<f32>, blur: f32) -> vec4<f32> {
    let uv = at * (round(4096.0 / size) / 4096.0) - cycles(velocity / size);
    return textureSampleLevel(noise_texture, noise_sampler, uv, detail_lost(size, blur));
}

// The pattern repeats every `size` metres, holds eight features in that, and slides at `velocity`.
fn noise(rest: vec2<f32>, size: f32, velocity: vec2<f32>, blur: f32) -> vec4<f32> {
    return look_up(rest + body.noise_origin, size, velocity, blur);
}

// The same at an angle to it, by a 3-4-5 triangle, so that two layers share no axis and still wrap.
fn turned_noise(rest: vec2<f32>, size: f32, velocity: vec2<f32>, blur: f32) -> vec4<f32> {
    let at = mat2x2(3.0, 4.0, -4.0, 3.0) * (rest + body.noise_origin);
    return look_up(at, 5.0 * size, 5.0 * velocity, 5.0 * blur);
}

// Four numbers from 0 to 1 for a cell, which differ with the seed.
fn random(cell: vec2<u32>, seed: u32) -> vec4<f32> {
    var hash = (cell.x * 0x9e3779b1u) ^ (cell.y * 0x85ebca77u) ^ (seed * 0xc2b2ae3du);
    hash = (hash ^ (hash >> 16u)) * 0x7feb352du;
    hash = (hash ^ (hash >> 15u)) * 0x846ca68bu;
    return unpack4x8unorm(hash ^ (hash >> 16u));
}

// Both smooth fields, with a mean of 0 and a standard deviation of 1.
fn gaussian(value: vec4<f32>) -> vec2<f32> {
    return (value.xy - 0.5) / SPREAD;
}
