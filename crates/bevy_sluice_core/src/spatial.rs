//! The spatial index that every search among many things goes through.

use std::{hash::Hash, ops::ControlFlow};

use bevy::{
    math::{DVec3, bounding::Aabb3d},
    platform::collections::HashMap,
    prelude::*,
};
use rstar::{AABB, Envelope, ParentNode, RTree, RTreeNode, RTreeObject};

/// Up to this many boxes are searched one by one, which is as quick and never allocates.
const MAX_UNSORTED: usize = 16;

/// A box that has moved is stored with this share of its size round it, so that most further moves cost nothing.
const MARGIN: f64 = 0.25;

/// The tree multiplies the sides of its boxes, so an endless one stops here.
const FARTHEST: f64 = 1e30;

type Bounds = AABB<[f64; 3]>;

#[derive(Clone, PartialEq)]
struct Entry<Key>(Key, Bounds);

impl<Key> RTreeObject for Entry<Key> {
    type Envelope = Bounds;

    fn envelope(&self) -> Bounds {
        self.1
    }
}

/// Boxes by key. A search finds every box that it meets, and may find some that it only comes near.
///
/// The order of the results depends on the order of earlier edits, so a caller must break its own ties.
#[derive(Clone)]
pub struct SpatialIndex<Key> {
    boxes: HashMap<Key, Bounds>,
    tree: Option<RTree<Entry<Key>>>,
}

impl<Key> Default for SpatialIndex<Key> {
    fn default() -> Self {
        Self {
            boxes: default(),
            tree: None,
        }
    }
}

impl<Key: Copy + Eq + Hash> SpatialIndex<Key> {
    /// Adds or moves a box.
    pub fn insert(&mut self, key: Key, aabb: Aabb3d) {
        let tight = bounds_of(aabb);
        let stored = match self.boxes.get(&key) {
            None => tight,
            Some(old)
                if old.contains_envelope(&tight)
                    && padded(tight, 4.0 * MARGIN).contains_envelope(old) =>
            {
                return;
            }
            Some(_) => padded(tight, MARGIN),
        };
        self.remove(key);
        self.boxes.insert(key, stored);
        if let Some(tree) = &mut self.tree {
            tree.insert(Entry(key, stored));
        }
    }

    /// Removes a box, if it is there.
    pub fn remove(&mut self, key: Key) {
        if let Some(old) = self.boxes.remove(&key)
            && let Some(tree) = &mut self.tree
        {
            tree.remove(&Entry(key, old));
        }
    }

    /// Removes the boxes whose keys fail a test.
    pub fn retain(&mut self, is_kept: impl Fn(Key) -> bool) {
        for (key, old) in self.boxes.extract_if(|&key, _| !is_kept(key)) {
            if let Some(tree) = &mut self.tree {
                tree.remove(&Entry(key, old));
            }
        }
    }

    /// Call it after a run of edits. The tree is first built here, since that is far quicker than box by box.
    pub fn commit(&mut self) {
        if self.tree.is_none() && self.boxes.len() > MAX_UNSORTED {
            let entries = self.boxes.iter().map(|(&key, &bounds)| Entry(key, bounds));
            self.tree = Some(RTree::bulk_load(entries.collect()));
        }
    }

    /// Whether it has no boxes.
    pub fn is_empty(&self) -> bool {
        self.boxes.is_empty()
    }

    /// Visits the boxes that touch this one.
    pub fn touching(&self, aabb: Aabb3d, mut visit: impl FnMut(Key)) {
        let sought = bounds_of(aabb);
        _ = self.search(&|bounds| bounds.intersects(&sought), &mut |key| {
            visit(key);
            ControlFlow::Continue(())
        });
    }

    /// Visits the boxes that a ray meets within `reach` lengths of `direction`, until `visit` breaks.
    pub fn along(
        &self,
        origin: Vec3,
        direction: Vec3,
        reach: f32,
        mut visit: impl FnMut(Key) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let (origin, pace) = (origin.as_dvec3(), direction.as_dvec3().recip());
        // No box is flat, and a ray in the very plane of a side is outside what the box holds.
        let meets = |bounds: &Bounds| {
            let [low, high] = [bounds.lower(), bounds.upper()]
                .map(|corner| (DVec3::from(corner) - origin) * pace);
            low.min(high).max_element().max(0.0) <= low.max(high).min_element().min(reach.into())
        };
        self.search(&meets, &mut visit)
    }

    /// Searches by recursion, since the tree's own iterators may allocate.
    fn search(
        &self,
        meets: &impl Fn(&Bounds) -> bool,
        visit: &mut impl FnMut(Key) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        fn descend<Key: Copy>(
            node: &ParentNode<Entry<Key>>,
            meets: &impl Fn(&Bounds) -> bool,
            visit: &mut impl FnMut(Key) -> ControlFlow<()>,
        ) -> ControlFlow<()> {
            let mut met = node
                .children()
                .iter()
                .filter(|child| meets(&child.envelope()));
            met.try_for_each(|child| match child {
                RTreeNode::Leaf(Entry(key, _)) => visit(*key),
                RTreeNode::Parent(parent) => descend(parent, meets, visit),
            })
        }
        match &self.tree {
            Some(tree) => descend(tree.root(), meets, visit),
            None => (self.boxes.iter().filter(|(_, bounds)| meets(bounds)))
                .try_for_each(|(&key, _)| visit(key)),
        }
    }
}

impl<Key: Copy + Eq + Hash> FromIterator<(Key, Aabb3d)> for SpatialIndex<Key> {
    fn from_iter<Boxes: IntoIterator<Item = (Key, Aabb3d)>>(boxes: Boxes) -> Self {
        let boxes = boxes.into_iter().map(|(key, aabb)| (key, bounds_of(aabb)));
        let mut index = Self {
            boxes: boxes.collect(),
            tree: None,
        };
        index.commit();
        index
    }
}

/// The box of all within `reach` of a point, which may be endless.
pub fn box_around(point: Vec3, reach: f32) -> Aabb3d {
    Aabb3d {
        min: (point - reach).into(),
        max: (point + reach).into(),
    }
}

/// The box of an area of the world's X and Z, for an index that leaves height out.
pub fn box_over(area: Rect) -> Aabb3d {
    Aabb3d {
        min: vec3a(area.min.x, 0.0, area.min.y),
        max: vec3a(area.max.x, 1.0, area.max.y),
    }
}

/// The same for one place.
pub fn box_at(place: Vec2) -> Aabb3d {
    box_over(Rect {
        min: place,
        max: place,
    })
}

/// A little larger, for the rounding of whatever is tested next. A side that is NaN becomes endless.
#[expect(clippy::manual_clamp, reason = "`clamp` would keep a NaN")]
fn bounds_of(aabb: Aabb3d) -> Bounds {
    let outward = |side: f32| {
        let side = f64::from(side).min(FARTHEST).max(-FARTHEST);
        side + 1e-5 * (1.0 + side.abs())
    };
    AABB::from_corners(
        aabb.min.to_array().map(|low| -outward(-low)),
        aabb.max.to_array().map(outward),
    )
}

fn padded(bounds: Bounds, share: f64) -> Bounds {
    let [low, high] = [bounds.lower(), bounds.upper()].map(DVec3::from);
    let margin = share * (high - low).max_element();
    AABB::from_corners((low - margin).into(), (high + margin).into())
}
