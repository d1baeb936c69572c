//! Coats that find their liquid by their place in the world: a level's stains, rain and water lines.
//!
//! Each is its surface's own mesh with a material that many share, so Bevy batches them as it does their surfaces.

use bevy::{
    camera::visibility::{NoFrustumCulling, RenderLayers, VisibilityRange},
    ecs::{entity_disabling::Disabled, query::Allow},
    light::{NotShadowCaster, NotShadowReceiver},
    material::OpaqueRendererMethod,
    mesh::{MeshTag, MeshVertexBufferLayoutRef, morph::MeshMorphWeights, skinning::SkinnedMesh},
    pbr::{
        ExtendedMaterial, Lightmap, MaterialExtension, MaterialExtensionKey,
        MaterialExtensionPipeline,
    },
    platform::collections::HashMap,
    prelude::*,
    render::{render_resource::*, renderer::RenderDevice, storage::ShaderBuffer},
    shader::ShaderRef,
};

use super::{
    DrawSystems,
    coats::{Base, CoatRecord, copy, forget_lost_coat},
    material::{SLOPE_BIAS, SORT_BIAS, blend_or_skip, fade_of, fragment_bindings},
    own::TakesStains,
    store::{BUFFER, Store},
};
use crate::{Absorbency, WetBelow, WetCoat, WetLayout, model::Soak, systems::Poses};

/// The last bits of depth by which a coat is drawn nearer, since two pipelines may round a vertex differently.
const ROUNDING_BIAS: i32 = 16;

type LevelCoat = ExtendedMaterial<StandardMaterial, LevelFilm>;

#[derive(Asset, AsBindGroup, TypePath, Clone)]
#[bind_group_data(Room)]
struct LevelFilm {
    room: Room,
    #[uniform(204)]
    fade: Vec4,
    #[storage(205, read_only)]
    store: Handle<ShaderBuffer>,
}

/// The storage buffers that the device allows one stage of a shader.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Room(u32);

impl From<&LevelFilm> for Room {
    fn from(film: &LevelFilm) -> Self {
        film.room
    }
}

impl MaterialExtension for LevelFilm {
    fn fragment_shader() -> ShaderRef {
        "embedded://bevy_sluice_wetmap/render/level_coat.wgsl".into()
    }

    fn enable_prepass() -> bool {
        false
    }

    fn enable_shadows() -> bool {
        false
    }

    fn specialize(
        _: &MaterialExtensionPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        _: &MeshVertexBufferLayoutRef,
        key: MaterialExtensionKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        descriptor.label = Some("wet_level_coat".into());
        if let Some(depth) = &mut descriptor.depth_stencil {
            depth.depth_write_enabled = Some(false);
            depth.bias.constant += ROUNDING_BIAS;
            depth.bias.slope_scale = SLOPE_BIAS;
        }
        let Room(most) = key.bind_group_data;
        let is_storage = |entry: &BindGroupLayoutEntry| {
            matches!(
                entry.ty,
                BindingType::Buffer {
                    ty: BufferBindingType::Storage { .. },
                    ..
                }
            )
        };
        let has_room = fragment_bindings(descriptor, is_storage) <= most as usize;
        if !has_room {
            warn_once!(
                "a camera draws no stains on levels, and no rain: its effects leave no room among the {most} storage buffers that this GPU can bind"
            );
        }
        blend_or_skip(descriptor, has_room);
        Ok(())
    }
}

/// Takes from the material under it what a film follows: its relief, its holes, its sides and its baked light.
fn coat_over(base: &StandardMaterial, room: Room) -> LevelCoat {
    let (fade, is_opaque) = (
        fade_of(base),
        base.alpha_mode == AlphaMode::Opaque && base.specular_transmission == 0.0,
    );
    LevelCoat {
        base: StandardMaterial {
            base_color: base.base_color,
            base_color_texture: base.base_color_texture.clone().filter(|_| fade.x > 0.0),
            base_color_channel: base.base_color_channel.clone(),
            occlusion_texture: base.occlusion_texture.clone(),
            occlusion_channel: base.occlusion_channel.clone(),
            normal_map_texture: base.normal_map_texture.clone(),
            normal_map_channel: base.normal_map_channel.clone(),
            flip_normal_map_y: base.flip_normal_map_y,
            uv_transform: base.uv_transform,
            double_sided: base.double_sided,
            cull_mode: base.cull_mode,
            unlit: base.unlit,
            fog_enabled: base.fog_enabled,
            lightmap_exposure: base.lightmap_exposure,
            depth_bias: base.depth_bias + SORT_BIAS,
            // This only chooses the pass, which is the one after its surface's.
            alpha_mode: if is_opaque {
                AlphaMode::Mask(0.0)
            } else {
                AlphaMode::Blend
            },
            opaque_render_method: OpaqueRendererMethod::Forward,
            ..default()
        },
        extension: LevelFilm {
            room,
            fade: fade.xyxy(),
            store: BUFFER,
        },
    }
}

