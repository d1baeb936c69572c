// Ground that flowing water has wetted: darker, with a faint sheen, and drying in patches.

#import bevy_sluice::body::{body, footprint}
#import bevy_sluice::camera::{add_light, fogged, ray_to, to_clip}
#import bevy_sluice::noise::{gaussian, noise, turned_noise}
#import bevy_sluice::raster::{point_of, Varyings}
#import bevy_sluice::stream::{patch_vertex, stream_at}

const PATCH_VERTICES: u32 = 5u;

// The share of its light that soaked ground loses.
const DARKENING: f32 = 0.48;

@vertex
fn vertex(@builtin(vertex_index) index: u32, @location(0) lattice: vec3<f32>, @location(1) first: vec2<f32>) -> Varyings {
    let placed = patch_vertex(body.field, lattice, first, vec2(f32(index % PATCH_VERTICES), f32(index / PATCH_VERTICES)));
    let ground = vec3(placed.x, placed.y - placed.w, placed.z);
    // The terrain is finer than the cells. Coming nearer along the ray clears it, and moves no pixel.
    let ray = ray_to(ground);
    let nearer = min((0.04 + 0.2 * body.field.cell) / max(abs(ray.y), 0.2), 0.5 * length(ground));
    return Varyings(to_clip(ground - ray * nearer), ground, ground.xz, 0.0);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4<f32> {
    let point = point_of(in);
    let blur = footprint(point);
    let ragged = gaussian(noise(point.rest, 9.0 * body.field.cell, vec2(0.0), blur));
    let stream = stream_at(body.field, point.rest + 0.1 * body.field.cell * ragged);
    let patches = gaussian(turned_noise(point.rest, 17.0, vec2(0.0), blur)).x + 0.5 * ragged.x;
    let cover = DARKENING * smoothstep(0.15, 0.7, stream.damp * (1.0 + 0.14 * patches));
    let grazing = 1.0 - abs(ray_to(point.from_eye).y);
    let sheen = body.horizon * (0.01 + 0.12 * pow(max(grazing, 1e-6), 6.0)) * stream.damp * f32(stream.depth < 0.01);
    return vec4(add_light(vec3(0.0), fogged(sheen, point.from_eye)), 1.0) * cover;
}
