// What the water reflects where no scenery is in the way.
#define_import_path bevy_sluice::sky

#import bevy_sluice::bindings::{clamp_sampler, extras, skybox_texture}
#import bevy_sluice::body::body
#import bevy_sluice::camera::fog_colour_or
#import bevy_sluice::features::{has, INDOOR, SHELTERED, SKYBOX}

fn is_indoors() -> bool {
    return has(INDOOR) && has(SHELTERED);
}

// `spread` is the angle in radians over which it is blurred.
fn sky_colour(direction: vec3<f32>, spread: f32) -> vec3<f32> {
    if is_indoors() {
        return fog_colour_or(body.colour);
    }
    // A ray that would go into the next wave is reflected by it, and up again.
    let upward = vec3(direction.x, max(abs(direction.y), 0.5 * spread), direction.z);
    if has(SKYBOX) {
        let texels = spread * f32(textureDimensions(skybox_texture).x) / 1.57;
        let toward = extras.skybox_from_world * upward * vec3(1.0, 1.0, -1.0);
        return textureSampleLevel(skybox_texture, clamp_sampler, toward, log2(max(texels, 1.0))).rgb * extras.skybox_brightness;
    }
    return mix(body.horizon, body.zenith, sqrt(saturate(upward.y)));
}

// The mean of the sky over a level surface.
fn skylight() -> vec3<f32> {
    return 0.5 * (sky_colour(vec3(0.7, 0.7, 0.0), 0.8) + sky_colour(vec3(-0.7, 0.7, 0.0), 0.8));
}
