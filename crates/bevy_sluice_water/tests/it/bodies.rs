use std::f32::consts::FRAC_PI_2;

use bevy::prelude::*;
use bevy_sluice_core::testing::*;
use bevy_sluice_water::*;

use crate::*;

fn lake(shape: WaterShape) -> WaterBody {
    WaterBody::new(WaterKind::Lake, shape)
}

fn level(app: &mut App, x: f32, z: f32) -> Option<f32> {
    sample(app, x, z).map(|sample| sample.level)
}

#[test]
fn a_body_follows_its_transform_and_its_edits() {
    let mut app = app(WaterPlugin);
    let place = Transform::from_xyz(100.0, 3.0, 0.0)
        .with_rotation(Quat::from_rotation_y(FRAC_PI_2))
        .with_scale(vec3(2.0, 1.0, 1.0));
    let body = app
        .world_mut()
        .spawn((
            lake(WaterShape::Rectangle(vec2(10.0, 4.0))).with_flow(Vec2::X),
            place,
        ))
        .id();
    app.insert_resource(WaterWind::new(0.0, 0.0));
    run_ticks(&mut app, 1);
    assert_eq!(
        [
            level(&mut app, 101.9, 9.9),
            level(&mut app, 102.1, 0.0),
            level(&mut app, 100.0, 10.1)
        ],
        [Some(3.0), None, None]
    );
    assert!(
        sample(&mut app, 100.0, 0.0)
            .unwrap()
            .velocity
            .abs_diff_eq(Vec3::NEG_Z, 1e-5)
    );

    app.world_mut()
        .get_mut::<Transform>(body)
        .unwrap()
        .translation
        .y = -1.0;
    app.world_mut().get_mut::<WaterBody>(body).unwrap().shape = WaterShape::Sea;
    run_ticks(&mut app, 1);
    assert_eq!(level(&mut app, 5000.0, 0.0), Some(-1.0));
    app.world_mut().entity_mut(body).remove::<WaterBody>();
    run_ticks(&mut app, 1);
    assert_eq!(level(&mut app, 100.0, 0.0), None);
}

#[test]
fn a_concave_polygon_holds_water_in_either_winding() {
    let mut corners = vec![
        vec2(0.0, 0.0),
        vec2(10.0, 0.0),
        vec2(10.0, 4.0),
        vec2(4.0, 4.0),
        vec2(4.0, 10.0),
        vec2(0.0, 10.0),
        vec2(0.0, 0.0),
    ];
    for _ in 0..2 {
        let mut app = app_with(lake(WaterShape::Polygon(corners.clone())), 0.0);
        let wet = [
            (8.0, 3.99),
            (2.0, 8.0),
            (8.0, 4.01),
            (7.0, 7.0),
            (-0.01, 5.0),
        ]
        .map(|(x, z)| level(&mut app, x, z).is_some());
        assert_eq!(wet, [true, true, false, false, false]);
        corners.reverse();
    }
}

#[test]
fn of_two_levels_the_nearer_answers() {
    let mut app = app_with(WaterBody::sea(), 0.0);
    app.world_mut().spawn((
        lake(WaterShape::Rectangle(Vec2::splat(10.0))),
        Transform::from_xyz(0.0, 20.0, 0.0),
    ));
    run_ticks(&mut app, 1);
    assert_eq!(
        [9.0, 11.0].map(|y| ask(&mut app, |water| water.sample(Vec3::Y * y).unwrap().level)),
        [0.0, 20.0]
    );
    assert_eq!(ask(&mut app, |water| water.sample(Vec3::NAN)), None);
}

#[test]
fn a_grid_gives_its_heights_holes_depths_and_flows() {
    let grid = LiquidGrid::new(uvec2(2, 1), 4.0)
        .with_heights(vec![0.0, 1.0, 2.0, 0.0, 1.0, 2.0])
        .with_holes(vec![false, true])
        .with_fill(GridFill::Depths(vec![1.0, 1.0, 1.0, 5.0, 5.0, 5.0]))
        .with_flows([Vec2::ZERO, Vec2::Y * 2.0, Vec2::ZERO].repeat(2));
    let mut app = app_with(
        WaterBody::new(WaterKind::River, WaterShape::Grid(grid)),
        0.0,
    );
    let wet = sample(&mut app, 2.0, 1.0).unwrap();
    assert_eq!((wet.height, wet.depth, wet.velocity), (0.5, 2.0, Vec3::Z));
    assert_eq!(sample(&mut app, 6.0, 1.0), None);
}

