//! Keels, rudders, sails, planing hulls and propellers.

use bevy::prelude::*;
use bevy_sluice_water::*;

use super::*;

/// What a sloop does in its last 20 seconds of 50, steered this many degrees off a wind of 6 m/s.
struct Passage {
    to_windward: f32,
    speed: f32,
    heel: f32,
}

fn sail(degrees_off: f32, has_keel: bool, rate: u32) -> Passage {
    let mut app = app(WaterPlugin);
    app.insert_resource(Time::<Fixed>::from_hz(rate.into()));
    let mut app = in_wind(app, WaterBody::new(WaterKind::Lake, WaterShape::Sea), 6.0);
    let course = Quat::from_rotation_y((90.0 - degrees_off).to_radians());
    let boat = bowl(&mut app, SLOOP, Transform::from_rotation(course));
    app.world_mut()
        .entity_mut(boat)
        .insert(moving_at(course * Vec3::NEG_Z));
    fit(
        &mut app,
        boat,
        Foil::fin(if has_keel { 2.0 } else { 0.0 }),
        vec3(0.0, -1.2, 0.0),
    );
    fit(&mut app, boat, Foil::sail(30.0), vec3(0.0, 4.0, 0.0));
    let rudder = fit(&mut app, boat, Foil::fin(0.6), vec3(0.0, -0.8, 3.5));
    let mut from = Vec3::ZERO;
    for tenth in 0..500 {
        let pose = get::<Transform>(&app, boat);
        let to_starboard = pose.forward().xz().angle_to((course * Vec3::NEG_Z).xz());
        let helm = (2.0 * to_starboard + 0.7 * spin(&app, boat).y).clamp(-0.35, 0.35);
        let sternway = velocity(&app, boat).dot(*pose.forward()).signum();
        edit::<Foil>(&mut app, rudder).angle = helm * sternway;
        run_ticks(&mut app, rate / 10);
        from = if tenth < 300 { pose.translation } else { from };
    }
    let passage = Passage {
        to_windward: (from.x - get::<Transform>(&app, boat).translation.x) / 20.0,
        speed: velocity(&app, boat).dot(*get::<Transform>(&app, boat).forward()),
        heel: heel_degrees(&app, boat),
    };
    println!(
        "{degrees_off}°, keel {has_keel}, {rate} Hz: {} m/s, {} to windward, heel {}°",
        passage.speed, passage.to_windward, passage.heel
    );
    passage
}

#[test]
fn a_sloop_beats_to_windward_and_heels_but_not_head_to_wind_nor_without_its_keel() {
    let beat = sail(45.0, true, 60);
    assert!(beat.to_windward > 1.0 && (4.0..25.0).contains(&beat.heel));
    let in_irons = sail(0.0, true, 60);
    assert!(in_irons.speed < 0.5 && in_irons.to_windward < 0.3);
    assert!(sail(45.0, false, 60).to_windward < 0.05);
    assert!((1.5..6.0).contains(&sail(180.0, true, 30).speed));
    for rate in [30, 240] {
        assert_near(
            sail(45.0, true, rate).to_windward / beat.to_windward,
            1.0,
            0.1,
        );
    }
}

#[test]
fn a_light_body_with_huge_foils_only_loses_energy() {
    for (rate, speed) in [(30.0, 300.0), (30.0, 2.0), (240.0, 300.0)] {
        let (mut app, _) = still(WaterKind::Lake);
        app.insert_resource(Time::<Fixed>::from_hz(rate));
        let body = drop_in(
            &mut app,
            ball(0.5),
            998.0,
            Transform::from_xyz(0.0, -5.0, 0.0),
        );
        app.world_mut()
            .entity_mut(body)
            .insert(moving_at(vec3(0.3, 0.0, -1.0) * speed));
        for (foil, place) in [
            (Foil::fin(5.0), Vec3::Z),
            (Foil::fin(3.0).with_angle(0.2), Vec3::NEG_Z),
        ] {
            fit(&mut app, body, foil, place);
        }
        let mut before = f32::MAX;
        for _ in 0..120 {
            run_ticks(&mut app, 1);
            // A ball's inertia is two fifths of its mass times the square of its radius.
            let energy = velocity(&app, body).xz().length_squared()
                + 0.1 * spin(&app, body).length_squared();
            assert!(
                energy <= before * 1.001,
                "{energy} after {before}, at {rate} Hz"
            );
            before = energy;
        }
        assert!(before < 0.9 * speed * speed);
    }
}

#[test]
fn a_propeller_pushes_only_under_water() {
    let speeds = [-0.4, 0.0, 0.3].map(|hub| {
        let (mut app, _) = still(WaterKind::Ocean);
        let boat = bowl(&mut app, LAUNCH, default());
        run_ticks(&mut app, 600);
        fit(
            &mut app,
            boat,
            Propeller::new(200.0).with_throttle(1.0),
            Vec3::Y * hub,
        );
        run_ticks(&mut app, 30);
        -velocity(&app, boat).z * hull_of(&app, boat).mass() / (200.0 * 0.5)
    });
    assert!(
        Vec3::from(speeds).abs_diff_eq(vec3(1.0, 0.5, 0.0), 0.15),
        "{speeds:?}"
    );
}

#[test]
fn a_planing_hull_rises_out_of_the_water_and_goes_faster() {
    let [displacing, planing] = [0.0, 5.0].map(|area| {
        let (mut app, _) = still(WaterKind::Ocean);
        let boat = bowl(&mut app, LAUNCH, default());
        fit(&mut app, boat, Foil::planing(area), vec3(0.0, -0.4, 0.0));
        fit(&mut app, boat, Foil::fin(0.3), vec3(0.0, -0.7, 2.0));
        fit(
            &mut app,
            boat,
            Propeller::new(7000.0).with_throttle(1.0),
            vec3(0.0, -0.55, 0.0),
        );
        run_ticks(&mut app, 900);
        let (mut under, mut tilt, mut highest) = (0.0, 0.0_f32, 0.0_f32);
        for _ in 0..300 {
            run_ticks(&mut app, 1);
            let volume = app
                .world()
                .get::<Immersion>(boat)
                .map_or(0.0, |immersion| immersion.volume);
            under += volume * 1025.0 / hull_of(&app, boat).mass() / 300.0;
            (tilt, highest) = (
                tilt.max(heel_degrees(&app, boat)),
                highest.max(height(&app, boat)),
            );
        }
        let speed = velocity(&app, boat).length();
        println!("{speed} m/s, {under} of its weight afloat, up to {tilt}° and {highest} m");
        assert!(tilt < 10.0 && highest < 0.4);
        (speed, under)
    });
    assert!(planing.0 > 1.05 * displacing.0 && planing.1 < 0.7 * displacing.1);
}
