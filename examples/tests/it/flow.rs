//! Flowing water as it is drawn, on a bare stage and in its scenes.

use bevy::prelude::*;
use bevy_sluice::{
    prelude::*,
    water::{FlowBarrier, FlowEdge, FlowEdges, FlowSource},
};

use crate::{programs::*, stage::*};

const TIERS: [WaterQuality; 2] = [WaterQuality::Classic, WaterQuality::Enhanced];
const GROUND: Vec3 = vec3(0.4, 0.2, 0.2);

/// Reddish ground from one X to another, whose top is at `y`.
fn shelf(stage: &mut Stage, [from, to]: [f32; 2], y: f32) -> Entity {
    let shelf = stage.unlit(vec3(from, -9.0, -20.0), vec3(to, y, 20.0), GROUND);
    stage.edit(shelf).insert(WaterBed).id()
}

/// Water that is blue however thin it is.
fn ink(stage: &mut Stage, size: Vec2, water: FlowingWater) -> Entity {
    stage.sky(1.0);
    let body = stage.water(WaterKind::River, WaterShape::Rectangle(size), |profile| {
        (profile.colour, profile.extinction) = (vec3(0.0, 0.02, 0.2), Vec3::splat(30.0));
    });
    stage.edit(body).insert(water);
    stage.load().unwrap();
    body
}

fn is_ink(colour: Vec3) -> bool {
    colour.z > colour.x + 0.05
}

fn is_foam(colour: Vec3) -> bool {
    colour.min_element() > 0.4
}

#[test]
fn a_slanting_shore_lies_on_the_terrain_and_shows_no_cells() {
    let mut stage = Stage::new(Vec3::Y * 20.0, Vec3::ZERO);
    stage.edit_camera().insert(orthographic(12.8));
    let (bank, way) = (
        stage.unlit(vec3(-30.0, -0.01, -30.0), vec3(30.0, 0.01, 30.0), GROUND),
        Vec2::from_angle(0.4),
    );
    stage.edit(bank).insert((
        WaterBed,
        Transform::from_rotation(Quat::from_rotation_y(-0.4) * Quat::from_rotation_z(0.3)),
    ));
    ink(&mut stage, Vec2::splat(40.0), FlowingWater::new(1.0));
    for tier in TIERS {
        let picture = stage.shoot_on(tier);
        // A cell is ten pixels wide.
        for pixel in picture.pixels(WHOLE) {
            let ashore = ((pixel.as_vec2() + 0.5 - SIZE.as_vec2() / 2.0) / 10.0).dot(way);
            assert!(
                (-0.25..0.05).contains(&ashore) || is_ink(picture.at(pixel)) == (ashore < 0.0),
                "{tier:?} at {pixel}"
            );
        }
    }
}

#[test]
fn nothing_is_drawn_between_a_shallow_tank_and_its_entity_high_above_it() {
    let mut stage = Stage::new(vec3(-14.0, -2.0, -14.0), Vec3::NEG_Y * 4.0);
    shelf(&mut stage, [-20.0, 20.0], -8.0);
    let tank = ink(
        &mut stage,
        Vec2::splat(6.0),
        FlowingWater::new(0.5).with_levels(|_| -7.9),
    );
    stage.run_ticks(5).unwrap();
    let with_water = stage.shoot();
    stage.world_mut().despawn(tank);
    let without = stage.shoot();
    assert_eq!(
        with_water.changed(&without, Rect::new(0.0, 0.0, 1.0, 0.6)),
        0.0
    );
    assert_in(0.005.., with_water.changed(&without, WHOLE));
}

