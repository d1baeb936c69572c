//! The view from under the surface.

use bevy::{
    asset::{embedded_asset, load_embedded_asset},
    prelude::*,
    render::render_resource::*,
    shader::load_shader_library,
};

use crate::render::shared::pipeline::Shading;

pub(super) fn build(app: &mut App) {
    load_shader_library!(app, "murk.wgsl");
    embedded_asset!(app, "underwater.wgsl");
}

pub(super) fn shader(server: &AssetServer) -> Handle<Shader> {
    load_embedded_asset!(server, "underwater.wgsl")
}

/// The pipelines that a camera under water needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum UnderwaterPass {
    /// The surface, from below.
    Underside,
    /// What the water takes from the light of everything in the view.
    Dimming,
    /// The light that the water adds to the view.
    Glow,
    /// The same two for transparent things, once Bevy has drawn them.
    GlassDimming,
    GlassGlow,
}

impl UnderwaterPass {
    pub const ALL: [Self; 3] = [Self::Underside, Self::Dimming, Self::Glow];
    pub const FOR_GLASS: [Self; 2] = [Self::GlassDimming, Self::GlassGlow];

    pub fn shading(self, shader: Handle<Shader>) -> Shading {
        let blend = |src_factor, dst_factor| {
            let operation = if self == Self::GlassDimming {
                BlendOperation::ReverseSubtract
            } else {
                BlendOperation::Add
            };
            let color = BlendComponent {
                src_factor,
                dst_factor,
                operation,
            };
            Some(BlendState {
                color,
                alpha: BlendComponent::OVER,
            })
        };
        let (label, entry_point, cull_mode, blend) = match self {
            Self::Underside => ("water_underside", "underside", Some(Face::Front), None),
            Self::Dimming => (
                "water_dimming",
                "dimming",
                None,
                blend(BlendFactor::Zero, BlendFactor::Src),
            ),
            Self::Glow => (
                "water_glow",
                "glow",
                None,
                blend(BlendFactor::One, BlendFactor::One),
            ),
            Self::GlassDimming => (
                "water_glass_dimming",
                "glass_dimming",
                None,
                blend(BlendFactor::One, BlendFactor::One),
            ),
            Self::GlassGlow => (
                "water_glass_glow",
                "glass_glow",
                None,
                blend(BlendFactor::One, BlendFactor::One),
            ),
        };
        Shading {
            label,
            shader,
            entry_point,
            cull_mode,
            blend,
        }
    }

    /// Whether it draws one triangle over the whole view, in place of the mesh.
    pub fn covers_the_view(self) -> bool {
        self != Self::Underside
    }
}
