//! The harbour's tour.

#[path = "../../harbour/main.rs"]
#[expect(dead_code, reason = "the harbour has a `main` of its own")]
pub mod game;

use std::{path::Path, sync::LazyLock, time::Duration};

use bevy::{ecs::entity::EntityHashMap, math::Affine3A, prelude::*, time::TimeUpdateStrategy};
use bevy_sluice::prelude::SluiceTick;
use clap::Parser;
use sluice_examples::Flags;

use crate::{
    combinations::is_exhaustive,
    programs::*,
    stage::{WHOLE, assert_in},
};

/// Metres from under the derrick to the chute's foot.
const CHUTE: f32 = 2.7;

/// A component of the entity that has this name.
pub fn find<C: Component + Copy>(world: &mut World, wanted: &str) -> C {
    let mut all = world.query::<(&Name, &C)>();
    let found = all.iter(world).find(|(name, _)| name.as_str() == wanted);
    *found.unwrap().1
}

fn tour(ticks: u32, flags: &str) -> Capture {
    let mut command = example("harbour");
    capture(
        command
            .args(["--ticks", &ticks.to_string()])
            .args(flags.split_whitespace()),
    )
}

/// The ticks on which the dry crate has slid, the launch lies loaded in the lock, it is at sea, it is at the beacon, and all is over.
const SLID: u32 = 2860;
const LOADED: u32 = 3300;
const AT_SEA: u32 = 5600;
const AT_THE_BEACON: u32 = 8100;
const END: u32 = 14_250;

/// The whole tour, which several tests look at. It has twelve ticks to a frame, which is quick.
static TOUR: LazyLock<Capture> = LazyLock::new(|| {
    tour(
        END,
        &format!("--fps 5 --threads 1 --tier classic --also-at {SLID},{AT_THE_BEACON}"),
    )
});

#[test]
fn the_tour_works_the_lock_paints_the_beacon_in_a_rising_wind_and_comes_home_in_the_rain() {
    let end = &*TOUR;
    assert!(
        !end.log.contains("bevy_sluice_core::warning"),
        "{}",
        end.log
    );
    let reached = end.report["stages"]
        .split(' ')
        .map(|stage| stage.split_once('@').unwrap());
    let (stages, ticks): (Vec<u32>, Vec<f32>) = reached
        .map(|(stage, tick)| (stage.parse::<u32>().unwrap(), tick.parse::<f32>().unwrap()))
        .unzip();
    assert_eq!(stages, Vec::from_iter(1..=13));
    // The script wastes no time, so a player takes about five minutes.
    assert_in(3.5..5.0, ticks[12] / 3600.0);

    // The levels and the weather are those of the circuit files, and the player is back on the quay.
    assert_eq!(
        ["hour", "lamps_lit", "wind", "rain"].map(|name| figure(end, name)),
        [19.0, 4.0, 12.0, 30.0]
    );
    assert_in(2.2..2.4, figure(end, "lock_level"));
    assert_in(2.2..2.4, figure(end, "launch_height"));
    assert_in(..0.2, figure(end, "launch_from_berth"));
    assert_eq!(end.report["water_in"], end.report["water_accounted"]);
    assert_in(3.45..3.6, figure(end, "player_height"));
    assert_in(2.5.., figure(end, "beacon_painted"));
    assert_in(2.0.., figure(end, "skidded"));
    assert!(figure(end, "painted") > 0.0 && end.report["painted"] == end.report["accounted"]);
}

#[test]
fn the_tour_is_the_same_at_any_frame_rate_on_any_threads_and_tier() {
    let paces = [
        "--fps 5 --threads 1 --tier classic",
        "--fps 24 --threads 2 --tier high --stalls",
        "--fps 144 --threads 2 --tier enhanced --stalls",
    ];
    if is_exhaustive() {
        for flags in &paces[1..] {
            assert_eq!(tour(END, flags).report, TOUR.report, "{flags}");
        }
    } else {
        assert_eq!(tour(LOADED, paces[0]).report, tour(LOADED, paces[1]).report);
    }
}

