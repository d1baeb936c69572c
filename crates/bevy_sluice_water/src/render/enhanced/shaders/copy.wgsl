// Copies the opaque scene's colour and depth into one texture, which the water reads as it draws.

@group(0) @binding(0) var colour_texture: texture_2d<f32>;
#ifdef MULTISAMPLED
@group(0) @binding(1) var depth_texture: texture_depth_multisampled_2d;
#else
@group(0) @binding(1) var depth_texture: texture_depth_2d;
#endif

#ifdef MULTISAMPLED
// The farthest and the nearest sample. Depth falls with distance.
fn depth_range(pixel: vec2<i32>) -> vec2<f32> {
    var range = vec2(1.0, 0.0);
    for (var index = 0; index < #{SAMPLES}; index += 1) {
        let depth = textureLoad(depth_texture, pixel, index);
        range = vec2(min(range.x, depth), max(range.y, depth));
    }
    return range;
}
#endif

@fragment
fn fragment(@builtin(position) position: vec4<f32>) -> @location(0) vec4<f32> {
    let pixel = vec2<i32>(position.xy);
#ifdef MULTISAMPLED
    let range = depth_range(pixel);
    var source = pixel;
    // On an outline the resolved colour holds some of the thing in front, which would show as a halo
    // in the water beside it. So take the colour of the neighbour that is most like the background.
    if range.y - range.x > 0.02 * range.y {
        var least = range.y - range.x;
        for (var index = 0; index < 9; index += 1) {
            let beside = clamp(pixel + vec2(index % 3, index / 3) - 1, vec2(0), vec2<i32>(textureDimensions(colour_texture)) - 1);
            let unlikeness = abs(depth_range(beside) - range.x);
            if max(unlikeness.x, unlikeness.y) < least {
                least = max(unlikeness.x, unlikeness.y);
                source = beside;
            }
        }
    }
    return vec4(textureLoad(colour_texture, source, 0).rgb, range.x);
#else
    return vec4(textureLoad(colour_texture, pixel, 0).rgb, textureLoad(depth_texture, pixel, 0));
#endif
}
