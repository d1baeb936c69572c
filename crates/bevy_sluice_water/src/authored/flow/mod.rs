//! Water that runs downhill, and what a game puts in it.

mod fittings;
mod state;

use std::sync::Arc;

use bevy::prelude::*;
use bevy_sluice_core::file::Problem;
use serde::{Deserialize, Serialize};

use crate::{WaterBody, model::flow::MOST_HEIGHT_M};
pub use fittings::{FlowBarrier, FlowPump, FlowSource};
pub use state::FlowState;

/// Makes the [`WaterBody`] beside it run downhill, fill basins and pour through gates.
///
/// The bed is whatever is marked [`WaterBed`](crate::WaterBed). The cells lie along the entity's X and Z. It starts afresh
/// if the body moves sideways, turns or is reshaped, or gets another `cell`, `ceiling`, `is_streamed`, `state` or levels.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_water::*};
/// let river = (
///     WaterBody::new(WaterKind::River, WaterShape::Rectangle(vec2(256.0, 256.0))),
///     FlowingWater::new(0.5)
///         .with_roughness(0.03)
///         .with_levels(|place: Vec2| if place.x < 0.0 { 2.0 } else { 0.5 }),
/// );
/// ```
#[derive(Component, Reflect, Clone, Debug)]
#[reflect(Component, Default, Clone)]
#[require(WaterBody)]
#[non_exhaustive]
#[type_path = "bevy_sluice_water"]
pub struct FlowingWater {
    /// The side of a cell in metres: 0.01 to 100. A body has up to 4096 cells a side. Default 0.5.
    pub cell: f32,
    /// Manning's n: 0 to 1. Concrete is 0.013, a river 0.03, which is the default, and brush 0.1.
    pub roughness: f32,
    /// In m²/s: 0 to 1000. By default water has none, and a molten profile has 2.
    pub viscosity: Option<f32>,
    /// The rain on every cell, in mm an hour: 0 to 100,000.
    pub rain: f32,
    /// What the ground takes from every cell, in mm an hour: 0 to 100,000.
    pub soak: f32,
    /// What its four sides do. They are walls by default.
    pub edges: FlowEdges,
    /// Terrain that lies over this Y of the whole world is no bed where there is other terrain under it, as in a cave.
    pub ceiling: Option<f32>,
    /// Whether its terrain comes in chunks. Ground that has yet to load is then a wall.
    pub is_streamed: bool,
    /// The water to start with, in place of any levels. Nothing runs until it has loaded.
    pub state: Option<Handle<FlowState>>,
    #[reflect(ignore, clone)]
    pub(crate) levels: Option<Levels>,
}

#[derive(Clone)]
pub(crate) struct Levels(pub Arc<dyn Fn(Vec2) -> f32 + Send + Sync>);

impl PartialEq for Levels {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl std::fmt::Debug for Levels {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("Levels")
    }
}

impl Default for FlowingWater {
    fn default() -> Self {
        Self::new(0.5)
    }
}

impl FlowingWater {
    /// Water with cells of this side in metres, which starts full to its entity's height.
    pub fn new(cell: f32) -> Self {
        Self {
            cell,
            roughness: 0.03,
            viscosity: None,
            rain: 0.0,
            soak: 0.0,
            edges: default(),
            ceiling: None,
            is_streamed: false,
            state: None,
            levels: None,
        }
    }

    /// Sets Manning's n.
    pub fn with_roughness(mut self, roughness: f32) -> Self {
        self.roughness = roughness;
        self
    }

    /// Sets the viscosity.
    pub fn with_viscosity(mut self, viscosity: f32) -> Self {
        self.viscosity = Some(viscosity);
        self
    }

    /// Gives the world's Y of the surface at the start, by the world's X and Z. A level under the bed leaves it dry.
    pub fn with_levels(mut self, levels: impl Fn(Vec2) -> f32 + Send + Sync + 'static) -> Self {
        self.levels = Some(Levels(Arc::new(levels)));
        self
    }

    /// Starts it with no water.
    pub fn dry(self) -> Self {
        self.with_levels(|_| f32::NEG_INFINITY)
    }

    /// Starts it from a saved state.
    pub fn with_state(mut self, state: Handle<FlowState>) -> Self {
        self.state = Some(state);
        self
    }

