use bevy::{
    anti_alias::taa::TemporalAntiAliasing,
    camera::{Hdr, Viewport},
    light::{Atmosphere, atmosphere::ScatteringMedium},
    pbr::AtmosphereSettings,
    prelude::*,
};
use bevy_sluice::prelude::*;

use crate::{combinations::combinations, stage::*};

fn post_in_a_sea() -> Stage {
    let mut stage = Stage::new(vec3(-30.0, 2.0, 8.0), vec3(-30.0, 0.0, 0.0));
    stage
        .insert_resource(WaterWind::new(3.0, 0.0))
        .insert_resource(WaterQuality::High);
    stage.sky(0.4);
    stage.beach();
    stage.unlit(
        vec3(-32.0, -3.0, -1.0),
        vec3(-31.0, 3.0, 0.0),
        Vec3::X * 3.0,
    );
    stage.spawn(WaterBody::sea());
    stage
}

#[test]
fn a_resize_and_an_offset_viewport_are_right_on_the_next_frame() {
    let mut stage = post_in_a_sea();
    let whole = stage.shoot();

    stage.resize(uvec2(100, 200));
    let first = stage.next_picture().unwrap();
    assert!(first == stage.shoot());

    let offset = uvec2(60, 30);
    stage.resize(SIZE + offset + 10);
    stage.edit_camera().get_mut::<Camera>().unwrap().viewport = Some(Viewport {
        physical_position: offset,
        physical_size: SIZE,
        ..default()
    });
    let inset = stage.next_picture().unwrap();
    assert_in(
        ..0.001,
        whole.average(WHOLE, |pixel| {
            whole.at(pixel).distance(inset.at(pixel + offset))
        }),
    );
    assert_eq!(inset.mean(Rect::new(0.0, 0.0, 0.2, 1.0)), Vec3::ZERO);
}

#[test]
fn water_off_screen_has_no_copy_and_no_mirror() {
    let mut stage = post_in_a_sea();
    let look_up = |stage: &mut Stage| {
        stage.look(Vec3::Y * 5.0, vec3(0.0, 20.0, -5.0));
        stage.shoot();
    };
    look_up(&mut stage);
    assert!(stage.pipelines("water").is_empty() && stage.mirror_levels().is_empty());
    stage.look(vec3(-30.0, 2.0, 8.0), vec3(-30.0, 0.0, 0.0));
    stage.shoot();
    assert_eq!(
        (
            stage.pipelines("water_scene_copy").len(),
            stage.mirror_levels().len()
        ),
        (1, 1)
    );
    look_up(&mut stage);
    assert!(stage.mirror_levels().is_empty());
}

#[test]
fn water_is_drawn_from_over_and_under_it_by_every_kind_of_camera() {
    draw_with_cameras(&[Light::Plain, Light::Hdr]);
}

#[derive(Clone, Copy, Debug)]
pub enum Light {
    Plain,
    Hdr,
    Atmosphere,
}

/// Bevy does not allow MSAA with TAA, so smoothing is one option with three values.
pub fn draw_with_cameras(lights: &[Light]) {
    let mut stage = Stage::new(Vec3::ONE, Vec3::ZERO);
    stage.resize(uvec2(48, 32));
    stage
        .insert_resource(WaterQuality::High)
        .insert_resource(WaterWind::new(3.0, 0.0));
    stage.sky(0.3);
    stage.sun(vec3(0.3, 1.0, 0.5));
    stage.water(WaterKind::Ocean, WaterShape::Sea, |profile| {
        (profile.colour, profile.extinction) = (Vec3::Y * 0.2, Vec3::ONE)
    });
    // With no water the picture would be this red.
    stage.unlit(
        vec3(-500.0, -21.0, -500.0),
        vec3(500.0, -20.0, 500.0),
        Vec3::X,
    );
    let medium = stage.world_mut().add_asset(ScatteringMedium::default());
    stage.spawn(Atmosphere::earth(medium));

    for kind in combinations([lights.len(), 3, 2, 2]) {
        let (light, smoothing, has_fog, is_orthographic) =
            (lights[kind[0]], kind[1], kind[2] == 1, kind[3] == 1);
        stage.edit_camera().despawn();
        stage.camera = stage.spawn((Stage::linear_camera(), bevy::camera::ShadowLodOrigin));
        let mut camera = stage.edit_camera();
        match light {
            Light::Plain => _ = camera.remove::<Hdr>(),
            Light::Hdr => {}
            Light::Atmosphere => _ = camera.insert(AtmosphereSettings::default()),
        }
        match smoothing {
            0 => {}
            1 => _ = camera.insert(Msaa::Sample4),
            _ => _ = camera.insert(TemporalAntiAliasing::default()),
        }
        if has_fog {
            camera.insert(DistanceFog {
                falloff: FogFalloff::Exponential { density: 0.001 },
                ..default()
            });
        }
        if is_orthographic {
            camera.insert(orthographic(2.0));
        }
        for eye in [vec3(0.0, 6.0, 6.0), vec3(0.0, -2.0, 6.0)] {
            stage.look(eye, eye - vec3(0.0, 1.0, 1.0));
            let seen = stage.shoot().mean(WHOLE);
            assert!(
                seen.y > 0.05 && seen.y > 3.0 * seen.x,
                "camera {kind:?} at {eye} sees {seen}"
            );
            assert_eq!(
                stage.mirror_levels().len(),
                usize::from(eye.y > 0.0),
                "camera {kind:?}"
            );
        }
    }
}

