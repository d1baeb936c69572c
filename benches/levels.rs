//! What a stained level, rain and a wet hull cost: `benches/run levels`.

use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;
use bevy_sluice::{
    core::testing,
    prelude::*,
    wetmap::{WetLevel, WetRain, WetmapPlugin},
};
use criterion::{Criterion, criterion_group, criterion_main};
use sluice_benches::{Frames, Side, in_turn};
use sluice_examples::{Studio, scenery::*};

fn level_in(app: &mut App) -> Mut<'_, WetLevel> {
    let world = app.world_mut();
    world.query::<&mut WetLevel>().single_mut(world).unwrap()
}

/// The test level, as far as so many rings of yards.
fn add_arena(app: &mut App, rings: i32) {
    let root = arena(app.world_mut(), rings);
    app.world_mut()
        .entity_mut(root)
        .insert(WetLevel::default().with_budget(1_000_000_000));
}

fn server(rings: i32) -> App {
    let mut app = testing::app(WetmapPlugin);
    app.init_asset::<StandardMaterial>();
    add_arena(&mut app, rings);
    testing::run_ticks(&mut app, 2);
    app
}

/// A burst on a clean level, and the ticks in which it lands.
struct Bursts(App);

impl Side for Bursts {
    fn tick(&mut self) -> Duration {
        level_in(&mut self.0).clear();
        let started = Instant::now();
        level_in(&mut self.0).paint(Paint::sphere(vec3(-2.5, 0.4, -4.4), 1.0));
        testing::run_frame(&mut self.0, 3);
        started.elapsed()
    }
}

fn burst(criterion: &mut Criterion) {
    in_turn(
        criterion,
        "levels-burst",
        &["16-meshes", "976-meshes"],
        8,
        |index| Box::new(Bursts(server(4 * index as i32))),
    );
}

/// The frames from a burst of 2.5 m until it is dry, with the tiles shaded and sent, and no camera.
fn large_burst(_: &mut Criterion) {
    let mut studio = Studio::new(UVec2::splat(8), SluicePlugins::default());
    add_arena(&mut studio, 4);
    studio.run_ticks(10).unwrap();
    let dry_ticks = WetSettings::default().dry_ticks;
    // The least of a few runs, frame by frame, leaves out what else the machine was doing.
    let mut frames = vec![Duration::MAX; dry_ticks as usize];
    for _ in 0..3 {
        level_in(&mut studio).clear();
        studio.run_ticks(2).unwrap();
        level_in(&mut studio).paint(Paint::sphere(vec3(-2.5, 0.8, -3.5), 2.5));
        for least in &mut frames {
            let started = Instant::now();
            studio.run_ticks(1).unwrap();
            *least = started.elapsed().min(*least);
        }
    }
    println!("levels-large-burst: it starts with {:.1?}", &frames[..8]);
    let (worst, &longest) = frames
        .iter()
        .enumerate()
        .max_by_key(|frame| frame.1)
        .unwrap();
    frames.sort_unstable();
    let median = frames[frames.len() / 2];
    println!(
        "levels-large-burst: the worst frame is number {worst}, with {longest:.2?}, which is {:.2} times the median of {median:.2?}",
        longest.div_duration_f64(median)
    );
}

fn dry_stains(criterion: &mut Criterion) {
    in_turn(
        criterion,
        "levels-dry",
        &["clean", "10000-stains"],
        500,
        |index| {
            let mut app = server(4);
            for number in 0..10_000 * index as i32 {
                let place = vec3(
                    96.0 * random(number, 0) - 48.0,
                    5.0,
                    96.0 * random(number, 1) - 48.0,
                );
                level_in(&mut app)
                    .paint(Paint::ray(Ray3d::new(place, Dir3::NEG_Y), 0.05).with_age(u16::MAX));
            }
            testing::run_ticks(&mut app, 2);
            Box::new(Frames(app))
        },
    );
}

/// Whole frames, with a camera that walks.
struct Walk(Studio, Entity);

impl Side for Walk {
    fn tick(&mut self) -> Duration {
        let mut camera = self.0.world_mut().get_mut::<Transform>(self.1).unwrap();
        camera.translation.x += 0.05;
        let started = Instant::now();
        self.0.frame(1, true).unwrap();
        started.elapsed()
    }
}

fn rain(criterion: &mut Criterion) {
    in_turn(
        criterion,
        "levels-rain",
        &["64-m", "2048-m", "64-m-dry"],
        16,
        |index| {
            let mut studio = Studio::new(uvec2(160, 90), SluicePlugins::default());
            let world = studio.world_mut();
            let (root, chunks) = (
                world
                    .spawn((WetLevel::default(), Visibility::default()))
                    .id(),
                [1, 32, 1][index],
            );
            let hills = |share: Vec2| {
                let place = 64.0 * (share.yx() - 0.5);
                vec3(place.x, 0.1 * fractal(place / 4.0, 2), place.y)
            };
            let model = Kit::build(world, |kit| {
                kit.sheet((Finish::Soil, Vec3::ONE), [32, 32], hills)
            });
            let part = world.get::<Children>(model).unwrap()[0];
            let look = world
                .entity_mut(part)
                .take::<(Mesh3d, MeshMaterial3d<StandardMaterial>)>()
                .unwrap();
            for chunk in 0..chunks * chunks {
                let place = (ivec3(chunk % chunks, 0, chunk / chunks)
                    - ivec3(1, 0, 1) * (chunks / 2))
                    .as_vec3()
                    * 64.0;
                world.spawn((
                    look.clone(),
                    Transform::from_translation(place),
                    ChildOf(root),
                ));
            }
            // It looks down, so that it sees as much ground in either world.
            let camera = world
                .spawn((
                    Camera3d::default(),
                    Transform::from_xyz(-10.0, 3.0, 0.0).looking_to(vec3(1.0, -1.0, 0.0), Vec3::Y),
                ))
                .id();
            studio.insert_resource(WetRain::new([50.0, 50.0, 0.0][index]));
            studio.run_ticks(300).unwrap();
            (0..60).for_each(|_| studio.frame(1, true).unwrap());
            Box::new(Walk(studio, camera))
        },
    );
}

fn hull(criterion: &mut Criterion) {
    in_turn(
        criterion,
        "levels-hull",
        &["no-canvas", "default-canvas"],
        120,
        |index| {
            let mut app = testing::app(SluicePlugins::default());
            let world = app.insert_resource(WaterWind::new(9.0, 0.0)).world_mut();
            world.spawn(WaterBody::new(WaterKind::Ocean, WaterShape::Sea));
            let mesh = Mesh3d(world.add_asset(Cuboid::new(5.0, 3.0, 14.0)));
            let body = (
                RigidBody::Dynamic,
                Collider::cuboid(2.5, 1.5, 7.0),
                ColliderMassProperties::Density(400.0),
            );
            let mut ship = world.spawn((mesh, body));
            if index == 1 {
                ship.insert(WetCanvas::default());
            }
            testing::wait_for_files(&mut app);
            testing::run_ticks(&mut app, 300);
            Box::new(Frames(app))
        },
    );
}

criterion_group!(benches, burst, large_burst, dry_stains, rain, hull);
criterion_main!(benches);
