use bevy::prelude::*;
use bevy_sluice_core::testing::*;
use bevy_sluice_wetmap::*;

use crate::stage::*;

#[test]
fn a_steady_tick_allocates_nothing() {
    let mut stage = Stage::new(Sphere::default(), (WetCanvas::default(), CatchesDrips));
    let splash = Paint::ray(at_wall(0.0, -0.3), 0.1);
    // Buffers grow to the busiest tick so far, so the warm-up is busier than what is measured.
    (0..200).for_each(|_| stage.paint(Paint::below(Vec3::ZERO, Dir3::Y)));
    (0..300).for_each(|_| stage.paint(splash.clone()));
    let dripped = stage.canvas().ledger().dripped;
    let mut hundred_ticks = || {
        for _ in 0..100 {
            stage.canvas().paint(splash.clone());
            stage.world_mut().run_schedule(FixedUpdate);
            stage.world_mut().resource_mut::<Messages<Drip>>().update();
        }
    };
    hundred_ticks();
    let allocations = allocation_counter::measure(hundred_ticks);
    assert!(stage.canvas().ledger().dripped > dripped);
    assert_eq!(allocations.count_total, 0);
}

#[test]
fn canvases_that_share_threads_end_as_one_that_runs_alone() {
    let saves = [1, 12].map(|count| {
        let mut stage = Stage::new(Sphere::default(), WetCanvas::from_density(200.0));
        stage.canvas().paint(Paint::below(Vec3::Y * 0.3, Dir3::Y));
        (1..count).for_each(|_| _ = stage.edit().clone_and_spawn());
        wait_for_files(&mut stage);
        stage.run(20);
        let world = stage.world_mut();
        world
            .query::<&WetCanvas>()
            .iter(world)
            .map(WetCanvas::to_bytes)
            .collect::<Vec<_>>()
    });
    assert!(saves[1].len() == 12 && saves[1].iter().all(|save| *save == saves[0][0]));
}

#[test]
fn a_dry_canvas_is_left_untouched() {
    let mut stage = Stage::new(
        wall(),
        WetCanvas::default().with_settings(WetSettings {
            dry_ticks: 5,
            ..default()
        }),
    );
    stage.paint(Paint::sphere(Vec3::ZERO, 0.1));
    stage.run(9);
    let changes = |stage: &mut Stage| {
        (
            stage.edit().get_ref::<WetCanvas>().unwrap().last_changed(),
            stage.edit().get_ref::<WetImages>().unwrap().last_changed(),
        )
    };
    let before = changes(&mut stage);
    stage.run(20);
    assert_eq!(changes(&mut stage), before);
}
