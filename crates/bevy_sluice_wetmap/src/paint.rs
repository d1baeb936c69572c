//! A deposit of liquid, as data.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{Liquid, Stamp, canvas::MAX_WAITING};

/// One pour of this much covers 500 m². More is a job for flowing water.
const MAX_LITRES: f32 = 1000.0;

/// Liquid to be put on a [`WetCanvas`](crate::WetCanvas) or a [`WetLevel`](crate::WetLevel): fresh blood at full coverage, unless it is told otherwise.
///
/// Places and lengths are the world's, in metres. A paint can be sent with any serde format, and the same
/// paints on the same ticks and poses give the same canvas.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_wetmap::*};
/// let old_oil = Paint::sphere(vec3(1.0, 0.0, 2.0), 0.3).with_liquid(Liquid::OIL).with_age(600);
/// assert_eq!(old_oil.liquid(), Liquid::OIL);
/// ```
#[derive(Reflect, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[reflect(opaque, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[type_path = "bevy_sluice_wetmap"]
pub struct Paint {
    pub(crate) shape: Shape,
    pub(crate) liquid: Liquid,
    pub(crate) amount: u8,
    pub(crate) age: u16,
    pub(crate) seed: Option<u64>,
}

/// Saves and binary formats hold these by name and by position, so a new one goes last.
#[derive(Serialize, Deserialize, Clone, Debug, PartialEq)]
pub(crate) enum Shape {
    Uv {
        centre: Vec2,
        radius: f32,
    },
    Ray {
        origin: Vec3,
        direction: Vec3,
        radius: f32,
    },
    Hit {
        point: Vec3,
        normal: Vec3,
        radius: f32,
    },
    Stroke {
        from: Vec3,
        to: Vec3,
        radius: f32,
    },
    Stamp {
        stamp: Stamp,
        origin: Vec3,
        direction: Vec3,
        up: Vec3,
        width: f32,
    },
    Spatter {
        origin: Vec3,
        velocity: Vec3,
        radius: f32,
    },
    Below {
        point: Vec3,
        up: Vec3,
    },
    Rain {
        direction: Vec3,
        drops_per_square_metre: f32,
        radius: f32,
    },
    /// Just the liquid that would cover `area` fully, however coarse the canvas.
    Drop {
        origin: Vec3,
        direction: Vec3,
        area: f32,
    },
    /// `Below`, in place of whatever is wet there.
    Dip {
        point: Vec3,
        up: Vec3,
    },
    Pour {
        origin: Vec3,
        litres: f32,
    },
    /// A `Stroke` that takes liquid off.
    Wipe {
        from: Vec3,
        to: Vec3,
        radius: f32,
    },
    /// A `Ray` that takes liquid off, and leaves a film of its own.
    Jet {
        origin: Vec3,
        direction: Vec3,
        radius: f32,
    },
    /// The part of a shape that spills over from where it struck something else.
    Beside {
        shape: Box<Shape>,
        point: Vec3,
        normal: Vec3,
    },
}

impl Shape {
    /// The shape that the game gave.
    pub fn own(&self) -> &Self {
        match self {
            Self::Beside { shape, .. } => shape,
            _ => self,
        }
    }

    pub fn reach(&self) -> Option<f32> {
        match *self {
            Self::Beside { ref shape, .. } => shape.reach(),
            Self::Ray { radius, .. }
            | Self::Hit { radius, .. }
            | Self::Jet { radius, .. }
            | Self::Spatter { radius, .. } => Some(radius),
            Self::Stroke { from, to, radius } | Self::Wipe { from, to, radius } => {
                Some(from.distance(to) / 2.0 + radius)
            }
            Self::Stamp {
                ref stamp, width, ..
            } => Some(stamp.size().as_vec2().length() / stamp.size().x as f32 * width / 2.0),
            Self::Drop { area, .. } => Some((area / std::f32::consts::PI).sqrt()),
            Self::Uv { .. }
            | Self::Below { .. }
            | Self::Dip { .. }
            | Self::Rain { .. }
            | Self::Pour { .. } => None,
        }
    }

    /// Keeps it where it is in the whole world, when the origin moves by this much.
    pub fn shift(&mut self, by: Vec3) {
        match self {
            Self::Uv { .. } | Self::Rain { .. } => {}
            Self::Beside { shape, point, .. } => {
                shape.shift(by);
                *point -= by;
            }
            Self::Stroke { from, to, .. } | Self::Wipe { from, to, .. } => {
                (*from, *to) = (*from - by, *to - by)
            }
            Self::Ray { origin, .. }
            | Self::Stamp { origin, .. }
            | Self::Spatter { origin, .. }
            | Self::Pour { origin, .. }
            | Self::Jet { origin, .. }
            | Self::Drop { origin, .. } => *origin -= by,
            Self::Hit { point, .. } | Self::Below { point, .. } | Self::Dip { point, .. } => {
                *point -= by
            }
        }
    }
}

