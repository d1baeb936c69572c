// What only a strong wind does to the look of the sea: chop that breaks, and air that is thick with spray.
#define_import_path bevy_sluice::gale

#import bevy_sluice::bindings::extras
#import bevy_sluice::features::{has, GALE}
#import bevy_sluice::waves::{waves, WaveSum}

// It rises from 0 to 1 between two winds of 12 m/s or more. Water with only a share of the open sea's waves feels that share of the wind.
fn blowing(least: f32, most: f32, share: f32) -> f32 {
    return select(0.0, smoothstep(least, most, extras.whitecaps.wind_speed * min(share, 1.0)), has(GALE));
}

// The same, on water whose profile has whitecaps.
fn whipped(least: f32, most: f32, share: f32) -> f32 {
    return blowing(least, most, share) * saturate(extras.whitecaps.share * 20.0);
}

// How far past breaking the chop is, in about standard deviations. It breaks where it is sharp, and soonest on top of a high wave.
fn cresting(sea: WaveSum, gain: f32, gust: vec2<f32>) -> f32 {
    let gathered = 2.0 - sea.along_x.x - sea.along_z.z;
    let raised = 4.5 * sea.offset.y / waves.damping_depth;
    // A deep trough stretches the surface, which must not hide the sharp chop within it.
    return 2.2 * gathered + max(raised, 0.55 - raised) + 0.25 * gust.x - mix(2.0, 1.3, blowing(14.0, 27.0, gain)) + 0.33 * blowing(24.0, 31.0, gain);
}

// The share of the water that the spray over it hides. It fills the lowest 10 m of the air, and is thickest in gusts.
fn spindrift(from_eye: vec3<f32>, exposure: f32, gust: vec2<f32>) -> f32 {
    let storm = blowing(24.0, 31.0, exposure);
    let per_metre = blowing(17.0, 36.0, exposure) / mix(400.0, 330.0, storm);
    let path = max(length(from_eye) - mix(30.0, 4.0, storm), 0.0) * 10.0 / max(-from_eye.y, 10.0);
    return 0.45 * (1.0 - exp(-path * per_metre * exp(0.45 * gust.x)));
}

// The share of a far place that is lost in the finest spray, which rises some 60 m. It leaves a storm no level horizon.
fn lost_in_spray(from_eye: vec3<f32>, exposure: f32) -> f32 {
    let per_metre = whipped(17.0, 34.0, exposure) / 600.0;
    let depth = per_metre * max(length(from_eye) - 150.0, 0.0) * 60.0 / max(-from_eye.y, 60.0);
    return 1.0 - exp(-depth * depth);
}
