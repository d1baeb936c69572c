// What a game's look is given. This module never changes: a later version will have another name.
#define_import_path bevy_sluice::look_v1

struct Surface {
    // A look may change these four.
    // The share of daylight that deep water sends back.
    colour: vec3<f32>,
    normal: vec3<f32>,
    // The share of the pixel that foam hides, from 0 to 1.
    foam: f32,
    // The mean square slope within the pixel: 0 is a mirror, and 0.1 is a gale from afar.
    roughness: f32,

    position: vec3<f32>,
    to_eye: vec3<f32>,
    // Metres for patterns. They ride the waves, no shift of the origin moves them, and they wrap at 4096.
    place: vec2<f32>,
    // It wraps at 1024.
    seconds: f32,
    // Metres over the mean level, and down to whatever is drawn behind the water.
    height: f32,
    depth: f32,
    // How much air breakers, wakes and whitecaps have mixed in, from 0 to 1. It is smooth where `foam` is a lace.
    churn: f32,
}
