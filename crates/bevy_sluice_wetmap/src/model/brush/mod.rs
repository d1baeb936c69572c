//! Turns a [`Paint`] into amounts on texels.

mod blot;
mod mask;
mod random;
mod search;
mod spatter;
mod whole;

use std::cell::RefCell;

use bevy::prelude::*;
use bevy_sluice_core::{Digest, spatial::SpatialIndex};

pub(crate) use search::{Search, Spot};

use super::{
    Sheet,
    geometry::{Bounds, along_segment},
};
use crate::{Paint, paint::Shape};
use blot::Blot;
use mask::Mask;
use random::Random;
use search::Surfaces;

/// The most drops that one paint of rain brings.
const MAX_RAINDROPS: f32 = 10_000.0;

/// The share of a paint's amount that lands on one texel.
struct Deposit {
    sheet: usize,
    texel: usize,
    share: f32,
}

#[derive(Default)]
struct Scratch {
    deposits: Vec<Deposit>,
    mask: Vec<u8>,
}

thread_local! {
    static SCRATCH: RefCell<Scratch> = RefCell::default();
}

/// Brings skins and the index of the sheets up to their poses. It comes before a tick's paints.
pub(crate) fn prepare_for_paint(sheets: &mut [Sheet], index: &mut SpatialIndex<usize>) {
    index.retain(|number| number < sheets.len());
    for (number, sheet) in sheets.iter_mut().enumerate() {
        sheet.skin();
        match sheet.placed() {
            Some(placed) => index.insert(number, placed.bounds().into()),
            None => index.remove(number),
        }
    }
    index.commit();
}

/// `count` is that of the paints before it. Returns false if a mesh had no room for one more liquid.
pub(crate) fn apply_paint(
    paint: &Paint,
    count: u64,
    sheets: &mut [Sheet],
    index: &SpatialIndex<usize>,
) -> bool {
    // By the place too, or tiles would all be rained on alike. It is coarse, so that machines agree on it.
    let cell = Surfaces { sheets, index }
        .all()
        .next()
        .map_or(IVec3::ZERO, |(.., placed)| {
            (placed.origin() * 4.0).round().as_ivec3()
        });
    let seed = paint.seed.unwrap_or_else(|| {
        Digest::of(cell.to_array().map(i32::to_le_bytes).as_flattened()) ^ count
    });
    SCRATCH.with_borrow_mut(|Scratch { deposits, mask }| {
        let (surfaces, mut has_room) = (Surfaces { sheets, index }, true);
        Brush { surfaces, deposits }.paint(&paint.shape, Random::new(seed), mask);
        for deposits in deposits.chunk_by(|a, b| a.sheet == b.sheet) {
            let Sheet { grid, layout, .. } = &mut sheets[deposits[0].sheet];
            grid.allocate(layout.frame());
            let liquid = grid.number_of(paint.liquid);
            has_room &= liquid.is_some();
            for deposit in deposits {
                let amount = (f32::from(paint.amount) * deposit.share + 0.5) as u8;
                let Some(liquid) = liquid else {
                    grid.refuse(amount);
                    continue;
                };
                if matches!(paint.shape, Shape::Dip { .. }) {
                    grid.rinse(deposit.texel, amount, deposit.share == 1.0);
                }
                grid.pour(deposit.texel, liquid, amount, paint.age);
            }
        }
        deposits.clear();
        has_room
    })
}

struct Brush<'a> {
    surfaces: Surfaces<'a>,
    deposits: &'a mut Vec<Deposit>,
}

/// How much of a round stain lies at a distance from its middle. The edge fades over a texel and a half, by
/// the square, since a film's look rises steeply with its first few units.
fn round(distance: f32, radius: f32, texel: f32) -> f32 {
    let inside = ((radius.max(texel) + 0.5 * texel - distance) / (1.5 * texel)).clamp(0.0, 1.0);
    inside * inside
}

