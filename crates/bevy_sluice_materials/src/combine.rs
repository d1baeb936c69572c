//! How two surfaces' coefficients become one.

use bevy::prelude::*;
use bevy_sluice_core::file::Problem;
use serde::{Deserialize, Serialize};

use CombineMode::*;

/// A rule for one coefficient from two. There will be no others, since a [`CombinePriority`] names each.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_materials::*};
/// assert_eq!(CombineMode::Multiply.combine(0.5, 0.5), 0.25);
/// ```
#[derive(Reflect, Serialize, Deserialize, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[reflect(Default, Serialize, Deserialize)]
#[type_path = "bevy_sluice_materials"]
pub enum CombineMode {
    /// Their mean.
    #[default]
    #[serde(alias = "average")]
    Average,
    /// The smaller: ice is slippery whatever stands on it.
    #[serde(alias = "minimum")]
    Min,
    /// The larger: a rubber ball bounces on anything.
    #[serde(alias = "maximum")]
    Max,
    /// Their product.
    #[serde(alias = "multiply")]
    Multiply,
}

impl CombineMode {
    pub(crate) const ALL: [Self; 4] = [Average, Min, Max, Multiply];

    /// Combines two coefficients by this rule.
    pub fn combine(self, a: f32, b: f32) -> f32 {
        match self {
            Average => a.midpoint(b),
            Min => a.min(b),
            Max => a.max(b),
            Multiply => a * b,
        }
    }
}

/// Which mode is used when two surfaces ask for different ones.
///
/// ```
/// # use {bevy::prelude::*, bevy_sluice_materials::*};
/// use CombineMode::*;
///
/// assert_eq!(CombinePriority::DEFAULT.winner(Min, Multiply), Min);
/// assert_eq!(CombinePriority::PHYSX.winner(Min, Multiply), Multiply);
/// ```
#[derive(Resource, Reflect, Serialize, Deserialize, Clone, Copy, Debug, PartialEq, Eq)]
#[reflect(opaque, Resource, Default, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<CombineMode>", into = "Vec<CombineMode>")]
#[type_path = "bevy_sluice_materials"]
pub struct CombinePriority([CombineMode; 4]);

impl CombinePriority {
    /// Max, then Min, then Multiply, then Average.
    pub const DEFAULT: Self = Self([Max, Min, Multiply, Average]);

    /// Max, then Multiply, then Min, then Average: the order of PhysX, Unity, Unreal, Avian and Rapier.
    pub const PHYSX: Self = Self([Max, Multiply, Min, Average]);

    /// A ranking from highest to lowest, which must name each mode once.
    pub fn new(ranking: &[CombineMode]) -> Result<Self, Problem> {
        let wrong = |cause| Problem::new(cause).with_hint("name each mode once, highest first");
        for (index, mode) in ranking.iter().enumerate() {
            if ranking[..index].contains(mode) {
                return Err(wrong(format!("the ranking has `{mode:?}` twice")).within(index));
            }
        }
        match CombineMode::ALL.iter().find(|mode| !ranking.contains(mode)) {
            Some(mode) => Err(wrong(format!("the ranking lacks `{mode:?}`"))),
            None => Ok(Self(std::array::from_fn(|index| ranking[index]))),
        }
    }

    /// The modes from highest to lowest.
    pub fn ranking(&self) -> &[CombineMode] {
        &self.0
    }

    /// The mode that both surfaces use.
    pub fn winner(&self, a: CombineMode, b: CombineMode) -> CombineMode {
        let highest = self.0.into_iter().find(|&mode| mode == a || mode == b);
        highest.unwrap_or(a)
    }
}

impl Default for CombinePriority {
    fn default() -> Self {
        Self::DEFAULT
    }
}

impl TryFrom<Vec<CombineMode>> for CombinePriority {
    type Error = Problem;

    fn try_from(ranking: Vec<CombineMode>) -> Result<Self, Problem> {
        Self::new(&ranking)
    }
}

impl From<CombinePriority> for Vec<CombineMode> {
    fn from(priority: CombinePriority) -> Self {
        priority.0.into()
    }
}
