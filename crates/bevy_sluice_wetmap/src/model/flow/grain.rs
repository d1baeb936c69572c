//! The fine unevenness of a surface, which gathers a sheet of liquid into rivulets.
//!
//! It is a sum of four upright corrugations through the mesh's own space. So its grooves run straight down
//! any wall, and know nothing of seams.

use bevy::math::{Vec3, Vec4};

/// The wavelengths of the corrugations, in texels. A rivulet is three to five wide, and no two share a factor, so the pattern does not repeat.
const WAVELENGTHS: Vec4 = Vec4::new(11.3, 15.1, 12.7, 17.9);

/// The steepest tilt of one corrugation, as a share of the surface's own slope.
const TILT: f32 = 0.45;

/// The level ways in which they lie: 20°, 65°, 110° and 155°.
const COSINES: Vec4 = Vec4::new(0.94, 0.423, -0.342, -0.906);
const SINES: Vec4 = Vec4::new(0.342, 0.906, 0.94, 0.423);

/// A slight lean makes grooves wander and merge.
const LEANS: Vec4 = Vec4::new(0.04, -0.09, 0.07, -0.05);

const OFFSETS: Vec4 = Vec4::new(0.63, 0.21, 0.87, 0.39);

pub(in crate::model) struct Grain {
    /// The change of the four phases along the mesh's x, y and z.
    waves: [Vec4; 3],
    /// The depth of each corrugation, in texels.
    depths: Vec4,
}

/// The grain at one point.
pub(in crate::model) struct Relief {
    /// Its height, in texels.
    pub height: f32,
    slopes: Vec4,
    curvatures: Vec4,
}

impl Grain {
    /// `down` is a direction in the space whose unit is a texel.
    pub fn new(strength: f32, down: Vec3, texels_per_unit: Vec3) -> Self {
        let down = down.normalize_or(Vec3::NEG_Y);
        let (across, along) = down.any_orthonormal_pair();
        let wave = |axis: usize| {
            (COSINES * across[axis] + SINES * along[axis] + LEANS * down[axis])
                * texels_per_unit[axis]
                / WAVELENGTHS
        };
        Self {
            waves: [0, 1, 2].map(wave),
            depths: WAVELENGTHS * (strength * TILT / 3.0),
        }
    }

    /// How the phases change over a step in the mesh's space.
    pub fn phases(&self, step: Vec3) -> Vec4 {
        self.waves[0] * step.x + self.waves[1] * step.y + self.waves[2] * step.z
    }

    #[inline]
    pub fn at(&self, point: Vec3) -> Relief {
        // Adding this and taking it away rounds to a whole number, without a call to `round`.
        const ROUNDING: f32 = 1.5 * (1 << 23) as f32;
        let phases = self.phases(point) + OFFSETS;
        let swing = 2.0 * (phases - ((phases + ROUNDING) - ROUNDING));
        let rise = swing.abs();
        Relief {
            height: (rise * rise * (3.0 - 2.0 * rise)).dot(self.depths),
            slopes: 12.0 * swing * (1.0 - rise) * self.depths,
            curvatures: (24.0 - 48.0 * rise) * self.depths,
        }
    }
}

impl Relief {
    /// The rise over a step that changes the phases so.
    pub fn slope(&self, phases: Vec4) -> f32 {
        self.slopes.dot(phases)
    }

    /// Whether the bottom of a groove lies within one such step.
    pub fn is_groove(&self, phases: Vec4) -> bool {
        self.slope(phases).abs() < self.curvatures.dot(phases * phases)
    }
}
