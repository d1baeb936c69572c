// Reads the wake field, which `wake_field.wgsl` has drawn.
#define_import_path bevy_sluice::wakes

#import bevy_sluice::bindings::{clamp_sampler, extras, wake_field}
#import bevy_sluice::body::{footprint, Point}

// A wave breaks before it gets much steeper than this.
const STEEPEST: f32 = 0.4;

struct WakeSample {
    slope: vec2<f32>,
    height: f32,
    foam: f32,
}

fn wakes(point: Point) -> WakeSample {
    let apart = point.from_eye.xz - extras.wake_focus.xy;
    let warped = apart / (abs(apart) + extras.wake_focus.z);
    let field = textureSampleLevel(wake_field, clamp_sampler, 0.5 + vec2(0.5, -0.5) * warped, 0.0)
        * (1.0 - smoothstep(0.93, 0.98, max(abs(warped.x), abs(warped.y))));
    let steepness = length(field.xy) / STEEPEST;
    let kept = inverseSqrt(1.0 + steepness * steepness);
    // A wave's height over its slope tells its length, and one that a pixel cannot show would fizz.
    let is_resolved = 1.0 - smoothstep(0.3, 1.0, footprint(point) * length(field.xy) / max(8.0 * abs(field.z) + length(field.xy), 1e-12));
    return WakeSample(field.xy * kept * is_resolved, field.z * kept, 1.0 - exp(-field.w));
}
