// The foam behind breakers and in fast water, and its lace.
//
// Fold foam with breakers
// is an idea from WarcraftXL (https://github.com/WarcraftXL), by iThorgrim, by way of benilla
// (https://github.com/samwhosung/benilla).
#define_import_path bevy_sluice::foam

#import bevy_sluice::bed::Shore
#import bevy_sluice::body::{body, carried_by, footprint, Point, Spot}
#import bevy_sluice::breakers::Breaker
#import bevy_sluice::features::{has, FLOWING}
#import bevy_sluice::noise::{detail_lost, gaussian, noise, turned_noise}

const LACE_SIZE: f32 = 7.3;

// `column` is the depth to whatever is drawn behind. Only the depth to the terrain opens the gate.
fn surf_foam(point: Point, wave: Breaker, shore: Shore, column: f32) -> f32 {
    if wave.arriving <= 0.0 {
        return 0.0;
    }
    let ragged = gaussian(turned_noise(point.rest, 19.0, vec2(0.07, 0.1), footprint(point)));
    let frayed = gaussian(noise(point.rest, 4.7, vec2(0.2, -0.15), footprint(point)));
    let has_broken = smoothstep(0.8, 1.1, wave.excess * (1.0 + 0.13 * ragged.x));
    // The roller lies on the face of the wave, just ahead of the crest, and its foam thins behind it.
    let since = fract(wave.age + 0.06 + 0.014 * ragged.y + 0.006 * frayed.x);
    let roller = smoothstep(0.0, 0.025, since) * (0.55 * exp(-since * 9.0) + 0.62 * exp(-since * 2.2) * (1.0 - since));
    let lingering = 0.13 * (1.0 + 0.4 * ragged.y);
    let spent = mix(0.55, 1.0, smoothstep(0.0, 0.35 * wave.arriving, shore.depth));
    // The edge of the film, which goes before it is thinner than a pixel.
    let edge = (1.0 - smoothstep(0.006, 0.04, column)) * (1.0 - smoothstep(0.1, 0.3, shore.depth)) * (1.0 - smoothstep(0.1, 0.4, footprint(point)));
    let lip = edge * mix(0.7, 0.25, smoothstep(0.05, 0.4, since));
    let frays_out = smoothstep(0.0, 0.009 + 0.1 * footprint(point), column - 0.003 * max(frayed.x + ragged.y + 1.0, 0.0));
    return saturate(max(has_broken * (roller * spent * (1.0 + 0.2 * ragged.x + 0.08 * frayed.y) + lingering), lip)) * smoothstep(0.0, 0.15, wave.arriving) * frays_out;
}

// Fast water carries flecks, and more where it runs shallow.
fn current_foam(spot: Spot, column: f32) -> f32 {
    return smoothstep(0.3, 2.6, length(spot.flow)) * (0.2 + 0.55 * exp(-column * 4.0));
}

fn lace_at(rest: vec2<f32>, blur: f32) -> f32 {
    let coarse = noise(rest, LACE_SIZE, vec2(0.02, 0.01), blur).b;
    let fine = turned_noise(rest, 2.9, vec2(-0.02, 0.015), blur).b;
    return smoothstep(0.0, 1.0, 0.62 * coarse + 0.38 * fine);
}

struct Foam {
    // The share of the pixel that it hides.
    cover: f32,
    // Under 1 in the hollows between heaps of bubbles.
    shade: f32,
    // How much air is in the water, from 0 to 1. It has no lace.
    amount: f32,
}

// Thin foam is a lace, and thick foam a lumpy sheet.
fn foam_look(point: Point, spot: Spot, amount: f32, stirred: vec2<f32>) -> Foam {
    let blur = footprint(point);
    let rest = point.rest + stirred;
    var lace: f32;
    if has(FLOWING) {
        let carried = carried_by(spot.flow, gaussian(noise(point.rest, 37.0, vec2(0.0), 0.5)).x * 0.3);
        let faded = 1.0 - vec2(carried.share, 1.0 - carried.share);
        let laces = vec2(lace_at(rest + carried.first, blur), lace_at(rest + carried.second, blur)) + faded * faded;
        lace = min(laces.x, laces.y);
    } else {
        lace = lace_at(rest, blur);
    }
    let thickness = amount * 1.15 - lace;
    let sharp = smoothstep(-0.05, 0.5, thickness) * smoothstep(-0.25, 0.4, amount) * smoothstep(0.0, 0.06, amount);
    // Far away the lace has blurred to its mean, and the amount itself is the cover.
    let blurred = saturate(detail_lost(LACE_SIZE, blur) / 3.0 - 0.6);
    let lumps = gaussian(turned_noise(rest, 3.3, vec2(0.3, 0.2), blur)).x;
    return Foam(mix(sharp, amount * 0.9, blurred), clamp(0.72 + 0.3 * thickness + 0.09 * lumps * amount, 0.55, 1.1), amount);
}
