// Scenery in the water: from the mirror where it serves, and else by a march over the picture.
//
// The reflection march
// is an idea from WarcraftXL (https://github.com/WarcraftXL), by iThorgrim, by way of benilla
// (https://github.com/samwhosung/benilla).
#define_import_path bevy_sluice::reflection

#import bevy_pbr::mesh_view_bindings::view
#import bevy_sluice::bindings::{clamp_sampler, extras, mirror_texture}
#import bevy_sluice::body::{Point, Spot}
#import bevy_sluice::features::{has, MARCH, MIRROR}
#import bevy_sluice::scene::{project, scene_at, scene_texel}

const MARCH_STEPS: i32 = 40;
const STEP_GROWTH: f32 = 1.17;
const BISECTIONS: i32 = 5;

// The mirror holds no distances, so the reflected thing is taken to be `reach` along the ray.
fn from_mirror(point: Point, mirrored: vec3<f32>, reach: f32) -> vec4<f32> {
    let on_plane = vec3(point.from_eye.x, extras.mirror_level, point.from_eye.z);
    let clip = extras.mirror_clip_from_eye * vec4(on_plane + mirrored * reach, 1.0);
    return textureSampleLevel(mirror_texture, clamp_sampler, clip.xy / clip.w * vec2(0.5, -0.5) + 0.5, 0.0);
}

// 1 well inside the viewport, falling to 0 at its border.
fn on_screen(pixel: vec2<f32>) -> f32 {
    let uv = (pixel - view.main_pass_viewport.xy) / view.main_pass_viewport.zw;
    let margin = min(uv, 1.0 - uv);
    return saturate(min(margin.x * 40.0 + 0.5, margin.y * 10.0));
}

fn is_hidden(projected: vec3<f32>) -> bool {
    return scene_texel(projected.xy).a > projected.z;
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

// Premultiplied by how much of the sky it hides. `behind` is the distance to what this water covers.
fn reflected_scenery(point: Point, spot: Spot, mirrored: vec3<f32>, behind: f32) -> vec4<f32> {
    let upward = vec3(mirrored.x, abs(mirrored.y), mirrored.z);
    var scenery = vec4(0.0);
    var served = 0.0;
    if has(MIRROR) {
        served = 1.0 - smoothstep(0.15, 0.4, abs(spot.level - extras.mirror_level));
        if served > 0.0 {
            // Whatever stands close behind this water is likely what it reflects, and must stay joined to it.
            let from_eye = length(point.from_eye);
            scenery = served * from_mirror(point, upward, min(behind + 0.02 * from_eye, 0.25 * from_eye));
        }
    }
    if has(MARCH) && served < 1.0 {
        scenery += (1.0 - served) * from_march(point, upward);
    }
    return scenery;
}