#[test]
fn the_paint_slides_down_only_on_the_wet_crates_own_water() {
    let slid_without = |bridge: &str, ticks: u32| {
        let folder = tempfile::tempdir().unwrap();
        let settings = folder.path().join("dry.ron");
        let text = format!(
            "(bridges: (off: [{bridge}]), water: (quality: Classic, wind: (speed: 4, direction: 75)))"
        );
        std::fs::write(&settings, text).unwrap();
        let flags = [
            "--ticks",
            &ticks.to_string(),
            "--fps",
            "5",
            "--threads",
            "1",
            "--settings",
        ];
        let end = capture(example("harbour").args(flags).arg(settings));
        assert!(
            end.report["stages"].contains("4@"),
            "the derrick lets the paint go"
        );
        figure(&end, "dry_crate_slid")
    };
    assert_in(CHUTE.., slid_without("", SLID));
    // Here the first crate sticks too, so the derrick waits for its full twenty seconds.
    assert_in(..CHUTE - 0.5, slid_without("WaterWetmap", 3440));
}

#[test]
fn the_trail_darkens_the_chute_the_paint_covers_the_beacon_and_the_salute_stains_the_wall() {
    let trail = &TOUR.earlier[&SLID];
    let [wet, dry] = [
        Rect::new(0.51, 0.545, 0.535, 0.575),
        Rect::new(0.473, 0.548, 0.492, 0.565),
    ];
    assert_in(0.3..0.75, trail.mean(wet).x / trail.mean(dry).x);

    let at_sea = &TOUR.earlier[&AT_THE_BEACON];
    let is_blue = |colour: Vec3| colour.z > 1.5 * colour.x;
    assert_in(
        0.03..0.3,
        at_sea.share(Rect::new(0.505, 0.25, 0.6, 0.48), is_blue),
    );
    // The fair sky has clouded over.
    assert_in(..0.05, at_sea.share(Rect::new(0.0, 0.0, 0.4, 0.2), is_blue));

    let (end, wall) = (&TOUR.picture, Rect::new(0.52, 0.17, 0.75, 0.4));
    assert_in(0.04..0.3, end.share(wall, is_blue));
    assert_in(
        0.02..0.2,
        end.share(wall, |colour| colour.x > 8.0 * colour.y),
    );
    // It is lit by lamps alone.
    let light = end.mean(WHOLE);
    assert!(light.x < 0.2 && light.x > 2.0 * light.z, "{light}");
}

#[test]
fn whatever_moves_is_drawn_moving_between_ticks_too() {
    const FRAMES: usize = 12;
    let flags = Flags::parse_from(["harbour"]);
    let mut studio = game::EXAMPLE.in_studio(&flags, default()).unwrap();
    studio.load().unwrap();
    // The player walks, the gates swing, the belts run, the paint is carried, and the launch is at sea.
    for tick in [170, 330, 2400, 3060, AT_SEA] {
        let now = studio.world().resource::<SluiceTick>().0 as u32;
        studio.run_ticks(tick - now).unwrap();
        studio.insert_resource(TimeUpdateStrategy::ManualDuration(
            Duration::from_secs(1) / 240,
        ));
        let mut paths = EntityHashMap::<Vec<Affine3A>>::new();
        for _ in 0..=FRAMES {
            studio.update();
            let world = studio.world_mut();
            let mut meshes = world.query_filtered::<(Entity, &GlobalTransform), With<Mesh3d>>();
            for (mesh, pose) in meshes.iter(world) {
                paths.entry(mesh).or_default().push(pose.affine());
            }
        }
        paths.retain(|_, path| !path[0].abs_diff_eq(path[path.len() - 1], 1e-3));
        assert!(
            paths.len() >= 8,
            "{} meshes move on tick {tick}",
            paths.len()
        );
        for (&mesh, path) in &paths {
            // A thing that moves only on ticks stands still in three frames of four.
            let still = path.windows(2).filter(|pair| pair[0] == pair[1]).count();
            let parent = studio.world().get::<ChildOf>(mesh);
            let name = parent.and_then(|parent| studio.world().get::<Name>(parent.parent()));
            assert!(
                still <= FRAMES / 2,
                "{name:?} stands still in {still} frames after tick {tick}"
            );
        }
    }
    let launch: GlobalTransform = find(studio.world_mut(), "launch");
    // The quay ends at an X of 0.
    assert_in(..-5.0, launch.translation().x);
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
            .share(Rect::new(0.0, 0.7, 0.25, 1.0), is_turquoise),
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
