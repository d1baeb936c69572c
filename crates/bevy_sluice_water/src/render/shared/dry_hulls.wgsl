// The hulls that water stays out of. `dry_mask.rs` does the same test on the CPU, and explains the table.
#define_import_path bevy_sluice::dry_hulls

#import bevy_sluice::body::body

const HEIGHTS: u32 = 24u;
const RAYS: u32 = 64u;

struct DryHull {
    unit_from_eye: mat4x4<f32>,
    reaches: array<f32, 1536>,
}

@group(1) @binding(6) var<storage> dry_hulls: array<DryHull>;

fn ray_through(on_square: vec2<f32>) -> f32 {
    let along_x = select(5.0 - on_square.y, 1.0 + on_square.y, on_square.x > 0.0);
    let along_z = select(7.0 + on_square.x, 3.0 - on_square.x, on_square.y > 0.0);
    return select(along_z, along_x, abs(on_square.x) >= abs(on_square.y)) * f32(RAYS / 8u);
}

fn reach_of(hull: u32, ray: u32, height: f32) -> f32 {
    let row = min(u32(height), HEIGHTS - 2u);
    let below = row * RAYS + ray % RAYS;
    return mix(dry_hulls[hull].reaches[below], dry_hulls[hull].reaches[below + RAYS], height - f32(row));
}

fn is_in_dry_hull(from_eye: vec3<f32>) -> bool {
    for (var hull = body.first_dry_hull; hull < body.end_dry_hull; hull += 1u) {
        let unit = (dry_hulls[hull].unit_from_eye * vec4(from_eye, 1.0)).xyz;
        if all(abs(unit) < vec3(1.0)) {
            let out = max(max(abs(unit.x), abs(unit.z)), 1e-6);
            let ray = ray_through(unit.xz / out);
            let height = (unit.y + 1.0) / 2.0 * f32(HEIGHTS - 1u);
            if out * mix(1.0 / reach_of(hull, u32(ray), height), 1.0 / reach_of(hull, u32(ray) + 1u, height), fract(ray)) < 1.0 {
                return true;
            }
        }
    }
    return false;
}
