//! The settings file, as it is edited under a running game.

use bevy::prelude::*;
use bevy_sluice::{
    core::testing::*,
    prelude::*,
    water::LavaGlow,
    wetmap::{WetRain, WetmapPlugin},
};
use tempfile::TempDir;

const NAME: &str = "mes réglages.ron";

fn save(folder: &TempDir, text: &str) {
    std::fs::write(folder.path().join(NAME), text).unwrap();
}

fn start(text: &str) -> (App, TempDir) {
    let folder = TempDir::new().unwrap();
    save(&folder, text);
    let mut app = app_with_assets(folder.path(), SluicePlugins::default().with_settings(NAME));
    wait_for_files(&mut app);
    (app, folder)
}

fn errors(world: &World) -> &[FileError] {
    &world.resource::<FileErrors>().0
}

#[test]
fn an_edit_takes_effect_and_leaves_alone_what_it_did_not_touch() {
    let (mut app, folder) =
        start("(wetmap: (dry_ticks: 900), water: (quality: High, wind: (speed: 9)))");
    app.insert_resource(WaterQuality::Classic);
    app.world_mut().resource_mut::<WetSettings>().humidity = 0.9;
    save(&folder, "(water: (quality: High, wind: (speed: 2)))");
    wait_until(&mut app, |world| world.resource::<WaterWind>().speed == 2.0);
    assert_eq!(
        *app.world().resource::<WetSettings>(),
        WetSettings {
            humidity: 0.9,
            ..default()
        }
    );
    assert_eq!(
        *app.world().resource::<WaterQuality>(),
        WaterQuality::Classic
    );
}

#[test]
fn after_a_bad_edit_all_of_the_last_good_values_stay_until_it_is_put_right() {
    let (mut app, folder) = start("(wetmap: (dry_ticks: 900))");
    save(&folder, "(wetmap: (dry_ticks: 5),\n water: (qualty: High))");
    wait_until(&mut app, |world| !errors(world).is_empty());
    let error = &errors(app.world())[0];
    assert_eq!((error.file(), error.position()), (NAME, Some((2, 10))));
    assert_eq!(app.world().resource::<WetSettings>().dry_ticks, 900);

    save(&folder, "(wetmap: (dry_ticks: 5))");
    wait_until(&mut app, |world| {
        world.resource::<WetSettings>().dry_ticks == 5
    });
}

#[test]
fn each_wrong_value_is_named() {
    let cases = [
        (
            "(wetmap: (humidity: 1.5))",
            "`humidity` is 1.5, but must be from 0 to 1",
        ),
        ("(wetmap: (dry_ticks: 0))", "from 1 to 65535"),
        (
            "(materials: (priority: [Max, Min, Min, Average]))",
            "`Min` twice",
        ),
        (
            "(materials: (priority: [Max, Min, Average]))",
            "lacks `Multiply`",
        ),
        ("(water: (quality: high))", "did you mean `High`?"),
        ("(water: (wind: (speed: -1)))", "from 0 to 40"),
        (
            "(water: (swells: [(height: 3, period: 4)]))",
            "from 0 to 2.5",
        ),
        ("(water: (swells: [(period: 60)]))", "from 3 to 25"),
        ("(water: (swells: [(), (), (), (), ()]))", "the limit is 4"),
        ("(water: (swells: [(hight: 1)]))", "did you mean `height`?"),
        ("(water: (weather: (calm_seconds: -1)))", "from 0 to 3600"),
        ("(water: (beaufort: 13))", "from 0 to 12"),
        ("(water: (rain: -1))", "from 0 to 200"),
        (
            "(water: (lanes_on_enhanced: [Whitecap]))",
            "did you mean `Whitecaps`?",
        ),
        ("(water: (palette: []))", "one key"),
        ("(Water: ())", "did you mean `water`?"),
        ("(version: 2)", "newer"),
    ];
    for (text, cause) in cases {
        let (app, _folder) = start(text);
        assert!(
            matches!(errors(app.world()), [error] if error.to_string().contains(cause) && error.position().is_some()),
            "{text}: {:?}",
            errors(app.world())
        );
    }
}

#[test]
fn an_empty_file_means_the_defaults_and_a_missing_one_is_reported() {
    let (app, folder) = start("");
    assert_eq!(
        (errors(app.world()), *app.world().resource::<WetSettings>()),
        (&[][..], WetSettings::default())
    );

    let mut app = app_with_assets(
        folder.path(),
        SluicePlugins::default().with_settings("absent.ron"),
    );
    wait_for_files(&mut app);
    assert!(matches!(errors(app.world()), [error] if error.cause() == "there is no such file"));
}

