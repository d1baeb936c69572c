//! Rapids and a waterfall, and what all the scenes of flowing water share.

use bevy::prelude::*;
use bevy_sluice::{
    prelude::*,
    water::{FlowEdge, FlowEdges, FlowSource},
};
use sluice_examples::{Report, scenery::*};

pub const MASONRY: (Finish, Vec3) = (Finish::Masonry, vec3(0.42, 0.38, 0.32));
pub const TIMBER: (Finish, Vec3) = (Finish::Planks, vec3(0.3, 0.2, 0.12));
pub const GRAVEL: Vec3 = vec3(0.3, 0.26, 0.19);
const SLATE: Vec3 = vec3(0.33, 0.32, 0.3);

/// Spawns a river over an area of the world's X and Z, and reports its ledger.
pub fn flowing(world: &mut World, area: Rect, water: FlowingWater) -> Entity {
    let body = WaterBody::new(WaterKind::River, WaterShape::Rectangle(area.size()));
    let body = world
        .spawn((
            Name::new("river"),
            body,
            water,
            Transform::from_xyz(area.center().x, 0.0, area.center().y),
        ))
        .id();
    Report::add_ledger(world, body);
    body
}

pub fn woods(
    world: &mut World,
    area: Rect,
    tries: i32,
    height: fn(Vec2) -> f32,
    grows: impl Fn(Vec3) -> bool,
) {
    Kit::build(world, |kit| {
        kit.scatter(
            area,
            tries,
            height,
            [f32::MIN, f32::MAX],
            |kit, foot, size| match size {
                _ if !grows(foot) => {}
                ..0.3 => kit.tree(foot, 6.0 + 10.0 * size, 400),
                _ => kit.pine(foot, 5.0 + 8.0 * size),
            },
        );
    });
}

/// The frame that a gate is lifted in, across X.
pub fn hoist(kit: &mut Kit, foot: Vec3, half_width: f32, height: f32) {
    let post = 0.06 * height + 0.04;
    for x in [-half_width, half_width] {
        kit.block(
            TIMBER,
            foot + vec3(x - post, 0.0, -post),
            foot + vec3(x + post, height, post),
        );
    }
    let beam = vec3(half_width + 3.0 * post, post, 1.2 * post);
    kit.block(
        TIMBER,
        foot + Vec3::Y * height - beam,
        foot + Vec3::Y * height + beam,
    );
}

/// Stones that the water has to go round.
fn boulders(
    world: &mut World,
    area: Rect,
    tries: i32,
    height: fn(Vec2) -> f32,
    largest: f32,
    lies: impl Fn(Vec3) -> bool,
) {
    let stones = Kit::build(world, |kit| {
        kit.scatter(
            area,
            tries,
            height,
            [f32::MIN, f32::MAX],
            |kit, foot, size| {
                if lies(foot) {
                    kit.rock(
                        foot,
                        vec3(1.0, 0.85, 0.9) * largest * (0.15 + 0.85 * ops::powf(size, 5.0)),
                        SLATE,
                    );
                }
            },
        );
    });
    world.entity_mut(stones).insert(WaterBed);
}

fn course(z: f32) -> f32 {
    3.0 * ops::sin(z / 13.0) + 1.0 * ops::sin(z / 5.7 + 1.0)
}

/// The middle of the rapids' bed, which falls toward +Z in three ledges.
fn thalweg(z: f32) -> f32 {
    -0.022 * z
        + [-25.0, -13.0, -3.5]
            .map(|ledge| 0.7 * ease(ledge + 1.1, ledge - 1.1, z))
            .iter()
            .sum::<f32>()
}

fn rapids_height(place: Vec2) -> f32 {
    let ashore = (place.x - course(place.y)).abs() - 4.5 + 0.8 * fractal(place / 4.0, 2);
    let banks = 1.9 * ease(-2.5, 3.0, ashore)
        + ease(2.0, 60.0, ashore) * (20.0 + 8.0 * fractal(place / 40.0, 3));
    thalweg(place.y + 1.5 * fractal(place / 3.0, 1))
        + banks
        + 0.12 * fractal(place / 1.6, 2)
        + 30.0 * ease(-62.0, -170.0, place.y)
}

pub fn rapids(world: &mut World) {
    Weather::DAY.with_sun(vec3(0.45, 0.8, 0.25)).spawn(
        world,
        vec3(3.5, 3.6, 6.0),
        vec3(-1.5, 1.0, -8.0),
    );
    world.insert_resource(WaterWind::new(2.0, 90.0));
    let over_bed = |point: Vec3| point.y - thalweg(point.z);
    let colour =
        |point: Vec3, normal| shore_colour(point.with_y(over_bed(point)), normal, GRAVEL, 1.4);
    Ground {
        centre: vec2(0.0, -6.0),
        reach: 170.0,
        cells: 300,
        finish: Finish::Soil,
        height: rapids_height,
        colour,
    }
    .spawn(world)
    .insert(WaterBed);
    boulders(
        world,
        Rect::new(-11.0, -45.0, 11.0, 14.0),
        620,
        rapids_height,
        1.15,
        |foot| over_bed(foot) < 1.8,
    );
    woods(
        world,
        Rect::new(-55.0, -120.0, 40.0, -10.0),
        520,
        rapids_height,
        |foot| over_bed(foot) > 2.1,
    );

    let edges = FlowEdges::default().with_z(FlowEdge::Wall, FlowEdge::Open);
    let water = FlowingWater::new(0.25)
        .with_roughness(0.04)
        .with_edges(edges)
        .with_levels(|place| thalweg(place.y) + 0.95);
    flowing(world, Rect::new(-12.0, -64.0, 12.0, 32.0), water);
    world.spawn((
        Name::new("spring"),
        FlowSource::new(13.0, 4.0),
        Transform::from_xyz(course(-58.0), 0.0, -58.0),
    ));
}

