//! Classic: one item in Bevy's transparent pass, drawn before the rest of it.

use bevy::{
    core_pipeline::core_3d::{Transparent3d, TransparentSortingInfo3d},
    ecs::system::{SystemParamItem, lifetimeless::SRes},
    pbr::ViewKeyCache,
    prelude::*,
    render::{
        render_phase::*,
        render_resource::{PipelineCache, SpecializedRenderPipelines},
        view::ExtractedView,
    },
};

use super::{
    extract::WaterScene,
    features::Features,
    pipeline::{Part, WaterPipeline, WaterPipelineKey},
    plan::Plan,
    view_bindings::ViewBindings,
};

pub(super) fn queue(
    views: Query<&ExtractedView>,
    scene: Res<WaterScene>,
    mut plan: ResMut<Plan>,
    view_keys: Res<ViewKeyCache>,
    pipeline: Res<WaterPipeline>,
    mut pipelines: ResMut<SpecializedRenderPipelines<WaterPipeline>>,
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
            let key = WaterPipelineKey {
                view: view_key,
                features: Features::of(&scene.bodies[draw.body].surface),
                part: Part::Classic,
            };
            // On every tier, so that it is ready when it is needed.
            draw.classic = Some(pipelines.specialize(&cache, &pipeline, key));
        }
        if let Some(pipeline) = draws[0].classic.filter(|_| is_drawn) {
            phase.add_transient(Transparent3d {
                // No one distance is right for a sea. Drawn first, it lets spray and glass above it show.
                sorting_info: TransparentSortingInfo3d::Sorted {
                    mesh_center: Vec3::ZERO,
                    depth_bias: f32::MIN,
                },
                distance: f32::MIN,
                pipeline,
                entity: (entity, Entity::PLACEHOLDER.into()),
                draw_function: functions.read().id::<DrawClassic>(),
                batch_range: 0..1,
                extra_index: PhaseItemExtraIndex::None,
                indexed: true,
            });
        }
    }
}

pub(super) struct DrawClassic;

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
            plan.draw(draw, draw.classic, cache, pass);
        }
        RenderCommandResult::Success
    }
}
