use bevy::prelude::*;
use bevy_sluice::prelude::*;

use crate::stage::*;

fn red_pane(stage: &mut Stage, centre: Vec3) -> Vec3 {
    let glass = StandardMaterial {
        base_color: Color::linear_rgba(1.0, 0.0, 0.0, 0.5),
        alpha_mode: AlphaMode::Blend,
        unlit: true,
        cull_mode: None,
        ..default()
    };
    let world = stage.world_mut();
    let look = (
        Mesh3d(world.add_asset(Plane3d::default().mesh().size(1.5, 1.5))),
        MeshMaterial3d::<StandardMaterial>(world.add_asset(glass)),
    );
    stage.spawn((look, Transform::from_translation(centre)));
    centre
}

#[test]
fn transparent_things_show_on_both_sides_of_the_surface_from_both_sides() {
    let mut stage = Stage::new(Vec3::Y * 14.0, Vec3::ZERO);
    stage.water(WaterKind::Ocean, WaterShape::Sea, |profile| {
        (profile.colour, profile.extinction) = (Vec3::ZERO, Vec3::splat(0.3))
    });
    let panes = [
        vec3(-3.0, 0.7, 0.0),
        vec3(0.0, -1.0, 0.0),
        vec3(3.0, -4.0, 0.0),
    ]
    .map(|centre| red_pane(&mut stage, centre));
    for msaa in [Msaa::Off, Msaa::Sample4] {
        stage.edit_camera().insert(msaa);
        let picture = stage.shoot();
        // Half of the red, and under water what the surface and so many metres let through.
        let expected = [0.5, 0.49 * ops::exp(-0.3), 0.49 * ops::exp(-1.2)];
        for (pane, expected) in panes.into_iter().zip(expected) {
            assert_in(-0.02..0.02, picture.mean(stage.at(pane)).x - expected);
        }
    }
    let classic = stage.shoot_on(WaterQuality::Classic);
    assert!(
        panes
            .iter()
            .all(|&pane| is_red(classic.mean(stage.at(pane))))
    );

    stage.look(vec3(-1.0, -5.0, 0.0), Vec3::NEG_X);
    stage.field_of_view(70.0);
    let from_below = stage.shoot_on(WaterQuality::Enhanced);
    assert!(
        panes[..2]
            .iter()
            .all(|&pane| is_red(from_below.mean(stage.at(pane))))
    );
}

#[test]
fn under_water_transparent_things_fade_with_their_distance() {
    let mut stage = Stage::new(Vec3::NEG_Y * 2.0, Vec3::NEG_Y * 9.0);
    stage.sky(1.0);
    stage.water(WaterKind::Ocean, WaterShape::Sea, |profile| {
        (profile.colour, profile.extinction) = (Vec3::Z * 0.3, Vec3::splat(0.2))
    });
    let panes =
        [vec3(-1.0, -6.0, 0.0), vec3(3.0, -14.0, 0.0)].map(|centre| red_pane(&mut stage, centre));
    for msaa in [Msaa::Off, Msaa::Sample4] {
        stage.edit_camera().insert(msaa);
        let picture = stage.shoot();
        let murk = picture.mean(Rect::new(0.45, 0.0, 0.55, 0.1)).z;
        for pane in panes {
            let (seen, left) = (
                picture.mean(stage.at(pane)),
                ops::exp(-0.2 * pane.distance(Vec3::NEG_Y * 2.1)),
            );
            assert_in(-0.015..0.015, seen.x - 0.5 * left);
            assert_in(-0.03..0.03, seen.z - murk * (1.0 - 0.5 * left));
        }
    }
}

#[test]
fn by_day_transparent_things_darken_with_their_depth() {
    let mut stage = Stage::new(Vec3::NEG_Y * 12.0, Vec3::NEG_Y * 20.0);
    stage.sun(Vec3::Y);
    stage.water(WaterKind::Ocean, WaterShape::Sea, |profile| {
        (profile.colour, profile.extinction) = (Vec3::ZERO, Vec3::splat(0.2))
    });
    let pane = red_pane(&mut stage, Vec3::NEG_Y * 15.0);
    // Daylight dies away at three tenths of a beam's rate.
    let left = ops::exp(-0.2 * (3.0 + 0.3 * 15.0));
    assert_in(
        -0.015..0.015,
        stage.shoot().mean(stage.at(pane)).x - 0.5 * left,
    );
}
