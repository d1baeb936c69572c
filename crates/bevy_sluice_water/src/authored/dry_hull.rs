//! A volume that water stays out of.

use std::sync::Arc;

use bevy::prelude::*;
use bevy_sluice_core::{Triangles, file::Problem};

use crate::model::DryMask;

/// Keeps water out of a boat: no surface is drawn inside it, a camera there is dry, and cargo there does not float.
///
/// It follows its entity's transform. At each height it reaches from the upright axis through its middle out to
/// the furthest triangle, so the hull's own open mesh will do. A catamaran needs one for each hull.
///
/// An open hull masks nothing once it has sunk. One with a roof stays dry, as a diving bell does. A [`rim`](Self::from_triangles)
/// that cuts through triangles counts as an opening.
///
/// It is derived from a mesh, so Bevy's saved scenes leave it out.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_water::*};
/// let barge = DryHull::from_mesh(&Cuboid::new(8.0, 2.0, 3.0).into())?;
/// # Ok::<(), Problem>(())
/// ```
#[derive(Component, Reflect, Clone, Debug)]
#[reflect(opaque, Clone)]
#[require(Transform)]
#[type_path = "bevy_sluice_water"]
pub struct DryHull(pub(crate) Arc<DryMask>);

impl DryHull {
    /// The inside of a mesh, such as the hull's own or a `Cuboid`'s.
    pub fn from_mesh(mesh: &Mesh) -> Result<Self, Problem> {
        let triangles = Triangles::of(mesh)
            .map_err(|cause| Problem::new(format!("a DryHull cannot be made: {cause}")))?;
        Self::from_triangles(triangles.iter().map(|(_, corners)| corners), f32::INFINITY)
    }

    /// The inside of these triangles up to `rim` metres along the entity's own Y, which leaves out masts and sails.
    pub fn from_triangles(
        triangles: impl IntoIterator<Item = [Vec3; 3]>,
        rim: f32,
    ) -> Result<Self, Problem> {
        let is_finite = |corners: &[Vec3; 3]| corners.iter().all(|corner| corner.is_finite());
        let triangles: Vec<_> = triangles.into_iter().filter(is_finite).collect();
        let mask = DryMask::new(&triangles, rim);
        mask.map(Arc::new).map(Self).ok_or_else(|| {
            Problem::new("a DryHull cannot be made: its triangles span no volume under its rim")
        })
    }

    /// Keeps it dry under water, even if its triangles leave it open.
    pub fn sealed(mut self) -> Self {
        Arc::make_mut(&mut self.0).gunwale = None;
        self
    }
}
