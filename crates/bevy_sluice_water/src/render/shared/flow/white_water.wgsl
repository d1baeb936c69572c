// The foam of flowing water: a veil and threads where it is thin, and boiling heaps where it is thick.
#define_import_path bevy_sluice::white_water

#import bevy_sluice::body::{carried_by, footprint, Point, Spot}
#import bevy_sluice::noise::{detail_lost, gaussian, noise, turned_noise}

// Two patterns with a deviation of 1, and the threads. All are drawn out by `smear`.
fn froth_at(rest: vec2<f32>, smear: vec2<f32>, blur: f32) -> vec3<f32> {
    let broad = gaussian(noise(rest, 9.7, vec2(0.0), blur));
    let bent = rest + 0.09 * broad;
    let middle = turned_noise(bent + smear, 3.1, vec2(0.0), blur) + turned_noise(bent - smear, 3.1, vec2(0.0), blur);
    let clots = gaussian(0.5 * middle);
    let fine = noise(bent + 0.025 * clots + 0.3 * smear, 1.1, vec2(0.0), blur) + noise(bent + 0.025 * clots - 0.3 * smear, 1.1, vec2(0.0), blur);
    let bubbles = gaussian(turned_noise(rest, 0.37, vec2(0.0), blur));
    return vec3(0.45 * broad + 0.75 * clots + 0.55 * gaussian(0.5 * fine) + 0.3 * bubbles, 0.3 * middle.a + 0.2 * fine.a);
}

// The share of the pixel that it hides, and how bright it is there.
fn white_water(point: Point, spot: Spot, amount: f32) -> vec2<f32> {
    // Down a step the pattern would be drawn out into bars.
    let blur = footprint(point) + 0.12 * spot.stream.sheer;
    let carried = carried_by(spot.flow, gaussian(noise(point.rest, 37.0, vec2(0.0), 0.5)).x * 0.3);
    let smear = 0.035 * spot.flow / (1.0 + 0.25 * length(spot.flow));
    let mixed = mix(froth_at(point.rest + carried.second, smear, blur), froth_at(point.rest + carried.first, smear, blur), carried.share);
    // Two unrelated patterns partly cancel, and this gives back what they lose.
    let pattern = mixed.xy / length(vec2(carried.share, 1.0 - carried.share));
    let soft = 0.05 * detail_lost(3.1, blur);
    // Even the thickest has dark boils in it.
    let heaped = smoothstep(0.45 - soft, 0.85 + soft, amount * (1.0 - 0.22 * amount) + 0.23 * pattern.x) * smoothstep(0.03, 0.25, amount);
    let veil = amount * (1.0 - 0.4 * amount) * (0.2 + 2.0 * mixed.z * mixed.z) * exp(0.6 * pattern.x);
    let cover = 1.0 - (1.0 - 0.96 * heaped) * exp(-veil);
    return vec2(cover, clamp(0.72 + 0.1 * amount + 0.1 * pattern.x + 0.17 * pattern.y * heaped, 0.4, 1.15));
}
