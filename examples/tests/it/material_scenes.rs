//! Pins what the `materials` example shows and reports.

use bevy::{math::ops, prelude::*};

use crate::{programs::*, stage::assert_in};

fn scene(name: &str) -> Capture {
    let capture = capture(example("materials").args(["--scene", name]));
    assert!(!capture.log.contains("bevy_sluice"), "{}", capture.log);
    capture
}

fn is_wood(colour: Vec3) -> bool {
    colour.x > 1.15 * colour.y && colour.y > 1.3 * colour.z
}

#[test]
fn each_crate_slides_as_its_ramp_allows() {
    let ramps = scene("ramps");
    let (sine, cosine) = ops::sin_cos(33_f32.to_radians());
    for (name, friction) in [("snow", 0.1), ("steel", 0.3), ("wet_grass", 0.2)] {
        // Half of the acceleration, times the square of two seconds.
        assert_in(
            0.97..1.03,
            figure(&ramps, &format!("slid_on_{name}")) / (2.0 * 9.81 * (sine - friction * cosine)),
        );
    }
    assert_in(..0.01, figure(&ramps, "slid_on_rubber"));
    // The tops of the ramps: the crate on rubber is still there, and those on the left have gone.
    let tops = [
        Rect::new(0.7, 0.1, 0.76, 0.2),
        Rect::new(0.3, 0.1, 0.6, 0.2),
    ]
    .map(|top| ramps.picture.share(top, is_wood));
    assert!(tops[0] > 0.15 && tops[1] == 0.0, "{tops:?}");
}

#[test]
fn the_table_of_bounces_follows_the_ranking() {
    let bounce = scene("bounce");
    let ranked = [
        ("max", 0.64),
        ("min", 0.36),
        ("multiply", 0.23),
        ("average", 0.49),
    ];
    for (ball, pad) in (0..16).map(|pair| (pair / 4, pair % 4)) {
        assert_in(
            -0.04..0.04,
            figure(&bounce, &format!("{}_on_{}", ranked[ball].0, ranked[pad].0))
                - ranked[usize::min(ball, pad)].1,
        );
    }
    let caption = Rect::new(0.2, 0.045, 0.27, 0.075);
    assert_in(
        0.5..,
        bounce.picture.share(caption, |colour| colour.y < 0.4),
    );
    let red = |area| {
        bounce
            .picture
            .share(area, |colour| colour.x > 4.0 * colour.y)
    };
    assert!(
        red(Rect::new(0.0, 0.8, 0.7, 0.92)) > 0.005 && red(Rect::new(0.0, 0.0, 0.7, 0.75)) == 0.0
    );
}

#[test]
fn each_stripe_of_the_terrain_grips_in_its_own_way() {
    let terrain = scene("terrain");
    let by = |verb: &str, names: [&str; 3]| {
        names.map(|name| figure(&terrain, &format!("{verb}_on_{name}")))
    };
    assert!(
        by("slid", ["stone", "grass", "ice"]).is_sorted()
            && by("rolled", ["sand", "mud", "stone"]).is_sorted()
    );
    assert_in(..0.1, figure(&terrain, "slid_on_stone"));
    let at = |x: f32| {
        terrain
            .picture
            .mean(Rect::new(x - 0.01, 0.9, x + 0.01, 0.95))
    };
    assert!(
        is_wood(at(0.97)) && at(0.5).z > at(0.5).x && at(0.33).y > 1.5 * at(0.33).x,
        "{:?}",
        [0.97, 0.5, 0.33].map(at)
    );
}

#[test]
fn the_belts_carry_the_crates_and_the_rider() {
    let conveyor = scene("conveyor");
    assert_in(1.17..1.23, figure(&conveyor, "crate_speed"));
    assert_in(1.55..1.65, figure(&conveyor, "rider_moved"));
    assert_in(
        0.1..,
        conveyor
            .picture
            .share(Rect::new(0.24, 0.47, 0.31, 0.55), |colour| {
                colour.x > 3.0 * colour.y
            }),
    );
}
