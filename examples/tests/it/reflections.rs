//! The mirror and the march.

use bevy::{pbr::LightEntity, prelude::*, render::RenderApp};
use bevy_sluice::prelude::*;

use crate::stage::*;

/// Bright enough to show in a reflection of 4 %.
const BEACON: Vec3 = vec3(20.0, 0.0, 0.0);

fn mirrored(place: Vec3, level: f32) -> Vec3 {
    place.with_y(2.0 * level - place.y)
}

#[test]
fn a_marker_above_the_frame_is_mirrored_and_the_march_alone_misses_it() {
    let mut stage = Stage::new(Vec3::Y * 2.0, vec3(0.0, 0.0, -5.0));
    stage.water(WaterKind::Ocean, WaterShape::Sea, black);
    let marker = vec3(2.0, 5.0, -10.0);
    stage.unlit(marker - 0.5, marker + 0.5, BEACON);
    // Under the surface, where the mirror must cut it away.
    stage.unlit(vec3(-4.0, -1.5, -6.0), vec3(-1.0, -0.5, -2.0), BEACON);
    let [on, off] = stage.on_and_off(WaterLane::Mirror);
    assert_in(..0.0, stage.project(marker - 0.5).y);

    let red: Vec<Vec2> = on
        .pixels(WHOLE)
        .filter(|&pixel| is_red(on.at(pixel)))
        .map(|pixel| pixel.as_vec2() + 0.5)
        .collect();
    let centre = red.iter().sum::<Vec2>() / red.len() as f32;
    assert_in(
        ..1.5,
        centre.distance(stage.project(mirrored(marker, 0.0)) * SIZE.as_vec2()),
    );
    assert_eq!(off.share(WHOLE, is_red), 0.0);
    assert_eq!(
        stage.shoot_on(WaterQuality::Enhanced).share(WHOLE, is_red),
        0.0
    );
}

#[test]
fn a_dock_shows_its_underside() {
    let mut stage = Stage::new(Vec3::Y * 3.0, vec3(0.0, 0.0, -8.0));
    stage.water(WaterKind::Ocean, WaterShape::Sea, black);
    stage.unlit(vec3(-2.0, 1.0, -10.0), vec3(2.0, 1.1, -7.0), Vec3::Y);
    stage.unlit(vec3(-1.9, 0.99, -9.9), vec3(1.9, 1.01, -7.1), BEACON);
    let [on, off] = stage.on_and_off(WaterLane::Mirror);
    assert_eq!(on.share(stage.at(vec3(0.0, -1.0, -8.5)), is_red), 1.0);
    assert_eq!(off.share(stage.at(vec3(0.0, -1.0, -8.5)), is_red), 0.0);
}

#[test]
fn the_mirror_draws_no_shadow_map_changes_no_shadow_and_compiles_no_mesh_pipeline() {
    let mut stage = Stage::new(vec3(0.0, 4.0, 10.0), Vec3::ZERO);
    stage.edit_camera().insert((
        Msaa::Sample4,
        DistanceFog {
            falloff: FogFalloff::Exponential { density: 0.001 },
            ..default()
        },
    ));
    stage.sun(vec3(1.0, 1.0, 1.0));
    stage.water(WaterKind::Ocean, WaterShape::Sea, black);
    stage.lit(vec3(-6.0, -1.0, -6.0), vec3(6.0, 0.5, 0.0), Vec3::ONE);
    stage.lit(vec3(0.0, 0.5, -2.0), vec3(1.0, 3.0, -1.0), Vec3::ONE);
    let costs = |stage: &mut Stage| {
        stage.settle().unwrap();
        let render_world = stage.sub_app_mut(RenderApp).world_mut();
        (
            render_world
                .query::<&LightEntity>()
                .iter(render_world)
                .count(),
            stage.pipelines("mesh_pipeline").len(),
        )
    };
    stage.insert_resource(
        WaterLanes::default()
            .without(WaterLane::Mirror)
            .without(WaterLane::March),
    );
    let (off, costs_before) = (stage.shoot_on(WaterQuality::High), costs(&mut stage));
    stage.insert_resource(WaterLanes::default().without(WaterLane::March));
    let on = stage.shoot();

    assert!(costs_before.0 > 0 && costs_before.1 > 0);
    assert_eq!(
        (costs(&mut stage), stage.mirror_levels()),
        (costs_before, vec![0.0])
    );
    let island = stage.between(vec3(-4.0, 0.5, -5.5), vec3(4.0, 0.5, -0.3));
    assert_in(0.03..0.5, on.share(island, |colour| colour.y < 0.05));
    assert_eq!(on.changed(&off, island), 0.0);
    assert_in(0.04.., on.mean(stage.at(vec3(-2.0, -0.25, 0.0))).y);
}

