//! The smallest use of all four plugins: a ball bounces on a rock in the sea, and each bounce sprays paint.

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
    let sun = Transform::from_xyz(-1.0, 1.0, 1.0).looking_at(Vec3::ZERO, Vec3::Y);
    commands.spawn((DirectionalLight::default(), sun));

    commands.spawn(WaterBody::sea());

    // The rock has a canvas, so liquid can run and dry on it.
    let grey = MeshMaterial3d(assets.add(StandardMaterial::from_color(Srgba::gray(0.5))));
    let rock = Mesh3d(assets.add(Cuboid::new(4.0, 2.0, 4.0).into()));
    let canvas = WetCanvas::from_density(64.0);
    commands.spawn((rock, grey.clone(), Collider::cuboid(2.0, 1.0, 2.0), canvas));

    // The ball's `Max` makes its bounce win over the rock's.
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

    // Each time the ball enters this sensor, a circuit sprays paint on the rock's edge.
    let nozzle = r#"(liquid: "paint", direction: (0, -1, 0.95), radius: 0.5)"#;
    let spray = Action::when(OutputFormula::OnCollide(1.0))
        .with_fire(FireMode::Rising)
        .with_effect(Effect::custom("Spray", nozzle, []));
    commands.spawn((
        Wiring::default().with_action(spray),
        Transform::from_xyz(0.0, 3.0, 0.0),
        Collider::ball(0.2),
        Sensor,
    ));
}
