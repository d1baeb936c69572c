//! All else that the module's shaders need for one body in one view, in the layout of `bindings.wgsl`.

use bevy::{math::Vec3Swizzles, prelude::*, render::render_resource::ShaderType};

use super::{
    foam::Whitecaps,
    surface::ripples::{OCTAVES, Octave, Ripples},
};
use crate::{
    model::{WaterSurface, smoothstep},
    render::shared::{extract::SceneBody, submersion::CameraSubmersion},
};

/// A level that no water has.
const NO_MIRROR: f32 = 1e30;

/// What holds for all bodies in a view.
pub(super) struct ViewExtras {
    pub eye: Vec3,
    pub seconds: f64,
    /// In mm an hour.
    pub rain: f32,
    /// The distance between the vertices near the eye, in metres.
    pub mesh_spacing: f32,
    /// The mirror's level, and its projection of places measured from the eye.
    pub mirror: Option<(f32, Mat4)>,
    /// The skybox's rotation, and its brightness after exposure.
    pub skybox: Option<(Quat, f32)>,
}

#[derive(ShaderType, Clone)]
pub(super) struct ExtrasUniform {
    octaves: [Octave; OCTAVES],
    whitecaps: Whitecaps,
    mirror_clip_from_eye: Mat4,
    eye_from_mirror_clip: Mat4,
    skybox_from_world: Mat3,
    wake_focus: Vec3,
    octave_count: u32,
    is_lens_under: u32,
    mesh_spacing: f32,
    rain: f32,
    mirror_level: f32,
    skybox_brightness: f32,
    capillary_roughness: f32,
    undulation: f32,
    lava_peak: f32,
}

impl ExtrasUniform {
    pub fn new(
        body: &SceneBody,
        view: &ViewExtras,
        lava_peak: f32,
        submersion: CameraSubmersion,
        wake_focus: Option<Vec3>,
    ) -> Self {
        let WaterSurface { profile, .. } = &*body.surface;
        let (mirror_level, mirror_clip_from_eye) =
            view.mirror.unwrap_or((NO_MIRROR, Mat4::IDENTITY));
        let (skybox_rotation, skybox_brightness) = view.skybox.unwrap_or_default();

        let eye = body.surface.absolute(view.eye.xz());
        let ripples = Ripples::new(&body.surface, eye, view.seconds);
        Self {
            octaves: ripples.octaves,
            whitecaps: Whitecaps::new(&body.surface, eye, view.seconds),
            mirror_clip_from_eye,
            eye_from_mirror_clip: mirror_clip_from_eye.inverse(),
            skybox_from_world: Mat3::from_quat(skybox_rotation.inverse()),
            octave_count: ripples.count,
            wake_focus: wake_focus.unwrap_or(Vec3::ONE),
            is_lens_under: (submersion == CameraSubmersion::Under).into(),
            mesh_spacing: view.mesh_spacing,
            rain: (view.rain / 50.0).sqrt().min(1.0),
            mirror_level: mirror_level - view.eye.y,
            skybox_brightness,
            capillary_roughness: ripples.capillary_roughness,
            undulation: 0.007 * smoothstep(0.0, 0.05, profile.drift),
            lava_peak,
        }
    }
}
