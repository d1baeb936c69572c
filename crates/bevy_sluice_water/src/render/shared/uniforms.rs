//! One body as one view sees it, in the layout of `body.wgsl` and `bed.wgsl`.

use bevy::{
    math::{DVec2, Vec3Swizzles},
    prelude::*,
    render::render_resource::{binding_types::*, *},
};

use bevy::render::renderer::RenderDevice;

use super::dry_hulls::DryHullBuffer;
use super::{
    atlas::Atlas, dry_hulls::HullRange, extract::WaterScene, flow::FieldUniform,
    influences::InfluencesUniform,
};
use crate::model::{REGION_M, WaterSurface};

/// Where places and the clock wrap, as `noise.wgsl` has them.
const NOISE_PERIOD_M: f64 = 4096.0;
const CLOCK_PERIOD_S: f64 = 1024.0;

#[derive(ShaderType, Clone)]
pub(crate) struct BodyUniform {
    influences: InfluencesUniform,
    field: FieldUniform,
    local_from_world: Vec4,
    turn: Vec4,
    bounds: Vec4,
    colour: Vec3,
    level: f32,
    extinction: Vec3,
    reflectivity: f32,
    zenith: Vec3,
    clock: f32,
    horizon: Vec3,
    shape_spacing: f32,
    eye_local: Vec2,
    shape_corner: Vec2,
    noise_origin: Vec2,
    gusts: Vec2,
    drifted: Vec2,
    flow: Vec2,
    height_scale: f32,
    mesh_detail: f32,
    first_dry_hull: u32,
    end_dry_hull: u32,
    is_within_hull: u32,
}

impl BodyUniform {
    pub fn new(
        surface: &WaterSurface,
        eye: Vec3,
        mesh_detail: f32,
        scene: &WaterScene,
        dry_hulls: &HullRange,
        atlas: &Atlas,
    ) -> Self {
        let WaterSurface {
            profile,
            placement,
            footprint,
            ..
        } = surface;
        let wrapped = |place: DVec2| place.rem_euclid(DVec2::splat(NOISE_PERIOD_M)).as_vec2();
        let bounds = footprint.bounds().unwrap_or_default();
        let lattice = footprint.lattice();
        let is_out_of_weather = profile.indoor || profile.molten;
        // Gusts travel at 1 m/s in the default wind, which is where `drift` is its own speed.
        let carried = if is_out_of_weather {
            DVec2::X * scene.seconds
        } else {
            scene.gusts
        };
        let tint = if is_out_of_weather {
            Vec3::ONE
        } else {
            scene.colours.water
        };
        Self {
            influences: InfluencesUniform::new(surface, eye, tint, atlas),
            field: default(),
            local_from_world: placement.local_from_world.to_cols_array().into(),
            turn: placement.turn().to_cols_array().into(),
            bounds: (bounds.min, bounds.max).into(),
            colour: profile.colour * tint,
            level: surface.level_for_an_eye(eye.xz()) - eye.y,
            extinction: profile.extinction,
            reflectivity: profile.reflectivity,
            zenith: scene.colours.zenith,
            clock: scene.seconds.rem_euclid(CLOCK_PERIOD_S) as f32,
            horizon: scene.colours.horizon,
            shape_spacing: lattice.map_or(1.0, |lattice| lattice.spacing),
            eye_local: placement.to_local(eye.xz()),
            shape_corner: lattice.map_or(Vec2::ZERO, |lattice| lattice.corner),
            noise_origin: wrapped(surface.absolute(eye.xz())),
            gusts: if is_out_of_weather {
                Vec2::ZERO
            } else {
                wrapped(scene.gusts)
            },
            drifted: wrapped(carried * f64::from(profile.drift)),
            flow: surface.flow,
            height_scale: placement.height_scale,
            mesh_detail,
            first_dry_hull: dry_hulls.hulls.start,
            end_dry_hull: dry_hulls.hulls.end,
            is_within_hull: dry_hulls.is_within.into(),
        }
    }

    pub(super) fn with_field(self, field: FieldUniform) -> Self {
        Self { field, ..self }
    }
}

#[derive(ShaderType, Clone)]
struct Version {
    table: UVec3,
    tide: f32,
}

#[derive(ShaderType, Clone)]
pub(crate) struct BedUniform {
    felt: Version,
    fading: Version,
    eye_region: IVec2,
    eye_within: Vec2,
    heading: Vec2,
    open_depth: f32,
    share: f32,
}

impl BedUniform {
    pub fn new(surface: &WaterSurface, eye: Vec3, seconds: f64, atlas: &Atlas) -> Self {
        let (water, eye) = (surface.water(), surface.absolute(eye.xz()));
        let (fading, share) = surface
            .bed
            .fading(seconds)
            .unwrap_or((&surface.bed.felt, 1.0));
        let [felt, fading] = [&surface.bed.felt, fading].map(|bed| Version {
            table: atlas.table_of(bed),
            tide: bed.tide(water.level),
        });
        let region = (eye / REGION_M).floor();
        Self {
            felt,
            fading,
            eye_region: region.as_ivec2(),
            eye_within: (eye - region * REGION_M).as_vec2(),
            heading: water.heading,
            open_depth: water.open_depth,
            share,
        }
    }
}

/// The second bind group of every water pipeline.
pub(crate) fn body_layout(device: &RenderDevice) -> BindGroupLayoutDescriptor {
    let entries = (
        uniform_buffer::<BodyUniform>(true),
        uniform_buffer::<BedUniform>(true),
        texture_2d(TextureSampleType::Uint),
        texture_2d(TextureSampleType::Float { filterable: false }),
        texture_2d(TextureSampleType::Float { filterable: true }),
        sampler(SamplerBindingType::Filtering),
        DryHullBuffer::layout_entry(device),
    );
    BindGroupLayoutDescriptor::new(
        "water_body",
        &BindGroupLayoutEntries::sequential(ShaderStages::VERTEX_FRAGMENT, entries),
    )
}
