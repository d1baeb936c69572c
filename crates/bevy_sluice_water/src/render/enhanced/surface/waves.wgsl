// The wave table, and the bands that move the surface. `waves.rs` does the same sum on the CPU.
#define_import_path bevy_sluice::waves

#import bevy_sluice::bed::Shore

struct Waves {
    // The wave vector, the amplitude and the phase at the eye.
    bands: array<vec4<f32>, 31>,
    // A wave vector and its phase at the eye.
    sways: array<vec4<f32>, 3>,
    heading: vec2<f32>,
    displacing: u32,
    choppiness: f32,
    lift: f32,
    damping_depth: f32,
    surf_height: f32,
    surf_phase: f32,
    surf_wavenumber: f32,
}

@group(2) @binding(0) var<uniform> waves: Waves;

// The share of a band that survives being sampled at these two steps: none by the time it would alias.
fn resolved(wave_vector: vec2<f32>, one_way: vec2<f32>, other_way: vec2<f32>) -> f32 {
    let radians_per_step = abs(dot(wave_vector, one_way)) + abs(dot(wave_vector, other_way));
    return saturate((2.6 - radians_per_step) / 1.5);
}

struct WaveSum {
    offset: vec3<f32>,
    along_x: vec3<f32>,
    along_z: vec3<f32>,
    // The mean square slope of what was too fine to resolve.
    roughness: f32,
}

// The share of the open sea's waves that the land and the bed leave.
fn wave_gain(shore: Shore) -> f32 {
    let wet = max(shore.depth, 0.0);
    return shore.exposure * wet / length(vec2(wet, waves.damping_depth));
}

fn wave_sum(rest: vec2<f32>, gain: f32, one_way: vec2<f32>, other_way: vec2<f32>) -> WaveSum {
    var sum = WaveSum(vec3(0.0, waves.lift * gain * gain, 0.0), vec3(1.0, 0.0, 0.0), vec3(0.0, 0.0, 1.0), 0.0);
    for (var index = 0u; index < waves.displacing; index += 1u) {
        let band = waves.bands[index];
        let kept = resolved(band.xy, one_way, other_way);
        let amplitude = band.z * gain * kept;
        let phase = dot(band.xy, rest) + band.w;
        let rising = amplitude * sin(phase);
        let risen = amplitude * cos(phase);
        let squared_wavenumber = dot(band.xy, band.xy);
        let sideways = band.xy * (inverseSqrt(squared_wavenumber) * waves.choppiness);
        let by_phase = -vec3(sideways.x * risen, rising, sideways.y * risen);
        sum.offset += vec3(-sideways.x * rising, risen, -sideways.y * rising);
        sum.along_x += by_phase * band.x;
        sum.along_z += by_phase * band.y;
        sum.roughness += 0.5 * squared_wavenumber * band.z * band.z * gain * gain * (1.0 - kept * kept);
    }
    return sum;
}

fn normal_of(sum: WaveSum, extra_slope: vec2<f32>) -> vec3<f32> {
    return normalize(cross(sum.along_z + vec3(0.0, extra_slope.y, 0.0), sum.along_x + vec3(0.0, extra_slope.x, 0.0)));
}
