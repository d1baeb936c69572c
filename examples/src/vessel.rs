//! A boat that floats on a convex proxy of its hull, with an authored mass and a dry inside.

use bevy::{prelude::*, transform::helper::TransformHelper};
use bevy_rapier3d::prelude::*;
use bevy_sluice::{
    core::{Pending, Triangles},
    prelude::*,
};

use crate::{failures::Failure, load_model, model::Unfitted, mooring::DRAUGHT, scenery::Kit};

const SEA_DENSITY: f32 = 1025.0;

/// The share of a model's length that its deck is taken to lie over the water.
const FREEBOARD: f32 = 0.075;

/// A boat with its bow toward +X, which floats with its own Y of 0 at the waterline.
#[derive(Component, Clone, Copy)]
#[require(Transform, Visibility, Pending<Vessel>)]
pub struct Vessel {
    /// In metres.
    pub length: f32,
    /// The height of its deck or gunwale over the water, in metres.
    pub freeboard: f32,
}

impl Vessel {
    /// Launches the model that `--model` names at a length of 22 m, or else what `build` makes.
    pub fn launch(
        self,
        world: &mut World,
        pose: Transform,
        build: impl FnOnce(&mut Kit),
    ) -> Entity {
        let length = 22.0;
        let (vessel, look) = match load_model(world, length, Vec3::NEG_Y * DRAUGHT * length) {
            Some(model) => (
                Self {
                    length,
                    freeboard: FREEBOARD * length,
                },
                model,
            ),
            None => (self, Kit::build(world, build)),
        };
        world
            .spawn((Name::new("vessel"), vessel, pose))
            .add_child(look)
            .id()
    }

    /// From its triangles, in its own space.
    fn body(self, triangles: Vec<[Vec3; 3]>) -> Option<impl Bundle> {
        let under = |height: f32| {
            let edges = triangles
                .iter()
                .flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]);
            let points = edges
                .filter(|(from, _)| from.y <= height)
                .flat_map(|(from, to)| {
                    [
                        from,
                        from.lerp(
                            to,
                            if to.y > height {
                                (height - from.y) / (to.y - from.y)
                            } else {
                                0.0
                            },
                        ),
                    ]
                });
            proxy(&points.collect::<Vec<_>>())
        };
        // By Archimedes it weighs what it displaces at its waterline. Ballast low over that volume's centre keeps it upright.
        let displaced = under(0.0)?.raw.mass_properties(SEA_DENSITY);
        let proxy = under(self.freeboard)?;
        let size = proxy.raw.compute_local_aabb().extents();
        let radii = vec3(0.4 * size.z, 0.25 * size.x, 0.25 * size.x);
        let mass = MassProperties {
            local_center_of_mass: displaced.local_com,
            mass: displaced.mass(),
            principal_inertia: displaced.mass() * radii * radii,
            ..default()
        };
        let dry = DryHull::from_triangles(triangles, 1.5 * self.freeboard).ok()?;
        Some((
            RigidBody::Dynamic,
            proxy,
            ColliderMassProperties::MassProperties(mass),
            Velocity::zero(),
            dry,
        ))
    }
}

/// The hull of the furthest points in 200 directions, since buoyancy costs by the triangle.
fn proxy(points: &[Vec3]) -> Option<Collider> {
    let size =
        points.iter().copied().reduce(Vec3::max)? - points.iter().copied().reduce(Vec3::min)?;
    let furthest = (0..200).filter_map(|index| {
        let way = Quat::from_rotation_y(2.4 * index as f32)
            * Quat::from_rotation_z(ops::asin(index as f32 / 100.0 - 0.995))
            * Vec3::X
            / size;
        points
            .iter()
            .copied()
            .max_by(|a, b| a.dot(way).total_cmp(&b.dot(way)))
    });
    Collider::convex_hull(&furthest.collect::<Vec<_>>())
}

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(Update, give_bodies);
}

fn give_bodies(
    mut commands: Commands,
    vessels: Query<(Entity, &Vessel, &Children), With<Pending<Vessel>>>,
    (children, parts, unfitted): (Query<&Children>, Query<&Mesh3d>, Query<(), With<Unfitted>>),
    (meshes, failure): (Res<Assets<Mesh>>, Res<Failure>),
    transforms: TransformHelper,
) -> Result {
    for (entity, vessel, _) in vessels
        .iter()
        .filter(|(.., looks)| !unfitted.contains(looks[0]))
    {
        let own_from_world = transforms
            .compute_global_transform(entity)?
            .affine()
            .inverse();
        let mut triangles = Vec::new();
        for part in children.iter_descendants(entity) {
            if let Some(mesh) = parts
                .get(part)
                .ok()
                .and_then(|mesh| Triangles::of(meshes.get(mesh)?).ok())
            {
                let placed = own_from_world * transforms.compute_global_transform(part)?.affine();
                triangles.extend(
                    mesh.iter()
                        .map(|(_, corners)| corners.map(|corner| placed.transform_point3(corner))),
                );
            }
        }
        match vessel.body(triangles) {
            Some(body) => {
                _ = commands
                    .entity(entity)
                    .insert(body)
                    .remove::<Pending<Vessel>>()
            }
            None => failure.set("the model has no volume under its waterline"),
        }
    }
    Ok(())
}
