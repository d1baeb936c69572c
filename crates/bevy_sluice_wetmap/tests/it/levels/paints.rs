use std::f32::consts::PI;

use bevy::math::bounding::Aabb3d;
use proptest::{prelude::*, test_runner::RngSeed};

use super::*;

#[test]
fn a_stain_has_the_density_asked_for_on_a_floor_of_a_hundred_metres() {
    let mut yard = Yard::new(STILL);
    yard.paint(spot(41.3, -27.9, 0.2));
    // Its edge fades, and holds as much as a sharp one half a texel further in.
    assert_near(yard.ledger().wet as f32 / 255.0, PI * 19.5 * 19.5, 0.02);
    assert_eq!(
        [0.18, 0.215].map(|out| yard.at((41.3 + out, 0.0, -27.9)).wet),
        [255, 0]
    );
}

#[test]
fn a_splash_crosses_from_wall_to_wall_and_onto_the_floor_that_they_are_sunk_into() {
    let mut yard = Yard::new(STILL);
    yard.block((-3.0, -0.1, -0.2), (0.013, 2.5, 0.0));
    yard.block((0.013, -0.1, -0.2), (3.0, 2.5, 0.0));
    yard.paint(Paint::sphere(vec3(0.0, 0.2, 0.2), 0.6));
    let points = line((-0.4, 0.2, 0.0), (0.4, 0.2, 0.0))
        .chain(line((0.1, 0.5, 0.0), (0.1, 0.002, 0.0)))
        .chain(line((0.1, 0.0, 0.002), (0.1, 0.0, 0.5)));
    assert!(yard.along(points).iter().all(|texel| texel.wet == 255));
    for hidden in [
        (0.1, 0.0, -0.1),
        (0.1, 0.0, -0.25),
        (0.1, 0.2, -0.2),
        (0.1, -0.05, 0.0),
    ] {
        assert_eq!(yard.at(hidden).wet, 0, "at {hidden:?}");
    }
}

#[test]
fn a_slanting_shot_into_the_very_seam_stains_both_walls_whole() {
    for from in [
        vec3(-1.5, 1.0, 2.0),
        vec3(1.5, 1.4, 4.85),
        vec3(2.0, 1.0, 2.0),
    ] {
        let mut yard = Yard::new(STILL);
        yard.block((-3.0, -0.1, -0.2), (0.0, 2.5, 0.0));
        yard.block((0.0, -0.1, -0.2), (3.0, 2.5, 0.0));
        for post in [-2.0, 2.0] {
            yard.block((post - 0.2, -0.1, -0.3), (post + 0.2, 2.5, 0.1));
        }
        yard.paint(Paint::ray(
            Ray3d::new(from, Dir3::new(Vec3::Y - from).unwrap()),
            0.4,
        ));
        assert_near(yard.wet_area(), PI * 0.403 * 0.403, 0.02);
    }
}

#[test]
fn surfaces_one_behind_the_other_each_keep_their_own_stain() {
    let mut yard = Yard::new(STILL);
    yard.block((-0.5, 0.08, -0.5), (0.5, 0.1, 0.5));
    yard.paint(Paint::hit(vec3(0.0, 0.1, 0.0), Vec3::Y, 0.2));
    assert_eq!(
        [0.1, 0.0].map(|height| yard.at((0.0, height, 0.0)).liquid),
        [Some(Liquid::BLOOD), None]
    );
    yard.paint(Paint::sphere(vec3(0.0, 0.03, 0.0), 0.2).with_liquid(Liquid::OIL));
    assert_eq!(
        [0.1, 0.0].map(|height| yard.at((0.0, height, 0.0)).liquid),
        [Some(Liquid::BLOOD), Some(Liquid::OIL)]
    );
}

#[test]
fn a_large_burst_is_spread_over_ticks_and_is_all_there_within_six() {
    let mut yard = Yard::new(STILL);
    yard.paint(Paint::sphere(vec3(0.0, 0.5, 0.0), 2.5));
    let whole = PI * (2.5 * 2.5 - 0.5 * 0.5);
    assert!((0.1..0.3).contains(&(yard.wet_area() / whole)));
    yard.run(5);
    assert_near(yard.wet_area(), whole, 0.01);
}

