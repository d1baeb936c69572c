use bevy::prelude::*;
use bevy_sluice_core::testing::*;
use bevy_sluice_water::*;

use crate::{waves::largest_step, *};

fn with_swells(kind: WaterKind, swells: Vec<Swell>) -> App {
    let (mut app, _) = still(kind);
    run_ticks(app.insert_resource(WaterSwells(swells)), 1);
    app
}

/// Where along a row of heights the crests are.
fn crests(heights: &[f32]) -> Vec<usize> {
    (1..heights.len() - 1)
        .filter(|&at| heights[at - 1] < heights[at] && heights[at] >= heights[at + 1])
        .collect()
}

#[test]
fn a_swell_has_its_height_period_length_and_direction_with_no_wind() {
    let mut app = with_swells(WaterKind::Ocean, vec![Swell::new(2.0, 12.0, 90.0)]);
    let along = |app: &mut App, way: Vec3| -> Vec<f32> {
        ask(app, |water| {
            (0..700)
                .map(|metres| water.sample(way * metres as f32).unwrap().height)
                .collect()
        })
    };
    let range = |heights: &[f32]| {
        heights.iter().fold(f32::MIN, |a, &b| a.max(b))
            - heights.iter().fold(f32::MAX, |a, &b| a.min(b))
    };
    let heights = along(&mut app, Vec3::Z);
    let before = crests(&heights);
    assert_near(range(&heights), 2.0, 0.02);
    assert_near((before[1] - before[0]) as f32, 225.0, 2.0);
    assert_near(range(&along(&mut app, Vec3::X)), 0.0, 0.01);
    // A quarter of its period carries a crest a quarter of its length.
    run_ticks(&mut app, 180);
    let after = crests(&along(&mut app, Vec3::Z));
    assert!(
        after
            .iter()
            .any(|crest| crest.abs_diff(before[0] + 56) <= 2),
        "{before:?} {after:?}"
    );
}

#[test]
fn four_swells_add_their_energy_and_none_reaches_a_lake_or_a_pool() {
    let swells = || {
        [7.0, 11.0, 16.0, 25.0]
            .map(|period| Swell::new(1.0, period, 20.0 * period))
            .to_vec()
    };
    // Each has a variance of an eighth.
    assert_near(
        significant_height(&mut with_swells(WaterKind::Ocean, swells()), 5003.0),
        4.0 * 0.5_f32.sqrt(),
        0.1,
    );
    for kind in [WaterKind::Lake, WaterKind::Pool] {
        let [with, without] = [swells(), Vec::new()]
            .map(|swells| significant_height(&mut with_swells(kind, swells), 503.0));
        assert_eq!(with, without);
    }
    let mut hurricane = with_swells(WaterKind::Ocean, swells());
    assert_eq!(
        warnings(|| run_ticks(hurricane.insert_resource(WaterWind::new(40.0, 0.0)), 3300)),
        [""; 0]
    );
    assert_eq!(ask(&mut hurricane, |water| water.wind().speed), 40.0);
    assert!((10.0..35.0).contains(&significant_height(&mut hurricane, 5003.0)));
}

#[test]
fn a_swell_that_is_changed_makes_no_jump_and_ends_as_a_new_one() {
    let (old, new) = (Swell::new(2.0, 8.0, 0.0), Swell::new(2.0, 9.0, 120.0));
    let mut app = with_swells(WaterKind::Ocean, vec![old]);
    // Its amplitude times its frequency, in one tick.
    let ordinary = std::f32::consts::TAU / 8.0 / 60.0;
    assert!(largest_step(app.insert_resource(WaterSwells(vec![new])), 1000) < 1.1 * ordinary);
    let mut fresh = with_swells(WaterKind::Ocean, vec![new]);
    run_ticks(&mut fresh, 1000);
    assert_eq!(sample(&mut app, 31.0, 7.0), sample(&mut fresh, 31.0, 7.0));
}

#[test]
fn a_wind_that_wanders_does_not_pump_the_waves() {
    let mut app = app_with(WaterBody::sea(), 20.0);
    let steady = significant_height(&mut app, 20_011.0);
    for half_second in 0..60 {
        run_ticks(
            app.insert_resource(WaterWind::new(
                20.0,
                4.0 * ops::sin(0.37 * half_second as f32),
            )),
            30,
        );
        assert_near(significant_height(&mut app, 20_011.0) / steady, 1.0, 0.05);
    }
}

#[test]
fn the_wind_takes_the_set_time_and_turns_the_short_way() {
    let mut app = app(WaterPlugin);
    app.insert_resource(WaterWind::new(4.0, 340.0))
        .insert_resource(WaterWeather::default().with_change_seconds(120.0));
    run_ticks(&mut app, 1);
    app.insert_resource(WaterWind::new(16.0, 20.0));
    let mut after = |seconds: u32| {
        run_ticks(&mut app, 60 * seconds);
        ask(&mut app, |water| water.wind())
    };
    let [quarter, most, settled] = [30, 80, 30].map(&mut after);
    assert_near(quarter.speed, 7.0, 0.05);
    assert_near(most.speed, 15.0, 0.05);
    assert!(
        (340.0..=350.0).contains(&quarter.direction) && (5.0..=20.0).contains(&most.direction),
        "{quarter:?} {most:?}"
    );
    assert_eq!(settled, WaterWind::new(16.0, 20.0));
}

#[test]
fn a_sea_outlasts_its_wind_only_if_the_game_asks_and_then_dies_to_glass() {
    let after_wind = |calm_seconds: f32, seconds: u32| {
        let mut app = app_with(WaterBody::sea(), 11.0);
        run_ticks(
            app.insert_resource(WaterWeather::default().with_calm_seconds(calm_seconds)),
            1,
        );
        let before = significant_height(&mut app, 5003.0);
        run_ticks(app.insert_resource(WaterWind::new(0.0, 0.0)), 60 * seconds);
        significant_height(&mut app, 5003.0) / before
    };
    assert_eq!([after_wind(0.0, 24), after_wind(4.0, 60)], [0.0; 2]);
    // The peak of this sea is 100 m long, and much of its energy lies in shorter waves.
    assert!((0.38..0.52).contains(&after_wind(60.0, 60)));
}

#[test]
fn a_swell_or_weather_out_of_range_gets_one_warning_and_the_rest_goes_on() {
    let (mut app, _) = still(WaterKind::Ocean);
    app.insert_resource(WaterSwells(vec![
        Swell::new(f32::NAN, 10.0, 0.0),
        Swell::new(2.0, 12.0, 0.0),
    ]))
    .insert_resource(WaterWeather::default().with_calm_seconds(f32::NAN));
    let logged = warnings(|| run_ticks(&mut app, 5));
    assert!(
        matches!(&logged[..], [swell, weather] if swell.contains("`height`") && weather.contains("`calm_seconds`")),
        "{logged:?}"
    );
    assert_near(
        significant_height(&mut app, 5003.0),
        4.0 * 0.5_f32.sqrt(),
        0.1,
    );
}
