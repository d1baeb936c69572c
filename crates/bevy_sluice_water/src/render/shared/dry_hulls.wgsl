// The hulls that water stays out of. `dry_mask.rs` does the same test on the CPU, and explains the table.
#define_import_path bevy_sluice::dry_hulls

#import bevy_sluice::body::body
#import bevy_sluice::square_rays::ray_through

const HEIGHTS: u32 = 24u;
const RAYS: u32 = 64u;

struct DryHull {
    unit_from_eye: mat4x4<f32>,
    // The slopes and the curves of the lid along X and Z, and its height in the middle.
    lid_shape: vec4<f32>,
    lid_height: vec4<f32>,
    reaches: array<f32, 1536>,
}

@group(1) @binding(6) var<storage> dry_hulls: array<DryHull>;

fn reach_of(hull: u32, ray: u32, height: f32) -> f32 {
    let row = min(u32(height), HEIGHTS - 2u);
    let below = row * RAYS + ray % RAYS;
    return mix(dry_hulls[hull].reaches[below], dry_hulls[hull].reaches[below + RAYS], height - f32(row));
}

fn lid_of(hull: u32, place: vec2<f32>) -> f32 {
    let shape = dry_hulls[hull].lid_shape;
    return dry_hulls[hull].lid_height.x + dot(shape.xy + shape.zw * place, place);
}

fn is_in_hull(from_eye: vec3<f32>) -> bool {
    for (var hull = body.first_dry_hull; hull < body.end_dry_hull; hull += 1u) {
        let unit = (dry_hulls[hull].unit_from_eye * vec4(from_eye, 1.0)).xyz;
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
