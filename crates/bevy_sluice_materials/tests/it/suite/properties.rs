use bevy::prelude::*;
use bevy_sluice_materials::{CombineMode::*, *};

use super::*;

#[test]
fn static_friction_holds_a_box_until_it_is_pushed() {
    let surface = || (grip(0.3, Average), StaticFriction(0.8));
    let mut rig = Rig::slope(30.0, surface(), surface());
    let start = rig.place();
    rig.fall_asleep();
    assert!(rig.place().distance(start) < 0.01);
    rig.push(-0.3);
    assert_within_3_percent(rig.acceleration(), 2.36);
}

#[test]
fn static_friction_combines_by_the_friction_s_mode_and_gives_way_past_its_angle() {
    // tan 30° is 0.577. The mean of 0.9 and 0.3 is above that, and their least is not.
    for (mode, expected) in [(Average, 0.0), (Min, 2.36)] {
        let mut rig = Rig::slope(
            30.0,
            grip(0.3, mode),
            (grip(0.3, Average), StaticFriction(0.9)),
        );
        assert!((rig.acceleration() - expected).abs() < 0.07, "{mode:?}");
    }
    let mut steep = Rig::slope(42.0, (grip(0.3, Max), StaticFriction(0.8)), grip(0.3, Max));
    assert_within_3_percent(steep.acceleration(), sliding(42.0, 0.3));
}

fn rolling(degrees: f32, speed: f32, ground: impl Bundle, body: impl Bundle) -> Rig {
    let mut rig = Rig::ball(degrees, 0.0, ground, body);
    rig.edit(rig.body)
        .insert(moving(Vec3::X * speed, Vec3::NEG_Z * speed / 0.25));
    rig
}

#[test]
fn a_ball_with_rolling_resistance_stops_and_one_without_rolls_on() {
    // A solid ball's turning adds two fifths to its inertia. The greater of the two resistances counts.
    let mut rig = rolling(0.0, 3.0, RollingResistance(0.1), RollingResistance(0.04));
    assert_within_3_percent(rig.acceleration(), 0.1 * GRAVITY * 5.0 / 7.0);
    rig.fall_asleep();
    assert_within_3_percent(rig.place().x, 9.0 / (2.0 * 0.1 * GRAVITY * 5.0 / 7.0));

    let mut free = rolling(0.0, 3.0, (), ());
    free.run(380);
    assert_within_3_percent(free.velocity().x, 3.0);
}

#[test]
fn rolling_resistance_holds_a_ball_on_a_gentler_slope_and_stops_a_spin() {
    let mut held = rolling(4.0, 0.0, RollingResistance(0.1), ());
    held.fall_asleep();
    assert!(held.place().x.abs() < 0.05, "{}", held.place());
    assert_within_3_percent(
        rolling(12.0, 0.0, RollingResistance(0.1), ()).acceleration(),
        sliding(12.0, 0.1) * 5.0 / 7.0,
    );

    let mut top = Rig::ball(0.0, 0.0, RollingResistance(0.1), ());
    top.edit(top.body)
        .insert(moving(Vec3::ZERO, Vec3::Y * 10.0));
    top.fall_asleep();
}

#[test]
fn a_conveyor_drags_a_box_by_friction_up_to_its_own_speed() {
    // Turned a quarter about Y, its own X is the world's -Z.
    for (turn, way) in [(0.0, Vec3::X), (std::f32::consts::FRAC_PI_2, Vec3::NEG_Z)] {
        let mut rig = Rig::slope(0.0, (grip(0.2, Min), SurfaceVelocity(Vec3::X * 3.0)), ());
        rig.edit(rig.ground)
            .get_mut::<Transform>()
            .unwrap()
            .rotate_y(turn);
        assert_within_3_percent(rig.acceleration(), 0.2 * GRAVITY);
        rig.run(60);
        let before = rig.place();
        rig.run(60);
        assert!(
            rig.velocity().distance(way * 3.0) < 0.03
                && (rig.place() - before).distance(way * 3.0) < 0.03,
            "{} {}",
            rig.velocity(),
            rig.place() - before
        );
    }
}

#[test]
fn a_slow_conveyor_lets_no_box_fall_asleep_and_a_body_can_drive_on_its_own_surface() {
    let mut slow = Rig::slope(0.0, SurfaceVelocity(Vec3::X * 0.04), ());
    slow.run(600);
    assert_within_3_percent(slow.place().x, 0.4);

    let mut tracked = Rig::slope(0.0, (), SurfaceVelocity(Vec3::X));
    tracked.run(60);
    assert_within_3_percent(tracked.velocity().x, -1.0);
}

#[test]
fn static_friction_holds_a_box_on_a_conveyor_that_climbs() {
    let mut rig = Rig::slope(
        30.0,
        (
            grip(0.3, Max),
            StaticFriction(0.8),
            SurfaceVelocity(Vec3::X),
        ),
        grip(0.3, Max),
    );
    rig.push(1.0);
    rig.run(120);
    assert_within_3_percent(rig.velocity().y, 0.5);
}

#[test]
fn nothing_bounces_below_the_threshold() {
    // A fall of 4 m ends at 8.86 m/s.
    for (threshold, expected) in [(8.5, 0.64), (9.2, 0.0)] {
        let rebound = Rig::drop(BounceThreshold(threshold), bounce(0.8, Max)).rebound(70);
        assert!((rebound - expected).abs() < 0.04, "{threshold}: {rebound}");
    }
}

#[test]
fn a_value_that_is_not_usable_gets_one_warning_and_poisons_nothing() {
    let bad = (
        Name::new("sled"),
        StaticFriction(f32::NAN),
        RollingResistance(-1.0),
        SurfaceVelocity(Vec3::NAN),
        BounceThreshold(f32::NAN),
    );
    let mut rig = Rig::slope(35.0, (), bad);
    let logged = warnings(|| assert_within_3_percent(rig.acceleration(), sliding(35.0, 0.5)));
    assert!(
        logged.len() == 4 && logged.iter().all(|line| line.contains("sled")),
        "{logged:?}"
    );
}

#[test]
fn a_slippery_conveyor_lets_no_box_fall_asleep_before_it_gains_speed() {
    let mut rig = Rig::slope(0.0, (grip(0.005, Min), SurfaceVelocity(Vec3::X * 2.0)), ());
    rig.run(300);
    assert_within_3_percent(rig.velocity().x, 5.0 * 0.005 * GRAVITY);
}

#[test]
fn a_spinning_box_slips() {
    let spins = [0.3, 0.9].map(|holding| {
        let mut rig = Rig::slope(
            0.0,
            grip(0.0, Average),
            (grip(0.3, Max), StaticFriction(holding)),
        );
        rig.edit(rig.body)
            .insert(moving(Vec3::ZERO, Vec3::Y * 20.0));
        rig.run(20);
        spin(&rig.app, rig.body).y
    });
    assert!(
        spins[0] < 18.0 && (spins[0] - spins[1]).abs() < 0.1,
        "{spins:?}"
    );
}

#[test]
fn nothing_resists_rolling_while_the_engine_is_paused() {
    let mut rig = rolling(0.0, 3.0, RollingResistance(0.1), ());
    rig.run(5);
    set_running(rig.app.world_mut(), false);
    rig.run(120);
    set_running(rig.app.world_mut(), true);
    rig.run(10);
    assert_within_3_percent(rig.velocity().x, 3.0 - 0.25 * 0.1 * GRAVITY * 5.0 / 7.0);
}