#[test]
fn an_opacity_is_no_depth_and_a_slope_is_no_current() {
    let grid = LiquidGrid::new(UVec2::ONE, 4.0)
        .with_heights(vec![2.0, 0.0, 2.0, 0.0])
        .with_fill(GridFill::Opacities(vec![200; 4]));
    let wet = sample(
        &mut app_with(
            WaterBody::new(WaterKind::River, WaterShape::Grid(grid)),
            0.0,
        ),
        2.0,
        2.0,
    )
    .unwrap();
    assert_eq!(
        (wet.depth, wet.velocity),
        (WaterKind::River.profile().depth, Vec3::ZERO)
    );
}

#[test]
fn a_malformed_body_gets_one_clear_warning_and_other_water_goes_on() {
    let grid = || LiquidGrid::new(uvec2(2, 2), 1.0);
    let polygon = |corners: &[(f32, f32)]| {
        lake(WaterShape::Polygon(
            corners.iter().map(|&corner| corner.into()).collect(),
        ))
    };
    let cases = [
        (
            polygon(&[(0.0, 0.0), (3000.0, 3000.0), (3000.0, 3002.0), (0.0, 2.0)]),
            1.0,
            "split it",
        ),
        (
            lake(WaterShape::Grid(grid().with_heights(vec![0.0; 4]))),
            1.0,
            "`heights` has 4 entries, but the grid has 9 vertices",
        ),
        (
            lake(WaterShape::Grid(grid().with_holes(vec![false; 9]))),
            1.0,
            "`holes` has 9 entries, but the grid has 4 cells",
        ),
        (
            lake(WaterShape::Grid(grid().with_flows(vec![Vec2::NAN; 9]))),
            1.0,
            "entry 0 of `flows` is not finite",
        ),
        (
            lake(WaterShape::Grid(LiquidGrid::new(UVec2::MAX, 1.0))),
            1.0,
            "from 1 to 1024",
        ),
        (polygon(&[(0.0, 0.0), (1.0, 1.0)]), 1.0, "has 2 corners"),
        (
            polygon(&[(0.0, 0.0), (1.0, 1.0), (2.0, 2.0)]),
            1.0,
            "no area",
        ),
        (
            polygon(&[(0.0, 0.0), (2.0, 2.0), (2.0, 0.0), (0.0, 3.0)]),
            1.0,
            "crosses itself",
        ),
        (lake(WaterShape::Rectangle(vec2(-1.0, 1.0))), 1.0, "above 0"),
        (
            WaterBody::sea().with_flow(Vec2::INFINITY),
            1.0,
            "flow is not finite",
        ),
        (WaterBody::sea(), 0.0, "zero scale"),
    ];
    for (body, scale, cause) in cases {
        let mut app = app_with((WaterBody::sea(), Transform::from_xyz(0.0, -5.0, 0.0)), 0.0);
        app.world_mut().spawn((
            Name::new("moat"),
            body,
            Transform::from_scale(Vec3::splat(scale)),
        ));
        let logged = warnings(|| run_ticks(&mut app, 3));
        assert!(
            matches!(&logged[..], [line] if line.contains("moat") && line.contains(cause)),
            "{cause}: {logged:?}"
        );
        assert_eq!(level(&mut app, 0.5, 0.5), Some(-5.0));
    }
}

#[test]
fn a_long_ditch_holds_water_and_a_tilt_changes_no_shape() {
    let ditch = WaterShape::Polygon(vec![
        Vec2::ZERO,
        vec2(2000.0, 0.0),
        vec2(2000.0, 3.0),
        vec2(0.0, 3.0),
    ]);
    let mut app = app_with(
        (
            lake(ditch),
            Transform::from_rotation(Quat::from_rotation_x(1.0)),
        ),
        0.0,
    );
    assert_eq!(
        [0.1, 2.9, 3.1].map(|z| level(&mut app, 1000.0, z).is_some()),
        [true, true, false]
    );
}
