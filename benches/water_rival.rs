//! The frame time that a sea adds to one coast, ours beside `bevy-aqua`'s: `benches/run water_rival`.
//!
//! Each side is an app of its own. Its last frame goes to `water-frame-NAME.png`, to show that it drew its sea.

mod coast;

use std::{
    path::Path,
    time::{Duration, Instant},
};

use bevy::{core_pipeline::prepass::DepthPrepass, prelude::*};
use bevy_aqua::{
    AquaPlugin, AquaSettings, BedHeightMap, Ocean, OceanWaves, ReflectedInWater, ReflectionMode,
};
use bevy_sluice::{prelude::*, water::Swell};
use criterion::{Criterion, criterion_group, criterion_main};
use sluice_benches::{Side, in_turn, print_comparison};
use sluice_examples::{Renderer, Studio};

const NAMES: [&str; 5] = ["dry", "enhanced", "high", "aqua", "aqua-reflecting"];

struct Frames(Studio, &'static str);

impl Side for Frames {
    fn tick(&mut self) -> Duration {
        let started = Instant::now();
        self.0.frame(1, true).unwrap();
        started.elapsed()
    }

    fn remark(&mut self) -> Option<String> {
        let name = format!("water-frame-{}.png", self.1);
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
        self.0.next_picture().unwrap().save(&path).unwrap();
        Some(path.display().to_string())
    }
}

fn dry(size: UVec2) -> Studio {
    let mut studio = Studio::with_renderer(Renderer::Unlimited, size, SluicePlugins::default());
    coast::build(studio.world_mut());
    studio
}

fn ours(size: UVec2, tier: WaterQuality) -> Studio {
    let mut studio = dry(size);
    studio.insert_resource(tier).insert_resource(coast::WIND);
    studio
        .insert_resource(WaterWeather::NATURAL)
        .insert_resource(WaterSwells(vec![Swell::new(0.5, 9.0, 70.0)]))
        .insert_resource(WaterRain(5.0));
    let world = studio.world_mut();
    world.spawn(WaterBody::sea());
    world.spawn((
        WaveZone::circle(10.0, 0.6),
        Transform::from_xyz(14.0, 0.0, -60.0),
    ));
    studio
}

/// Its defaults, with a bed as fine as ours and the same heading of the wind.
fn theirs(size: UVec2, reflections: ReflectionMode) -> Studio {
    let aqua = move |app: &mut App| {
        let bed = BedHeightMap::from_height_fn(
            &mut app.world_mut().resource_mut(),
            |x, z| coast::height(vec2(x, z)),
            4 * coast::REACH as u32 + 1,
            Vec2::splat(-coast::REACH),
            0.5,
        );
        let waves = OceanWaves {
            wind_direction_degrees: coast::WIND.direction,
            ..default()
        };
        let settings = AquaSettings {
            reflections,
            ..default()
        };
        app.insert_resource(bed)
            .insert_resource(waves)
            .insert_resource(settings)
            .insert_resource(Ocean::default())
            .add_plugins(AquaPlugin);
    };
    let mut studio =
        Studio::with_renderer(Renderer::Unlimited, size, (SluicePlugins::default(), aqua));
    let world = studio.world_mut();
    let [camera, ground, props] = coast::build(world);
    world.entity_mut(camera).insert(DepthPrepass);
    for scenery in [ground, props] {
        world.entity_mut(scenery).insert(ReflectedInWater);
    }
    studio
}

fn frames(criterion: &mut Criterion) {
    compare(criterion, uvec2(640, 360), "");
    compare(criterion, uvec2(1280, 720), "-720p");
}

fn compare(criterion: &mut Criterion, size: UVec2, ending: &str) {
    let means = in_turn(
        criterion,
        &format!("water-frame{ending}"),
        &NAMES,
        1,
        |side| {
            let mut studio = match side {
                0 => dry(size),
                1 => ours(size, WaterQuality::Enhanced),
                2 => ours(size, WaterQuality::High),
                3 => theirs(size, ReflectionMode::Cubemap),
                _ => theirs(size, ReflectionMode::default()),
            };
            studio.load().unwrap();
            studio.settle().unwrap();
            // A software driver compiles each pipeline when it first draws with it.
            (0..4).for_each(|_| studio.frame(1, true).unwrap());
            Box::new(Frames(studio, NAMES[side]))
        },
    );
    if let Some(&[dry, enhanced, high, aqua, reflecting]) = means.as_deref() {
        let added = |time: Duration| time.saturating_sub(dry);
        print_comparison(
            &format!("water-enhanced{ending}"),
            added(enhanced),
            added(aqua),
        );
        print_comparison(
            &format!("water-high{ending}"),
            added(high),
            added(reflecting),
        );
    }
}

criterion_group!(benches, frames);
criterion_main!(benches);
