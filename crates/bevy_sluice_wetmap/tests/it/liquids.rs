use std::path::Path;

use bevy::prelude::*;
use bevy_sluice_core::{
    file::{Document, RonAsset},
    testing::*,
};
use bevy_sluice_wetmap::*;

use crate::{STILL, dot, stage::*};

const SLIME: Liquid = Liquid::named("slime");

fn pixels_at_the_middle(stage: &mut Stage) -> [[u8; 4]; 2] {
    let handles = stage.edit().get::<WetImages>().unwrap().clone();
    [handles.albedo, handles.metallic_roughness].map(|handle| {
        let image = stage
            .world()
            .resource::<Assets<Image>>()
            .get(&handle)
            .unwrap();
        image
            .pixel_bytes((image.size() / 2).extend(0))
            .unwrap()
            .try_into()
            .unwrap()
    })
}

#[test]
fn water_darkens_what_is_porous_is_glossy_and_leaves_no_trace() {
    let [glass, plaster] = [0.0, 0.15].map(|absorbency| {
        let mut stage = Stage::new(
            wall(),
            WetCanvas::default().with_settings(WetSettings {
                absorbency,
                dry_ticks: 100,
                ..STILL
            }),
        );
        stage.paint(
            Paint::sphere(Vec3::ZERO, 0.2)
                .with_liquid(Liquid::WATER)
                .with_amount(150),
        );
        let [albedo, finish] = pixels_at_the_middle(&mut stage);
        assert!(
            albedo[..3] == [0; 3] && finish[1] < 30,
            "{albedo:?} {finish:?}"
        );
        stage.run(100);
        let ledger = stage.canvas().ledger();
        assert_eq!(
            (ledger.evaporated + ledger.soaked, ledger.wet, ledger.dried),
            (ledger.painted, 0, 0)
        );
        assert_eq!(
            (stage.at(Vec3::ZERO), pixels_at_the_middle(&mut stage)[0]),
            (Texel::default(), [0; 4])
        );
        albedo[3]
    });
    assert!(glass == 0 && plaster > 100, "{glass} {plaster}");
}

#[test]
fn water_washes_a_dry_stain_out_and_oil_does_not() {
    let left = [Liquid::WATER, Liquid::OIL].map(|liquid| {
        let mut canvas = WetCanvas::new(8, 8);
        canvas.paint(dot(&canvas, 3, 3, 100));
        canvas.tick(&WetSettings {
            dry_ticks: 1,
            ..STILL
        });
        canvas.paint(dot(&canvas, 3, 3, 100).with_liquid(liquid));
        (0..128).for_each(|_| canvas.tick(&STILL));
        assert_eq!(
            (
                canvas.ledger().washed + canvas.ledger().dried,
                canvas.texel(3, 3).dry_liquid
            ),
            (100, Some(Liquid::BLOOD))
        );
        canvas.texel(3, 3).dry
    });
    // 0.005 for each of 100 units and 128 ticks.
    assert!(left[0].abs_diff(36) <= 1 && left[1] == 100, "{left:?}");
}

#[test]
fn each_liquid_runs_and_dries_at_its_own_pace() {
    let mut canvas = WetCanvas::new(8, 64);
    canvas.paint(dot(&canvas, 1, 0, 255));
    canvas.paint(dot(&canvas, 5, 0, 255).with_liquid(Liquid::OIL));
    let settings = WetSettings {
        drip_rate: 0.0,
        dry_ticks: 32,
        ..STILL
    };
    (0..32).for_each(|_| canvas.tick(&settings));
    assert_eq!(
        (canvas.texel(1, 32).dry, canvas.texel(5, 16).wet),
        (255 - 32, 255 - 16)
    );
}

#[test]
fn where_two_amounts_meet_the_age_is_their_mean_and_the_larger_names_the_liquid() {
    // By paint, and by a run from the texel above, which keeps 89.
    for (held, arriving, age, liquid) in [
        (80, 40, 667, Liquid::BLOOD),
        (40, 80, 333, Liquid::PAINT),
        (50, 50, 500, Liquid::BLOOD),
    ] {
        for is_run in [false, true] {
            let mut canvas = WetCanvas::new(8, 8);
            canvas.paint(dot(&canvas, 3, 3, held));
            (0..1024).for_each(|_| canvas.tick(&STILL));
            let paint = if is_run {
                dot(&canvas, 3, 2, 89 + arriving)
            } else {
                dot(&canvas, 3, 3, arriving)
            };
            canvas.paint(paint.with_liquid(Liquid::PAINT));
            canvas.tick(&WetSettings {
                drip_rate: 0.35,
                ..STILL
            });
            let texel = canvas.texel(3, 3);
            assert_eq!(texel.liquid, Some(liquid));
            assert!(
                texel.age.abs_diff((age * 1024 / 1000) as u16 + 1) <= 1,
                "{texel:?}"
            );
        }
    }
}

