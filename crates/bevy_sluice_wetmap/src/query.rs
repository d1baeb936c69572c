//! Asks canvases what lies where.

use bevy::{ecs::system::SystemParam, prelude::*};

use crate::{
    Liquid, Texel, WetCanvas, WetIndex,
    index::MeshPlaces,
    model::{Placed, Pose, Search, Sheet, Spot},
    systems::{Binding, Liquids, Poses},
};

/// A point on a canvas's surface.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WetHit {
    /// The entity with the [`WetCanvas`].
    pub canvas: Entity,
    /// The entity with the mesh.
    pub mesh: Entity,
    /// The point, in the world.
    pub point: Vec3,
    /// The surface's normal, of length 1. For a ray, it is on the side that the ray came from.
    pub normal: Vec3,
    /// The distance from the ray's origin or the point that was asked about, in metres.
    pub distance: f32,
    /// What lies there.
    pub texel: Texel,
}

/// Reads canvases in world space, with their meshes and skins as they are posed now.
///
/// It reads `WetCanvas` and `Transform`. To paint in the same system, use [`PaintCommands`](crate::PaintCommands).
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_wetmap::*};
/// fn is_clean(canvases: &WetQuery, car: Entity) -> bool {
///     canvases.wet_area(car) < 0.01
/// }
/// ```
#[derive(SystemParam)]
pub struct WetQuery<'w, 's> {
    pub(crate) canvases: Query<'w, 's, (Entity, &'static WetCanvas, &'static Binding)>,
    pub(crate) poses: Poses<'w, 's>,
    pub(crate) places: Res<'w, MeshPlaces>,
    liquids: Res<'w, Liquids>,
}

impl<'w, 's> WetQuery<'w, 's> {
    /// An index, for many questions in a row. Each of this query's own looks at every mesh that it might concern.
    pub fn index(&self) -> WetIndex<'_, 'w, 's> {
        WetIndex::new(self)
    }

    /// Every liquid that can be painted now.
    pub fn liquids(&self) -> impl Iterator<Item = Liquid> {
        self.liquids.catalogue.liquids()
    }
    /// The point of a canvas's surface that is nearest to `point`, within `reach` metres.
    pub fn at(&self, canvas: Entity, point: Vec3, reach: f32) -> Option<WetHit> {
        self.search(canvas, Search::Nearest(point), reach)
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
        self.search(canvas, Search::Ray(ray.origin, *ray.direction), reach)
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

    fn search(&self, canvas: Entity, search: Search, reach: f32) -> Option<WetHit> {
        let hits = (0..self.meshes(canvas).len())
            .filter_map(|sheet| self.search_sheet((canvas, sheet), search, reach));
        hits.min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    pub(crate) fn search_sheet(
        &self,
        (canvas, number): (Entity, usize),
        search: Search,
        reach: f32,
    ) -> Option<WetHit> {
        if reach.is_nan() || reach < 0.0 {
            warn_once!("WetQuery finds nothing: its `reach` is {reach}, but must be 0 or more");
            return None;
        }
        let (_, owner, binding) = self.canvases.get(canvas).ok()?;
        let (mesh, sheet) = (binding.mesh(number)?, owner.sheets.get(number)?);
        let Spot {
            point,
            normal,
            distance,
            index,
            ..
        } = self.posed(mesh, sheet, |placed| {
            search.on(number, &sheet.layout, &placed, reach)
        })?;
        Some(WetHit {
            canvas,
            mesh,
            point,
            normal,
            distance,
            texel: index.map(|index| sheet.texel_at(index)).unwrap_or_default(),
        })
    }

    /// A canvas's sheets that lie in the world, which a bare grid does not.
    pub(crate) fn meshes(&self, canvas: Entity) -> &[Sheet] {
        match self.canvases.get(canvas) {
            Ok((_, owner, _)) if owner.is_bound_to(canvas) && !owner.is_bare => &owner.sheets,
            _ => &[],
        }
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
