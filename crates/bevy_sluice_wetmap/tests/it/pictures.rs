use bevy::prelude::*;
use bevy_sluice_core::testing::*;
use bevy_sluice_wetmap::*;

use crate::STILL;

fn stained(app: &mut App, settings: WetSettings) -> Entity {
    let mut canvas = WetCanvas::new(32, 32).with_settings(settings);
    canvas.paint(Paint::uv(Vec2::splat(0.375), 0.125).with_amount(120));
    app.world_mut().spawn(canvas).id()
}

/// The albedo's bytes and the roughness along the row through the stain, which covers texels 8 to 15.
fn pixel(app: &App, canvas: Entity, x: u32) -> ([u8; 4], u8) {
    let (handles, images) = (
        app.world().get::<WetImages>(canvas).unwrap(),
        app.world().resource::<Assets<Image>>(),
    );
    let bytes = |handle| {
        images
            .get(handle)
            .unwrap()
            .pixel_bytes(uvec3(x, 12, 0))
            .unwrap()
    };
    (
        bytes(&handles.albedo).try_into().unwrap(),
        bytes(&handles.metallic_roughness)[1],
    )
}

/// Runs a frame, and counts the canvases whose images it wrote.
fn uploads_in_frame(app: &mut App, ticks: u32) -> usize {
    let before = app.world_mut().increment_change_tick();
    run_frame(app, ticks);
    let (now, world) = (app.world_mut().change_tick(), app.world_mut());
    world
        .query::<Ref<WetImages>>()
        .iter(world)
        .filter(|images| images.last_changed().is_newer_than(before, now))
        .count()
}

#[test]
fn blood_darkens_and_dulls_over_whatever_span_it_has() {
    let mut app = app(WetmapPlugin);
    let [quick, slow] =
        [20, 2000].map(|dry_ticks| stained(&mut app, WetSettings { dry_ticks, ..STILL }));
    run_ticks(&mut app, 20);
    let ((dry, dry_roughness), (fresh, fresh_roughness)) =
        (pixel(&app, quick, 12), pixel(&app, slow, 12));
    assert!(fresh[0] > 3 * fresh[1] && fresh[3] > 230, "{fresh:?}");
    assert!(
        dry[0] < fresh[0] && dry_roughness > 2 * fresh_roughness,
        "{dry:?}"
    );
    assert_eq!(pixel(&app, slow, 25).0[3], 0);
}

#[test]
fn a_halo_grows_at_the_rim_only_in_humid_air() {
    let mut app = app(WetmapPlugin);
    let [arid, humid] = [0.4, 0.8].map(|humidity| {
        stained(
            &mut app,
            WetSettings {
                dry_ticks: 10,
                humidity,
                ..STILL
            },
        )
    });
    run_ticks(&mut app, 12);
    assert_eq!(pixel(&app, arid, 12), pixel(&app, humid, 12));
    // Texel 16 lies in the next tile, which holds no liquid at all.
    for rim in [7, 16] {
        assert_eq!(pixel(&app, arid, rim).0[3], 0);
        assert!(pixel(&app, humid, rim).0[3] > 50);
    }
}

#[test]
fn a_hundred_canvases_go_up_four_a_frame_and_then_cost_nothing() {
    let mut app = app(WetmapPlugin);
    let canvases: Vec<_> = (0..100)
        .map(|_| {
            stained(
                &mut app,
                WetSettings {
                    dry_ticks: 1,
                    ..STILL
                },
            )
        })
        .collect();
    let uploads: Vec<_> = (0..27).map(|_| uploads_in_frame(&mut app, 1)).collect();
    assert_eq!(uploads, [[4; 25].as_slice(), &[0, 0]].concat());
    assert!(
        canvases
            .iter()
            .all(|&canvas| pixel(&app, canvas, 12).0[3] > 0)
    );
}

#[test]
fn canvases_that_never_stop_changing_starve_no_other() {
    let mut app = app(WetmapPlugin);
    let canvases: Vec<_> = (0..12).map(|_| stained(&mut app, STILL)).collect();
    run_ticks(&mut app, 3);
    assert!(
        canvases
            .iter()
            .all(|&canvas| app.world().get::<WetImages>(canvas).is_some())
    );
}