#[test]
fn a_section_for_a_plugin_that_is_absent_is_skipped() {
    let (_, folder) = start("(water: (quality: High), wetmap: (dry_ticks: 7))");
    let mut app = app_with_assets(
        folder.path(),
        (WetmapPlugin, bevy_sluice::core::SettingsPlugin::new(NAME)),
    );
    wait_for_files(&mut app);
    assert_eq!(
        (
            errors(app.world()),
            app.world().resource::<WetSettings>().dry_ticks
        ),
        (&[][..], 7)
    );
}

#[test]
fn an_edit_of_one_field_leaves_the_others_of_its_group_as_code_set_them() {
    let (mut app, folder) =
        start("(water: (wind: (speed: 9), lava: (gain: 2), lanes_off: [Surf]))");
    app.world_mut().resource_mut::<WaterWind>().direction = 70.0;
    app.world_mut().resource_mut::<LavaGlow>().lights = 3;
    app.world_mut()
        .resource_mut::<WaterLanes>()
        .set(WaterLane::Glints, false);
    save(
        &folder,
        "(water: (wind: (speed: 2), lava: (gain: 4), lanes_off: [Wakes]))",
    );
    wait_until(&mut app, |world| world.resource::<WaterWind>().speed == 2.0);
    let world = app.world();
    assert_eq!(world.resource::<WaterWind>().direction, 70.0);
    assert_eq!(
        *world.resource::<LavaGlow>(),
        LavaGlow::default().with_lights(3).with_gain(4.0)
    );
    assert_eq!(
        *world.resource::<WaterLanes>(),
        WaterLanes::default()
            .without(WaterLane::Glints)
            .without(WaterLane::Wakes)
    );
}

#[test]
fn a_file_that_is_emptied_and_written_again_keeps_the_player_s_tier() {
    let (mut app, folder) = start("(wetmap: (dry_ticks: 900), water: (quality: High))");
    app.insert_resource(WaterQuality::Classic);
    save(&folder, "");
    wait_until(&mut app, |world| !errors(world).is_empty());
    assert!(errors(app.world())[0].cause().contains("empty"));
    assert_eq!(app.world().resource::<WetSettings>().dry_ticks, 900);
    save(&folder, "(wetmap: (dry_ticks: 5), water: (quality: High))");
    wait_until(&mut app, |world| {
        world.resource::<WetSettings>().dry_ticks == 5
    });
    assert_eq!(
        *app.world().resource::<WaterQuality>(),
        WaterQuality::Classic
    );
}

#[test]
fn an_edit_made_while_the_file_loads_is_seen() {
    let folder = TempDir::new().unwrap();
    save(&folder, "(wetmap: (dry_ticks: 900))");
    let mut app = app_with_assets(folder.path(), SluicePlugins::default().with_settings(NAME));
    // Long enough for the file to be read, with no frame to take it in.
    std::thread::sleep(std::time::Duration::from_millis(200));
    save(&folder, "(wetmap: (dry_ticks: 901))");
    wait_until(&mut app, |world| {
        world.resource::<WetSettings>().dry_ticks == 901
    });
}

#[test]
fn a_preset_fills_in_what_the_file_leaves_out_and_goes_with_its_line() {
    let (mut app, folder) = start(
        "(water: (beaufort: 9, weather: (calm_seconds: 5), rain: 12, lanes_on_enhanced: [Spray]))",
    );
    let world = app.world();
    assert!((20.8..24.4).contains(&world.resource::<WaterWind>().speed));
    assert_eq!(
        *world.resource::<WaterWeather>(),
        WaterWeather::NATURAL.with_calm_seconds(5.0)
    );
    assert_eq!(*world.resource::<WaterRain>(), WaterRain(12.0));
    let lanes = [WaterLane::Spray, WaterLane::Whitecaps];
    assert_eq!(
        lanes.map(|lane| world.resource::<WaterLanes>().is_on_enhanced(lane)),
        [true, false]
    );

    save(&folder, "(water: (weather: (shelter: true)))");
    wait_until(&mut app, |world| {
        *world.resource::<WaterWind>() == WaterWind::default()
    });
    assert_eq!(
        *app.world().resource::<WaterWeather>(),
        WaterWeather::default().with_shelter(true)
    );
    assert_eq!(*app.world().resource::<WaterLanes>(), WaterLanes::default());
}

#[test]
fn the_file_sets_the_rain_and_refuses_too_much() {
    let (mut app, folder) = start("(wetmap: (rain: 20, rain_slant: (0.3, 0)))");
    let rain = WetRain::new(20.0).with_slant(vec2(0.3, 0.0));
    assert_eq!(*app.world().resource::<WetRain>(), rain);
    save(&folder, "(wetmap: (rain: 500))");
    wait_until(&mut app, |world| !errors(world).is_empty());
    assert!(
        errors(app.world())[0].to_string().contains("rain")
            && *app.world().resource::<WetRain>() == rain
    );
}