#[test]
fn a_pit_that_nothing_feeds_is_dry_and_a_gate_stands_between_two_levels() {
    let mut stage = Stage::new(vec3(6.0, 7.0, 0.0), Vec3::ZERO);
    shelf(&mut stage, [-20.0, 20.0], -1.0);
    let gate = stage.unlit(vec3(0.2, -1.5, -20.0), vec3(0.3, 1.0, 20.0), Vec3::Y);
    stage
        .edit(gate)
        .insert(FlowBarrier::new(vec3(0.1, 2.5, 40.0)));
    ink(
        &mut stage,
        Vec2::splat(30.0),
        FlowingWater::new(1.0).with_levels(|place| if place.x < 0.0 { 0.8 } else { -5.0 }),
    );
    stage.run_ticks(2).unwrap();
    for tier in TIERS {
        let picture = stage.shoot_on(tier);
        assert!(
            is_ink(picture.mean(stage.at(vec3(-0.3, 0.8, 0.0)))),
            "{tier:?}"
        );
        assert_in(
            ..0.02,
            picture
                .mean(stage.at(vec3(0.3, -0.7, 0.0)))
                .distance(Vec3::Y),
        );
        assert_in(
            ..0.02,
            picture
                .mean(stage.at(vec3(1.5, -1.0, 0.0)))
                .distance(GROUND),
        );
    }
}

#[test]
fn ground_stays_dark_after_the_water_has_left_and_then_dries() {
    let mut stage = Stage::new(Vec3::Y * 10.0, Vec3::ZERO);
    shelf(&mut stage, [-20.0, 20.0], -0.1);
    let puddle = FlowingWater::new(0.5)
        .with_soak(100_000.0)
        .with_levels(|place| if place.length() < 1.0 { -0.07 } else { -5.0 });
    let body = ink(&mut stage, Vec2::splat(30.0), puddle);
    stage.run_ticks(300).unwrap();
    assert!(
        stage
            .world_mut()
            .run_system_cached_with(
                |In(body), water: WaterQuery| water.ledger(body).unwrap().stored == 0.0,
                body
            )
            .unwrap()
    );
    let brightness = |stage: &mut Stage, tier, x: f32| {
        stage.shoot_on(tier).mean(stage.at(vec3(x, -0.1, 0.0))).x / GROUND.x
    };
    for tier in TIERS {
        assert_in(0.45..0.7, brightness(&mut stage, tier, 0.0));
        assert_in(0.98..1.02, brightness(&mut stage, tier, 4.5));
    }
    (0..360).for_each(|_| stage.frame(10, false).unwrap());
    assert_in(0.98..1.02, brightness(&mut stage, TIERS[1], 0.0));
}

/// A stream of 1 m²/s toward +X, which falls at X 0 into a pool whose level is 0.
fn fall(height: f32, eye: Vec3, target: Vec3) -> (Stage, Entity) {
    let mut stage = Stage::new(eye, target);
    shelf(&mut stage, [-20.0, 0.0], height);
    shelf(&mut stage, [0.0, 20.0], -1.0);
    let edges = FlowEdges::default().with_x(FlowEdge::Wall, FlowEdge::Level(0.0));
    let water = FlowingWater::new(0.25)
        .with_edges(edges)
        .with_levels(move |place| if place.x < 0.0 { height + 0.6 } else { 0.0 });
    ink(&mut stage, vec2(36.0, 4.0), water);
    let source = stage.spawn((
        FlowSource::new(4.0, 3.0),
        Transform::from_xyz(-15.0, height, 0.0),
    ));
    stage.run_ticks(600).unwrap();
    (stage, source)
}

#[test]
fn over_a_cliff_it_falls_as_a_sheet_on_a_parabola_into_mist() {
    let (mut stage, _) = fall(5.0, vec3(1.5, 3.0, 12.0), vec3(1.5, 3.0, 0.0));
    stage.edit_camera().insert(orthographic(8.0));
    for tier in TIERS {
        let picture = stage.shoot_on(tier);
        let light = |x: f32, y: f32| picture.mean(stage.at(vec3(x, y, 0.0))).y;
        // It leaves the brink at 2.1 to 3.2 m/s, so after falling 2.5 m it is 1.5 to 2.3 m out.
        let lit: Vec<_> = (5..40)
            .map(|step| 0.1 * step as f32)
            .filter(|&x| light(x, 2.9) > 0.4)
            .collect();
        assert_in(1.4..2.4, lit.iter().sum::<f32>() / lit.len() as f32);
        assert_in(..0.02, light(3.5, 4.5));
        assert_in(0.05.., light(4.2, 0.7));
    }
}

