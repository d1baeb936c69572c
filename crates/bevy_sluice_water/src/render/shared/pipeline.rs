//! What the pipelines of every tier start from.

use bevy::{
    mesh::{MeshVertexBufferLayoutRef, MeshVertexBufferLayouts, VertexBufferLayout},
    pbr::{MeshPipeline, MeshPipelineKey},
    prelude::*,
    render::{render_resource::*, renderer::RenderDevice},
};

use super::{
    features::{BodyFlags, LaneSet},
    uniforms::body_layout,
    view_bindings,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct BodyKey {
    pub view: MeshPipelineKey,
    pub flags: BodyFlags,
    pub lanes: LaneSet,
}

/// How one pipeline shades the water's mesh.
pub(crate) struct Shading {
    pub label: &'static str,
    pub shader: Handle<Shader>,
    pub entry_point: &'static str,
    pub cull_mode: Option<Face>,
    /// A pipeline that blends writes no depth.
    pub blend: Option<BlendState>,
}

pub(crate) struct BasePipeline {
    meshes: MeshPipeline,
    body_layout: BindGroupLayoutDescriptor,
    /// Any mesh's layout, with which Bevy's own pipeline is asked what a view needs.
    some_mesh: MeshVertexBufferLayoutRef,
    /// The shader with the mesh's `vertex` function.
    pub shader: Handle<Shader>,
}

impl BasePipeline {
    pub fn new(meshes: &MeshPipeline, device: &RenderDevice, shader: Handle<Shader>) -> Self {
        let some_mesh = Mesh::from(Triangle3d::default())
            .get_mesh_vertex_buffer_layout(&mut MeshVertexBufferLayouts::default());
        Self {
            meshes: meshes.clone(),
            body_layout: body_layout(device),
            some_mesh,
            shader,
        }
    }

    /// A pipeline that draws the mesh, with the view's bind group and the body's.
    pub fn descriptor(
        &self,
        key: BodyKey,
        shading: Shading,
        own_defs: &[&str],
    ) -> RenderPipelineDescriptor {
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
        descriptor.label = Some(shading.label.into());
        descriptor.layout = vec![
            view_bindings::layout(&self.meshes, key.view),
            self.body_layout.clone(),
        ];
        descriptor.primitive.cull_mode = shading.cull_mode;
        if key.view.contains(MeshPipelineKey::INVERT_CULLING) {
            descriptor.primitive.front_face = FrontFace::Cw;
        }
        if let Some(depth) = &mut descriptor.depth_stencil {
            depth.depth_write_enabled = Some(shading.blend.is_none());
        }

        let mut shader_defs = std::mem::take(&mut descriptor.vertex.shader_defs);
        shader_defs.retain(|definition| !view_bindings::needs_other_bindings(definition));
        shader_defs.extend([key.lanes.shader_def(), key.flags.shader_def()]);
        shader_defs.extend(own_defs.iter().map(|&name| name.into()));
        let patch = [
            VertexFormat::Float32x3,
            VertexFormat::Float32x2,
            VertexFormat::Float32x4,
        ];
        descriptor.vertex = VertexState {
            shader: self.shader.clone(),
            shader_defs: shader_defs.clone(),
            entry_point: Some("vertex".into()),
            buffers: vec![VertexBufferLayout::from_vertex_formats(
                VertexStepMode::Instance,
                patch,
            )],
        };
        descriptor.fragment = Some(FragmentState {
            shader: shading.shader,
            shader_defs,
            entry_point: Some(shading.entry_point.into()),
            targets: vec![Some(ColorTargetState {
                format: key.view.target_format(),
                blend: shading.blend,
                write_mask: ColorWrites::ALL,
            })],
        });
        descriptor
    }
}
