//! All else that the module's shaders need for one body in one view, in the layout of `bindings.wgsl`.

use std::f32::consts::TAU;

use bevy::{
    math::{Vec3Swizzles, ops},
    prelude::*,
    render::{Extract, render_resource::ShaderType},
};

use super::{
    super::{extract::SceneBody, lens::Lens},
    wakes::{Mark, Wakes},
};
use crate::{
    LavaBloom, LavaGlow,
    model::{Surface, smoothstep},
};

const MAX_FOLDS: usize = 16;

/// Longer waves carry the breaking ones, and seldom break themselves.
const LONGEST_BREAKING_M: f32 = 45.0;

/// A level that no water has.
const NO_MIRROR: f32 = 1e30;

/// What the module takes from the main world beside the scene.
#[derive(Resource, Default)]
pub(super) struct Surroundings {
    /// Sorted by their water.
    marks: Vec<Mark>,
    bloom: LavaBloom,
}

impl Surroundings {
    pub fn marks_on(&self, water: Entity) -> &[Mark] {
        let from_first = &self.marks[self.marks.partition_point(|mark| mark.water < water)..];
        &from_first[..from_first.partition_point(|mark| mark.water == water)]
    }
}

pub(super) fn extract_surroundings(
    mut surroundings: ResMut<Surroundings>,
    wakes: Extract<Res<Wakes>>,
    lava: Extract<Res<LavaGlow>>,
) {
    surroundings.marks.clear();
    surroundings.marks.extend(&wakes.marks);
    surroundings.marks.sort_by_key(|mark| mark.water);
    surroundings.bloom = lava.bloom;
}

/// What holds for all bodies in a view.
pub(super) struct ViewExtras {
    pub eye: Vec3,
    pub seconds: f64,
    /// Between the vertices near the eye, in metres.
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
        surroundings: &Surroundings,
        lens: Lens,
        wake_focus: Option<Vec3>,
    ) -> Self {
        let Surface { profile, waves, .. } = &*body.surface;
        let (mirror_level, mirror_clip_from_eye) =
            view.mirror.unwrap_or((NO_MIRROR, Mat4::IDENTITY));
        let (skybox_rotation, skybox_brightness) = view.skybox.unwrap_or_default();

        let whitecap_share = (waves.whitecap_share() * profile.whitecaps).min(0.2);
        let folds = if whitecap_share > 1e-5 {
            folds(&body.surface, view)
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
            is_lens_under: (lens == Lens::Under).into(),
            mesh_spacing: view.mesh_spacing,
            // Foam is a lace, so more must fold than ends up white.
            fold_threshold: deviations_exceeded_by(whitecap_share * 1.6),
            whitecap_share,
            mirror_level: mirror_level - view.eye.y,
            skybox_brightness,
            // Cox and Munk's mean square slope grows by 0.005 per m/s, and the bands hold most of it.
            capillary_roughness: 0.0006
                * waves.wind_speed()
                * profile.wave_energy
                * profile.wave_energy,
            undulation: 0.007 * smoothstep(0.0, 0.05, profile.drift),
            lava_peak: match surroundings.bloom {
                LavaBloom::Off => 1.0,
                LavaBloom::Low => 4.0,
                LavaBloom::High => 12.0,
            },
        }
    }
}

/// The bands whose crests gather and fold, weighted so that their sum has a variance of 1.
///
/// They run from the spectrum's peak down to a fifth of it. The next two join at a falling weight, since
/// so few long bands alone would break in a lattice.
fn folds(surface: &Surface, view: &ViewExtras) -> Vec<Vec4> {
    let peak = surface
        .waves
        .peak_wavelength()
        .min(surface.profile.longest_wave)
        .min(LONGEST_BREAKING_M);
    let weighted = surface.waves.bands.iter().map(|band| {
        let wavenumber = band.wave_vector.length();
        let of_peak = TAU / wavenumber / peak;
        let weight = band.amplitude
            * wavenumber
            * smoothstep(0.11, 0.2, of_peak)
            * (1.0 - smoothstep(0.9, 1.5, of_peak));
        Vec4::from((
            band.wave_vector,
            weight,
            band.phase_at(view.eye.xz().as_dvec2(), view.seconds),
        ))
    });
    let mut folds: Vec<Vec4> = weighted
        .filter(|fold| fold.z > 0.0)
        .take(MAX_FOLDS)
        .collect();
    let deviation = folds
        .iter()
        .map(|fold| fold.z * fold.z / 2.0)
        .sum::<f32>()
        .sqrt();
    folds.iter_mut().for_each(|fold| fold.z /= deviation);
    folds
}

/// How many standard deviations a normal variable exceeds with this chance (Abramowitz and Stegun, 26.2.22).
fn deviations_exceeded_by(chance: f32) -> f32 {
    let root = (-2.0 * ops::ln(chance.max(1e-30))).sqrt();
    root - (2.30753 + 0.27061 * root) / (1.0 + 0.99229 * root + 0.04481 * root * root)
}
