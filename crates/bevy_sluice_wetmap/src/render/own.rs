//! Stains in a game's own material, in place of a coat.

use std::{hash::Hash, marker::PhantomData};

use bevy::{
    mesh::MeshVertexBufferLayoutRef,
    pbr::{ExtendedMaterial, MaterialExtension, MaterialExtensionKey, MaterialExtensionPipeline},
    platform::collections::HashSet,
    prelude::*,
    render::{render_resource::*, storage::ShaderBuffer},
    shader::ShaderDefVal,
};

use super::{
    DrawSystems, has_renderer,
    store::{BUFFER, Store},
};
use crate::{WetImages, WetLayout, model::Layout, systems::StandIn};

/// A game's own material, whose shader applies the stains itself. A mesh that has it gets no coat.
///
/// The shader imports `apply_stains` from `bevy_sluice::stains_v1`. Bindings 200 to 205 are taken.
pub type Stained<M> = ExtendedMaterial<M, Stains>;

/// The part of a [`Stained`] material that the plugin fills in. Start with the default.
#[derive(Asset, AsBindGroup, TypePath, Clone, Debug)]
#[type_path = "bevy_sluice_wetmap"]
pub struct Stains {
    #[texture(200)]
    #[sampler(201)]
    albedo: Option<Handle<Image>>,
    #[texture(202)]
    metallic_roughness: Option<Handle<Image>>,
    #[texture(203)]
    mask: Option<Handle<Image>>,
    #[storage(205, read_only)]
    store: Handle<ShaderBuffer>,
}

impl Default for Stains {
    fn default() -> Self {
        Self {
            albedo: None,
            metallic_roughness: None,
            mask: None,
            store: BUFFER,
        }
    }
}

impl MaterialExtension for Stains {
    fn specialize(
        _: &MaterialExtensionPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        layout: &MeshVertexBufferLayoutRef,
        _: MaterialExtensionKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        if layout.0.contains(Layout::DISPLACED) {
            let fragment = descriptor
                .fragment
                .as_mut()
                .map(|fragment| &mut fragment.shader_defs);
            for defs in fragment
                .into_iter()
                .chain([&mut descriptor.vertex.shader_defs])
            {
                // A layout's mesh has its islands where colours would be.
                defs.retain(|def| *def != ShaderDefVal::from("VERTEX_COLORS"));
                defs.push("CANVAS_STAINS".into());
            }
        }
        Ok(())
    }
}

/// Draws [`Stained<M>`], and keeps its stains up to date. Add it after the wetmap plugin.
pub struct StainedMaterialPlugin<M>(PhantomData<M>);

impl<M> Default for StainedMaterialPlugin<M> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<M: Material> Plugin for StainedMaterialPlugin<M>
where
    Stained<M>: Material,
    <Stained<M> as AsBindGroup>::Data: Eq + Hash + Clone,
{
    fn build(&self, app: &mut App) {
        if has_renderer(app) {
            app.add_plugins(MaterialPlugin::<Stained<M>>::default())
                .register_required_components::<MeshMaterial3d<Stained<M>>, TakesStains>()
                .add_observer(release::<M>)
                .add_systems(
                    PostUpdate,
                    bind_stains::<M>
                        .in_set(DrawSystems::OwnMaterials)
                        .ambiguous_with(DrawSystems::OwnMaterials),
                );
        }
    }
}

/// Marks a mesh whose own material draws its stains.
#[derive(Component, Clone, Default)]
pub(super) struct TakesStains;

/// Each canvas has images of its own, so its mesh is given a copy of the material that the game put on it.
#[derive(Component, Clone)]
struct Copied<M: Material> {
    original: Handle<Stained<M>>,
    copy: AssetId<Stained<M>>,
}

fn bind_stains<M: Material>(
    mut commands: Commands,
    mut meshes: Query<
        (
            Entity,
            &mut Mesh3d,
            &mut MeshMaterial3d<Stained<M>>,
            Option<(&WetLayout, &WetImages)>,
            Option<&StandIn>,
            Option<&Copied<M>>,
        ),
        Or<(With<WetImages>, With<Copied<M>>)>,
    >,
    mut events: MessageReader<AssetEvent<Stained<M>>>,
    (mut materials, store): (ResMut<Assets<Stained<M>>>, Option<Res<Store>>),
    mut rebound: Local<HashSet<AssetId<Stained<M>>>>,
) where
    Stained<M>: Material,
{
    // Binding to a new buffer edits every material once. Any further edit is the game's.
    let edited: Vec<_> = (events.read())
        .filter_map(|event| match *event {
            AssetEvent::Modified { id } if !rebound.remove(&id) => Some(id),
            _ => None,
        })
        .collect();
    rebound.clear();
    if store.is_some_and(|store| store.is_replaced) {
        rebound.extend(materials.iter_mut().map(|(id, _)| id));
    }
    for (entity, mut mesh, mut material, canvas, swap, copied) in &mut meshes {
        let (swap, copied) = (
            swap.filter(|swap| swap.stand_in == mesh.id()),
            copied.filter(|copied| copied.copy == material.id()),
        );
        let Some((layout, images)) = canvas else {
            swap.inspect(|swap| mesh.0 = swap.own.clone());
            copied.inspect(|copied| material.0 = copied.original.clone());
            commands.entity(entity).try_remove::<(StandIn, Copied<M>)>();
            continue;
        };
        let original = copied
            .map_or(&material.0, |copied| &copied.original)
            .clone();
        let source = if edited.contains(&original.id()) {
            &original
        } else {
            &material.0
        };
        let Some(current) = materials.get(source) else {
            continue;
        };
        if copied.is_none() || current.extension.albedo.as_ref() != Some(&images.albedo) {
            let copy = Stained {
                base: current.base.clone(),
                extension: Stains {
                    albedo: Some(images.albedo.clone()),
                    metallic_roughness: Some(images.metallic_roughness.clone()),
                    mask: Some(layout.mask.clone()),
                    store: BUFFER,
                },
            };
            if copied.is_some() {
                _ = materials.insert(material.id(), copy);
            } else {
                material.0 = materials.add(copy);
                commands.entity(entity).try_insert(Copied {
                    original,
                    copy: material.id(),
                });
            }
        }
        if mesh.0 != layout.mesh {
            let own = std::mem::replace(&mut mesh.0, layout.mesh.clone());
            let own = swap.map_or(own, |swap| swap.own.clone());
            commands.entity(entity).try_insert(StandIn {
                own,
                stand_in: layout.mesh.id(),
            });
        }
    }
}

fn release<M: Material>(removal: On<Remove, MeshMaterial3d<Stained<M>>>, mut commands: Commands)
where
    Stained<M>: Material,
{
    commands
        .entity(removal.entity)
        .queue_silenced(|mut entity: EntityWorldMut| {
            entity.remove::<(TakesStains, Copied<M>)>();
            if let Some(swap) = entity.take::<StandIn>().filter(|swap| {
                entity
                    .get::<Mesh3d>()
                    .is_some_and(|mesh| mesh.id() == swap.stand_in)
            }) {
                entity.insert(Mesh3d(swap.own));
            }
        });
}