/// On a mesh that is to have such a coat. It holds the coat's `MeshTag`, which `level_coat.wgsl` reads.
#[derive(Component, Clone, Copy, PartialEq)]
#[component(clone_behavior = Ignore)]
pub(super) struct WantsCoat(u32);

impl WantsCoat {
    /// The low byte is the absorbency, and the rest the height of a water line in steps of 2 mm. Either is 0 for none.
    pub fn new(absorbency: Option<f32>, line: Option<f32>) -> Self {
        let absorbency = absorbency.map_or(0, |share| 1 + (254.0 * share.clamp(0.0, 1.0)) as u32);
        let line = line.map_or(0, |height| {
            ((height * 500.0) as i32)
                .saturating_add(1 << 23)
                .clamp(1, (1 << 24) - 1) as u32
        });
        Self(line << 8 | absorbency)
    }
}

/// The child that is this entity's coat.
#[derive(Component)]
#[component(clone_behavior = Ignore)]
struct Coated(Entity);

impl CoatRecord for Coated {
    fn coat(&self) -> Entity {
        self.0
    }
}

type Followed = (
    WantsCoat,
    Mesh3d,
    Base,
    RenderLayers,
    SkinnedMesh,
    VisibilityRange,
    NotShadowReceiver,
    Lightmap,
);

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(MaterialPlugin::<LevelCoat>::default())
        .add_observer(remove_coat::<Remove, Followed>)
        .add_observer(remove_coat::<Add, (Disabled, TakesStains)>)
        .add_observer(forget_lost_coat::<Coated>)
        .add_systems(
            PostUpdate,
            (wet_canvases, drop_cloned_coats, coat_meshes)
                .chain()
                .in_set(DrawSystems::LevelCoats),
        );
}

fn wet_canvases(
    mut commands: Commands,
    mut meshes: Query<(Entity, &WetLayout, Option<&mut WantsCoat>)>,
    canvases: Query<(Option<&Absorbency>, Option<&WetBelow>)>,
    (hulls, poses, soak): (Query<(), With<WetBelow>>, Poses, Res<Soak>),
    mut uncovered: RemovedComponents<WetLayout>,
    mut was_any: Local<bool>,
) {
    let is_any = !soak.is_dry() || !hulls.is_empty();
    if !std::mem::replace(&mut *was_any, is_any) && !is_any {
        return uncovered.clear();
    }
    for entity in uncovered.read() {
        commands.entity(entity).try_remove::<WantsCoat>();
    }
    for (entity, layout, present) in &mut meshes {
        let (absorbency, below) = canvases.get(layout.canvas).unwrap_or_default();
        let line = below.map(|below| poses.origin_of(layout.canvas).y + below.0);
        let wanted = (line.is_some() || !soak.is_dry())
            .then(|| WantsCoat::new(absorbency.map(|own| own.0), line));
        match (wanted, present) {
            (Some(wanted), Some(mut present)) => _ = present.set_if_neq(wanted),
            (Some(wanted), None) => _ = commands.entity(entity).try_insert(wanted),
            (None, Some(_)) => _ = commands.entity(entity).try_remove::<WantsCoat>(),
            (None, None) => {}
        }
    }
}

