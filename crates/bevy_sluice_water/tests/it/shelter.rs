use bevy::prelude::*;
use bevy_sluice_core::testing::*;
use bevy_sluice_water::*;

use crate::*;

/// A sea 40 m deep round the land, in a wind of 20 m/s toward +X.
fn sea_with(shelter: bool, land: fn(Vec2) -> bool) -> App {
    let mut app = app(WaterPlugin);
    app.insert_resource(WaterWeather::default().with_shelter(shelter));
    app.world_mut()
        .spawn(terrain(Vec2::splat(-256.0), 512, |place| {
            if land(place) { 5.0 } else { -40.0 }
        }));
    in_wind(app, WaterBody::sea(), 20.0)
}

#[test]
fn a_closed_lagoon_has_under_a_tenth_of_the_waves_outside_only_if_the_game_asks() {
    let places = [
        vec2(-2000.0, 0.0),
        Vec2::ZERO,
        vec2(120.0, 0.0),
        vec2(-60.0, 100.0),
    ];
    let [[outside, inside @ ..], [_, unsheltered, ..]] = [true, false].map(|shelter| {
        heights_at(
            &mut sea_with(shelter, |place| (150.0..175.0).contains(&place.length())),
            places,
        )
    });
    assert!(
        outside > 6.0 && inside.iter().all(|&height| height < 0.1 * outside),
        "{inside:?} in {outside}"
    );
    assert!(unsheltered > 0.5 * outside);
}

#[test]
fn a_lee_is_calmer_than_the_weather_side_and_follows_the_wind() {
    let places = [vec2(-260.0, 0.0), vec2(260.0, 0.0)];
    let [mut sheltered, mut bare] =
        [true, false].map(|shelter| sea_with(shelter, |place| place.length() < 200.0));
    for (direction, lee) in [(0.0, 1), (180.0, 0)] {
        let [with, without] = [&mut sheltered, &mut bare].map(|app| {
            run_ticks(app.insert_resource(WaterWind::new(20.0, direction)), 1500);
            heights_at(app, places)
        });
        let shares = Vec2::from(with) / Vec2::from(without);
        assert!(
            shares[lee] < 0.4 && shares[1 - lee] > 0.95,
            "{shares} in a wind toward {direction}"
        );
    }
}

#[test]
fn the_presets_follow_the_beaufort_scale_and_switch_on_shelter_and_slow_decay() {
    // The scale's own ranges, in m/s.
    for (force, speeds) in [
        (0.0, 0.0..0.3),
        (3.0, 3.4..5.5),
        (6.0, 10.8..13.9),
        (9.0, 20.8..24.5),
        (12.0, 32.7..40.0),
    ] {
        let mut app = app(WaterPlugin);
        Beaufort(force).apply(app.world_mut());
        run_ticks(&mut app, 1);
        assert!(speeds.contains(&ask(&mut app, |water| water.wind().speed)));
        let weather = app.world().resource::<WaterWeather>();
        assert!(weather.shelter && weather.calm_seconds > 0.0);
    }
    let mut app = app(WaterPlugin);
    let logged = warnings(|| Beaufort(13.0).apply(app.world_mut()));
    assert!(
        matches!(&logged[..], [only] if only.contains("`beaufort`")),
        "{logged:?}"
    );
    assert_eq!(*app.world().resource::<WaterWind>(), WaterWind::default());
}

#[test]
fn a_stronger_wind_makes_a_steeper_sea() {
    let [fresh, storm] = [12.0, 26.0].map(|speed| {
        let slope = |water: &WaterQuery, index: u32| {
            water
                .sample(vec3(index as f32 * 7.3, 0.0, (index % 50) as f32 * 31.0))
                .unwrap()
                .normal
                .angle_between(Vec3::Y)
        };
        ask(&mut app_with(WaterBody::sea(), speed), |water| {
            (0..2000).map(|index| slope(water, index)).sum::<f32>()
        })
    });
    assert!(storm > 1.5 * fresh, "{storm} against {fresh}");
}
