//! What the plugin puts on and under a covered mesh.

use bevy::prelude::*;

use crate::StaysDry;

/// How a canvas lies on a mesh. Each mesh that a [`WetCanvas`](crate::WetCanvas) covers has one, once its layout is built.
#[derive(Component, Clone, Debug, PartialEq)]
#[component(clone_behavior = Ignore)]
#[non_exhaustive]
pub struct WetLayout {
    /// The entity with the canvas: this one, or an ancestor.
    pub canvas: Entity,
    /// The width and height, in texels.
    pub size: UVec2,
    /// A copy of the mesh, split along the seams. Its second UVs read the [`WetImages`], and its colour is the
    /// box of each vertex's island in texels: left, top, right and bottom.
    pub mesh: Handle<Mesh>,
    /// Red is 1 where the images are ever written, with the same mips. Dividing a far sample by it keeps the
    /// blank space between islands from thinning a stain.
    pub mask: Handle<Image>,
}

/// The pictures of the stains on this entity's mesh. They appear with its first stain.
///
/// They are rewritten in place, with their mips, and only what changed goes to the GPU. So it is this
/// component that is marked as changed, and not the assets.
#[derive(Component, Clone, Debug)]
#[component(clone_behavior = Ignore)]
#[non_exhaustive]
pub struct WetImages {
    /// sRGB colour, premultiplied, with coverage and halo in alpha.
    pub albedo: Handle<Image>,
    /// Linear, as glTF packs it: perceptual roughness in green and metallic in blue. Red is the share of a
    /// texel that liquid covers, clear or not, and alpha marks the head of a run.
    pub metallic_roughness: Handle<Image>,
}

/// Marks the child that the plugin spawns to draw a mesh's stains. It has a `Mesh3d`, so leave it out of ray casts
/// and searches for meshes.
#[derive(Component, Clone, Copy, Debug)]
#[require(StaysDry, bevy_sluice_core::DrawnOnly)]
#[non_exhaustive]
pub struct WetCoat;
