// What every sprite of spray shares: whether it is in view, and how it is lit.
#define_import_path bevy_sluice::droplets

#import bevy_pbr::mesh_view_bindings::{lights, view}
#import bevy_sluice::camera::{add_light, daylight_colour, fogged, ray_to, to_clip, to_view}
#import bevy_sluice::lighting::daylight_shadow
#import bevy_sluice::murk::daylight
#import bevy_sluice::scene::scene_at
#import bevy_sluice::sky::skylight

// Whether a ball may reach between the left and right sides of the view.
fn may_be_seen(from_eye: vec3<f32>, radius: f32) -> bool {
    let clip = to_clip(from_eye);
    let margin = radius * (abs(view.clip_from_view[0].x) + abs(view.clip_from_view[2].x) + 1.0);
    return abs(clip.x) < clip.w + margin;
}

// How far behind a sprite's pixel the scene is.
fn gap_to_scene(from_eye: vec3<f32>, pixel: vec2<f32>) -> f32 {
    return to_view(from_eye - scene_at(pixel).from_eye).z;
}

// The share of the sun that mist sends to the eye. Drops scatter most light onward.
fn scattered_by_mist(from_eye: vec3<f32>) -> f32 {
    let onward = max(dot(ray_to(from_eye), lights.directional_lights[daylight().sun].direction_to_light), 0.0);
    return 0.22 + 0.12 * onward * onward * onward;
}

// It is premultiplied. `sunlit` is the share of the sun that it sends on.
fn lit_spray(from_eye: vec3<f32>, pixel: vec2<f32>, alpha: f32, sunlit: f32, tint: vec3<f32>) -> vec4<f32> {
    let day = daylight();
    // The white horizon and the foam round it light it too.
    let sky = skylight();
    var light = mix(sky, vec3(sky.g), 0.5);
    if day.sun_strength > 0.0 {
        light += daylight_colour(day.sun) * sunlit * daylight_shadow(day.sun, from_eye, pixel);
    }
    // A thick cloud shades itself, and a thin one takes the sky's blue.
    light *= mix(vec3(0.93, 1.07, 1.17), vec3(1.05), sqrt(alpha)) * tint;
    return vec4(add_light(vec3(0.0), fogged(light, from_eye)), 1.0) * alpha;
}
