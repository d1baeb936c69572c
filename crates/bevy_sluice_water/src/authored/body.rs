//! A body of water, its shape, and the things that it takes notice of.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{LiquidGrid, WaterKind, WaterProfile};

/// Water or lava whose mean level is this entity's height.
///
/// The shape follows the entity's position, its turn about Y and its scale. A surface is always level,
/// so any tilt is ignored. A body that cannot be used is left out, with one warning that says why.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_water::*};
/// let lake = WaterBody::new(WaterKind::Lake, WaterShape::Rectangle(vec2(40.0, 25.0)));
/// let on_a_hill = (lake, Transform::from_xyz(0.0, 12.0, 0.0));
/// ```
#[derive(Component, Reflect, Clone, Debug, Default)]
#[reflect(Component, Default)]
#[require(Transform)]
#[non_exhaustive]
#[type_path = "bevy_sluice_water"]
pub struct WaterBody {
    /// Which built-in profile it has, unless `profile` is set.
    pub kind: WaterKind,
    /// Where it lies.
    pub shape: WaterShape,
    /// A profile of the game's own. Until it has loaded, `kind` stands in.
    pub profile: Option<Handle<WaterProfile>>,
    /// The current in m/s along the entity's X and Z. A grid's own flows add to it.
    pub flow: Vec2,
}

impl WaterBody {
    /// Still water of a kind and shape.
    pub fn new(kind: WaterKind, shape: WaterShape) -> Self {
        Self {
            kind,
            shape,
            ..default()
        }
    }

    /// An ocean to the horizon.
    pub fn sea() -> Self {
        Self::default()
    }

    /// Uses a profile in place of the kind's.
    pub fn with_profile(mut self, profile: Handle<WaterProfile>) -> Self {
        self.profile = Some(profile);
        self
    }

    /// Sets the current.
    pub fn with_flow(mut self, flow: Vec2) -> Self {
        self.flow = flow;
        self
    }
}

/// Gives the [`WaterBody`] beside it a profile, for a level editor: the path of a `.water.ron` file, from the folder of
/// the level's own file.
#[derive(Component, Reflect, Clone, Debug, Default, PartialEq, Eq)]
#[reflect(Component, Default, Clone)]
#[require(WaterBody)]
#[type_path = "bevy_sluice_water"]
pub struct WaterProfilePath(pub String);

impl bevy_sluice_core::FileByPath for WaterProfilePath {
    type Asset = WaterProfile;

    fn path(&self) -> &str {
        &self.0
    }

    fn apply(mut entity: EntityWorldMut, file: Handle<WaterProfile>) {
        if let Some(mut body) = entity.get_mut::<WaterBody>() {
            body.profile = Some(file);
        }
    }
}

/// The extent of a body, in metres along its entity's X and Z. Let it reach a little into its banks.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_water::*};
/// let pond = WaterShape::Polygon(vec![vec2(0.0, 0.0), vec2(9.0, 1.0), vec2(4.0, 7.0)]);
/// ```
#[derive(Reflect, Serialize, Deserialize, Clone, Debug, Default, PartialEq)]
#[reflect(Default, Serialize, Deserialize)]
#[non_exhaustive]
#[type_path = "bevy_sluice_water"]
pub enum WaterShape {
    /// Everywhere, out to the horizon.
    #[default]
    Sea,
    /// A rectangle of this size, centred on the entity.
    Rectangle(Vec2),
    /// The inside of 3 to 4096 corners, in either winding. Its sides must not cross.
    Polygon(Vec<Vec2>),
    /// Level data, with its first vertex on the entity.
    Grid(LiquidGrid),
}

/// Marks the meshes at and under this entity as terrain, which waves feel and surf breaks on.
///
/// The highest marked surface at each place is the bed, so leave bridges, roofs and hulls unmarked.
/// Terrain that comes, goes or changes is measured a little on each tick, and the waves then blend to it.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_water::*};
/// fn spawn_island(mut commands: Commands, assets: Res<AssetServer>) {
///     commands.spawn((WorldAssetRoot(assets.load("island.glb#Scene0")), WaterBed));
/// }
/// ```
#[derive(Component, Reflect, Clone, Copy, Debug, Default)]
#[reflect(Component, Default)]
#[require(Transform)]
#[type_path = "bevy_sluice_water"]
pub struct WaterBed;

/// Makes wake foam and rings while this entity is at the surface, and bobs it with the swell.
///
/// The bob is visual: it moves `GlobalTransform` for drawing only, and never `Transform`.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_water::*};
/// let diver = (Swimmer::default().with_radius(0.5), Transform::default());
/// ```
#[derive(Component, Reflect, Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
#[reflect(Component, Default, Serialize, Deserialize)]
#[serde(default)]
#[require(Transform)]
#[non_exhaustive]
#[type_path = "bevy_sluice_water"]
pub struct Swimmer {
    /// Half its width at the waterline, in metres: 0 to 100. Default 0.35.
    pub radius: f32,
    /// How far above or below the mean level its origin may be while it swims, in metres. Default 1.5.
    pub reach: f32,
    /// Whether it bobs and leans.
    pub bob: bool,
}

impl Default for Swimmer {
    fn default() -> Self {
        Self {
            radius: 0.35,
            reach: 1.5,
            bob: true,
        }
    }
}

impl Swimmer {
    /// Sets the radius.
    pub fn with_radius(mut self, radius: f32) -> Self {
        self.radius = radius;
        self
    }

    /// Sets the reach.
    pub fn with_reach(mut self, reach: f32) -> Self {
        self.reach = reach;
        self
    }

    /// Turns the bob on or off.
    pub fn with_bob(mut self, bob: bool) -> Self {
        self.bob = bob;
        self
    }

    pub(crate) fn has_sound_radius(&self) -> bool {
        (0.0..=100.0).contains(&self.radius)
    }
}
