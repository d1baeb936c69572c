//! What every tier blends over the scene for flowing water: its damp ground, and its waterfalls.

use bevy::{
    asset::{embedded_asset, load_embedded_asset},
    core_pipeline::core_3d::Transparent3d,
    ecs::system::{SystemParamItem, lifetimeless::SRes},
    pbr::{MeshPipeline, MeshPipelineSystems, ViewKeyCache},
    prelude::*,
    render::renderer::RenderDevice,
    render::{
        GpuResourceAppExt, Render, RenderApp, RenderStartup, RenderSystems, render_phase::*,
        render_resource::*, view::ExtractedView,
    },
};

use super::early_item;
use crate::render::shared::{
    extract::WaterScene,
    features::BodyFlags,
    pipeline::{BasePipeline, BodyKey, Shading},
    plan::Plan,
    submersion::CameraSubmersion,
    view_bindings::ViewBindings,
};

pub(super) fn build(app: &mut App) {
    embedded_asset!(app, "damp.wgsl");
    embedded_asset!(app, "falls.wgsl");
    app.sub_app_mut(RenderApp)
        .init_gpu_resource::<SpecializedRenderPipelines<Overlays>>()
        .add_render_command::<Transparent3d, DrawFalls>()
        .add_systems(RenderStartup, init_pipelines.after(MeshPipelineSystems))
        .add_systems(
            Render,
            queue.after(super::queue).in_set(RenderSystems::Queue),
        );
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Overlay {
    Damp,
    Falls,
}

#[derive(Resource)]
struct Overlays {
    damp: BasePipeline,
    falls: BasePipeline,
}

fn init_pipelines(
    mut commands: Commands,
    meshes: Res<MeshPipeline>,
    server: Res<AssetServer>,
    device: Res<RenderDevice>,
) {
    commands.insert_resource(Overlays {
        damp: BasePipeline::new(
            &meshes,
            &device,
            load_embedded_asset!(server.as_ref(), "damp.wgsl"),
        ),
        falls: BasePipeline::new(
            &meshes,
            &device,
            load_embedded_asset!(server.as_ref(), "falls.wgsl"),
        ),
    });
}

impl SpecializedRenderPipeline for Overlays {
    type Key = (BodyKey, Overlay);

    fn specialize(&self, (key, overlay): Self::Key) -> RenderPipelineDescriptor {
        let (base, label) = match overlay {
            Overlay::Damp => (&self.damp, "water_damp"),
            Overlay::Falls => (&self.falls, "water_falls"),
        };
        let shading = Shading {
            label,
            shader: base.shader.clone(),
            entry_point: "fragment",
            cull_mode: None,
            blend: Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING),
        };
        base.descriptor(key, shading, &[])
    }
}

fn queue(
    views: Query<&ExtractedView>,
    (scene, mut plan, view_keys): (Res<WaterScene>, ResMut<Plan>, Res<ViewKeyCache>),
    (overlays, mut pipelines, cache): (
        Res<Overlays>,
        ResMut<SpecializedRenderPipelines<Overlays>>,
        Res<PipelineCache>,
    ),
    functions: Res<DrawFunctions<Transparent3d>>,
    mut phases: ResMut<ViewSortedRenderPhases<Transparent3d>>,
) {
    for (&entity, draws) in &mut plan.views {
        let Ok(view) = views.get(entity).map(|view| &view.retained_view_entity) else {
            continue;
        };
        let (Some(&view_key), Some(phase)) = (view_keys.get(view), phases.get_mut(view)) else {
            continue;
        };
        for draw in draws
            .iter_mut()
            .filter(|draw| scene.bodies[draw.body].surface.field.is_some())
        {
            let surface = &scene.bodies[draw.body].surface;
            let key = BodyKey {
                view: view_key,
                flags: BodyFlags::of(surface).lasting(),
                lanes: default(),
            };
            // Both compile at once, so that they are ready when a gate opens.
            let [damp, falls] = [Overlay::Damp, Overlay::Falls]
                .map(|overlay| Some(pipelines.specialize(&cache, &overlays, (key, overlay))));
            draw.damp = damp.filter(|_| !surface.profile.molten);
            draw.falls =
                falls.filter(|_| draw.has_falls() && draw.submersion != CameraSubmersion::Under);
        }
        if let Some(pipeline) = draws.iter().find_map(|draw| draw.falls) {
            // They come straight after Classic.
            phase.add_transient(early_item(
                Entity::PLACEHOLDER,
                f32::MIN / 2.0,
                pipeline,
                functions.read().id::<DrawFalls>(),
            ));
        }
    }
}

struct DrawFalls;

impl RenderCommand<Transparent3d> for DrawFalls {
    type Param = (SRes<Plan>, SRes<PipelineCache>, SRes<ViewBindings>);
    type ViewQuery = Entity;
    type ItemQuery = ();

    fn render<'w>(
        _: &Transparent3d,
        view: Entity,
        _: Option<()>,
        (plan, cache, view_bindings): SystemParamItem<'w, '_, Self::Param>,
        pass: &mut TrackedRenderPass<'w>,
    ) -> RenderCommandResult {
        if !view_bindings.into_inner().bind(view, pass) {
            return RenderCommandResult::Skip;
        }
        let (plan, cache) = (plan.into_inner(), cache.into_inner());
        plan.views
            .get(&view)
            .into_iter()
            .flatten()
            .for_each(|draw| plan.draw_falls(draw, cache, pass));
        RenderCommandResult::Success
    }
}
