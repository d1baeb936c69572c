use super::*;

const DOWNPOUR: f32 = 60.0;

/// A hollow 20 cm deep at the origin, and a roof over 10 to 14 m of X.
fn yard() -> Yard {
    let mut yard = Yard::empty(WetSettings {
        dry_ticks: 300,
        ..default()
    });
    yard.ground(40.0, 160, hollow);
    yard.block((10.0, 2.0, -2.0), (14.0, 2.1, 2.0));
    yard
}

fn hollow(place: Vec2) -> f32 {
    0.05 * (place.length_squared() - 4.0).min(0.0)
}

fn rain_at(yard: &mut Yard, x: f32) -> f32 {
    yard.ask(move |query, _| query.rain_at(vec3(x, 0.0, 0.0)))
}

fn puddle_at(yard: &mut Yard, x: f32) -> f32 {
    yard.ask(move |query, _| query.puddle_at(vec3(x, hollow(vec2(x, 0.0)), 0.0)))
}

#[test]
fn rain_wets_open_ground_fills_a_hollow_spares_a_roof_and_dries_with_no_texels() {
    let mut yard = yard();
    yard.insert_resource(WetRain::new(DOWNPOUR));
    yard.run(300);
    let early = puddle_at(&mut yard, 0.0);
    yard.run(900);
    let depths = [0.0, 1.0, 1.9, 6.0].map(|x| puddle_at(&mut yard, x));
    // Its surface is level, so it is shallower by as much as the ground rises.
    assert_near(depths[0] - depths[1], 0.05, 0.02);
    assert!(
        early > 0.0 && depths[0] > 2.0 * early && depths[2..] == [0.0; 2],
        "{early}, {depths:?}"
    );
    assert_eq!([6.0, 12.0].map(|x| rain_at(&mut yard, x)), [1.0, 0.0]);
    let liquids = yard.along([
        vec3(6.0, 0.0, 0.0),
        vec3(12.0, 0.0, 0.0),
        vec3(12.0, 2.1, 0.0),
        vec3(12.0, 2.0, 0.0),
    ]);
    assert!(liquids.iter().map(|texel| texel.liquid).eq([
        Some(Liquid::WATER),
        None,
        Some(Liquid::WATER),
        None
    ]));
    assert_eq!(yard.level().bytes(), 0);

    yard.insert_resource(WetRain::default());
    yard.run(310);
    assert!(rain_at(&mut yard, 6.0) == 0.0 && puddle_at(&mut yard, 0.0) > 0.0);
    yard.run(900);
    assert_eq!(puddle_at(&mut yard, 0.0), 0.0);
}

#[test]
fn slanting_rain_blows_in_under_a_roof() {
    let mut yard = yard();
    yard.insert_resource(WetRain::new(DOWNPOUR).with_slant(vec2(0.5, 0.0)));
    yard.run(100);
    assert_eq!(
        [10.9, 11.1, 14.9, 15.1].map(|x| rain_at(&mut yard, x)),
        [1.0, 0.0, 0.0, 1.0]
    );
}

#[test]
fn rain_washes_the_stains_that_it_reaches_on_levels_and_canvases() {
    let mut yard = yard();
    let props = [7.0, 13.0].map(|x| yard.block((x, 0.0, 1.0), (x + 0.4, 0.4, 1.4)));
    for prop in props {
        yard.world_mut()
            .entity_mut(prop)
            .insert(WetCanvas::default());
    }
    wait_for_files(&mut yard);
    for place in [
        vec3(10.0, 0.0, 0.0),
        vec3(7.2, 0.4, 1.2),
        vec3(13.2, 0.4, 1.2),
    ] {
        yard.paint(
            Paint::hit(place, Vec3::Y, 0.15)
                .with_amount(80)
                .with_age(u16::MAX),
        );
    }
    yard.insert_resource(WetRain::new(200.0));
    yard.run(500);
    assert_eq!([9.9, 10.1].map(|x| yard.at((x, 0.0, 0.0)).dry), [0, 80]);
    assert_eq!(
        props.map(|prop| yard.world().get::<WetCanvas>(prop).unwrap().ledger().dried > 0),
        [false, true]
    );
    assert!(yard.ledger().washed > 0);
}

#[test]
fn a_flood_wets_and_washes_its_own_side_of_a_wall_as_high_as_it_reached() {
    let mut yard = Yard::empty(WetSettings {
        dry_ticks: 300,
        ..default()
    });
    yard.ground(20.0, 1, |_| 0.0);
    yard.wall();
    yard.paint(
        Paint::hit(Vec3::Y, Vec3::Z, 0.3)
            .with_amount(80)
            .with_age(u16::MAX),
    );
    let flood = |yard: &mut Yard, height: Option<f32>, ticks: u32| {
        for _ in 0..ticks {
            yard.level()
                .mark_water(|point| height.filter(|_| point.z > 0.0));
            yard.run(1);
        }
    };
    flood(&mut yard, Some(1.0), 300);
    flood(&mut yard, None, 100);
    let texels = yard.along([
        vec3(0.0, 0.9, 0.0),
        vec3(0.0, 1.1, 0.0),
        vec3(0.0, 0.5, -0.2),
    ]);
    assert!(
        texels.iter().map(|texel| (texel.liquid, texel.dry)).eq([
            (Some(Liquid::WATER), 0),
            (None, 80),
            (None, 0)
        ]),
        "{texels:?}"
    );
    flood(&mut yard, None, 1000);
    assert_eq!(yard.at((0.0, 0.05, 0.0)).liquid, None);
}
