use std::f32::consts::{PI, TAU};

use bevy::{
    asset::RenderAssetUsages,
    mesh::{Indices, PrimitiveTopology},
    prelude::*,
};
use bevy_sluice_core::testing::*;
use bevy_sluice_wetmap::*;
use proptest::{prelude::*, test_runner::RngSeed};

use crate::{STILL, stage::*};

#[test]
fn whatever_is_wrong_with_the_uvs_a_stain_is_in_one_place_and_its_own_size() {
    let faults: [(&str, Option<fn(Vec3) -> Vec2>); 6] = [
        ("missing", None),
        ("clean", Some(|position| position.xy() + 0.5)),
        (
            "mirrored",
            Some(|position| vec2(position.x.abs() * 2.0, position.y + 0.5)),
        ),
        ("tiled", Some(|position| position.xy() * 4.0)),
        ("of zero area", Some(|_| Vec2::splat(0.3))),
        ("not finite", Some(|_| Vec2::NAN)),
    ];
    for (fault, uv) in faults {
        let mesh = uv.map_or_else(wall, |uv| with_uvs(wall(), uv));
        let mut stage = Stage::still(mesh.clone(), default());
        stage.paint(Paint::ray(at_wall(0.25, 0.1), 0.1));
        let stain = stage.wet_box(0.5);
        assert!(
            stain.center().distance(vec2(0.25, 0.1)) < 0.01,
            "{fault}: {stain:?}"
        );
        assert_near(stage.wet_area(), PI * 0.01, 0.1);

        let handle = stage.edit().get::<Mesh3d>().unwrap().clone();
        let kept = stage
            .world()
            .resource::<Assets<Mesh>>()
            .get(&handle)
            .unwrap();
        assert_eq!(
            kept.create_packed_vertex_buffer_data(),
            mesh.create_packed_vertex_buffer_data()
        );
    }
}

#[test]
fn each_face_of_a_cube_has_texels_of_its_own() {
    let mut stage = Stage::still(Cuboid::default(), default());
    stage.paint(Paint::ray(at_wall(0.0, 0.0), 0.2));
    assert_eq!(
        stage.are_wet(
            [
                Vec3::Z,
                Vec3::NEG_Z,
                Vec3::X,
                Vec3::NEG_X,
                Vec3::Y,
                Vec3::NEG_Y
            ]
            .map(|side| side / 2.0)
        ),
        [true, false, false, false, false, false]
    );
}

#[test]
fn a_spiral_ramp_is_not_laid_over_itself() {
    let ramp = |share: Vec2| {
        Quat::from_rotation_y(share.x * 4.0 * TAU) * vec3(0.8 - 0.4 * share.y, 1.6 * share.x, 0.0)
    };
    let mut stage = Stage::still(sheet(uvec2(160, 2), ramp), default());
    let turns = [0.1, 0.35, 0.6, 0.85].map(|along| ramp(vec2(along, 0.5)));
    for (painted, turn) in turns.into_iter().enumerate() {
        stage.paint(Paint::sphere(turn, 0.1));
        assert_eq!(
            stage.are_wet(turns),
            [0, 1, 2, 3].map(|turn| turn <= painted)
        );
    }
}

#[test]
fn a_dip_wets_the_whole_area_of_any_shape() {
    let rope = Cylinder::new(0.002, 2.0).mesh().resolution(4).build();
    let cases = [
        (Sphere::new(0.5).mesh().uv(64, 32), PI, 0.02),
        (Torus::new(0.3, 0.5).into(), 4.0 * PI * PI * 0.04, 0.02),
        (Cuboid::new(1.0, 0.2, 0.5).into(), 1.6, 0.04),
    ];
    for (mesh, area, share) in cases {
        let mut stage = Stage::still(mesh, default());
        stage.paint(Paint::below(Vec3::Y * 9.0, Dir3::Y));
        assert_near(stage.wet_area(), area, share);
    }
    // Far thinner than a texel, and still wet all along.
    let mut stage = Stage::still(rope, default());
    stage.paint(Paint::below(Vec3::ZERO, Dir3::Y));
    assert_eq!(
        stage.are_wet([-0.9, -0.4, -0.1, 0.1].map(|y| Vec3::Y * y)),
        [true, true, true, false]
    );
}

