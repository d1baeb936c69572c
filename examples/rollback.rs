//! Rolls a busy scene back and replays it on every tick, with no window: `cargo run --example rollback -- --report`.
//!
//! A second app plays the same scene straight through. Every digest of the two must agree, those of replays too.

use std::{collections::VecDeque, process::ExitCode};

use bevy::prelude::*;
use bevy_sluice::{
    core::{Checkpoint, DigestDetails, state_digest},
    prelude::*,
};
use clap::Parser;
use sluice_examples::dockyard;

#[derive(Parser)]
struct Flags {
    /// Ticks to run
    #[arg(long, value_name = "N", default_value_t = 2000)]
    ticks: u32,
    /// Ticks to go back by, on every tick
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = clap::value_parser!(u8).range(1..))]
    depth: u8,
    /// Run on Avian, and not on Rapier
    #[arg(long)]
    avian: bool,
    /// At the end, print the figures as name=value lines
    #[arg(long)]
    report: bool,
}

fn main() -> ExitCode {
    let flags = Flags::parse();
    let plugins = match flags.avian {
        true => SluicePlugins::default().with_avian(),
        false => SluicePlugins::default(),
    };
    let [mut straight, mut rolled] = [plugins.clone(), plugins].map(dockyard::app);
    // For each recent tick: the checkpoint before it, and the digests that it must end with.
    let mut recent = VecDeque::new();
    let (mut rollbacks, mut mismatches) = (0, 0);

    for _ in 0..flags.ticks {
        straight.update();
        recent.push_back((
            Checkpoint::capture(rolled.world_mut()),
            DigestDetails::of(straight.world_mut()),
        ));
        if recent.len() > flags.depth.into() {
            recent.pop_front();
        }
        rolled.update();

        let world = rolled.world_mut();
        let mut difference = recent
            .back()
            .and_then(|(_, expected)| DigestDetails::of(world).first_difference(expected));
        recent[0].0.restore(world);
        rollbacks += 1;
        for (checkpoint, expected) in &mut recent {
            *checkpoint = Checkpoint::capture(world);
            world.run_schedule(bevy::app::FixedMain);
            difference = difference.or_else(|| DigestDetails::of(world).first_difference(expected));
        }

        if let Some(difference) = difference {
            mismatches += 1;
            if mismatches == 1 {
                eprintln!(
                    "the runs part before tick {}: {difference:?}",
                    world.resource::<SluiceTick>().0
                );
            }
        }
    }

    if flags.report {
        println!(
            "rollbacks={rollbacks}\nmismatches={mismatches}\ndigest={:016x}",
            state_digest(rolled.world_mut())
        );
    }
    ExitCode::from(u8::from(mismatches > 0))
}
