// What the water reflects where no scenery is in the way.
#define_import_path bevy_sluice::sky

#import bevy_pbr::mesh_view_bindings::view
#import bevy_sluice::bindings::{clamp_sampler, extras, sky_texture}
#import bevy_sluice::body::body
#import bevy_sluice::camera::fog_colour_or
#import bevy_sluice::features::{has, is_on, INDOOR, SHELTERED, SKYBOX}

fn is_indoors() -> bool {
    return has(INDOOR) && is_on(SHELTERED);
}

// It is blurred by `spread` radians each way.
fn sky_colour(direction: vec3<f32>, spread: f32) -> vec3<f32> {
    if is_indoors() {
        return fog_colour_or(body.colour);
    }
    // A ray that would go into the next wave is reflected by it, and up again.
    let upward = vec3(direction.x, max(abs(direction.y), 0.5 * spread), direction.z);
#ifdef ATMOSPHERE
    // Bevy's table of the sky: the bearing across, and the root of the elevation up from the middle.
    let elevation = saturate(asin(min(upward.y, 1.0)) / 1.5707963);
    let uv = vec2(0.5 + atan2(-upward.x, upward.z + 1e-9) / 6.2831853, 0.49 - 0.49 * sqrt(elevation));
    return textureSampleLevel(sky_texture, clamp_sampler, uv, 0.0).rgb * view.exposure;
#else
    if has(SKYBOX) {
        let texels = 2.0 * spread * f32(textureDimensions(sky_texture).x) / 1.57;
        let toward = extras.skybox_from_world * upward * vec3(1.0, 1.0, -1.0);
        return textureSampleLevel(sky_texture, clamp_sampler, toward, log2(max(texels, 1.0))).rgb * extras.skybox_brightness;
    }
    return mix(body.horizon, body.zenith, sqrt(saturate(upward.y)));
#endif
}

// The mean of the sky over a level surface.
fn skylight() -> vec3<f32> {
    return 0.5 * (sky_colour(vec3(0.7, 0.7, 0.0), 0.4) + sky_colour(vec3(-0.7, 0.7, 0.0), 0.4));
}