#[test]
fn the_size_follows_the_density_up_to_the_limit() {
    let size = |side: f32, canvas: WetCanvas| {
        Stage::new(Rectangle::new(side, side / 2.0), canvas)
            .canvas()
            .size()
    };
    assert_eq!(size(2.0, WetCanvas::default()), uvec2(256, 128));
    assert_eq!(size(2.0, WetCanvas::from_density(32.0)), uvec2(64, 32));
    assert_eq!(size(900.0, WetCanvas::default()), uvec2(2048, 1024));
    assert_eq!(size(2.0, WetCanvas::new(50, 70)), uvec2(50, 70));
}

#[test]
fn instances_share_a_layout_which_follows_their_scale_until_they_are_painted() {
    let mut stage = Stage::still(Rectangle::default(), default());
    let twin = stage.edit().clone_and_spawn();
    wait_for_files(&mut stage);
    let layouts = |stage: &Stage| {
        [stage.entity, twin].map(|entity| stage.world().get::<WetLayout>(entity).unwrap().clone())
    };
    assert_eq!(layouts(&stage)[0].mesh, layouts(&stage)[1].mesh);

    stage.paint(Paint::ray(at_wall(0.0, 0.0), 0.1));
    for entity in [stage.entity, twin] {
        stage
            .world_mut()
            .entity_mut(entity)
            .insert(Transform::from_scale(Vec3::splat(4.0)));
    }
    stage.update();
    wait_for_files(&mut stage);
    assert_eq!(layouts(&stage).map(|layout| layout.size.x), [128, 512]);
    assert_eq!(stage.are_wet([Vec3::X * 0.35]), [true]);
}

fn warnings_for(mesh: Mesh, canvas: WetCanvas) -> (Vec<String>, Stage) {
    let mut stage = Stage::still(wall(), default());
    let mesh = Mesh3d(stage.world_mut().add_asset(mesh));
    stage.edit().insert((Name::new("statue"), mesh, canvas));
    let logged = warnings(|| {
        wait_for_files(&mut stage);
        (0..3).for_each(|_| stage.paint(Paint::below(Vec3::Y * 99.0, Dir3::Y)));
    });
    (logged, stage)
}

#[test]
fn a_size_that_cannot_hold_the_islands_names_one_that_can() {
    let shards = || {
        triangles(
            (0..400)
                .flat_map(|shard| {
                    [Vec3::ZERO, Vec3::X, Vec3::Y]
                        .map(|corner| corner * 0.05 + Vec3::Z * shard as f32 * 0.2)
                })
                .collect(),
        )
    };
    let (logged, _) = warnings_for(shards(), WetCanvas::new(64, 64));
    assert!(
        matches!(&logged[..], [line] if line.contains("statue") && line.contains("400 islands") && line.contains("100x100")),
        "{logged:?}"
    );
    let (logged, mut stage) = warnings_for(shards(), WetCanvas::new(100, 100));
    assert!(
        logged.is_empty() && stage.canvas().ledger().painted > 0,
        "{logged:?}"
    );
}

#[test]
fn a_bad_mesh_gets_one_message_and_a_good_one_takes_over() {
    let good = [Vec3::ZERO, Vec3::X, Vec3::Y];
    let mut on_the_gpu = wall();
    on_the_gpu.asset_usage = RenderAssetUsages::RENDER_WORLD;
    let cases = [
        (Mesh::new(default(), default()), "no triangles", false),
        (
            Mesh::new(PrimitiveTopology::LineList, default())
                .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, good.to_vec()),
            "no triangles",
            false,
        ),
        (on_the_gpu, "MAIN_WORLD", false),
        (triangles(vec![Vec3::NAN; 3]), "not finite", false),
        (
            triangles(vec![Vec3::ZERO, Vec3::X, Vec3::X * 2.0]),
            "degenerate",
            false,
        ),
        (
            triangles([good, [Vec3::NAN; 3]].concat()),
            "1 of its mesh's 2 triangles",
            true,
        ),
        (triangles([good, [Vec3::X; 3]].concat()), "degenerate", true),
        (
            triangles(good.to_vec()).with_inserted_indices(Indices::U16(vec![0, 1, 2, 0, 1, 9])),
            "missing",
            true,
        ),
    ];
    for (mesh, cause, takes_paint) in cases {
        let (logged, mut stage) = warnings_for(mesh, WetCanvas::default().with_settings(STILL));
        assert!(
            matches!(&logged[..], [line] if line.contains("statue") && line.contains(cause)),
            "{logged:?}"
        );
        assert_eq!(stage.canvas().ledger().painted > 0, takes_paint, "{cause}");

        let good = Mesh3d(stage.world_mut().add_asset(wall()));
        stage.edit().insert(good);
        wait_for_files(&mut stage);
        stage.paint(Paint::ray(at_wall(0.0, 0.0), 0.1));
        assert_near(stage.wet_area(), PI * 0.01, 0.1);
    }
}

