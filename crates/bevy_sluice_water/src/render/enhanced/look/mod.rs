//! A game's own look: its WGSL before and after the lighting, with its own bindings.

use std::marker::PhantomData;

use bevy::{
    asset::AssetPath,
    ecs::{entity::EntityHashMap, system::StaticSystemParam},
    prelude::*,
    render::{
        Extract, Render, RenderApp, RenderSystems, render_resource::*, renderer::RenderDevice,
    },
    shader::{ShaderImport, load_shader_library},
};

use super::{pipelines::EnhancedPipeline, prepare::prepare_views};
use crate::{
    WaterBody,
    render::shared::{extract::WaterScene, has_renderer, plan::Plan},
};

const PUBLIC_MODULES: [&str; 2] = ["bevy_sluice::look_v1", "bevy_sluice::height_v1"];

/// Draws each [`WaterBody`] that has the component `L` through the game's own shader, on Enhanced and High.
///
/// `L`'s bindings are group 3. The shader imports `bevy_sluice::look_v1::Surface`, and has two functions:
///
/// ```wgsl
/// fn before_lighting(surface: Surface) -> Surface
/// fn after_lighting(surface: Surface, colour: vec3<f32>) -> vec3<f32>
/// ```
///
/// ```
/// # use {bevy::{prelude::*, render::render_resource::AsBindGroup}, bevy_sluice_water::*};
/// #[derive(Component, AsBindGroup, Clone)]
/// struct Ink {
///     #[uniform(0)]
///     colour: LinearRgba,
/// }
/// App::new().add_plugins(WaterLookPlugin::<Ink>::new("ink.wgsl"));
/// ```
pub struct WaterLookPlugin<L> {
    shader: AssetPath<'static>,
    look: PhantomData<fn() -> L>,
}

impl<L> WaterLookPlugin<L> {
    /// With the shader at this path, which is followed as it is edited.
    pub fn new(shader: impl Into<AssetPath<'static>>) -> Self {
        Self {
            shader: shader.into(),
            look: PhantomData,
        }
    }
}

impl<L: Component + AsBindGroup + Clone> Plugin for WaterLookPlugin<L> {
    fn build(&self, _: &mut App) {}

    fn finish(&self, app: &mut App) {
        if !has_renderer(app) {
            return;
        }
        let own = app
            .world()
            .resource::<AssetServer>()
            .load(self.shader.clone());
        app.insert_resource(Shaders::<L> {
            own,
            wrapper: None,
            look: PhantomData,
        })
        .add_systems(PostUpdate, wrap::<L>);
        app.sub_app_mut(RenderApp)
            .insert_resource(Extracted::<L> {
                name: self.shader.to_string(),
                shader: None,
                looks: default(),
            })
            .add_systems(ExtractSchedule, extract::<L>)
            .add_systems(
                Render,
                prepare::<L>
                    .run_if(resource_exists::<Looks>)
                    .before(prepare_views)
                    .in_set(RenderSystems::PrepareBindGroups),
            );
    }
}

/// The shader and the bindings of each body that has a look in this frame.
#[derive(Resource, Default, Deref, DerefMut)]
pub(super) struct Looks(EntityHashMap<(AssetId<Shader>, BindGroup)>);

pub(super) fn build(app: &mut App) {
    load_shader_library!(app, "look_v1.wgsl");
    app.sub_app_mut(RenderApp)
        .init_resource::<Looks>()
        .add_systems(ExtractSchedule, |mut looks: ResMut<Looks>| looks.clear());
}

#[derive(Resource)]
struct Shaders<L> {
    own: Handle<Shader>,
    wrapper: Option<Handle<Shader>>,
    look: PhantomData<fn() -> L>,
}

/// The game's file stays a module of its own, so that an error names its lines.
fn wrap<L: Component>(
    mut shaders: ResMut<Shaders<L>>,
    mut assets: ResMut<Assets<Shader>>,
    mut events: MessageReader<AssetEvent<Shader>>,
) {
    let Some(own) = assets.get(&shaders.own) else {
        return;
    };
    if events
        .read()
        .any(|event| event.is_added(&shaders.own) || event.is_modified(&shaders.own))
    {
        check_imports(own);
    }
    if shaders.wrapper.is_none() {
        let source = format!(
            "#import {} as game\n{}",
            own.import_path.module_name(),
            include_str!("styled.wgsl")
        );
        let name = format!("the water's call of {}", own.path);
        shaders.wrapper = Some(assets.add(Shader::from_wgsl(source, name)));
    }
}

/// Bevy waits in silence for a module that never comes.
fn check_imports(own: &Shader) {
    for module in own.imports.iter().map(ShaderImport::module_name) {
        let is_public = PUBLIC_MODULES
            .iter()
            .any(|public| module.starts_with(public));
        if module.starts_with("bevy_sluice") && !is_public {
            error!(
                "{} imports `{module}`, but the water's modules are {PUBLIC_MODULES:?}",
                own.path
            );
        }
    }
}

#[derive(Resource)]
struct Extracted<L> {
    /// The game's own path, for errors.
    name: String,
    shader: Option<Handle<Shader>>,
    looks: EntityHashMap<L>,
}

fn extract<L: Component + Clone>(
    mut extracted: ResMut<Extracted<L>>,
    shaders: Extract<Res<Shaders<L>>>,
    bodies: Extract<Query<(Entity, &L), With<WaterBody>>>,
) {
    extracted.shader = shaders.wrapper.clone();
    extracted.looks.clear();
    extracted
        .looks
        .extend(bodies.iter().map(|(body, look)| (body, look.clone())));
}

/// Bindings are made anew for each frame, so they follow an image that is replaced.
fn prepare<L: Component + AsBindGroup>(
    extracted: Res<Extracted<L>>,
    (plan, scene, device, cache): (
        Res<Plan>,
        Res<WaterScene>,
        Res<RenderDevice>,
        Res<PipelineCache>,
    ),
    mut pipeline: ResMut<EnhancedPipeline>,
    mut looks: ResMut<Looks>,
    mut sources: StaticSystemParam<L::Param>,
) {
    let Some(shader) = extracted.shader.as_ref().filter(|_| scene.is_enhanced) else {
        return;
    };
    let describe = || {
        BindGroupLayoutDescriptor::new(
            extracted.name.clone(),
            &L::bind_group_layout_entries(&device, true),
        )
    };
    let (_, layout) = pipeline
        .looks
        .entry(shader.id())
        .or_insert_with(|| (shader.clone(), describe()));
    for body in plan
        .views
        .values()
        .flatten()
        .map(|draw| scene.bodies[draw.body].entity)
    {
        let Some(look) = extracted
            .looks
            .get(&body)
            .filter(|_| !looks.contains_key(&body))
        else {
            continue;
        };
        match look.as_bind_group(layout, &device, &cache, &mut sources) {
            Ok(prepared) => _ = looks.insert(body, (shader.id(), prepared.bind_group)),
            Err(AsBindGroupError::RetryNextUpdate) => {}
            Err(error) => warn_once!("the water's look {} is left out: {error}", L::label()),
        }
    }
}