#[test]
fn in_split_screen_each_part_matches_its_camera_drawn_alone() {
    let views = [
        (vec3(-30.0, 2.0, 8.0), Projection::default()),
        (vec3(-42.0, 9.0, -14.0), orthographic(7.0)),
        (vec3(-34.0, -0.8, 3.0), Projection::default()),
    ]
    .map(|(eye, lens)| {
        (
            Transform::from_translation(eye).looking_at(vec3(-31.5, 0.0, 0.0), Vec3::Y),
            lens,
        )
    });
    let mut stage = post_in_a_sea();
    stage.spawn((Swimmer::default(), Transform::from_xyz(-30.0, 0.0, 2.0)));
    stage.run_ticks(90).unwrap();
    let alone = views.clone().map(|view| {
        stage.edit_camera().insert(view);
        stage.shoot()
    });

    stage.edit_camera().despawn();
    stage.resize(SIZE * uvec2(3, 1));
    for (view, order) in views.into_iter().zip(0..) {
        let viewport = Some(Viewport {
            physical_position: uvec2(order * SIZE.x, 0),
            physical_size: SIZE,
            ..default()
        });
        stage.spawn((
            Stage::linear_camera(),
            view,
            Camera {
                order: order as isize,
                viewport,
                ..default()
            },
        ));
    }
    stage.settle().unwrap();
    let together = stage.next_picture().unwrap();
    assert_eq!(stage.mirror_levels().len(), 2);
    for (alone, order) in alone.iter().zip(0..) {
        let difference = |pixel| {
            alone
                .at(pixel)
                .distance(together.at(pixel + uvec2(order * SIZE.x, 0)))
        };
        assert_in(..0.001, alone.average(WHOLE, difference));
        assert_in(0.01.., alone.contrast(WHOLE));
    }
}

#[test]
fn an_orthographic_camera_has_a_true_reflection_of_what_is_out_of_its_view() {
    let mut stage = Stage::new(vec3(0.0, 10.0, 30.0), Vec3::ZERO);
    stage.edit_camera().insert(orthographic(6.0));
    stage.water(WaterKind::Ocean, WaterShape::Sea, black);
    let marker = vec3(2.0, 4.0, -12.0);
    stage.unlit(marker - 0.4, marker + 0.4, Vec3::X * 4.0);
    // What lies under the surface is cut out of the mirror.
    stage.unlit(
        vec3(-50.0, -2.0, -50.0),
        vec3(50.0, -1.0, 50.0),
        Vec3::Y * 4.0,
    );
    let [on, off] = stage.on_and_off(WaterLane::Mirror);
    let image = stage.at(marker.with_y(-marker.y));
    assert!(stage.project(marker).y < 0.0 && is_red(on.mean(image)) && !is_red(off.mean(image)));
    assert_in(0.01..0.03, on.share(WHOLE, is_red));
    assert_in(..0.01, on.mean(WHOLE).y);
}

#[test]
fn with_taa_the_water_keeps_up_with_a_moving_camera() {
    let [smoothed, plain] = [true, false].map(|has_taa| {
        let mut stage = Stage::new(Vec3::Y * 20.0, Vec3::ZERO);
        stage.spawn(WaterBody::new(WaterKind::Lava, WaterShape::Sea));
        stage.insert_resource(
            bevy_sluice::water::LavaGlow::default()
                .with_bloom(bevy_sluice::water::LavaBloom::Off)
                .with_lights(0),
        );
        if has_taa {
            stage.edit_camera().insert(TemporalAntiAliasing::default());
        }
        stage.settle().unwrap();
        for frame in 0..=20 {
            stage.look(
                vec3(0.25 * frame as f32, 20.0, 0.0),
                Vec3::X * 0.25 * frame as f32,
            );
            if frame < 20 {
                stage.frame(0, true).unwrap();
            }
        }
        stage.next_picture().unwrap()
    });
    let error = |shift: u32| {
        plain.average(Rect::new(0.1, 0.1, 0.8, 0.9), |pixel| {
            (smoothed.at(pixel + UVec2::X * shift).x - plain.at(pixel).x).abs()
        })
    };
    assert!(error(0) < 0.55 * error(1), "{} {}", error(0), error(1));
}
