//! Caustics, glints, and sheltered water.

use bevy::prelude::*;
use bevy_sluice::prelude::*;

use crate::stage::*;

#[test]
fn caustics_move_on_sunlit_shallows_and_never_in_shadow_at_depth_or_on_land() {
    let mut stage = Stage::new(Vec3::Y * 10.0, Vec3::ZERO);
    stage.sun(vec3(0.0, 1.0, -0.6));
    let grey = Vec3::splat(0.4);
    // Unlit, so that even the bed in shadow is bright enough to show any web.
    stage.unlit(vec3(-9.0, -2.0, -9.0), vec3(2.0, -1.0, 9.0), grey);
    stage.unlit(vec3(2.0, -9.0, -9.0), vec3(19.0, -8.0, 9.0), grey);
    stage.unlit(vec3(-9.0, 0.1, 3.0), vec3(9.0, 0.2, 9.0), grey);
    stage.lit(vec3(-12.0, 20.0, -22.0), vec3(-2.0, 20.1, -2.0), grey);
    stage.water(WaterKind::Ocean, WaterShape::Sea, |profile| {
        profile.extinction = Vec3::splat(0.02)
    });
    let [on, off] = stage.on_and_off(WaterLane::Caustics);
    let strip = |from: f32, to: f32| stage.between(vec3(from, 0.0, -3.0), vec3(to, 0.0, 2.5));
    let (shadowed, sunlit, deep) = (strip(-5.5, -2.5), strip(-1.3, 1.5), strip(2.5, 5.5));
    assert_in(0.04.., on.contrast(sunlit));
    assert_in(..0.005, off.contrast(sunlit));
    assert_in(0.85..1.15, on.mean(sunlit).y / off.mean(sunlit).y);
    for area in [shadowed, deep, Rect::new(0.0, 0.9, 1.0, 1.0)] {
        assert_eq!(on.changed(&off, area), 0.0, "{area:?}");
    }
    stage.run_ticks(20).unwrap();
    assert_in(0.3.., stage.shoot().changed(&on, sunlit));
}

fn rippled_black_sea() -> Stage {
    let mut stage = Stage::new(Vec3::Y * 3.0, vec3(0.0, 0.0, -15.0));
    stage.insert_resource(WaterWind::new(3.0, 90.0));
    stage.water(WaterKind::Ocean, WaterShape::Sea, black);
    stage
}

#[test]
fn a_low_sun_lays_a_path_that_a_shadow_cuts() {
    let mut stage = rippled_black_sea();
    stage.sun(vec3(0.0, 0.2, -1.0));
    let [on, off] = stage.on_and_off(WaterLane::Glints);
    let path = stage.between(vec3(-0.7, 0.0, -12.0), vec3(0.7, 0.0, -20.0));
    assert_in(0.3.., on.mean(path).y);
    assert_in(..0.001, off.mean(path).y);
    assert_in(..0.002, on.mean(Rect::new(0.0, 0.3, 0.15, 0.6)).y);

    stage.unlit(vec3(-5.0, 3.5, -46.0), vec3(5.0, 9.0, -45.0), Vec3::ZERO);
    assert_in(..0.01, stage.shoot().mean(path).y);
}

#[test]
fn point_and_spot_lights_glint_in_their_own_colours() {
    let mut stage = rippled_black_sea();
    let place =
        |x| Transform::from_xyz(x, 3.0, -24.0).looking_at(vec3(x / 2.0, 0.0, -12.0), Vec3::Y);
    stage.spawn((
        PointLight {
            color: Color::linear_rgb(1.0, 0.0, 0.0),
            intensity: 2e6,
            range: 60.0,
            ..default()
        },
        place(-8.0),
    ));
    stage.spawn((
        SpotLight {
            color: Color::linear_rgb(0.0, 0.0, 1.0),
            intensity: 2e6,
            range: 60.0,
            ..default()
        },
        place(8.0),
    ));
    let [on, off] = stage.on_and_off(WaterLane::Glints);
    let [left, right] = [-4.0, 4.0]
        .map(|x| on.mean(stage.between(vec3(x - 1.0, 0.0, -10.0), vec3(x + 1.0, 0.0, -14.0))));
    assert!(
        left.x > 0.05 && left.z < 0.005 && right.z > 0.05 && right.x < 0.005,
        "{left} {right}"
    );
    assert_in(..0.001, off.mean(WHOLE).max_element());
}

