use bevy::{camera::visibility::RenderLayers, post_process::bloom::Bloom, prelude::*};
use bevy_sluice::{
    prelude::*,
    water::{LavaBloom, LavaGlow},
};

use crate::stage::*;

fn lava_lake() -> Stage {
    let mut stage = Stage::new(vec3(0.0, 9.0, 16.0), Vec3::ZERO);
    stage.spawn(WaterBody::new(
        WaterKind::Lava,
        WaterShape::Rectangle(Vec2::splat(14.0)),
    ));
    stage
}

fn lumens(stage: &mut Stage) -> Vec<f32> {
    let world = stage.world_mut();
    world
        .query::<&PointLight>()
        .iter(world)
        .map(|light| light.intensity)
        .collect()
}

#[test]
fn lava_is_a_dark_crust_with_glowing_cracks_that_lights_its_bank() {
    let mut stage = lava_lake();
    stage.lit(
        vec3(-9.0, -1.0, -9.0),
        vec3(9.0, 3.0, -7.0),
        Vec3::splat(0.5),
    );
    let [on, off] = stage.on_and_off(WaterLane::Lava);
    let (lake, bank) = (
        stage.between(vec3(-5.0, 0.0, -5.0), vec3(5.0, 0.0, 6.0)),
        stage.between(vec3(-5.0, 0.5, -7.0), vec3(5.0, 2.5, -7.0)),
    );
    assert_in(0.3..0.9, on.share(lake, |colour| colour.x < 0.1));
    assert_in(0.05..0.5, on.share(lake, |colour| colour.x > 0.6));
    assert_in(0.8.., on.changed(&off, lake));
    assert!(
        on.mean(bank).x > 0.05 && on.mean(bank).x > 3.0 * on.mean(bank).y,
        "{}",
        on.mean(bank)
    );
    assert_eq!(off.mean(bank), Vec3::ZERO);
    assert_eq!(on.changed(&off, Rect::new(0.0, 0.0, 1.0, 0.1)), 0.0);
}

#[test]
fn its_lights_keep_to_the_budget_follow_the_gain_and_pulse_gently() {
    let mut stage = lava_lake();
    stage.insert_resource(LavaGlow::default().with_lights(5));
    stage.settle().unwrap();
    let plain = lumens(&mut stage);
    assert_in(1.0..=5.0, plain.len() as f32);

    stage.insert_resource(LavaGlow::default().with_lights(5).with_gain(2.0));
    stage.settle().unwrap();
    assert_in(
        1.99..2.01,
        lumens(&mut stage).iter().sum::<f32>() / plain.iter().sum::<f32>(),
    );
    stage.frame(14, true).unwrap();
    let change = lumens(&mut stage)
        .iter()
        .zip(&plain)
        .map(|(now, before)| (now / before / 2.0 - 1.0).abs())
        .fold(0.0, f32::max);
    assert_in(0.005..0.1, change);

    stage.insert_resource(WaterQuality::Classic);
    stage.settle().unwrap();
    assert_eq!(lumens(&mut stage), [0.0; 0]);
}

#[test]
fn its_glow_feeds_bloom_by_the_setting() {
    let mut stage = lava_lake();
    stage.edit_camera().insert(Bloom::NATURAL);
    let [off, low, high] = [LavaBloom::Off, LavaBloom::Low, LavaBloom::High].map(|bloom| {
        stage.insert_resource(LavaGlow::default().with_bloom(bloom));
        stage.shoot().mean(Rect::new(0.3, 0.15, 0.7, 0.28)).x
    });
    assert!(low > 1.15 * off && high > 1.3 * low, "{off} {low} {high}");
}

#[test]
fn its_glow_partly_resists_fog() {
    let mut stage = lava_lake();
    stage.insert_resource(
        LavaGlow::default()
            .with_bloom(LavaBloom::Off)
            .with_lights(0),
    );
    let clear = stage.shoot().mean(WHOLE).x;
    stage.edit_camera().insert(DistanceFog {
        color: Color::BLACK,
        falloff: FogFalloff::Exponential { density: 1.0 },
        ..default()
    });
    assert_in(0.4..0.7, stage.shoot().mean(WHOLE).x / clear);
}

#[test]
fn a_thin_channel_is_lit_too_and_only_on_its_own_layers() {
    let mut stage = Stage::new(vec3(15.0, 30.0, 40.0), vec3(15.0, 0.0, 15.0));
    let elbow = [
        (0.0, 0.0),
        (30.0, 0.0),
        (30.0, 3.0),
        (3.0, 3.0),
        (3.0, 30.0),
        (0.0, 30.0),
    ]
    .map(Vec2::from);
    let lava = stage.spawn(WaterBody::new(
        WaterKind::Lava,
        WaterShape::Polygon(elbow.into()),
    ));
    stage.lit(
        vec3(3.0, -1.0, 3.0),
        vec3(30.0, 0.1, 30.0),
        Vec3::splat(0.5),
    );
    let picture = stage.shoot();
    for bank in [vec3(25.0, 0.1, 4.5), vec3(4.5, 0.1, 23.0)] {
        assert_in(0.02.., picture.mean(stage.at(bank)).x);
    }
    stage.edit(lava).insert(RenderLayers::layer(3));
    assert_eq!(stage.shoot().mean(WHOLE), Vec3::ZERO);
}