const CLIFF_Z: f32 = -10.0;
const CLIFF_M: f32 = 8.0;

fn brink(x: f32) -> f32 {
    CLIFF_Z + 0.05 * (x * x).min(130.0) + 0.35 * fractal(vec2(x / 2.3, 0.0), 2)
}

/// The level of the stream: on the heights, in the pool under the cliff, and down to the sea.
fn fall_level(place: Vec2) -> f32 {
    let brink = brink(place.x);
    0.55 * ease(9.0, 1.0, place.y)
        + ease(brink + 0.5, brink - 0.5, place.y) * (CLIFF_M + 0.008 * (CLIFF_Z - place.y))
}

fn fall_height(place: Vec2) -> f32 {
    let ashore =
        (place.x - 0.4 * course(place.y) * ease(2.0, 9.0, (place.y - CLIFF_Z).abs())).abs() - 2.6
            + 0.5 * fractal(place / 3.0, 2);
    let pool = ease(
        7.0,
        2.5,
        place.distance(vec2(0.0, CLIFF_Z + 4.0)) + 0.8 * fractal(place / 3.0, 2),
    ) * ease(4.0, 1.0, fall_level(place));
    let banks = (1.0 * ease(-1.5, 1.8, ashore) - 0.45).lerp(-1.6, pool);
    let hills = ease(5.0, 70.0, ashore)
        * (14.0 + 6.0 * fractal(place / 30.0, 3))
        * ease(14.0, -10.0, place.y);
    let offshore = (0.13 * (place.y - 7.0 + 2.0 * fractal(place / 9.0, 2))).clamp(0.0, 7.0);
    fall_level(place) + banks + hills - offshore
        + 0.06 * fractal(place / 1.3, 2)
        + 25.0 * ease(-44.0, -140.0, place.y)
}

/// Beds of rock over the cliff, whose own texture would be stretched.
fn crag(kit: &mut Kit) {
    let point = |share: Vec2| {
        let (x, brink) = (70.0 * (share.x - 0.5), brink(70.0 * (share.x - 0.5)));
        let top = fall_height(vec2(x, brink - 0.6)) - 0.08;
        let y = (fall_height(vec2(x, brink + 0.7)) - 0.5).lerp(top, share.y);
        let bed = (0.9 * y + 0.5 * fractal(vec2(x, y) / 5.0, 2)).floor();
        let blocks =
            0.3 * random(
                (x / 1.7 + 9.0 * random(bed as i32, 1)).floor() as i32,
                bed as i32,
            ) + 0.22 * random(bed as i32, 2);
        let relief = (0.2 + blocks + 0.14 * fractal(vec2(x, y) * 0.9, 3))
            * 0.4_f32.lerp(1.0, ease(2.0, 4.0, x.abs()));
        vec3(
            x,
            y,
            brink + 0.4 - 0.6 * share.y + relief - 0.6 * ease(0.95, 1.0, share.y),
        )
    };
    kit.sheet((Finish::Rock, vec3(0.22, 0.21, 0.19)), [420, 56], point);
}

pub fn waterfall(world: &mut World) {
    Weather::DAY.with_sun(vec3(0.45, 0.65, 0.6)).spawn(
        world,
        vec3(4.5, 4.2, 8.5),
        vec3(-0.3, 3.7, -8.0),
    );
    world.insert_resource(WaterWind::new(3.0, 90.0));
    world.spawn((Name::new("sea"), WaterBody::sea()));
    let over_water = |point: Vec3| point.y - fall_level(point.xz());
    let colour =
        |point: Vec3, normal| shore_colour(point.with_y(over_water(point)), normal, GRAVEL, 0.4);
    Ground {
        centre: vec2(0.0, CLIFF_Z + 2.0),
        reach: 130.0,
        cells: 320,
        finish: Finish::Soil,
        height: fall_height,
        colour,
    }
    .spawn(world)
    .insert(WaterBed);
    boulders(
        world,
        Rect::new(-13.0, -8.0, 13.0, 10.0),
        200,
        fall_height,
        0.9,
        |foot| (-0.6..0.6).contains(&over_water(foot)),
    );
    woods(
        world,
        Rect::new(-50.0, -70.0, 35.0, -6.0),
        380,
        fall_height,
        |foot| over_water(foot) > 0.5 && foot.y > CLIFF_M + 0.9 && foot.x.abs() > 5.0,
    );
    Kit::build(world, crag);

    let edges = FlowEdges::all(FlowEdge::Open).with_z(FlowEdge::Wall, FlowEdge::Open);
    let level = |place: Vec2| {
        if (1.0..CLIFF_M).contains(&fall_level(place)) {
            f32::NEG_INFINITY
        } else {
            fall_level(place)
        }
    };
    flowing(
        world,
        Rect::new(-14.0, -46.0, 14.0, 22.0),
        FlowingWater::new(0.25).with_edges(edges).with_levels(level),
    );
    world.spawn((
        Name::new("spring"),
        FlowSource::new(3.0, 2.5),
        Transform::from_xyz(0.4 * course(-40.0), CLIFF_M, -40.0),
    ));
}
