//! The zones and mouths that matter most to one view, in the layout of `influence.wgsl`.

use bevy::{math::Vec3Swizzles, prelude::*, render::render_resource::ShaderType};

use super::atlas::Atlas;
use crate::model::{Bounded, Scattered, WaterSurface};

const MOST_ZONES: usize = 32;
const MOST_MOUTHS: usize = 8;

#[derive(ShaderType, Clone, Default)]
struct ZoneUniform {
    centre_and_axis: Vec4,
    half_size: Vec2,
    radius: f32,
    fade: f32,
    scale: f32,
}

#[derive(ShaderType, Clone, Default)]
struct MouthUniform {
    cells_from_world: Vec4,
    turn: Vec4,
    lattice: UVec4,
    colour: Vec3,
    above: f32,
    extinction: Vec3,
    height_scale: f32,
    eye_cells: Vec2,
    flow: Vec2,
    rippling: f32,
    ebb: f32,
}

#[derive(ShaderType, Clone, Default)]
pub(super) struct InfluencesUniform {
    zones: [ZoneUniform; MOST_ZONES],
    mouths: [MouthUniform; MOST_MOUTHS],
    zone_count: u32,
    mouth_count: u32,
}

/// The nearest to the eye, in the order that the CPU sums them in.
fn nearest<T: Bounded>(all: Option<&Scattered<T>>, eye: Vec2, count: usize) -> Vec<&T> {
    let mut numbered: Vec<_> = all.iter().flat_map(|all| &all.list).enumerate().collect();
    if numbered.len() > count {
        let distance = |item: &T| {
            eye.clamp(item.bounds().min, item.bounds().max)
                .distance(eye)
        };
        numbered.select_nth_unstable_by(count, |a, b| distance(a.1).total_cmp(&distance(b.1)));
        numbered.truncate(count);
        numbered.sort_unstable_by_key(|&(number, _)| number);
    }
    numbered.into_iter().map(|(_, item)| item).collect()
}

impl InfluencesUniform {
    /// `tint` is what the body's own colour is multiplied by.
    pub fn new(surface: &WaterSurface, eye: Vec3, tint: Vec3, atlas: &Atlas) -> Self {
        let (mut uniform, eye) = (Self::default(), eye.xz());
        for zone in nearest(surface.influences.zones.as_deref(), eye, MOST_ZONES) {
            uniform.zones[uniform.zone_count as usize] = ZoneUniform {
                centre_and_axis: (zone.centre - eye, zone.axis).into(),
                half_size: zone.half_size,
                radius: zone.radius,
                fade: zone.fade,
                scale: zone.scale,
            };
            uniform.zone_count += 1;
        }
        for mouth in nearest(surface.influences.mouths.as_deref(), eye, MOST_MOUTHS) {
            let (field, placement) = (&mouth.field.0, mouth.placement);
            let Some(corner) = atlas.corner_of(field) else {
                continue;
            };
            uniform.mouths[uniform.mouth_count as usize] = MouthUniform {
                cells_from_world: (placement.local_from_world / field.spacing)
                    .to_cols_array()
                    .into(),
                turn: placement.turn().to_cols_array().into(),
                lattice: (corner, field.size).into(),
                colour: mouth.colour * tint,
                above: placement.origin.y - surface.placement.origin.y,
                extinction: mouth.extinction,
                height_scale: placement.height_scale,
                eye_cells: (placement.to_local(eye) - field.corner) / field.spacing,
                flow: mouth.flow,
                rippling: mouth.wave_energy / surface.profile.wave_energy.max(0.01),
                ebb: mouth.ebb(surface.placement.origin.y),
            };
            uniform.mouth_count += 1;
        }
        uniform
    }
}