impl Paint {
    /// A round stain where a ray first meets the canvas.
    pub fn ray(ray: Ray3d, radius: f32) -> Self {
        Self::new(Shape::Ray {
            origin: ray.origin,
            direction: *ray.direction,
            radius,
        })
    }

    /// A round stain at a hit that physics or picking found. The point may be off the mesh by 10 cm, or by the
    /// radius if that is more. `normal` points out of the side that was hit.
    pub fn hit(point: Vec3, normal: Vec3, radius: f32) -> Self {
        Self::new(Shape::Hit {
            point,
            normal,
            radius,
        })
    }

    /// All that a burst can see within a sphere.
    pub fn sphere(centre: Vec3, radius: f32) -> Self {
        Self::stroke(centre, centre, radius)
    }

    /// A [`sphere`](Self::sphere) that is drawn along a line.
    pub fn stroke(from: Vec3, to: Vec3, radius: f32) -> Self {
        Self::new(Shape::Stroke { from, to, radius })
    }

    /// A picture `width` wide, projected along a ray and centred where that meets the canvas. Its top is toward `up`.
    pub fn stamp(stamp: Stamp, ray: Ray3d, up: Dir3, width: f32) -> Self {
        Self::new(Shape::Stamp {
            stamp,
            origin: ray.origin,
            direction: *ray.direction,
            up: *up,
            width,
        })
    }

    /// The splash of liquid that flies straight from `origin` at `velocity` m/s. Its body has the area of a disc of `radius`.
    ///
    /// A glancing angle draws it out. From 1 to 14 m/s it throws ever more spines and droplets.
    pub fn spatter(origin: Vec3, velocity: Vec3, radius: f32) -> Self {
        Self::new(Shape::Spatter {
            origin,
            velocity,
            radius,
        })
    }

    /// Every face below the plane through `point`.
    pub fn below(point: Vec3, up: Dir3) -> Self {
        Self::new(Shape::Below { point, up: *up })
    }

    /// Water on every face below the plane, in place of whatever is wet there, so that many dips leave no more than one.
    pub fn dip(point: Vec3, up: Dir3) -> Self {
        Self::new(Shape::Dip { point, up: *up }).with_liquid(Liquid::WATER)
    }

    /// Drops of water, of about `radius`, at random places on whatever the rest of the canvas does not shelter.
    /// Send one on each tick. It brings 10,000 drops at the most, and no more than cover the canvas twice.
    pub fn rain(direction: Dir3, drops_per_square_metre: f32, radius: f32) -> Self {
        Self::new(Shape::Rain {
            direction: *direction,
            drops_per_square_metre,
            radius,
        })
        .with_liquid(Liquid::WATER)
    }

    /// A disc in the mesh's own first UVs, wherever the mesh has them. Both are in UV units. It covers one texel at the least.
    pub fn uv(centre: Vec2, radius: f32) -> Self {
        Self::new(Shape::Uv { centre, radius })
    }

    /// So many litres, up to 1,000, which fall straight down from `origin`. Nothing is refused.
    ///
    /// On a [`WetLevel`](crate::WetLevel) they run downhill, fill hollows, and spread into a puddle of the liquid's own depth.
    /// On a canvas they make a round stain of that puddle's area. The paint's amount and age do not count.
    pub fn pour(origin: Vec3, litres: f32) -> Self {
        Self::new(Shape::Pour { origin, litres })
    }

    /// A cloth that is drawn along a line. It cleans what a [`stroke`](Self::stroke) would paint.
    ///
    /// Its amount is the share that it takes off, wet and dry: 255 is all of it.
    pub fn wipe(from: Vec3, to: Vec3, radius: f32) -> Self {
        Self::new(Shape::Wipe { from, to, radius })
    }

    /// A jet of water. It cleans as a [`wipe`](Self::wipe) does where the ray lands, and leaves that wet.
    pub fn jet(ray: Ray3d, radius: f32) -> Self {
        Self::new(Shape::Jet {
            origin: ray.origin,
            direction: *ray.direction,
            radius,
        })
        .with_liquid(Liquid::WATER)
    }