impl Brush<'_> {
    fn paint(&mut self, shape: &Shape, mut random: Random, mask: &mut Vec<u8>) {
        let surfaces = self.surfaces;
        let hit = |origin: Vec3, direction: Vec3, reach: f32| {
            surfaces.find(Search::Ray(origin, direction.try_normalize()?), reach)
        };
        match *shape {
            Shape::Uv { centre, radius } => self.paint_uv(centre, radius),
            Shape::Below { point, up } | Shape::Dip { point, up } => {
                self.paint_below(point, up.normalize_or_zero())
            }
            Shape::Ray {
                origin,
                direction,
                radius,
            } => self.disc(hit(origin, direction, f32::MAX), radius, 1.0),
            Shape::Hit {
                point,
                normal,
                radius,
            } => {
                let normal = normal.normalize_or_zero();
                // A collider seldom lies exactly on its mesh.
                let slack = radius.max(0.1);
                let spot = hit(point + normal * 0.01, -normal, slack)
                    .filter(|spot| !spot.is_from_behind)
                    .or_else(|| hit(point + normal * slack, -normal, 2.0 * slack));
                self.disc(
                    spot.or_else(|| {
                        surfaces
                            .find(Search::Nearest(point), slack)
                            .filter(|spot| spot.normal.dot(normal) > 0.0)
                    }),
                    radius,
                    1.0,
                );
            }
            Shape::Stroke { from, to, radius } => self.stroke(from, to, radius),
            Shape::Drop {
                origin,
                direction,
                area,
            } => self.drop(origin, direction.normalize(), area, &mut random),
            Shape::Stamp {
                ref stamp,
                origin,
                direction,
                up,
                width,
            } => {
                if let Some(spot) = hit(origin, direction, f32::MAX) {
                    let forward = direction.normalize();
                    let right = forward
                        .cross(up)
                        .normalize_or(forward.any_orthonormal_vector());
                    let mask = Mask::new(stamp.size(), stamp.amounts());
                    let extent = mask.size() * width / mask.size().x;
                    // A slanted surface catches the picture further out.
                    let reach = extent.length() / 2.0 / forward.dot(spot.normal).abs().max(0.5);
                    self.picture(
                        spot,
                        reach,
                        &mask,
                        [right / extent.x, forward.cross(right) / extent.y],
                    );
                }
            }
            Shape::Spatter {
                origin,
                velocity,
                radius,
            } => {
                if let Some(spot) = hit(origin, velocity, f32::MAX) {
                    let sine = velocity.normalize().dot(spot.normal).abs();
                    let onward = velocity
                        .reject_from_normalized(spot.normal)
                        .normalize_or(spot.normal.any_orthonormal_vector());
                    let (mask, side) = spatter::draw(
                        velocity.length(),
                        sine,
                        radius.max(spot.texel),
                        spot.texel,
                        &mut random,
                        mask,
                    );
                    // Depth counts as distance, so that a splash wraps round a corner and is not drawn out along it.
                    self.blot(Blot::on(spot, side / 2.0), |point, _| {
                        let offset = point - spot.point;
                        let flat =
                            Vec2::new(onward.dot(offset), spot.normal.cross(onward).dot(offset));
                        mask.sample(flat.normalize_or(Vec2::X) * offset.length() / side + 0.5)
                    });
                }
            }
            Shape::Rain {
                direction,
                drops_per_square_metre,
                radius,
            } => {
                let direction = direction.normalize();
                let Bounds { low, high } =
                    surfaces.all().fold(Bounds::EMPTY, |all, (.., placed)| {
                        all.union(placed.bounds())
                    });
                let (centre, half) = (Vec3::from(low.midpoint(high)), Vec3::from(high - low) / 2.0);
                let (across, along) = direction.any_orthonormal_pair();
                let [width, depth, height] =
                    [across, along, direction].map(|axis| axis.abs().dot(half));
                let densest = 2.0 / (std::f32::consts::PI * radius * radius);
                let drops = (4.0 * width * depth * drops_per_square_metre.min(densest)
                    + random.share())
                .min(MAX_RAINDROPS);
                for _ in 0..if low.cmple(high).all() {
                    drops as u32
                } else {
                    0
                } {
                    let origin = centre - direction * (1.01 * height + 0.01)
                        + across * width * random.between(-1.0, 1.0)
                        + along * depth * random.between(-1.0, 1.0);
                    self.disc(
                        hit(origin, direction, f32::MAX),
                        radius * random.between(0.6, 1.4),
                        1.0,
                    );
                }
            }
        }
    }

    /// A drop that lands in a full puddle moves out to its edge, which is how a puddle grows.
    fn drop(&mut self, origin: Vec3, direction: Vec3, area: f32, random: &mut Random) {
        const MAX_PUDDLE_TEXELS: u32 = 64;
        const FULL: u8 = 170;
        let land = |origin: Vec3| {
            self.surfaces
                .find(Search::Fall(origin, direction), f32::MAX)
        };
        let Some(mut spot) = land(origin) else { return };
        let ((across, along), way) = (direction.any_orthonormal_pair(), random.direction());
        let step = (across * way.x + along * way.y) * spot.texel;
        let is_full = |spot: &Spot| {
            spot.index
                .is_some_and(|index| self.surfaces.sheets[spot.sheet].texel_at(index).wet >= FULL)
        };
        for steps in (2..MAX_PUDDLE_TEXELS).step_by(2) {
            match is_full(&spot)
                .then(|| land(origin + step * steps as f32))
                .flatten()
            {
                Some(further) if (further.distance - spot.distance).abs() < spot.texel => {
                    spot = further
                }
                _ => break,
            }
        }
        let radius = (area / std::f32::consts::PI).sqrt();
        let drawn = radius.max(2.0 * spot.texel);
        // The fading edge holds as much as a sharp one half a texel further in.
        let full = drawn - 0.5 * spot.texel;
        self.disc(
            Some(spot),
            drawn,
            (radius * radius / (full * full)).min(1.0),
        );
    }

    fn disc(&mut self, spot: Option<Spot>, radius: f32, share: f32) {
        if let Some(spot) = spot {
            self.blot(Blot::on(spot, radius), |point, texel| {
                share * round(point.distance(spot.point), radius, texel)
            });
        }
    }

    /// `axes` take an offset from the spot to one across the mask, whose side is 1.
    fn picture(&mut self, spot: Spot, reach: f32, mask: &Mask, axes: [Vec3; 2]) {
        self.blot(Blot::on(spot, reach), |point, _| {
            let offset = point - spot.point;
            if offset.length_squared() <= reach * reach {
                mask.sample(Vec2::from(axes.map(|axis| axis.dot(offset))) + 0.5)
            } else {
                0.0
            }
        });
    }

    fn stroke(&mut self, from: Vec3, to: Vec3, radius: f32) {
        let blot = Blot::in_air(self.surfaces, from, to, radius);
        self.blot(blot, |point, texel| {
            round(
                point.distance(from.lerp(to, along_segment(from, to, point))),
                radius,
                texel,
            )
        });
    }
}