    /// Sets the ceiling.
    pub fn with_ceiling(mut self, ceiling: f32) -> Self {
        self.ceiling = Some(ceiling);
        self
    }

    /// Says that its terrain comes in chunks.
    pub fn streamed(mut self) -> Self {
        self.is_streamed = true;
        self
    }

    /// Sets the rain.
    pub fn with_rain(mut self, rain: f32) -> Self {
        self.rain = rain;
        self
    }

    /// Sets what the ground takes.
    pub fn with_soak(mut self, soak: f32) -> Self {
        self.soak = soak;
        self
    }

    /// Sets the edges.
    pub fn with_edges(mut self, edges: FlowEdges) -> Self {
        self.edges = edges;
        self
    }

    /// `datum` is the Y of the whole world that its heights are measured from.
    pub(crate) fn check(&self, datum: f64) -> Result<(), Problem> {
        Problem::check_range("cell", self.cell, 0.01..=100.0)?;
        Problem::check_range("roughness", self.roughness, 0.0..=1.0)?;
        Problem::check_range("viscosity", self.viscosity.unwrap_or(0.0), 0.0..=1000.0)?;
        Problem::check_range("rain", self.rain, 0.0..=100_000.0)?;
        Problem::check_range("soak", self.soak, 0.0..=100_000.0)?;
        let levels = self.edges.to_array().map(|edge| match edge {
            FlowEdge::Level(level) => Some(("a `Level` of its `edges`", level)),
            _ => None,
        });
        let mut heights = levels
            .into_iter()
            .flatten()
            .chain(self.ceiling.map(|ceiling| ("its `ceiling`", ceiling)));
        let is_near = |height: f32| (f64::from(height) - datum).abs() <= MOST_HEIGHT_M.into();
        match heights.find(|&(_, height)| !is_near(height)) {
            Some((name, height)) => Err(Problem::new(format!(
                "{name} is {height}, and must be within {MOST_HEIGHT_M} m of the body's height"
            ))),
            None => Ok(()),
        }
    }
}

/// What the outermost row of cells does on one side.
#[derive(Reflect, Serialize, Deserialize, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Default, Serialize, Deserialize)]
#[non_exhaustive]
#[type_path = "bevy_sluice_water"]
pub enum FlowEdge {
    /// Nothing passes.
    #[default]
    Wall,
    /// Water runs out. Where the bed is under a sea, the edge holds that sea's level, and the tide comes in.
    Open,
    /// It holds this Y of the whole world, and lets in or out whatever that takes.
    Level(f32),
}

/// The four sides of a [`FlowingWater`], by its entity's own axes.
///
/// ```
/// # use bevy_sluice_water::*;
/// let reach = FlowEdges::default().with_x(FlowEdge::Level(3.0), FlowEdge::Open);
/// ```
#[derive(Reflect, Serialize, Deserialize, Clone, Copy, Debug, Default, PartialEq)]
#[reflect(Default, Serialize, Deserialize)]
#[serde(default)]
#[type_path = "bevy_sluice_water"]
pub struct FlowEdges {
    /// The side toward −X.
    pub min_x: FlowEdge,
    /// The side toward +X.
    pub max_x: FlowEdge,
    /// The side toward −Z.
    pub min_z: FlowEdge,
    /// The side toward +Z.
    pub max_z: FlowEdge,
}

impl FlowEdges {
    /// The same on all four sides.
    pub fn all(edge: FlowEdge) -> Self {
        Self::default().with_x(edge, edge).with_z(edge, edge)
    }

    /// Sets the sides toward −X and +X.
    pub fn with_x(self, min_x: FlowEdge, max_x: FlowEdge) -> Self {
        Self {
            min_x,
            max_x,
            ..self
        }
    }

    /// Sets the sides toward −Z and +Z.
    pub fn with_z(self, min_z: FlowEdge, max_z: FlowEdge) -> Self {
        Self {
            min_z,
            max_z,
            ..self
        }
    }

    pub(crate) fn to_array(self) -> [FlowEdge; 4] {
        [self.min_x, self.max_x, self.min_z, self.max_z]
    }
}

pub(super) fn plugin(app: &mut App) {
    app.init_asset::<FlowState>()
        .register_asset_loader(state::Loader)
        .register_type::<(FlowingWater, FlowSource, FlowPump, FlowBarrier)>();
}
