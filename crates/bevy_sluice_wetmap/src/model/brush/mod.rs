//! Turns a [`Paint`] into amounts on texels.

mod blot;
mod mask;
mod on_sheets;
mod random;
mod search;
mod spatter;
mod vicinity;
mod whole;

use std::cell::RefCell;

use bevy::prelude::*;

pub(super) use blot::Blot;
pub(crate) use on_sheets::{apply_paint, prepare_for_paint, press_on_sheets};
pub(super) use random::lumps;
pub(crate) use search::{Part, Search, Spot, Surfaces};
pub(super) use vicinity::Vicinity;

use super::{
    Print,
    geometry::{Bounds, along_segment},
};
use crate::paint::Shape;
use mask::Mask;
use random::Random;
use spatter::LastSpatter;

/// The most drops that one paint of rain brings.
const MAX_RAINDROPS: f32 = 10_000.0;

/// The furthest that a spatter throws a droplet, in its radii.
pub(crate) const SPATTER_REACH: f32 = 9.0;

thread_local! {
    static SPATTER: RefCell<LastSpatter> = RefCell::default();
}

/// How much of a round stain lies at a distance from its middle. The edge fades over a texel and a half, by
/// the square, since a film's look rises steeply with its first few units.
pub(super) fn round(distance: f32, radius: f32, texel: f32) -> f32 {
    let inside = ((radius.max(texel) + 0.5 * texel - distance) / (1.5 * texel)).clamp(0.0, 1.0);
    inside * inside
}

/// How much of a texel lies under a plane, from its depth there and the rise of the plane over one texel.
pub(super) fn share_below(depth: f32, rise: f32) -> f32 {
    let share = (depth / rise.max(1e-9) + 0.5).clamp(0.0, 1.0);
    share * share
}

/// Lays the shapes of paints on the texels of a canvas or a level.
pub(super) trait Brush<'a>: Sized {
    type Part: Part + 'a;

    fn surfaces(&self) -> Surfaces<'a, Self::Part>;

    /// `share_at` takes a point and the side of a texel there.
    fn blot(&mut self, blot: Blot, share_at: impl Fn(Vec3, f32) -> f32);

    fn paint_uv(&mut self, centre: Vec2, radius: f32);

    fn paint_below(&mut self, point: Vec3, up: Vec3);

    /// Lets so many cubic metres fall from a point.
    fn pour(&mut self, origin: Vec3, volume: f32);

    /// Whether a drop that lands here has to move on to find room.
    fn is_full(&self, spot: &Spot) -> bool;

    fn paint(&mut self, shape: &Shape, seed: u64) {
        // It is not left borrowed, since a thread that waits for surveys may take up another paint meanwhile.
        let mut spatter = SPATTER.take();
        self.paint_with(shape, seed, &mut spatter);
        SPATTER.set(spatter);
    }

    fn print(&mut self, print: &Print) {
        let gap = print.half_size.x.max(0.02);
        let search = Search::Ray(print.centre + print.normal * gap, -print.normal);
        if let Some(spot) = self.surfaces().find(search, 2.0 * gap) {
            let blot = Blot::on(
                Spot {
                    toward_source: None,
                    ..spot
                },
                print.half_size.length(),
            );
            self.blot(blot, |point, texel| print.share_at(point, texel));
        }
    }

    fn paint_with(&mut self, shape: &Shape, seed: u64, spatter: &mut LastSpatter) {
        let (surfaces, mut random) = (self.surfaces(), Random::new(seed));
        let (shape, struck) = match *shape {
            Shape::Beside {
                ref shape,
                point,
                normal,
            } => (&**shape, Some((point, normal))),
            _ => (shape, None),
        };
        let hit = |origin: Vec3, direction: Vec3, reach: f32| match struck {
            None => surfaces.struck(origin, direction.try_normalize()?, reach),
            // The nearest point gives the size of a texel.
            Some((point, normal)) => {
                let nearest =
                    surfaces.find(Search::Nearest(point), SPATTER_REACH * shape.reach()?)?;
                Some(Spot {
                    point,
                    normal,
                    toward_source: None,
                    ..nearest
                })
            }
        };
        match *shape {
            Shape::Beside { .. } => {}
            Shape::Uv { centre, radius } => self.paint_uv(centre, radius),
            Shape::Below { point, up } | Shape::Dip { point, up } => {
                self.paint_below(point, up.normalize_or_zero())
            }
            Shape::Ray {
                origin,
                direction,
                radius,
            }
            | Shape::Jet {
                origin,
                direction,
                radius,
            } => self.disc(hit(origin, direction, f32::MAX), radius, 1.0),
            Shape::Pour { origin, litres } => self.pour(origin, litres / 1000.0),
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
            Shape::Stroke { from, to, radius } | Shape::Wipe { from, to, radius } => {
                self.stroke(from, to, radius)
            }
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
                    let (mask, side) = spatter.get(
                        velocity.length(),
                        sine,
                        radius.max(spot.texel),
                        spot.texel,
                        seed,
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
                let Bounds { low, high } = surfaces.bounds();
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
        let surfaces = self.surfaces();
        let land = |origin: Vec3| surfaces.find(Search::Fall(origin, direction), f32::MAX);
        let Some(mut spot) = land(origin) else { return };
        let ((across, along), way) = (direction.any_orthonormal_pair(), random.direction());
        let step = (across * way.x + along * way.y) * spot.texel;
        for steps in (2..MAX_PUDDLE_TEXELS).step_by(2) {
            match (self.is_full(&spot))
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
        let blot = Blot::in_air(self.surfaces(), from, to, radius);
        self.blot(blot, |point, texel| {
            round(
                point.distance(from.lerp(to, along_segment(from, to, point))),
                radius,
                texel,
            )
        });
    }
}
