//! Whitecaps and surf.

use bevy::{camera::ScalingMode, prelude::*};
use bevy_sluice::prelude::*;

use crate::stage::*;

fn is_foam(colour: Vec3) -> bool {
    colour.x > 0.3
}

fn is_thick_foam(colour: Vec3) -> bool {
    colour.x > 0.6
}

/// Straight down on `height` metres of water, under a white sky.
fn from_above(centre: Vec3, height: f32, wind_speed: f32) -> Stage {
    let mut stage = Stage::new(centre + Vec3::Y * 40.0, centre);
    let lens = OrthographicProjection {
        scaling_mode: ScalingMode::FixedVertical {
            viewport_height: height,
        },
        ..OrthographicProjection::default_3d()
    };
    stage.edit_camera().insert(Projection::from(lens));
    stage.sky(1.0);
    stage.insert_resource(WaterWind::new(wind_speed, 0.0));
    stage
}

#[test]
fn whitecaps_cover_the_share_of_the_sea_that_the_wind_gives() {
    let mut stage = from_above(Vec3::ZERO, 90.0, 0.0);
    stage.resize(uvec2(384, 256));
    stage.insert_resource(WaterQuality::High).insert_resource(
        WaterLanes::default()
            .without(WaterLane::Mirror)
            .without(WaterLane::March)
            .without(WaterLane::Spray),
    );
    stage.spawn(WaterBody::sea());
    for (speed, expected) in [(5.0, 0.001), (10.0, 0.01), (15.0, 0.04), (20.0, 0.1)] {
        stage.insert_resource(WaterWind::new(speed, 0.0));
        stage.settle().unwrap();
        let places =
            (0..12).map(|index| vec3(index as f32 * 311.0, 0.0, (index % 4) as f32 * 173.0));
        let shares = places.map(|place| {
            stage.look(place + Vec3::Y * 40.0, place);
            let picture = stage.next_picture().unwrap();
            vec2(
                picture.share(WHOLE, is_foam),
                picture.share(WHOLE, is_thick_foam),
            )
        });
        let [share, thick] = (shares.sum::<Vec2>() / 12.0).to_array();
        println!("whitecaps at {speed} m/s: {share}, of which {thick} thick");
        assert_in(..0.5 * share, thick);
        assert_in(expected / 2.0..expected * 2.0, share);
    }
}

#[test]
fn whitecaps_need_their_lane_and_the_open_sea() {
    let mut stage = from_above(Vec3::ZERO, 60.0, 18.0);
    stage.insert_resource(WaterLanes::default().without(WaterLane::Spray));
    let body = stage.spawn(WaterBody::sea());
    let [on, off] = stage.on_and_off(WaterLane::Whitecaps);
    assert_in(0.01.., on.share(WHOLE, is_foam));
    assert_eq!(
        [
            off.share(WHOLE, is_foam),
            stage.shoot_on(WaterQuality::Enhanced).share(WHOLE, is_foam)
        ],
        [0.0; 2]
    );
    stage
        .world_mut()
        .resource_mut::<WaterLanes>()
        .set_on_enhanced(WaterLane::Whitecaps, true);
    assert_in(0.01.., stage.shoot().share(WHOLE, is_foam));

    stage
        .edit(body)
        .insert(WaterBody::new(WaterKind::Canal, WaterShape::Sea));
    let [on, off] = stage.on_and_off(WaterLane::Whitecaps);
    assert!(on == off && on.share(WHOLE, is_foam) == 0.0);
}

/// With no sideways motion, the water under a pixel stays the same, and no foam is squeezed along the wind.
fn foam_on_unswayed_water(height: f32, wind_speed: f32) -> Stage {
    let mut stage = from_above(Vec3::ZERO, height, wind_speed);
    stage.resize(uvec2(384, 256));
    stage.insert_resource(WaterQuality::High).insert_resource(
        WaterLanes::default()
            .without(WaterLane::Spray)
            .without(WaterLane::Mirror)
            .without(WaterLane::March),
    );
    stage.water(WaterKind::Ocean, WaterShape::Sea, |profile| {
        profile.choppiness = 0.0
    });
    stage
}

