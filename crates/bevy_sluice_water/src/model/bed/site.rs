//! All that a bed depends on, other than the terrain.

use bevy::math::{DVec2, Vec2, Vec3Swizzles};

use super::survey::Survey;
use crate::model::{Area, Footprint, Lattice, Placement, Shared, WaterSurface};

/// What is near enough to the surface to be measured finely is chosen anew when the level has moved by this much.
const DATUM_STEP_M: f64 = 2.0;

/// Breakers and shelter start from the shoreline, which is found anew when the level has moved by this much.
const SHORELINE_STEP_M: f64 = 0.5;

/// A profile with no longer waves than this stands for sheltered water already.
const SHELTERED_WAVE_M: f32 = 30.0;

/// The mesh reaches a little beyond a body's shape.
const MARGIN_M: f64 = 1.0;

/// It depends on no history, so that equal bodies end with equal beds.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Site {
    pub(super) ground: Ground,
    /// The level of the shoreline, over the datum.
    pub(super) shoreline: f32,
    pub(super) surf_frequency: Option<f64>,
    pub(super) has_shelter: bool,
}

/// What the depths depend on.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Ground {
    pub bounds: Area,
    pub datum: Option<f64>,
    pub open_depth: f32,
    grid: Option<Grid>,
}

#[derive(Clone, Debug, PartialEq)]
struct Grid {
    heights: Shared<Lattice>,
    depths: Option<Shared<Lattice>>,
    origin: DVec2,
    local_from_world: bevy::math::Mat2,
    height_scale: f32,
}

impl Site {
    /// A site changes with a level only where this does.
    pub fn step_of(level: f64) -> f64 {
        (level / SHORELINE_STEP_M).round() * SHORELINE_STEP_M
    }

    /// `level` is the one in the whole world that the bed is to suit.
    pub fn of(surface: &WaterSurface, level: f64, wants_shelter: bool) -> Self {
        let WaterSurface { profile, .. } = surface;
        let Placement {
            origin,
            local_from_world,
            height_scale,
            ..
        } = surface.placement;
        let grid = match &surface.footprint {
            Footprint::Grid { field, depths, .. } => Some(Grid {
                heights: Shared(field.clone()),
                depths: depths.clone().map(Shared),
                origin: surface.absolute(origin.xz()),
                local_from_world,
                height_scale,
            }),
            _ => None,
        };
        let level = Self::step_of(level);
        let datum = (grid.as_ref().is_none_or(|grid| grid.depths.is_none()))
            .then(|| (level / DATUM_STEP_M).round() * DATUM_STEP_M);
        let surf_frequency = (profile.surf > 0.0).then_some(surface.waves.surf.frequency);
        let has_shelter = wants_shelter && profile.longest_wave > SHELTERED_WAVE_M;
        let bounds = surface.world_bounds().map_or(Area::ALL, |bounds| {
            Area::of(bounds, surface.origin.xz()).inflate(MARGIN_M)
        });
        Self {
            shoreline: (datum.filter(|_| has_shelter || surf_frequency.is_some()))
                .map_or(0.0, |datum| (level - datum) as f32),
            ground: Ground {
                bounds: bounds.snapped(super::builder::COAST_SPACING_M),
                datum,
                open_depth: profile.depth,
                grid,
            },
            surf_frequency,
            has_shelter,
        }
    }

    pub fn bounds(&self) -> Area {
        self.ground.bounds
    }

    /// Otherwise a grid gives the depths.
    pub fn is_on_terrain(&self) -> bool {
        self.ground.datum.is_some()
    }

    /// Whether the depths that were measured for one hold for the other.
    pub fn has_depths_of(&self, other: &Self) -> bool {
        self.ground == other.ground
    }
}

impl Ground {
    /// Gives a survey what a grid knows: its own depths, or the slope of its surface.
    pub fn apply_grid(&self, survey: &mut Survey) {
        let Some(grid) = &self.grid else {
            return;
        };
        let corner = (survey.area.min - grid.origin).as_vec2();
        let value =
            |field: &Lattice, place: Vec2| field.sample(grid.local_from_world * (corner + place)).x;
        match &grid.depths {
            Some(depths) => survey.set_heights(|place| -value(&depths.0, place)),
            None => survey.lower(|place| value(&grid.heights.0, place) * grid.height_scale),
        }
    }
}
