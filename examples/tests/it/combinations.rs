//! Which combinations of options a test tries.

use std::collections::BTreeSet;

/// `scripts/check-release` sets this, for the tests that are too slow to try everything on every change.
pub fn is_exhaustive() -> bool {
    std::env::var_os("SLUICE_EXHAUSTIVE").is_some()
}

/// Choices for options with so many values each: every combination, or else enough to hold every pair of values.
pub fn combinations<const N: usize>(counts: [usize; N]) -> Vec<[usize; N]> {
    if is_exhaustive() {
        all(counts)
    } else {
        pairwise(counts)
    }
}

fn all<const N: usize>(counts: [usize; N]) -> Vec<[usize; N]> {
    let choice = |number: usize| {
        std::array::from_fn(|option| {
            number / counts[..option].iter().product::<usize>() % counts[option]
        })
    };
    (0..counts.iter().product()).map(choice).collect()
}

fn pairs_of<const N: usize>(choice: [usize; N]) -> impl Iterator<Item = [usize; 4]> {
    (0..N).flat_map(move |one| (0..one).map(move |other| [one, choice[one], other, choice[other]]))
}

/// Takes the choice with the most new pairs, until no pair is left.
fn pairwise<const N: usize>(counts: [usize; N]) -> Vec<[usize; N]> {
    let (all, mut chosen) = (all(counts), Vec::new());
    let mut left: BTreeSet<_> = all.iter().copied().flat_map(pairs_of).collect();
    while !left.is_empty() {
        let new_pairs = |choice: &&[usize; N]| {
            pairs_of(**choice)
                .filter(|pair| left.contains(pair))
                .count()
        };
        let best = *all.iter().max_by_key(new_pairs).unwrap();
        pairs_of(best).for_each(|pair| _ = left.remove(&pair));
        chosen.push(best);
    }
    chosen
}

#[test]
fn a_few_choices_hold_every_pair_of_values() {
    let chosen = pairwise([3, 2, 2, 2]);
    let pairs: BTreeSet<_> = chosen.iter().copied().flat_map(pairs_of).collect();
    assert_eq!(pairs.len(), 3 * (3 * 2) + 3 * (2 * 2));
    assert!(chosen.len() <= 8);
}
