// Old foam, which a gale draws out into threads along the wind.
#define_import_path bevy_sluice::streaks

#import bevy_sluice::bindings::extras
#import bevy_sluice::noise::{detail_lost, gaussian, look_up}

// Noise that is drawn out along the wind, in the frame of one shift of bands. `stretch` is a power of two up to 16.
fn streaky(rest: vec2<f32>, shift: u32, size: f32, stretch: f32, blur: f32) -> vec4<f32> {
    let frame = extras.whitecaps.frames[shift];
    let place = vec2(dot(frame.xy, rest), frame.x * rest.y - frame.y * rest.x) + frame.zw;
    let value = look_up(place / vec2(stretch, 1.0), size, vec2(0.4 / stretch, 0.0), blur);
    return mix(vec4(0.5, 0.5, 0.5, 0.2), value, extras.whitecaps.frame_strengths[shift]);
}

// The share of a pixel that so much old foam hides. `bent` is its place, and `grain` the finest lace there, from 0 to 1.
//
// Each layer is a net whose threads thicken with the amount. A threshold on a sum of layers would leave only flakes.
fn threads(bent: vec2<f32>, amount: f32, grain: f32, blur: f32) -> f32 {
    let long = streaky(bent, 2u, 23.0, 8.0, blur);
    let short = streaky(bent + 0.1 * gaussian(long), 0u, 7.9, 4.0, blur);
    let gathered = amount * (0.5 + 1.5 * long.a + 0.6 * (1.0 - long.b)) * exp(0.25 * gaussian(long).x - 0.2);
    let thickness = 0.85 * tanh(1.15 * gathered) - 0.36 * short.b - 0.64 * grain;
    let soft = 0.05 * min(detail_lost(3.7, blur), 6.0);
    let net = 0.24 * smoothstep(-0.12 - soft, 0.08 + soft, thickness) + 0.6 * smoothstep(-soft, 0.65 + soft, thickness);
    return net * smoothstep(0.0, 0.35, gathered) + 0.05 * min(gathered, 1.0);
}