#[test]
fn half_a_floor_is_half_covered_and_the_last_paint_wins() {
    let mut yard = Yard::empty(STILL);
    yard.block((-2.0, -0.3, -2.0), (2.0, 0.0, 2.0));
    let left = Paint::below(Vec3::ZERO, Dir3::X).with_liquid(Liquid::PAINT);
    yard.paint(left);
    yard.run(6);
    let floors = yard.level().coverage(WetRegion::ALL.floors());
    assert_near(floors.area(), 16.0, 1e-4);
    assert_near(floors.share(Liquid::PAINT), 0.5, 0.01);
    assert_near(
        yard.level().coverage(WetRegion::ALL).share(Liquid::PAINT),
        0.5,
        0.01,
    );

    yard.paint(spot(-1.0, 0.0, 0.5).with_liquid(Liquid::OIL));
    let corner = WetRegion::within(Aabb3d::from_min_max(
        vec3(-1.0, 0.0, -1.0),
        vec3(1.0, 1.0, 1.0),
    ))
    .floors();
    let (oil, shares) = (PI * 0.25 / 2.0 / 4.0, yard.level().coverage(corner));
    assert_near(shares.share(Liquid::OIL), oil, 0.03);
    assert_near(shares.share(Liquid::PAINT), 0.5 - oil, 0.02);
    assert_eq!(shares.shares().count(), 2);

    yard.paint(spot(1.0, 1.0, 0.3).with_age(u16::MAX));
    yard.paint(spot(1.0, 1.0, 0.3).with_liquid(Liquid::WATER));
    assert_near(
        yard.level()
            .coverage(WetRegion::ALL.floors())
            .share(Liquid::BLOOD),
        PI * 0.09 / 16.0,
        0.03,
    );
}

