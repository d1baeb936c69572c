// What wakes do to the mesh and to a pixel.
#define_import_path bevy_sluice::wakes

#import bevy_sluice::bindings::{clamp_sampler, extras, wake_field}
#import bevy_sluice::body::{Point, Spot}
#import bevy_sluice::displacement::mesh_offset
#import bevy_sluice::features::{is_on, WAKES}
#import bevy_sluice::wake_lookup::field_at

// A wave breaks before it gets much steeper than this.
const STEEPEST: f32 = 0.4;

struct WakeSample {
    slope: vec2<f32>,
    height: f32,
    foam: f32,
}

fn wakes(point: Point) -> WakeSample {
    let field = field_at(wake_field, clamp_sampler, extras.wake_focus, point.from_eye.xz);
    let steepness = length(field.xy) / STEEPEST;
    return WakeSample(field.xy * inverseSqrt(1.0 + steepness * steepness), field.z, 1.0 - exp(-field.w));
}

// The offset of a vertex, with the wakes that lie where the waves have carried it.
fn offset_with_wakes(rest: vec2<f32>, spot: Spot) -> vec4<f32> {
    var offset = mesh_offset(rest, spot);
    if is_on(WAKES) {
        offset.y += field_at(wake_field, clamp_sampler, extras.wake_focus, rest + offset.xz).z;
    }
    return offset;
}
