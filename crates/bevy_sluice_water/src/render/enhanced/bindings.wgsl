// What the Enhanced module binds beside the wave table, for one body in one view.
#define_import_path bevy_sluice::bindings

struct Extras {
    mirror_clip_from_eye: mat4x4<f32>,
    eye_from_mirror_clip: mat4x4<f32>,
    skybox_from_world: mat3x3<f32>,
    // The bands whose crests break: the wave vector, a weight and the phase at the eye.
    folds: array<vec4<f32>, 16>,
    // The middle of the wake field from the eye, and the metres from there within which it is fine.
    wake_focus: vec3<f32>,
    fold_count: u32,
    // 1 if the surface is nowhere near the lens, which is under it.
    is_lens_under: u32,
    // Between the vertices near the eye.
    mesh_spacing: f32,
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
// As `copy.wgsl` packs it.
@group(2) @binding(2) var scene_texture: texture_2d<u32>;
@group(2) @binding(3) var mirror_texture: texture_2d<f32>;
#ifdef ATMOSPHERE
@group(2) @binding(4) var sky_texture: texture_2d<f32>;
#else
@group(2) @binding(4) var sky_texture: texture_cube<f32>;
#endif
@group(2) @binding(5) var clamp_sampler: sampler;
// The mirror's. For the passes that cover the view, the view's own.
#ifdef MULTISAMPLED
@group(2) @binding(6) var depth_texture: texture_depth_multisampled_2d;
#else
@group(2) @binding(6) var depth_texture: texture_depth_2d;
#endif
// Slope, height and foam.
@group(2) @binding(7) var wake_field: texture_2d<f32>;
