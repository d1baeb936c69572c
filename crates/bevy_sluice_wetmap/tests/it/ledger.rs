use bevy::prelude::*;
use bevy_sluice_core::testing::*;
use bevy_sluice_wetmap::*;
use proptest::{prelude::*, test_runner::RngSeed};

use crate::{STILL, dot, texels};

#[derive(Clone, Debug)]
enum Step {
    Paint(Paint),
    Gravity(Vec3),
    Settings(WetSettings),
    Clear,
    SaveAndLoad,
}

fn in_the_world(point: Vec3, radius: f32, shape: u32) -> Paint {
    let inward = Dir3::new(-point).unwrap_or(Dir3::X);
    match shape {
        0 => Paint::sphere(point, radius),
        1 => Paint::stroke(point, point.yzx(), radius),
        2 => Paint::ray(Ray3d::new(inward * -3.0, inward), radius),
        3 => Paint::spatter(inward * -3.0, inward * 9.0, radius),
        4 => Paint::below(point, inward),
        _ => Paint::rain(inward, 3.0, radius),
    }
}

fn step() -> impl Strategy<Value = Step> {
    let rate = || prop_oneof![Just(0.0), Just(1.0), 0.0..=1.0_f32];
    let place = || -0.2..1.2_f32;
    prop_oneof![
        8 => (place(), place(), 0.0..0.4_f32, prop_oneof![Just(255), any::<u8>()])
            .prop_map(|(u, v, radius, amount)| Step::Paint(Paint::uv(vec2(u, v), radius).with_amount(amount))),
        8 => (prop::array::uniform3(-1.0..1.0_f32), 0.0..0.8_f32, 0..6_u32, prop::sample::select(vec![Liquid::BLOOD, Liquid::WATER, Liquid::OIL, Liquid::PAINT]))
            .prop_map(|(point, radius, shape, liquid)| Step::Paint(in_the_world(point.into(), radius, shape).with_liquid(liquid))),
        1 => Just(Step::SaveAndLoad),
        3 => prop::array::uniform3(-1.0..1.0_f32).prop_map(|down| Step::Gravity(down.into())),
        3 => (rate(), rate(), rate(), 0..30_u32).prop_map(|(drip_rate, spread_rate, absorbency, dry_ticks)| {
            Step::Settings(WetSettings { drip_rate, spread_rate, absorbency, dry_ticks, ..default() })
        }),
        1 => Just(Step::Clear),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 100, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_ledger_balances_on_every_tick(size in (1..40_u32, 1..40_u32), is_round: bool, steps in prop::collection::vec((step(), 1..5_u32), 1..25)) {
        let mut app = app(WetmapPlugin);
        let entity = app.world_mut().spawn(WetCanvas::new(size.0, size.1)).id();
        if is_round {
            let ball = app.world_mut().add_asset(Sphere::new(1.0).mesh().uv(9, 7));
            app.world_mut().entity_mut(entity).insert((Mesh3d(ball), WetCanvas::new(40 + size.0, 40 + size.1), CatchesDrips));
        }
        wait_for_files(&mut app);
        for (step, ticks) in steps {
            let world = app.world_mut();
            match step {
                Step::Paint(paint) => world.get_mut::<WetCanvas>(entity).unwrap().paint(paint),
                Step::Gravity(down) => world.insert_resource(WetGravity(down)),
                Step::Settings(settings) => world.insert_resource(settings),
                Step::SaveAndLoad => {
                    let mut canvas = world.get_mut::<WetCanvas>(entity).unwrap();
                    *canvas = WetCanvas::from_bytes(&canvas.to_bytes()).unwrap();
                    wait_for_files(&mut app);
                }
                Step::Clear => world.get_mut::<WetCanvas>(entity).unwrap().clear(),
            }
            for _ in 0..ticks {
                run_ticks(&mut app, 1);
                let canvas = app.world().get::<WetCanvas>(entity).unwrap();
                let ledger = canvas.ledger();
                prop_assert_eq!(ledger.painted, ledger.accounted());
                prop_assert_eq!(ledger.wet, texels(canvas).map(|(_, texel)| u64::from(texel.wet)).sum::<u64>());
                prop_assert_eq!(ledger.dried, texels(canvas).map(|(_, texel)| u64::from(texel.dry)).sum::<u64>());
            }
        }
    }
}

#[test]
fn nothing_vanishes_uncounted_at_the_border_or_on_a_full_texel() {
    let mut canvas = WetCanvas::new(8, 8);
    canvas.paint(dot(&canvas, 0, 7, 255));
    canvas.paint(dot(&canvas, 0, 7, 100));
    canvas.tick(&WetSettings {
        drip_rate: 0.35,
        ..STILL
    });
    let ledger = canvas.ledger();
    assert_eq!(
        (ledger.painted, ledger.refused, ledger.dripped, ledger.wet),
        (355, 100, 166, 89)
    );
}
