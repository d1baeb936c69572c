// The copy of the opaque scene, and the view of it through the surface.
//
// Extinction with refraction
// is an idea from WarcraftXL (https://github.com/WarcraftXL), by iThorgrim, by way of benilla
// (https://github.com/samwhosung/benilla).
#define_import_path bevy_sluice::scene

#import bevy_pbr::mesh_view_bindings::view
#import bevy_sluice::bindings::scene_texture
#import bevy_sluice::body::Point
#import bevy_sluice::camera::{divided, to_clip, to_view, unproject}

struct Seen {
    colour: vec3<f32>,
    from_eye: vec3<f32>,
    // Transparent things, premultiplied, and about how far they are along the view's axis.
    layer: vec4<f32>,
    layer_distance: f32,
}

// The pixel and the depth of a place. Behind the eye the depth is negative.
fn project(from_eye: vec3<f32>) -> vec3<f32> {
    let ndc = divided(to_clip(from_eye));
    return vec3(view.main_pass_viewport.xy + (ndc.xy * vec2(0.5, -0.5) + 0.5) * view.main_pass_viewport.zw, ndc.z);
}

// Held within the viewport, since beyond it lies another camera's picture.
fn scene_texel(pixel: vec2<f32>) -> vec4<u32> {
    let viewport = view.main_pass_viewport;
    return textureLoad(scene_texture, vec2<i32>(clamp(pixel, viewport.xy, viewport.xy + viewport.zw - 1.0)), 0);
}

fn scene_depth(pixel: vec2<f32>) -> f32 {
    return bitcast<f32>(scene_texel(pixel).z);
}

fn scene_at(pixel: vec2<f32>) -> Seen {
    let texel = scene_texel(pixel);
    let halves = vec4(unpack2x16float(texel.x), unpack2x16float(texel.y));
    let layer = unpack4x8unorm(texel.w);
    return Seen(halves.rgb, unproject(pixel, bitcast<f32>(texel.z)), vec4(4.0 * layer.rgb * layer.rgb, layer.a), halves.a);
}

// The metres along a ray from the surface to the transparent layer. What is on the eye's side is Bevy's to draw.
fn to_layer(seen: Seen, point: Point, ray: vec3<f32>) -> f32 {
    return (seen.layer_distance + to_view(point.from_eye).z) / -to_view(ray).z;
}

fn layer_beyond(seen: Seen, point: Point, ray: vec3<f32>) -> vec4<f32> {
    return seen.layer * smoothstep(-0.3, 0.0, to_layer(seen, point, ray));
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