    /// Sets the liquid.
    pub fn with_liquid(mut self, liquid: Liquid) -> Self {
        self.liquid = liquid;
        self
    }

    /// Sets how much each texel gets. 255 is full coverage, and at the default settings 89 or less does not run.
    pub fn with_amount(mut self, amount: u8) -> Self {
        self.amount = amount;
        self
    }

    /// Makes the liquid this many ticks old. From `dry_ticks` on, it is a dry stain by the end of its first tick.
    pub fn with_age(mut self, ticks: u16) -> Self {
        self.age = ticks;
        self
    }

    /// Fixes how a spatter or rain scatters. Otherwise that follows the canvas's place and its count of paints.
    pub fn with_seed(mut self, seed: u64) -> Self {
        self.seed = Some(seed);
        self
    }

    /// Its liquid.
    pub fn liquid(&self) -> Liquid {
        self.liquid
    }

    /// How far its stain reaches from its middle in metres, droplets aside. `None` if it may land anywhere on a
    /// canvas. A server can check this of a paint that it was sent.
    pub fn reach(&self) -> Option<f32> {
        self.shape.reach()
    }

    /// The litres of a [`pour`](Self::pour). A server can check this of a paint that it was sent.
    pub fn litres(&self) -> Option<f32> {
        match self.shape {
            Shape::Pour { litres, .. } => Some(litres),
            _ => None,
        }
    }

    pub(crate) fn new(shape: Shape) -> Self {
        Self {
            shape,
            liquid: Liquid::BLOOD,
            amount: u8::MAX,
            age: 0,
            seed: None,
        }
    }

    pub(crate) fn is_in_uv(&self) -> bool {
        matches!(self.shape, Shape::Uv { .. })
    }

    /// Whether it is of a kind that is sent over and over for as long as its cause lasts.
    pub(crate) fn is_repeated(&self) -> bool {
        matches!(self.shape, Shape::Dip { .. } | Shape::Rain { .. })
    }

    /// Why it cannot join a queue of so many paints, if it cannot.
    pub(crate) fn fault_behind(&self, waiting: usize) -> Option<&'static str> {
        self.fault()
            .or((waiting >= MAX_WAITING).then_some("65536 are waiting already"))
    }

    /// What is wrong with it, if anything.
    pub(crate) fn fault(&self) -> Option<&'static str> {
        // Far beyond any world, and small enough that its square is finite.
        const HUGE: f32 = 1e12;
        let (places, direction, sizes) = match self.shape {
            Shape::Uv { centre, radius } => ([centre.extend(0.0); 2], Vec3::X, [radius; 2]),
            Shape::Ray {
                origin,
                direction,
                radius: size,
            }
            | Shape::Jet {
                origin,
                direction,
                radius: size,
            }
            | Shape::Hit {
                point: origin,
                normal: direction,
                radius: size,
            }
            | Shape::Spatter {
                origin,
                velocity: direction,
                radius: size,
            }
            | Shape::Drop {
                origin,
                direction,
                area: size,
            } => ([origin; 2], direction, [size; 2]),
            Shape::Beside {
                ref shape,
                point,
                normal,
            } => {
                if !normal.is_normalized() || Self::new(Shape::clone(shape)).fault().is_some() {
                    return Some("the paint that it spills from cannot be used");
                }
                ([point; 2], normal, [0.0; 2])
            }
            Shape::Pour { origin, litres } => ([origin; 2], Vec3::X, [litres; 2]),
            Shape::Stroke { from, to, radius } | Shape::Wipe { from, to, radius } => {
                ([from, to], Vec3::X, [radius; 2])
            }
            Shape::Stamp {
                origin,
                direction,
                up,
                width,
                ..
            } => ([origin, up], direction, [width; 2]),
            Shape::Below { point, up } | Shape::Dip { point, up } => ([point; 2], up, [0.0; 2]),
            Shape::Rain {
                direction,
                drops_per_square_metre,
                radius,
            } => ([Vec3::ZERO; 2], direction, [drops_per_square_metre, radius]),
        };
        if !places
            .iter()
            .all(|place| place.abs().cmplt(Vec3::splat(HUGE)).all())
        {
            Some("its place is not finite")
        } else if direction.try_normalize().is_none() {
            Some("its normal, direction or velocity is zero or not finite")
        } else if !sizes.iter().all(|size| (0.0..HUGE).contains(size)) {
            Some("its size is negative or not finite")
        } else if self.litres().is_some_and(|litres| litres > MAX_LITRES) {
            Some("it pours more than 1,000 litres")
        } else {
            None
        }
    }
}
