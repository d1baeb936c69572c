//! Runs the examples as a user does.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    process::{Command, Output},
    sync::Once,
};

use sluice_examples::Picture;

/// `cargo test NAME` builds no example, so they are built here.
pub fn example(name: &str) -> Command {
    static BUILD: Once = Once::new();
    let root = Path::new(&std::env::var("CARGO_MANIFEST_DIR").unwrap())
        .parent()
        .unwrap()
        .to_owned();
    let profile_folder: PathBuf = std::env::current_exe()
        .unwrap()
        .ancestors()
        .nth(2)
        .unwrap()
        .into();
    BUILD.call_once(|| {
        let mut cargo = Command::new(std::env::var("CARGO").unwrap());
        cargo
            .current_dir(&root)
            .args(["build", "--quiet", "--workspace", "--examples"]);
        if profile_folder.ends_with("release") {
            cargo.arg("--release");
        }
        // Cargo describes this package to its tests, and some build scripts run again when that changes.
        for (name, _) in std::env::vars().filter(|(name, _)| {
            name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_")
        }) {
            cargo.env_remove(name);
        }
        assert!(cargo.status().unwrap().success());
    });
    let mut command = Command::new(profile_folder.join("examples").join(name));
    command
        .current_dir(&root)
        .env("BEVY_ASSET_ROOT", root)
        .env_remove("SLUICE_WATER")
        .env_remove("RUST_LOG");
    command
}

pub fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

pub struct Capture {
    pub picture: Picture,
    /// The pictures of `--also-at`, by their ticks.
    pub earlier: HashMap<u32, Picture>,
    pub report: HashMap<String, String>,
    pub log: String,
}

pub fn figure(capture: &Capture, name: &str) -> f32 {
    capture.report[name].parse().unwrap()
}

pub fn capture(command: &mut Command) -> Capture {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out.png");
    let Output {
        status,
        stdout,
        stderr,
    } = command
        .args(["--size", "256x144", "--report", "--capture"])
        .arg(&path)
        .output()
        .unwrap();
    assert!(status.success(), "{}", text(&stderr));
    let report = text(&stdout)
        .lines()
        .map(|line| line.split_once('=').unwrap())
        .map(|(name, value)| (name.to_owned(), value.to_owned()))
        .collect();
    let earlier = folder.path().read_dir().unwrap().filter_map(|file| {
        let path = file.unwrap().path();
        let tick = path
            .file_stem()?
            .to_str()?
            .strip_prefix("out-")?
            .parse()
            .ok()?;
        Some((tick, Picture::open(&path).unwrap()))
    });
    Capture {
        picture: Picture::open(&path).unwrap(),
        earlier: earlier.collect(),
        report,
        log: text(&stderr),
    }
}

#[test]
fn the_readme_lists_the_minimal_example() {
    let (_, listing) = include_str!("../../minimal.rs")
        .split_once("use bevy::")
        .unwrap();
    assert!(include_str!("../../../README.md").contains(listing));
}

#[test]
fn the_headless_example_finds_all_four_plugins_at_work_with_no_assets_folder() {
    let nowhere = tempfile::tempdir().unwrap();
    for name in ["headless", "headless_avian"] {
        let output = example(name)
            .env("BEVY_ASSET_ROOT", nowhere.path())
            .output()
            .unwrap();
        assert!(
            output.status.success(),
            "{name}: {}{}",
            text(&output.stdout),
            text(&output.stderr)
        );
        assert_eq!(text(&output.stdout).matches(": true").count(), 4);
    }
}

#[test]
fn the_avian_example_paints_its_crates_and_carries_them_into_the_sea() {
    // In 7.5 s at 1 m/s, five crates reach the tripwire, and three go on for the 2.5 s from there to the water.
    let played = capture(example("avian").args(["--ticks", "450"]));
    assert!(
        !played.log.contains("bevy_sluice") && !played.log.contains("avian3d"),
        "{}",
        played.log
    );
    assert_eq!(
        (&*played.report["painted"], &*played.report["afloat"]),
        ("5", "3")
    );
    let is_paint =
        |colour: bevy::math::Vec3| colour.z > 0.3 && colour.z > 2.2 * colour.x.max(colour.y);
    assert!(
        played
            .picture
            .share(bevy::math::Rect::new(0.0, 0.0, 1.0, 1.0), is_paint)
            > 0.001
    );
}
