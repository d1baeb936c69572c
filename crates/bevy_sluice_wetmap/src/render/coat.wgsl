// A film of liquid over a surface that is already drawn.

#import bevy_pbr::{
    forward_io::Vertex,
    pbr_functions::{apply_pbr_lighting, main_pass_post_lighting_processing, visibility_range_dither},
    pbr_types::STANDARD_MATERIAL_FLAGS_UNLIT_BIT,
}
#ifdef OIT_ENABLED
#import bevy_core_pipeline::oit::oit_draw
#endif
#import bevy_sluice::coat_surface::{add_ambient_occlusion, lookups_of, place_vertex, presence, surface_at, Varyings}
#import bevy_sluice::film::{canvas_size, crack, film_far, film_near, is_bare, is_opaque, is_written, island_of, ripple, Film}

@vertex
fn vertex(in: Vertex, @location(8) displaced: vec3<f32>) -> Varyings {
    return place_vertex(in, displaced);
}

@fragment
fn fragment(in: Varyings, @builtin(front_facing) is_front: bool) -> @location(0) vec4<f32> {
    let island = island_of(in.island);
    var place = in.canvas_uv * canvas_size();
    // Every derivative is taken before the first discard.
    let place_steps = mat2x2(dpdx(place), dpdy(place));
    let world_steps = mat2x3(dpdx(in.world), dpdy(in.world));
    let lookups = lookups_of(in);
#ifdef VISIBILITY_RANGE_DITHER
    visibility_range_dither(in.clip, in.dither);
#endif
    let spans = vec2(length(place_steps[0]), length(place_steps[1]));
    var blur = max(max(min(spans.x, spans.y), 0.4 * max(spans.x, spans.y)), 1e-3);
    // With multisampling a pixel's middle can lie far outside its triangle, and off its island.
    for (var attempt = 0; attempt < 5 && !is_written(island, place, blur); attempt++) {
        place = mix(clamp(place, island.low, island.high), 0.5 * (island.low + island.high), 0.1 * f32(attempt));
        blur = max(2.0 * blur, 4.0);
    }

    if is_bare(island, place, blur) {
        discard;
    }

    let farness = smoothstep(1.3, 2.6, blur);
    var film = film_far(island, place, blur);
    if farness < 1.0 {
        let near = film_near(island, place, blur);
        film = Film(mix(near.albedo, film.albedo, farness), mix(near.gloss, film.gloss, farness), mix(near.cover, film.cover, farness), near.head * (1.0 - farness), near.slope * (1.0 - farness));
    }
    let held = presence(in, lookups[0]);
    if film.cover * held < 0.004 {
        discard;
    }
    var pbr = surface_at(in, is_front, lookups[1], lookups[2]);

    let roughness = 1.0 - saturate(film.gloss / film.cover);
    let wetness = 1.0 - smoothstep(0.3, 0.8, roughness);
    let opacity = saturate(film.albedo.a / film.cover);
    if roughness > 0.87 && farness < 1.0 {
        film.cover *= 1.0 - 0.3 * smoothstep(0.87, 0.97, roughness) * crack(place, blur) * (1.0 - farness);
    }

    // Liquid fills the surface's relief while it is wet and thick, and sinks into it as it dries.
    let smooth_normal = normalize(pbr.world_normal) * select(1.0, -1.0, dot(pbr.N, pbr.world_normal) < 0.0);
    let under = normalize(mix(pbr.N, smooth_normal, wetness * mix(0.45, 0.85, opacity)));
    let slope = (film.slope * mix(0.2, 1.0, wetness) + ripple(place) * wetness * (1.0 - farness)) * mix(0.3, 1.0, is_opaque(opacity));
    // Texels to the world, but for a scale that leaves a slope as it is.
    let turn = sign(determinant(place_steps));
    let along_u = (world_steps[0] * place_steps[1].y - world_steps[1] * place_steps[0].y) * turn;
    let along_v = (world_steps[1] * place_steps[0].x - world_steps[0] * place_steps[1].x) * turn;
    let tilt = slope.x * along_u / max(length(along_u), 1e-20) + slope.y * along_v / max(length(along_v), 1e-20);
    pbr.N = normalize(under - tilt);

    let light = film.albedo.rgb / max(film.albedo.a, 1e-4) * opacity * (1.0 - 0.45 * film.head * opacity);
    pbr.material.base_color = vec4(light, 1.0);
    // A crust reflects less than a liquid.
    pbr.material.reflectance = vec3(mix(0.2, 0.5, wetness));
    // A highlight narrower than a pixel would sparkle.
    pbr.material.perceptual_roughness = max(roughness, 0.1 + 0.1 * min(blur, 1.5));
    var lit = light;
    if (pbr.material.flags & STANDARD_MATERIAL_FLAGS_UNLIT_BIT) == 0u {
        add_ambient_occlusion(&pbr);
        lit = apply_pbr_lighting(pbr).rgb;
    }

    // What shows through has its fog already.
    let fog = main_pass_post_lighting_processing(pbr, vec4(0.0, 0.0, 0.0, 1.0)).rgb;
    let shown = main_pass_post_lighting_processing(pbr, vec4(lit, 1.0)).rgb;
    let colour = vec4(max(shown - fog * (1.0 - opacity), vec3(0.0)), opacity) * film.cover * held;
#ifdef OIT_ENABLED
    // Its see-through surface is blended after this pass, and so must the stain be.
    let alpha = max(colour.a, 0.02);
    oit_draw(in.clip, vec4(colour.rgb / alpha, alpha));
    return vec4(0.0);
#else
    return colour;
#endif
}

// For a camera that leaves no room for the coat's textures.
@fragment
fn nothing(in: Varyings) -> @location(0) vec4<f32> {
    return vec4(0.0);
}
