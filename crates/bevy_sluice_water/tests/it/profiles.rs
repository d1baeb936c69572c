use bevy::prelude::*;
use bevy_sluice_core::{
    file::{Document, FileError, RonAsset},
    testing::*,
};
use bevy_sluice_water::{WaterKind::*, *};

use crate::*;

fn read(text: &str) -> Result<WaterProfile, FileError> {
    WaterProfile::read(Document::new("own.water.ron", text.as_bytes())?)
}

#[test]
fn the_six_kinds_are_valid_and_start_from_the_stated_figures() {
    for kind in [Ocean, Lake, River, Canal, Pool, Lava] {
        assert_eq!(read(&format!("(like: {kind:?})")), Ok(kind.profile()));
    }
    assert_eq!(
        [Ocean, Lake, Canal, Pool].map(|kind| kind.profile().wave_energy),
        [1.0, 0.18, 0.26, 0.08]
    );
    assert_eq!(
        [Ocean, Lake].map(|kind| kind.profile().extinction),
        [vec3(0.60, 0.21, 0.16), vec3(0.82, 0.46, 0.63)]
    );
}

#[test]
fn a_profile_out_of_range_is_an_error_in_a_file_and_a_warning_from_code() {
    let error = read("(\n  wave_energy: 3,\n)").unwrap_err();
    assert_eq!(
        (error.position(), error.cause()),
        (Some((2, 16)), "`wave_energy` is 3, but must be from 0 to 2")
    );

    let mut app = app(WaterPlugin);
    let mut profile = Lake.profile();
    profile.extinction.y = f32::NAN;
    let body = WaterBody::sea().with_profile(app.world_mut().add_asset(profile));
    app.world_mut().spawn(body);
    let logged = warnings(|| run_ticks(&mut app, 3));
    assert!(
        matches!(&logged[..], [line] if line.contains("`extinction` is NaN")),
        "{logged:?}"
    );
}

#[test]
fn a_body_follows_its_profile_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("own.water.ron");
    std::fs::write(&path, "(like: Lake, depth: 7, wave_energy: 0)").unwrap();
    let mut app = app_with_assets(folder.path(), WaterPlugin);
    let profile = app.world().resource::<AssetServer>().load("own.water.ron");
    app.world_mut()
        .spawn(WaterBody::sea().with_profile(profile.clone()));
    wait_for_files(&mut app);
    assert_eq!(sample(&mut app, 0.0, 0.0).unwrap().depth, 7.0);

    std::fs::write(&path, "(like: Lake, depth: 9.5, wave_energy: 0)").unwrap();
    wait_until(&mut app, |world| {
        world
            .resource::<Assets<WaterProfile>>()
            .get(&profile)
            .unwrap()
            .depth
            != 7.0
    });
    run_ticks(&mut app, 1);
    assert_eq!(sample(&mut app, 0.0, 0.0).unwrap().depth, 9.5);
}

#[test]
fn the_palette_blends_between_keys_and_across_midnight() {
    let key = |hour, grey| PaletteKey::new(hour, Vec3::ONE, Vec3::splat(grey), Vec3::ONE);
    let palette = WaterPalette::new(vec![key(4.0, 0.0), key(20.0, 1.0)]).unwrap();
    assert_eq!(
        [4.0, 8.0, 22.0, 2.0, 26.0, -2.0].map(|hour| palette.at(hour).zenith.x),
        [0.0, 0.25, 0.75, 0.25, 0.25, 0.75]
    );
    assert!(WaterPalette::new(vec![key(4.0, 0.0), key(4.0, 1.0)]).is_err());
    assert!(WaterPalette::new(Vec::new()).is_err());
}
