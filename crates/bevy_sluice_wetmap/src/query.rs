//! Asks canvases what lies where.

use bevy::{ecs::system::SystemParam, prelude::*};

use crate::{
    Liquid, Texel, WetBelow, WetCanvas, WetIndex, WetLevel,
    index::MeshPlaces,
    model::{Hollows, Placed, Pose, Search, Sheet, Soak, Spot},
    systems::{Binding, Liquids, Poses, Puddles, roofs_of},
};

/// A point on the surface of a canvas or a level.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WetHit {
    /// The entity with the [`WetCanvas`] or the [`WetLevel`].
    pub canvas: Entity,
    /// The entity with the mesh.
    pub mesh: Entity,
    /// The point, in the world.
    pub point: Vec3,
    /// The surface's normal, of length 1. For a ray, it is on the side that the ray came from.
    pub normal: Vec3,
    /// The distance from the ray's origin or the point that was asked about, in metres.
    pub distance: f32,
    /// What lies there. Rain and standing water show as a film of water on a texel that is not wet itself.
    pub texel: Texel,
}

/// Reads canvases in world space, with their meshes and skins as they are posed now. Wherever it takes a canvas, it takes a level too.
///
/// It reads `WetCanvas`, `WetLevel` and `Transform`. To paint in the same system, use [`PaintCommands`](crate::PaintCommands).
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
    pub(crate) levels: Query<'w, 's, (Entity, &'static WetLevel)>,
    lines: Query<'w, 's, &'static WetBelow>,
    liquids: Res<'w, Liquids>,
    soak: Res<'w, Soak>,
    puddles: Res<'w, Puddles>,
}

