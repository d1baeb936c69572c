use bevy::prelude::*;
use bevy_sluice_water::*;

use super::{suite::*, *};

#[test]
fn a_steady_tick_allocates_nothing_for_each_floating_body() {
    use bevy_rapier3d::prelude::PhysicsSet::*;
    let [afloat, dry] = [0.0, -1e4].map(|level| {
        let mut app = app_with(
            (WaterBody::sea(), Transform::from_xyz(0.0, level, 0.0)),
            8.0,
        );
        for index in 0..100 {
            drop_in(
                &mut app,
                cuboid(1.0, 0.25, 1.0),
                500.0,
                Transform::from_xyz(30.0 * index as f32, 0.0, 0.0),
            );
        }
        run_ticks(&mut app, 300);
        // Rapier's own allocations vary with how bodies move.
        app.configure_sets(
            FixedUpdate,
            (SyncBackend, StepSimulation, Writeback).run_if(|| false),
        );
        run_ticks(&mut app, 2);
        allocation_counter::measure(|| app.world_mut().run_schedule(FixedUpdate)).count_total
    });
    // Bevy's task pool makes a few more or less from run to run.
    assert!(afloat < dry + 50, "{afloat} against {dry}");
}
