//! The harbour's tour, through its command line.

use std::{path::Path, sync::LazyLock};

use bevy::prelude::*;

use crate::{combinations::is_exhaustive, programs::*, stage::assert_in};

/// Metres from under the derrick to the chute's foot.
const CHUTE: f32 = 2.7;

fn tour(ticks: u32, flags: &str) -> Capture {
    let mut command = example("harbour");
    capture(
        command
            .args(["--ticks", &ticks.to_string()])
            .args(flags.split_whitespace()),
    )
}

/// The whole tour, which several tests look at. It has six ticks to a frame, which is quick.
static TOUR: LazyLock<Capture> =
    LazyLock::new(|| tour(4020, "--fps 10 --threads 2 --tier high --also-at 1520,2320"));

#[test]
fn the_tour_plays_the_whole_game_alike_at_any_frame_rate_on_any_threads_and_tier() {
    let end = &*TOUR;
    let others = [
        "--fps 24 --threads 1 --tier classic --stalls",
        "--fps 60 --threads 2 --tier high",
        "--fps 144 --threads 2 --tier enhanced --stalls",
    ];
    for flags in &others[..if is_exhaustive() { 3 } else { 1 }] {
        assert_eq!(tour(4020, flags).report, end.report, "{flags}");
    }
    assert!(
        !end.log.contains("bevy_sluice_core::warning"),
        "{}",
        end.log
    );

    // The levels and hours are those of the circuit files, and the player is back on the quay.
    assert_eq!(
        ["hour", "lamps_lit"].map(|name| figure(end, name)),
        [19.0, 4.0]
    );
    assert_in(2.2..2.4, figure(end, "lock_level"));
    assert_in(2.25..2.35, figure(end, "boat_height"));
    assert_in(4.0..20.0, figure(end, "boat_past_gates"));
    assert_eq!(end.report["water_in"], end.report["water_accounted"]);
    assert_in(3.45..3.55, figure(end, "player_height"));
    assert_in(6.8.., figure(end, "wet_crate_ashore"));
    assert_in(CHUTE.., figure(end, "dry_crate_slid"));
    assert_in(2.0.., figure(end, "skidded"));
    assert_in(5.0.., figure(end, "swum"));
    assert!(figure(end, "painted") > 0.0 && end.report["painted"] == end.report["accounted"]);

    let picture = &end.picture;
    let is_lamplight = |colour: Vec3| colour.x > 0.15 && colour.y > 2.0 * colour.z;
    assert_in(
        ..0.08,
        picture.mean(Rect::new(0.8, 0.0, 1.0, 0.15)).max_element(),
    );
    assert_in(
        0.05..0.6,
        picture.share(Rect::new(0.45, 0.3, 0.7, 0.52), is_lamplight),
    );
    assert_in(
        0.03..0.6,
        picture.share(Rect::new(0.42, 0.62, 0.5, 1.0), is_lamplight),
    );
}

#[test]
fn the_trail_is_the_wet_crates_own_water_and_the_oil_is_sprayed() {
    let without = |bridge: &str| {
        let folder = tempfile::tempdir().unwrap();
        let settings = folder.path().join("dry.ron");
        std::fs::write(&settings, format!("(bridges: (off: [{bridge}]))")).unwrap();
        capture(
            example("harbour")
                .args(["--ticks", "2120", "--fps", "10", "--settings"])
                .arg(settings),
        )
    };
    let unsprayed = without("WiringWetmap");
    assert_in(6.8.., figure(&unsprayed, "wet_crate_ashore"));
    assert_in(CHUTE.., figure(&unsprayed, "dry_crate_slid"));
    assert_eq!(figure(&unsprayed, "skidded"), 0.0);
    assert_in(
        ..CHUTE - 0.5,
        figure(&without("WaterWetmap"), "dry_crate_slid"),
    );
}

#[test]
fn the_trail_darkens_the_chute_and_the_trap_stains_the_wall() {
    let trail = &TOUR.earlier[&1520];
    let [wet, dry] = [
        Rect::new(0.5, 0.49, 0.53, 0.55),
        Rect::new(0.522, 0.65, 0.534, 0.68),
    ];
    assert_in(0.3..0.75, trail.mean(wet).x / trail.mean(dry).x);

    let trap = &TOUR.earlier[&2320];
    let (wall, oil) = (
        Rect::new(0.5, 0.17, 0.75, 0.42),
        Rect::new(0.28, 0.75, 0.42, 0.84),
    );
    assert_in(
        0.04..0.3,
        trap.share(wall, |colour| colour.z > 4.0 * colour.x),
    );
    assert_in(
        0.02..0.2,
        trap.share(wall, |colour| colour.x > 4.0 * colour.y),
    );
    assert_in(0.8.., trap.share(oil, |colour| colour.max_element() < 0.05));
}

#[test]
fn the_opening_draws_the_same_bytes_twice_and_the_editor_changes_nothing_under_it() {
    let [first, second, options] =
        ["", "", "--scene options --fps 144"].map(|flags| tour(120, flags));
    assert!(first.picture == second.picture && first.report == second.report);
    let is_turquoise = |colour: Vec3| colour.y > 2.0 * colour.x && colour.z > 2.0 * colour.x;
    assert_in(
        0.8..,
        first
            .picture
            .share(Rect::new(0.0, 0.7, 0.4, 1.0), is_turquoise),
    );

    let is_panel = |colour: Vec3| colour.max_element() < 0.03;
    let foot = Rect::new(0.0, 0.5, 1.0, 1.0);
    assert_in(0.5.., options.picture.share(foot, is_panel));
    assert_in(..0.2, first.picture.share(foot, is_panel));
    assert_eq!(options.report, first.report);
}

#[test]
#[ignore = "needs the models in SLUICE_MODELS"]
fn a_model_replaces_the_ship_with_its_textures() {
    let models = std::env::var("SLUICE_MODELS").unwrap();
    let model = Path::new(&models).join("ship/dutch_ship_medium_1k.gltf");
    let [own, loaded] = [
        capture(&mut example("harbour")),
        capture(example("harbour").arg("--model").arg(model)),
    ]
    .map(|capture| capture.picture);
    assert_in(
        0.15..,
        loaded.changed(&own, Rect::new(0.0, 0.05, 0.36, 0.45)),
    );
    assert_eq!(loaded.changed(&own, Rect::new(0.75, 0.8, 1.0, 1.0)), 0.0);
    // Tarred planks: darker than the sea behind them, where with no maps they would be white.
    let hull = Rect::new(0.14, 0.37, 0.28, 0.4);
    assert_in(
        0.6..,
        loaded.share(hull, |colour| colour.max_element() < 0.08),
    );
}