impl<'w, 's> WetQuery<'w, 's> {
    /// The amount of water that open ground shows in rain. A puddle shows 255.
    pub(crate) const RAIN_FILM: u8 = 64;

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
            .map(|hit| self.with_weather(hit))
    }

    /// Where a ray first meets any canvas, within `reach` metres.
    pub fn raycast(&self, ray: Ray3d, reach: f32) -> Option<WetHit> {
        let hits = self
            .canvases
            .iter()
            .map(|(canvas, ..)| canvas)
            .chain(self.levels.iter().map(|(level, _)| level))
            .filter_map(|canvas| {
                self.search(canvas, Search::Ray(ray.origin, *ray.direction), reach)
            });
        hits.min_by(|a, b| a.distance.total_cmp(&b.distance))
            .map(|hit| self.with_weather(hit))
    }

    /// Where a ray first meets one canvas, within `reach` metres.
    pub fn raycast_canvas(&self, canvas: Entity, ray: Ray3d, reach: f32) -> Option<WetHit> {
        self.search(canvas, Search::Ray(ray.origin, *ray.direction), reach)
            .map(|hit| self.with_weather(hit))
    }

    /// The square metres of a canvas that hold any wet liquid, rain and standing water aside.
    pub fn wet_area(&self, canvas: Entity) -> f32 {
        if let Ok((_, level)) = self.levels.get(canvas) {
            return level
                .model
                .state
                .stains
                .wet_area(level.model.scenery.density);
        }
        let wet = self
            .sheets(canvas)
            .filter(|(_, sheet)| sheet.grid.ledger().wet > 0);
        wet.filter_map(|(mesh, sheet)| {
            self.posed(mesh, sheet, |placed| Some(sheet.wet_area(&placed)))
        })
        .fold(0.0, |sum, area| sum + area)
    }

    /// How wet the rain has made something that stands at a point, from 0 to 1. Under a roof it is 0.
    pub fn rain_at(&self, point: Vec3) -> f32 {
        let is_open = self.soak.film > 0.0
            && roofs_of(self.levels.iter().map(|(_, level)| level)).is_open(
                &self.soak,
                point,
                Vec3::Y,
            );
        if is_open { self.soak.film } else { 0.0 }
    }

    /// The metres of rainwater that stand over a point of a level's ground.
    pub fn puddle_at(&self, point: Vec3) -> f32 {
        if self.soak.puddles == 0.0 || !point.is_finite() {
            return 0.0;
        }
        let (roofs, (block, cell)) = (
            roofs_of(self.levels.iter().map(|(_, level)| level)),
            Hollows::cell_of(point.xz()),
        );
        self.puddles.read(&roofs, block, |hollows| {
            hollows.depth(cell, point.y, self.soak.puddles)
        })
    }

    /// Whether any of a canvas or a level may be wet, by its own liquid, by rain or by standing water. It is quick.
    pub fn may_be_wet(&self, canvas: Entity) -> bool {
        let is_canvas_wet =
            |(_, own, _): (_, &WetCanvas, _)| own.ledger().wet > 0 || self.lines.contains(canvas);
        let is_level_wet =
            |(_, own): (_, &WetLevel)| own.ledger().wet > 0 || !own.model.state.marks.is_empty();
        !self.soak.is_dry()
            || self.canvases.get(canvas).is_ok_and(is_canvas_wet)
            || self.levels.get(canvas).is_ok_and(is_level_wet)
    }

    /// The amount of water that rain and standing water put on a point of a face.
    pub(crate) fn weather_at(&self, canvas: Entity, point: Vec3, normal: Vec3) -> u8 {
        let level = self.levels.get(canvas).ok().map(|(_, level)| level);
        let is_marked = match level {
            Some(level) => level
                .model
                .state
                .marks
                .covers(point - level.link.origin, normal),
            None => (self.lines.get(canvas))
                .is_ok_and(|line| point.y < self.poses.origin_of(canvas).y + line.0),
        };
        if level.is_some() && normal.y > 0.5 && self.puddle_at(point) > 0.0 {
            return u8::MAX;
        }
        let is_open = || {
            roofs_of(self.levels.iter().map(|(_, level)| level)).is_open(&self.soak, point, normal)
        };
        match is_marked {
            true => Self::RAIN_FILM,
            false if self.soak.film > 0.0 && is_open() => {
                (f32::from(Self::RAIN_FILM) * self.soak.film * self.soak.exposure(normal)) as u8
            }
            false => 0,
        }
    }

    /// Adds rain and standing water. That takes rays, so it is left until the nearest hit is known.
    pub(crate) fn with_weather(&self, mut hit: WetHit) -> WetHit {
        if hit.texel.wet == 0 {
            hit.texel.wet = self.weather_at(hit.canvas, hit.point, hit.normal);
            hit.texel.liquid = (hit.texel.wet > 0).then_some(Liquid::WATER);
        }
        hit
    }

    fn hit(canvas: Entity, mesh: Entity, spot: Spot, texel: Texel) -> WetHit {
        WetHit {
            canvas,
            mesh,
            point: spot.point,
            normal: spot.normal,
            distance: spot.distance,
            texel,
        }
    }

    pub(crate) fn search_level(&self, root: Entity, search: Search, reach: f32) -> Option<WetHit> {
        let (_, level) = self.levels.get(root).ok().filter(|_| is_usable(reach))?;
        let (scenery, origin) = (&level.model.scenery, level.link.origin);
        let spot = scenery.surfaces().find(search.seen_from(origin), reach)?;
        let in_world = Spot {
            point: spot.point + origin,
            ..spot
        };
        Some(Self::hit(
            root,
            scenery.pieces()[spot.sheet].entity,
            in_world,
            level.model.texel_at(&spot),
        ))
    }

    fn search(&self, canvas: Entity, search: Search, reach: f32) -> Option<WetHit> {
        let hits = (0..self.meshes(canvas).len())
            .filter_map(|sheet| self.search_sheet((canvas, sheet), search, reach))
            .chain(self.search_level(canvas, search, reach));
        hits.min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    pub(crate) fn search_sheet(
        &self,
        (canvas, number): (Entity, usize),
        search: Search,
        reach: f32,
    ) -> Option<WetHit> {
        let (_, owner, binding) = self
            .canvases
            .get(canvas)
            .ok()
            .filter(|_| is_usable(reach))?;
        let (mesh, sheet) = (binding.mesh(number)?, owner.sheets.get(number)?);
        let spot = self.posed(mesh, sheet, |placed| {
            search.on(number, &sheet.layout, &placed, reach)
        })?;
        Some(Self::hit(
            canvas,
            mesh,
            spot,
            spot.index
                .map(|index| sheet.texel_at(index))
                .unwrap_or_default(),
        ))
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

fn is_usable(reach: f32) -> bool {
    let is_usable = reach >= 0.0;
    if !is_usable {
        warn_once!("WetQuery finds nothing: its `reach` is {reach}, but must be 0 or more");
    }
    is_usable
}
