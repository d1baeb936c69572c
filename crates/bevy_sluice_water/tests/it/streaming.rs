use bevy::{mesh::VertexAttributeValues, prelude::*};
use bevy_sluice_core::{Checkpoint, SluiceTick, snapshot::Snapshot, testing::*};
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

fn set_level(app: &mut App, level: f32) {
    let world = app.world_mut();
    let mut sea = world.query_filtered::<&mut Transform, With<WaterBody>>();
    sea.single_mut(world).unwrap().translation.y = level;
}

#[test]
fn a_tide_that_was_guessed_wrong_leaves_no_trace_after_a_replay() {
    let [mut client, mut server] = [&[0, 1], &[0, 1]].map(|chunks| sea_on(chunks));
    let step = |app: &mut App, error: f32| {
        let tick = app.world().resource::<SluiceTick>().0;
        set_level(app, tick as f32 / 500.0 + error);
        run_ticks(app, 1);
        surf_zone(app)
    };
    for _ in 0..60 {
        let checkpoint = Checkpoint::capture(client.world_mut());
        (0..20).for_each(|_| _ = step(&mut client, 0.6));
        checkpoint.restore(client.world_mut());
        assert_eq!(surf_zone(&mut client), surf_zone(&mut server));
        (0..20).for_each(|_| assert_eq!(step(&mut client, 0.0), step(&mut server, 0.0)));
    }
}

#[test]
fn a_host_whose_coast_streamed_in_and_a_joiner_go_on_alike_from_a_snapshot() {
    let [mut host, mut joiner] = [&[2, 7][..], &[0, 1, 2, 7]].map(sea_on);
    for number in [1, 0] {
        host.world_mut().spawn(chunk(number));
        run_ticks(&mut host, 100);
    }
    set_level(&mut host, 0.8);
    let snapshot = Snapshot::capture(host.world_mut()).unwrap();
    let [ours, theirs] = [&mut host, &mut joiner].map(|app| {
        snapshot.restore(app.world_mut()).unwrap();
        run_ticks(app, 30);
        surf_zone(app)
    });
    assert_eq!(ours, theirs);
}

#[test]
fn a_diver_in_a_deep_narrow_gully_is_under_water() {
    let mut app = app(WaterPlugin);
    let gully = |place: Vec2| {
        if (place.x - 56.0).abs() < 5.0 {
            -25.0
        } else {
            -12.0
        }
    };
    app.world_mut().spawn(terrain(Vec2::ZERO, 128, gully));
    let mut app = in_wind(app, WaterBody::sea(), 0.0);
    let immersions = ask(&mut app, |water| {
        [56.0, 90.0].map(|x| water.immersion(vec3(x, -20.0, 60.0)))
    });
    assert_eq!(immersions, [20.0, 0.0]);
}

#[test]
fn a_mesh_that_is_swapped_again_and_again_leaves_no_hole() {
    let mut app = sea_on(&[]);
    let ground = app
        .world_mut()
        .spawn((WaterBed, Transform::from_xyz(0.0, -3.0, 0.0)))
        .id();
    for round in 0..40 {
        let mut mesh = Plane3d::default()
            .mesh()
            .size(128.0, 128.0)
            .subdivisions(99)
            .build();
        if let Some(VertexAttributeValues::Float32x3(places)) =
            mesh.attribute_mut(Mesh::ATTRIBUTE_POSITION)
        {
            places[50][1] = round as f32 / 100.0;
        }
        let mesh = app.world_mut().add_asset(mesh);
        app.world_mut().entity_mut(ground).insert(Mesh3d(mesh));
        (0..7).for_each(|_| run_frame(&mut app, 1));
    }
    run_ticks(&mut app, 300);
    for index in 0..64 {
        let place = 15.0 * (uvec2(index % 8, index / 8).as_vec2() - 3.5);
        let found = sample(&mut app, place.x, place.y).unwrap();
        assert_near(found.height - found.depth, -3.0, 0.01);
    }
}

#[test]
fn a_huge_level_sea_floor_has_its_depth_and_takes_an_island() {
    let mut app = app(WaterPlugin);
    let floor = BedHeights::new(uvec2(2, 2), 8000.0, vec![-40.0; 4]).unwrap();
    app.world_mut()
        .spawn((floor, Transform::from_xyz(-4000.0, 0.0, -4000.0)));
    let mut app = in_wind(app, WaterBody::sea(), 0.0);
    app.world_mut().spawn(chunk(0));
    run_ticks(&mut app, 300);
    assert_near(sample(&mut app, 300.0, 300.0).unwrap().depth, 40.0, 0.01);
    assert_near(
        sample(&mut app, 61.0, 51.0).unwrap().depth,
        -coast(vec2(61.0, 51.0)),
        0.02,
    );
}

#[test]
fn a_chunk_that_comes_while_its_neighbour_is_measured_leaves_no_step_between_tiles() {
    let mut app = sea_on(&[-8]);
    app.world_mut().spawn(chunk(0));
    run_ticks(&mut app, 3);
    app.world_mut().spawn(chunk(1));
    for _ in 0..80 {
        run_frame(&mut app, 10);
        for x in [128.0, 160.0, 192.0] {
            // Waves carry a step some way from the border.
            let line: Vec<_> = (-40..40)
                .map(|step| {
                    sample(&mut app, x + 0.02 * step as f32, 50.0)
                        .unwrap()
                        .height
                })
                .collect();
            assert!(
                line.windows(2).all(|pair| (pair[0] - pair[1]).abs() < 0.02),
                "{line:?}"
            );
        }
    }
}
