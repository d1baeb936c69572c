//! The one pipeline behind every tier.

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
};

#[derive(Resource)]
pub(super) struct WaterPipeline {
    meshes: MeshPipeline,
    /// Any mesh's layout, with which Bevy's own pipeline is asked what a view needs.
    some_mesh: MeshVertexBufferLayoutRef,
    shader: Handle<Shader>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct WaterPipelineKey {
    pub view: MeshPipelineKey,
    pub features: Features,
    pub is_enhanced: bool,
}

pub(super) fn init(mut commands: Commands, meshes: Res<MeshPipeline>, server: Res<AssetServer>) {
    commands.insert_resource(WaterPipeline {
        meshes: meshes.clone(),
        some_mesh: Mesh::from(Triangle3d::default())
            .get_mesh_vertex_buffer_layout(&mut MeshVertexBufferLayouts::default()),
        shader: load_embedded_asset!(server.as_ref(), "shaders/water.wgsl"),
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

        // Bevy's first group has the view, the lights and the fog. Its others make way for ours.
        descriptor.layout.truncate(1);
        descriptor.layout.push(body_layout());
        let mut shader_defs = std::mem::take(&mut descriptor.vertex.shader_defs);
        shader_defs.push(ShaderDefVal::UInt("WATER_FEATURES".into(), key.features.0));
        if key.is_enhanced {
            descriptor
                .layout
                .push(enhanced::layout(key.view.msaa_samples()));
            shader_defs.push("WATER_ENHANCED".into());
        }

        let formats = [
            VertexFormat::Float32x3,
            VertexFormat::Float32x2,
            VertexFormat::Float32x4,
        ];
        descriptor.label = Some(
            if key.is_enhanced {
                "water_enhanced"
            } else {
                "water_classic"
            }
            .into(),
        );
        descriptor.vertex = VertexState {
            shader: self.shader.clone(),
            shader_defs: shader_defs.clone(),
            entry_point: Some("vertex".into()),
            buffers: vec![VertexBufferLayout::from_vertex_formats(
                VertexStepMode::Instance,
                formats,
            )],
        };
        descriptor.fragment = Some(FragmentState {
            shader: self.shader.clone(),
            shader_defs,
            entry_point: Some("fragment".into()),
            targets: vec![Some(ColorTargetState {
                format: key.view.target_format(),
                blend: (!key.is_enhanced).then_some(BlendState::PREMULTIPLIED_ALPHA_BLENDING),
                write_mask: ColorWrites::ALL,
            })],
        });
        descriptor.primitive.cull_mode = key.is_enhanced.then_some(Face::Back);
        if let Some(depth) = &mut descriptor.depth_stencil {
            depth.depth_write_enabled = Some(key.is_enhanced);
        }
        descriptor
    }
}
