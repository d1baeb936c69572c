// The view's projection, fog and tonemapping, for places measured from the eye.
#define_import_path bevy_sluice::camera

#import bevy_pbr::mesh_view_bindings::{lights, view}
#ifdef DISTANCE_FOG
#import bevy_pbr::mesh_view_bindings::fog
#import bevy_pbr::mesh_view_types
#import bevy_pbr::fog::{atmospheric_fog, exponential_fog, exponential_squared_fog, linear_fog}
#endif
#ifdef ATMOSPHERE
#import bevy_pbr::atmosphere::bruneton_functions::transmittance_lut_r_mu_to_uv
#import bevy_pbr::mesh_view_bindings::{atmosphere, atmosphere_transmittance_sampler, atmosphere_transmittance_texture}
#endif
#ifdef TONEMAP_IN_SHADER
#import bevy_core_pipeline::tonemapping::tone_mapping
#endif

fn is_orthographic() -> bool {
    return view.clip_from_view[3].w == 1.0;
}

fn to_view(from_eye: vec3<f32>) -> vec3<f32> {
    return (view.view_from_world * vec4(from_eye, 0.0)).xyz;
}

fn to_clip(from_eye: vec3<f32>) -> vec4<f32> {
    return view.clip_from_view * vec4(to_view(from_eye), 1.0);
}

// The perspective divide. `w` is 0 in the plane of the eye, and at infinity.
fn divided(place: vec4<f32>) -> vec3<f32> {
    return place.xyz / select(place.w, 1e-12, abs(place.w) < 1e-12);
}

// The place at a pixel and a depth. The sky's depth of 0 would put it at infinity.
fn unproject(pixel: vec2<f32>, depth: f32) -> vec3<f32> {
    let ndc = ((pixel - view.main_pass_viewport.xy) / view.main_pass_viewport.zw - 0.5) * vec2(2.0, -2.0);
    let place = view.view_from_clip * vec4(ndc, max(depth, 1e-8), 1.0);
    return (view.world_from_view * vec4(divided(place), 0.0)).xyz;
}

// The unit direction in which the camera looks at a place.
fn ray_to(from_eye: vec3<f32>) -> vec3<f32> {
    return normalize(select(from_eye, -view.world_from_view[2].xyz, is_orthographic()));
}

// A directional light's illuminance after exposure, and after any atmosphere.
fn daylight_colour(light: u32) -> vec3<f32> {
    var colour = lights.directional_lights[light].color.rgb * view.exposure;
#ifdef ATMOSPHERE
    let uv = transmittance_lut_r_mu_to_uv(atmosphere, atmosphere.inner_radius + 1.0, max(lights.directional_lights[light].direction_to_light.y, 0.0));
    colour *= textureSampleLevel(atmosphere_transmittance_texture, atmosphere_transmittance_sampler, uv, 0.0).rgb;
#endif
    return colour;
}

fn fogged(colour: vec3<f32>, from_eye: vec3<f32>) -> vec3<f32> {
#ifdef DISTANCE_FOG
    let reach = max(length(from_eye), 1e-6);
    var scattering = vec3(0.0);
    if fog.directional_light_color.a > 0.0 {
        for (var light = 0u; light < lights.n_directional_lights; light += 1u) {
            let toward = dot(from_eye / reach, lights.directional_lights[light].direction_to_light);
            scattering += pow(max(toward, 1e-6), fog.directional_light_exponent) * daylight_colour(light);
        }
    }
    let clear = vec4(colour, 1.0);
    if fog.mode == mesh_view_types::FOG_MODE_LINEAR {
        return linear_fog(fog, clear, reach, scattering).rgb;
    } else if fog.mode == mesh_view_types::FOG_MODE_EXPONENTIAL {
        return exponential_fog(fog, clear, reach, scattering).rgb;
    } else if fog.mode == mesh_view_types::FOG_MODE_EXPONENTIAL_SQUARED {
        return exponential_squared_fog(fog, clear, reach, scattering).rgb;
    } else if fog.mode == mesh_view_types::FOG_MODE_ATMOSPHERIC {
        return atmospheric_fog(fog, clear, reach, scattering).rgb;
    }
#endif
    return colour;
}

fn fog_colour_or(fallback: vec3<f32>) -> vec3<f32> {
#ifdef DISTANCE_FOG
    return fog.base_color.rgb;
#else
    return fallback;
#endif
}

// Adds light to a colour from the picture. A camera without HDR has tonemapped that colour already.
fn add_light(seen: vec3<f32>, light: vec3<f32>) -> vec3<f32> {
#ifdef TONEMAP_IN_SHADER
#ifdef TONEMAP_METHOD_NONE
    return seen + tone_mapping(vec4(light, 1.0), view.color_grading).rgb;
#else
    return seen + tone_mapping(vec4(light, 1.0), view.color_grading).rgb * saturate(1.0 - seen);
#endif
#else
    return seen + light;
#endif
}
