//! The level component.

use std::collections::BTreeMap;

use bevy::{math::bounding::Aabb3d, prelude::*};

use crate::{
    Ledger, Liquid, Paint,
    liquids::Catalogue,
    model::{Bounds, Level, Unshared},
};

const DEFAULT_DENSITY: f32 = 100.0;
const DEFAULT_BUDGET: u64 = 128_000_000;

/// Makes every mesh on and below this entity paintable, as one surface. Memory and time follow the stains, and
/// not the size of the level.
///
/// Stains stay where they are in the level. So give a door or a crate a [`WetCanvas`](crate::WetCanvas) of its own.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_wetmap::*};
/// fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
///     commands.spawn((WorldAssetRoot(assets.load("docks.glb#Scene0")), WetLevel::default()));
///     commands.paint_world(Paint::pour(vec3(2.0, 1.0, 0.0), 5.0).with_liquid(Liquid::OIL));
/// }
/// ```
#[derive(Component, Reflect, Clone)]
#[reflect(Component, Default, Clone)]
#[require(Transform)]
#[type_path = "bevy_sluice_wetmap"]
pub struct WetLevel {
    pub(crate) texels_per_metre: f32,
    pub(crate) budget_bytes: u64,
    #[reflect(ignore, clone)]
    pub(crate) queued: Vec<Paint>,
    #[reflect(ignore, clone)]
    pub(crate) model: Level,
    #[reflect(ignore, clone)]
    pub(crate) link: Unshared<LevelLink>,
}

/// What passes between a level and the app that it is in.
#[derive(Default)]
pub(crate) struct LevelLink {
    /// The entity whose meshes it has.
    pub owner: Option<Entity>,
    /// Whether they have all been there once. Until then paint waits.
    pub is_loaded: bool,
    /// The root's pose in the world.
    pub origin: Vec3,
    pub linear: Mat3,
    /// The ticks that water takes to dry.
    pub water_span: u32,
    pub liquids: Catalogue,
    pub warning: Option<&'static str>,
}

/// 100 texels a metre, within 128 MB.
impl Default for WetLevel {
    fn default() -> Self {
        Self::from_density(DEFAULT_DENSITY)
    }
}

impl std::fmt::Debug for WetLevel {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        (formatter.debug_struct("WetLevel"))
            .field("bytes", &self.bytes())
            .field("ledger", &self.ledger())
            .finish_non_exhaustive()
    }
}

impl WetLevel {
    /// A level of this many texels to a metre, from 1 to 1,000.
    pub fn from_density(texels_per_metre: f32) -> Self {
        Self {
            texels_per_metre,
            budget_bytes: DEFAULT_BUDGET,
            queued: Vec::new(),
            model: Level::new(usable_density(texels_per_metre), default()),
            link: default(),
        }
    }

    /// Sets the most bytes that its stains take, on the CPU and the GPU together. Near that the oldest dry ones fade.
    pub fn with_budget(mut self, bytes: u64) -> Self {
        self.budget_bytes = bytes;
        self
    }

    /// Adds liquid at the start of the next tick. Paint waits while the level or its liquid is loading.
    pub fn paint(&mut self, paint: Paint) {
        match paint.fault_behind(self.queued.len()) {
            None => self.queued.push(paint),
            fault => self.link.warning = fault,
        }
    }

    /// Removes all liquid and the paint that waits, and gives their memory back.
    pub fn clear(&mut self) {
        self.queued = Vec::new();
        self.model.clear();
    }

    /// Where all that was ever painted has gone. One fully covered texel is 255, and that is a film of 0.25 mm.
    pub fn ledger(&self) -> Ledger {
        self.model.ledger()
    }

    /// The part of the ledger's `cleared` that faded to keep the budget.
    pub fn faded(&self) -> u64 {
        self.model.state.stains.faded
    }

    /// What its stains count against the budget. A server counts the GPU's share too, so that it fades the same ones.
    pub fn bytes(&self) -> u64 {
        self.model.state.stains.bytes
    }

    /// How much of a region each liquid covers, wet or dry.
    ///
    /// ```
    /// # use {bevy::prelude::*, bevy_sluice_wetmap::*};
    /// fn has_blue_won(level: &WetLevel) -> bool {
    ///     level.coverage(WetRegion::ALL.floors()).share(Liquid::PAINT) > 0.5
    /// }
    /// ```
    pub fn coverage(&self, region: WetRegion) -> Coverage {
        let own = |Aabb3d { min, max }| Bounds {
            low: min - Vec3A::from(self.link.origin),
            high: max - Vec3A::from(self.link.origin),
        };
        let whole = self.model.scenery.bounds().grown(1.0);
        let bounds = region
            .bounds
            .map_or(whole, |bounds| own(bounds).intersection(whole));
        let (area, covered) = match bounds.low.cmple(bounds.high).all() {
            true => self
                .model
                .coverage(bounds, region.is_floors, &self.link.liquids),
            false => default(),
        };
        Coverage { area, covered }
    }

    /// Wets and washes the level as high as some water stands. The bridge to the water plugin does this for you.
    ///
    /// Call it on every tick. `height_at` is asked about a few hundred points of the world, and gives the Y of any water there.
    pub fn mark_water(&mut self, mut height_at: impl FnMut(Vec3) -> Option<f32>) {
        let origin = self.link.origin;
        if self.link.is_loaded {
            (self.model).mark_water(self.link.water_span.max(1), |point| {
                Some(height_at(point + origin)? - origin.y)
            });
        }
    }
}

/// Reflection can set any value.
pub(crate) fn usable_density(texels_per_metre: f32) -> f32 {
    if texels_per_metre.is_nan() {
        DEFAULT_DENSITY
    } else {
        texels_per_metre.clamp(1.0, 1000.0)
    }
}

/// A part of a level, for [`WetLevel::coverage`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WetRegion {
    bounds: Option<Aabb3d>,
    is_floors: bool,
}

impl WetRegion {
    /// Every face.
    pub const ALL: Self = Self {
        bounds: None,
        is_floors: false,
    };

    /// What lies within a box of the world.
    pub fn within(bounds: Aabb3d) -> Self {
        Self {
            bounds: Some(bounds),
            is_floors: false,
        }
    }

    /// Only the faces of it that look up, and slope by less than 51°.
    pub fn floors(self) -> Self {
        Self {
            is_floors: true,
            ..self
        }
    }
}

/// What covers a [`WetRegion`]. Each texel counts for the liquid on top, from an amount of 24.
#[derive(Clone, Debug, PartialEq)]
pub struct Coverage {
    area: f32,
    covered: BTreeMap<Liquid, f32>,
}

impl Coverage {
    /// The square metres of all its faces. Those that other meshes hide count too.
    pub fn area(&self) -> f32 {
        self.area
    }

    /// The share of that which one liquid covers, from 0 to 1.
    pub fn share(&self, liquid: Liquid) -> f32 {
        self.covered
            .get(&liquid)
            .map_or(0.0, |covered| (covered / self.area).min(1.0))
    }

    /// Each liquid that is there, with its share.
    pub fn shares(&self) -> impl Iterator<Item = (Liquid, f32)> {
        self.covered
            .keys()
            .map(|&liquid| (liquid, self.share(liquid)))
    }
}
