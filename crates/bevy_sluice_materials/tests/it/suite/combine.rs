use bevy::prelude::*;
use bevy_sluice_materials::{
    CombineMode::{self, *},
    CombinePriority, PhysicsMaterial,
};

use super::*;

/// Highest first, each with the slide on 45° and the rebound that 0.8 against 0.6 gives when it wins.
const OUTCOMES: [(CombineMode, f32, f32); 4] = [
    (Max, 1.39, 0.64),
    (Min, 2.77, 0.36),
    (Multiply, 3.61, 0.23),
    (Average, 2.08, 0.49),
];

fn all_pairs_both_ways(check: impl Fn([(f32, CombineMode); 2], f32, f32)) {
    for (first, second) in (0..16).map(|pair| (pair / 4, pair % 4)) {
        let (_, slide, rebound) = OUTCOMES[usize::min(first, second)];
        let [a, b] = [(0.8, OUTCOMES[first].0), (0.6, OUTCOMES[second].0)];
        check([a, b], slide, rebound);
        check([b, a], slide, rebound);
    }
}

#[test]
fn all_sixteen_pairs_slide_by_the_winning_mode() {
    all_pairs_both_ways(|[ground, body], slide, _| {
        let measured =
            Rig::slope(45.0, grip(ground.0, ground.1), grip(body.0, body.1)).acceleration();
        assert!(
            (measured / slide - 1.0).abs() < 0.03,
            "{body:?} on {ground:?}: {measured}, expected {slide}"
        );
    });
}

#[test]
fn all_sixteen_pairs_bounce_by_the_winning_mode() {
    all_pairs_both_ways(|[ground, body], _, rebound| {
        let measured = Rig::drop(bounce(ground.0, ground.1), bounce(body.0, body.1)).rebound(70);
        assert!(
            (measured - rebound).abs() < 0.04,
            "{body:?} on {ground:?}: {measured}, expected {rebound}"
        );
    });
}

#[test]
fn min_beats_multiply_unless_the_order_is_physx() {
    let mut rig = Rig::slope(17.0, grip(0.4, Multiply), grip(0.5, Min));
    rig.fall_asleep();
    rig.app.insert_resource(CombinePriority::PHYSX);
    assert_within_3_percent(rig.acceleration(), sliding(17.0, 0.2));
}

#[test]
fn any_ranking_reaches_the_contact() {
    let mut rig = Rig::slope(45.0, grip(0.8, Max), grip(0.2, Average));
    rig.app
        .insert_resource(CombinePriority::new(&[Average, Multiply, Min, Max]).unwrap());
    assert_within_3_percent(rig.acceleration(), sliding(45.0, 0.5));
}

#[test]
fn a_collider_with_no_material_is_the_default_or_what_the_engine_has_for_it() {
    assert_within_3_percent(
        Rig::slope(45.0, (), grip(0.1, Average)).acceleration(),
        sliding(45.0, 0.3),
    );

    assert_within_3_percent(
        Rig::slope(45.0, multiplied_friction(0.4), grip(0.5, Min)).acceleration(),
        sliding(45.0, 0.4),
    );
    assert!(Rig::drop(PhysicsMaterial::DEFAULT, ()).rebound(60) < 0.01);
}

#[test]
fn a_perfect_bounce_stays_bounded_for_a_minute() {
    let highest = Rig::drop(bounce(1.0, Max), ()).rebound(3600);
    assert!((0.96..1.1).contains(&highest), "{highest}");
}

#[test]
fn a_value_out_of_range_is_an_error_or_clamped_with_one_warning() {
    for (friction, restitution, field) in [
        (-0.1, 0.0, "friction"),
        (f32::NAN, 0.0, "friction"),
        (0.5, 1.1, "restitution"),
    ] {
        assert!(
            PhysicsMaterial::new(friction, restitution)
                .unwrap_err()
                .to_string()
                .contains(field)
        );
    }
    let mut rig = Rig::slope(
        30.0,
        grip(0.5, Min),
        (
            Name::new("sled"),
            PhysicsMaterial {
                friction: -1.0,
                ..default()
            },
        ),
    );
    let logged = warnings(|| assert_within_3_percent(rig.acceleration(), sliding(30.0, 0.0)));
    assert!(
        matches!(&logged[..], [line] if line.contains("sled")),
        "{logged:?}"
    );
}