#[test]
fn foam_stays_behind_its_crest_and_thins() {
    let mut stage = foam_on_unswayed_water(120.0, 16.0);
    stage.run_ticks(1).unwrap();
    let first = stage.shoot();
    let born: Vec<_> = first
        .pixels(WHOLE)
        .filter(|&pixel| is_thick_foam(first.at(pixel)))
        .collect();
    let mut after = |ticks| {
        stage.run_ticks(ticks).unwrap();
        let picture = stage.next_picture().unwrap();
        born.iter().map(|&pixel| picture.at(pixel).x).sum::<f32>() / born.len() as f32
    };
    // A crest runs 15 m in two seconds.
    let [next_tick, soon, later] = [1, 120, 240].map(&mut after);
    let elsewhere = first.mean(WHOLE).x;
    assert!(
        next_tick > 0.6 && soon < 0.8 * next_tick && soon > 2.0 * elsewhere && later < soon,
        "{next_tick} {soon} {later} {elsewhere}"
    );
}

#[test]
fn a_storm_s_foam_lies_in_streaks_along_the_wind() {
    let mut stage = foam_on_unswayed_water(64.0, 28.0);
    // How much two lines differ that are 8 m long and 1 m apart, when they lie along the wind and across it.
    let changes = (0..6).map(|index| {
        let place = vec3(311.0, 0.0, 173.0) * index as f32;
        stage.look(place + Vec3::Y * 40.0, place);
        let picture = stage.shoot();
        Vec2::from([UVec2::X, UVec2::Y].map(|way| {
            let line = |start: UVec2| {
                (0..32)
                    .map(|step| picture.at(start + step * way).x)
                    .sum::<f32>()
                    / 32.0
            };
            picture.average(Rect::new(0.0, 0.0, 0.85, 0.85), |pixel| {
                (line(pixel) - line(pixel + 4 * (UVec2::ONE - way))).abs()
            })
        }))
    });
    let [along, across] = changes.sum::<Vec2>().to_array();
    println!("lines differ by {along} along the wind, and by {across} across it");
    assert_in(1.4.., along / across);
}

#[test]
fn surf_breaks_on_the_beach_and_never_at_a_post_in_deep_water() {
    let mut stage = from_above(Vec3::NEG_X * 45.0, 70.0, 6.0);
    stage.beach();
    stage.unlit(
        vec3(-86.0, -9.0, -1.0),
        vec3(-84.0, 3.0, 1.0),
        Vec3::splat(0.1),
    );
    stage.unlit(
        vec3(-89.0, -9.0, 5.0),
        vec3(-81.0, -0.05, 9.0),
        Vec3::splat(0.1),
    );
    stage.spawn(WaterBody::sea());
    let [on, off] = stage.on_and_off(WaterLane::Surf);
    let strip = |from: f32, to: f32| stage.between(vec3(from, 0.0, -34.0), vec3(to, 0.0, 34.0));
    assert_in(0.08..0.7, on.share(strip(-22.0, 0.0), is_foam));
    assert_eq!(off.share(WHOLE, is_foam), 0.0);
    assert_eq!(on.changed(&off, strip(-97.0, -50.0)), 0.0);
    assert_eq!(on.changed(&off, strip(6.0, 7.0)), 0.0);
    assert_in(
        ..0.95,
        on.average(strip(1.0, 2.0), |pixel| on.at(pixel).x.min(0.2)) / 0.2,
    );
}

#[test]
fn a_breaker_runs_shoreward_with_its_foam_thinning_behind_it() {
    let mut stage = from_above(Vec3::NEG_X * 14.0, 16.0, 7.0);
    stage.beach();
    stage.spawn(WaterBody::sea());
    // The foam at each X, averaged over a few metres of shore.
    let profile = |stage: &mut Stage| -> Vec<f32> {
        let picture = stage.shoot();
        (0..48)
            .map(|column| {
                picture
                    .mean(Rect::new(
                        column as f32 / 48.0,
                        0.35,
                        (column + 1) as f32 / 48.0,
                        0.65,
                    ))
                    .x
            })
            .collect()
    };
    let front = |foam: &[f32]| {
        (0..46)
            .max_by(|&a, &b| (foam[a] - foam[a + 2]).total_cmp(&(foam[b] - foam[b + 2])))
            .unwrap()
    };
    let mut before = profile(&mut stage);
    for _ in 0..12 {
        if (16..30).contains(&front(&before)) {
            break;
        }
        stage.run_ticks(30).unwrap();
        before = profile(&mut stage);
    }
    stage.run_ticks(60).unwrap();
    // Shallow water carries a wave at √(g·h), which here is 2 to 3 m/s, and a column is half a metre.
    assert_in(
        1.5..3.6,
        (front(&profile(&mut stage)) as f32 - front(&before) as f32) / 2.0,
    );
    let behind = |columns: usize| {
        before[front(&before) - columns - 2..front(&before) - columns]
            .iter()
            .sum::<f32>()
    };
    assert!(
        behind(0) > behind(5) && behind(5) > behind(13),
        "{before:?}"
    );
}
