// The Classic look: tinted by depth, blended, and gently animated.
#define_import_path bevy_sluice::classic

#import bevy_pbr::mesh_view_bindings::lights
#import bevy_sluice::bed::shore_at
#import bevy_sluice::body::{body, carried_by, footprint, Point, Spot}
#import bevy_sluice::camera::{add_light, daylight_colour, fog_colour_or, fogged, ray_to}
#import bevy_sluice::features::{has, INDOOR, MOLTEN, OPACITIES, SIMULATED}
#import bevy_sluice::noise::{gaussian, noise, turned_noise}
#import bevy_sluice::white_water::white_water

const SHALLOW_ALPHA: f32 = 0.2;

// Blending cannot colour the real bed, so the shallows take the colour that a bed this pale would have.
const BED_ALBEDO: f32 = 0.4;

fn wobble(rest: vec2<f32>, blur: f32) -> vec2<f32> {
    return gaussian(noise(rest - body.drifted, 4.3, vec2(0.13, 0.05), blur))
        + gaussian(turned_noise(rest, 13.0, vec2(-0.11, 0.24), blur));
}

// Premultiplied by alpha.
fn classic_colour(point: Point, spot: Spot) -> vec4<f32> {
    let blur = footprint(point);
    var wave: vec2<f32>;
    if any(spot.flow != vec2(0.0)) {
        let carried = carried_by(spot.flow, 0.0);
        wave = mix(wobble(point.rest + carried.second, blur), wobble(point.rest + carried.first, blur), carried.share);
    } else {
        wave = wobble(point.rest, blur);
    }
    if has(MOLTEN) {
        let heat = saturate(noise(point.rest - body.drifted + 0.06 * wave, 23.0, vec2(0.0), blur).a * 1.1 + 0.06 * wave.x + 0.1);
        let glow = body.colour * (0.01 + 1.5 * heat * heat) + vec3(0.0, 0.3, 0.01) * heat * heat * heat;
        return vec4(add_light(vec3(0.0), fogged(glow, point.from_eye)), 1.0) * select(1.0, spot.stream.cover, has(SIMULATED));
    }

    // A depth is turned into a place on the ramp. An opacity byte is one already.
    var ramp = spot.opacity;
    var depth = 8.0 * ramp * ramp;
    var edge = 1.0;
    if has(SIMULATED) {
        depth = max(spot.stream.depth, 0.0);
        ramp = 1.0 - exp(-(depth + 0.1) * 1.8 * spot.water.extinction.r);
        // Where it has come down to the sea, that is drawn here too, and would show through.
        edge = smoothstep(0.0, 0.04, depth) * spot.stream.cover * smoothstep(0.03, 0.25, abs(spot.level - body.field.sea));
    } else if !has(OPACITIES) {
        depth = max(shore_at(point.rest).depth_to_the_wall, 0.0);
        ramp = 1.0 - exp(-depth * 1.8 * spot.water.extinction.r);
        edge = smoothstep(0.0, 0.06, depth);
    }

    let ray = ray_to(point.from_eye);
    let tilt = (0.028 + 0.012 * min(length(spot.stream.velocity), 4.0)) * wave - spot.stream.slope;
    let normal = normalize(vec3(tilt.x, 1.0, tilt.y));
    let mirrored = reflect(ray, normal);
    var sky = fog_colour_or(body.colour);
    var light = vec3(1.0);
    var sheen = vec3(0.0);
    if !has(INDOOR) {
        sky = mix(body.horizon, body.zenith, sqrt(saturate(abs(mirrored.y) + 0.15)));
        light = mix(body.horizon, body.zenith, 0.6);
        for (var index = 0u; index < lights.n_directional_lights; index += 1u) {
            let toward = lights.directional_lights[index].direction_to_light;
            light += daylight_colour(index) * max(toward.y, 0.0) * 0.318;
            sheen += daylight_colour(index) * 0.7 * pow(max(dot(mirrored, toward), 1e-6), 600.0);
        }
    }

    let bed = select(BED_ALBEDO * exp(-spot.water.extinction * (2.4 * depth + 4.0)), vec3(0.0), has(INDOOR));
    let tint = (spot.water.colour + bed) * light * (1.0 + 0.07 * wave.x);
    let fresnel = body.reflectivity * (0.02 + 0.5 * pow(max(1.0 - abs(dot(ray, normal)), 1e-6), 5.0));
    let cover = mix(SHALLOW_ALPHA, 1.0, ramp) * (1.0 - fresnel);
    let alpha = cover + fresnel;
    let colour = (tint * cover + sky * fresnel + sheen * body.reflectivity) / alpha;
    let water = vec4(add_light(vec3(0.0), fogged(colour, point.from_eye)), 1.0) * alpha * edge;
    if has(SIMULATED) && spot.stream.foam > 0.002 {
        let foam = white_water(point, spot, spot.stream.foam);
        return mix(water, vec4(add_light(vec3(0.0), fogged(light * 0.65 * foam.y, point.from_eye)), 1.0), foam.x * spot.stream.cover);
    }
    return water;
}