fn following(folder: &Path, file: &'static str) -> Stage {
    let mut stage = Stage::within(
        app_with_assets(folder, WetmapPlugin),
        wall(),
        WetCanvas::default().with_settings(STILL),
    );
    let source = LiquidSource(stage.world().resource::<AssetServer>().load(file));
    stage.world_mut().spawn(source);
    stage
}

#[test]
fn a_file_adds_a_liquid_follows_its_edits_and_outlasts_a_bad_one() {
    let folder = tempfile::tempdir().unwrap();
    let write = |text: &str| std::fs::write(folder.path().join("game.liquids.ron"), text).unwrap();
    write(r#"(liquids: {"slime": (colour: (0, 1, 0))})"#);
    let mut stage = following(folder.path(), "game.liquids.ron");
    // It waits for the file.
    stage.paint(Paint::sphere(Vec3::ZERO, 0.2).with_liquid(SLIME));
    wait_for_files(&mut stage);
    stage.run(1);
    assert_eq!(
        (
            stage.at(Vec3::ZERO).liquid,
            pixels_at_the_middle(&mut stage)[0]
        ),
        (Some(SLIME), [0, 255, 0, 255])
    );

    let reload = |stage: &mut Stage| {
        stage
            .world()
            .resource::<AssetServer>()
            .reload("game.liquids.ron")
    };
    write(r#"(liquids: {"slime": (colour: (0, 0, 1))})"#);
    reload(&mut stage);
    let (entity, before) = (
        stage.entity,
        stage.edit().get::<WetImages>().unwrap().albedo.id(),
    );
    wait_until(&mut stage, |world| {
        world.get::<WetImages>(entity).unwrap().albedo.id() != before
    });
    write(r#"(liquids: {"slime": (colour: (0, 2, 0))})"#);
    reload(&mut stage);
    wait_until(&mut stage, |world| {
        !world.resource::<FileErrors>().0.is_empty()
    });
    stage.run(60);
    assert_eq!(pixels_at_the_middle(&mut stage)[0], [0, 0, 255, 255]);
}

#[test]
fn the_first_version_of_the_format_opens_whole() {
    let fixtures = Path::new(&std::env::var("CARGO_MANIFEST_DIR").unwrap()).join("tests/fixtures");
    let mut stage = following(&fixtures, "v1.liquids.ron");
    wait_for_files(&mut stage);
    stage.paint(
        Paint::sphere(Vec3::ZERO, 0.2)
            .with_liquid(SLIME)
            .with_amount(100),
    );
    // Its drying of 0.01 makes a span of 18 ticks.
    stage.run(16);
    assert_eq!(stage.at(Vec3::ZERO).wet, 100);
    stage.run(1);
    // An amount of 100 covers 0.964 of a texel, which in sRGB is 0.984.
    assert_eq!(
        (
            stage.at(Vec3::ZERO).dry,
            pixels_at_the_middle(&mut stage)[0]
        ),
        (100, [251, 0, 0, 246])
    );
}

#[test]
fn a_wrong_file_names_the_line_and_the_cause() {
    let many: String = (0..201)
        .map(|number| format!("\"{number}\": (),"))
        .collect();
    let cases = [
        (r#""a": (color: (0, 0, 0))"#, "did you mean `colour`?"),
        (r#""a": (like: "blod")"#, "did you mean `blood`?"),
        (r#""a": (speed: 1.5)"#, "from 0 to 1"),
        (r#""a": (), "a": ()"#, "a"),
        (r#""": ()"#, "1 to 31 bytes"),
        (&many, "the limit is 200"),
    ];
    for (entries, cause) in cases {
        let read = Document::new(
            "bad.liquids.ron",
            format!("(\nliquids: {{{entries}}})").as_bytes(),
        )
        .and_then(LiquidLibrary::read);
        let error = read.unwrap_err().to_string();
        assert!(
            error.contains("bad.liquids.ron:2:") && error.contains(cause),
            "{error}"
        );
    }
}
