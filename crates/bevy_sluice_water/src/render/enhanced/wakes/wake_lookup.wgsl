// Finds a place on the wake field, which `wake_field.wgsl` has drawn.
#define_import_path bevy_sluice::wake_lookup

// As the CPU has it, in metres.
const HIGHEST_WAKE: f32 = 2.5;

// The slope, the height and the foam. `focus` is the field's middle from the eye, and the metres within which it is fine.
fn field_at(field: texture_2d<f32>, filtering: sampler, focus: vec3<f32>, from_eye: vec2<f32>) -> vec4<f32> {
    let apart = from_eye - focus.xy;
    let warped = apart / (abs(apart) + focus.z);
    let value = textureSampleLevel(field, filtering, 0.5 + vec2(0.5, -0.5) * warped, 0.0) * (1.0 - smoothstep(0.93, 0.98, max(abs(warped.x), abs(warped.y))));
    return vec4(value.xy, clamp(value.z, -HIGHEST_WAKE, HIGHEST_WAKE), value.w);
}
