// The height of a body's surface, for a game's shaders. This module never changes: a later version will have another name.
#define_import_path bevy_sluice::height_v1

// The world's Y of the surface at the world's X and Z. `map` is the image of a `WaterHeightMap`.
fn water_height(map: texture_2d<f32>, place: vec2<f32>) -> f32 {
    // The last row holds the map's middle, and the distance from there within which it is fine.
    let side = textureDimensions(map).x;
    let apart = place - vec2(textureLoad(map, vec2(0u, side), 0).x, textureLoad(map, vec2(1u, side), 0).x);
    let warped = apart / (abs(apart) + max(textureLoad(map, vec2(2u, side), 0).x, 1e-6));
    let texels = clamp((0.5 + 0.5 * warped) * f32(side) - 0.5, vec2(0.0), vec2(f32(side) - 1.001));
    let first = vec2<u32>(texels);
    let left = vec2(textureLoad(map, first, 0).x, textureLoad(map, first + vec2(0u, 1u), 0).x);
    let right = vec2(textureLoad(map, first + vec2(1u, 0u), 0).x, textureLoad(map, first + 1u, 0).x);
    let rows = mix(left, right, fract(texels.x));
    return mix(rows.x, rows.y, fract(texels.y));
}