fn coat_meshes(
    mut commands: Commands,
    surfaces: Query<
        (Entity, &WantsCoat, &Mesh3d, Option<&Base>, Option<&Coated>),
        (
            Without<TakesStains>,
            Without<MeshMorphWeights>,
            Or<(
                Without<Coated>,
                Changed<Mesh3d>,
                Changed<Base>,
                Changed<RenderLayers>,
                Changed<SkinnedMesh>,
                Changed<VisibilityRange>,
                Changed<NotShadowReceiver>,
                Changed<Lightmap>,
            )>,
        ),
    >,
    followed: Query<(
        Option<&RenderLayers>,
        Option<&SkinnedMesh>,
        Option<&VisibilityRange>,
        Has<NotShadowReceiver>,
        Option<&Lightmap>,
    )>,
    (retagged, mut tags): (
        Query<(&WantsCoat, &Coated), Changed<WantsCoat>>,
        Query<&mut MeshTag, With<WetCoat>>,
    ),
    mut events: MessageReader<AssetEvent<StandardMaterial>>,
    (bases, mut materials, store): (
        Res<Assets<StandardMaterial>>,
        ResMut<Assets<LevelCoat>>,
        Res<Store>,
    ),
    device: Res<RenderDevice>,
    mut shared: Local<HashMap<Option<AssetId<StandardMaterial>>, AssetId<LevelCoat>>>,
) {
    let room = || Room(device.limits().max_storage_buffers_per_shader_stage);
    for event in events.read() {
        match *event {
            AssetEvent::Added { id } | AssetEvent::Modified { id } => {
                if let Some((&coat, base)) = shared.get(&Some(id)).zip(bases.get(id)) {
                    // It fails for a coat that nothing wears any more.
                    _ = materials.insert(coat, coat_over(base, room()));
                }
            }
            AssetEvent::Removed { id } => _ = shared.remove(&Some(id)),
            _ => {}
        }
    }
    if store.is_replaced {
        materials.iter_mut().for_each(drop);
    }
    for (wanted, coated) in &retagged {
        if let Ok(mut tag) = tags.get_mut(coated.0) {
            tag.0 = wanted.0;
        }
    }
    for (entity, wanted, mesh, base, coated) in &surfaces {
        if room() == Room(0) {
            return bevy_sluice_core::warn_of_webgl2();
        }
        let Ok((layers, skin, range, is_unshadowed, lightmap)) = followed.get(entity) else {
            continue;
        };
        let base = base.map(|base| base.id());
        let material = shared
            .get(&base)
            .and_then(|&coat| materials.get_strong_handle(coat))
            .unwrap_or_else(|| {
                let material = materials.add(coat_over(
                    base.and_then(|base| bases.get(base)).unwrap_or(&default()),
                    room(),
                ));
                shared.insert(base, material.id());
                material
            });
        if let Some(coated) = coated {
            commands.entity(coated.0).try_despawn();
        }
        let mut coat = commands.spawn((
            WetCoat,
            ChildOf(entity),
            mesh.clone(),
            MeshMaterial3d(material),
            MeshTag(wanted.0),
            NotShadowCaster,
        ));
        copy(&mut coat, layers);
        copy(&mut coat, skin);
        copy(&mut coat, range);
        copy(&mut coat, lightmap);
        coat.insert_if(NoFrustumCulling, || skin.is_some())
            .insert_if(NotShadowReceiver, || is_unshadowed);
        let coat = coat.id();
        commands.entity(entity).try_insert(Coated(coat));
    }
}

/// An entity that still wants a coat gets a new one.
fn remove_coat<E: EntityEvent, B: Bundle>(
    change: On<E, B>,
    coated: Query<&Coated, Allow<Disabled>>,
    mut commands: Commands,
) {
    if let Ok(coated) = coated.get(change.event_target()) {
        commands.entity(coated.0).try_despawn();
        commands
            .entity(change.event_target())
            .try_remove::<Coated>();
    }
}

/// A clone of an entity with its children has a copy of the original's coat.
fn drop_cloned_coats(
    mut commands: Commands,
    coats: Query<(Entity, &ChildOf), Added<MeshMaterial3d<LevelCoat>>>,
    coated: Query<&Coated>,
) {
    for (coat, _) in coats
        .iter()
        .filter(|(coat, owner)| !coated.get(owner.parent()).is_ok_and(|own| own.0 == *coat))
    {
        commands.entity(coat).try_despawn();
    }
}
