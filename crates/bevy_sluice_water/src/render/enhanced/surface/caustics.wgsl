// The web of light on a sunlit bed.
//
// Caustics from two layers of cell edges
// is an idea from WarcraftXL (https://github.com/WarcraftXL), by iThorgrim, by way of benilla
// (https://github.com/samwhosung/benilla).
#define_import_path bevy_sluice::caustics

#import bevy_pbr::mesh_view_bindings::lights
#import bevy_sluice::body::{body, footprint, Point}
#import bevy_sluice::lighting::{daylight_shadow, Lighting}
#import bevy_sluice::noise::{gaussian, noise, turned_noise}

// Below this many metres the rays have crossed, and the web is gone.
const DEEPEST: f32 = 6.0;

// The mean of the web, which is taken off so that the bed keeps its brightness.
const MEAN_WEB: f32 = 0.31;

// What to multiply the colour of the bed by, at `bed` from the eye.
fn caustics(point: Point, bed: vec3<f32>, lighting: Lighting, skylight: vec3<f32>) -> f32 {
    let depth = clamp(point.from_eye.y - bed.y, 0.0, DEEPEST);
    let focus = smoothstep(0.02, 0.5, depth) * (1.0 - smoothstep(0.3 * DEEPEST, DEEPEST, depth)) * exp(-0.9 * body.extinction.g * depth);
    let sun_share = lighting.sun_strength / (lighting.sun_strength + skylight.g + 1e-6);
    if focus * sun_share < 0.004 {
        return 1.0;
    }
    // Where the light came through the surface. Refraction makes it about a third steeper.
    let slant = lights.directional_lights[lighting.sun].direction_to_light.xz / 1.333;
    let entry = bed.xz + slant * inverseSqrt(1.0 - dot(slant, slant)) * depth;
    let blur = footprint(point) + 0.004 * depth;
    let sway = 0.05 * gaussian(turned_noise(entry, 5.3, vec2(0.31, -0.22), blur + 0.04));
    let large = noise(entry + sway - body.drifted, 6.1, vec2(0.11, 0.07), blur).a;
    let small = turned_noise(entry - sway, 3.7, vec2(-0.09, 0.12), blur).a;
    // Stretches of calmer surface focus less.
    let strength = 1.9 + 9.0 * sway.x;
    let web = 0.45 * (large + small) + 1.1 * large * small;
    return 1.0 + max(strength, 0.3) * (web - MEAN_WEB) * focus * sun_share * daylight_shadow(lighting.sun, bed, point.pixel);
}
