use bevy::prelude::*;
use bevy_sluice_core::testing::*;
use bevy_sluice_water::*;

use crate::*;

/// A winding beach along X, which rises toward +Z.
fn coast(place: Vec2) -> f32 {
    0.06 * (place.y - 90.0) + 0.8 * ops::sin(place.x / 40.0)
}

fn chunk(number: i32) -> impl Bundle {
    terrain(Vec2::X * 128.0 * number as f32, 128, coast)
}

fn surf_zone(app: &mut App) -> Vec<f32> {
    let places = (0..60).map(|index| {
        vec3(
            70.0 + 8.1 * (index / 3) as f32,
            0.0,
            25.0 + 21.0 * (index % 3) as f32,
        )
    });
    ask(app, |water| {
        places
            .map(|place| water.sample(place).unwrap().height)
            .collect()
    })
}

/// The most that the surf zone moves in one tick.
fn largest_step(app: &mut App, ticks: u32, mut each_tick: impl FnMut(&mut World, u32)) -> f32 {
    let step = |tick| {
        let before = surf_zone(app);
        each_tick(app.world_mut(), tick);
        run_ticks(app, 1);
        before
            .iter()
            .zip(surf_zone(app))
            .map(|(before, after)| (after - before).abs())
            .fold(0.0, f32::max)
    };
    (0..ticks).map(step).fold(0.0, f32::max)
}

fn sea_on(chunks: &[i32]) -> App {
    let mut app = app(WaterPlugin);
    chunks
        .iter()
        .for_each(|&number| _ = app.world_mut().spawn(chunk(number)));
    in_wind(app, WaterBody::sea(), 7.0)
}

#[test]
fn streaming_a_tide_and_digging_make_no_step_over_twice_an_ordinary_tick_s() {
    let ordinary = largest_step(&mut sea_on(&[0, 1, 2]), 3000, |_, _| {});
    let mut app = sea_on(&[0]);
    let mut streamed = None;
    let busy = largest_step(&mut app, 6000, |world, tick| {
        let mut sea = world.query_filtered::<&mut Transform, With<WaterBody>>();
        sea.single_mut(world).unwrap().translation.y = 1.5 * ops::sin(tick as f32 / 1200.0);
        match tick {
            10 | 2000 => streamed = Some(world.spawn(chunk(1)).id()),
            700 => _ = world.spawn(chunk(2)),
            1300 => _ = world.despawn(streamed.unwrap()),
            3000 => world
                .get_mut::<BedHeights>(streamed.unwrap())
                .unwrap()
                .set(uvec2(12, 33), -6.0),
            _ => {}
        }
    });
    assert!(busy < 2.0 * ordinary, "{busy} against {ordinary}");
    let dug = sample(&mut app, 128.0 + 24.0, 66.0).unwrap();
    assert_near(dug.height - dug.depth, -6.0, 0.1);
}

#[test]
fn a_coast_that_streamed_in_ends_as_one_that_was_always_there_and_runs_repeat() {
    let [mut whole, mut streamed, mut again] = [&[0, 1, 2][..], &[2, 7], &[2, 7]].map(sea_on);
    for app in [&mut streamed, &mut again] {
        app.world_mut().spawn(chunk(1));
        app.world_mut().spawn(chunk(0));
    }
    let mut has_differed = false;
    for _ in 0..60 {
        let [ours, repeated, settled] = [&mut streamed, &mut again, &mut whole].map(|app| {
            run_ticks(app, 20);
            surf_zone(app)
        });
        assert_eq!(ours, repeated);
        has_differed |= ours != settled;
    }
    assert!(has_differed);
    for (ours, settled) in surf_zone(&mut streamed)
        .into_iter()
        .zip(surf_zone(&mut whole))
    {
        assert_near(ours, settled, 0.001);
    }
}

#[test]
fn coasts_a_hundred_kilometres_apart_each_have_a_fine_bed_and_surf() {
    let mut app = sea_on(&[0, 800]);
    for x in [61.3, 102_461.3] {
        let found = sample(&mut app, x, 71.7).unwrap();
        assert_near(found.height - found.depth, coast(vec2(x, 71.7)), 0.02);
        // The open sea's waves have no height on the shoreline.
        let shoreline = 90.0 - 0.8 * ops::sin(x / 40.0) / 0.06;
        assert!(heights_at(&mut app, [vec2(x, shoreline)])[0] > 0.1);
    }
}

#[test]
fn a_height_field_of_the_wrong_size_is_refused() {
    let problem = BedHeights::new(uvec2(3, 2), 1.0, vec![0.0; 5]).unwrap_err();
    assert!(
        problem
            .to_string()
            .contains("5 entries, but there are 6 vertices")
    );
    assert!(BedHeights::new(uvec2(2, 2), f32::NAN, vec![0.0; 4]).is_err());
}