#[test]
fn far_water_sparkles_and_does_not_fizz() {
    let mut stage = rippled_black_sea();
    stage.insert_resource(WaterWind::new(7.0, 90.0));
    let sun = stage.sun(vec3(0.0, 0.2, -1.0));
    stage
        .edit(sun)
        .get_mut::<DirectionalLight>()
        .unwrap()
        .illuminance = 0.1 * WHITE_LUX;
    stage
        .edit_camera()
        .insert(Projection::from(PerspectiveProjection {
            fov: 0.1,
            ..default()
        }));
    stage.look(Vec3::Y * 10.0, vec3(0.0, 0.0, -250.0));
    let before = stage.shoot();
    stage.run_ticks(1).unwrap();
    let after = stage.shoot();
    let far = Rect::new(0.3, 0.15, 0.7, 0.6);
    let flicker = after.average(far, |pixel| (after.at(pixel).y - before.at(pixel).y).abs());
    assert_in(0.05.., before.contrast(far) / before.mean(far).y);
    assert_in(..0.1, flicker / before.contrast(far));
}

#[test]
fn a_canal_drifts_in_a_dead_calm_and_a_lake_lies_still() {
    for (kind, expected) in [
        (WaterKind::Canal, 0.03..1.01),
        (WaterKind::Lake, 0.0..0.0001),
    ] {
        let mut stage = Stage::new(Vec3::Y, vec3(0.0, 0.0, -6.0));
        stage.sky(1.0);
        stage.spawn(WaterBody::new(kind, WaterShape::Sea));
        let [on, off] = stage.on_and_off(WaterLane::Sheltered);
        let near = Rect::new(0.0, 0.35, 1.0, 0.6);
        assert_in(expected.clone(), on.changed(&off, near));
        stage.run_ticks(90).unwrap();
        assert_in(expected, stage.shoot().changed(&on, near));
    }
}

#[test]
fn a_pool_has_its_authored_colour_and_reflects_the_fog_in_place_of_sky() {
    let mut stage = Stage::new(Vec3::Y, vec3(0.0, 0.0, -3.0));
    stage.sky(1.0);
    stage.edit_camera().insert(DistanceFog {
        color: Color::linear_rgb(1.0, 0.0, 0.0),
        falloff: FogFalloff::Exponential { density: 1e-5 },
        ..default()
    });
    stage.water(
        WaterKind::Pool,
        WaterShape::Rectangle(Vec2::splat(60.0)),
        |profile| profile.colour = vec3(0.0, 0.0, 0.5),
    );
    let [on, off] = stage.on_and_off(WaterLane::Sheltered);
    let (steep, grazing) = (
        stage.at(vec3(0.0, 0.0, -1.3)),
        stage.at(vec3(0.0, 0.0, -10.0)),
    );
    assert!(
        on.mean(steep).abs_diff_eq(vec3(0.04, 0.0, 0.48), 0.02),
        "{}",
        on.mean(steep)
    );
    assert!(on.mean(grazing).x > 0.4 && on.mean(grazing).y < 0.01 && off.mean(grazing).y > 0.4);
}

#[test]
fn a_river_is_carried_along_its_authored_flow() {
    let mut stage = Stage::new(Vec3::Y * 4.0, Vec3::ZERO);
    stage.sky(1.0);
    let river = stage.water(WaterKind::River, WaterShape::Sea, |profile| {
        profile.drift = 0.0
    });
    assert_in(..0.002, stage.shoot().contrast(WHOLE));

    // In a fifth of a second, 2 m/s is 15 pixels.
    stage.edit(river).get_mut::<WaterBody>().unwrap().flow = Vec2::X * 2.0;
    let before = stage.shoot();
    stage.run_ticks(12).unwrap();
    let after = stage.shoot();
    let mismatch = |shift: i32| {
        after.average(Rect::new(0.2, 0.0, 0.8, 1.0), |pixel| {
            (after.at(pixel).y - before.at(pixel.wrapping_add_signed(ivec2(-shift, 0))).y).abs()
        })
    };
    assert_in(
        14.0..=17.0,
        (-30..30)
            .min_by(|&a, &b| mismatch(a).total_cmp(&mismatch(b)))
            .unwrap() as f32,
    );
}
