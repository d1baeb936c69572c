// Rings of rain. Each cell of three lattices has one drop at a time.
#define_import_path bevy_sluice::rain

#import bevy_sluice::bindings::extras
#import bevy_sluice::body::{body, footprint, Point}
#import bevy_sluice::noise::random

const WAVELENGTH: f32 = 0.055;

// What a downpour adds to the mean square slope.
const ROUGHNESS: f32 = 0.012;

// The slope, and the mean square of what is too fine to resolve.
fn rain_rings(point: Point) -> vec3<f32> {
    let kept = 1.0 - smoothstep(0.25, 0.9, footprint(point) / WAVELENGTH);
    var slope = vec2(0.0);
    for (var layer = 0u; layer < 3u && kept > 0.0; layer += 1u) {
        // A whole number of cells fits the 4096 m after which places wrap.
        let count = 7168u + 1536u * layer;
        let side = 4096.0 / f32(count);
        let eye = body.noise_origin / side;
        let place = fract(eye) + point.rest / side;
        let cell = vec2<u32>(floor(eye) + floor(place) + f32(count)) % count;
        let life = 1.25 * body.clock + random(cell, layer).x;
        let drop = random(cell, 3u + layer + 3u * (u32(life) % 1280u));
        let apart = (fract(place) - 0.5 - 0.36 * (drop.xy - 0.5)) * side;
        let reach = max(length(apart), 1e-4);
        let age = fract(life);
        let behind = (0.32 * side * sqrt(age) - reach) / WAVELENGTH;
        let ring = sin(6.2831853 * behind) * smoothstep(0.0, 0.3, behind) * (1.0 - smoothstep(0.3, 2.2, behind));
        slope += apart / reach * ring * (1.0 - age) * (1.0 - age) * (0.3 + 0.3 * drop.z) * f32(drop.w < extras.rain);
    }
    return vec3(slope * kept, ROUGHNESS * extras.rain * extras.rain * (1.0 - 0.8 * kept));
}
