use bevy::prelude::*;
use bevy_sluice_core::{Digest, testing::*};
use bevy_sluice_wetmap::*;
use proptest::{prelude::*, test_runner::RngSeed};

use crate::{dot, stage::*};

/// Written out, so that no change to Bevy's own shapes can alter it.
fn tent() -> Mesh {
    sheet(uvec2(6, 4), |share| {
        vec3(
            share.x - 0.5,
            0.6 - 1.2 * (share.y - 0.5).abs() - 0.3 * (share.x - 0.5).abs(),
            0.5 - share.y,
        )
    })
}

/// Dry stains, two liquids that are running, and paint that waits.
fn in_mid_run() -> Stage {
    let canvas = WetCanvas::from_density(40.0)
        .with_grain(0.8)
        .with_settings(WetSettings {
            dry_ticks: 50,
            ..default()
        });
    let mut stage = Stage::new(tent(), (canvas, Transform::from_scale(vec3(1.5, 1.0, 1.0))));
    stage.paint(Paint::spatter(vec3(0.2, 0.35, 3.0), Vec3::NEG_Z * 9.0, 0.1));
    stage.run(60);
    stage.paint(Paint::ray(at_wall(0.2, 0.45), 0.1).with_liquid(Liquid::WATER));
    stage.paint(Paint::ray(at_wall(-0.3, 0.4), 0.12).with_liquid(Liquid::OIL));
    stage.run(10);
    stage.canvas().paint(
        Paint::spatter(vec3(-0.1, 0.3, 3.0), Vec3::NEG_Z * 7.0, 0.08).with_liquid(Liquid::PAINT),
    );
    stage
}

fn loaded(bytes: &[u8]) -> Stage {
    Stage::new(
        tent(),
        (
            WetCanvas::from_bytes(bytes).unwrap(),
            Transform::from_scale(vec3(1.5, 1.0, 1.0)),
        ),
    )
}

#[test]
fn a_loaded_canvas_goes_on_exactly_as_it_would_have() {
    let mut original = in_mid_run();
    let mut copy = loaded(&original.canvas().to_bytes());
    for _ in 0..80 {
        assert!(original.canvas().to_bytes() == copy.canvas().to_bytes());
        original.run(1);
        copy.run(1);
    }
    assert!(copy.edit().contains::<WetImages>());
}

#[test]
fn a_bare_grid_goes_on_with_no_app() {
    let mut original = WetCanvas::new(20, 30);
    original.paint(dot(&original, 4, 4, 255));
    original.tick(&default());
    let mut copy = WetCanvas::from_bytes(&original.to_bytes()).unwrap();
    [&mut original, &mut copy]
        .into_iter()
        .for_each(|canvas| canvas.tick(&default()));
    assert!(copy.texel(4, 6).wet > 0 && original.to_bytes() == copy.to_bytes());
}

/// It also pins the layout, which a save's texels depend on.
#[test]
fn a_save_of_the_first_version_opens_whole() {
    let bytes = include_bytes!("../fixtures/v1.wetmap");
    let saved = WetCanvas::from_bytes(bytes).unwrap().ledger();
    let mut stage = loaded(bytes);
    assert!(saved.wet > 0 && saved.dried > 0 && stage.canvas().ledger() == saved);
    let mut seen = |x: f32, y: f32| {
        stage
            .ask(move |canvases, _| canvases.raycast(at_wall(x, y), 100.0))
            .unwrap()
            .texel
    };
    assert_eq!(
        (seen(-0.3, 0.4).liquid, seen(0.2, 0.3).dry_liquid),
        (Some(Liquid::OIL), Some(Liquid::BLOOD))
    );
    stage.run(1);
    assert_eq!(
        stage
            .ask(|canvases, _| canvases.raycast(at_wall(-0.1, 0.3), 100.0))
            .unwrap()
            .texel
            .liquid,
        Some(Liquid::PAINT)
    );
}

#[test]
fn stains_for_another_mesh_are_cleared_with_a_warning() {
    let canvas = WetCanvas::from_bytes(&in_mid_run().canvas().to_bytes()).unwrap();
    let (before, mut stage) = (canvas.ledger(), Stage::still(wall(), default()));
    stage.edit().insert(canvas);
    let logged = warnings(|| wait_for_files(&mut stage));
    assert!(
        matches!(&logged[..], [line] if line.contains("other meshes")),
        "{logged:?}"
    );
    assert_eq!(stage.canvas().ledger().cleared, before.wet + before.dried);
}

#[test]
fn a_short_altered_foreign_or_future_save_is_refused_by_name() {
    let good = in_mid_run().canvas().to_bytes();
    let error = |bytes: &[u8]| WetCanvas::from_bytes(bytes).err();
    let with = |at: usize, byte: u8| [&good[..at], &[byte], &good[at + 1..]].concat();
    assert_eq!(error(b"(version: 1)"), Some(WetCanvasError::NotACanvas));
    assert_eq!(error(&with(14, 2)), Some(WetCanvasError::FromTheFuture(2)));
    for at in (18..good.len()).step_by(97) {
        assert_eq!(
            [error(&good[..at]), error(&with(at, !good[at]))],
            [Some(WetCanvasError::Damaged), Some(WetCanvasError::Damaged)]
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), cases: 300, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_save_that_was_altered_and_sealed_again_never_panics(at in 18..2000_usize, byte in prop_oneof![b'0'..=b'9', any::<u8>()]) {
        let mut bytes = include_bytes!("../fixtures/v1.wetmap").to_vec();
        bytes.truncate(bytes.len() - 8);
        bytes[at] = byte;
        bytes.extend(Digest::of(&bytes).to_le_bytes());
        if WetCanvas::from_bytes(&bytes).is_ok() {
            let mut stage = loaded(&bytes);
            stage.run(3);
            let ledger = stage.canvas().ledger();
            prop_assert_eq!(ledger.painted, ledger.accounted());
        }
    }
}
