use std::path::Path;

use bevy::prelude::*;

use bevy_sluice_materials::{CombineMode::*, *};
use proptest::{prelude::*, test_runner::RngSeed};

use super::*;

const FILE: &str = "game.surfaces.ron";

fn following(
    folder: &Path,
    file: &'static str,
    degrees: f32,
    ground: &'static str,
    body: impl Bundle,
) -> Rig {
    let mut rig = Rig::slope_within(
        app_with_assets(folder, MaterialsPlugin),
        degrees,
        Surface::named(ground),
        body,
    );
    let source = SurfaceSource(rig.app.world().resource::<AssetServer>().load(file));
    rig.app.world_mut().spawn(source);
    rig
}

#[test]
fn an_edit_of_the_file_wakes_a_sleeping_box_and_a_bad_edit_changes_nothing() {
    for by_handle in [false, true] {
        let folder = tempfile::tempdir().unwrap();
        let write = |friction: &str| {
            std::fs::write(folder.path().join(FILE), format!(r#"(surfaces: {{"slab": (extends: "base"), "base": (friction: {friction}, friction_combine: minimum)}})"#)).unwrap()
        };
        write("0.45");
        let mut rig = Rig::slope_within(
            app_with_assets(folder.path(), MaterialsPlugin),
            20.0,
            Surface::named("slab"),
            (),
        );
        let server = rig.app.world().resource::<AssetServer>().clone();
        if by_handle {
            rig.edit(rig.ground)
                .insert(Surface::from(server.load("game.surfaces.ron#slab")));
        } else {
            rig.app.world_mut().spawn(SurfaceSource(server.load(FILE)));
        }
        // A name is not unknown while its file is on its way.
        assert_eq!(
            warnings(|| {
                rig.run(1);
                wait_for_files(&mut rig.app);
                rig.fall_asleep();
            }),
            [""; 0]
        );
        assert_eq!(rig.combined().friction, 0.45);

        write("0.2");
        rig.app
            .world_mut()
            .resource_mut::<Messages<AssetEvent<SurfaceLibrary>>>()
            .clear();
        server.reload(FILE);
        wait_until(&mut rig.app, |world| {
            !world
                .resource::<Messages<AssetEvent<SurfaceLibrary>>>()
                .is_empty()
        });
        assert_within_3_percent(rig.acceleration(), 1.51);

        write("-1");
        server.reload(FILE);
        wait_until(&mut rig.app, |world| {
            !world.resource::<FileErrors>().0.is_empty()
        });
        assert_within_3_percent(rig.acceleration(), 1.51);
    }
}

#[test]
fn a_handle_gives_its_own_file_s_surface_and_pairs_and_changes_no_other() {
    let folder = tempfile::tempdir().unwrap();
    let own = r#"(surfaces: {"goo": (), "ice": (friction: 0.9)}, pairs: [(between: ("goo", "ice"), friction: 0.1)])"#;
    std::fs::write(folder.path().join("a.surfaces.ron"), own).unwrap();
    std::fs::write(
        folder.path().join("b.surfaces.ron"),
        r#"(surfaces: {"goo": (friction: 0.9)})"#,
    )
    .unwrap();
    let mut rig = following(
        folder.path(),
        "b.surfaces.ron",
        20.0,
        "goo",
        Surface::named("ice"),
    );
    let handle: Handle<LibrarySurface> = rig
        .app
        .world()
        .resource::<AssetServer>()
        .load("a.surfaces.ron#goo");
    rig.edit(rig.ground).insert(Surface::from(handle));
    wait_for_files(&mut rig.app);
    rig.push(-0.5);
    assert_within_3_percent(rig.acceleration(), sliding(20.0, 0.1));
    rig.edit(rig.ground).insert(Surface::named("goo"));
    assert_within_3_percent(rig.acceleration(), sliding(20.0, 0.03));
}

#[test]
fn a_pair_replaces_whatever_the_modes_say() {
    for (ground, body) in [("ice", "rubber"), ("rubber", "ice")] {
        let mut rig = Rig::slope(
            20.0,
            Surface::named(ground),
            (Surface::named(body), grip(0.9, Max)),
        );
        assert_within_3_percent(rig.acceleration(), sliding(20.0, 0.05));
    }
}

#[test]
fn the_first_version_of_the_format_opens_whole() {
    let fixtures = Path::new(&std::env::var("CARGO_MANIFEST_DIR").unwrap()).join("tests/fixtures");
    let mut rig = following(
        &fixtures,
        "v1.surfaces.ron",
        0.0,
        "belt",
        Surface::named("wood"),
    );
    wait_for_files(&mut rig.app);
    rig.run(1);
    let ground = rig.ground;
    let belt = rig
        .ask(move |surfaces| surfaces.at(ground, Vec3::ZERO).cloned())
        .unwrap();
    assert_eq!(
        belt.material,
        PhysicsMaterial {
            friction: 0.6,
            restitution: 0.1,
            friction_combine: Max,
            restitution_combine: Multiply
        }
    );
    assert_eq!(
        (
            belt.static_friction,
            belt.rolling_resistance,
            belt.surface_velocity,
            belt.bounce_threshold
        ),
        (0.9, 0.2, vec3(1.0, 0.0, -2.0), 3.0)
    );
    assert_eq!(belt.surface.as_ref().unwrap().porosity(), Some(0.4));
    assert_eq!(
        belt.surface.unwrap().tags().collect::<Vec<_>>(),
        ["machine", "rubber", "soft"]
    );
    let pair = rig.combined();
    assert_eq!(
        [
            pair.friction,
            pair.static_friction,
            pair.restitution,
            pair.rolling_resistance
        ],
        [0.25, 0.35, 0.45, 0.55]
    );
}

#[test]
fn an_unknown_name_on_a_collider_suggests_the_nearest_and_falls_to_the_default() {
    let mut rig = Rig::slope(35.0, (Name::new("rink"), Surface::named("Ise")), ());
    let logged = warnings(|| assert_within_3_percent(rig.acceleration(), sliding(35.0, 0.5)));
    assert!(
        matches!(&logged[..], [line] if line.contains("rink") && line.contains("did you mean `ice`?")),
        "{logged:?}"
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(4), cases: 24, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_two_built_in_surfaces_slide_as_the_query_says(names in prop::array::uniform2(prop::sample::select(vec!["steel", "glass", "wood", "rubber", "ice", "snow", "concrete", "sand", "mud", "teflon", "grass"]))) {
        let mut rig = Rig::slope(45.0, Surface::named(names[0]), Surface::named(names[1]));
        rig.push(-1.0);
        let measured = rig.acceleration();
        assert_within_3_percent(measured, sliding(45.0, rig.combined().friction));
    }
}

#[test]
fn built_in_pairs_slide_at_the_figures_that_their_sources_give() {
    for (one, other, friction) in [
        ("aluminium", "steel", 0.47),
        ("copper", "steel", 0.36),
        ("wood", "snow", 0.1),
    ] {
        for (ground, body) in [(one, other), (other, one)] {
            let mut rig = Rig::slope(40.0, Surface::named(ground), Surface::named(body));
            assert_within_3_percent(rig.acceleration(), sliding(40.0, friction));
            assert_eq!(rig.combined().friction, friction);
        }
    }
}
