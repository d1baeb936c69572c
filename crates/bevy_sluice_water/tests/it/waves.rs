use bevy::prelude::*;
use bevy_sluice_core::{SluiceTick, testing::*};
use bevy_sluice_water::*;
use proptest::{prelude::*, test_runner::RngSeed};

use crate::*;

#[test]
fn the_open_sea_has_the_height_of_its_wind() {
    for (speed, expected) in [(5.0, 0.56), (10.0, 2.2), (15.0, 5.0)] {
        let height = significant_height(&mut app_with(WaterBody::sea(), speed), 5003.0);
        assert!(
            (height / expected - 1.0).abs() < 0.15,
            "{height} m at {speed} m/s"
        );
    }
    assert_eq!(
        significant_height(&mut app_with(WaterBody::sea(), 0.0), 500.0),
        0.0
    );
}

#[test]
fn inland_water_is_calmer_and_a_pool_ignores_the_wind() {
    let height = |kind, speed| {
        significant_height(
            &mut app_with(WaterBody::new(kind, WaterShape::Sea), speed),
            503.0,
        )
    };
    assert!((0.001..0.18 * 2.2 / 4.0).contains(&height(WaterKind::Lake, 10.0)));
    assert_eq!(height(WaterKind::Pool, 0.0), height(WaterKind::Pool, 25.0));
}

#[test]
fn waves_run_the_way_that_the_wind_blows() {
    for (degrees, downwind) in [(0.0, Vec3::X), (90.0, Vec3::Z), (180.0, Vec3::NEG_X)] {
        let mut app = app(WaterPlugin);
        app.insert_resource(WaterWind::new(8.0, degrees))
            .world_mut()
            .spawn(WaterBody::sea());
        run_ticks(&mut app, 1);
        // Water on a crest moves with the wave.
        let places =
            (0..2000).map(|index| vec3(index as f32 * 7.3, 0.0, (index % 45) as f32 * 31.0));
        let carried: Vec3 = ask(&mut app, |water| {
            places
                .map(|place| water.sample(place).unwrap())
                .map(|at| at.velocity * at.height)
                .sum()
        });
        assert!(
            carried.normalize().dot(downwind) > 0.95,
            "{carried} at {degrees}°"
        );
    }
}

/// The largest change of height in one tick, near the origin and 100 km out.
pub fn largest_step(app: &mut App, ticks: u32) -> f32 {
    let heights = |app: &mut App| {
        ask(app, |water| {
            [0.0, 17.0, 41.0, 1e5, 1e5 + 23.0].map(|x| water.sample(Vec3::X * x).unwrap().height)
        })
    };
    let step = |_| {
        let before = heights(app);
        run_ticks(app, 1);
        before
            .iter()
            .zip(heights(app))
            .map(|(before, after)| (after - before).abs())
            .fold(0.0, f32::max)
    };
    (0..ticks).map(step).fold(0.0, f32::max)
}

#[test]
fn nothing_jumps_as_the_hour_passes_or_the_wind_changes() {
    let mut app = app_with(WaterBody::sea(), 12.0);
    let ordinary = largest_step(&mut app, 3000);

    app.insert_resource(SluiceTick(3600 * 60 - 30));
    run_ticks(&mut app, 1);
    assert!(largest_step(&mut app, 60) <= ordinary);

    let mut app = app_with(WaterBody::sea(), 4.0);
    app.insert_resource(WaterWind::new(12.0, 140.0));
    assert!(largest_step(&mut app, 1200) <= ordinary * 1.1);
}

#[test]
fn a_sea_that_has_followed_the_wind_is_the_one_that_started_in_it() {
    let mut veered = app_with(WaterBody::sea(), 4.0);
    veered.insert_resource(WaterWind::new(9.0, 140.0));
    run_ticks(&mut veered, 20 * 60);

    let mut fresh = app(WaterPlugin);
    fresh
        .insert_resource(WaterWind::new(9.0, 140.0))
        .insert_resource(SluiceTick(20 * 60))
        .world_mut()
        .spawn(WaterBody::sea());
    run_ticks(&mut fresh, 1);
    assert_eq!(
        sample(&mut veered, 3.0, 8.0).unwrap().height,
        sample(&mut fresh, 3.0, 8.0).unwrap().height
    );
}

#[test]
fn the_query_is_the_same_on_every_tier() {
    let [classic, high] = [WaterQuality::Classic, WaterQuality::High].map(|tier| {
        let mut app = app_with(WaterBody::sea(), 7.0);
        app.insert_resource(tier);
        run_ticks(&mut app, 5);
        sample(&mut app, 3.0, 8.0).unwrap()
    });
    assert_eq!(classic, high);
    assert_ne!(classic.height, classic.level);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 64, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn normal_and_velocity_agree_with_the_heights(x in -300.0..300.0_f32, z in -300.0..300.0_f32, speed in 2.0..18.0_f32) {
        let mut app = app_with(WaterBody::sea(), speed);
        let height = |app: &mut App, x, z| sample(app, x, z).unwrap().height;
        let before = height(&mut app, x, z);
        run_ticks(&mut app, 1);
        let here = sample(&mut app, x, z).unwrap();
        let slope = vec2(height(&mut app, x + 0.05, z) - height(&mut app, x - 0.05, z), height(&mut app, x, z + 0.05) - height(&mut app, x, z - 0.05)) / 0.1;
        prop_assert!(here.normal.angle_between(vec3(-slope.x, 1.0, -slope.y)).to_degrees() < 0.3);

        // Water at the surface stays at the surface.
        run_ticks(&mut app, 1);
        let rising = (height(&mut app, x, z) - before) * 30.0;
        prop_assert!((here.velocity.y - rising - slope.dot(vec2(here.velocity.x, here.velocity.z))).abs() < 0.02);
    }
}

#[test]
fn many_samples_at_once_are_the_single_ones() {
    let (mut app, water) = still(WaterKind::Ocean);
    app.insert_resource(WaterWind::new(12.0, 30.0));
    run_ticks(&mut app, 1);
    let places = [vec2(3.0, 4.0), Vec2::NAN, vec2(1e5, -7.0)];
    ask(&mut app, |query| {
        let many: Vec<_> = query.sample_many(water, places).collect();
        assert_eq!(many, places.map(|place| query.sample_body(water, place)));
        assert!(many[0].unwrap().height != 0.0 && many[1].is_none());
    });
}
