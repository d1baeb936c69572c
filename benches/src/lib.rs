//! Times the sides of a comparison in turn, so that a busy machine slows all alike.

use std::time::{Duration, Instant};

use bevy::app::App;
use bevy_sluice::core::testing;

use criterion::{Criterion, SamplingMode};

const SAMPLES: usize = 20;

/// One way to do the job.
pub trait Side {
    /// Runs the next tick of its script, and gives the time that counts.
    fn tick(&mut self) -> Duration;

    /// Something to print at the end, to show that the sides did like work.
    fn remark(&mut self) -> Option<String> {
        None
    }
}

/// Times whole frames of one tick each.
pub struct Frames(pub App);

impl Side for Frames {
    fn tick(&mut self) -> Duration {
        let started = Instant::now();
        testing::run_frame(&mut self.0, 1);
        started.elapsed()
    }
}

/// Gives criterion a benchmark for each name, and prints each side's mean tick over the first's. It returns those
/// means, unless criterion's filter has left the group out.
///
/// A tick's cost depends on its history. So whatever criterion asks for, each sample is `ticks` ticks of
/// every side, and all are timed on the same stretch of their script.
pub fn in_turn(
    criterion: &mut Criterion,
    group: &str,
    names: &[&str],
    ticks: u32,
    start: impl Fn(usize) -> Box<dyn Side>,
) -> Option<Vec<Duration>> {
    let mut samples: Option<Vec<Vec<Duration>>> = None;
    let mut benches = criterion.benchmark_group(group);
    benches
        .sampling_mode(SamplingMode::Flat)
        .sample_size(SAMPLES)
        .warm_up_time(Duration::from_nanos(1));
    for (index, &name) in names.iter().enumerate() {
        let mut turns = (0..SAMPLES).cycle();
        benches.bench_function(name, |bencher| {
            let samples = samples.get_or_insert_with(|| measure(group, names, ticks, &start));
            bencher.iter_custom(|asked| {
                samples[index][turns.next().unwrap_or(0)].mul_f64(asked as f64)
            });
        });
    }
    samples.map(|sides| sides.iter().map(|samples| mean_of(samples)).collect())
}

/// Prints a line for `benches/compare` to pick out.
pub fn print_comparison(name: &str, ours: Duration, theirs: Duration) {
    let [our_time, their_time] = [ours, theirs].map(|time| format!("{time:.2?}"));
    let ratio = theirs.div_duration_f64(ours);
    println!("compared: {name:<17} {our_time:>10} {their_time:>10} {ratio:>7.2}");
}

fn mean_of(samples: &[Duration]) -> Duration {
    samples.iter().sum::<Duration>() / samples.len() as u32
}

fn measure(
    group: &str,
    names: &[&str],
    ticks: u32,
    start: impl Fn(usize) -> Box<dyn Side>,
) -> Vec<Vec<Duration>> {
    let mut sides: Vec<_> = (0..names.len()).map(start).collect();
    let mut samples = vec![Vec::new(); names.len()];
    for _ in 0..SAMPLES {
        for (side, samples) in sides.iter_mut().zip(&mut samples) {
            samples.push((0..ticks).map(|_| side.tick()).sum::<Duration>() / ticks);
        }
    }
    let mean = |side: usize| mean_of(&samples[side]);
    for (index, side) in sides.iter_mut().enumerate() {
        let (share, remark) = (
            mean(index).div_duration_f64(mean(0)),
            side.remark().unwrap_or_default(),
        );
        let speed = share.recip();
        println!(
            "{group}/{}: {:.2?} a tick, {share:.3} of the time of {} ({speed:.1}x). {remark}",
            names[index],
            mean(index),
            names[0]
        );
    }
    samples
}
