//! Pins what the examples show, through their own command lines.

use bevy::prelude::*;

use crate::{
    programs::*,
    stage::{WHOLE, assert_in},
};

fn is_turquoise(colour: Vec3) -> bool {
    colour.y > 1.5 * colour.x && colour.z > 1.2 * colour.x && colour.y > 0.1
}

fn is_white(colour: Vec3) -> bool {
    colour.min_element() > 0.6
}

fn is_green(colour: Vec3) -> bool {
    colour.y > 1.3 * colour.x && colour.y > 1.3 * colour.z
}

#[test]
fn each_water_scene_shows_what_it_is_for() {
    let is_bright_warm = |colour: Vec3| colour.x > 0.7 && colour.x > 1.3 * colour.z;
    let checks: [(&str, Rect, fn(Vec3) -> bool, std::ops::Range<f32>); 13] = [
        (
            "noon",
            Rect::new(0.3, 0.7, 1.0, 1.0),
            is_turquoise,
            0.6..1.01,
        ),
        (
            "sunset",
            Rect::new(0.53, 0.47, 0.63, 0.8),
            is_bright_warm,
            0.15..0.9,
        ),
        (
            "night",
            Rect::new(0.37, 0.47, 0.46, 0.9),
            |colour| colour.z > 0.3,
            0.15..0.9,
        ),
        (
            "storm",
            Rect::new(0.0, 0.5, 1.0, 1.0),
            |colour| colour.x > 0.15,
            0.01..0.2,
        ),
        ("beach", Rect::new(0.4, 0.4, 1.0, 0.9), is_white, 0.02..0.3),
        (
            "dock",
            Rect::new(0.52, 0.66, 0.62, 0.76),
            |colour| colour.x > colour.y,
            0.05..0.8,
        ),
        (
            "lake",
            Rect::new(0.2, 0.53, 0.45, 0.62),
            is_green,
            0.7..1.01,
        ),
        (
            "river",
            Rect::new(0.3, 0.42, 0.55, 0.54),
            |colour| colour.min_element() > 0.25,
            0.04..0.6,
        ),
        (
            "canal",
            Rect::new(0.65, 0.8, 0.78, 0.95),
            is_green,
            0.5..1.01,
        ),
        (
            "pool",
            Rect::new(0.3, 0.7, 0.7, 1.0),
            is_turquoise,
            0.8..1.01,
        ),
        (
            "two-levels",
            Rect::new(0.23, 0.45, 0.31, 0.5),
            |colour| colour.x > 1.5 * colour.z,
            0.4..1.01,
        ),
        (
            "swimmer",
            Rect::new(0.48, 0.58, 0.65, 0.7),
            |colour| colour.x > 0.35,
            0.08..0.6,
        ),
        (
            "lava",
            Rect::new(0.2, 0.45, 0.8, 0.7),
            is_bright_warm,
            0.05..0.5,
        ),
    ];
    let failed = checks
        .into_iter()
        .filter_map(|(scene, area, test, expected)| {
            let share = capture(example("water").args(["--scene", scene, "--tier", "high"]))
                .picture
                .share(area, test);
            (!expected.contains(&share)).then(|| format!("{scene}: {share} is not in {expected:?}"))
        });
    assert_eq!(failed.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn the_scenes_of_the_open_sea_show_what_they_are_for() {
    let shoot = |scene, ticks| {
        capture(example("water").args(["--scene", scene, "--tier", "high", "--ticks", ticks]))
    };

    // A wave stands far over the horizon, green against the sun and with foam on it.
    let gale = shoot("gale", "430").picture;
    let wall = Rect::new(0.0, 0.2, 0.25, 0.45);
    assert_in(0.1.., gale.share(wall, |colour| colour.y > 2.0 * colour.x));
    assert_in(0.1..0.8, gale.share(wall, |colour| colour.x > 0.15));

    // The swell hides the ship's hull, and then lifts it.
    let [lifted, hidden] = ["120", "360"].map(|ticks| {
        (shoot("swell", ticks).picture)
            .share(Rect::new(0.25, 0.38, 0.45, 0.41), |colour| colour.x < 0.06)
    });
    assert!(
        lifted > 0.3 && hidden < 0.5 * lifted,
        "{lifted} and {hidden}"
    );

    // By now the origin has shifted, and an island that has streamed in has its shallows.
    let voyage = shoot("archipelago", "3000");
    assert_eq!(voyage.report["origin"], "512");
    assert_in(
        0.5..,
        voyage
            .picture
            .share(Rect::new(0.62, 0.33, 0.85, 0.36), is_turquoise),
    );

    let toon = shoot("toon", "120").picture;
    let shallows = Rect::new(0.5, 0.85, 0.8, 1.0);
    assert_in(0.95.., toon.share(shallows, is_turquoise));
    assert_in(..0.01, toon.contrast(shallows));
    assert_in(
        0.5..,
        toon.share(Rect::new(0.6, 0.52, 0.75, 0.58), is_white),
    );
}

#[test]
fn the_scenes_on_and_in_the_water_show_what_they_are_for() {
    let shoot = |scene| {
        capture(example("water").args(["--scene", scene, "--tier", "high", "--ticks", "360"]))
    };
    let is_warm = |colour: Vec3| colour.x > colour.y;
    let is_foam = |colour: Vec3| colour.x > 0.4;
    let is_murk = |colour: Vec3| colour.z > 8.0 * colour.x && colour.z > colour.y;

    let floating = shoot("floating");
    assert_eq!(
        [&floating.report["afloat"], &floating.report["sunk"]],
        ["8", "1"]
    );
    assert_in(
        0.9..,
        floating
            .picture
            .share(Rect::new(0.27, 0.56, 0.31, 0.64), is_warm),
    );

    let under = shoot("underwater").picture;
    assert_in(0.95.., under.share(Rect::new(0.0, 0.5, 0.3, 0.65), is_murk));
    assert_in(
        0.3..,
        under.share(Rect::new(0.45, 0.0, 0.6, 0.08), |colour| colour.z > 0.6),
    );
    assert_in(0.03.., under.contrast(Rect::new(0.35, 0.85, 0.7, 1.0)));

    let line = shoot("waterline").picture;
    assert_in(
        0.95..,
        line.share(Rect::new(0.0, 0.1, 0.15, 0.35), |colour| colour.x > 0.15),
    );
    assert_in(
        0.95..,
        line.share(Rect::new(0.0, 0.46, 0.15, 1.0), |colour| colour.x < 0.05),
    );

    let boat = shoot("boat");
    assert_in(2.5..3.5, boat.report["speed"].parse().unwrap());
    assert_in(
        0.2..,
        boat.picture
            .share(Rect::new(0.51, 0.46, 0.58, 0.53), is_foam),
    );
    assert_in(
        0.9..,
        boat.picture
            .share(Rect::new(0.33, 0.62, 0.37, 0.66), is_warm),
    );

    let split = shoot("split-screen").picture;
    assert_in(
        0.9..,
        split.share(Rect::new(0.12, 0.565, 0.2, 0.6), is_warm),
    );
    assert_in(
        0.2..,
        split.share(Rect::new(0.68, 0.22, 0.78, 0.3), is_foam),
    );
    assert_in(
        0.95..,
        split.share(Rect::new(0.52, 0.78, 1.0, 0.88), is_murk),
    );
}

#[test]
fn the_environment_chooses_the_tier_forces_the_march_and_logs() {
    let pool = |variables: &[(&str, &str)], flags: &[&str]| {
        capture(
            example("water")
                .args(["--scene", "pool", "--ticks", "1"])
                .args(flags)
                .envs(variables.iter().copied()),
        )
    };
    let logs = [
        ("SLUICE_WATER_MIRROR_LOG", "1"),
        ("SLUICE_WATER_PROBE", "1"),
    ];

    let classic = pool(
        &[("SLUICE_WATER", "0")],
        &["--settings", "assets/sluice.ron"],
    );
    assert!(
        classic.picture
            == pool(
                &[],
                &["--tier", "classic", "--settings", "assets/sluice.ron"]
            )
            .picture
    );

    let mirrored = pool(&[logs[0], logs[1], ("SLUICE_WATER", "High")], &[]);
    assert!(
        mirrored.log.contains("level Some(0.0)")
            && mirrored
                .log
                .contains("Pool, indoors, level 0.0 m, 1.6 m deep"),
        "{}",
        mirrored.log
    );
    let marched = pool(
        &[logs[0], ("SLUICE_WATER_REFLECT", "0")],
        &["--tier", "high"],
    );
    assert!(!marched.log.contains("mirror of camera"));
    assert_in(0.01..0.5, marched.picture.changed(&mirrored.picture, WHOLE));
    assert_eq!(marched.report["digest"], mirrored.report["digest"]);
}

#[test]
fn a_bad_flag_or_file_exits_with_the_cause_and_no_picture() {
    let folder = tempfile::tempdir().unwrap();
    let file = |name: &str, text: &str| {
        std::fs::write(folder.path().join(name), text).unwrap();
        folder.path().join(name).display().to_string()
    };
    let cases = [
        ("--scene", "pond".to_owned(), "the scenes are noon, "),
        ("--tier", "ultra".to_owned(), "unknown tier `ultra`"),
        ("--size", "0x9".to_owned(), "1280x720"),
        ("--model", "absent.glb".to_owned(), "no such file"),
        ("--model", file("broken.glb", "not a model"), "broken.glb"),
        (
            "--settings",
            file("typo.ron", "(water: (qualty: High))"),
            "did you mean `quality`?",
        ),
    ];
    for (flag, value, cause) in cases {
        let picture = folder.path().join("out.png");
        let output = example("water")
            .args([flag, &value, "--capture"])
            .arg(&picture)
            .output()
            .unwrap();
        let log = text(&output.stderr);
        assert!(
            matches!(output.status.code(), Some(1 | 2)) && log.contains(cause) && !picture.exists(),
            "{flag}: {log}"
        );
    }
}
