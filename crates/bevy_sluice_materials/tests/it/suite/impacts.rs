use bevy::prelude::*;
use bevy_sluice_materials::{CombineMode::*, *};

use super::*;

#[test]
fn each_bounce_is_one_impact_with_both_surfaces_its_point_normal_and_speed() {
    for is_ground_reporting in [false, true] {
        let mut rig = Rig::drop(
            Surface::named("stone"),
            (Surface::named("rubber"), bounce(0.5, Max)),
        );
        let (reporter, other) = if is_ground_reporting {
            (rig.ground, rig.body)
        } else {
            (rig.body, rig.ground)
        };
        rig.edit(reporter).insert(ReportsImpacts::above(1.5));
        let impacts = impacts(&mut rig, 400);

        // The next would be at 1.1 m/s.
        let speeds: Vec<f32> = impacts.iter().map(|impact| impact.speed).collect();
        assert!(
            speeds.len() == 3
                && speeds
                    .iter()
                    .zip([8.86, 4.43, 2.21])
                    .all(|(speed, expected)| (speed - expected).abs() < 0.3),
            "{speeds:?}"
        );
        let Impact {
            colliders,
            surfaces,
            point,
            normal,
            ..
        } = &impacts[0];
        let names = surfaces
            .each_ref()
            .map(|surface| surface.as_ref().unwrap().name());
        assert_eq!(
            (*colliders, names),
            (
                [reporter, other],
                if is_ground_reporting {
                    ["stone", "rubber"]
                } else {
                    ["rubber", "stone"]
                }
            )
        );
        assert!(
            point.length() < 0.1
                && normal.abs_diff_eq(
                    if is_ground_reporting {
                        Vec3::NEG_Y
                    } else {
                        Vec3::Y
                    },
                    1e-3
                ),
            "{point} {normal}"
        );
    }
}

#[test]
fn a_box_that_lands_flat_is_one_impact_at_its_middle_and_sliding_is_none() {
    let mut rig = Rig::slope(0.0, (), ReportsImpacts::default());
    rig.edit(rig.body)
        .insert((Transform::from_xyz(2.0, 1.1, 0.0), moving_at(Vec3::ZERO)));
    let landing = impacts(&mut rig, 120);
    assert!(
        matches!(&landing[..], [impact] if impact.point.xz().distance(Vec2::X * 2.0) < 0.01 && impact.surfaces == [None, None]),
        "{landing:?}"
    );
    rig.push(8.0);
    assert_eq!(impacts(&mut rig, 120), []);
}

#[test]
fn a_wall_that_is_one_collider_with_its_floor_is_struck_once() {
    for start in (0..12).map(|step| 0.002 * step as f32) {
        let mut rig = Rig::ball(0.0, 0.0, (), (grip(0.0, Min), ReportsImpacts::default()));
        let room = boxes(&[
            (Vec3::ZERO, vec3(5.0, 0.5, 5.0)),
            (vec3(1.0 + start, 1.0, 0.0), vec3(0.5, 1.0, 5.0)),
        ]);
        rig.edit(rig.ground).insert(room);
        rig.push(0.6);
        assert_eq!(impacts(&mut rig, 60).len(), 1, "{start}");
    }
}
