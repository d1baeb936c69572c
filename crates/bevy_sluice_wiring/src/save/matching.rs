//! Which entity each member of a save is.
//!
//! Entities of one name, or of none, go by their order. That holds only while their number is what it was.

use bevy::{
    ecs::entity::EntityHashSet,
    platform::collections::{HashMap, HashSet},
    prelude::*,
};

use super::{
    Contents, Member,
    address::{Address, Addresses, Group},
    lookup::WorldLookup,
};
use crate::{Wiring, members::Members};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Match {
    Found(Entity),
    Missing,
    /// It could be any of several, or gone.
    Doubtful,
}

impl Match {
    pub fn entity(self) -> Option<Entity> {
        match self {
            Self::Found(entity) => Some(entity),
            _ => None,
        }
    }
}

pub(super) struct Matches {
    /// One match for each member of the save.
    pub members: Vec<Match>,
    /// The entities that a doubtful member could be. A restore leaves them as they are.
    pub spared: EntityHashSet,
    pub by_address: HashMap<Address, Entity>,
}

impl Matches {
    pub fn new(
        world: &World,
        present: &Members,
        addresses: Addresses,
        saved: &Contents,
        lookup: &WorldLookup,
    ) -> Self {
        let recounted = recounted_groups(&addresses, saved);
        let is_doubtful = |address: &Address| {
            !recounted.is_empty()
                && address
                    .groups()
                    .any(|(group, _)| recounted.contains(&group))
        };
        let by_address: HashMap<_, _> = addresses
            .of
            .into_iter()
            .map(|(entity, address)| (address, entity))
            .collect();
        let find_inside = |member: &Member| match by_address.get(&member.address) {
            _ if is_doubtful(&member.address) => Match::Doubtful,
            Some(&entity) if !member.address.outside => Match::Found(entity),
            _ => Match::Missing,
        };
        let mut matches = Self {
            members: saved.members.iter().map(find_inside).collect(),
            spared: by_address
                .iter()
                .filter(|(address, _)| is_doubtful(address))
                .map(|(_, &entity)| entity)
                .collect(),
            by_address,
        };
        matches.find_outside(world, present, saved, lookup);
        matches
    }

    fn find_outside(
        &mut self,
        world: &World,
        present: &Members,
        saved: &Contents,
        lookup: &WorldLookup,
    ) {
        let mut wired: HashMap<Vec<&str>, Vec<(u32, Entity)>> = HashMap::new();
        for (address, &entity) in self
            .by_address
            .iter()
            .filter(|(address, _)| address.outside)
        {
            wired
                .entry(address.names())
                .or_default()
                .extend(address.path.last().map(|&(_, nth)| (nth, entity)));
        }
        wired.values_mut().for_each(|ends| ends.sort_unstable());
        let mut groups: HashMap<Vec<&str>, Vec<usize>> = HashMap::new();
        for (index, member) in saved
            .members
            .iter()
            .enumerate()
            .filter(|(_, member)| member.address.outside)
        {
            groups
                .entry(member.address.names())
                .or_default()
                .push(index);
        }
        let has_dead_wire = present.wires(world).any(|wire| {
            [wire.from, wire.to]
                .into_iter()
                .any(|end| world.get_entity(end).is_err())
        });
        for (names, indices) in groups {
            let (first, ends) = (
                &saved.members[indices[0]],
                wired.get(&names).map_or(&[][..], Vec::as_slice),
            );
            let mut found = vec![Match::Doubtful; indices.len()];
            if ends.len() == indices.len() {
                for ((found, &index), &(_, entity)) in found.iter_mut().zip(&indices).zip(ends) {
                    // Only the order of wires speaks for one with no name, and they may lead to a stranger by now.
                    let is_same = first.address.is_named()
                        || formulas(world.get(entity))
                            == formulas(saved.members[index].wiring.as_ref());
                    *found = if is_same {
                        Match::Found(entity)
                    } else {
                        Match::Missing
                    };
                }
            } else if first.address.is_named() {
                let named = lookup.named(world, &names);
                let count = first
                    .counts
                    .first()
                    .map_or(indices.len(), |&count| count as usize);
                if named.is_empty() {
                    found.fill(Match::Missing);
                } else if named.len() == count || (saved.version == 1 && named.len() > count) {
                    // Those that a wire still leads to come first.
                    let taken: EntityHashSet = ends.iter().map(|&(_, entity)| entity).collect();
                    let others = named
                        .iter()
                        .copied()
                        .filter(|entity| !taken.contains(entity));
                    let entities = ends
                        .iter()
                        .map(|&(_, entity)| entity)
                        .chain(others)
                        .filter(|&entity| world.get_entity(entity).is_ok());
                    found
                        .iter_mut()
                        .zip(entities)
                        .for_each(|(found, entity)| *found = Match::Found(entity));
                }
            } else if ends.is_empty() && !has_dead_wire {
                found.fill(Match::Missing);
            }
            if found.contains(&Match::Doubtful) {
                self.spared.extend(ends.iter().map(|&(_, entity)| entity));
            }
            indices
                .into_iter()
                .zip(found)
                .for_each(|(index, found)| self.members[index] = found);
        }
    }
}

/// The groups under the root that have some entities, but not as many as they had.
fn recounted_groups(present: &Addresses, saved: &Contents) -> HashSet<Group> {
    let mut recounted = HashSet::new();
    for member in &saved.members {
        for (depth, (group, nth)) in member.address.groups().enumerate() {
            // Version 1 has no counts, but a place past the last still shows that some are gone.
            let differs = |&count: &u32| match saved.version {
                1 => nth >= count,
                _ => member.counts.get(depth).copied().unwrap_or(1) != count,
            };
            if present.counts.get(&group).is_some_and(differs) {
                recounted.insert(group);
            }
        }
    }
    recounted
}

/// A wiring's formulas as text, since a NaN equals nothing. A wiring that fails its check is not saved, and may be too deep to print.
fn formulas(wiring: Option<&Wiring>) -> Option<String> {
    wiring
        .filter(|wiring| wiring.check().is_ok())
        .map(|wiring| format!("{:?}", (&wiring.outputs, &wiring.actions)))
}
