//! All that is measured of a boat's model, in metres along its own axes.

use bevy::{math::Affine3A, prelude::*};
use bevy_sluice_core::{
    file::Problem,
    physics::{AuthoredMass, Shape},
};

use super::{
    rim::{Sheer, Waterline},
    solids::{RIM_POINTS, hollow, outline, wrap},
};
use crate::{
    Boat,
    model::{
        DryMask, Hull, Lid,
        sections::{box_round, points_within},
    },
};

/// In kg/m³. In fresh water a boat displaces 3 % more.
const SEA_DENSITY: f32 = 1025.0;

/// The mean density of what a boat is built of, with its ballast, in kg/m³. It decides how fast a full hull sinks.
const STRUCTURE_DENSITY: f32 = 2000.0;

/// The radii of gyration that are usual for ships: in roll as a share of the beam, and else of the length.
const ROLL_RADIUS: f32 = 0.4;
const PITCH_RADIUS: f32 = 0.25;

/// A floor is a deck if it lies higher over the water than this share of the freeboard, or than this many metres.
const DECK_SHARE: f32 = 0.45;
const DECK_HEIGHT_M: f32 = 0.4;

#[derive(Debug)]
pub(crate) struct Lines {
    /// The convex proxy, with edges short enough to feel the waves.
    pub hull: Hull,
    /// The same with the fewest triangles.
    pub(super) inside: Hull,
    pub mass: AuthoredMass,
    pub waterline: Waterline,
    pub freeboard: f32,
    pub deck: f32,
    pub is_decked: bool,
    /// The most water that it holds, in m³.
    pub capacity: f32,
    pub(super) rim: [Vec3; RIM_POINTS],
}

impl Lines {
    /// Also gives the collider and the dry mask. Those are in the entity's own space, which has `scale` still to come.
    pub fn measure<S: Shape>(
        model: &[[Vec3; 3]],
        scale: Vec3,
        boat: &Boat,
    ) -> Result<(Self, S, DryMask), Problem> {
        boat.check()?;
        if !(scale.is_finite() && scale.min_element() > 0.0) {
            return Err(Problem::new("its scale must be over 0 along each axis"));
        }
        let triangles = scaled(model, scale);
        let [low, high] = box_round(triangles.as_flattened());
        if high.y - low.y <= boat.draught {
            return Err(Problem::new(format!(
                "`draught` is {}, but the model is only {:.2} m high",
                boat.draught,
                high.y - low.y
            )));
        }
        let no_volume = || Problem::new("its model has no volume under the waterline");
        let waterline = Waterline::of(&triangles, low.y + boat.draught).ok_or_else(no_volume)?;
        let sheer = Sheer::of(&triangles, waterline, boat.freeboard).ok_or_else(|| {
            Problem::new("no side of its model stands out of the water: give a smaller `draught`, or a `freeboard`")
        })?;
        // A point that is just on the rim belongs to the hull, however it is rounded.
        let points = points_within(&triangles, |point| point.y - sheer.height_at(point) - 1e-4);
        let proxy = wrap::<S>(&points).and_then(|shape| Hull::of(shape.solid()?));
        let inside = proxy.ok_or_else(no_volume)?;
        let displaced = inside.part_under(Vec3A::Y, waterline.centre.y);
        if displaced.volume < 1e-6 {
            return Err(no_volume());
        }

        let (faces, top) = (inside.faces(), inside.centre.y + inside.half_size.y);
        let lowest_rim = (waterline.centre.y + sheer.freeboard).min(top);
        let rim = outline(&faces, waterline.centre.y.lerp(lowest_rim, 0.8))
            .map(|point| point.with_y(sheer.height_at(point).min(top)));
        let thinnest = low.y + 0.3 * boat.draught;
        let deck = sheer
            .deck(&triangles)
            .unwrap_or(thinnest)
            .max(thinnest)
            .min(top - 1e-3);
        let collider = hollow(
            &scaled(&faces, scale.recip()),
            deck / scale.y,
            &rim.map(|point| point / scale),
        );
        let (collider, mask) = collider
            .zip(dry_mask(model, scale, &sheer, top))
            .ok_or_else(no_volume)?;

        let mass = SEA_DENSITY * displaced.volume;
        let (along, size) = (waterline.along(), 2.0 * waterline.half_size);
        let [roll, pitch] = [
            ROLL_RADIUS * size.min_element(),
            PITCH_RADIUS * size.max_element(),
        ];
        let radii = (along * roll + along.yx() * pitch).extend(pitch).xzy();
        let is_deck = deck - waterline.centre.y > (DECK_SHARE * sheer.freeboard).min(DECK_HEIGHT_M);
        let lines = Self {
            hull: inside.clone().refined().faired(),
            // Ballast at the centre of the displaced water keeps it upright.
            mass: AuthoredMass {
                mass,
                centre: displaced.centre.into(),
                inertia: mass * radii * radii,
            },
            waterline,
            freeboard: sheer.freeboard,
            deck,
            is_decked: boat.is_decked.unwrap_or(is_deck),
            capacity: inside.volume - mass / STRUCTURE_DENSITY,
            rim,
            inside,
        };
        Ok((lines, collider, mask))
    }

    /// Takes the cube from −1 to 1 to the box round the waterline, from the keel to the rim.
    pub fn bounds(&self) -> Affine3A {
        let Waterline { centre, half_size } = self.waterline;
        let half_size = vec3(half_size.x, self.hull.half_size.y, half_size.y);
        Affine3A::from_translation(centre.with_y(self.hull.centre.y))
            * Affine3A::from_scale(half_size)
    }
}

fn scaled(triangles: &[[Vec3; 3]], scale: Vec3) -> Vec<[Vec3; 3]> {
    let scaled = |corners: &[Vec3; 3]| corners.map(|corner| corner * scale);
    triangles.iter().map(scaled).collect()
}

/// Its lid follows the rim. Then a look through the hole that it cuts in the sea always meets the hull.
fn dry_mask(model: &[[Vec3; 3]], scale: Vec3, sheer: &Sheer, top: f32) -> Option<DryMask> {
    let mut mask = DryMask::new(model, top / scale.y)?;
    let metres_from_unit = Affine3A::from_scale(scale) * mask.unit_from_local.inverse();
    let height_at = |place: Vec2| {
        let point = metres_from_unit.transform_point3(vec3(place.x, 0.0, place.y));
        (sheer.height_at(point) - point.y) / metres_from_unit.matrix3.y_axis.y
    };
    let height = height_at(Vec2::ZERO);
    let [ahead, behind] =
        [0.5, -0.5].map(|way| Vec2::from(Vec2::AXES.map(|axis| height_at(axis * way))));
    mask.lid = Lid {
        height,
        slope: ahead - behind,
        curve: 4.0 * (ahead.midpoint(behind) - height),
    };
    mask.gunwale = Some(height);
    Some(mask)
}
