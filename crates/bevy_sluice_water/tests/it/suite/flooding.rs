//! Leaks, swamping, bailing and sinking.

use bevy::prelude::*;
use bevy_sluice_water::*;

use super::*;

fn aboard(app: &App, boat: Entity) -> f32 {
    get::<Bilge>(app, boat).volume
}

fn immersion_at(app: &mut App, boat: Entity, place: Vec3) -> f32 {
    let point = get::<Transform>(app, boat) * place;
    ask(app, |water| water.immersion(point))
}

#[test]
fn a_hole_of_50_square_centimetres_lets_in_torricelli_s_flow_and_sinks_the_boat() {
    let mut app = app(WaterPlugin);
    app.insert_resource(Time::<Fixed>::from_hz(30.0));
    let (mut app, _) = with_still(app, WaterKind::Ocean);
    let boat = bowl(&mut app, vec3(1.0, 1.1, 1.3), default());
    run_ticks(&mut app, 60);
    fit(&mut app, boat, Leak::new(0.005), Vec3::NEG_Y * 0.5);
    run_ticks(&mut app, 15);
    assert_near(2000.0 * aboard(&app, boat), 9.5, 0.5);

    run_ticks(&mut app, 1500);
    let lost_lift = get::<Immersion>(&app, boat).volume - hull_of(&app, boat).mass() / 1025.0;
    assert_near(lost_lift / aboard(&app, boat), 1.0, 0.03);
    assert!(height(&app, boat) < -0.1);
    run_ticks(&mut app, 10_000);
    let depth = -height(&app, boat);
    assert!(depth > 10.0, "{depth}");
    assert_near(immersion_at(&mut app, boat, Vec3::ZERO), depth, 0.01);
    assert_eq!(ask(&mut app, |water| water.level_in(boat)), None);
}

#[test]
fn a_boat_pressed_under_its_rim_is_swamped_unless_it_has_a_deck_and_can_be_bailed() {
    for is_decked in [false, true] {
        let (mut app, _) = still(WaterKind::Ocean);
        let boat = bowl(&mut app, LAUNCH, Transform::from_xyz(0.0, -0.7, 0.0));
        edit::<Boat>(&mut app, boat).is_decked = Some(is_decked);
        run_ticks(&mut app, 300);
        let shipped = aboard(&app, boat);
        assert_eq!(shipped > 0.05, !is_decked, "{shipped}");
        assert_eq!(edit::<Bilge>(&mut app, boat).bail(0.01), shipped.min(0.01));
        edit::<Bilge>(&mut app, boat).pump = 0.01;
        run_ticks(&mut app, 120);
        assert_near(aboard(&app, boat), (shipped - 0.03).max(0.0), 1e-3);
    }
}

#[test]
fn the_water_aboard_is_level_in_a_heeled_hull_and_floats_the_cargo() {
    let (mut app, _) = still(WaterKind::Ocean);
    let boat = bowl(&mut app, SLOOP, default());
    let cargo = drop_in(
        &mut app,
        cuboid(0.3, 0.1, 0.3),
        500.0,
        Transform::from_xyz(0.0, 0.1, 0.0),
    );
    run_ticks(&mut app, 300);
    assert!(height(&app, cargo) < -0.1 && app.world().get::<Immersion>(cargo).is_none());
    edit::<Bilge>(&mut app, boat).volume = 3.0;
    run_ticks(&mut app, 1200);
    let level = ask(&mut app, |water| water.level_in(boat)).unwrap();
    assert_near(get::<Immersion>(&app, cargo).share, 500.0 / 1025.0, 0.03);
    assert_near(height(&app, cargo), level, 0.01);
    let weight = hull_of(&app, boat).mass() + 3.0 * 1025.0 + 36.0;
    assert_near(get::<Immersion>(&app, boat).volume * 1025.0, weight, 10.0);

    edit::<Transform>(&mut app, boat).rotate_z(0.15);
    run_ticks(&mut app, 1);
    let level = ask(&mut app, |water| water.level_in(boat)).unwrap();
    for x in [-0.5, 0.5] {
        assert_near(
            ask(&mut app, |water| {
                water.immersion(vec3(x, level - 0.05, 0.0))
            }),
            0.05,
            1e-4,
        );
    }
}

#[test]
fn a_ship_that_is_dragged_under_has_a_wet_deck_at_once_and_then_floods() {
    let (mut app, _) = still(WaterKind::Ocean);
    let hull = Mesh3d(app.world_mut().add_asset(Cuboid::new(10.0, 2.0, 3.0)));
    let ship = app
        .world_mut()
        .spawn((
            Boat::new(1.0),
            hull,
            force(Vec3::NEG_Y * 4e5),
            Transform::from_xyz(0.0, -2.5, 0.0),
        ))
        .id();
    run_ticks(&mut app, 3);
    assert_near(immersion_at(&mut app, ship, Vec3::Y * 1.01), 1.5, 0.05);
    assert_eq!(immersion_at(&mut app, ship, Vec3::Y * 0.5), 0.0);
    run_ticks(&mut app, 1200);
    assert!(immersion_at(&mut app, ship, Vec3::Y * 0.5) > 10.0);
}
