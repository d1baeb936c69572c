//! The pipelines that draw a body, on every tier.

use bevy::{
    asset::load_embedded_asset,
    mesh::{MeshVertexBufferLayoutRef, MeshVertexBufferLayouts, VertexBufferLayout},
    pbr::{MeshPipeline, MeshPipelineKey},
    prelude::*,
    render::render_resource::{binding_types::*, *},
    shader::ShaderDefVal,
};

use super::{
    enhanced,
    features::Features,
    uniforms::{BedUniform, BodyUniform},
    view_bindings,
};

#[derive(Resource)]
pub(super) struct WaterPipeline {
    meshes: MeshPipeline,
    /// Any mesh's layout, with which Bevy's own pipeline is asked what a view needs.
    some_mesh: MeshVertexBufferLayoutRef,
    shader: Handle<Shader>,
    /// Set by the Enhanced module.
    pub underwater_shader: Handle<Shader>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct WaterPipelineKey {
    pub view: MeshPipelineKey,
    pub features: Features,
    pub part: Part,
}

/// All but the first are the Enhanced module's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Part {
    Classic,
    Surface,
    Underside,
    /// Over the whole view: what the water takes from the light of things in it, and then what it adds.
    Dimming,
    Glow,
}

impl Part {
    fn label(self) -> &'static str {
        match self {
            Self::Classic => "water_classic",
            Self::Surface => "water_enhanced",
            Self::Underside => "water_underside",
            Self::Dimming => "water_dimming",
            Self::Glow => "water_glow",
        }
    }

    fn blend(self) -> Option<BlendState> {
        let component = |src_factor, dst_factor| BlendComponent {
            src_factor,
            dst_factor,
            operation: BlendOperation::Add,
        };
        let color = match self {
            Self::Classic => return Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING),
            Self::Surface | Self::Underside => return None,
            Self::Dimming => component(BlendFactor::Zero, BlendFactor::Src),
            Self::Glow => component(BlendFactor::One, BlendFactor::One),
        };
        Some(BlendState {
            color,
            alpha: BlendComponent::OVER,
        })
    }
}

pub(super) fn init(mut commands: Commands, meshes: Res<MeshPipeline>, server: Res<AssetServer>) {
    commands.insert_resource(WaterPipeline {
        meshes: meshes.clone(),
        some_mesh: Mesh::from(Triangle3d::default())
            .get_mesh_vertex_buffer_layout(&mut MeshVertexBufferLayouts::default()),
        shader: load_embedded_asset!(server.as_ref(), "shaders/water.wgsl"),
        underwater_shader: default(),
    });
}

pub(super) fn body_layout() -> BindGroupLayoutDescriptor {
    let lattice = texture_2d(TextureSampleType::Float { filterable: false });
    let entries = (
        uniform_buffer::<BodyUniform>(true),
        uniform_buffer::<BedUniform>(true),
        lattice,
        lattice,
        texture_2d(TextureSampleType::Float { filterable: true }),
        sampler(SamplerBindingType::Filtering),
        storage_buffer_read_only_sized(false, None).visibility(ShaderStages::FRAGMENT),
    );
    BindGroupLayoutDescriptor::new(
        "water_body",
        &BindGroupLayoutEntries::sequential(ShaderStages::VERTEX_FRAGMENT, entries),
    )
}

impl SpecializedRenderPipeline for WaterPipeline {
    type Key = WaterPipelineKey;

    fn specialize(&self, key: Self::Key) -> RenderPipelineDescriptor {
        let triangles = MeshPipelineKey::from_primitive_topology_and_strip_index(
            PrimitiveTopology::TriangleList,
            None,
        );
        // Ripples blur a shadow's edge already, and a soft filter would be a third of the shader's cost.
        let view = key
            .view
            .difference(MeshPipelineKey::SHADOW_FILTER_METHOD_RESERVED_BITS)
            | MeshPipelineKey::SHADOW_FILTER_METHOD_HARDWARE_2X2;
        let mut descriptor = self
            .meshes
            .specialize(view | triangles, &self.some_mesh)
            .expect("a triangle has all that a mesh needs");

        descriptor.layout = vec![view_bindings::layout(&self.meshes, key.view), body_layout()];
        let mut shader_defs = std::mem::take(&mut descriptor.vertex.shader_defs);
        shader_defs.retain(|definition| !view_bindings::needs_other_bindings(definition));
        shader_defs.push(ShaderDefVal::UInt("WATER_FEATURES".into(), key.features.0));
        if key.part != Part::Classic {
            descriptor.layout.push(enhanced::layout(key.view));
            shader_defs.push("WATER_ENHANCED".into());
        }

        let (shader, entry_point, cull_mode) = match key.part {
            Part::Classic => (&self.shader, "fragment", None),
            Part::Surface => (&self.shader, "fragment", Some(Face::Back)),
            Part::Underside => (&self.underwater_shader, "underside", Some(Face::Front)),
            Part::Dimming => (&self.underwater_shader, "dimming", None),
            Part::Glow => (&self.underwater_shader, "glow", None),
        };
        descriptor.label = Some(key.part.label().into());
        descriptor.primitive.cull_mode = cull_mode;
        if key.view.contains(MeshPipelineKey::INVERT_CULLING) {
            descriptor.primitive.front_face = FrontFace::Cw;
        }
        descriptor.vertex = VertexState {
            shader: self.shader.clone(),
            shader_defs: shader_defs.clone(),
            entry_point: Some("vertex".into()),
            buffers: Vec::new(),
        };
        descriptor.fragment = Some(FragmentState {
            shader: shader.clone(),
            shader_defs,
            entry_point: Some(entry_point.into()),
            targets: vec![Some(ColorTargetState {
                format: key.view.target_format(),
                blend: key.part.blend(),
                write_mask: ColorWrites::ALL,
            })],
        });
        if matches!(key.part, Part::Dimming | Part::Glow) {
            descriptor.vertex.shader = shader.clone();
            descriptor.depth_stencil = None;
        } else {
            let formats = [
                VertexFormat::Float32x3,
                VertexFormat::Float32x2,
                VertexFormat::Float32x4,
            ];
            descriptor
                .vertex
                .buffers
                .push(VertexBufferLayout::from_vertex_formats(
                    VertexStepMode::Instance,
                    formats,
                ));
        }
        if let Some(depth) = &mut descriptor.depth_stencil {
            depth.depth_write_enabled = Some(key.part != Part::Classic);
        }
        descriptor
    }
}