#[test]
fn the_march_serves_the_level_that_the_mirror_does_not() {
    let mut stage = Stage::new(Vec3::Y * 4.0, vec3(0.0, 2.0, -12.0));
    let [lower, upper] = [vec2(40.0, 14.0), vec2(40.0, 12.0)]
        .map(|size| stage.water(WaterKind::Lake, WaterShape::Rectangle(size), black));
    stage
        .edit(lower)
        .insert(Transform::from_xyz(0.0, 0.0, -7.0));
    stage
        .edit(upper)
        .insert(Transform::from_xyz(0.0, 2.0, -20.0));
    stage.unlit(
        vec3(-20.0, -1.0, -14.1),
        vec3(20.0, 2.0, -14.0),
        Vec3::Y * 0.5,
    );
    stage.unlit(vec3(-3.0, 2.0, -25.1), vec3(3.0, 5.0, -25.0), BEACON);
    // A ray to the marker passes behind this, and must march on.
    stage.unlit(vec3(-3.0, 3.3, -8.1), vec3(3.0, 3.46, -8.0), Vec3::Z);
    let [on, off] = stage.on_and_off(WaterLane::March);

    assert_eq!(stage.mirror_levels(), [0.0]);
    let reflection = stage.at(mirrored(vec3(0.0, 3.0, -25.0), 2.0));
    assert_eq!(
        [on.share(reflection, is_red), off.share(reflection, is_red)],
        [1.0, 0.0]
    );
    assert_eq!(
        on.share(stage.at(mirrored(vec3(6.0, 3.0, -25.0), 2.0)), is_red),
        0.0
    );
    assert_eq!(
        on.changed(
            &off,
            Rect::new(0.0, stage.project(vec3(0.0, 0.0, -13.5)).y, 1.0, 1.0)
        ),
        0.0
    );

    stage.look(vec3(0.0, 4.0, -12.0), vec3(0.0, 2.0, -18.0));
    stage.shoot();
    assert_eq!(stage.mirror_levels(), [2.0]);
}

#[test]
fn a_game_s_single_camera_matches_while_there_is_a_mirror() {
    #[derive(Resource, Default)]
    struct Seen(Vec<usize>);

    let mut stage = Stage::new(vec3(0.0, 3.0, 10.0), Vec3::ZERO);
    stage.water(WaterKind::Lake, WaterShape::Sea, |_| {});
    stage.shoot_on(WaterQuality::High);
    let look = |_: Single<&Camera3d>,
                _: Single<&Camera>,
                mirrors: Query<&WaterMirror>,
                mut seen: ResMut<Seen>| seen.0.push(mirrors.count());
    stage
        .init_resource::<Seen>()
        .add_systems(FixedUpdate, look)
        .add_systems(Update, look)
        .add_systems(PostUpdate, look.before(TransformSystems::Propagate));
    stage.frame(1, true).unwrap();
    assert_eq!(stage.world().resource::<Seen>().0, [1; 3]);
    assert_eq!(stage.mirror_levels(), [0.0]);
}