#[test]
fn a_mesh_that_is_edited_keeps_its_stains_only_if_they_still_fit() {
    let mut stage = Stage::still(Cuboid::default(), default());
    stage.paint(Paint::ray(at_wall(0.0, 0.0), 0.1));
    let (handle, painted) = (
        stage.edit().get::<Mesh3d>().unwrap().clone(),
        stage.canvas().ledger().painted,
    );
    let replace = |stage: &mut Stage, mesh: Mesh| {
        stage
            .world_mut()
            .resource_mut::<Assets<Mesh>>()
            .insert(&handle, mesh)
            .unwrap();
        stage.update();
        wait_for_files(stage);
        let ledger = stage.canvas().ledger();
        (
            ledger.wet,
            ledger.cleared,
            stage.edit().contains::<WetImages>(),
        )
    };
    assert_eq!(
        replace(
            &mut stage,
            with_uvs(Cuboid::default().into(), Vec3::truncate)
        ),
        (painted, 0, true)
    );
    assert_eq!(
        replace(&mut stage, Sphere::default().into()),
        (0, painted, false)
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(2), cases: 150, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_soup_of_triangles_takes_paint_without_a_panic(
        corners in prop::collection::vec(prop::array::uniform3(prop_oneof![20 => -1.0..1.0_f32, 10 => Just(0.0), 10 => Just(0.5), 1 => Just(1e9), 1 => Just(1e-9), 1 => Just(f32::INFINITY)]), 3..12),
        indices in prop::collection::vec(0..12_u16, 3..90),
        size in prop::option::of((1..90_u32, 1..90_u32)),
    ) {
        let mesh = with_uvs(triangles(corners.into_iter().map(Vec3::from).collect()), Vec3::truncate).with_inserted_indices(Indices::U16(indices));
        let canvas = size.map_or(WetCanvas::from_density(12.0), |(width, height)| WetCanvas::new(width, height));
        let mut stage = Stage::new(mesh, (canvas.with_settings(WetSettings { humidity: 1.0, ..default() }), CatchesDrips));
        for paint in [Paint::sphere(Vec3::ZERO, 0.7), Paint::uv(Vec2::ZERO, 0.5), Paint::spatter(Vec3::Z * 3.0, vec3(0.1, 0.1, -9.0), 0.3), Paint::rain(Dir3::NEG_Y, 1e-15, 0.1)] {
            stage.paint(paint);
        }
        let ledger = stage.canvas().ledger();
        prop_assert_eq!(ledger.painted, ledger.accounted());
    }
}

#[test]
fn a_clean_mesh_is_laid_out_for_the_scale_that_it_has_when_paint_comes() {
    let mut stage = Stage::still(wall(), Transform::from_scale(Vec3::splat(0.05)));
    stage.paint(Paint::ray(at_wall(0.0, 0.0), 0.01));
    stage.canvas().clear();
    // No frame falls between the scaling and the paint.
    stage.edit().insert(Transform::default());
    stage.paint(Paint::ray(at_wall(0.0, 0.0), 0.1));
    wait_for_files(&mut stage);
    stage.run(1);
    assert_near(stage.wet_area(), PI * 0.01, 0.1);
}
