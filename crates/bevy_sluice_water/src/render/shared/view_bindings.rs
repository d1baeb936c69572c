//! The first bind group of every water pipeline: the part of Bevy's view bindings that water reads.
//!
//! Bevy's own group grows with each effect on a camera, until it leaves no room under WebGPU's limits of 8 dynamic
//! uniform buffers and 16 textures. With this one, water takes at most 7 and 13, whatever the camera has.

use bevy::{
    core_pipeline::tonemapping::{Tonemapping, TonemappingLuts, get_lut_bindings},
    ecs::{entity::EntityHashMap, query::QueryData, system::SystemParam},
    pbr::{
        FogMeta, GlobalClusterableObjectMeta, LightMeta, MeshPipeline, MeshPipelineKey,
        ShadowSamplers, ViewClusterBindings, ViewFogUniformOffset, ViewKeyCache,
        ViewLightsUniformOffset, ViewShadowBindings,
        resources::{AtmosphereSampler, AtmosphereTextures, GpuAtmosphere},
    },
    prelude::*,
    render::{
        globals::GlobalsBuffer,
        render_asset::RenderAssets,
        render_phase::TrackedRenderPass,
        render_resource::*,
        renderer::{RenderDevice, RenderQueue},
        texture::{FallbackImage, GpuImage},
        view::{ExtractedView, ViewUniformOffset, ViewUniforms},
    },
    shader::ShaderDefVal,
};

use super::plan::Plan;

/// Bevy's numbers, so that its shader library works as it is. [`Sources::resource`] says what each is.
const KEPT: [u32; 16] = [0, 1, 2, 3, 5, 6, 8, 9, 10, 11, 13, 18, 19, 31, 32, 33];

/// No shader reads this binding. It takes the place of Bevy's light probes as the fourth uniform buffer, since Mesa 22's
/// software driver crashes on a shader that branches on its fourth.
const SPARE: u32 = 12;

pub(crate) fn layout(meshes: &MeshPipeline, view: MeshPipelineKey) -> BindGroupLayoutDescriptor {
    let mut entries = meshes.get_view_layout(view.into()).main_layout.entries;
    entries.retain(|entry| KEPT.contains(&entry.binding));
    entries.push(
        binding_types::uniform_buffer_sized(false, None)
            .build(SPARE, ShaderStages::VERTEX_FRAGMENT),
    );
    entries.sort_unstable_by_key(|entry| entry.binding);
    BindGroupLayoutDescriptor::new("water_view", &entries)
}

/// Whether a definition would make Bevy's shadow code read a binding that is left out.
pub(crate) fn needs_other_bindings(definition: &ShaderDefVal) -> bool {
    matches!(definition, ShaderDefVal::Bool(name, _) if name == "PCSS_SAMPLERS_AVAILABLE")
}

#[derive(Resource, Default)]
pub(crate) struct ViewBindings {
    /// Each view's bind group, with its dynamic offsets.
    groups: EntityHashMap<(BindGroup, Vec<u32>)>,
    /// Bevy's own buffer is private.
    atmospheres: EntityHashMap<StorageBuffer<GpuAtmosphere>>,
}

impl ViewBindings {
    pub fn is_ready(&self, view: Entity) -> bool {
        self.groups.contains_key(&view)
    }

    /// Returns false if Bevy has not prepared all that the view needs.
    pub fn bind<'w>(&'w self, view: Entity, pass: &mut TrackedRenderPass<'w>) -> bool {
        let group = self.groups.get(&view);
        group
            .map(|(group, offsets)| pass.set_bind_group(0, group, offsets))
            .is_some()
    }
}

#[derive(QueryData)]
pub(crate) struct Viewer {
    view: &'static ExtractedView,
    view_offset: &'static ViewUniformOffset,
    lights_offset: &'static ViewLightsUniformOffset,
    fog_offset: Option<&'static ViewFogUniformOffset>,
    shadows: &'static ViewShadowBindings,
    clusters: &'static ViewClusterBindings,
    tonemapping: &'static Tonemapping,
    atmosphere: Option<&'static GpuAtmosphere>,
    atmosphere_tables: Option<&'static AtmosphereTextures>,
}

