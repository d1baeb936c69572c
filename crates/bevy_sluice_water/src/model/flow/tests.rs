//! Properties of the model alone.

use fearless_simd::{Level, Simd};
use proptest::prelude::*;

use super::*;

const LIQUID: Liquid = Liquid {
    roughness: 0.02,
    viscosity: 0.0,
};

fn grid(cells: IVec2, cell: f32) -> Grid {
    Grid {
        corner: Default::default(),
        axes: bevy::math::Mat2::IDENTITY,
        cell,
        cells,
    }
}

/// From 0 to 1.
fn noise(cell: IVec2, seed: u32) -> f32 {
    let hash = (cell.x as u32).wrapping_mul(0x9e37_79b1)
        ^ (cell.y as u32).wrapping_mul(0x85eb_ca77)
        ^ seed;
    (hash.wrapping_mul(0x7feb_352d) >> 16) as f32 / 65_536.0
}

/// A wild flood over blocks of ground, after so many ticks.
fn flood(seed: u32, cell: f32, relief: f32, workers: &mut Workers) -> Field {
    let mut field = Field::new(grid(IVec2::new(70, 45), cell));
    let grid = field.grid;
    let bed = |at: IVec2| {
        grid.has_cell(at)
            .then(|| (relief * noise(at / 3, seed), true))
    };
    let survey = &mut |tile| Arc::new(Ground::new(tile, bed));
    field.fill(
        |at| 2.0 * relief * noise(at / 11, !seed) - 0.3 * relief,
        survey,
    );
    field.set_edges(
        [
            Edge::Wall,
            Edge::Open { sea: None },
            Edge::Level(0.4 * relief),
            Edge::Wall,
        ],
        survey,
    );
    for _ in 0..30 {
        field.advance(1.0 / 60.0, LIQUID, workers, survey);
    }
    field
}

#[test]
fn every_simd_width_gives_the_same_bits() {
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    let others = [
        best.as_avx2().map(Simd::level),
        best.as_sse4_2().map(Simd::level),
    ];
    #[cfg(not(target_arch = "x86_64"))]
    let others: [Option<Level>; 0] = [];
    let bytes = |simd| {
        let mut workers = Workers::default();
        workers.simd = simd;
        flood(7, 0.2, 2.0, &mut workers).to_bytes()
    };
    for level in others.into_iter().flatten().chain([Level::baseline()]) {
        assert!(bytes(level) == bytes(best), "{level:?}");
    }
}

#[test]
fn a_stream_holds_only_the_tiles_that_it_touches() {
    let mut field = Field::new(grid(IVec2::splat(4096), 0.5));
    let mut surveys = 0;
    let survey = &mut |tile| {
        surveys += 1;
        Arc::new(Ground::new(tile, |cell| {
            Some((
                0.1 * (cell.y - 80).abs() as f32 - 0.01 * cell.x as f32,
                true,
            ))
        }))
    };
    let mut workers = Workers::default();
    for _ in 0..1500 {
        field.pour(bevy::math::vec2(40.0, 80.5), 1.0, 100_000, survey);
        field.advance(1.0 / 60.0, LIQUID, &mut workers, survey);
    }
    let tiles: Vec<_> = field.tiles().collect();
    assert!(
        tiles.len() >= 3 && tiles.len() == surveys && tiles.iter().all(|tile| tile.y == 2),
        "{tiles:?}"
    );
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24,
        rng_seed: proptest::test_runner::RngSeed::Fixed(18),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    /// The deepest of these is far past the most steps that a tick takes.
    #[test]
    fn any_flood_keeps_its_water_and_stays_in_range(seed: u32, cell in 0.01_f32..1.0, relief in 0.01_f32..400.0) {
        let field = flood(seed, cell, relief, &mut Workers::default());
        let (ledger, bytes) = (field.ledger(), field.to_bytes());
        prop_assert_eq!(ledger.came, ledger.accounted);
        prop_assert!(Field::from_bytes(&bytes).is_ok_and(|read| read.to_bytes() == bytes));
    }
}
