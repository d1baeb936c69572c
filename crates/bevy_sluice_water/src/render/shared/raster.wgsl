// What the mesh hands to a fragment shader, for either of its sides.
#define_import_path bevy_sluice::raster

#import bevy_sluice::body::{Point, Spot}
#import bevy_sluice::camera::{is_orthographic, to_view}
#import bevy_sluice::dry_hulls::is_kept_dry

// Metres beyond any patch, and small enough to square.
const FARTHEST: f32 = 1e7;

struct Varyings {
    @builtin(position) clip: vec4<f32>,
    @location(0) from_eye: vec3<f32>,
    @location(1) rest: vec2<f32>,
    @location(2) lift: f32,
}

fn point_of(in: Varyings) -> Point {
    // With multisampling, a pixel's centre may lie over the horizon, which puts its place behind the eye.
    let side = select(1.0, -1.0, to_view(in.from_eye).z > 0.0 && !is_orthographic());
    let rest = clamp(in.rest * side, vec2(-FARTHEST), vec2(FARTHEST));
    let from_eye = clamp(in.from_eye * vec3(side, 1.0, side), vec3(-FARTHEST), vec3(FARTHEST));
    return Point(in.clip.xy, from_eye, rest, dpdx(rest), dpdy(rest), in.lift);
}

// A shader shades every pixel, and discards those that are not water as its very last step. An earlier discard leaves
// the derivatives of the pixels beside it undefined. An earlier return crashes Mesa 26's software driver, in the next
// loop over the lights.
fn is_water(point: Point, spot: Spot) -> bool {
    return spot.is_inside && !is_kept_dry(point.from_eye);
}
