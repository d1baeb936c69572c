// The copy of the opaque scene, and the view of it through the surface.
//
// Extinction with refraction
// is an idea from WarcraftXL (https://github.com/WarcraftXL), by iThorgrim, by way of benilla
// (https://github.com/samwhosung/benilla).
#define_import_path bevy_sluice::scene

#import bevy_pbr::mesh_view_bindings::view
#import bevy_sluice::bindings::scene_texture
#import bevy_sluice::body::Point
#import bevy_sluice::camera::to_clip

struct Seen {
    colour: vec3<f32>,
    from_eye: vec3<f32>,
}

// The pixel and the depth of a place. Behind the eye the depth is negative.
fn project(from_eye: vec3<f32>) -> vec3<f32> {
    let clip = to_clip(from_eye);
    let ndc = clip.xyz / clip.w;
    return vec3(view.main_pass_viewport.xy + (ndc.xy * vec2(0.5, -0.5) + 0.5) * view.main_pass_viewport.zw, ndc.z);
}

// Held within the viewport, since beyond it lies another camera's picture.
fn scene_texel(pixel: vec2<f32>) -> vec4<f32> {
    let viewport = view.main_pass_viewport;
    return textureLoad(scene_texture, vec2<i32>(clamp(pixel, viewport.xy, viewport.xy + viewport.zw - 1.0)), 0);
}

fn scene_at(pixel: vec2<f32>) -> Seen {
    let texel = scene_texel(pixel);
    let ndc = ((pixel - view.main_pass_viewport.xy) / view.main_pass_viewport.zw - 0.5) * vec2(2.0, -2.0);
    // The sky's depth of 0 would put it at infinity.
    let place = view.view_from_clip * vec4(ndc, max(texel.a, 1e-8), 1.0);
    return Seen(texel.rgb, (view.world_from_view * vec4(place.xyz / place.w, 0.0)).xyz);
}

// The metres of water that light crosses to come from `seen`. Refraction steepens a grazing ray, so
// the way to the bed is never much more than twice its depth.
fn path_to(seen: Seen, point: Point, ray: vec3<f32>) -> f32 {
    return max(dot(seen.from_eye - point.from_eye, ray), 0.0) * clamp(-2.2 * ray.y, 0.26, 1.0);
}

fn refracted(straight: Seen, point: Point, ray: vec3<f32>, normal: vec3<f32>) -> Seen {
    let path = min(path_to(straight, point, ray), 2.5);
    let bend = -vec3(normal.x, 0.0, normal.z) * 0.5 * path;
    let pixel = project(point.from_eye + ray * path + bend).xy;
    let bent = scene_at(pixel);
    // A bent sample that lands on something in front of the water is refused.
    if dot(bent.from_eye - point.from_eye, ray) <= 0.0 || (bent.from_eye.y > point.from_eye.y + 0.1 && ray.y < 0.0) {
        return straight;
    }
    return bent;
}
