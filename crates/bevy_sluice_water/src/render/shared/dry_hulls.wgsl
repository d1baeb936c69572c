// The hulls that water stays out of. `dry_mask.rs` does the same test on the CPU, and explains the table.
#define_import_path bevy_sluice::dry_hulls

#import bevy_sluice::body::body
#import bevy_sluice::square_rays::ray_through

const HEIGHTS: u32 = 24u;
const RAYS: u32 = 64u;

// Where each part of a hull's floats starts, after the matrix from the eye's space to its unit box.
const LID_SLOPES_AND_CURVES: u32 = 16u;
const LID_HEIGHT: u32 = 20u;
const REACHES: u32 = 24u;

#if AVAILABLE_STORAGE_BUFFER_BINDINGS == 0
@group(1) @binding(6) var dry_hulls: texture_2d<f32>;

fn float_of(hull: u32, at: u32) -> f32 {
    return textureLoad(dry_hulls, vec2(at, hull), 0).x;
}
#else
@group(1) @binding(6) var<storage> dry_hulls: array<f32>;

fn float_of(hull: u32, at: u32) -> f32 {
    return dry_hulls[hull * (REACHES + HEIGHTS * RAYS) + at];
}
#endif

fn vector_of(hull: u32, at: u32) -> vec3<f32> {
    return vec3(float_of(hull, at), float_of(hull, at + 1u), float_of(hull, at + 2u));
}

fn unit_of(hull: u32, from_eye: vec3<f32>) -> vec3<f32> {
    return mat3x3(vector_of(hull, 0u), vector_of(hull, 4u), vector_of(hull, 8u)) * from_eye + vector_of(hull, 12u);
}

fn reach_of(hull: u32, ray: u32, height: f32) -> f32 {
    let row = min(u32(height), HEIGHTS - 2u);
    let below = REACHES + row * RAYS + ray % RAYS;
    return mix(float_of(hull, below), float_of(hull, below + RAYS), height - f32(row));
}

fn lid_of(hull: u32, place: vec2<f32>) -> f32 {
    let shape = vec4(vector_of(hull, LID_SLOPES_AND_CURVES), float_of(hull, LID_SLOPES_AND_CURVES + 3u));
    return float_of(hull, LID_HEIGHT) + dot(shape.xy + shape.zw * place, place);
}

fn is_in_hull(from_eye: vec3<f32>) -> bool {
    for (var hull = body.first_dry_hull; hull < body.end_dry_hull; hull += 1u) {
        let unit = unit_of(hull, from_eye);
        if all(abs(unit) < vec3(1.0)) && unit.y < lid_of(hull, unit.xz) {
            let out = max(max(abs(unit.x), abs(unit.z)), 1e-6);
            let ray = ray_through(unit.xz / out, RAYS);
            let height = (unit.y + 1.0) / 2.0 * f32(HEIGHTS - 1u);
            if out * mix(1.0 / reach_of(hull, u32(ray), height), 1.0 / reach_of(hull, u32(ray) + 1u, height), fract(ray)) < 1.0 {
                return true;
            }
        }
    }
    return false;
}

// Whether a hull keeps this body's water from a place. The water in a boat is kept from all that is outside it.
fn is_kept_dry(from_eye: vec3<f32>) -> bool {
    return is_in_hull(from_eye) != (body.is_within_hull != 0u);
}
