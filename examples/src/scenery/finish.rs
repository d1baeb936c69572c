//! The materials of the scenery. Each is a pale, tiling pattern that a mesh's vertex colours tint.

use std::collections::BTreeMap;

use bevy::{math::ops, prelude::*, render::render_resource::TextureFormat};

use super::{
    noise::{ease, random, tiling},
    texture::{bytes, mipped, raster},
};

const SIDE: u32 = 256;

/// What a surface is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[expect(missing_docs, reason = "each is what its name says")]
pub enum Finish {
    Soil,
    Rock,
    Masonry,
    Planks,
    Plaster,
    Shingles,
    Tiles,
    Leaves,
    Cloth,
    Gloss,
    /// Shines in its tint, whatever the light.
    Glow,
}

#[derive(Resource, Default)]
struct Made(BTreeMap<Finish, Handle<StandardMaterial>>);

impl Finish {
    /// The side of the pattern in metres.
    pub fn repeat(self) -> f32 {
        match self {
            Self::Soil => 5.0,
            Self::Rock | Self::Plaster => 4.0,
            Self::Masonry => 3.2,
            _ => 2.0,
        }
    }

    /// The material, which is made on first use.
    pub fn material(self, world: &mut World) -> Handle<StandardMaterial> {
        if let Some(made) = world.get_resource_or_init::<Made>().0.get(&self) {
            return made.clone();
        }
        let mut material = StandardMaterial {
            perceptual_roughness: 0.9,
            reflectance: 0.25,
            ..default()
        };
        match self {
            Self::Gloss | Self::Tiles => {
                (material.perceptual_roughness, material.reflectance) = (0.3, 0.5)
            }
            Self::Cloth | Self::Leaves => {
                (
                    material.double_sided,
                    material.cull_mode,
                    material.reflectance,
                ) = (true, None, 0.1)
            }
            Self::Glow => material.unlit = true,
            _ => {}
        }
        if !matches!(self, Self::Gloss | Self::Glow) {
            let [colour, normals] = self.maps().map(|image| world.add_asset(image));
            (material.base_color_texture, material.normal_map_texture) =
                (Some(colour), Some(normals));
        }
        let handle = world.add_asset(material);
        world.resource_mut::<Made>().0.insert(self, handle.clone());
        handle
    }

    fn maps(self) -> [Image; 2] {
        let texels = raster(SIDE, |uv| self.pattern(uv));
        let height = |x: u32, y: u32| texels[(y % SIDE * SIDE + x % SIDE) as usize].1;
        let normals = raster(SIDE, |uv| {
            let UVec2 { x, y } = (uv * SIDE as f32).as_uvec2() + SIDE;
            let fall = Vec2::new(
                height(x - 1, y) - height(x + 1, y),
                height(x, y - 1) - height(x, y + 1),
            );
            fall.extend(2.0 * self.repeat() / SIDE as f32).normalize() * 0.5 + 0.5
        });
        let shades = texels
            .iter()
            .map(|&(shade, _)| Vec3::splat(shade))
            .collect();
        [shades, normals].map(|texels| mipped(vec![texels], TextureFormat::Rgba8Unorm, bytes))
    }

    /// The shade, and the height in metres.
    fn pattern(self, uv: Vec2) -> (f32, f32) {
        let grain = tiling(uv, [64, 64], 3);
        let stains = tiling(uv, [4, 4], 5);
        match self {
            Self::Soil => {
                let ripple = ops::sin(
                    (uv.y * 17.0 + uv.x * 4.0 + 0.9 * tiling(uv, [4, 4], 2))
                        * std::f32::consts::TAU,
                );
                (
                    0.8 + 0.045 * grain + 0.035 * stains,
                    0.0035 * ripple * (0.7 + 0.5 * stains) + 0.0025 * grain + 0.008 * stains,
                )
            }
            Self::Rock => {
                let seam = ease(0.0, 0.12, tiling(uv, [4, 8], 4).abs());
                (
                    0.5 + 0.16 * seam + 0.12 * stains + 0.07 * grain,
                    0.012 * seam + 0.05 * stains + 0.005 * grain,
                )
            }
            Self::Masonry => {
                let (inside, own) = course(uv, Vec2::new(4.0, 8.0), 0.5, 0.012 + 0.003 * grain);
                (
                    (0.62 + 0.25 * own + 0.08 * stains + 0.05 * grain) * (0.5 + 0.5 * inside),
                    0.016 * inside + 0.012 * stains + 0.002 * grain,
                )
            }
            Self::Planks => {
                let (inside, own) = course(uv, Vec2::new(1.0, 10.0), 0.37, 0.007);
                let fibre = tiling(uv, [4, 64], 3);
                (
                    (0.6 + 0.25 * own + 0.13 * fibre) * (0.25 + 0.75 * inside),
                    0.006 * inside + 0.001 * fibre,
                )
            }
            Self::Shingles => {
                let (inside, own) = course(uv, Vec2::new(10.0, 8.0), 0.5, 0.01);
                (
                    (0.55 + 0.35 * own + 0.08 * stains) * (0.45 + 0.55 * inside),
                    0.012 * inside,
                )
            }
            Self::Tiles => {
                let (inside, own) = course(uv, Vec2::splat(8.0), 0.0, 0.008);
                ((0.85 + 0.1 * own) * (0.5 + 0.5 * inside), 0.002 * inside)
            }
            Self::Leaves => {
                let clumps = tiling(uv, [16, 16], 3);
                (0.62 + 0.3 * clumps, 0.05 * clumps)
            }
            _ => (
                0.84 + 0.04 * stains + 0.025 * tiling(uv, [32, 2], 2) + 0.015 * grain,
                0.003 * stains + 0.0007 * grain,
            ),
        }
    }
}

/// Rows of blocks, each row shifted on by `shift`: 1 inside a block and 0 in a joint, and the block's own number.
fn course(uv: Vec2, blocks: Vec2, shift: f32, joint: f32) -> (f32, f32) {
    let row = (uv.y * blocks.y).floor();
    let place = uv * blocks + Vec2::X * row * shift;
    let from_joint = ((0.5 - (place.fract() - 0.5).abs()) / blocks).min_element();
    (
        ease(0.0, joint, from_joint),
        random(place.x as i32 % blocks.x as i32, row as i32),
    )
}
