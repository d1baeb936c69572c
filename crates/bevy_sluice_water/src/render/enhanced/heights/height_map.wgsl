// Draws the map that `height_v1.wgsl` reads. It covers the whole plane: a place d from the eye lies at d / (|d| + FOCUS).

#import bevy_pbr::mesh_view_bindings::view
#import bevy_sluice::body::spot_at
#import bevy_sluice::displacement::displacement
#import bevy_sluice::noise::noise_sampler
#import bevy_sluice::wake_lookup::field_at

@group(2) @binding(1) var<uniform> wake_focus: vec4<f32>;
@group(2) @binding(2) var wake_field: texture_2d<f32>;

const SIDE: f32 = 384.0;
const FOCUS: f32 = 48.0;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4<f32> {
    return vec4(4.0 * vec2(f32(index & 1u), f32(index >> 1u)) - 1.0, 0.0, 1.0);
}

@fragment
fn fragment(@builtin(position) position: vec4<f32>) -> @location(0) vec4<f32> {
    let warped = min(position.xy, vec2(SIDE - 0.5)) / SIDE * 2.0 - 1.0;
    let place = FOCUS * warped / (1.0 - abs(warped));
    let outward = 1.0 - max(abs(warped.x), abs(warped.y));
    let spacing = FOCUS / (SIDE * outward * outward);
    // Waves move water sideways, so close in on the place of rest of what is here now.
    var rest = place;
    var height = 0.0;
    for (var attempt = 0; attempt < 5; attempt += 1) {
        let spot = spot_at(rest);
        let moved = displacement(rest, spot, spacing);
        height = view.world_position.y + spot.level + moved.y;
        rest = place - moved.xz;
    }
    height += field_at(wake_field, noise_sampler, wake_focus.xyz, place).z;
    let header = vec3(view.world_position.xz, FOCUS);
    return vec4(select(height, header[min(u32(position.x), 2u)], position.y > SIDE));
}