#[test]
fn foam_is_born_under_a_drop_drifts_downstream_and_fades() {
    let (mut stage, source) = fall(1.0, vec3(4.0, 22.0, 0.0), vec3(4.0, 0.0, 0.0));
    let foam = |stage: &mut Stage, tier| {
        let picture = stage.shoot_on(tier);
        [-4.0, 1.5, 3.5, 14.0].map(|x| {
            picture.average(
                stage.between(vec3(x - 0.7, 0.0, -1.5), vec3(x + 0.7, 0.0, 1.5)),
                |pixel| picture.at(pixel).x,
            )
        })
    };
    for tier in TIERS {
        let [above, pool, near, far] = foam(&mut stage, tier);
        assert!(
            above < 0.1 && pool > 0.35 && near > far + 0.03 && near < pool && far < 0.1,
            "{tier:?}: {above}, {pool}, {near}, {far}"
        );
    }
    stage.edit(source).insert(FlowSource::drain(20.0, 15.0));
    (0..150).for_each(|_| stage.frame(10, false).unwrap());
    assert_in(..0.1, foam(&mut stage, TIERS[1])[1]);
}

#[test]
fn a_sloping_surface_reflects_the_sun_by_its_slope() {
    let mut stage = Stage::new(Vec3::Y * 30.0, Vec3::ZERO);
    stage.field_of_view(8.0);
    shelf(&mut stage, [-20.0, 20.0], -5.0);
    let body = stage.water(
        WaterKind::River,
        WaterShape::Rectangle(Vec2::splat(20.0)),
        black,
    );
    stage
        .edit(body)
        .insert(FlowingWater::new(0.5).with_levels(|place| -0.2 * place.x.abs()));
    let normal = vec3(0.2, 1.0, 0.0).normalize();
    stage.sun(Vec3::NEG_Y.reflect(normal));
    stage.load().unwrap();
    for tier in TIERS {
        let picture = stage.shoot_on(tier);
        let [away, toward] = [-0.6, 0.6].map(|x| picture.mean(stage.at(Vec3::X * x)).x);
        assert!(
            toward > 0.2 && away < 0.1 * toward,
            "{tier:?}: {away} and {toward}"
        );
    }
}

#[test]
fn ripples_ride_the_current() {
    let mut stage = Stage::new(Vec3::Y * 20.0, Vec3::ZERO);
    stage.edit_camera().insert(orthographic(6.4));
    shelf(&mut stage, [-20.0, 20.0], -2.0);
    let edges = FlowEdges::default().with_x(FlowEdge::Level(0.15), FlowEdge::Level(0.0));
    let body = ink(
        &mut stage,
        vec2(30.0, 12.0),
        FlowingWater::new(0.5).with_edges(edges),
    );
    stage.sun(vec3(0.1, 1.0, 0.0));
    (0..200).for_each(|_| stage.frame(10, false).unwrap());
    let current = |In(body), water: WaterQuery| water.sample_body(body, Vec2::ZERO).unwrap().flow.x;
    let speed = stage
        .world_mut()
        .run_system_cached_with(current, body)
        .unwrap();
    let before = stage.shoot_on(WaterQuality::Enhanced);
    stage.run_ticks(12).unwrap();
    let after = stage.shoot();
    let unlikeness = |shift: &i32| {
        before.average(Rect::new(0.1, 0.0, 0.9, 1.0), |pixel| {
            before
                .at(pixel)
                .distance(after.at(pixel.wrapping_add_signed(IVec2::X * *shift)))
        })
    };
    // There are twenty pixels to a metre.
    let shift = (-12..=12)
        .min_by(|a, b| unlikeness(a).total_cmp(&unlikeness(b)))
        .unwrap();
    assert_in(0.5.., speed);
    assert_in(-1.1..1.1, shift as f32 - 20.0 * 0.2 * speed);
}

