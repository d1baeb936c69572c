use bevy::{
    light::{Atmosphere, atmosphere::ScatteringMedium},
    pbr::AtmosphereSettings,
    prelude::*,
};
use bevy_sluice::prelude::*;

use crate::{
    cameras::{Light, draw_with_cameras},
    stage::*,
};

#[test]
#[ignore = "needs a GPU or a newer Mesa than 22: see scripts/newer-driver"]
fn water_is_drawn_by_every_kind_of_camera_that_has_an_atmosphere() {
    draw_with_cameras(&[Light::Atmosphere]);
}

#[test]
#[ignore = "needs a GPU or a newer Mesa than 22: see scripts/newer-driver"]
fn water_reflects_the_atmosphere_s_sunset_and_is_hazed_by_it() {
    let mut stage = Stage::new(Vec3::Y * 2.0, vec3(0.0, 2.0, -1.0));
    stage.edit_camera().insert((
        AtmosphereSettings::default(),
        bevy::camera::Exposure { ev100: 7.5 },
    ));
    let medium = stage.world_mut().add_asset(ScatteringMedium::default());
    stage.spawn(Atmosphere::earth(medium));
    stage.sun(vec3(1.2, 0.05, -1.0));
    let sea = stage.water(WaterKind::Ocean, WaterShape::Sea, black);
    let picture = stage.shoot();
    for across in [-0.5, 0.5] {
        // Ten degrees over and under the horizon, where the surface reflects 0.348.
        let way = vec3(across, 0.0, -1.0).normalize() * 20.0;
        let [sky, sea] = [1.0, -1.0]
            .map(|side| picture.mean(stage.at(way + Vec3::Y * (2.0 + side * 20.0 * 0.176))));
        assert!(
            sky.min_element() > 0.02 && (sea / sky).abs_diff_eq(Vec3::splat(0.348), 0.05),
            "{sea} under {sky}"
        );
    }

    // From 3 km up, the air between adds light to a sea that has next to none of its own.
    stage.look(Vec3::Y * 3000.0, vec3(0.0, 0.0, -4000.0));
    stage.edit(sea).despawn();
    stage.water(WaterKind::Ocean, WaterShape::Sea, |profile| {
        black(profile);
        profile.reflectivity = 0.0;
    });
    assert_in(0.003.., stage.shoot().mean(WHOLE).z);
}
