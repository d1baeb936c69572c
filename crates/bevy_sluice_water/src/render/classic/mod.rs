//! Classic: one item in Bevy's transparent pass, drawn before the rest of it.

mod flow;

use bevy::{
    asset::{embedded_asset, load_embedded_asset},
    core_pipeline::core_3d::{Transparent3d, TransparentSortingInfo3d},
    ecs::system::{SystemParamItem, lifetimeless::SRes},
    pbr::{MeshPipeline, MeshPipelineSystems, ViewKeyCache},
    prelude::*,
    render::renderer::RenderDevice,
    render::{
        GpuResourceAppExt, Render, RenderApp, RenderStartup, RenderSystems, render_phase::*,
        render_resource::*, view::ExtractedView,
    },
    shader::load_shader_library,
};

use super::shared::{
    extract::WaterScene,
    features::BodyFlags,
    pipeline::{BasePipeline, BodyKey, Shading},
    plan::{Plan, plan_views},
    view_bindings::ViewBindings,
};

pub(super) fn build(app: &mut App) {
    load_shader_library!(app, "classic.wgsl");
    embedded_asset!(app, "water.wgsl");
    flow::build(app);
    app.sub_app_mut(RenderApp)
        .init_gpu_resource::<SpecializedRenderPipelines<ClassicPipeline>>()
        .add_render_command::<Transparent3d, DrawClassic>()
        .add_systems(RenderStartup, init_pipeline.after(MeshPipelineSystems))
        .add_systems(Render, queue.after(plan_views).in_set(RenderSystems::Queue));
}

/// The shader that every tier draws the top of the water with.
pub(super) fn reference_shader(server: &AssetServer) -> Handle<Shader> {
    load_embedded_asset!(server, "water.wgsl")
}

#[derive(Resource)]
struct ClassicPipeline(BasePipeline);

fn init_pipeline(
    mut commands: Commands,
    meshes: Res<MeshPipeline>,
    server: Res<AssetServer>,
    device: Res<RenderDevice>,
) {
    commands.insert_resource(ClassicPipeline(BasePipeline::new(
        &meshes,
        &device,
        reference_shader(&server),
    )));
}

impl SpecializedRenderPipeline for ClassicPipeline {
    type Key = BodyKey;

    fn specialize(&self, key: BodyKey) -> RenderPipelineDescriptor {
        let shading = Shading {
            label: "water_classic",
            shader: self.0.shader.clone(),
            entry_point: "fragment",
            cull_mode: None,
            blend: Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING),
        };
        self.0.descriptor(key, shading, &[])
    }
}

fn queue(
    views: Query<&ExtractedView>,
    scene: Res<WaterScene>,
    mut plan: ResMut<Plan>,
    view_keys: Res<ViewKeyCache>,
    pipeline: Res<ClassicPipeline>,
    mut pipelines: ResMut<SpecializedRenderPipelines<ClassicPipeline>>,
    cache: Res<PipelineCache>,
    functions: Res<DrawFunctions<Transparent3d>>,
    mut phases: ResMut<ViewSortedRenderPhases<Transparent3d>>,
) {
    let is_drawn = !scene.is_enhanced || plan.needs_stand_in;
    for (&entity, draws) in &mut plan.views {
        let Ok(view) = views.get(entity) else {
            continue;
        };
        let (Some(&view_key), Some(phase)) = (
            view_keys.get(&view.retained_view_entity),
            phases.get_mut(&view.retained_view_entity),
        ) else {
            continue;
        };
        for draw in draws.iter_mut() {
            let key = BodyKey {
                view: view_key,
                flags: BodyFlags::of(&scene.bodies[draw.body].surface).for_classic(),
                lanes: default(),
            };
            // On every tier, so that it is ready when it is needed.
            draw.classic = Some(pipelines.specialize(&cache, &pipeline, key));
        }
        if let Some(pipeline) = draws[0].classic.filter(|_| is_drawn) {
            // No one distance is right for a sea. Drawn first, it lets spray and glass above it show.
            phase.add_transient(early_item(
                entity,
                f32::MIN,
                pipeline,
                functions.read().id::<DrawClassic>(),
            ));
        }
    }
}

/// An item that belongs to no mesh. `key` tells it from the others, and the lower `order` is drawn first.
fn early_item(
    key: Entity,
    order: f32,
    pipeline: CachedRenderPipelineId,
    draw_function: DrawFunctionId,
) -> Transparent3d {
    Transparent3d {
        sorting_info: TransparentSortingInfo3d::Sorted {
            mesh_center: Vec3::ZERO,
            depth_bias: order,
        },
        distance: order,
        pipeline,
        entity: (key, Entity::PLACEHOLDER.into()),
        draw_function,
        batch_range: 0..1,
        extra_index: PhaseItemExtraIndex::None,
        indexed: true,
    }
}

struct DrawClassic;

impl RenderCommand<Transparent3d> for DrawClassic {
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
        for draw in plan
            .views
            .get(&view)
            .into_iter()
            .flatten()
            .filter(|draw| draw.enhanced.is_none())
        {
            plan.draw_damp(draw, cache, pass);
            plan.draw(draw, draw.classic, cache, pass);
        }
        RenderCommandResult::Success
    }
}
