// Copies the opaque scene's colour and depth, and the layer of transparent things, into one texture that the
// water reads as it draws.

struct TransparentLayer {
    // Each thing's pixel, and its distance along the view's axis.
    centres: array<vec4<f32>, 32>,
    count: u32,
}

@group(0) @binding(0) var colour_texture: texture_2d<f32>;
#ifdef MULTISAMPLED
@group(0) @binding(1) var depth_texture: texture_depth_multisampled_2d;
#else
@group(0) @binding(1) var depth_texture: texture_depth_2d;
#endif
@group(0) @binding(2) var layer_texture: texture_2d<f32>;
@group(0) @binding(3) var<uniform> layers: TransparentLayer;

// Transparent things write no depth, so a pixel takes that of the things whose centres are nearest to it.
fn layer_distance(pixel: vec2<f32>) -> f32 {
    var sum = vec2(0.0);
    for (var index = 0u; index < layers.count; index += 1u) {
        let centre = layers.centres[index];
        let squared = 1.0 + dot(centre.xy - pixel, centre.xy - pixel);
        sum += vec2(centre.z, 1.0) / (squared * squared * squared);
    }
    return sum.x / max(sum.y, 1e-30);
}

fn packed(pixel: vec2<i32>, colour_pixel: vec2<i32>, depth: f32) -> vec4<u32> {
    var halves = vec4(textureLoad(colour_texture, colour_pixel, 0).rgb, 0.0);
    var layer = 0u;
    if layers.count > 0u {
        let seen = textureLoad(layer_texture, pixel, 0);
        layer = pack4x8unorm(vec4(sqrt(max(seen.rgb, vec3(0.0)) / 4.0), seen.a));
        halves.a = layer_distance(vec2<f32>(pixel));
    }
    // Multisampling can push a sliver's colour far below 0.
    halves = clamp(halves, vec4(vec3(0.0), -65000.0), vec4(65000.0));
    return vec4(pack2x16float(halves.rg), pack2x16float(halves.ba), bitcast<u32>(depth), layer);
}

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
fn fragment(@builtin(position) position: vec4<f32>) -> @location(0) vec4<u32> {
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
    return packed(pixel, source, range.x);
#else
    return packed(pixel, pixel, textureLoad(depth_texture, pixel, 0));
#endif
}
