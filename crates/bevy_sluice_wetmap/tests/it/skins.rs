use std::f32::consts::{FRAC_PI_2, TAU};

use bevy::{
    mesh::{
        VertexAttributeValues,
        skinning::{SkinnedMesh, SkinnedMeshInverseBindposes},
    },
    prelude::*,
};
use bevy_sluice_core::testing::*;
use bevy_sluice_wetmap::*;

use crate::{STILL, stage::*};

/// A leg that hangs from the origin, 1 m long and modelled in centimetres, and its knee at half that.
fn leg(settings: WetSettings) -> (Stage, Entity) {
    let mesh = sheet(uvec2(16, 20), |share| {
        Quat::from_rotation_y(share.x * TAU) * vec3(10.0, 100.0 * (share.y - 1.0), 0.0)
    });
    let heights = mesh
        .attribute(Mesh::ATTRIBUTE_POSITION)
        .unwrap()
        .as_float3()
        .unwrap()
        .iter()
        .map(|position| position[1]);
    let joints: Vec<[u16; 4]> = heights
        .map(|height| [(height < -50.0).into(), 0, 0, 0])
        .collect();
    let mesh = mesh
        .with_inserted_attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT, vec![Vec4::X; joints.len()])
        .with_inserted_attribute(
            Mesh::ATTRIBUTE_JOINT_INDEX,
            VertexAttributeValues::Uint16x4(joints),
        );

    let mut app = app(WetmapPlugin);
    let world = app.world_mut();
    let hip = world.spawn(Transform::from_scale(Vec3::splat(0.01))).id();
    let knee = world
        .spawn((Transform::from_xyz(0.0, -50.0, 0.0), ChildOf(hip)))
        .id();
    let inverse_bindposes = world.add_asset(SkinnedMeshInverseBindposes::from(vec![
        Mat4::IDENTITY,
        Mat4::from_translation(Vec3::Y * 50.0),
    ]));
    let canvas = WetCanvas::default().with_grain(0.0).with_settings(settings);
    (
        Stage::within(
            app,
            mesh,
            (
                canvas,
                SkinnedMesh {
                    inverse_bindposes,
                    joints: vec![hip, knee],
                },
            ),
        ),
        knee,
    )
}

fn bend(stage: &mut Stage, knee: Entity, angle: f32) {
    stage
        .world_mut()
        .get_mut::<Transform>(knee)
        .unwrap()
        .rotation = Quat::from_rotation_z(angle);
}

#[test]
fn a_ray_stains_a_leg_where_it_is_now_and_the_stain_stays_on_the_skin() {
    let (mut stage, knee) = leg(STILL);
    bend(&mut stage, knee, FRAC_PI_2);
    stage.paint(Paint::ray(at_wall(0.0, -0.8), 0.04));
    assert_eq!(
        stage.canvas().ledger().painted,
        0,
        "the shin has left its bind pose"
    );

    stage.paint(Paint::ray(at_wall(0.3, -0.5), 0.04));
    assert_eq!(stage.are_wet([vec3(0.3, -0.5, 0.1)]), [true]);
    assert_near(stage.wet_area(), std::f32::consts::PI * 0.04 * 0.04, 0.2);
    bend(&mut stage, knee, 0.0);
    assert_eq!(
        stage.are_wet([-0.8, -0.7, -0.9].map(|y| vec3(0.0, y, 0.1))),
        [true, false, false]
    );
}

#[test]
fn a_run_follows_the_present_pose() {
    let (mut stage, knee) = leg(WetSettings {
        drip_rate: 0.0,
        ..STILL
    });
    stage.paint(Paint::ray(at_wall(0.0, -0.85), 0.01));
    // The shin is lifted right up, so that down is toward the knee.
    bend(&mut stage, knee, 2.0 * FRAC_PI_2);
    stage.run(30);
    bend(&mut stage, knee, 0.0);
    assert_eq!(
        stage.are_wet([-0.75, -0.92].map(|y| vec3(0.0, y, 0.1))),
        [true, false]
    );
}