#[derive(SystemParam)]
pub(crate) struct Sources<'w> {
    views: Res<'w, ViewUniforms>,
    lights: Res<'w, LightMeta>,
    shadow_samplers: Res<'w, ShadowSamplers>,
    lamps: Res<'w, GlobalClusterableObjectMeta>,
    globals: Res<'w, GlobalsBuffer>,
    fogs: Res<'w, FogMeta>,
    images: Res<'w, RenderAssets<GpuImage>>,
    luts: Res<'w, TonemappingLuts>,
    fallback: Res<'w, FallbackImage>,
    atmosphere_sampler: Option<Res<'w, AtmosphereSampler>>,
}

impl Sources<'_> {
    fn resource<'a>(
        &'a self,
        binding: u32,
        viewer: &'a ViewerItem,
        atmosphere: Option<&'a StorageBuffer<GpuAtmosphere>>,
    ) -> Option<BindingResource<'a>> {
        let lut = || get_lut_bindings(&self.images, &self.luts, viewer.tonemapping, &self.fallback);
        Some(match binding {
            0 => self.views.uniforms.binding()?,
            1 => self.lights.view_gpu_lights.binding()?,
            2 => viewer.shadows.point_light_depth_texture_view.into_binding(),
            3 => self
                .shadow_samplers
                .point_light_comparison_sampler
                .into_binding(),
            5 => viewer
                .shadows
                .directional_light_depth_texture_view
                .into_binding(),
            6 => self
                .shadow_samplers
                .directional_light_comparison_sampler
                .into_binding(),
            8 => self.lamps.gpu_clustered_lights.binding()?,
            9 => viewer.clusters.clusterable_object_index_lists_binding()?,
            10 => viewer.clusters.offsets_and_counts_binding()?,
            11 | SPARE => self.globals.buffer.binding()?,
            13 => self.fogs.gpu_fogs.binding()?,
            18 => lut().0.into_binding(),
            19 => lut().1.into_binding(),
            31 => viewer
                .atmosphere_tables?
                .transmittance_lut
                .default_view
                .into_binding(),
            32 => BindingResource::Sampler(self.atmosphere_sampler.as_ref()?),
            33 => atmosphere?.binding()?,
            _ => return None,
        })
    }
}

pub(crate) fn prepare(
    viewers: Query<Viewer>,
    sources: Sources,
    (plan, view_keys, meshes): (Res<Plan>, Res<ViewKeyCache>, Res<MeshPipeline>),
    (device, queue, cache): (Res<RenderDevice>, Res<RenderQueue>, Res<PipelineCache>),
    bindings: ResMut<ViewBindings>,
) {
    let ViewBindings {
        groups,
        atmospheres,
    } = bindings.into_inner();
    groups.clear();
    atmospheres.retain(|view, _| plan.views.contains_key(view));
    let group_of = |&entity: &Entity| {
        let viewer = viewers.get(entity).ok()?;
        let key = *view_keys.get(&viewer.view.retained_view_entity)?;
        if let Some(atmosphere) = viewer.atmosphere {
            let buffer = atmospheres
                .entry(entity)
                .or_insert_with(|| atmosphere.clone().into());
            buffer.set(atmosphere.clone());
            buffer.write_buffer(&device, &queue);
        }
        let mut offsets = vec![viewer.view_offset.offset, viewer.lights_offset.offset];
        if key.contains(MeshPipelineKey::DISTANCE_FOG) {
            offsets.push(viewer.fog_offset?.offset);
        }
        let layout = layout(&meshes, key);
        let entries = layout
            .entries
            .iter()
            .map(|&BindGroupLayoutEntry { binding, .. }| {
                let resource = sources.resource(binding, &viewer, atmospheres.get(&entity))?;
                Some(BindGroupEntry { binding, resource })
            });
        let entries: Vec<_> = entries.collect::<Option<_>>()?;
        let group = device.create_bind_group(
            "water_view",
            &cache.get_bind_group_layout(&layout),
            &entries,
        );
        Some((entity, (group, offsets)))
    };
    groups.extend(plan.views.keys().filter_map(group_of));
}
