//! A tree of boxes over triangles. The boxes are kept apart from the tree, so that each pose of a skin has its own.

use bevy::math::{Affine3A, Vec3, Vec3A, bounding::Aabb3d};

use crate::model::steps::pause;

const LEAF_TRIANGLES: usize = 4;

/// Building pauses before it halves more triangles than this.
const STEP_TRIANGLES: usize = 1 << 12;

#[derive(Clone, Copy)]
pub(crate) struct Bounds {
    pub low: Vec3A,
    pub high: Vec3A,
}

impl Bounds {
    pub const EMPTY: Self = Self {
        low: Vec3A::MAX,
        high: Vec3A::MIN,
    };

    pub fn around(point: Vec3, reach: f32) -> Self {
        Self {
            low: (point - reach).into(),
            high: (point + reach).into(),
        }
    }

    pub fn of(points: impl IntoIterator<Item = Vec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |all, point| {
            all.union(Self::around(point, 0.0))
        })
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            low: self.low.min(other.low),
            high: self.high.max(other.high),
        }
    }

    pub fn intersection(self, other: Self) -> Self {
        Self {
            low: self.low.max(other.low),
            high: self.high.min(other.high),
        }
    }

    pub fn grown(self, margin: f32) -> Self {
        Self {
            low: self.low - margin,
            high: self.high + margin,
        }
    }

    pub fn transformed(self, map: &Affine3A) -> Self {
        let (centre, half) = (
            map.transform_point3a(self.low.midpoint(self.high)),
            map.matrix3.abs() * (self.high - self.low) / 2.0,
        );
        Self {
            low: centre - half,
            high: centre + half,
        }
    }

    /// Whether it is small and near enough for a texel's area, squared, to stay finite.
    pub fn is_workable(&self) -> bool {
        ((self.high - self.low).cmplt(Vec3A::splat(1e8)) & self.low.abs().cmplt(Vec3A::splat(1e12)))
            .all()
    }

    pub fn touches(&self, other: &Self) -> bool {
        (self.low.cmple(other.high) & other.low.cmple(self.high)).all()
    }

    /// `pace` is the reciprocal of the ray's direction.
    pub(super) fn meets_ray(&self, origin: Vec3A, pace: Vec3A, reach: f32) -> bool {
        let (one, other) = ((self.low - origin) * pace, (self.high - origin) * pace);
        one.min(other).max_element().max(0.0) <= one.max(other).min_element().min(reach) * 1.0001
    }
}

impl From<Bounds> for Aabb3d {
    fn from(Bounds { low, high }: Bounds) -> Self {
        Self {
            min: low,
            max: high,
        }
    }
}

#[derive(Clone, Copy)]
enum Node {
    /// Its first child comes next, and `end` follows its last descendant.
    Branch {
        second: u32,
        end: u32,
    },
    Leaf {
        first: u32,
        count: u32,
    },
}

pub(super) struct Bvh {
    nodes: Vec<Node>,
    triangles: Vec<u32>,
}

impl Bvh {
    pub async fn new(centres: impl Iterator<Item = Vec3>) -> Self {
        let mut items: Vec<(Vec3, u32)> = centres.zip(0..).collect();
        let nodes = split(&mut items).await;
        Self {
            nodes,
            triangles: items.into_iter().map(|(_, triangle)| triangle).collect(),
        }
    }

    /// Writes each node's box. The first holds everything.
    pub fn fit(&self, corners: impl Fn(u32) -> [Vec3; 3], boxes: &mut Vec<Bounds>) {
        boxes.resize(self.nodes.len(), Bounds::EMPTY);
        for (index, &node) in self.nodes.iter().enumerate().rev() {
            boxes[index] = match node {
                Node::Branch { second, .. } => boxes[index + 1].union(boxes[second as usize]),
                Node::Leaf { first, count } => {
                    let tight = Bounds::of(self.leaf(first, count).flat_map(&corners));
                    // A ray in the very plane of a box's side would give NaN.
                    let slack = 1e-6 * tight.low.abs().max(tight.high.abs()).max_element();
                    Bounds {
                        low: tight.low - slack,
                        high: tight.high + slack,
                    }
                }
            };
        }
    }

    /// Visits the triangles of every leaf that is reached through boxes that pass `enters`.
    pub fn search(
        &self,
        boxes: &[Bounds],
        enters: impl Fn(&Bounds) -> bool,
        mut visit: impl FnMut(u32),
    ) {
        let mut index = 0;
        while let Some(&node) = self.nodes.get(index) {
            match (node, enters(&boxes[index])) {
                (Node::Leaf { first, count }, true) => self.leaf(first, count).for_each(&mut visit),
                (Node::Branch { end, .. }, false) => index = end as usize - 1,
                _ => {}
            }
            index += 1;
        }
    }

    fn leaf(&self, first: u32, count: u32) -> impl Iterator<Item = u32> {
        self.triangles[first as usize..][..count as usize]
            .iter()
            .copied()
    }
}

/// Halves the items along their longest side, again and again, and gives the nodes with each before its children.
async fn split(items: &mut [(Vec3, u32)]) -> Vec<Node> {
    let mut nodes = Vec::new();
    // Each run of items, with the branch whose second child it is.
    let mut open = vec![(0, items.len(), None)];
    while let Some((first, count, parent)) = open.pop() {
        let index = nodes.len();
        if let Some(parent) = parent {
            nodes[parent] = Node::Branch {
                second: index as u32,
                end: 0,
            };
        }
        nodes.push(Node::Leaf {
            first: first as u32,
            count: count as u32,
        });
        if count > STEP_TRIANGLES {
            pause().await;
        }
        if count > LEAF_TRIANGLES {
            let items = &mut items[first..][..count];
            let bounds = Bounds::of(items.iter().map(|item| item.0));
            let (axis, half) = ((bounds.high - bounds.low).max_position(), count / 2);
            items.select_nth_unstable_by(half, |a, b| {
                a.0[axis].total_cmp(&b.0[axis]).then(a.1.cmp(&b.1))
            });
            open.extend([
                (first + half, count - half, Some(index)),
                (first, half, None),
            ]);
        }
    }
    // A branch ends where its second child does.
    for index in (0..nodes.len()).rev() {
        if let Node::Branch { second, .. } = nodes[index] {
            let end = match nodes[second as usize] {
                Node::Branch { end, .. } => end,
                Node::Leaf { .. } => second + 1,
            };
            nodes[index] = Node::Branch { second, end };
        }
    }
    nodes
}
