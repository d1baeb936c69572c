//! Pins what the `wiring` example shows and reports, before and after its script of clicks.

use bevy::prelude::*;

use crate::{programs::*, stage::assert_in};

fn scene(name: &str, ticks: u32) -> Capture {
    let capture = capture(example("wiring").args(["--scene", name, "--ticks", &ticks.to_string()]));
    assert!(!capture.log.contains("bevy_sluice"), "{}", capture.log);
    capture
}

fn bulb(capture: &Capture, x: f32, y: f32) -> Vec3 {
    capture
        .picture
        .mean(Rect::from_center_half_size(vec2(x, y), vec2(0.005, 0.01)))
}

#[test]
fn the_plate_draws_darts_and_a_red_light_on_the_wall() {
    let [before, after] = [2, 120].map(|ticks| scene("trap", ticks));
    assert_eq!(before.report["darts_that_hit"], "0");
    assert_in(3.0.., after.report["darts_that_hit"].parse().unwrap());
    assert!(bulb(&before, 0.684, 0.29).x < 0.2 && bulb(&after, 0.684, 0.29).x > 0.8);
    let [unlit, lit] = [before, after].map(|capture| bulb(&capture, 0.715, 0.29));
    assert!(lit.x / lit.y > 1.3 * unlit.x / unlit.y, "{unlit} {lit}");
}

#[test]
fn only_the_right_combination_opens_the_wall() {
    // All four levers are thrown by tick 60, and the second goes back at 70.
    let [wrong, right] = [69, 120].map(|ticks| scene("lock", ticks));
    assert_eq!(
        [&wrong, &right].map(|capture| &capture.report["open_blocks"]),
        ["0", "9"]
    );
    let gold = |capture: &Capture| {
        capture
            .picture
            .share(Rect::new(0.48, 0.42, 0.55, 0.48), |colour| {
                colour.x > 0.5 && colour.y > 2.0 * colour.z
            })
    };
    assert!(
        gold(&wrong) == 0.0 && gold(&right) > 0.2,
        "{} {}",
        gold(&wrong),
        gold(&right)
    );
    let lamp = bulb(&right, 0.506, 0.178);
    assert!(lamp.y > 1.5 * lamp.x, "{lamp}");
}

#[test]
fn the_gate_rises_at_the_fifth_death_and_not_the_fourth() {
    let [four, five] = [36, 120].map(|ticks| scene("arena", ticks));
    assert_eq!(
        [&four, &five]
            .map(|capture| ["lamps_lit", "gate_height"].map(|name| &capture.report[name])),
        [["4", "0.00"], ["5", "2.30"]]
    );
    assert!(bulb(&four, 0.622, 0.178).x < 0.4 && bulb(&five, 0.622, 0.178).x > 0.8);
    let [barred, clear] =
        [four, five].map(|capture| capture.picture.mean(Rect::new(0.43, 0.47, 0.58, 0.53)).x);
    assert!(barred < 0.9 * clear, "{barred} {clear}");
}

#[test]
fn the_counter_shows_eleven_with_the_live_wires_in_green() {
    // One press that is cleared, ten more, and one pulse of the clock.
    let counter = scene("counter", 120);
    assert_eq!(counter.report["bits"], "1011");
    let lamps = [0.303, 0.437, 0.576, 0.717];
    assert_eq!(
        lamps.map(|x| bulb(&counter, x + 0.008, 0.278).x > 0.6),
        [true, false, true, true]
    );
    let is_live = |x: f32| {
        counter
            .picture
            .share(Rect::new(x - 0.05, 0.3, x + 0.01, 0.38), |colour| {
                colour.y > 1.5 * colour.x
            })
            > 0.05
    };
    assert_eq!(lamps.map(is_live), [true, false, true, true]);
}
