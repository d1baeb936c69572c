//! The shapes of colliders. Each engine has its own version of its geometry crate, so shapes cross as triangles.

use bevy::{
    math::{Affine3A, bounding::Aabb3d},
    prelude::*,
};

/// Vertices, and the three of each triangle.
pub type TriangleList = (Vec<Vec3>, Vec<[u32; 3]>);

/// The surface round a shape's volume, in the shape's own space.
pub enum Solid {
    /// A closed surface that is the shape, or very nearly.
    Polyhedron(TriangleList),
    /// Flat facets for a curved shape, and the shape's true volume in m³, which is more than they hold.
    Faceted(TriangleList, f32),
    /// A game's own triangles, which may be open.
    Mesh(TriangleList),
    /// Several parts, each with its pose.
    Compound(Vec<(Affine3A, Solid)>),
}

/// A shape that colliders share. Its clones are cheap.
pub trait Shape: Clone + Send + Sync + 'static {
    /// The smallest convex shape round these points, if they span a volume.
    fn convex(points: &[Vec3]) -> Option<Self>;

    /// One shape of several convex ones, of which there is at least one.
    fn joined(parts: Vec<Self>) -> Self;

    /// A number that no other shape has, for as long as this one or a clone lives.
    fn id(&self) -> usize;

    /// Whether any other clone of it lives.
    fn is_shared(&self) -> bool;

    /// Whether it is a ball, which looks the same however it is turned.
    fn is_ball(&self) -> bool;

    /// The box round it in a pose.
    fn bounds(&self, pose: Isometry3d) -> Aabb3d;

    /// Its surface. It is `None` for a shape with no inside, such as a height field.
    fn solid(&self) -> Option<Solid>;
}

/// A collider's shape, where it is in the world.
#[derive(Clone)]
pub struct PosedShape<'a, S> {
    /// The entity of the collider.
    pub entity: Entity,
    /// The shape, with the entity's scale in it.
    pub shape: &'a S,
    /// The pose of the shape.
    pub pose: Isometry3d,
}

/// What the parts of a collider are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PartKind {
    /// The triangles of a mesh, in the order of its indices.
    Triangles,
    /// The cells of a height field, along Z first.
    Cells,
}

/// A collider as the engine has placed it for a step.
pub trait PlacedCollider {
    /// Its entity.
    fn entity(&self) -> Option<Entity>;

    /// Its rotation in the world.
    fn rotation(&self) -> Quat;

    /// How many parts it has, if it is a mesh or a height field.
    fn parts(&self) -> Option<(usize, PartKind)>;

    /// The number of the part that is nearest to a point in the world.
    fn part_at(&self, point: Vec3) -> Option<usize>;
}
