// Motion vectors for the pixels that water has covered. What water shows does not move with its particles, so
// these follow the camera alone.

struct Reprojection {
    previous_clip_from_clip: mat4x4<f32>,
    viewport: vec4<f32>,
}

@group(0) @binding(0) var scene_texture: texture_2d<u32>;
#ifdef MULTISAMPLED
@group(0) @binding(1) var depth_texture: texture_depth_multisampled_2d;
#else
@group(0) @binding(1) var depth_texture: texture_depth_2d;
#endif
@group(0) @binding(2) var<uniform> reprojection: Reprojection;

@fragment
fn fragment(@builtin(position) position: vec4<f32>) -> @location(0) vec2<f32> {
    let pixel = vec2<i32>(position.xy);
    let depth = textureLoad(depth_texture, pixel, 0);
    if depth <= bitcast<f32>(textureLoad(scene_texture, pixel, 0).z) {
        discard;
    }
    let ndc = ((position.xy - reprojection.viewport.xy) / reprojection.viewport.zw - 0.5) * vec2(2.0, -2.0);
    let before = reprojection.previous_clip_from_clip * vec4(ndc, depth, 1.0);
    // What was behind the eye comes from far off the picture, and within what the target can hold.
    return clamp(ndc - before.xy / max(before.w, 1e-12), vec2(-8.0), vec2(8.0)) * vec2(0.5, -0.5);
}
