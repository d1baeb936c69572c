// The water between an eye that is under it and what it sees.
#define_import_path bevy_sluice::murk

#import bevy_pbr::mesh_view_bindings::{lights, view}
#import bevy_sluice::body::body
#import bevy_sluice::camera::{daylight_colour, divided, to_clip}
#import bevy_sluice::features::{has, is_on, CAUSTICS, MOLTEN}
#import bevy_sluice::lighting::Lighting
#import bevy_sluice::noise::{gaussian, noise}
#import bevy_sluice::optics::REFRACTIVE_INDEX
#import bevy_sluice::sky::{is_indoors, skylight}

const SHAFT_STEPS: i32 = 8;

// Daylight is mostly scattered onward, so it dies away with depth at this share of a beam's rate.
const DIFFUSE_EXTINCTION: f32 = 0.3;

// The directional lights on a level surface, with no shadows.
fn daylight() -> Lighting {
    var sum = Lighting();
    for (var light = 0u; light < lights.n_directional_lights; light += 1u) {
        let level = daylight_colour(light) * max(lights.directional_lights[light].direction_to_light.y, 0.0) / 3.1415927;
        if level.g > sum.sun_strength {
            sum.sun = light;
            sum.sun_strength = level.g;
        }
        sum.unshadowed += level;
    }
    return sum;
}

// The share of the daylight that reaches a place. Indoors and at night lamps light things, wherever they are.
fn daylight_left(from_eye: vec3<f32>) -> vec3<f32> {
    let by_day = select(smoothstep(0.0, 0.05, daylight().sun_strength), 0.0, is_indoors());
    return exp(-DIFFUSE_EXTINCTION * body.extinction * max(body.level - from_eye.y, 0.0) * by_day);
}

// Toward the sun, as seen from under a level surface.
fn to_refracted_sun(sun: u32) -> vec3<f32> {
    let slant = lights.directional_lights[sun].direction_to_light.xz / REFRACTIVE_INDEX;
    return vec3(slant.x, sqrt(1.0 - dot(slant, slant)), slant.y);
}

// The colour of endless water along a ray. Straight down it is the deep colour that is seen from above.
fn abyss(ray: vec3<f32>, day: Lighting) -> vec3<f32> {
    if is_indoors() || has(MOLTEN) {
        return body.colour * exp(0.5 * ray.y);
    }
    let sunward = 0.5 + 0.5 * dot(ray, to_refracted_sun(day.sun));
    let light = day.unshadowed * (0.8 + 1.2 * pow(max(sunward, 1e-6), 8.0)) + skylight();
    return body.colour * light * exp(1.2 * (ray.y + 1.0) - DIFFUSE_EXTINCTION * body.extinction * max(body.level, 0.0));
}

// Waves gather sunlight into shafts. This is about 1 on the whole.
fn shafts(start: vec3<f32>, ray: vec3<f32>, path: f32, day: Lighting) -> f32 {
    let to_sun = to_refracted_sun(day.sun);
    let stride = min(path, 2.0 / (body.extinction.g + 0.12)) / f32(SHAFT_STEPS);
    var sum = 0.0;
    for (var step = 0; step < SHAFT_STEPS; step += 1) {
        let place = start + ray * stride * (f32(step) + 0.5);
        let depth = max(body.level - place.y, 0.0);
        let entry = place.xz + to_sun.xz * (depth / to_sun.y);
        let gathered = gaussian(noise(entry, 7.0, vec2(0.2, 0.12), 0.05));
        sum += (gathered.x + 0.3 * (gathered.y * gathered.y - 1.0)) * exp(-0.15 * depth);
    }
    return max(1.0 + 0.45 * sum / f32(SHAFT_STEPS) * day.sun_strength / (day.sun_strength + skylight().g + 1e-6), 0.2);
}

// The light that so many metres of water add.
fn murk(start: vec3<f32>, ray: vec3<f32>, path: f32) -> vec3<f32> {
    let day = daylight();
    var colour = abyss(ray, day) * (1.0 - exp(-body.extinction * path));
    if is_on(CAUSTICS) && !is_indoors() {
        colour *= shafts(start, ray, path, day);
    }
    return colour;
}

// Water clings to the lens in a thin, dark line where the surface meets it. Call it in uniform control flow.
fn meniscus(from_eye: vec3<f32>) -> f32 {
    let depth = divided(to_clip(from_eye)).z;
    let pixels = (1.0 - depth) / max(length(vec2(dpdx(depth), dpdy(depth))), 1e-12);
    // At the horizon the derivative is wild.
    return select(1.0, mix(0.45, 1.0, smoothstep(0.0, view.main_pass_viewport.w / 160.0, pixels)), depth > 0.6 && depth < 1.05);
}
