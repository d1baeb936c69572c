use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI};

use bevy::{asset::RenderAssetUsages, mesh::PrimitiveTopology, prelude::*};
use bevy_sluice_core::testing::*;
use bevy_sluice_wetmap::*;

use crate::{STILL, centre_of_mass, dot};

/// One drop in the middle of a wall, which keeps almost none of it.
fn wall_with_a_drop(rotation: Quat) -> (App, Entity) {
    let mut app = app(WetmapPlugin);
    let mut canvas = WetCanvas::new(101, 101).with_settings(WetSettings {
        drip_rate: 0.0,
        ..STILL
    });
    canvas.paint(dot(&canvas, 50, 50, 255));
    let mesh = Mesh3d(app.world_mut().add_asset(Rectangle::from_length(2.0)));
    let turned = app
        .world_mut()
        .spawn(Transform::from_rotation(rotation))
        .with_child((canvas, mesh))
        .id();
    (app, turned)
}

fn run(app: &mut App, ticks: u32) -> Vec2 {
    run_frame(app, ticks);
    let world = app.world_mut();
    centre_of_mass(world.query::<&WetCanvas>().single(world).unwrap()) - 50.0
}

#[test]
fn liquid_runs_down_the_world_at_a_speed_that_follows_the_slope() {
    let cases = [
        (Quat::IDENTITY, vec2(0.0, 12.0)),
        (Quat::from_rotation_z(FRAC_PI_2), vec2(-12.0, 0.0)),
        (Quat::from_rotation_z(-FRAC_PI_4), vec2(6.0, 6.0)),
        (Quat::from_rotation_x(-PI / 3.0), vec2(0.0, 6.0)),
        (Quat::from_rotation_x(-FRAC_PI_2), Vec2::ZERO),
    ];
    for (rotation, expected) in cases {
        let moved = run(&mut wall_with_a_drop(rotation).0, 12);
        assert!(
            moved.distance(expected) < 0.4,
            "{moved}, expected {expected}"
        );
    }
}

#[test]
fn turning_the_object_over_reverses_the_run() {
    let (mut app, parent) = wall_with_a_drop(Quat::IDENTITY);
    assert!(run(&mut app, 10).y > 9.0);
    app.world_mut()
        .get_mut::<Transform>(parent)
        .unwrap()
        .rotate_z(PI);
    assert!(run(&mut app, 14).y < -3.0);
}

#[test]
fn a_mesh_that_cannot_be_painted_gets_one_warning_and_a_good_one_takes_over() {
    let empty = Mesh::new(
        PrimitiveTopology::TriangleList,
        RenderAssetUsages::default(),
    );
    let without_uvs = Mesh::from(Rectangle::default()).with_removed_attribute(Mesh::ATTRIBUTE_UV_0);
    let not_finite = Mesh::from(Rectangle::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, vec![[f32::NAN; 3]; 4]);
    for (mesh, cause) in [
        (empty, "triangles"),
        (without_uvs, "no UVs"),
        (not_finite, "finite"),
    ] {
        let mut app = app(WetmapPlugin);
        let mesh = Mesh3d(app.world_mut().add_asset(mesh));
        let entity = app
            .world_mut()
            .spawn((Name::new("statue"), WetCanvas::default(), mesh))
            .id();
        let logged = warnings(|| run_ticks(&mut app, 4));
        assert!(
            matches!(&logged[..], [line] if line.contains("statue") && line.contains(cause)),
            "{logged:?}"
        );

        let good = Mesh3d(app.world_mut().add_asset(Rectangle::default()));
        app.world_mut()
            .entity_mut(entity)
            .insert(good)
            .get_mut::<WetCanvas>()
            .unwrap()
            .paint(Paint::uv(Vec2::splat(0.5), 0.0));
        run_ticks(&mut app, 1);
        assert_eq!(
            app.world().get::<WetCanvas>(entity).unwrap().ledger().wet,
            255
        );
    }
}

#[test]
fn a_canvas_that_is_ticked_by_hand_knows_that_it_is_a_floor() {
    let mut app = app(WetmapPlugin);
    let floor = app
        .world_mut()
        .spawn((
            WetCanvas::default().with_manual_tick(),
            Transform::from_rotation(Quat::from_rotation_x(-FRAC_PI_2)),
        ))
        .id();
    run_ticks(&mut app, 1);
    let mut canvas = app.world_mut().get_mut::<WetCanvas>(floor).unwrap();
    let drop = dot(&canvas, 50, 50, 255);
    canvas.paint(drop);
    canvas.tick(&WetSettings {
        drip_rate: 0.0,
        ..STILL
    });
    assert_eq!(canvas.texel(50, 50).wet, 255);
}

#[test]
fn overlapping_uvs_get_a_warning() {
    for (mesh, expected) in [
        (Mesh::from(Cuboid::default()), 1),
        (Sphere::new(1.0).mesh().uv(16, 9), 0),
    ] {
        let mut app = app(WetmapPlugin);
        let mesh = Mesh3d(app.world_mut().add_asset(mesh));
        app.world_mut().spawn((WetCanvas::default(), mesh));
        assert_eq!(
            warnings(|| run_ticks(&mut app, 2))
                .iter()
                .filter(|line| line.contains("overlap"))
                .count(),
            expected
        );
    }
}
