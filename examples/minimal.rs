//! The smallest use of the family: a sea, and a ball that bounces on a rock in it.

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use bevy_sluice::prelude::*;

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, SluicePlugins::default()))
        .insert_resource(ClearColor(Color::linear_rgb(0.45, 0.62, 0.9)))
        .add_systems(Startup, setup)
        .run();
}

fn setup(mut commands: Commands, assets: Res<AssetServer>) {
    let eye = Transform::from_xyz(0.0, 4.0, 14.0).looking_at(Vec3::Y * 2.0, Vec3::Y);
    commands.spawn((Camera3d::default(), eye));
    let sun = Transform::from_xyz(-1.0, 1.0, -1.0).looking_at(Vec3::ZERO, Vec3::Y);
    commands.spawn((DirectionalLight::default(), sun));

    commands.spawn(WaterBody::sea());

    let grey = MeshMaterial3d(assets.add(StandardMaterial::from_color(Srgba::gray(0.5))));
    let rock = Mesh3d(assets.add(Cuboid::new(4.0, 2.0, 4.0).into()));
    commands.spawn((rock, grey.clone(), Collider::cuboid(2.0, 1.0, 2.0)));
    commands.spawn((
        Mesh3d(assets.add(Sphere::new(0.5).into())),
        grey,
        Transform::from_xyz(0.0, 6.0, 0.0),
        RigidBody::Dynamic,
        Collider::ball(0.5),
        ColliderMassProperties::Density(300.0),
        PhysicsMaterial {
            restitution: 0.95,
            restitution_combine: CombineMode::Max,
            ..default()
        },
    ));
}
