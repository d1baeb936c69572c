use std::f32::consts::{PI, TAU};

use super::*;

/// A litre, at 100 texels a metre: 4 m² of a film of 0.25 mm.
const LITRE: u64 = 40_000 * 255;

fn oil(place: impl Into<Vec3>, litres: f32) -> Paint {
    Paint::pour(place.into(), litres).with_liquid(Liquid::OIL)
}

fn four_tiles() -> Yard {
    let mut yard = Yard::new(default());
    for (x, z) in [(-1.0, -1.0), (-1.0, 0.0), (0.0, -1.0), (0.0, 0.0)] {
        yard.block((x, -0.1, z), (x + 1.0, 0.05, z + 1.0));
    }
    yard
}

fn assert_round_puddle_of_a_litre(yard: &mut Yard) {
    assert_near(yard.wet_area(), 0.5, 0.05);
    let radius = (0.5 / PI).sqrt();
    for way in (0..24).map(|step| Quat::from_rotation_y(step as f32 * TAU / 24.0) * Vec3::X) {
        let at = |share: f32| way * radius * share + 0.05 * Vec3::Y;
        assert!(
            yard.along(line(at(0.0), at(0.85)))
                .iter()
                .all(|texel| texel.wet == 255),
            "toward {way}"
        );
        assert_eq!(yard.at(at(1.15)).wet, 0, "toward {way}");
    }
    let ledger = yard.ledger();
    assert!(ledger.refused == 0 && ledger.painted.abs_diff(LITRE) < 1000);
}

#[test]
fn a_litre_where_four_tiles_meet_is_a_round_puddle_of_half_a_square_metre() {
    let mut yard = four_tiles();
    yard.paint(oil(Vec3::Y, 1.0));
    assert!(yard.wet_area() < 0.1, "it takes time to spread");
    yard.run(60);
    assert_round_puddle_of_a_litre(&mut yard);
}

#[test]
fn ten_seconds_of_pouring_make_the_same_puddle() {
    let mut yard = four_tiles();
    (0..600).for_each(|_| yard.paint(oil(Vec3::Y, 1.0 / 600.0)));
    yard.run(5);
    assert_round_puddle_of_a_litre(&mut yard);
}

#[test]
fn a_wall_that_is_sunk_into_the_floor_holds_a_puddle_back() {
    let mut yard = Yard::new(default());
    yard.wall();
    yard.paint(oil((0.0, 1.0, 0.02), 1.0));
    yard.run(60);
    assert_near(yard.wet_area(), 0.5, 0.05);
    assert_eq!(
        [0.5, -0.1, -0.25].map(|z| yard.at((0.0, 0.0, z)).wet),
        [255, 0, 0]
    );
}

#[test]
fn a_run_down_a_sunken_wall_ends_in_a_puddle_on_the_floor() {
    let mut yard = Yard::new(default());
    yard.wall();
    (0..3).for_each(|_| yard.paint(Paint::hit(vec3(0.0, 0.6, 0.0), Vec3::Z, 0.25)));
    assert!(
        yard.along(line((-0.3, 0.0, 0.02), (0.3, 0.0, 0.02)))
            .iter()
            .all(|texel| texel.wet == 0)
    );
    yard.run(400);
    let floor = yard.level().coverage(WetRegion::ALL.floors());
    assert!(floor.share(Liquid::BLOOD) * floor.area() > 0.005);
    assert!(
        yard.along(line((-0.3, 0.0, 0.02), (0.3, 0.0, 0.02)))
            .iter()
            .any(|texel| texel.wet > 40)
    );
    assert!(
        yard.along(line((-0.3, -0.04, 0.0), (0.3, -0.04, 0.0)))
            .iter()
            .all(|texel| texel.wet == 0)
    );
    assert_eq!(yard.ledger().dripped, 0);
}

#[test]
fn liquid_runs_into_a_hollow_and_fills_it_to_a_level() {
    let mut yard = Yard::empty(default());
    let bowl = |place: Vec2| 0.1 * (place.length_squared() - 1.0).min(0.0);
    yard.ground(4.0, 80, bowl);
    yard.paint(oil((0.6, 1.0, 0.3), 4.0));
    yard.run(200);
    // A paraboloid of z = a r² holds π a r⁴ / 2. Its shore stands 2 mm deep, which adds π r² times that.
    let radius = (((0.002_f32 * 0.002 + 2.0 * 0.1 * 0.004 / PI).sqrt() - 0.002) / 0.1).sqrt();
    let wet = [0.9, 1.1]
        .map(|share| vec2(-0.6, -0.8) * radius * share)
        .map(|place| yard.at((place.x, bowl(place), place.y)).wet);
    assert_eq!(wet, [255, 0]);
    assert_eq!(yard.ledger().refused, 0);
}

