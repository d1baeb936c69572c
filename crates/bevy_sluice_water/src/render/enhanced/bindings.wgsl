// What the Enhanced module binds beside the wave table, for one body in one view.
#define_import_path bevy_sluice::bindings

// One layer of the ripples' texture.
struct Octave {
    // The way that it runs in tiles per metre, and the eye's place on the tile.
    axis_and_offset: vec4<f32>,
    // The cosine and sine of its phase.
    turn: vec2<f32>,
    wavelength: f32,
    // Its root mean square slope.
    slope: f32,
}

// Four of the bands whose crests break.
struct Folds {
    along_x: vec4<f32>,
    along_z: vec4<f32>,
    weight: vec4<f32>,
    // At the eye.
    phase: vec4<f32>,
    frequency: vec4<f32>,
    // The cosine and sine of what the phase was ahead by at the last tap, and of its step from tap to tap.
    cos_last: vec4<f32>,
    sin_last: vec4<f32>,
    cos_step: vec4<f32>,
    sin_step: vec4<f32>,
}

struct Whitecaps {
    folds: array<Folds, 4>,
    // For each shift of bands: its heading, and the eye's place along and across that.
    frames: array<vec4<f32>, 3>,
    frame_strengths: vec3<f32>,
    // The share of a step that has passed since the last tap.
    since_tap: f32,
    // Standard deviations of the fold at which a crest breaks, and the share of the sea that is white.
    threshold: f32,
    share: f32,
    // The length of the waves that break.
    wavelength: f32,
    wind_speed: f32,
}

struct Extras {
    octaves: array<Octave, 6>,
    whitecaps: Whitecaps,
    mirror_clip_from_eye: mat4x4<f32>,
    eye_from_mirror_clip: mat4x4<f32>,
    skybox_from_world: mat3x3<f32>,
    // The middle of the wake field from the eye, and the metres from there within which it is fine.
    wake_focus: vec3<f32>,
    octave_count: u32,
    // 1 if the surface is nowhere near the lens, which is under it.
    is_lens_under: u32,
    // Between the vertices near the eye.
    mesh_spacing: f32,
    // The share of the places for a ring of rain that have one.
    rain: f32,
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
// The slopes of a train of ripples, and of the same a quarter of a period later.
@group(2) @binding(8) var ripple_texture: texture_2d<f32>;
