//! The editor, as it is drawn over the harbour.

use bevy::prelude::*;

use crate::{programs::*, stage::assert_in};

#[test]
fn it_draws_the_lock_s_nodes_and_live_wires_under_the_game() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("editor.png");
    let output = example("editor")
        .args([
            "--ticks",
            "10",
            "--tier",
            "classic",
            "--size",
            "960x540",
            "--capture",
        ])
        .arg(&path)
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", text(&output.stderr));
    let picture = sluice_examples::Picture::open(&path).unwrap();

    let (game, graph) = (
        Rect::new(0.0, 0.0, 1.0, 0.35),
        Rect::new(0.0, 0.46, 0.6, 0.95),
    );
    let is_like = |red, green, blue| {
        move |colour: Vec3| {
            colour.distance(Color::srgb_u8(red, green, blue).to_linear().to_vec3()) < 0.02
        }
    };
    assert_in(..0.05, picture.share(game, is_like(20, 22, 26)));
    assert_in(0.3.., picture.share(graph, is_like(20, 22, 26)));
    // The heads of elements that compute, and of sub-circuits.
    for (red, green, blue) in [(42, 88, 116), (88, 66, 122)] {
        assert_in(0.002..0.1, picture.share(graph, is_like(red, green, blue)));
    }
}
