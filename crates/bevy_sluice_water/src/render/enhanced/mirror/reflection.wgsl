// Scenery in the water: from the mirror where it serves, and else by a march over the picture.
//
// The reflection march
// is an idea from WarcraftXL (https://github.com/WarcraftXL), by iThorgrim, by way of benilla
// (https://github.com/samwhosung/benilla).
#define_import_path bevy_sluice::reflection

#import bevy_pbr::mesh_view_bindings::view
#import bevy_sluice::bindings::{clamp_sampler, extras, depth_texture, mirror_texture}
#import bevy_sluice::body::{Point, Spot}
#import bevy_sluice::camera::divided
#import bevy_sluice::features::{is_on, MARCH, MIRROR}
#import bevy_sluice::scene::{project, scene_at, scene_depth}

const MARCH_STEPS: i32 = 40;
const STEP_GROWTH: f32 = 1.17;
const BISECTIONS: i32 = 5;

// Things are reflected as if no further off than this many times the distance to the water. The true
// wobble of a far thing would throw the lookup out of the mirror's picture.
const FARTHEST: f32 = 0.6;

fn mirror_uv(from_eye: vec3<f32>) -> vec2<f32> {
    let clip = extras.mirror_clip_from_eye * vec4(from_eye, 1.0);
    return clamp(divided(clip).xy * vec2(0.5, -0.5) + 0.5, vec2(0.0), vec2(0.9999));
}

// How far along a ray from `start` the thing lies that the mirror shows at `uv`.
fn reach_to(uv: vec2<f32>, start: vec3<f32>, mirrored: vec3<f32>) -> f32 {
    let depth = textureLoad(depth_texture, vec2<u32>(uv * vec2<f32>(textureDimensions(depth_texture))), 0);
    let thing = extras.eye_from_mirror_clip * vec4((uv - 0.5) * vec2(2.0, -2.0), depth, 1.0);
    return select(dot(divided(thing) - start, mirrored), 1e9, depth <= 0.0);
}

// A ripple moves the image of a far thing a lot and that of a near one hardly at all, so the lookup closes
// in on the distance. That keeps a post joined to its reflection, and what stands in front out of it.
fn from_mirror(point: Point, mirrored: vec3<f32>, spread: f32) -> vec4<f32> {
    let start = vec3(point.from_eye.x, extras.mirror_level, point.from_eye.z);
    let farthest = FARTHEST * length(start);
    var reach = 0.15 * farthest;
    for (var attempt = 0; attempt < 2; attempt += 1) {
        reach = clamp(reach_to(mirror_uv(start + mirrored * reach), start, mirrored), 0.0, farthest);
    }
    // Ripples too fine to see draw a reflection out toward the viewer.
    let middle = mirror_uv(start + mirrored * reach);
    let blur = mirror_uv(start + (mirrored + vec3(0.0, min(spread, 0.8 * mirrored.y), 0.0)) * reach) - middle;
    var sum = vec4(0.0);
    for (var tap = -0.75; tap < 1.0; tap += 0.5) {
        // Multisampling can push a sliver's colour far out of range.
        sum += clamp(textureSampleLevel(mirror_texture, clamp_sampler, middle + blur * tap, 0.0), vec4(0.0), vec4(vec3(64.0), 1.0));
    }
    // Much of a rough surface faces the sky, unless something stands right over it.
    return sum / 4.0 * (1.0 - 0.6 * smoothstep(0.06, 0.2, spread) * smoothstep(4.0, 22.0, reach));
}

// 1 well inside the viewport, falling to 0 at its border.
fn on_screen(pixel: vec2<f32>) -> f32 {
    let uv = (pixel - view.main_pass_viewport.xy) / view.main_pass_viewport.zw;
    let margin = min(uv, 1.0 - uv);
    return saturate(min(margin.x * 40.0 + 0.5, margin.y * 10.0));
}

fn is_hidden(projected: vec3<f32>) -> bool {
    return scene_depth(projected.xy) > projected.z;
}

fn from_march(point: Point, mirrored: vec3<f32>) -> vec4<f32> {
    var near = 0.0;
    var stride = 0.02 + 0.004 * length(point.from_eye);
    var was_hidden = false;
    for (var index = 0; index < MARCH_STEPS; index += 1) {
        let far = near + stride;
        let projected = project(point.from_eye + mirrored * far);
        if projected.z <= 0.0 || on_screen(projected.xy) <= 0.0 {
            break;
        }
        let hidden = is_hidden(projected);
        if hidden {
            var range = vec2(select(near, far, was_hidden), far);
            for (var halving = 0; halving < BISECTIONS && !was_hidden; halving += 1) {
                let middle = 0.5 * (range.x + range.y);
                range = select(vec2(middle, range.y), vec2(range.x, middle), is_hidden(project(point.from_eye + mirrored * middle)));
            }
            let hit = point.from_eye + mirrored * range.y;
            let pixel = project(hit).xy;
            let seen = scene_at(pixel);
            // A hit that is still far behind the depth has passed behind something, and marches on.
            if distance(seen.from_eye, hit) < 0.15 + 0.7 * stride + 0.01 * length(hit) {
                return vec4(seen.colour, 1.0) * on_screen(pixel);
            }
        }
        was_hidden = hidden;
        near = far;
        stride *= STEP_GROWTH;
    }
    return vec4(0.0);
}

// Premultiplied by how much of the sky it hides. `roughness` is the mean square slope within the pixel.
fn reflected_scenery(point: Point, spot: Spot, ray: vec3<f32>, normal: vec3<f32>, roughness: f32) -> vec4<f32> {
    // On rough water the true normal would scatter a sharp picture into single pixels, which fizz.
    let spread = sqrt(roughness);
    let mirrored = reflect(ray, normalize(mix(normal, vec3(0.0, 1.0, 0.0), saturate(spread * 7.0) * 0.6)));
    let upward = vec3(mirrored.x, abs(mirrored.y), mirrored.z);
    var scenery = vec4(0.0);
    var served = 0.0;
    if is_on(MIRROR) {
        served = 1.0 - smoothstep(0.15, 0.4, abs(spot.level - extras.mirror_level));
        if served > 0.0 {
            scenery = served * from_mirror(point, upward, spread);
        }
    }
    if is_on(MARCH) && served < 1.0 {
        scenery += (1.0 - served) * from_march(point, upward);
    }
    return scenery;
}
