//! What 60 checkpoints of dry canvases allocate: `benches/run dry_checkpoints`.
//!
//! It is a program of its own, since counting allocations slows them.

use bevy::prelude::*;
use bevy_sluice::{core::Checkpoint, prelude::*};
use sluice_examples::dockyard;

fn main() {
    let mut app = dockyard::app(SluicePlugins::default());
    (0..120).for_each(|_| app.update());
    // The sea and the hose would keep the canvases wet.
    let world = app
        .insert_resource(WetSettings {
            dry_ticks: 60,
            ..default()
        })
        .world_mut();
    world
        .resource_mut::<Bridges>()
        .set(Bridge::WaterWetmap, false);
    world
        .resource_mut::<Bridges>()
        .set(Bridge::WiringWetmap, false);
    while app
        .world_mut()
        .query::<&WetCanvas>()
        .iter(app.world())
        .any(|canvas| canvas.ledger().wet > 0)
    {
        app.update();
    }
    let mut kept = Vec::with_capacity(60);
    let mut capture = |_| {
        app.update();
        allocation_counter::measure(|| {
            kept.push(Checkpoint::capture_parts(app.world_mut(), &["wetmap"]))
        })
        .bytes_current
    };
    let bytes: Vec<i64> = (0..60).map(&mut capture).collect();
    let most = bytes[1..].iter().max().unwrap_or(&0);
    println!(
        "the first checkpoint of the canvases keeps {} bytes, and each later one {most} at the most",
        bytes[0]
    );
}
