use bevy::prelude::*;
use bevy_sluice_materials::{CombineMode::*, *};

use super::*;

/// 40 m along X and 4 along Z, in cells of 2 m, with ice where X is below 0 and rubber beyond.
fn halves() -> [(Collider, SurfaceMap); 2] {
    let surface = |column: u32| if column < 10 { "ice" } else { "rubber" };
    let corners = (0..21 * 3).map(|index| {
        vec3(
            (index / 3) as f32 * 2.0 - 20.0,
            0.0,
            (index % 3) as f32 * 2.0 - 2.0,
        )
    });
    let firsts = (0..40).map(|cell| cell / 2 * 3 + cell % 2);
    let triangles =
        firsts.flat_map(|first| [[first, first + 1, first + 4], [first, first + 4, first + 3]]);
    let mesh = smooth_trimesh(corners.collect(), triangles.collect());
    [
        (
            mesh,
            (0..80).map(|triangle| surface(triangle / 4)).collect(),
        ),
        (
            flat_field(3, 21, vec3(40.0, 1.0, 4.0)),
            (0..40).map(|cell| surface(cell / 2)).collect(),
        ),
    ]
}

fn on(ground: (Collider, SurfaceMap), x: f32) -> Rig {
    let mut rig = Rig::slope(0.0, (), (grip(0.7, Average), LockedAxes::ROTATION_LOCKED));
    rig.edit(rig.ground).insert((ground, Transform::default()));
    rig.edit(rig.body).insert(Transform::from_xyz(x, 0.1, 0.7));
    rig
}

#[test]
fn a_box_slides_over_the_ice_and_stops_on_the_rubber() {
    for ground in halves() {
        let mut rig = on(ground, -12.0);
        rig.push(6.0);
        assert_within_3_percent(rig.acceleration(), 0.03 * GRAVITY);
        rig.fall_asleep();
        // The ice takes 2·μ·g·12 of the square of its speed, and the rubber the rest.
        let expected = (36.0 - 2.0 * 0.03 * GRAVITY * 12.0) / (2.0 * 0.7 * GRAVITY);
        // While it lies on both, the solver may put its weight on either end, half a metre from its middle.
        assert!(
            (rig.place().x - expected).abs() < 0.5,
            "{} against {expected}",
            rig.place()
        );
    }
}

#[test]
fn a_ray_names_each_half_wherever_the_ground_is_put() {
    let placed = Transform::from_xyz(100.0, 5.0, 0.0)
        .with_rotation(Quat::from_rotation_y(1.0))
        .with_scale(Vec3::splat(2.0));
    for ground in halves() {
        let mut rig = on(ground, 0.0);
        rig.edit(rig.ground).insert(placed);
        rig.run(2);
        let names = [-19.0, -0.05, 0.05, 19.0].map(|x| {
            let ray = Ray3d::new(placed * vec3(x, 1.0, 1.3), Dir3::NEG_Y);
            rig.ask(move |surfaces| cast(surfaces, ray))
                .unwrap()
                .properties
                .surface
                .unwrap()
                .name()
                .to_owned()
        });
        assert_eq!(names, ["ice", "ice", "rubber", "rubber"]);
    }
}

#[test]
fn a_map_that_does_not_fit_says_both_lengths_and_is_left_out() {
    let [(mesh, _), (field, _)] = halves();
    let cases = [
        (mesh, "7 entries, and the collider has 80 triangles"),
        (field, "7 entries, and the collider has 40 cells"),
        (half_space(), "neither"),
    ];
    for (collider, cause) in cases {
        let mut rig = on((collider, ["ice"; 7].into_iter().collect()), -15.0);
        rig.push(10.0);
        let logged = warnings(|| assert_within_3_percent(rig.acceleration(), 0.6 * GRAVITY));
        assert!(
            matches!(&logged[..], [line] if line.contains(cause)),
            "{logged:?}"
        );
    }
}

#[test]
fn a_sleeping_box_feels_a_new_map() {
    let mut rig = Rig::slope(20.0, (), ());
    let tilt = Transform::from_rotation(Quat::from_rotation_z(20_f32.to_radians()));
    rig.edit(rig.ground).insert((
        flat_field(2, 2, vec3(90.0, 1.0, 30.0)),
        SurfaceMap::from_iter(["stone"]),
        tilt,
    ));
    rig.fall_asleep();
    assert!(
        rig.edit(rig.ground)
            .get_mut::<SurfaceMap>()
            .unwrap()
            .set(0, "teflon")
    );
    assert_within_3_percent(rig.acceleration(), sliding(20.0, 0.04));
}

#[test]
fn a_ray_down_a_height_field_s_grid_lines_hits() {
    let mut rig = Rig::slope(0.0, (), ());
    rig.edit(rig.body).despawn();
    rig.edit(rig.ground).insert((
        flat_field(11, 11, vec3(10.0, 1.0, 10.0)),
        Transform::default(),
    ));
    rig.run(2);
    let misses = rig.ask(|surfaces| {
        let places =
            (-19..=19).flat_map(|x| (-19..=19).map(move |z| vec3(x as f32, 0.0, z as f32) / 4.0));
        let rays = places.flat_map(|place| {
            [Vec3::Y, vec3(1.0, 1.0, 0.0), vec3(0.0, 1.0, -1.0)].map(|back| (place, back))
        });
        rays.filter(|&(place, back)| {
            let hit = cast(
                surfaces,
                Ray3d::new(place + 2.0 * back, Dir3::new(-back).unwrap()),
            );
            !hit.is_some_and(|hit| hit.point.distance(place) < 1e-3 && hit.normal.y > 0.999)
        })
        .collect::<Vec<_>>()
    });
    assert_eq!(misses, []);
}
