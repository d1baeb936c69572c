//! The wave query beside `bevy_water`'s, and what floating adds to Rapier's step: `benches/run water`.

use std::{
    hint::black_box,
    time::{Duration, Instant},
};

use bevy::{ecs::system::SystemState, prelude::*};
use bevy_rapier3d::prelude::*;
use bevy_sluice::{
    core::testing,
    prelude::*,
    water::{Swell, WaterPlugin},
};
use criterion::{Criterion, criterion_group, criterion_main};
use sluice_benches::{Side, in_turn, print_comparison};

const POINTS: u32 = 4096;
const BOXES: u32 = 1000;
const WIND: WaterWind = WaterWind::new(10.0, 0.0);

/// What that wind raises with four swells, and what `bevy_water` sums.
const OUR_BANDS: u32 = 27;
const THEIR_LAYERS: u32 = 4;

fn places() -> impl Iterator<Item = Vec2> {
    (0..POINTS).map(|index| vec2((index % 64) as f32, (index / 64) as f32) * 1.7)
}

/// Height, normal and velocity.
struct Ours(App, Entity);

impl Side for Ours {
    fn tick(&mut self) -> Duration {
        testing::run_ticks(&mut self.0, 1);
        let mut state = SystemState::<WaterQuery>::new(self.0.world_mut());
        let water = state.get(self.0.world()).unwrap();
        let started = Instant::now();
        water
            .sample_many(self.1, places())
            .for_each(|sample| _ = black_box(sample));
        started.elapsed()
    }
}

/// The height alone.
#[cfg(feature = "rivals")]
struct Theirs(f32);

#[cfg(feature = "rivals")]
impl Side for Theirs {
    fn tick(&mut self) -> Duration {
        self.0 += 1.0 / 60.0;
        let started = Instant::now();
        for place in places() {
            black_box(bevy_water::get_wave_height(
                self.0,
                0.0,
                1.0,
                Vec2::X,
                vec3(place.x, 0.0, place.y),
            ));
        }
        started.elapsed()
    }
}

fn queries(criterion: &mut Criterion) {
    let names = [
        #[cfg(feature = "rivals")]
        "bevy_water",
        "ours",
    ];
    let means = in_turn(criterion, "wave-query", &names, 16, |side| {
        match names[side] {
            #[cfg(feature = "rivals")]
            "bevy_water" => Box::new(Theirs(0.0)),
            _ => {
                let mut app = testing::app(WaterPlugin);
                let swells =
                    [7.0, 9.0, 12.0, 16.0].map(|period| Swell::new(0.5, period, 10.0 * period));
                let sea = app
                    .insert_resource(WIND)
                    .insert_resource(WaterSwells(swells.into()))
                    .insert_resource(WaterWeather::NATURAL)
                    .world_mut()
                    .spawn(WaterBody::sea())
                    .id();
                Box::new(Ours(app, sea))
            }
        }
    });
    if let Some(&[theirs, ours]) = means.as_deref() {
        print_comparison("wave-query", ours / OUR_BANDS, theirs / THEIR_LAYERS);
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Boxes {
    /// Ten by ten by ten, touching, on the ground, with no water.
    Pile,
    /// Apart and weightless, with no water: Rapier's own part of the next.
    Adrift,
    Floating,
}

/// The time of Rapier's own step, without its reading and writing of components.
#[derive(Resource)]
struct Stepped(Instant, Duration);

struct Scene(App, Boxes);

impl Scene {
    fn new(boxes: Boxes, count: u32) -> Self {
        let mut app = testing::app(WaterPlugin);
        let start = |mut stepped: ResMut<Stepped>| stepped.0 = Instant::now();
        let stop = |mut stepped: ResMut<Stepped>| stepped.1 = stepped.0.elapsed();
        app.insert_resource(WIND)
            .insert_resource(Stepped(Instant::now(), Duration::ZERO))
            .add_systems(
                FixedUpdate,
                (
                    start
                        .after(PhysicsSet::SyncBackend)
                        .before(PhysicsSet::StepSimulation),
                    stop.after(PhysicsSet::StepSimulation)
                        .before(PhysicsSet::Writeback),
                ),
            );
        let world = app.world_mut();
        match boxes {
            Boxes::Pile => {
                _ = world.spawn((
                    Collider::cuboid(50.0, 0.5, 50.0),
                    Transform::from_xyz(0.0, -1.0, 0.0),
                ))
            }
            Boxes::Adrift => {}
            Boxes::Floating => _ = world.spawn(WaterBody::sea()),
        }
        for index in 0..count {
            let place = match boxes {
                Boxes::Pile => uvec3(index % 10, index / 100, index / 10 % 10).as_vec3(),
                _ => uvec3(index % 32, 0, index / 32).as_vec3() * 4.0,
            };
            let body = (
                RigidBody::Dynamic,
                Collider::cuboid(0.5, 0.5, 0.5),
                ColliderMassProperties::Density(500.0),
                Sleeping::disabled(),
            );
            let mut body =
                world.spawn((body, Velocity::zero(), Transform::from_translation(place)));
            if boxes == Boxes::Adrift {
                body.insert((
                    GravityScale(0.0),
                    Velocity {
                        linear: Vec3::X,
                        angular: Vec3::splat(0.2),
                    },
                ));
            }
        }
        testing::run_ticks(&mut app, 120);
        Self(app, boxes)
    }
}

impl Side for Scene {
    fn tick(&mut self) -> Duration {
        let started = Instant::now();
        self.0.world_mut().run_schedule(FixedUpdate);
        let whole = started.elapsed();
        testing::run_frame(&mut self.0, 0);
        if self.1 == Boxes::Pile {
            self.0.world().resource::<Stepped>().1
        } else {
            whole
        }
    }

    fn remark(&mut self) -> Option<String> {
        let world = self.0.world_mut();
        Some(format!(
            "{} afloat",
            world.query::<&Immersion>().iter(world).count()
        ))
    }
}

/// What floating adds is its share of the first side's time, less that of `adrift-tick`.
fn floating(criterion: &mut Criterion) {
    let sides = [Boxes::Pile, Boxes::Adrift, Boxes::Floating];
    in_turn(
        criterion,
        "buoyancy",
        &["pile-step", "adrift-tick", "floating-tick"],
        16,
        |side| Box::new(Scene::new(sides[side], BOXES)),
    );
}

fn tenfold(criterion: &mut Criterion) {
    in_turn(criterion, "water-tenfold", &["1000", "10000"], 4, |side| {
        Box::new(Scene::new(Boxes::Floating, [1, 10][side] * BOXES))
    });
}

criterion_group!(benches, queries, floating, tenfold);
criterion_main!(benches);
