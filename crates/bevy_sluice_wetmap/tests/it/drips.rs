use bevy::prelude::*;
use bevy_sluice_core::testing::*;
use bevy_sluice_wetmap::*;

use crate::{STILL, stage::*};

fn drips_after(stage: &mut Stage, paint: Paint) -> Vec<Drip> {
    stage.canvas().paint(paint);
    let mut drips = Vec::new();
    for _ in 0..500 {
        stage.run(1);
        drips.extend(stage.world_mut().resource_mut::<Messages<Drip>>().drain());
    }
    assert_eq!(
        drips.iter().map(|drip| u64::from(drip.amount)).sum::<u64>(),
        stage.canvas().ledger().dripped
    );
    drips
}

#[test]
fn liquid_falls_off_an_open_edge_and_off_the_lowest_point() {
    let cone =
        Mesh::from(Cone::new(0.2, 0.6)).rotated_by(Quat::from_rotation_z(std::f32::consts::PI));
    let cases = [
        (wall(), -0.5, 0.5),
        (Sphere::new(0.2).into(), -0.2, 0.04),
        (cone, -0.3, 0.04),
        (Cuboid::from_length(0.4).into(), -0.2, 0.25),
    ];
    for (mesh, bottom, spread) in cases {
        let mut stage = Stage::new(
            mesh,
            (WetCanvas::default(), Transform::from_xyz(7.0, 3.0, 0.0)),
        );
        let drips = drips_after(
            &mut stage,
            Paint::ray(at_wall(7.0, 3.0 + bottom + 0.17), 0.1).with_liquid(Liquid::WATER),
        );
        assert!(!drips.is_empty());
        for drip in drips {
            let offset = drip.position - vec3(7.0, 3.0, 0.0);
            assert!(
                (offset.y - bottom).abs() < 0.04 && offset.xz().length() < spread,
                "{bottom}: {drip:?}"
            );
            assert_eq!((drip.canvas, drip.liquid), (stage.entity, Liquid::WATER));
        }
    }
}

#[test]
fn a_bowl_and_the_foot_of_a_wall_hold_their_liquid() {
    let bowl = sheet(uvec2(20, 20), |share| {
        vec3(
            share.x - 0.5,
            2.0 * (share - 0.5).length_squared(),
            0.5 - share.y,
        )
    });
    let corner = sheet(uvec2(1, 2), |share| {
        vec3(
            share.x - 0.5,
            (share.y - 0.5).max(0.0),
            (0.5 - share.y).max(0.0),
        )
    });
    for (mesh, start, end) in [
        (bowl, vec3(0.15, 0.045, 0.0), Vec3::ZERO),
        (corner, Vec3::Y * 0.12, Vec3::Z * 0.008),
    ] {
        let mut stage = Stage::new(mesh, WetCanvas::default().with_grain(0.0));
        assert_eq!(drips_after(&mut stage, Paint::sphere(start, 0.09)), []);
        assert!(stage.at(end).wet > 89);
    }
}

#[test]
fn drips_stain_the_first_canvas_below_that_catches_them_with_what_fell() {
    let mut stage = Stage::new(wall(), WetCanvas::default());
    let floor = Mesh3d(stage.world_mut().add_asset(Plane3d::default()));
    let [passed, upper, lower] = [-1.0, -2.0, -3.0].map(|y| {
        stage
            .world_mut()
            .spawn((
                floor.clone(),
                Transform::from_xyz(0.0, y, 0.0),
                WetCanvas::from_density(256.0).with_settings(STILL),
            ))
            .id()
    });
    for catcher in [upper, lower] {
        stage.world_mut().entity_mut(catcher).insert(CatchesDrips);
    }
    wait_for_files(&mut stage);
    drips_after(
        &mut stage,
        Paint::ray(at_wall(0.2, -0.4), 0.07).with_liquid(Liquid::OIL),
    );
    let dripped = stage.canvas().ledger().dripped;
    let painted = [passed, upper, lower].map(|floor| {
        stage
            .world()
            .get::<WetCanvas>(floor)
            .unwrap()
            .ledger()
            .painted
    });
    assert_eq!([painted[0], painted[2]], [0, 0]);
    // The floor's texels have a quarter of the area.
    assert_near(painted[1] as f32, 4.0 * dripped as f32, 0.15);
    stage.entity = upper;
    assert!(
        !stage
            .wet_among((0..20).map(|x| vec3(0.1 + 0.01 * x as f32, -2.0, 0.0)))
            .is_empty()
    );
}

#[test]
fn what_stands_on_a_floor_drips_on_it_with_its_age() {
    for mesh in [wall(), Cuboid::default().into()] {
        let mut stage = Stage::new(mesh, WetCanvas::default());
        let floor = (
            Mesh3d(
                stage
                    .world_mut()
                    .add_asset(Plane3d::new(Vec3::Y, Vec2::ONE)),
            ),
            Transform::from_xyz(0.0, -0.5, 0.0),
        );
        let floor = stage
            .world_mut()
            .spawn((floor, WetCanvas::default(), CatchesDrips))
            .id();
        wait_for_files(&mut stage);
        let drips = drips_after(
            &mut stage,
            Paint::ray(at_wall(0.0, -0.4), 0.07).with_age(600),
        );
        let dripped = stage.canvas().ledger().dripped;
        stage.entity = floor;
        assert_near(stage.canvas().ledger().painted as f32, dripped as f32, 0.15);
        // A mean of ages rounds, so liquid that arrives bit by bit drifts a little from 1100.
        assert_near(stage.at(drips[0].position).age.into(), 1100.0, 0.1);
    }
}
