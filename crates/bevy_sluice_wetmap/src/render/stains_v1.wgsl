// Stains for a game's own material. `apply_stains` keeps its name and its meaning in every release.
#define_import_path bevy_sluice::stains_v1

#import bevy_pbr::{forward_io::VertexOutput, pbr_types::PbrInput}
#import bevy_sluice::store::NO_HEIGHT
#import bevy_sluice::film::{canvas_size, film_far, film_near, Island}
#import bevy_sluice::tiles::{blend_films, layer_of, level_stains, patch_at, Layer}
#import bevy_sluice::weather::{under_water, weather_on}

#ifdef CANVAS_STAINS
fn canvas_stains(point: vec3<f32>, uv: vec2<f32>) -> Layer {
    // Bevy's vertices have no room for a fragment's island, so only the finer mips are read.
    let island = Island(vec2(0.0), canvas_size(), 2.0);
    let place = uv * canvas_size();
    let place_steps = mat2x2(dpdx(place), dpdy(place));
    let world_steps = mat2x3(dpdx(point), dpdy(point));
    let spans = vec2(length(place_steps[0]), length(place_steps[1]));
    let blur = max(max(min(spans.x, spans.y), 0.4 * max(spans.x, spans.y)), 1e-3);
    let film = blend_films(film_near(island, place, blur), film_far(island, place, blur), smoothstep(1.3, 2.6, blur));
    let side = sign(determinant(place_steps));
    let along_u = (world_steps[0] * place_steps[1].y - world_steps[1] * place_steps[0].y) * side;
    let along_v = (world_steps[1] * place_steps[0].x - world_steps[0] * place_steps[1].x) * side;
    return layer_of(film, place, blur, along_u / max(length(along_u), 1e-20), along_v / max(length(along_v), 1e-20));
}
#endif

// Lays stains and rain on a surface: its colour, roughness, metal, glow and normal. Call it before any discard.
fn apply_stains(in: VertexOutput, surface: PbrInput) -> PbrInput {
    let smooth_normal = normalize(surface.world_normal);
    let here = patch_at(in.world_position.xyz, smooth_normal, surface.V);
#ifdef CANVAS_STAINS
    let stain = canvas_stains(here.point, in.uv_b);
#else
    let stain = level_stains(here);
#endif
    let film = under_water(stain, weather_on(here, -1.0, NO_HEIGHT));
    var pbr = surface;
    let own = surface.material;
    pbr.material.base_color = vec4(own.base_color.rgb * (1.0 - film.albedo.a) + film.albedo.rgb, own.base_color.a);
    pbr.material.emissive = vec4(own.emissive.rgb * (1.0 - stain.albedo.a), own.emissive.a);
    pbr.material.metallic = own.metallic * (1.0 - stain.albedo.a);
    pbr.material.perceptual_roughness = own.perceptual_roughness * (1.0 - film.cover) + max(film.cover - film.gloss, 0.12 * film.cover);
    pbr.N = normalize(normalize(mix(surface.N, smooth_normal, film.filling)) - film.tilt * film.cover);
    return pbr;
}
