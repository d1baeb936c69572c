//! The texture that wakes are added up in, for one body in one view.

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

use super::{
    ExtractedMarks,
    sprites::{self, KINDS, Sprite},
};
use crate::render::shared::{
    extract::{SceneBody, WaterScene},
    textures::colour_attachment,
};

pub(crate) const FORMAT: TextureFormat = TextureFormat::Rgba16Float;

/// The least distance from the field's middle within which it is fine, in metres.
const LEAST_FOCUS_M: f32 = 9.0;

#[derive(Resource)]
pub(crate) struct WakeFields {
    shader: Handle<Shader>,
    /// The pipeline of each kind of sprite, which is queued with the first of them.
    pipelines: [Option<CachedRenderPipelineId>; 3],
    is_wanted: [bool; 3],
    instances: RawBufferVec<Sprite>,
}

pub(crate) struct WakeField {
    /// Its middle from the eye, and the distance within which it is fine.
    pub focus: Vec3,
    instances: [Range<u32>; 3],
}

pub(crate) fn init(mut commands: Commands, server: Res<AssetServer>) {
    commands.insert_resource(WakeFields {
        shader: load_embedded_asset!(server.as_ref(), "wake_field.wgsl"),
        pipelines: default(),
        is_wanted: default(),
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

    /// `None` if the body has no wakes. `detail` is its mesh's.
    pub fn push(
        &mut self,
        painted: &ExtractedMarks,
        (body, detail): (&SceneBody, f32),
        view: &ExtractedView,
        scene: &WaterScene,
    ) -> Option<WakeField> {
        let eye = view.world_from_view.translation();
        let level = body.surface.nearest_level(eye.xz());
        let focus = focus(view, level);
        let pixel = 2.0 / (view.viewport.w as f32 * view.clip_from_view.y_axis.y.abs());
        // An orthographic view looks at every place from the same slant.
        let slant = 1.0 / view.world_from_view.forward().y.abs().max(0.02);
        let pixel = match view.clip_from_view.w_axis.w {
            0.0 => [pixel, 0.0],
            _ => [0.0, pixel * (slant * (0.75 + 0.25 * slant)).sqrt()],
        };
        let mut kinds =
            sprites::gather(painted, body, scene, eye.xz() + focus.xy(), 50.0 * focus.z);
        let instances: [_; 3] = std::array::from_fn(|kind| {
            let (sprites, most) = (&mut kinds[kind], KINDS[kind].1);
            if sprites.len() > most {
                let distance = |sprite: &Sprite| Vec2::from(sprite.middle).length_squared();
                sprites.select_nth_unstable_by(most, |a, b| distance(a).total_cmp(&distance(b)));
                sprites.truncate(most);
            }
            self.is_wanted[kind] |= !sprites.is_empty();
            let first = self.instances.len() as u32;
            self.instances.extend(sprites.drain(..).map(|mut sprite| {
                sprite.eye = [-focus.x, eye.y - level, -focus.y, detail];
                (sprite.focus, sprite.pixel) = (focus.z, pixel);
                sprite
            }));
            first..self.instances.len() as u32
        });
        (instances.iter().any(|range| !range.is_empty())).then_some(WakeField { focus, instances })
    }

    pub fn upload(&mut self, device: &RenderDevice, queue: &RenderQueue, cache: &PipelineCache) {
        self.instances.write_buffer(device, queue);
        for (kind, (entry_point, _)) in KINDS.into_iter().enumerate() {
            if self.is_wanted[kind] && self.pipelines[kind].is_none() {
                self.pipelines[kind] =
                    Some(cache.queue_render_pipeline(self.descriptor(entry_point)));
            }
        }
    }

    fn descriptor(&self, entry_point: &'static str) -> RenderPipelineDescriptor {
        let add = BlendComponent {
            src_factor: BlendFactor::One,
            dst_factor: BlendFactor::One,
            operation: BlendOperation::Add,
        };
        let formats = [VertexFormat::Float32x4; size_of::<Sprite>() / size_of::<Vec4>()];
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
                entry_point: Some(entry_point.into()),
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
        for (pipeline, sprites) in self.pipelines.iter().zip(&field.instances) {
            if let Some(pipeline) = pipeline.and_then(|id| cache.get_render_pipeline(id))
                && let Some(instances) = self.instances.buffer()
            {
                pass.set_render_pipeline(pipeline);
                pass.set_vertex_buffer(0, instances.slice(..));
                pass.draw(0..4, sprites.clone());
            }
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
