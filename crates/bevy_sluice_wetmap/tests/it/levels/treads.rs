use super::*;

/// Moves a tread along +X from the origin, and says what it carries at the end. It is lifted between steps if they are long.
fn walk(
    yard: &mut Yard,
    tread: Tread,
    height: f32,
    step: f32,
    metres: f32,
) -> Option<(Liquid, f32)> {
    let foot = yard.world_mut().spawn(tread).id();
    for x in (0..=(metres / step).round() as u32).map(|number| number as f32 * step) {
        for lift in [0.0, 0.2].into_iter().take(if step > 0.3 { 2 } else { 1 }) {
            yard.world_mut()
                .entity_mut(foot)
                .insert(Transform::from_xyz(x, height + lift, 0.0).looking_to(Vec3::X, Vec3::Y));
            yard.run(1);
        }
    }
    yard.world_mut()
        .entity_mut(foot)
        .take::<Tread>()
        .unwrap()
        .load()
}

fn amounts(yard: &mut Yard, from: f32, to: f32) -> Vec<u8> {
    yard.along(line((from, 0.0, 0.0), (to, 0.0, 0.0)))
        .iter()
        .map(|texel| texel.wet)
        .collect()
}

#[test]
fn a_shoe_leaves_ever_fainter_prints_and_the_amount_is_kept() {
    let mut yard = Yard::new(STILL);
    yard.paint(Paint::pour(Vec3::Y, 0.4));
    yard.run(30);
    let on_floor = |yard: &mut Yard| yard.ledger().wet + yard.ledger().soaked;
    let before = on_floor(&mut yard);
    let (liquid, carried) = walk(&mut yard, Tread::shoe(0.28), 0.0, 0.7, 3.5).unwrap();
    let heels: Vec<u8> = (1..=5)
        .map(|print| yard.at((0.7 * print as f32 - 0.1, 0.0, 0.0)).wet)
        .collect();
    assert!(
        liquid == Liquid::BLOOD && heels.is_sorted_by(|a, b| a > b) && heels[4] > 10,
        "{heels:?}"
    );
    assert!(
        amounts(&mut yard, 0.87, 1.23)
            .iter()
            .all(|&amount| amount == 0)
    );
    assert_near(
        (before - on_floor(&mut yard)) as f32,
        carried * 1e4 * 255.0,
        0.001,
    );
}

#[test]
fn a_tyre_leaves_a_patterned_track_and_a_drag_an_unbroken_one_at_any_speed() {
    for step in [0.01, 0.25] {
        for (tread, height, has_gaps) in [
            (Tread::tyre(0.3, 0.2), 0.3, true),
            (Tread::drag(0.5, 0.4), 0.4, false),
        ] {
            let mut yard = Yard::new(STILL);
            yard.paint(spot(0.3, 0.0, 0.5).with_liquid(Liquid::OIL));
            yard.run(6);
            walk(&mut yard, tread, height, step, 2.0);
            let track = amounts(&mut yard, 1.0, 1.5);
            assert!(
                track.iter().any(|&amount| amount > 3) && track.contains(&0) == has_gaps,
                "at {step}: {track:?}"
            );
            assert_eq!(yard.at((1.2, 0.0, 0.3)).wet, 0);
            assert!(
                amounts(&mut yard, 0.1, 0.5)
                    .iter()
                    .any(|&amount| amount < 230)
            );
        }
    }
}

#[test]
fn a_tread_carries_liquid_from_a_level_onto_a_canvas() {
    let mut yard = Yard::new(STILL);
    let mat = yard.block((1.0, 0.0, -0.5), (2.0, 0.01, 0.5));
    yard.world_mut()
        .entity_mut(mat)
        .insert(WetCanvas::default());
    wait_for_files(&mut yard);
    yard.paint(spot(0.0, 0.0, 0.3).with_liquid(Liquid::PAINT));
    walk(&mut yard, Tread::shoe(0.28), 0.0, 0.7, 1.4);
    let heel = yard.ask(move |query, _| query.at(mat, vec3(1.3, 0.01, 0.0), 0.005).unwrap().texel);
    assert_eq!(heel.liquid, Some(Liquid::PAINT));
}
