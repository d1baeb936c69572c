//! A mesh's layout, as the passes see it.

use std::ops::Range;

use bevy::math::Vec3;

use super::{Beside, Departure, Fall, FlowConditions, Grain, Incline, Surface, Surroundings, Way};
use crate::model::{
    Grid, Layout, Pose, Sheet,
    frame::Frame,
    geometry::{Facet, Placed},
};

impl Sheet {
    pub fn tick(&mut self, conditions: &FlowConditions, falls: &mut Vec<Fall>) {
        let mut surface = OnMesh {
            id: self.id,
            layout: &self.layout,
            pose: &mut self.pose,
            falls,
        };
        self.grid.tick(&mut self.downhill, &mut surface, conditions);
    }
}

struct OnMesh<'a> {
    id: u64,
    layout: &'a Layout,
    pose: &'a mut Pose,
    falls: &'a mut Vec<Fall>,
}

impl Surface for OnMesh<'_> {
    #[inline(always)]
    fn frame(&self) -> Frame {
        self.layout.frame()
    }

    #[inline(always)]
    fn joints(&self) -> &[u8] {
        &self.layout.joints
    }

    #[inline(always)]
    fn seams(&self, texels: Range<usize>) -> impl Iterator<Item = [usize; 2]> {
        self.layout.seams.of(texels)
    }

    #[inline]
    fn across(&self, index: usize, side: usize) -> Option<usize> {
        self.layout.neighbour(index, side)
    }

    fn turns(&mut self) -> u64 {
        self.pose.skin(&self.layout.surface);
        self.pose.turns()
    }

    fn ways(&self, conditions: &FlowConditions) -> impl FnMut(usize) -> Option<(Way, u8)> {
        let (layout, down) = (self.layout, conditions.down);
        let placed = (self.pose.place(&layout.surface)).filter(|_| down != Vec3::ZERO);
        let grain = Grain::new(
            conditions.grain,
            self.pose.linear().transpose() * down / layout.texels_per_unit,
            layout.texels_per_unit,
        );
        let mut last: Option<(Face, Incline)> = None;
        move |index| {
            let (placed, triangle) = (placed.as_ref()?, layout.triangle_at(index)?);
            if last
                .as_ref()
                .is_none_or(|(face, _)| face.triangle != triangle)
            {
                let face = Face::new(layout, placed, triangle);
                let normal = placed.normal(triangle);
                let incline = Incline::new(&face.posed, &face.unposed, normal, down, &grain);
                last = Some((face, incline));
            }
            let ((face, incline), centre) = (last.as_ref()?, layout.centre_of(index));
            let around = Around {
                layout,
                placed,
                face,
                index,
                down,
            };
            let place = (centre, face.unposed.point_at(centre));
            incline.way_from(place, &grain, conditions, &around)
        }
    }

    fn leave(&mut self, grid: &Grid, falling: &mut [(usize, u8)], _: &[Departure]) {
        let layout = self.layout;
        let Some(placed) = self.pose.place(&layout.surface) else {
            return;
        };
        Fall::gather(
            grid,
            layout.frame(),
            falling,
            self.falls,
            self.id,
            |index| {
                let triangle = layout.triangle_at(index)?;
                let facet = layout.facet(triangle, placed.corner_offsets(triangle));
                Some((
                    placed.origin() + facet.point_at(layout.centre_of(index)),
                    facet.texel_area(),
                ))
            },
        );
    }

    /// A band of rows on each tick.
    fn stale(&self, clock: u32, period: usize) -> Range<usize> {
        let band = self.frame().plane_len().div_ceil(period);
        let first = clock as usize % period * band;
        first..first + band
    }
}

/// A triangle in the world, and in the mesh's own space.
struct Face {
    triangle: u32,
    posed: Facet,
    unposed: Facet,
}

impl Face {
    fn new(layout: &Layout, placed: &Placed, triangle: u32) -> Self {
        Self {
            triangle,
            posed: layout.facet(triangle, placed.corner_offsets(triangle)),
            unposed: layout.facet(triangle, layout.surface.corners(triangle)),
        }
    }
}

struct Around<'a> {
    layout: &'a Layout,
    placed: &'a Placed<'a>,
    face: &'a Face,
    index: usize,
    down: Vec3,
}

impl Surroundings for Around<'_> {
    #[inline]
    fn step(&self, side: usize) -> Option<[bool; 2]> {
        let other = self.layout.neighbour(self.index, side)?;
        Some([
            other == self.layout.frame().around(self.index)[side],
            self.layout.triangle_at(other) == Some(self.face.triangle),
        ])
    }

    fn beside(&self, side: usize) -> Option<Beside> {
        let layout = self.layout;
        let other = layout.neighbour(self.index, side)?;
        let triangle = layout.triangle_at(other)?;
        let there = match triangle == self.face.triangle {
            true => self.face,
            false => &Face::new(layout, self.placed, triangle),
        };
        let [centre, other_centre] = [self.index, other].map(|index| layout.centre_of(index));
        Some(Beside {
            offset: there.posed.point_at(other_centre) - self.face.posed.point_at(centre),
            in_grain: there.unposed.point_at(other_centre),
            overhang: self.placed.normal(triangle).dot(self.down),
        })
    }
}
