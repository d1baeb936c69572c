// What the Enhanced module binds beside the wave table, for one body in one view.
#define_import_path bevy_sluice::bindings

struct Wake {
    // The place from the eye, the radius, and how far from there its marks reach.
    swimmer: vec4<f32>,
    // Newest first: the place from the eye, the age in seconds, and the speed at the time.
    marks: array<vec4<f32>, 12>,
}

struct Extras {
    mirror_clip_from_eye: mat4x4<f32>,
    eye_from_mirror_clip: mat4x4<f32>,
    skybox_from_world: mat3x3<f32>,
    // The bands whose crests break: the wave vector, a weight and the phase at the eye.
    folds: array<vec4<f32>, 16>,
    wakes: array<Wake, 8>,
    fold_count: u32,
    wake_count: u32,
    // Standard deviations of the fold at which a crest breaks, and the share of the sea that does.
    fold_threshold: f32,
    whitecap_share: f32,
    // The mirror's plane from the eye. Out of reach when there is no mirror.
    mirror_level: f32,
    skybox_brightness: f32,
    // The mean square slope of ripples shorter than any band.
    capillary_roughness: f32,
    undulation: f32,
    lava_peak: f32,
}

@group(2) @binding(1) var<uniform> extras: Extras;
// The opaque scene's colour, and its depth in alpha.
@group(2) @binding(2) var scene_texture: texture_2d<f32>;
@group(2) @binding(3) var mirror_texture: texture_2d<f32>;
@group(2) @binding(4) var skybox_texture: texture_cube<f32>;
@group(2) @binding(5) var clamp_sampler: sampler;
#ifdef MULTISAMPLED
@group(2) @binding(6) var mirror_depth: texture_depth_multisampled_2d;
#else
@group(2) @binding(6) var mirror_depth: texture_depth_2d;
#endif
