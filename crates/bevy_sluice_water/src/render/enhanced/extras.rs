//! All else that the module's shaders need for one body in one view, in the layout of `bindings.wgsl`.

use bevy::{prelude::*, render::render_resource::ShaderType};

use super::foam::{MAX_FOLDS, fold_threshold, folds};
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
    /// The distance between the vertices near the eye, in metres.
    pub mesh_spacing: f32,
    /// The mirror's level, and its projection of places measured from the eye.
    pub mirror: Option<(f32, Mat4)>,
    /// The skybox's rotation, and its brightness after exposure.
    pub skybox: Option<(Quat, f32)>,
}

#[derive(ShaderType, Clone)]
pub(super) struct ExtrasUniform {
    mirror_clip_from_eye: Mat4,
    eye_from_mirror_clip: Mat4,
    skybox_from_world: Mat3,
    folds: [Vec4; MAX_FOLDS],
    wake_focus: Vec3,
    fold_count: u32,
    is_lens_under: u32,
    mesh_spacing: f32,
    fold_threshold: f32,
    whitecap_share: f32,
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
        let WaterSurface { profile, waves, .. } = &*body.surface;
        let (mirror_level, mirror_clip_from_eye) =
            view.mirror.unwrap_or((NO_MIRROR, Mat4::IDENTITY));
        let (skybox_rotation, skybox_brightness) = view.skybox.unwrap_or_default();

        let whitecap_share = (waves.whitecap_share() * profile.whitecaps).min(0.2);
        let folds = if whitecap_share > 1e-5 {
            folds(&body.surface, view.eye, view.seconds)
        } else {
            Vec::new()
        };
        Self {
            mirror_clip_from_eye,
            eye_from_mirror_clip: mirror_clip_from_eye.inverse(),
            skybox_from_world: Mat3::from_quat(skybox_rotation.inverse()),
            fold_count: folds.len() as u32,
            folds: std::array::from_fn(|index| folds.get(index).copied().unwrap_or_default()),
            wake_focus: wake_focus.unwrap_or(Vec3::ONE),
            is_lens_under: (submersion == CameraSubmersion::Under).into(),
            mesh_spacing: view.mesh_spacing,
            fold_threshold: fold_threshold(whitecap_share),
            whitecap_share,
            mirror_level: mirror_level - view.eye.y,
            skybox_brightness,
            // Cox and Munk's mean square slope grows by 0.005 per m/s, and the bands hold most of it.
            capillary_roughness: 0.0006
                * waves.wind_speed()
                * profile.wave_energy
                * profile.wave_energy,
            undulation: 0.007 * smoothstep(0.0, 0.05, profile.drift),
            lava_peak,
        }
    }
}
