// How much a surface of water reflects.
#define_import_path bevy_sluice::optics

const REFRACTIVE_INDEX: f32 = 1.333;

// The Fresnel equations for unpolarised light that comes from the air.
fn fresnel(cos_incident: f32) -> f32 {
    let outside = saturate(cos_incident);
    let inside = sqrt(1.0 - (1.0 - outside * outside) / (REFRACTIVE_INDEX * REFRACTIVE_INDEX));
    let across = (outside - REFRACTIVE_INDEX * inside) / (outside + REFRACTIVE_INDEX * inside);
    let along = (REFRACTIVE_INDEX * outside - inside) / (REFRACTIVE_INDEX * outside + inside);
    return 0.5 * (across * across + along * along);
}

// Facets that face the eye fill more of a pixel than those that face away, so rough water seen at a
// grazing angle leans toward the viewer. That is why the far sea is darker than the sky over it.
fn visible_normal(normal: vec3<f32>, to_eye: vec3<f32>, roughness: f32) -> vec3<f32> {
    let facing = dot(normal, to_eye);
    let spread = sqrt(0.5 * roughness);
    let lean = max(-facing, 0.0) + 1.25 * spread * spread / (spread + 1.25 * max(facing, 0.0) + 1e-5);
    return normalize(normal + to_eye * lean);
}

// The radiance toward the eye per unit of illuminance, from facets with Gaussian slopes (Cox and Munk).
fn glitter(normal: vec3<f32>, to_eye: vec3<f32>, to_light: vec3<f32>, roughness: f32) -> f32 {
    let halfway = (to_eye + to_light) / max(length(to_eye + to_light), 1e-6);
    let aligned = max(dot(normal, halfway), 1e-3);
    let squared = aligned * aligned;
    let facets = exp((squared - 1.0) / (squared * roughness)) / (3.1415927 * roughness * squared * squared);
    let unmasked = saturate(dot(normal, to_light) * inverseSqrt(roughness));
    return fresnel(dot(to_eye, halfway)) * facets * unmasked / (4.0 * (max(dot(normal, to_eye), 0.0) + 0.5 * sqrt(roughness) + 0.02));
}
