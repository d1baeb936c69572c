use bevy::{ecs::system::RunSystemOnce, prelude::*};
use bevy_rapier3d::prelude::*;
use bevy_sluice::prelude::*;

use crate::stage::*;

#[derive(Component)]
struct Stroke(Vec3);

fn swim(mut swimmers: Query<(&mut Transform, &Stroke)>) {
    for (mut transform, Stroke(velocity)) in &mut swimmers {
        transform.translation += velocity / 60.0;
    }
}

#[test]
fn a_swimmer_leaves_foam_behind_it_and_one_that_treads_makes_rings() {
    let mut stage = Stage::new(Vec3::Y * 12.0, Vec3::ZERO);
    stage.resize(uvec2(384, 256));
    stage.add_systems(FixedUpdate, swim);
    stage.sky(1.0);
    stage.sun(vec3(0.3, 1.0, 0.0));
    stage.spawn(WaterBody::new(WaterKind::Lake, WaterShape::Sea));
    stage.spawn((
        Swimmer::default(),
        Stroke(Vec3::X * 1.5),
        Transform::from_xyz(-6.5, 0.0, -3.0),
    ));
    stage.spawn((Swimmer::default(), Transform::from_xyz(3.0, 0.0, 2.0)));
    stage.spawn((Swimmer::default(), Transform::from_xyz(-4.0, 3.0, 3.0)));
    stage.run_ticks(180).unwrap();
    let [on, off] = stage.on_and_off(WaterLane::Swimmers);
    let area = |from: (f32, f32), to: (f32, f32)| {
        stage.between(vec3(from.0, 0.0, from.1), vec3(to.0, 0.0, to.1))
    };

    let (behind, ahead, round) = (
        area((-3.5, -3.3), (-2.2, -2.7)),
        area((-0.5, -4.0), (2.0, -2.0)),
        area((2.0, 1.0), (4.0, 3.0)),
    );
    assert_in(0.25.., on.share(behind, |colour| colour.x > 0.3));
    assert_eq!(off.share(behind, |colour| colour.x > 0.3), 0.0);
    assert_in(0.1.., on.changed(&off, round));
    assert_eq!(on.changed(&off, ahead), 0.0);
    assert_eq!(
        on.changed(&off, area((-6.0, 1.5), (-2.0, 4.5))),
        0.0,
        "one in the air stirs nothing"
    );
}

#[test]
fn the_bob_moves_the_picture_and_never_the_transform() {
    let [bobbing, level] = [true, false].map(|bobs| {
        let mut stage = Stage::new(vec3(0.0, 6.0, 14.0), Vec3::Y * 6.0);
        stage.insert_resource(WaterWind::new(9.0, 0.0));
        stage.spawn(WaterBody::sea());
        let flag = stage.unlit(vec3(-0.5, 5.5, -0.5), vec3(0.5, 6.5, 0.5), Vec3::X);
        let physics = (
            RigidBody::Dynamic,
            Collider::ball(0.3),
            GravityScale(0.0),
            Buoyancy::NONE,
            Velocity::linear(Vec3::X * 0.2),
        );
        let swimmer = stage.spawn((
            Swimmer::default().with_bob(bobs),
            physics,
            Visibility::default(),
        ));
        stage.edit(swimmer).add_child(flag);

        let (mut transforms, mut rises) = (Vec::new(), Vec::new());
        for _ in 0..6 {
            for _ in 0..50 {
                stage.run_ticks(1).unwrap();
                transforms.push(
                    stage
                        .world()
                        .get::<Transform>(swimmer)
                        .unwrap()
                        .to_matrix()
                        .to_cols_array()
                        .map(f32::to_bits),
                );
            }
            let picture = stage.shoot();
            let rows: Vec<f32> = picture
                .pixels(WHOLE)
                .filter(|&pixel| is_red(picture.at(pixel)))
                .map(|pixel| pixel.y as f32 + 0.5)
                .collect();
            let drawn = (64.0 - rows.iter().sum::<f32>() / rows.len() as f32) * 11.6 / 128.0;
            let place = stage.world().get::<Transform>(swimmer).unwrap().translation;
            rises.push((
                drawn,
                stage
                    .world_mut()
                    .run_system_once(move |water: WaterQuery| water.sample(place).unwrap().height)
                    .unwrap(),
            ));
        }
        (transforms, rises)
    });
    assert!(bobbing.0 == level.0);
    assert!(
        level.1.iter().all(|(drawn, _)| drawn.abs() < 0.06),
        "{:?}",
        level.1
    );
    assert!(
        bobbing
            .1
            .iter()
            .all(|(drawn, wave)| (drawn - wave).abs() < 0.25)
            && bobbing.1.iter().any(|(drawn, _)| drawn.abs() > 0.3),
        "{:?}",
        bobbing.1
    );
}
