//! The texture that marks are added up in, for one body in one view.

use std::ops::Range;

use bevy::{
    asset::load_embedded_asset,
    math::Vec3Swizzles,
    mesh::VertexBufferLayout,
    prelude::*,
    render::{
        render_resource::*,
        renderer::{RenderContext, RenderDevice, RenderQueue},
        view::ExtractedView,
    },
};

use super::marks::Mark;
use crate::render::shared::{
    extract::{SceneBody, WaterScene},
    textures::colour_attachment,
};

pub(crate) const FORMAT: TextureFormat = TextureFormat::Rgba16Float;

/// The nearest to a view that are drawn. A boat under way has about 100.
const MOST_MARKS: usize = 1024;

/// The least distance from the field's middle within which it is fine, in metres.
const LEAST_FOCUS_M: f32 = 9.0;

/// A mark's fields in the order of `wake_field.wgsl`.
type Instance = [f32; 9];

#[derive(Resource)]
pub(crate) struct WakeFields {
    shader: Handle<Shader>,
    /// The pipeline, which is queued with the first mark.
    pipeline: Option<CachedRenderPipelineId>,
    instances: RawBufferVec<Instance>,
}

pub(crate) struct WakeField {
    /// Its middle from the eye, and the distance within which it is fine.
    pub focus: Vec3,
    instances: Range<u32>,
}

pub(crate) fn init(mut commands: Commands, server: Res<AssetServer>) {
    commands.insert_resource(WakeFields {
        shader: load_embedded_asset!(server.as_ref(), "wake_field.wgsl"),
        pipeline: None,
        instances: RawBufferVec::new(BufferUsages::VERTEX),
    });
}

/// About a texel to a pixel in the middle of the view.
pub(crate) fn size(view: &ExtractedView) -> UVec2 {
    UVec2::splat(
        (view.viewport.w * 3 / 2)
            .next_multiple_of(128)
            .clamp(384, 1536),
    )
}

impl WakeFields {
    pub fn clear(&mut self) {
        self.instances.clear();
    }

    /// `None` if the body has no marks.
    pub fn push(
        &mut self,
        marks: &[Mark],
        body: &SceneBody,
        view: &ExtractedView,
        scene: &WaterScene,
    ) -> Option<WakeField> {
        let (eye, seconds) = (view.world_from_view.translation(), scene.seconds);
        let focus = focus(view, body.surface.nearest_level(eye.xz()));
        let from_middle = |mark: &Mark| mark.place(seconds) - eye.xz() - focus.xy();
        let mut marks: Vec<&Mark> = (marks.iter())
            .filter(|mark| scene.lanes.has(mark.lane) && mark.age(seconds) > 0.0)
            .filter(|mark| {
                from_middle(mark).abs().max_element() - mark.reach(seconds) < 50.0 * focus.z
            })
            .collect();
        if marks.len() > MOST_MARKS {
            marks.select_nth_unstable_by(MOST_MARKS, |a, b| {
                from_middle(a)
                    .length_squared()
                    .total_cmp(&from_middle(b).length_squared())
            });
            marks.truncate(MOST_MARKS);
        }
        let first = self.instances.len() as u32;
        self.instances.extend(marks.iter().map(|mark| {
            let (place, age) = (from_middle(mark), mark.age(seconds));
            [
                place.x,
                place.y,
                age,
                age / mark.lifetime(),
                mark.breadth,
                mark.push,
                mark.foam,
                mark.foam_radius,
                focus.z,
            ]
        }));
        (!marks.is_empty()).then(|| WakeField {
            focus,
            instances: first..self.instances.len() as u32,
        })
    }

    pub fn upload(&mut self, device: &RenderDevice, queue: &RenderQueue, cache: &PipelineCache) {
        self.instances.write_buffer(device, queue);
        if self.pipeline.is_none() && !self.instances.is_empty() {
            self.pipeline = Some(cache.queue_render_pipeline(self.descriptor()));
        }
    }

    fn descriptor(&self) -> RenderPipelineDescriptor {
        let add = BlendComponent {
            src_factor: BlendFactor::One,
            dst_factor: BlendFactor::One,
            operation: BlendOperation::Add,
        };
        let formats = [
            VertexFormat::Float32x4,
            VertexFormat::Float32x4,
            VertexFormat::Float32,
        ];
        RenderPipelineDescriptor {
            label: Some("water_wakes".into()),
            vertex: VertexState {
                shader: self.shader.clone(),
                buffers: vec![VertexBufferLayout::from_vertex_formats(
                    VertexStepMode::Instance,
                    formats,
                )],
                ..default()
            },
            primitive: PrimitiveState {
                topology: PrimitiveTopology::TriangleStrip,
                ..default()
            },
            fragment: Some(FragmentState {
                shader: self.shader.clone(),
                targets: vec![Some(ColorTargetState {
                    blend: Some(BlendState {
                        color: add,
                        alpha: add,
                    }),
                    ..FORMAT.into()
                })],
                ..default()
            }),
            ..default()
        }
    }

    pub fn draw(
        &self,
        field: &WakeField,
        texture: &TextureView,
        cache: &PipelineCache,
        context: &mut RenderContext,
    ) {
        let mut pass = context.begin_tracked_render_pass(RenderPassDescriptor {
            label: Some("water_wakes"),
            color_attachments: &[Some(colour_attachment(texture))],
            ..default()
        });
        if let Some(pipeline) = self.pipeline.and_then(|id| cache.get_render_pipeline(id))
            && let Some(instances) = self.instances.buffer()
        {
            pass.set_render_pipeline(pipeline);
            pass.set_vertex_buffer(0, instances.slice(..));
            pass.draw(0..4, field.instances.clone());
        }
    }
}

/// Where the middle of the view meets the level, or somewhat ahead if that is far off.
fn focus(view: &ExtractedView, level: f32) -> Vec3 {
    let (ahead, height) = (
        view.world_from_view.forward(),
        view.world_from_view.translation().y - level,
    );
    let is_orthographic = view.clip_from_view.w_axis.w == 1.0;
    let furthest = if is_orthographic {
        1e4
    } else {
        6.0 + 1.5 * height.abs()
    };
    let reach = if height * ahead.y < 0.0 {
        (-height / ahead.y).min(furthest)
    } else {
        furthest
    };
    let half_width = if is_orthographic { 1.0 } else { reach } / view.clip_from_view.x_axis.x.abs();
    (ahead.xz() * reach).extend((1.2 * half_width).max(LEAST_FOCUS_M))
}
