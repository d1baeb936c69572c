//! Where a body lies: its checked shape, and that shape's place in the world.

use std::sync::Arc;

use bevy::{
    math::{Affine3A, Vec3Swizzles, Vec4Swizzles},
    prelude::*,
};
use bevy_sluice_core::file::Problem;

use super::{lattice::Lattice, polygon::distance_field};
use crate::{GridFill, LiquidGrid, WaterShape};

/// The level part of a transform.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Placement {
    pub origin: Vec3,
    pub world_from_local: Mat2,
    pub local_from_world: Mat2,
    pub height_scale: f32,
}

impl Placement {
    pub const IDENTITY: Self = Self {
        origin: Vec3::ZERO,
        world_from_local: Mat2::IDENTITY,
        local_from_world: Mat2::IDENTITY,
        height_scale: 1.0,
    };

    pub fn new(transform: Affine3A) -> Result<Self, Problem> {
        let axes = transform.matrix3;
        let levelled = |axis: Vec3A| axis.xz().normalize_or_zero() * axis.length();
        let world_from_local = Mat2::from_cols(levelled(axes.x_axis), levelled(axes.z_axis));
        if !transform.is_finite() || world_from_local.determinant().abs() < 1e-9 {
            return Err(Problem::new(
                "its transform is not finite, has a zero scale, or stands on edge",
            ));
        }
        Ok(Self {
            origin: transform.translation.into(),
            world_from_local,
            local_from_world: world_from_local.inverse(),
            height_scale: axes.y_axis.length(),
        })
    }

    pub fn to_local(self, world: Vec2) -> Vec2 {
        self.local_from_world * (world - self.origin.xz())
    }

    pub fn to_world(self, local: Vec2) -> Vec2 {
        self.world_from_local * local + self.origin.xz()
    }

    /// The box in the world round a rectangle of its own space.
    pub fn bounds_of(self, Rect { min, max }: Rect) -> Rect {
        let corners = [min, max, Vec2::new(min.x, max.y), Vec2::new(max.x, min.y)];
        (corners.into_iter()).fold(Rect::EMPTY, |bounds, corner| {
            bounds.union_point(self.to_world(corner))
        })
    }

    /// The turn without the scale, which is what a velocity takes.
    pub fn turn(self) -> Mat2 {
        Mat2::from_cols(
            self.world_from_local.x_axis.normalize(),
            self.world_from_local.y_axis.normalize(),
        )
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Footprint {
    Sea,
    Rectangle(Rect),
    /// The signed distance, then zeros.
    Polygon(Arc<Lattice>),
    /// The height; 1 plus the opacity, negative where the cell that starts here is a hole; and the flow.
    Grid {
        field: Arc<Lattice>,
        /// The depths that stand in for the terrain, in the first channel.
        depths: Option<Arc<Lattice>>,
        traits: GridTraits,
    },
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(
    not(feature = "render"),
    expect(dead_code, reason = "only drawing needs these")
)]
pub(crate) struct GridTraits {
    pub lowest: f32,
    pub highest: f32,
    pub has_opacities: bool,
    pub has_flows: bool,
}

/// A shape at one place, in its own space.
#[derive(Clone, Copy, Default)]
pub(crate) struct Spot {
    pub height: f32,
    pub flow: Vec2,
}

impl Footprint {
    pub fn new(shape: &WaterShape) -> Result<Self, Problem> {
        match shape {
            WaterShape::Sea => Ok(Self::Sea),
            WaterShape::Rectangle(size) if size.is_finite() && size.min_element() > 0.0 => {
                Ok(Self::Rectangle(Rect::from_center_size(Vec2::ZERO, *size)))
            }
            WaterShape::Rectangle(size) => Err(Problem::new(format!(
                "its rectangle is {size}, but both sides must be finite and above 0"
            ))),
            WaterShape::Polygon(corners) => {
                distance_field(corners).map(Arc::new).map(Self::Polygon)
            }
            WaterShape::Grid(grid) => grid.check().map(|()| Self::from_grid(grid)),
        }
    }

    fn from_grid(grid: &LiquidGrid) -> Self {
        let opacities = match &grid.fill {
            GridFill::Opacities(opacities) => Some(opacities),
            _ => None,
        };
        let across = grid.cells.x as usize + 1;
        let field = grid.lattice(|index| {
            let cell =
                UVec2::new((index % across) as u32, (index / across) as u32).min(grid.cells - 1);
            let is_hole = grid.holes.get((cell.y * grid.cells.x + cell.x) as usize) == Some(&true);
            let opacity = 1.0
                + f32::from(
                    opacities
                        .and_then(|list| list.get(index).copied())
                        .unwrap_or(0),
                ) / 255.0;
            let flow = grid.flows.get(index).copied().unwrap_or_default();
            [
                grid.heights.get(index).copied().unwrap_or(0.0),
                if is_hole { -opacity } else { opacity },
                flow.x,
                flow.y,
            ]
        });
        let heights = || field.values.iter().map(|value| value[0]);
        let traits = GridTraits {
            lowest: heights().fold(f32::MAX, f32::min),
            highest: heights().fold(f32::MIN, f32::max),
            has_opacities: opacities.is_some(),
            has_flows: grid.flows.iter().any(|&flow| flow != Vec2::ZERO),
        };
        let depths = match &grid.fill {
            GridFill::Depths(depths) if !depths.is_empty() => Some(Arc::new(
                grid.lattice(|index| [depths[index], 0.0, 0.0, 0.0]),
            )),
            _ => None,
        };
        Self::Grid {
            field: Arc::new(field),
            depths,
            traits,
        }
    }

    /// The box round the shape, in its own space. A sea has none.
    pub fn bounds(&self) -> Option<Rect> {
        match self {
            Self::Rectangle(bounds) => Some(*bounds),
            _ => self
                .lattice()
                .map(|field| Rect::from_corners(field.corner, field.corner + field.extent())),
        }
    }

    pub fn lattice(&self) -> Option<&Arc<Lattice>> {
        match self {
            Self::Polygon(field) | Self::Grid { field, .. } => Some(field),
            _ => None,
        }
    }

    pub fn contains(&self, local: Vec2) -> bool {
        self.bounds().is_none_or(|bounds| bounds.contains(local))
            && match self {
                Self::Polygon(field) => field.sample(local - field.corner).x >= 0.0,
                Self::Grid { field, .. } => field.at((local / field.spacing).as_uvec2()).y > 0.0,
                _ => true,
            }
    }

    /// The shape at a place. Beyond the shape, it is as at its nearest border.
    pub fn spot(&self, local: Vec2) -> Spot {
        let Self::Grid { field, .. } = self else {
            return Spot::default();
        };
        let value = field.sample(local);
        Spot {
            height: value.x,
            flow: value.zw(),
        }
    }
}
