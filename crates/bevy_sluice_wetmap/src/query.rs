//! Asks canvases what lies where.

use bevy::{ecs::system::SystemParam, prelude::*};

use crate::{
    Texel, WetCanvas,
    model::{Layout, Placed, Pose, Sheet, Spot, first_hit, nearest_spot},
    systems::{Binding, Poses},
};

/// A point on a canvas's surface.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WetHit {
    /// The entity with the [`WetCanvas`].
    pub canvas: Entity,
    /// The entity with the mesh.
    pub mesh: Entity,
    /// In the world.
    pub point: Vec3,
    /// Of length 1. For a ray, it is on the side that the ray came from.
    pub normal: Vec3,
    /// From the ray's origin or the point that was asked about, in metres.
    pub distance: f32,
    /// What lies there.
    pub texel: Texel,
}

/// Reads canvases in world space, with their meshes and skins as they are posed now.
///
/// It reads `WetCanvas` and `Transform`. To paint in the same system, use [`PaintCommands`](crate::PaintCommands).
#[derive(SystemParam)]
pub struct WetQuery<'w, 's> {
    canvases: Query<'w, 's, (Entity, &'static WetCanvas, &'static Binding)>,
    poses: Poses<'w, 's>,
}

impl WetQuery<'_, '_> {
    /// The point of a canvas's surface that is nearest to `point`, within `reach` metres.
    pub fn at(&self, canvas: Entity, point: Vec3, reach: f32) -> Option<WetHit> {
        self.search(canvas, |surface| {
            nearest_spot(std::iter::once(surface), point, reach)
        })
    }

    /// Where a ray first meets any canvas, within `reach` metres.
    pub fn raycast(&self, ray: Ray3d, reach: f32) -> Option<WetHit> {
        let hits = self
            .canvases
            .iter()
            .filter_map(|(canvas, ..)| self.raycast_canvas(canvas, ray, reach));
        hits.min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    /// Where a ray first meets one canvas, within `reach` metres.
    pub fn raycast_canvas(&self, canvas: Entity, ray: Ray3d, reach: f32) -> Option<WetHit> {
        self.search(canvas, |surface| {
            first_hit(std::iter::once(surface), ray.origin, *ray.direction, reach)
        })
    }

    /// The square metres of a canvas that hold any wet liquid.
    pub fn wet_area(&self, canvas: Entity) -> f32 {
        let wet = self
            .sheets(canvas)
            .filter(|(_, sheet)| sheet.grid.ledger().wet > 0);
        wet.filter_map(|(mesh, sheet)| {
            self.posed(mesh, sheet, |placed| Some(sheet.wet_area(&placed)))
        })
        .fold(0.0, |sum, area| sum + area)
    }

    fn search(
        &self,
        canvas: Entity,
        find: impl for<'a> Fn((usize, &'a Layout, Placed<'a>)) -> Option<Spot>,
    ) -> Option<WetHit> {
        let meshes = self.sheets(canvas).filter(|_| {
            self.canvases
                .get(canvas)
                .is_ok_and(|(_, canvas, _)| !canvas.is_bare)
        });
        let hits = meshes.filter_map(|(mesh, sheet)| {
            let Spot {
                point,
                normal,
                distance,
                index,
                ..
            } = self.posed(mesh, sheet, |placed| find((0, &sheet.layout, placed)))?;
            Some(WetHit {
                canvas,
                mesh,
                point,
                normal,
                distance,
                texel: index.map(|index| sheet.texel_at(index)).unwrap_or_default(),
            })
        });
        hits.min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    fn sheets(&self, canvas: Entity) -> impl Iterator<Item = (Entity, &Sheet)> {
        let bound = self
            .canvases
            .get(canvas)
            .ok()
            .filter(|(entity, canvas, _)| canvas.is_bound_to(*entity));
        bound
            .into_iter()
            .flat_map(|(_, canvas, binding)| binding.meshes().zip(&canvas.sheets))
    }

    fn posed<T>(
        &self,
        mesh: Entity,
        sheet: &Sheet,
        read: impl FnOnce(Placed) -> Option<T>,
    ) -> Option<T> {
        let mut pose = Pose::default();
        self.poses.update(mesh, &mut pose);
        read(sheet.placed_in(&mut pose)?)
    }
}
