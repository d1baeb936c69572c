//! Flowing water with no rigid body in it.

mod fittings;
mod saves;
mod terrain;
mod textbook;

use bevy::prelude::*;
use bevy_sluice_core::testing::*;
use bevy_sluice_water::*;

use crate::ask;

pub const GRAVITY: f32 = 9.81;

/// A straight channel from 0 to its length, along the world's X or Z.
pub struct Flume {
    pub app: App,
    pub body: Entity,
    pub way: Vec2,
    pub width: f32,
}

pub const WAYS: [Vec2; 2] = [Vec2::X, Vec2::Y];

/// Terrain with a vertex at the centre of each cell of a rectangle.
pub fn bed(area: Rect, cell: f32, height: impl Fn(Vec2) -> f32) -> (BedHeights, Transform) {
    let (size, corner) = (
        (area.size() / cell).round().as_uvec2() + 2,
        area.min - cell / 2.0,
    );
    let heights = (0..size.element_product())
        .map(|index| height(corner + cell * uvec2(index % size.x, index / size.x).as_vec2()));
    (
        BedHeights::new(size, cell, heights.collect()).unwrap(),
        Transform::from_xyz(corner.x, 0.0, corner.y),
    )
}

pub fn basin(area: Rect, water: FlowingWater) -> impl Bundle {
    let body = WaterBody::new(WaterKind::River, WaterShape::Rectangle(area.size()));
    (
        body,
        water,
        Transform::from_xyz(area.center().x, 0.0, area.center().y),
    )
}

/// Gives the body, and then its terrain.
pub fn flood(
    app: &mut App,
    area: Rect,
    water: FlowingWater,
    height: impl Fn(Vec2) -> f32,
) -> [Entity; 2] {
    let ground = app.world_mut().spawn(bed(area, water.cell, height)).id();
    let body = app
        .world_mut()
        .spawn((Name::new("water"), basin(area, water)))
        .id();
    app.update();
    [body, ground]
}

pub fn at(app: &mut App, place: Vec2) -> WaterSample {
    crate::sample(app, place.x, place.y).unwrap()
}

pub fn ledger(app: &mut App, body: Entity) -> FlowLedger {
    let ledger = ask(app, |water| water.ledger(body)).unwrap();
    assert_eq!(ledger.came, ledger.accounted);
    ledger
}

pub fn run_seconds(app: &mut App, seconds: f32) {
    let ticks = (60.0 * seconds).round() as u32;
    (0..ticks / 10).for_each(|_| run_frame(app, 10));
    run_frame(app, ticks % 10);
}

pub fn upright(place: Vec2, y: f32) -> Vec3 {
    vec3(place.x, y, place.y)
}

impl Flume {
    /// The bed and the level go by the distance along it. `end` is the edge at its far end.
    pub fn new(
        way: Vec2,
        length: f32,
        water: FlowingWater,
        end: FlowEdge,
        height: impl Fn(f32) -> f32,
        level: impl Fn(f32) -> f32 + Send + Sync + 'static,
    ) -> Self {
        let (mut app, width) = (app(WaterPlugin), 4.0 * water.cell);
        let edges = match way == Vec2::X {
            true => FlowEdges::default().with_x(FlowEdge::Wall, end),
            false => FlowEdges::default().with_z(FlowEdge::Wall, end),
        };
        let area = Rect::from_corners(
            -way.perp() * width / 2.0,
            way * length + way.perp() * width / 2.0,
        );
        let water = water
            .with_edges(edges)
            .with_levels(move |place| level(place.dot(way)));
        let [body, _] = flood(&mut app, area, water, |place| height(place.dot(way)));
        Self {
            app,
            body,
            way,
            width,
        }
    }

    /// Feeds it so many m²/s at its near end.
    pub fn feed(&mut self, discharge: f32) {
        let source = FlowSource::new(discharge * self.width, self.width);
        self.app.world_mut().spawn((
            source,
            Transform::from_translation(upright(self.way * 0.01, 0.0)),
        ));
    }

    /// A wall across it between two heights.
    pub fn bar(&mut self, along: f32, thickness: f32, [bottom, top]: [f32; 2]) -> Entity {
        let barrier = FlowBarrier::between(
            vec3(-50.0, bottom, -thickness / 2.0),
            vec3(50.0, top, thickness / 2.0),
        );
        let pose = Transform::from_translation(upright(self.way * along, 0.0))
            .looking_to(upright(self.way, 0.0), Vec3::Y);
        self.app.world_mut().spawn((barrier, pose)).id()
    }

    pub fn at(&mut self, along: f32) -> WaterSample {
        at(&mut self.app, self.way * along)
    }

    /// In m²/s.
    pub fn discharge(&mut self, along: f32) -> f32 {
        let (middle, side) = (self.way * along, self.way.perp() * self.width);
        ask(&mut self.app, |water| {
            water.discharge(middle + side, middle - side)
        }) / self.width
    }
}

#[track_caller]
pub fn assert_within(percent: f32, measured: f32, expected: f32) {
    crate::assert_near(measured, expected, expected.abs() * percent / 100.0);
}
