//! Whole levels, in an app.

mod memory;
mod paints;
mod puddles;
mod rain;
mod saves;
mod treads;

use bevy::{ecs::system::RunSystemOnce, prelude::*};
use bevy_sluice_core::testing::*;
use bevy_sluice_wetmap::*;

use crate::{
    STILL,
    stage::{assert_near, sheet},
};

/// A level that is made of boxes, which all share one mesh.
#[derive(Deref, DerefMut)]
struct Yard {
    #[deref]
    app: App,
    root: Entity,
    cube: Handle<Mesh>,
}

impl Yard {
    fn empty(settings: WetSettings) -> Self {
        let mut app = app(WetmapPlugin);
        let world = app.insert_resource(settings).world_mut();
        let (root, cube) = (
            world.spawn((Name::new("yard"), WetLevel::default())).id(),
            world.add_asset(Cuboid::default()),
        );
        Self { app, root, cube }
    }

    /// With one floor of 100 m, at a height of 0.
    fn new(settings: WetSettings) -> Self {
        let mut yard = Self::empty(settings);
        yard.ground(100.0, 1, |_| 0.0);
        yard
    }

    fn ground(&mut self, side: f32, cells: u32, height: impl Fn(Vec2) -> f32) -> Entity {
        let mesh = sheet(UVec2::splat(cells), |share| {
            let place = (share.yx() - 0.5) * side;
            vec3(place.x, height(place), place.y)
        });
        let (root, world) = (self.root, self.app.world_mut());
        let mesh = Mesh3d(world.add_asset(mesh));
        world.spawn((mesh, ChildOf(root))).id()
    }

    fn block(&mut self, low: impl Into<Vec3>, high: impl Into<Vec3>) -> Entity {
        let (low, high) = (low.into(), high.into());
        let parts = (
            Mesh3d(self.cube.clone()),
            Transform::from_translation(low.midpoint(high)).with_scale(high - low),
            ChildOf(self.root),
        );
        self.world_mut().spawn(parts).id()
    }

    /// A wall that is sunk 10 cm into the floor. Its face is the plane z = 0, and looks toward +Z.
    fn wall(&mut self) -> Entity {
        self.block((-3.0, -0.1, -0.2), (3.0, 2.5, 0.0))
    }

    fn level(&mut self) -> Mut<'_, WetLevel> {
        self.app.world_mut().get_mut(self.root).unwrap()
    }

    /// It has checked that this balances.
    #[track_caller]
    fn ledger(&mut self) -> Ledger {
        let ledger = self.level().ledger();
        assert_eq!(ledger.painted, ledger.accounted(), "{ledger:?}");
        ledger
    }

    /// Paints the world, and runs the tick that takes it.
    fn paint(&mut self, paint: Paint) {
        self.world_mut().commands().paint_world(paint);
        self.world_mut().flush();
        self.run(1);
    }

    fn run(&mut self, ticks: u32) {
        run_ticks(&mut self.app, ticks);
    }

    fn ask<T: 'static>(
        &mut self,
        question: impl Fn(&WetQuery, Entity) -> T + Send + Sync + 'static,
    ) -> T {
        let root = self.root;
        (self
            .world_mut()
            .run_system_once(move |query: WetQuery| question(&query, root)))
        .unwrap()
    }

    /// What lies at points that must be on the surface.
    fn along(&mut self, points: impl IntoIterator<Item = Vec3>) -> Vec<Texel> {
        let points: Vec<Vec3> = points.into_iter().collect();
        self.ask(move |query, root| {
            let at = |&point: &Vec3| {
                query
                    .at(root, point, 0.03)
                    .unwrap_or_else(|| panic!("{point} is off the surface"))
                    .texel
            };
            points.iter().map(at).collect()
        })
    }

    fn at(&mut self, point: impl Into<Vec3>) -> Texel {
        self.along([point.into()])[0]
    }

    fn wet_area(&mut self) -> f32 {
        self.ask(|query, root| query.wet_area(root))
    }
}

/// Points 5 mm apart.
fn line(from: impl Into<Vec3>, to: impl Into<Vec3>) -> impl Iterator<Item = Vec3> {
    let (from, to) = (from.into(), to.into());
    let steps = (from.distance(to) / 0.005) as u32;
    (0..=steps).map(move |step| from.lerp(to, step as f32 / steps as f32))
}

/// A round stain on the floor.
fn spot(x: f32, z: f32, radius: f32) -> Paint {
    Paint::hit(vec3(x, 0.0, z), Vec3::Y, radius)
}

/// Bullet stains of 10 cm, all over the floor.
fn bullets(count: u32) -> impl Iterator<Item = Paint> {
    // Steps of the plastic number fill a square evenly.
    let place = |number: u32| {
        ((bevy::math::dvec2(0.754877666, 0.569840291) * f64::from(number))
            .fract()
            .as_vec2()
            - 0.5)
            * 98.0
    };
    (1..=count)
        .map(place)
        .map(|place| spot(place.x, place.y, 0.1))
}
