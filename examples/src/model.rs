//! Loads the model that `--model` names, and scales it to fit.

use bevy::{
    asset::AssetPath,
    camera::primitives::MeshAabb,
    gltf::{Gltf, GltfLoaderSettings},
    math::Affine3A,
    prelude::*,
    transform::helper::TransformHelper,
};
use bevy_sluice::core::{Pending, Scenes};

use crate::{Flags, failures::Failure};

/// On the model that `--model` names, once it has been fitted.
#[derive(Component)]
pub struct Model {
    /// Its file.
    pub file: Handle<Gltf>,
    /// Of the box round it, in metres.
    pub size: Vec3,
}

#[derive(Component)]
pub(crate) struct Unfitted {
    file: Handle<Gltf>,
    length: f32,
    foot: Vec3,
}

/// Spawns the model that `--model` names, if any, `length` along its longest side and standing on `foot`.
pub fn load_model(world: &mut World, length: f32, foot: Vec3) -> Option<Entity> {
    let path = world.get_resource::<Flags>()?.model.clone()?;
    // The model's own cameras would draw over the scene's.
    let file = world
        .resource::<AssetServer>()
        .load_builder()
        .with_settings(|settings: &mut GltfLoaderSettings| settings.load_cameras = false)
        .load(AssetPath::from_path_buf(path));
    Some(
        world
            .spawn((
                Unfitted { file, length, foot },
                Pending::<Unfitted>::default(),
                Transform::default(),
                Visibility::default(),
            ))
            .id(),
    )
}

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(Update, fit_models);
}

fn fit_models(
    mut commands: Commands,
    models: Query<(Entity, &Unfitted, Has<WorldAssetRoot>)>,
    (children, parts): (Query<&Children>, Query<&Mesh3d>),
    (files, meshes, server): (Res<Assets<Gltf>>, Res<Assets<Mesh>>, Res<AssetServer>),
    transforms: TransformHelper,
    scenes: Scenes,
    failure: Res<Failure>,
) -> Result {
    for (entity, unfitted, is_spawned) in &models {
        let handle = &unfitted.file;
        let Some(file) = files
            .get(handle)
            .filter(|_| server.is_loaded_with_dependencies(handle))
        else {
            continue;
        };
        if !is_spawned {
            match file.default_scene.as_ref().or(file.scenes.first()) {
                Some(scene) => {
                    _ = commands
                        .entity(entity)
                        .insert(WorldAssetRoot(scene.clone()))
                }
                None => failure.set("the model has no scene"),
            }
        } else if !scenes.are_loading(entity) {
            let model_from_world = transforms
                .compute_global_transform(entity)?
                .affine()
                .inverse();
            let (mut low, mut high) = (Vec3::MAX, Vec3::MIN);
            for part in children.iter_descendants(entity) {
                if let Some(bounds) = parts
                    .get(part)
                    .ok()
                    .and_then(|mesh| meshes.get(mesh)?.compute_aabb())
                {
                    let placed: Affine3A =
                        model_from_world * transforms.compute_global_transform(part)?.affine();
                    let (centre, half) = (
                        placed.transform_point3a(bounds.center),
                        placed.matrix3.abs() * bounds.half_extents,
                    );
                    (low, high) = (
                        low.min((centre - half).into()),
                        high.max((centre + half).into()),
                    );
                }
            }
            if (high - low).max_element() <= 0.0 {
                failure.set("the model has no mesh with any size");
            }
            let fitted = unfitted.fit(low, high);
            let size = (fitted.rotation * (high - low) * fitted.scale).abs();
            commands
                .entity(entity)
                .insert((
                    fitted,
                    Model {
                        file: handle.clone(),
                        size,
                    },
                ))
                .remove::<(Unfitted, Pending<Unfitted>)>();
        }
    }
    Ok(())
}

impl Unfitted {
    /// Lays the longer side along X.
    fn fit(&self, low: Vec3, high: Vec3) -> Transform {
        let size = high - low;
        let scale = self.length / size.max_element();
        let rotation = Quat::from_rotation_y(if size.z > size.x {
            std::f32::consts::FRAC_PI_2
        } else {
            0.0
        });
        let keel = low.midpoint(high).with_y(low.y);
        Transform {
            translation: rotation * -keel * scale + self.foot,
            rotation,
            scale: Vec3::splat(scale),
        }
    }
}
