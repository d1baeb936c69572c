// The shape of the surf. `surf.rs` does the same sum on the CPU, and explains it.
//
// Surf gated by the terrain
// is an idea from WarcraftXL (https://github.com/WarcraftXL), by iThorgrim, by way of benilla
// (https://github.com/samwhosung/benilla).
#define_import_path bevy_sluice::breakers

#import bevy_sluice::bed::Shore
#import bevy_sluice::waves::waves

const BREAKER_INDEX: f32 = 0.78;
const RUN_UP: f32 = 0.22;
const SHALLOWEST: f32 = 0.15;

struct Breaker {
    rise: f32,
    slope: vec2<f32>,
    // The share of a period since the last crest passed.
    age: f32,
    // The height that it would have, over the most that the depth allows: above 1 it has broken.
    excess: f32,
    // The offshore height that reaches this stretch of shore.
    arriving: f32,
}

fn breaker(rest: vec2<f32>, shore: Shore) -> Breaker {
    let offshore = waves.surf_height;
    let reach = 1.0 - smoothstep(2.5 * offshore + 0.5, 6.0 * offshore + 2.0, shore.depth);
    let facing = length(shore.shoreward);
    let steady = offshore * reach * shore.exposure * (0.75 * facing + 0.25 * dot(shore.shoreward, waves.heading));
    if steady < 1e-6 {
        return Breaker();
    }
    let at = vec3(rest, 1.0);
    let phase = shore.phase + waves.surf_phase + 0.55 * sin(dot(waves.sways[0].xyz, at)) + 0.25 * sin(dot(waves.sways[1].xyz, at));
    let felt_depth = max(shore.depth, SHALLOWEST);
    let arriving = steady * (1.0 + 0.25 * sin(dot(waves.sways[2].xyz, at) + 3.0 * sqrt(felt_depth)));

    let shoaled = arriving * max(sqrt(inverseSqrt(4.0 * waves.surf_wavenumber * felt_depth)), 1.0);
    let depth = max(shore.depth, 0.0);
    let is_swash = 1.0 - smoothstep(0.0, 0.8 * offshore, depth);
    let height = min(shoaled, BREAKER_INDEX * depth + RUN_UP * arriving * is_swash);

    let excess = shoaled / (BREAKER_INDEX * felt_depth);
    let steepening = smoothstep(0.2, 1.0, excess);
    let narrowness = 1.0 + 3.0 * steepening * (1.0 - is_swash);
    let lean = 0.85 * steepening;
    let leant = phase + lean * (cos(phase) - 1.0);
    let crest = exp(narrowness * (cos(leant) - 1.0));
    let mean = (1.0 - is_swash) * inverseSqrt(5.0 * narrowness);
    let by_phase = -height * crest * narrowness * sin(leant) * (1.0 - lean * sin(phase));

    let wavenumber = waves.surf_wavenumber * inverseSqrt(tanh(min(waves.surf_wavenumber * felt_depth, 8.0)));
    let slope = -shore.shoreward / facing * wavenumber * by_phase;
    return Breaker(height * (crest - mean), slope, fract(phase / 6.2831853), excess, steady);
}
