use super::*;

#[test]
fn two_hundred_bullets_take_under_32_megabytes_and_clearing_gives_them_back() {
    let mut yard = Yard::new(default());
    yard.run(2);
    let mut taken = allocation_counter::measure(|| {
        bullets(200).for_each(|bullet| yard.level().paint(bullet));
        yard.run(5);
    });
    // The count holds the GPU's share too, which is about half.
    let counted = yard.level().bytes();
    assert!(
        counted < 32_000_000 && (taken.bytes_current as u64) < counted,
        "{counted}, {taken:?}"
    );
    taken += allocation_counter::measure(|| {
        yard.level().clear();
        yard.run(1);
    });
    assert!(
        yard.level().bytes() == 0 && taken.bytes_current < 200_000,
        "{taken:?}"
    );
    assert_eq!(yard.ledger().wet, 0);
}

#[test]
fn a_hundred_thousand_bullets_keep_the_budget_and_the_oldest_fade_first() {
    let mut yard = Yard::new(default());
    yard.paint(spot(49.7, 49.7, 0.1).with_age(u16::MAX));
    for (number, bullet) in bullets(100_000).enumerate() {
        yard.level().paint(bullet.with_age(u16::MAX));
        if number % 500 == 0 {
            yard.run(1);
            assert!(yard.level().bytes() <= 128_000_000);
        }
    }
    yard.paint(spot(-49.7, -49.7, 0.1).with_age(u16::MAX));
    let ledger = yard.ledger();
    assert!(yard.level().bytes() > 100_000_000 && ledger.cleared > 10 * ledger.dried);
    assert_eq!(yard.level().faded(), ledger.cleared);
    assert_eq!(
        [49.7, -49.7].map(|side| yard.at((side, 0.0, side)).dry),
        [0, 255]
    );
}

#[test]
fn near_its_budget_a_dry_stain_thins_by_steps_and_an_older_wet_one_stays() {
    let mut yard = Yard::new(STILL);
    yard.paint(spot(5.0, 5.0, 0.02));
    (0..8).for_each(|number| {
        yard.paint(spot(0.16 + 3.2 * number as f32, 0.16, 0.1).with_age(u16::MAX))
    });
    let full = yard.level().clone().with_budget(yard.level().bytes());
    *yard.level() = full;
    let mut amounts: Vec<u16> = (0..120)
        .map(|_| (yard.run(1), yard.at((0.16, 0.0, 0.16)).dry).1)
        .collect();
    amounts.dedup();
    assert!(
        amounts.len() > 6 && amounts.is_sorted_by(|a, b| a > b) && amounts.ends_with(&[0]),
        "{amounts:?}"
    );
    assert_eq!(
        (
            yard.at((5.0, 0.0, 5.0)).wet,
            yard.at((22.56, 0.0, 0.16)).dry
        ),
        (255, 255)
    );
}

#[test]
fn tiles_that_water_has_left_are_given_back() {
    let mut yard = Yard::new(WetSettings {
        dry_ticks: 20,
        ..default()
    });
    yard.paint(spot(0.0, 0.0, 0.5).with_liquid(Liquid::WATER));
    assert!(yard.level().bytes() > 0);
    yard.run(30);
    assert_eq!(yard.level().bytes(), 0);
}