#[test]
fn a_camera_under_it_sees_murk_and_a_large_lake_has_no_gap_near_or_far() {
    let mut stage = Stage::new(vec3(0.0, 25.0, 280.0), vec3(0.0, 0.0, 215.0));
    let bed = stage.unlit(
        vec3(-310.0, -4.0, -310.0),
        vec3(310.0, -3.0, 310.0),
        Vec3::X * 5.0,
    );
    stage.edit(bed).insert(WaterBed);
    let lake = ink(&mut stage, Vec2::splat(600.0), FlowingWater::new(0.5));
    stage
        .edit(lake)
        .insert(Transform::from_rotation(Quat::from_rotation_y(0.1)));
    stage.load().unwrap();
    assert_eq!(
        stage
            .shoot_on(WaterQuality::Enhanced)
            .share(Rect::new(0.0, 0.15, 1.0, 1.0), is_red),
        0.0
    );
    stage.look(vec3(0.0, -1.0, 0.0), vec3(0.0, -2.0, -3.0));
    assert_eq!(stage.shoot().share(WHOLE, is_red), 0.0);
}

#[test]
fn a_rivers_mouth_joins_the_sea_with_no_seam() {
    let mut stage = Stage::new(vec3(10.0, 14.0, 0.0), vec3(10.0, 0.0, 0.0));
    stage.insert_resource(WaterWind::new(7.0, 0.0));
    stage.sky(1.0);
    shelf(&mut stage, [-20.0, 40.0], -2.0);
    stage.spawn(WaterBody::sea());
    let edges = FlowEdges::all(FlowEdge::Open).with_x(FlowEdge::Wall, FlowEdge::Open);
    stage.spawn((
        WaterBody::new(WaterKind::River, WaterShape::Rectangle(Vec2::splat(20.0))),
        FlowingWater::new(0.5).with_edges(edges),
    ));
    stage.spawn((
        FlowSource::new(10.0, 3.0),
        Transform::from_xyz(-5.0, 0.0, 0.0),
    ));
    stage.load().unwrap();
    stage.run_ticks(300).unwrap();
    for tier in TIERS {
        let picture = stage.shoot_on(tier);
        let [river, sea] = [9.0, 10.1]
            .map(|x| picture.mean(stage.between(vec3(x, 0.0, -5.0), vec3(x + 0.9, 0.0, 5.0))));
        assert!(
            river.distance(sea) < 0.08 * sea.length(),
            "{tier:?}: {river} and {sea}"
        );
    }
}

fn scene(name: &str, ticks: u32) -> Capture {
    let capture = capture(example("water").args([
        "--scene",
        name,
        "--fps",
        "6",
        "--ticks",
        &ticks.to_string(),
    ]));
    assert!(!capture.log.contains("bevy_sluice"), "{}", capture.log);
    assert!(
        figure(&capture, "water_in") > 100.0
            && capture.report["water_in"] == capture.report["water_accounted"]
    );
    capture
}

#[test]
fn the_dams_flood_carries_the_crates_through_the_village() {
    let dam = scene("dam", 900);
    assert_in(8.0.., figure(&dam, "crates_carried"));
    assert_in(2.0.., figure(&dam, "houses_marked"));
    assert_in(
        0.05..0.6,
        dam.picture.share(Rect::new(0.3, 0.3, 0.7, 0.8), is_foam),
    );
}

#[test]
fn the_rapids_and_the_waterfall_are_white_where_they_drop() {
    assert_in(
        0.08..0.6,
        scene("rapids", 600)
            .picture
            .share(Rect::new(0.27, 0.38, 0.6, 0.65), is_foam),
    );
    assert_in(
        0.5..,
        scene("waterfall", 600)
            .picture
            .share(Rect::new(0.45, 0.3, 0.55, 0.6), is_foam),
    );
}

#[test]
fn the_mills_wheel_turns_with_its_leat_and_the_sluice_holds_the_pond() {
    // The brook is at its fullest, and then at its least.
    let [high, low] = [1200, 3000].map(|ticks| scene("mill", ticks));
    for mill in [&high, &low] {
        assert_in(1.95..2.05, figure(mill, "pond_level"));
        assert_in(
            0.4..1.0,
            figure(mill, "wheel_rim_speed") / figure(mill, "leat_current"),
        );
    }
    assert_in(
        0.15..,
        figure(&high, "sluice_open") - figure(&low, "sluice_open"),
    );
}
