// A level's stains and the weather, over a surface that is already drawn.

#import bevy_pbr::{
    forward_io::VertexOutput,
    mesh_functions::get_tag,
    mesh_view_bindings::view,
    pbr_fragment::pbr_input_from_standard_material,
    pbr_functions::{apply_pbr_lighting, calculate_view, main_pass_post_lighting_processing, visibility_range_dither},
    pbr_types::STANDARD_MATERIAL_FLAGS_UNLIT_BIT,
}
#ifdef OIT_ENABLED
#import bevy_core_pipeline::oit::oit_draw
#endif
#import bevy_sluice::store::NO_HEIGHT
#import bevy_sluice::tiles::{level_stains, patch_at}
#import bevy_sluice::weather::{under_water, weather_on}

// The surface's alpha under which there is no stain, and that from which there is all of it.
@group(#{MATERIAL_BIND_GROUP}) @binding(204) var<uniform> fade: vec4<f32>;

@fragment
fn fragment(in: VertexOutput, @builtin(front_facing) is_front: bool) -> @location(0) vec4<f32> {
    let toward_eye = calculate_view(in.world_position, view.clip_from_view[3].w == 1.0);
    let smooth_normal = normalize(in.world_normal) * select(-1.0, 1.0, is_front);
    let surface = patch_at(in.world_position.xyz, smooth_normal, toward_eye);
    let tag = get_tag(in.instance_index);
    let line = select(f32(i32(tag >> 8u) - (1i << 23u)) / 500.0, NO_HEIGHT, tag < 256u);
    let film = under_water(level_stains(surface), weather_on(surface, (f32(tag & 255u) - 1.0) / 254.0, line));
    // A pixel beside a wet one goes on, since the surface's textures are read with its help.
    if film.cover + fwidthFine(film.cover) < 0.004 {
        discard;
    }
    var pbr = pbr_input_from_standard_material(in, is_front);
#ifdef VISIBILITY_RANGE_DITHER
    visibility_range_dither(in.position, in.visibility_range_dither);
#endif
    let alpha = pbr.material.base_color.a;
    let held = select(f32(alpha >= fade.x), saturate((alpha - fade.x) / (fade.y - fade.x)), fade.x < fade.y);
    if film.cover * held < 0.004 {
        discard;
    }

    let roughness = 1.0 - saturate(film.gloss / film.cover);
    let opacity = saturate(film.albedo.a / film.cover);
    let light = film.albedo.rgb / film.cover;
    pbr.N = normalize(normalize(mix(pbr.N, smooth_normal, saturate(film.filling / film.cover))) - film.tilt);
    pbr.material.base_color = vec4(light, 1.0);
    // A crust reflects less than a liquid.
    pbr.material.reflectance = vec3(mix(0.5, 0.2, smoothstep(0.3, 0.8, roughness)));
    // A highlight narrower than a pixel would sparkle.
    pbr.material.perceptual_roughness = max(roughness, 0.09 + min(10.0 * surface.width, 0.15) * saturate(8.0 * (1.0 - film.filling)));
    var lit = light;
    if (pbr.material.flags & STANDARD_MATERIAL_FLAGS_UNLIT_BIT) == 0u {
        lit = apply_pbr_lighting(pbr).rgb;
    }

    // What shows through has its fog already.
    let fog = main_pass_post_lighting_processing(pbr, vec4(0.0, 0.0, 0.0, 1.0)).rgb;
    let shown = main_pass_post_lighting_processing(pbr, vec4(lit, 1.0)).rgb;
    let colour = vec4(max(shown - fog * (1.0 - opacity), vec3(0.0)), opacity) * film.cover * held;
#ifdef OIT_ENABLED
    let blended = max(colour.a, 0.02);
    oit_draw(in.position, vec4(colour.rgb / blended, blended));
    return vec4(0.0);
#else
    return colour;
#endif
}

// For a camera that leaves no room for the coat's buffer.
@fragment
fn nothing(in: VertexOutput) -> @location(0) vec4<f32> {
    return vec4(0.0);
}
