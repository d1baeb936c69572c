//! The scene's main object: a ship made by code, or the model that `--model` names.

use bevy::{
    asset::AssetPath,
    camera::primitives::MeshAabb,
    gltf::Gltf,
    math::{Affine3A, Vec3Swizzles},
    prelude::*,
    transform::helper::TransformHelper,
};
use bevy_sluice::{
    core::{Pending, Scenes},
    prelude::*,
};

use crate::{Flags, failures::Failure, scenery::Kit};

/// The share of a model's length that lies under water.
const DRAUGHT: f32 = 0.072;

/// Holds its entity on the water at one place, riding the waves. Its bow is toward its own +X.
#[derive(Component, Clone, Copy)]
#[require(Transform, Visibility)]
pub struct Mooring {
    /// Where, at the mean level.
    pub place: Vec3,
    /// The turn about Y, in radians.
    pub heading: f32,
    /// In metres.
    pub length: f32,
}

#[derive(Component)]
struct Unfitted(Handle<Gltf>);

/// Moors the model that `--model` names, or else what `build` makes.
pub fn moor(world: &mut World, mooring: Mooring, build: impl FnOnce(&mut Kit)) {
    let root = world.spawn((Name::new("moored"), mooring)).id();
    match world
        .get_resource::<Flags>()
        .and_then(|flags| flags.model.clone())
    {
        Some(path) => {
            let model = world
                .resource::<AssetServer>()
                .load(AssetPath::from_path_buf(path));
            world.spawn((
                Unfitted(model),
                Pending::<Unfitted>::default(),
                Transform::default(),
                Visibility::default(),
                ChildOf(root),
            ));
        }
        None => {
            let built = Kit::build(world, build);
            world.entity_mut(root).add_child(built);
        }
    }
}

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(Update, fit_models).add_systems(
        FixedUpdate,
        ride_waves
            .after(SluiceSystems::Forces)
            .before(SluiceSystems::Physics),
    );
}

fn fit_models(
    mut commands: Commands,
    models: Query<(Entity, &Unfitted, &ChildOf, Has<WorldAssetRoot>)>,
    (moorings, children, parts): (Query<&Mooring>, Query<&Children>, Query<&Mesh3d>),
    (files, meshes, server): (Res<Assets<Gltf>>, Res<Assets<Mesh>>, Res<AssetServer>),
    transforms: TransformHelper,
    scenes: Scenes,
    failure: Res<Failure>,
) -> Result {
    for (entity, Unfitted(handle), root, is_spawned) in &models {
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
            commands
                .entity(entity)
                .insert(fit(low, high, moorings.get(root.parent())?.length))
                .remove::<(Unfitted, Pending<Unfitted>)>();
        }
    }
    Ok(())
}

/// Lays the longer side along X, centred, with the keel under water.
fn fit(low: Vec3, high: Vec3, length: f32) -> Transform {
    let size = high - low;
    let scale = length / size.max_element();
    let rotation = Quat::from_rotation_y(if size.z > size.x {
        std::f32::consts::FRAC_PI_2
    } else {
        0.0
    });
    let keel = low.midpoint(high).with_y(low.y);
    Transform {
        translation: rotation * -keel * scale - Vec3::Y * DRAUGHT * length,
        rotation,
        scale: Vec3::splat(scale),
    }
}

fn ride_waves(mut moored: Query<(&Mooring, &mut Transform)>, water: WaterQuery) {
    for (mooring, mut transform) in &mut moored {
        let heading = Quat::from_rotation_y(mooring.heading);
        let offsets = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z]
            .map(|side| heading * side * 0.3 * mooring.length);
        let [bow, stern, starboard, port] = offsets.map(|offset| {
            let place = mooring.place + offset;
            place
                .xz()
                .extend(water.sample(place).map_or(place.y, |sample| sample.height))
                .xzy()
        });
        let up = (starboard - port).cross(bow - stern).normalize();
        transform.translation = (bow + stern + starboard + port) / 4.0;
        transform.rotation = Quat::from_rotation_arc(Vec3::Y, up) * heading;
    }
}
