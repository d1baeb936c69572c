//! The stains of a whole level.
//!
//! Texels belong to space and not to meshes. Space is cut into bricks, and the faces in a brick that look one of six
//! ways are seen from that side as a tile. So meshes that touch or overlap share texels, and have no seam.
//!
//! Places are in metres from the level's root, along the world's axes.

mod budget;
mod coverage;
mod ground;
mod key;
mod lake;
mod marks;
mod painting;
mod pictures;
mod runs;
mod saved;
mod scenery;
mod sight;
mod sites;
mod springs;
mod stains;
mod tile;
mod washing;

use std::sync::Arc;

use bevy::{platform::collections::HashSet, prelude::*};

pub(crate) use key::Key;
#[cfg(feature = "render")]
pub(crate) use marks::MarkBlock;
pub(crate) use marks::Marks;
pub(crate) use pictures::TILE_WORDS;
pub(crate) use saved::SavedLevel;
pub(crate) use scenery::{Piece, Revision, Scenery};
pub(crate) use sight::Shields;
pub(crate) use stains::Stains;

use super::{Fall, FlowConditions, Ledger, Press, Spot, Texel};
use crate::Paint;
use stains::Work;

/// All of a level that a checkpoint keeps. A copy shares whatever has not changed since.
#[derive(Clone, Default)]
pub(crate) struct LevelState {
    pub stains: Arc<Stains>,
    pub marks: Arc<Marks>,
    pub clock: u32,
}

pub(crate) struct Level {
    pub scenery: Scenery,
    pub state: LevelState,
    pub changes: Changes,
    /// Liquid that has left the surface, until the plugin sends it on.
    pub falls: Vec<Fall>,
    plan: marks::Plan,
}

/// The tiles that look different since they were last drawn.
#[derive(Default)]
pub(crate) enum Changes {
    /// Also while nothing draws them, so that a server keeps no list.
    #[default]
    All,
    #[cfg_attr(
        not(feature = "render"),
        allow(dead_code, reason = "only drawing needs it")
    )]
    Some(HashSet<Key>),
}

impl Changes {
    fn insert(&mut self, key: Key) {
        if let Self::Some(keys) = self {
            keys.insert(key);
        }
    }
}

/// A copy has the stains, and finds its meshes anew.
impl Clone for Level {
    fn clone(&self) -> Self {
        Self::new(self.scenery.density, self.state.clone())
    }
}

/// For reflection. Its owner gives it its density.
impl Default for Level {
    fn default() -> Self {
        Self::new(1.0, default())
    }
}

impl Level {
    pub fn new(density: f32, state: LevelState) -> Self {
        Self {
            scenery: Scenery::new(density),
            state,
            changes: Changes::All,
            falls: Vec::new(),
            plan: default(),
        }
    }

    pub fn ledger(&self) -> Ledger {
        self.state.stains.ledger
    }

    fn work<'a>(&'a mut self, conditions: &FlowConditions<'a>) -> Work<'a> {
        Work {
            stains: Arc::make_mut(&mut self.state.stains),
            scenery: &self.scenery,
            changes: &mut self.changes,
            falls: &mut self.falls,
            clock: self.state.clock,
            shields: default(),
            conditions: *conditions,
        }
    }

    /// Lifts the stains of surfaces that have gone, and lays those of surfaces that have come.
    pub fn follow_scenery(&mut self, conditions: &FlowConditions) {
        if self.state.stains.seen != self.scenery.revision() {
            self.work(conditions).follow_scenery();
        }
    }

    /// The error says why some or all of it did not land.
    pub fn paint(
        &mut self,
        paint: Paint,
        budget: u64,
        shields: Shields,
        conditions: &FlowConditions,
    ) -> Result<(), &'static str> {
        let mut work = Work {
            shields,
            ..self.work(conditions)
        };
        let outcome = work.paint(paint);
        work.make_room(budget);
        outcome
    }

    pub fn press(&mut self, press: &mut Press, conditions: &FlowConditions) {
        self.work(conditions).press(press);
    }

    pub fn tick(&mut self, budget: u64, shields: Shields, conditions: &FlowConditions) {
        if self.state.stains.is_busy(budget) {
            let mut work = Work {
                shields,
                ..self.work(conditions)
            };
            work.go_on_painting();
            work.run_springs();
            work.run_films();
            work.fade(budget);
            work.make_room(budget);
            self.scenery.forget_sites(&self.state.stains.wet);
        }
        self.state.clock = self.state.clock.wrapping_add(1);
    }

    pub fn texel_at(&self, spot: &Spot) -> Texel {
        let normal = if spot.is_from_behind {
            -spot.normal
        } else {
            spot.normal
        };
        self.state
            .stains
            .texel_at(spot.point * self.scenery.density, normal)
    }

    pub fn clear(&mut self) {
        let old = &self.state.stains;
        self.state.stains = Arc::new(Stains {
            ledger: old.ledger.after_clearing(),
            paints: old.paints,
            faded: old.faded,
            ..default()
        });
        (self.state.marks, self.changes) = default();
        self.scenery.forget_sites(&self.state.stains.wet);
    }

    /// Goes back to an earlier state, and has only what differs drawn again.
    pub fn restore(&mut self, state: LevelState) {
        let (old, new) = (&self.state.stains, &state.stains);
        if !Arc::ptr_eq(old, new) && matches!(self.changes, Changes::Some(_)) {
            for (one, other) in [(old, new), (new, old)] {
                for (&key, tile) in &one.tiles {
                    if other
                        .tiles
                        .get(&key)
                        .is_none_or(|twin| !Arc::ptr_eq(tile, twin))
                    {
                        self.changes.insert(key);
                    }
                }
            }
        }
        self.state = state;
    }
}
