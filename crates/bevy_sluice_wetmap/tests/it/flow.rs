use bevy::prelude::*;
use bevy_sluice_core::testing::*;
use bevy_sluice_wetmap::*;

use crate::{STILL, dot, texels};

fn ticked(settings: WetSettings, dots: &[(u32, u32, u8)], ticks: u32) -> WetCanvas {
    let mut canvas = WetCanvas::new(40, 40);
    for &(x, y, amount) in dots {
        canvas.paint(dot(&canvas, x, y, amount));
    }
    (0..ticks).for_each(|_| canvas.tick(&settings));
    canvas
}

fn column(canvas: &WetCanvas, x: u32, rows: std::ops::Range<u32>) -> Vec<u8> {
    rows.map(|y| canvas.texel(x, y).wet).collect()
}

#[test]
fn the_excess_over_89_runs_one_texel_a_tick_and_leaves_a_trail() {
    let settings = WetSettings {
        drip_rate: 0.35,
        ..STILL
    };
    assert_eq!(
        column(&ticked(settings, &[(5, 15, 255)], 1), 5, 15..19),
        [89, 166, 0, 0]
    );
    assert_eq!(
        column(&ticked(settings, &[(5, 15, 255)], 9), 5, 15..19),
        [89, 89, 77, 0]
    );
}

#[test]
fn what_the_neighbour_has_no_room_for_stays() {
    let canvas = ticked(
        WetSettings {
            drip_rate: 0.35,
            ..STILL
        },
        &[(5, 5, 255), (5, 6, 250)],
        1,
    );
    assert_eq!(column(&canvas, 5, 5..8), [250, 94, 161]);
}

#[test]
fn each_edge_carries_a_quarter_of_the_rate_rounded_toward_zero() {
    let canvas = ticked(
        WetSettings {
            spread_rate: 0.08,
            ..STILL
        },
        &[(16, 16, 240)],
        1,
    );
    assert_eq!(column(&canvas, 16, 14..19), [0, 4, 224, 4, 0]);
    assert_eq!([15, 17].map(|x| canvas.texel(x, 16).wet), [4, 4]);
}

#[test]
fn the_surface_takes_19_by_half_time_and_38_by_the_end() {
    let settings = WetSettings {
        absorbency: 0.15,
        ..STILL
    };
    let after = |ticks| ticked(settings, &[(1, 1, 200), (9, 9, 20)], ticks);
    assert_eq!(
        (after(900).texel(1, 1).wet, after(900).texel(9, 9).wet),
        (181, 1)
    );
    assert_eq!(after(1799).texel(1, 1).dry, 0);
    let dried = after(1800);
    assert_eq!((dried.texel(1, 1).wet, dried.texel(1, 1).dry), (0, 162));
    assert_eq!(
        dried.texel(9, 9),
        Texel::default(),
        "a faint speck disappears"
    );
}

#[test]
fn age_travels_with_the_liquid() {
    let mut canvas = ticked(STILL, &[(5, 5, 200)], 500);
    canvas.tick(&WetSettings {
        drip_rate: 0.35,
        ..STILL
    });
    assert_eq!((canvas.texel(5, 6).wet, canvas.texel(5, 6).age), (111, 501));
}

#[test]
fn a_drop_on_a_dry_stain_leaves_the_stain_dry_and_still() {
    let mut canvas = ticked(
        WetSettings {
            dry_ticks: 2,
            ..STILL
        },
        &[(5, 5, 255)],
        2,
    );
    canvas.paint(dot(&canvas, 5, 5, 255));
    (0..20).for_each(|_| canvas.tick(&WetSettings::default()));
    let dry: Vec<_> = texels(&canvas)
        .filter(|(_, texel)| texel.dry > 0)
        .map(|(place, texel)| (place, texel.dry))
        .collect();
    assert_eq!(dry, [(uvec2(5, 5), 255)]);
    assert_eq!((canvas.ledger().refused, canvas.ledger().wet), (0, 255));
}

#[test]
fn a_canvas_may_have_its_own_settings_and_its_own_tick() {
    let mut app = app(WetmapPlugin);
    let canvases = [
        WetCanvas::default(),
        WetCanvas::default().with_settings(STILL),
        WetCanvas::default().with_manual_tick(),
    ]
    .map(|mut canvas| {
        canvas.paint(dot(&canvas, 5, 5, 255));
        app.world_mut().spawn(canvas).id()
    });
    run_ticks(&mut app, 3);
    let [plain, own, manual] =
        canvases.map(|entity| app.world().get::<WetCanvas>(entity).unwrap().texel(5, 5));
    assert!(plain.wet <= 89 && plain.age == 3);
    assert_eq!((own.wet, own.age), (255, 3));
    assert_eq!(manual, Texel::default());
}

#[test]
fn bad_values_from_code_get_one_warning_each() {
    let mut app = app(WetmapPlugin);
    app.insert_resource(WetSettings {
        drip_rate: f32::NAN,
        dry_ticks: 0,
        humidity: 7.0,
        ..default()
    });
    let entity = app
        .world_mut()
        .spawn((Name::new("wall"), WetCanvas::default()))
        .id();
    let logged = warnings(|| {
        for _ in 0..3 {
            app.world_mut()
                .get_mut::<WetCanvas>(entity)
                .unwrap()
                .paint(Paint::uv(Vec2::NAN, 0.1));
            run_ticks(&mut app, 1);
        }
    });
    assert!(
        matches!(&logged[..], [a, b] if a.contains("WetSettings") && b.contains("wall")),
        "{logged:?}"
    );
    assert_eq!(
        *app.world().resource::<WetSettings>(),
        WetSettings {
            dry_ticks: 1,
            humidity: 1.0,
            ..default()
        }
    );
}
