// Plates of crust that drift on a glowing melt.
#define_import_path bevy_sluice::lava

#import bevy_sluice::bindings::extras
#import bevy_sluice::body::{body, carried_by, footprint, Point, Spot}
#import bevy_sluice::camera::{add_light, fogged, ray_to}
#import bevy_sluice::features::{has, FLOWING, SIMULATED}
#import bevy_sluice::lighting::light_surface
#import bevy_sluice::noise::{cycles, gaussian, noise, turned_noise}
#import bevy_sluice::scene::scene_at
#import bevy_sluice::sky::skylight

// The share of the glow that fog does not dim.
const FOG_RESISTANCE: f32 = 0.55;

// How hot it is from 0 to 1, and the crust's slope.
fn crust(rest: vec2<f32>, blur: f32) -> vec3<f32> {
    let moved = rest - body.drifted;
    let churn = gaussian(turned_noise(rest, 61.0, vec2(0.05, -0.03), blur));
    let grain = gaussian(noise(moved, 4.3, vec2(0.0), blur));
    let warped = moved + 0.45 * churn + 0.035 * grain;
    let rifts = noise(warped, 29.0, vec2(0.0), blur).a;
    let cracks = turned_noise(warped, 9.1, vec2(0.0), blur);
    let openness = smoothstep(-0.6, 2.2, churn.x + 0.25 * sin(6.2831853 * cycles(vec2(0.11)).x + 2.0 * churn.y));
    let melt = 0.4 * openness * openness * (0.4 + 1.2 * (1.0 - cracks.b));
    let heat = rifts * mix(0.5, 0.85, openness) + cracks.a * mix(0.2, 0.42, openness) * (0.7 + 0.5 * rifts) + melt;
    return vec3(heat * (1.0 + 0.09 * grain.x), 0.16 * grain + 0.12 * gaussian(cracks));
}

fn lava_colour(point: Point, spot: Spot) -> vec4<f32> {
    let blur = footprint(point);
    var state: vec3<f32>;
    if has(FLOWING) {
        let carried = carried_by(spot.flow, gaussian(noise(point.rest, 97.0, vec2(0.0), 1.0)).x * 0.2);
        state = mix(crust(point.rest + carried.second, blur), crust(point.rest + carried.first, blur), carried.share);
    } else {
        state = crust(point.rest, blur);
    }
    // The crust tears where it drags along the bank.
    let bank = scene_at(point.pixel);
    let column = max(point.from_eye.y - bank.from_eye.y, 0.0);
    let heat = saturate(state.x + 0.4 * exp(-column * 7.0) * (0.6 + state.x));

    let normal = normalize(vec3(state.y - spot.stream.slope.x, 1.0, state.z - spot.stream.slope.y));
    let lighting = light_surface(point, normal, -ray_to(point.from_eye), 0.3);
    let rock = vec3(0.022, 0.02, 0.02) * (0.25 * lighting.on_slope + skylight()) * (1.0 - heat);
    // Hotter rock is far brighter, and its colour climbs from red toward yellow.
    let hue = pow(max(body.colour, vec3(1e-6)), vec3(mix(2.0, 0.62, heat * (2.0 - heat))));
    let glow = hue * min(extras.lava_peak, 4.0 * heat * heat * heat * mix(1.0, extras.lava_peak / 4.0, heat) + 0.002);
    let colour = fogged(rock + glow * (1.0 - FOG_RESISTANCE), point.from_eye) + glow * FOG_RESISTANCE;
    let cover = smoothstep(0.0, 0.03, column) * select(1.0, spot.stream.cover, has(SIMULATED));
    return vec4(add_light(bank.colour * (1.0 - cover), colour * cover), 1.0);
}