#[test]
fn a_puddle_overflows_down_steps_and_off_the_level() {
    let mut yard = Yard::empty(default());
    for step in 0..3 {
        let (x, top) = (0.3 * step as f32, 0.4 - 0.2 * step as f32);
        yard.block((-0.5, -0.3, -2.0), (x + 0.2, top, 2.0));
    }
    yard.paint(oil((0.1, 1.0, 0.0), 3.0));
    yard.run(300);
    for (x, y) in [(0.15, 0.4), (0.2, 0.3), (0.3, 0.2), (0.5, 0.1), (0.6, 0.0)] {
        assert!(
            yard.along(line((x, y, -0.3), (x, y, 0.3)))
                .iter()
                .any(|texel| texel.wet > 0),
            "at {x}, {y}"
        );
    }
    let ledger = yard.ledger();
    assert!(ledger.refused == 0 && ledger.dripped > LITRE, "{ledger:?}");
}

#[test]
fn a_puddle_dries_one_film_in_each_span() {
    let mut yard = Yard::new(WetSettings {
        dry_ticks: 64,
        ..STILL
    });
    yard.paint(Paint::pour(Vec3::Y, 0.2));
    yard.run(4 * 64);
    assert_near(yard.ledger().wet as f32, 0.1 * LITRE as f32, 0.15);
    yard.run(5 * 64);
    assert_eq!(
        (yard.ledger().wet, yard.at(Vec3::ZERO).dry_liquid),
        (0, Some(Liquid::BLOOD))
    );
}

#[test]
fn a_canvas_drips_onto_the_level() {
    let mut yard = Yard::new(default());
    let shelf = yard.block((-0.2, 1.0, -0.2), (0.2, 1.1, 0.2));
    yard.world_mut()
        .entity_mut(shelf)
        .insert(WetCanvas::default());
    wait_for_files(&mut yard);
    yard.paint(Paint::hit(Vec3::Y, Vec3::NEG_Y, 0.1));
    yard.run(30);
    assert!(yard.wet_area() > 0.005 && yard.ledger().refused == 0);
}

impl Yard {
    fn turned_block(&mut self, size: Vec3, pose: Transform) {
        let block = self.block(Vec3::ZERO, Vec3::ONE);
        self.world_mut()
            .entity_mut(block)
            .insert(pose.with_scale(size));
    }
}

#[test]
fn a_pen_of_overlapping_walls_is_tight_however_it_is_turned() {
    for (heading, thickness) in [0.0, 0.3, 0.6, 0.7, 0.73, 0.785, 0.8, 1.2]
        .into_iter()
        .flat_map(|heading| [(heading, 0.05), (heading, 0.2)])
    {
        let mut yard = Yard::new(default());
        for side in 0..4 {
            let turn = Quat::from_rotation_y(heading + side as f32 * PI / 2.0);
            yard.turned_block(
                vec3(1.0 + thickness, 0.5, thickness),
                Transform::from_translation(turn * vec3(0.0, 0.15, 0.5)).with_rotation(turn),
            );
        }
        yard.paint(oil(Vec3::Y, 30.0));
        yard.run(90);
        let (area, inside) = (yard.wet_area(), (1.0 - thickness) * (1.0 - thickness));
        assert!(
            (0.95..1.05).contains(&(area / inside)),
            "{area} m² at {heading}, with walls of {thickness}"
        );
    }
}

#[test]
fn liquid_from_a_turned_ramp_makes_one_puddle_at_its_foot() {
    for heading in [0.0, 0.5, 1.0] {
        let mut yard = Yard::new(default());
        let turn = Quat::from_rotation_y(heading);
        yard.turned_block(
            vec3(3.0, 0.2, 1.5),
            Transform::from_xyz(0.0, 0.3, 0.0).with_rotation(turn * Quat::from_rotation_z(0.35)),
        );
        yard.paint(oil(turn * vec3(0.8, 2.0, 0.0), 4.0));
        yard.run(240);
        let foot = WetRegion::within(bevy::math::bounding::Aabb3d::new(
            turn * Vec3::X * -1.2,
            vec3(1.4, 0.001, 1.4),
        ))
        .floors();
        let near = yard.level().coverage(foot);
        assert_near(near.share(Liquid::OIL) * near.area(), 2.0, 0.15);
    }
}

#[test]
fn a_barrel_spreads_to_its_area_by_small_steps() {
    let mut yard = Yard::new(default());
    yard.paint(oil(Vec3::Y, 60.0));
    let mut tiles = 0;
    for _ in 0..400 {
        yard.run(1);
        let now = yard.level().bytes() / 24_000;
        assert!(now - std::mem::replace(&mut tiles, now).min(now) < 40);
    }
    assert_near(yard.wet_area(), 30.0, 0.05);
}

#[test]
fn what_a_prop_cannot_hold_of_a_pour_goes_on_to_the_level() {
    let mut yard = Yard::new(default());
    let prop = yard.block((-0.2, 0.0, -0.2), (0.2, 0.4, 0.2));
    yard.world_mut()
        .entity_mut(prop)
        .insert(WetCanvas::default());
    wait_for_files(&mut yard);
    yard.paint(oil(Vec3::Y, 2.0));
    yard.run(60);
    assert!(yard.ask(move |query, _| query.wet_area(prop)) > 0.16);
    assert_near(yard.wet_area(), 0.9, 0.1);
}
