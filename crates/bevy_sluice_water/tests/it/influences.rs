use bevy::prelude::*;
use bevy_sluice_core::testing::*;
use bevy_sluice_water::*;

use crate::*;

#[test]
fn a_zone_scales_the_waves_inside_it_and_follows_its_entity() {
    let mut app = app_with(WaterBody::sea(), 0.0);
    run_ticks(
        app.insert_resource(WaterSwells(vec![Swell::new(1.0, 6.0, 0.0)])),
        600,
    );
    let turned = Transform::from_rotation(Quat::from_rotation_y(std::f32::consts::FRAC_PI_2));
    let zone = app
        .world_mut()
        .spawn((WaveZone::rectangle(vec2(400.0, 20.0), 0.2), turned))
        .id();
    // The swell has a variance of an eighth. The second place lies half way through the fade.
    let shares = |app: &mut App| {
        Vec3::from(heights_at(
            app,
            [vec2(0.0, 190.0), vec2(30.0, 0.0), vec2(190.0, 0.0)],
        )) / 2.0_f32.sqrt()
    };
    assert!(shares(&mut app).abs_diff_eq(vec3(0.2, 0.6, 1.0), 0.02));
    app.world_mut().entity_mut(zone).insert((
        WaveZone::circle(50.0, 2.0),
        Transform::from_xyz(200.0, 0.0, 0.0),
    ));
    assert!(shares(&mut app).abs_diff_eq(vec3(1.0, 1.0, 2.0), 0.02));
    app.world_mut().despawn(zone);
    assert!(shares(&mut app).abs_diff_eq(Vec3::ONE, 0.02));
}

#[test]
fn a_river_s_waves_and_current_blend_into_the_sea_over_the_set_distance() {
    let mut app = app_with(WaterBody::sea(), 8.0);
    let river = WaterBody::new(WaterKind::River, WaterShape::Rectangle(vec2(200.0, 30.0)))
        .with_flow(Vec2::X * 2.0);
    app.world_mut().spawn((
        river,
        WaterBlend(60.0),
        Transform::from_xyz(-100.0, 0.0, 0.0),
    ));
    run_ticks(&mut app, 1);
    let flows = [-1.0, 1.0, 33.0, 70.0].map(|x| sample(&mut app, x, 0.0).unwrap().flow.x);
    assert!(
        Vec4::from(flows).abs_diff_eq(vec4(2.0, 2.0, 1.0, 0.0), 0.2),
        "{flows:?}"
    );
    let [mouth, halfway, beyond] = heights_at(&mut app, [1.0, 33.0, 70.0].map(|x| Vec2::X * x));
    assert!(
        mouth < 0.02 * beyond && (0.3..0.7).contains(&(halfway / beyond)),
        "{mouth} {halfway} {beyond}"
    );
}

#[test]
fn a_wrong_zone_blend_or_rain_gets_one_warning_and_changes_nothing() {
    let [mut app, mut plain] = [0; 2].map(|_| app_with(WaterBody::sea(), 8.0));
    let world = app.insert_resource(WaterRain(-1.0)).world_mut();
    world.spawn((Name::new("harbour"), WaveZone::circle(50.0, 3.0)));
    let lake = WaterBody::new(WaterKind::Lake, WaterShape::Rectangle(Vec2::ONE));
    world.spawn((Name::new("pond"), lake, WaterBlend(f32::NAN)));
    let logged = warnings(|| run_ticks(&mut app, 5));
    assert_eq!(logged.len(), 3, "{logged:?}");
    for words in [
        ["harbour", "`scale`"],
        ["pond", "`distance`"],
        ["WaterRain", "`rain`"],
    ] {
        assert!(
            logged
                .iter()
                .any(|line| words.iter().all(|word| line.contains(word))),
            "{logged:?}"
        );
    }
    run_ticks(&mut plain, 5);
    let [ours, theirs] = [&mut app, &mut plain].map(|app| sample(app, 5.0, 0.0).unwrap().height);
    assert_eq!(ours, theirs);
}

#[test]
fn a_zone_comes_back_with_a_checkpoint_and_with_a_snapshot() {
    use bevy_sluice_core::{Checkpoint, snapshot::Snapshot};

    let mut app = app_with(WaterBody::sea(), 10.0);
    let zone = app.world_mut().spawn(WaveZone::circle(50.0, 0.0)).id();
    let checkpoint = Checkpoint::capture(app.world_mut());
    let snapshot = Snapshot::capture(app.world_mut()).unwrap();
    let restores: [&dyn Fn(&mut World); 2] = [&|world| checkpoint.restore(world), &|world| {
        snapshot.restore(world).unwrap()
    }];
    for restore in restores {
        let moved = (
            WaveZone::circle(5.0, 1.5),
            Transform::from_xyz(500.0, 0.0, 0.0),
        );
        app.world_mut().entity_mut(zone).insert(moved);
        run_ticks(&mut app, 5);
        restore(app.world_mut());
        run_ticks(&mut app, 1);
        assert_eq!(sample(&mut app, 20.0, 0.0).unwrap().height, 0.0);
    }
}

#[test]
fn a_river_meets_the_sea_with_no_step_at_any_tide() {
    for tide in [-1.5, -0.6, 0.4, 1.5] {
        let mut app = app(WaterPlugin);
        let world = app.insert_resource(WaterWind::new(0.0, 0.0)).world_mut();
        world.spawn((WaterBody::sea(), Transform::from_xyz(0.0, tide, 0.0)));
        let river = WaterBody::new(WaterKind::River, WaterShape::Rectangle(vec2(200.0, 30.0)));
        world.spawn((river.with_flow(Vec2::X), WaterBlend(60.0)));
        run_ticks(&mut app, 1);
        let line: Vec<_> = (90..180)
            .map(|x| sample(&mut app, x as f32 + 0.5, 0.0).unwrap())
            .collect();
        for pair in line.windows(2) {
            assert!(
                (pair[0].height - pair[1].height).abs() < 0.05
                    && pair[0].flow.distance(pair[1].flow) < 0.05,
                "{pair:?}"
            );
        }
        assert!(line[0].flow.x > 0.99 && line[89].height == tide);
        let immersion = ask(&mut app, |water| water.immersion(vec3(101.0, -0.5, 0.0)));
        assert!(
            (immersion - 0.5 - tide.max(0.0)).abs() < 0.05,
            "{immersion}"
        );
    }
}

#[test]
fn a_snapshot_brings_its_weather_and_the_query_has_it_at_once() {
    use bevy_sluice_core::snapshot::Snapshot;

    let [mut host, mut guest] = [14.0, 3.0].map(|wind| app_with(WaterBody::sea(), wind));
    Beaufort(2.0).apply(host.world_mut());
    run_ticks(&mut host, 500);
    let snapshot = Snapshot::capture(host.world_mut()).unwrap();
    snapshot.restore(guest.world_mut()).unwrap();
    for _ in 0..2 {
        let [ours, theirs] = [&mut host, &mut guest].map(|app| {
            let height = sample(app, 5.0, 7.0).unwrap().height;
            run_ticks(app, 100);
            height
        });
        assert_eq!(ours, theirs);
    }
}