#[test]
fn any_clear_liquid_hides_no_dry_stain() {
    use bevy_sluice_core::file::{Document, RonAsset};

    const GIN: Liquid = Liquid::named("gin");
    let mut yard = Yard::empty(STILL);
    yard.block((-2.0, -0.3, -2.0), (2.0, 0.0, 2.0));
    let source = yard.world_mut().spawn_empty().id();
    let give_opacity = |yard: &mut Yard, opacity: f32| {
        let text = format!(r#"(liquids: {{"gin": (opacity: {opacity})}})"#);
        let library = Document::new("bar.liquids.ron", text.as_bytes());
        let library = library.and_then(LiquidLibrary::read).unwrap();
        let library = LiquidSource(yard.world_mut().add_asset(library));
        yard.world_mut().entity_mut(source).insert(library);
        yard.run(2);
    };
    let shares = |yard: &mut Yard| {
        let floors = yard.level().coverage(WetRegion::ALL.floors());
        [Liquid::BLOOD, GIN].map(|liquid| floors.share(liquid) * 16.0 / PI)
    };
    give_opacity(&mut yard, 0.1);
    yard.paint(spot(0.0, 0.0, 0.3).with_age(u16::MAX));
    yard.paint(spot(0.0, 0.0, 0.5).with_liquid(GIN));
    let [blood, gin] = shares(&mut yard);
    assert_near(blood, 0.09, 0.03);
    assert_near(gin, 0.25 - 0.09, 0.03);

    give_opacity(&mut yard, 0.9);
    assert_eq!(shares(&mut yard)[0], 0.0);
}

#[test]
fn a_cloth_and_a_jet_clean_wet_and_dry() {
    let mut yard = Yard::new(STILL);
    yard.paint(spot(0.0, 0.0, 0.5).with_age(u16::MAX));
    yard.paint(spot(0.0, 0.0, 0.5).with_liquid(Liquid::OIL));
    yard.paint(Paint::wipe(
        vec3(-0.3, 0.01, 0.0),
        vec3(0.0, 0.01, 0.0),
        0.1,
    ));
    yard.paint(Paint::jet(
        Ray3d::new(vec3(0.3, 1.0, 0.0), Dir3::NEG_Y),
        0.1,
    ));
    let left = [(-0.2, 0.0), (0.3, 0.0), (0.0, 0.3)]
        .map(|(x, z)| yard.at((x, 0.0, z)))
        .map(|texel| (texel.liquid, texel.dry));
    assert_eq!(
        left,
        [
            (None, 0),
            (Some(Liquid::WATER), 0),
            (Some(Liquid::OIL), 255)
        ]
    );
    assert!(yard.ledger().washed > 0);
}

#[test]
fn a_paint_of_the_world_reaches_canvases_and_other_levels_but_not_through_a_wall() {
    let mut yard = Yard::empty(STILL);
    yard.block((-3.0, -0.2, -3.0), (0.0, 0.0, 3.0));
    yard.wall();
    let [other, near, behind] = [
        yard.block((0.0, -0.2, 0.0), (3.0, 0.0, 3.0)),
        yard.block((-0.3, 0.0, 0.6), (-0.1, 0.2, 0.8)),
        yard.block((-0.3, 0.0, -0.5), (-0.1, 0.2, -0.3)),
    ];
    yard.world_mut()
        .entity_mut(other)
        .insert(WetLevel::default());
    for prop in [near, behind] {
        yard.world_mut()
            .entity_mut(prop)
            .insert(WetCanvas::default());
    }
    wait_for_files(&mut yard);
    yard.paint(Paint::ray(
        Ray3d::new(vec3(-0.1, 2.0, 0.3), Dir3::NEG_Y),
        0.7,
    ));
    yard.run(6);
    let wet = [yard.root, other, near, behind]
        .map(|entity| yard.ask(move |query, _| query.wet_area(entity) > 0.0));
    assert_eq!(wet, [true, true, true, false]);
    let beyond = yard.ask(move |query, _| {
        [0.55, 0.65].map(|x| query.at(other, vec3(x, 0.0, 0.3), 0.01).unwrap().texel.wet)
    });
    assert_eq!(beyond, [255, 0]);
}

#[test]
fn a_door_with_a_canvas_shields_the_wall_behind_it_but_not_from_a_burst_inside_it() {
    let mut yard = Yard::new(STILL);
    yard.wall();
    let door = yard.block((-0.3, 0.0, 0.5), (0.3, 2.0, 0.6));
    yard.world_mut()
        .entity_mut(door)
        .insert(WetCanvas::default());
    wait_for_files(&mut yard);
    for (z, expected) in [(1.0, [0, 255]), (0.55, [255; 2])] {
        yard.paint(Paint::sphere(vec3(0.0, 1.0, z), 1.6));
        yard.run(6);
        assert_eq!([0.0, 1.0].map(|x| yard.at((x, 1.0, 0.0)).wet), expected);
    }
}

#[test]
fn what_cannot_be_used_gets_one_warning_and_the_rest_goes_on() {
    let mut yard = Yard::new(STILL);
    let root = yard.root;
    let warnings = warnings(|| {
        let points = yard.world_mut().add_asset(Mesh::new(
            bevy::mesh::PrimitiveTopology::PointList,
            default(),
        ));
        yard.world_mut()
            .spawn((Name::new("dots"), Mesh3d(points), ChildOf(root)));
        for paint in [
            Paint::uv(Vec2::ZERO, 1.0),
            spot(0.0, 0.0, 0.1).with_liquid(Liquid::named("tar")),
            Paint::pour(Vec3::Y, 2000.0),
        ] {
            yard.level().paint(paint);
        }
        yard.paint(spot(0.0, 0.0, 0.1));
        yard.run(2);
    });
    for cause in ["dots", "no UVs", "tar", "1,000 litres"] {
        assert_eq!(
            warnings
                .iter()
                .filter(|warning| warning.contains(cause))
                .count(),
            1,
            "{cause} in {warnings:?}"
        );
    }
    assert_eq!(yard.at(Vec3::ZERO).wet, 255);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, rng_seed: RngSeed::Fixed(19), failure_persistence: None, ..default() })]

    #[test]
    fn a_disc_has_its_area_on_a_face_at_any_angle(turn in prop::array::uniform3(-3.2_f32..3.2), place in prop::array::uniform3(-40.0_f32..40.0)) {
        let mut yard = Yard::empty(STILL);
        let pose = Transform::from_translation(place.into()).with_rotation(Quat::from_scaled_axis(turn.into()));
        let slab = yard.ground(4.0, 3, |_| 0.0);
        yard.world_mut().entity_mut(slab).insert(pose);
        yard.paint(Paint::hit(pose.translation, *pose.up(), 0.4));
        yard.run(6);
        assert_near(yard.wet_area(), PI * 0.403 * 0.403, 0.02);
        assert!(yard.along(line(pose * vec3(-0.25, 0.0, -0.2), pose * vec3(0.25, 0.0, 0.2))).iter().all(|texel| texel.wet == 255));
    }

    #[test]
    fn the_ledger_balances_whatever_is_done_among_tumbled_boxes(
        boxes in prop::collection::vec(prop::array::uniform6(-1.0_f32..1.0), 1..8),
        deeds in prop::collection::vec((0..6, prop::array::uniform3(-1.0_f32..1.0)), 4..12),
    ) {
        let mut yard = Yard::empty(WetSettings { dry_ticks: 40, ..default() });
        yard.ground(3.0, 6, |place| 0.05 * ops::sin(4.0 * place.x) * place.y);
        let mut spawned = Vec::new();
        for [x, y, z, pitch, yaw, size] in boxes {
            let pose = Transform::from_xyz(x, 0.4 * y, z).with_rotation(Quat::from_scaled_axis(vec3(pitch, yaw, 0.0))).with_scale(Vec3::splat(0.5 + 0.4 * size));
            spawned.push(yard.block(Vec3::ZERO, Vec3::ONE));
            yard.app.world_mut().entity_mut(spawned[spawned.len() - 1]).insert(pose);
        }
        for (deed, place) in deeds {
            let place = Vec3::from(place) * vec3(1.0, 0.3, 1.0) + 0.4 * Vec3::Y;
            match deed {
                0 | 1 => yard.paint(Paint::pour(place, 0.5).with_liquid([Liquid::WATER, Liquid::PAINT][deed as usize])),
                2 | 3 => yard.paint(Paint::sphere(place, 0.5)),
                4 => yard.paint(Paint::wipe(place, -place, 0.3)),
                _ => _ = spawned.pop().map(|gone| yard.world_mut().despawn(gone)),
            }
            yard.run(8);
            let (ledger, saved) = (yard.ledger(), yard.level().to_bytes());
            // Reading a save checks its texels against its ledger.
            prop_assert_eq!(WetLevel::from_bytes(&saved).unwrap().ledger(), ledger);
        }
    }
}
