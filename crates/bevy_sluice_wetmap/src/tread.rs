//! What moves through liquid and carries it off.

use std::f32::consts::TAU;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    Liquid,
    model::{Load, Pattern, Print},
};

/// The metres that the ground may be further off than a tread reaches.
const SLACK: f32 = 0.03;

/// A track is laid once it is this many metres long, and a jump of more than the second leaves none.
const SHORTEST_TRACK: f32 = 0.02;
const LONGEST_TRACK: f32 = 3.0;

/// Picks up the wet liquid that this entity touches on a level or a canvas, and leaves it further on as prints.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_wetmap::*};
/// fn shoe(mut commands: Commands, foot_bone: Entity) {
///     commands.entity(foot_bone).with_child((Tread::shoe(0.28), Transform::from_xyz(0.0, -0.08, 0.0)));
/// }
/// ```
#[derive(Component, Reflect, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[reflect(Component, Default, Clone)]
#[require(Transform)]
#[type_path = "bevy_sluice_wetmap"]
pub struct Tread {
    pattern: Pattern,
    width: f32,
    /// The length of all that can touch the ground, which for a tyre is its whole round.
    length: f32,
    /// From the entity's origin down to the ground.
    height: f32,
    #[reflect(ignore, clone)]
    pub(crate) load: Option<Load>,
    /// Where it last left a print, while it is still on the ground.
    #[reflect(ignore, clone)]
    pub(crate) last: Option<Vec3>,
    #[reflect(ignore, clone)]
    travelled: f32,
}

/// A shoe of 28 cm.
impl Default for Tread {
    fn default() -> Self {
        Self::shoe(0.28)
    }
}

impl Tread {
    /// A sole of this length, with its middle at the entity's origin and its toe toward −Z. It prints when it comes down.
    pub fn shoe(length: f32) -> Self {
        Self::new(Pattern::Shoe, 0.38 * length, length, 0.0)
    }

    /// A tyre, with its hub at the entity's origin.
    pub fn tyre(radius: f32, width: f32) -> Self {
        Self::new(Pattern::Tyre, width, TAU * radius, radius)
    }

    /// A thing of this width that is dragged, with its underside `height` below the entity's origin. It leaves streaks.
    pub fn drag(width: f32, height: f32) -> Self {
        Self::new(Pattern::Drag, width, width, height)
    }

    fn new(pattern: Pattern, width: f32, length: f32, height: f32) -> Self {
        Self {
            pattern,
            width,
            length,
            height,
            load: None,
            last: None,
            travelled: 0.0,
        }
    }

    /// What it carries, and the square metres that this would cover fully.
    pub fn load(&self) -> Option<(Liquid, f32)> {
        self.load.map(|load| (load.liquid, load.area))
    }

    /// Gives it as much of a liquid as it holds, in place of what it carried.
    pub fn soak(&mut self, liquid: Liquid) {
        self.load = Some(Load::full(liquid, self.area()));
    }

    pub(crate) fn is_usable(&self) -> bool {
        (0.005..=10.0).contains(&self.width)
            && (0.005..=100.0).contains(&self.length)
            && (0.0..=100.0).contains(&self.height)
    }

    /// The square metres that touch the ground. About half of a tread is grooves.
    pub(crate) fn area(&self) -> f32 {
        0.5 * self.width * self.length
    }

    /// How far over its origin the search for ground starts, and how far that goes.
    pub(crate) fn reach(&self) -> (f32, f32) {
        (2.0 * SLACK, self.height + 3.0 * SLACK)
    }

    /// The prints that it leaves on coming to a point of the ground. `forward` is the entity's.
    pub(crate) fn step_to(&mut self, point: Vec3, normal: Vec3, forward: Vec3) -> Vec<Print> {
        let way = self
            .last
            .map(|last| point - last)
            .filter(|way| way.length() < LONGEST_TRACK);
        let print = |centre: Vec3, forward: Vec3, length: f32, travelled: f32| Print {
            pattern: self.pattern,
            centre,
            normal,
            forward: forward
                .reject_from_normalized(normal)
                .normalize_or(normal.any_orthonormal_vector()),
            half_size: vec2(self.width, length) / 2.0,
            travelled,
        };
        let prints = match (self.pattern, way.map(Vec3::length)) {
            (Pattern::Shoe, Some(distance)) if distance < 0.5 * self.length => return Vec::new(),
            (Pattern::Shoe, _) => vec![print(point, forward, self.length, 0.0)],
            (_, None) => Vec::new(),
            (_, Some(distance)) if distance < SHORTEST_TRACK => return Vec::new(),
            (_, Some(distance)) => {
                // A print that was larger than the tread would trade more than that holds.
                let count = (distance * self.width / self.area()).ceil();
                let (way, shares) = (
                    way.unwrap_or_default(),
                    (0..count as u32).map(|part| (part as f32 + 0.5) / count),
                );
                shares
                    .map(|share| {
                        print(
                            point - way * (1.0 - share),
                            way,
                            distance / count,
                            self.travelled + share * distance,
                        )
                    })
                    .collect()
            }
        };
        self.travelled = (self.travelled + way.map_or(0.0, Vec3::length)) % 1000.0;
        self.last = Some(point);
        prints
    }
}
