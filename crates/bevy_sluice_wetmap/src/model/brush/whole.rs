//! Paints that may land anywhere on a mesh.

use bevy::prelude::*;

use super::{
    on_sheets::{Deposit, OnSheets},
    share_below,
};
use crate::model::geometry::nearest_on_triangle;

const EVERYWHERE: Rect = Rect {
    min: Vec2::MIN,
    max: Vec2::MAX,
};

impl OnSheets<'_> {
    /// It lands wherever the mesh has those UVs, and on one texel of each such place at the least.
    pub(super) fn find_uv(&mut self, centre: Vec2, radius: f32) {
        for (sheet, layout) in self
            .surfaces
            .parts
            .iter()
            .map(|sheet| &sheet.layout)
            .enumerate()
            .filter(|(_, layout)| !layout.surface.uvs.is_empty())
        {
            let first = self.deposits.len();
            for triangle in layout.surface.ids() {
                let [a, b, c] = layout.surface.at_corners(triangle, &layout.surface.uvs);
                if centre.distance(centre.max(a.min(b).min(c)).min(a.max(b).max(c))) > radius {
                    continue;
                }
                let corners = [a, b, c].map(|uv| uv.extend(0.0));
                let (facet, target) = (layout.facet(triangle, corners), centre.extend(0.0));
                let mut within = EVERYWHERE;
                if facet.texel_area() > 0.0 {
                    let (metric, place) = (facet.inverse_metric(), facet.place_of(target));
                    let spill = radius * Vec2::new(metric.x_axis.x.sqrt(), metric.y_axis.y.sqrt());
                    within = Rect {
                        min: place - spill,
                        max: place + spill,
                    };
                    if nearest_on_triangle(corners, target).distance(target) < 1e-6 {
                        self.deposits
                            .extend(layout.texel_near(triangle, place).map(|texel| Deposit {
                                sheet,
                                texel,
                                share: 1.0,
                            }));
                    }
                }
                layout.for_each_texel(triangle, within, |texel, place| {
                    if facet.point_at(place).distance(target) <= radius {
                        self.deposits.push(Deposit {
                            sheet,
                            texel,
                            share: 1.0,
                        });
                    }
                });
            }
            self.deposits[first..].sort_unstable_by_key(|deposit| deposit.texel);
        }
        self.deposits
            .dedup_by_key(|deposit| (deposit.sheet, deposit.texel));
    }

    pub(super) fn find_below(&mut self, point: Vec3, up: Vec3) {
        for (sheet, part, placed) in self.surfaces.all() {
            let layout = &part.layout;
            let level = (point - placed.origin()).dot(up);
            for triangle in layout.surface.ids() {
                let corners = placed.corner_offsets(triangle);
                if corners.iter().all(|corner| corner.dot(up) > level) {
                    continue;
                }
                let facet = layout.facet(triangle, corners);
                let rise = facet.along_u.dot(up).abs().max(facet.along_v.dot(up).abs());
                layout.for_each_texel(triangle, EVERYWHERE, |texel, place| {
                    let share = share_below(level - facet.point_at(place).dot(up), rise);
                    if share > 0.0 {
                        self.deposits.push(Deposit {
                            sheet,
                            texel,
                            share,
                        });
                    }
                });
            }
        }
    }
}
