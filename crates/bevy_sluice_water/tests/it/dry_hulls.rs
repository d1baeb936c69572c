use bevy::prelude::*;
use bevy_sluice_core::testing::*;
use bevy_sluice_water::*;

use crate::*;

fn is_dry(app: &mut App, point: Vec3) -> bool {
    ask(app, |water| water.immersion(point) == 0.0)
}

#[test]
fn the_dry_space_has_the_mesh_s_shape_and_follows_its_transform() {
    let pose = Transform::from_xyz(30.0, -5.0, 0.0)
        .with_rotation(Quat::from_rotation_y(0.7))
        .with_scale(vec3(3.0, 1.0, 1.0));
    let shapes: [(Mesh, fn(Vec3) -> f32); 2] = [
        (Cuboid::from_length(2.0).into(), |point| {
            point.abs().max_element()
        }),
        (Sphere::new(1.0).into(), Vec3::length),
    ];
    for (mesh, gauge) in shapes {
        let (mut app, _) = still(WaterKind::Lake);
        app.world_mut()
            .spawn((DryHull::from_mesh(&mesh).unwrap(), pose));
        run_ticks(&mut app, 1);
        for index in 0..400 {
            let way = Quat::from_rotation_y(index as f32 * 2.4)
                * Quat::from_rotation_z(index as f32 / 160.0 - 1.25)
                * Vec3::X;
            let [inside, outside] =
                [0.97, 1.02].map(|out| is_dry(&mut app, pose * (way / gauge(way) * out)));
            assert!(inside && !outside, "{way}");
        }
    }
}

#[test]
fn a_mesh_with_no_inside_is_refused() {
    for (mesh, cause) in [
        (Mesh::from(Plane3d::default()), "no volume"),
        (Segment3d::default().into(), "no triangles"),
    ] {
        assert!(
            DryHull::from_mesh(&mesh)
                .unwrap_err()
                .to_string()
                .contains(cause)
        );
    }
    assert!(DryHull::from_triangles([[Vec3::X, Vec3::Y, Vec3::Z]], f32::NAN).is_err());
}

#[test]
fn an_open_hull_masks_nothing_once_it_has_sunk_unless_it_is_sealed() {
    let mesh = Mesh::from(Cuboid::new(6.0, 4.0, 2.0));
    let triangles = bevy_sluice_core::Triangles::of(&mesh).unwrap();
    let open = DryHull::from_triangles(triangles.iter().map(|(_, corners)| corners), 1.0).unwrap();
    for (hull, height, stays_dry) in [
        (open.clone(), -0.5, true),
        (open.clone(), -1.5, false),
        (open.sealed(), -9.0, true),
    ] {
        let (mut app, _) = still(WaterKind::Lake);
        let place = Vec3::Y * height;
        app.world_mut()
            .spawn((hull, Transform::from_translation(place)));
        run_ticks(&mut app, 1);
        assert_eq!(is_dry(&mut app, place), stays_dry, "at {height}");
    }
}
