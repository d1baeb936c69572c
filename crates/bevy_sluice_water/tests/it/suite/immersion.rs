use bevy::prelude::*;
use bevy_sluice_water::*;

use super::*;

fn crossings(app: &mut App, ticks: u32) -> (Vec<EnteredWater>, Vec<LeftWater>) {
    let (mut entered, mut left) = (Vec::new(), Vec::new());
    for _ in 0..ticks {
        run_ticks(app, 1);
        entered.extend(
            app.world_mut()
                .resource_mut::<Messages<EnteredWater>>()
                .drain(),
        );
        left.extend(
            app.world_mut()
                .resource_mut::<Messages<LeftWater>>()
                .drain(),
        );
    }
    (entered, left)
}

#[test]
fn a_body_says_once_that_it_has_entered_and_once_that_it_has_left() {
    let (mut app, water) = still(WaterKind::Lake);
    let body = drop_in(
        &mut app,
        metre_cube(),
        700.0,
        Transform::from_xyz(0.0, 2.5, 0.0),
    );
    let (entered, left) = crossings(&mut app, 600);
    assert_eq!((entered.len(), left.len()), (1, 0));
    assert_eq!((entered[0].entity, entered[0].water), (body, water));
    assert_near(-entered[0].velocity.y, (2.0 * 9.81 * 2.0_f32).sqrt(), 0.2);

    app.world_mut()
        .entity_mut(body)
        .insert(Transform::from_xyz(0.0, 50.0, 0.0));
    let (entered, left) = crossings(&mut app, 5);
    assert_eq!((entered.len(), left.len(), left[0].entity), (0, 1, body));
    assert!(app.world().get::<Immersion>(body).is_none());
}

#[test]
fn a_character_knows_how_deep_it_is_in_with_or_without_a_rigid_body() {
    let (mut app, _) = still(WaterKind::Lake);
    let character = || (character(), cuboid(0.3, 0.9, 0.3));
    let bare = app
        .world_mut()
        .spawn((character(), Transform::from_xyz(0.0, -0.3, 0.0)))
        .id();
    let bodied = app
        .world_mut()
        .spawn((character(), KINEMATIC, Transform::from_xyz(5.0, -0.3, 0.0)))
        .id();
    assert_eq!(crossings(&mut app, 30).0.len(), 2);
    for entity in [bare, bodied] {
        assert_near(get::<Immersion>(&app, entity).depth, 1.2, 1e-4);
        assert_near(get::<Immersion>(&app, entity).share, 1.2 / 1.8, 1e-4);
        assert_eq!(height(&app, entity), -0.3);
    }
    assert_eq!(
        ask(&mut app, |water| [1.0, -1.2]
            .map(|y| water.immersion(Vec3::Y * y))),
        [0.0, 1.2]
    );
}

#[test]
fn the_room_under_a_pool_is_dry() {
    let pool = WaterBody::new(WaterKind::Pool, WaterShape::Rectangle(Vec2::splat(10.0)));
    let mut app = app_with((pool, Transform::from_xyz(0.0, 10.0, 0.0)), 0.0);
    let body = drop_in(
        &mut app,
        metre_cube(),
        500.0,
        Transform::from_xyz(0.0, 5.0, 0.0),
    );
    assert_eq!(crossings(&mut app, 30).0, []);
    assert!(height(&app, body) < 4.0);
    assert_eq!(
        ask(&mut app, |water| [9.0, 5.0]
            .map(|y| water.immersion(Vec3::Y * y))),
        [1.0, 0.0]
    );
}