#[test]
fn no_stale_picture_is_left_by_a_clear_a_new_canvas_or_new_settings() {
    let dried = WetSettings {
        dry_ticks: 1,
        ..STILL
    };
    let edits: [(fn(&mut WetCanvas), u32, bool); 3] = [
        (WetCanvas::clear, 12, false),
        (|canvas| *canvas = WetCanvas::new(48, 48), 12, false),
        (
            |canvas| {
                canvas.set_settings(Some(WetSettings {
                    humidity: 1.0,
                    ..STILL
                }))
            },
            16,
            true,
        ),
    ];
    for (edit, x, is_covered) in edits {
        let mut app = app(WetmapPlugin);
        let canvas = stained(&mut app, dried);
        run_ticks(&mut app, 2);
        assert_ne!(pixel(&app, canvas, x).0[3] > 0, is_covered);
        edit(&mut app.world_mut().get_mut(canvas).unwrap());
        run_ticks(&mut app, 1);
        let has_images = app.world().get::<WetImages>(canvas).is_some();
        assert_eq!(has_images && pixel(&app, canvas, x).0[3] > 0, is_covered);
    }
}

#[test]
fn images_go_when_their_canvases_do() {
    let mut app = app(WetmapPlugin);
    app.insert_resource(WetSettings {
        max_canvas_updates_per_tick: 1000,
        ..default()
    });
    let count = |app: &App| app.world().resource::<Assets<Image>>().len();
    let canvases: Vec<_> = (0..1000).map(|_| stained(&mut app, STILL)).collect();
    run_ticks(&mut app, 1);
    assert_eq!(count(&app), 2000);
    for pair in canvases.chunks(2) {
        app.world_mut().despawn(pair[0]);
        app.world_mut().entity_mut(pair[1]).remove::<WetCanvas>();
    }
    run_ticks(&mut app, 3);
    assert_eq!(count(&app), 0);
}

#[test]
fn every_mip_follows_the_paint() {
    let mut app = app(WetmapPlugin);
    let canvas = app
        .world_mut()
        .spawn(WetCanvas::new(96, 64).with_settings(STILL))
        .id();
    let mean_covers = |app: &App| {
        let image = app
            .world()
            .resource::<Assets<Image>>()
            .get(
                &app.world()
                    .get::<WetImages>(canvas)
                    .unwrap()
                    .metallic_roughness,
            )
            .unwrap();
        let mut rest = image.data.as_ref().unwrap().as_chunks::<4>().0;
        let mean = |level: u32| {
            let pixels = rest.split_off(..(96 >> level) * (64 >> level)).unwrap();
            pixels
                .iter()
                .map(|pixel| f32::from(pixel[0]) / 255.0)
                .sum::<f32>()
                / pixels.len() as f32
        };
        (0..image.texture_descriptor.mip_level_count)
            .map(mean)
            .collect::<Vec<_>>()
    };
    for (centre, discs) in [(vec2(0.25, 0.25), 1.0), (vec2(0.78, 0.7), 2.0)] {
        app.world_mut()
            .entity_mut(canvas)
            .get_mut::<WetCanvas>()
            .unwrap()
            .paint(Paint::uv(centre, 0.2));
        run_ticks(&mut app, 1);
        let (covers, expected) = (mean_covers(&app), discs * std::f32::consts::PI * 0.2 * 0.2);
        assert!(
            covers.len() == 6 && covers.iter().all(|cover| (cover - expected).abs() < 0.01),
            "{covers:?}"
        );
    }
}

#[test]
fn liquid_that_only_ages_is_shaded_to_within_a_step_of_its_age() {
    let mut app = app(WetmapPlugin);
    let watched = stained(&mut app, STILL);
    run_ticks(&mut app, 630);
    // A copy is shaded afresh.
    let copy = app.world_mut().entity_mut(watched).clone_and_spawn();
    run_frame(&mut app, 0);
    let [(kept, _), (fresh, _)] = [watched, copy].map(|canvas| pixel(&app, canvas, 12));
    assert!(kept[0].abs_diff(fresh[0]) <= 2, "{kept:?} {fresh:?}");
}

#[test]
fn water_darkens_a_canvas_by_its_own_absorbency() {
    let mut app = app(WetmapPlugin);
    let [glass, sand] = [0.0, 0.9].map(|absorbency| {
        let mut canvas = WetCanvas::new(32, 32);
        canvas.paint(Paint::uv(Vec2::splat(0.375), 0.125).with_liquid(Liquid::WATER));
        app.world_mut().spawn((canvas, Absorbency(absorbency))).id()
    });
    wait_for_files(&mut app);
    run_ticks(&mut app, 2);
    let hidden = |canvas| f32::from(pixel(&app, canvas, 12).0[3]) / 255.0;
    // Water's `darkening` is 0.62.
    assert!(hidden(glass) == 0.0 && (hidden(sand) - 0.62).abs() < 0.02);
}
