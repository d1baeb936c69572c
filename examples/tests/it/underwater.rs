use bevy::prelude::*;
use bevy_sluice::prelude::*;

use crate::stage::*;

/// Water that takes this much of the light, and gives none of its own.
fn clear_water(stage: &mut Stage, extinction: Vec3) {
    stage.water(WaterKind::Ocean, WaterShape::Sea, |profile| {
        (profile.colour, profile.extinction) = (Vec3::ZERO, extinction)
    });
}

#[test]
fn from_below_the_sky_fills_snell_s_window() {
    let mut stage = Stage::new(Vec3::NEG_Y * 3.0, Vec3::ZERO);
    stage.resize(UVec2::splat(400));
    stage.field_of_view(110.0);
    stage.sky(1.0);
    // The bed of the ocean's profile is a kilometre down, so nothing comes back from it.
    clear_water(&mut stage, Vec3::splat(0.01));
    let picture = stage.shoot();
    let lit = picture.share(WHOLE, |colour| colour.y > 0.15);
    let radius = (lit * 4.0 / std::f32::consts::PI).sqrt() * ops::tan(55_f32.to_radians());
    assert_in(48.2..49.0, ops::atan(radius).to_degrees());
    assert_in(
        0.93..0.97,
        picture.mean(Rect::new(0.48, 0.48, 0.52, 0.52)).y,
    );
}

#[test]
fn things_fade_under_water_by_the_same_extinction_and_a_lane_switches_it() {
    let mut stage = Stage::new(Vec3::NEG_Y * 5.0, vec3(0.0, -5.0, -1.0));
    clear_water(&mut stage, vec3(0.340, 0.0565, 0.0092));
    stage.unlit(vec3(-2.0, -7.0, -11.0), vec3(2.0, -3.0, -10.1), Vec3::ONE);
    for msaa in [Msaa::Off, Msaa::Sample4] {
        stage.edit_camera().insert(msaa);
        let middle = Rect::new(0.48, 0.48, 0.52, 0.52);
        let [on, off] = stage
            .on_and_off(WaterLane::Underwater)
            .map(|picture| picture.mean(middle));
        assert!(on.abs_diff_eq(vec3(0.033, 0.568, 0.912), 0.02), "{on}");
        assert_eq!(off, Vec3::ONE);
    }
}

#[test]
fn a_sunlit_bed_has_caustics_from_under_water_too() {
    let mut stage = Stage::new(Vec3::NEG_Y, vec3(0.0, -2.0, -1.0));
    clear_water(&mut stage, Vec3::splat(0.05));
    stage.sun(vec3(0.2, 1.0, 0.0));
    stage.lit(
        vec3(-20.0, -3.0, -20.0),
        vec3(20.0, -2.0, 20.0),
        Vec3::splat(0.4),
    );
    let [on, off] = stage
        .on_and_off(WaterLane::Caustics)
        .map(|picture| picture.contrast(WHOLE));
    assert!(on > 0.05 && on > 5.0 * off, "{on} {off}");
}

#[test]
fn a_rolled_camera_half_under_shows_one_clean_waterline() {
    let mut stage = Stage::new(Vec3::ZERO, Vec3::NEG_Z);
    stage
        .insert_resource(WaterWind::new(5.0, 30.0))
        .insert_resource(ClearColor(Color::linear_rgb(1.0, 0.0, 0.0)));
    // All that is in the air or reflects it has some red. Under water there is none, and much blue.
    let red = bevy_sluice::water::PaletteKey::new(
        0.0,
        Vec3::ONE,
        vec3(20.0, 0.0, 0.0),
        vec3(20.0, 0.0, 0.0),
    );
    stage.insert_resource(bevy_sluice::water::WaterPalette::new(vec![red]).unwrap());
    stage.sun(Vec3::Y);
    stage.water(WaterKind::Ocean, WaterShape::Sea, |profile| {
        (profile.colour, profile.extinction) = (Vec3::Z * 0.05, vec3(100.0, 100.0, 1.0))
    });
    stage.unlit(vec3(-0.5, -5.0, -3.0), vec3(0.5, 5.0, -2.0), Vec3::X);
    for (roll, msaa) in [
        (0.0, Msaa::Off),
        (0.35, Msaa::Sample4),
        (-0.3, Msaa::Off),
        (0.2, Msaa::Off),
    ] {
        stage.run_ticks(37).unwrap();
        stage.insert_resource(if roll < 0.0 {
            WaterQuality::High
        } else {
            WaterQuality::Enhanced
        });
        let surface = |water: WaterQuery| water.sample(Vec3::NEG_Z * 0.1).unwrap().height;
        let height = stage.world_mut().run_system_cached(surface).unwrap();
        let lens = PerspectiveProjection {
            fov: 1.6,
            ..default()
        };
        stage.edit_camera().insert((
            msaa,
            Projection::from(lens),
            Transform::from_xyz(0.0, height, 0.0).with_rotation(Quat::from_rotation_z(roll)),
        ));
        let picture = stage.shoot();
        let line: Vec<u32> = (0..SIZE.x)
            .map(|x| {
                let is_air: Vec<bool> = (0..SIZE.y)
                    .map(|y| picture.at(uvec2(x, y)).x > 0.1)
                    .collect();
                let first_wet = is_air.iter().position(|is_air| !is_air).unwrap();
                // The surface itself may be a few pixels thick, where it is seen edge on.
                assert!(
                    first_wet > 0 && !is_air[first_wet + 3..].contains(&true),
                    "column {x} at a roll of {roll}"
                );
                first_wet as u32
            })
            .collect();
        assert!(
            line.windows(2).all(|pair| pair[0].abs_diff(pair[1]) <= 2),
            "{line:?}"
        );
        let slope = (line[SIZE.x as usize - 1] as f32 - line[0] as f32) / SIZE.x as f32;
        assert_in(-0.2..0.2, slope - ops::tan(roll));
        assert_in(
            0.99..,
            picture.share(Rect::new(0.4, 0.9, 0.6, 1.0), |colour| colour.z > 0.05),
        );
    }
}

#[test]
fn sunlit_things_darken_with_their_depth() {
    let mut stage = Stage::new(Vec3::NEG_Y, Vec3::NEG_Z);
    clear_water(&mut stage, Vec3::splat(0.1));
    stage.insert_resource(WaterLanes::default().without(WaterLane::Caustics));
    stage.sun(vec3(0.0, 1.0, 1.0));
    stage.lit(
        vec3(-9.0, -40.0, -3.0),
        vec3(9.0, -0.5, -2.0),
        Vec3::splat(0.8),
    );
    let [shallow, deep] = [-3.0, -23.0].map(|y| {
        stage.look(Vec3::Y * y, vec3(0.0, y, -1.0));
        stage.shoot().mean(WHOLE).y
    });
    // Daylight dies away at three tenths of a beam's rate.
    assert_in(-0.02..0.02, deep / shallow - ops::exp(-0.3 * 0.1 * 20.0));
}
