//! What two surfaces combine to.

use std::fmt;

use super::{MAX_VALUE, SurfaceProperties};
use crate::{CombineMode, CombinePriority};

/// Where a combined value comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Rule {
    /// The higher of the two surfaces' modes.
    #[non_exhaustive]
    Combined {
        /// The mode that won.
        mode: CombineMode,
        /// Each surface's own value.
        values: [f32; 2],
    },
    /// The library gives this for the two surfaces.
    Pair(f32),
}

/// The coefficients of a contact. `Display` says how they came about.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Combined {
    /// The coefficient of friction while the contact slips.
    pub friction: f32,
    /// The same while it does not.
    pub static_friction: f32,
    /// The share of the speed of approach that comes back.
    pub restitution: f32,
    /// The contact's [`RollingResistance`](crate::RollingResistance).
    pub rolling_resistance: f32,
    /// The speed of approach under which nothing bounces, in m/s.
    pub bounce_threshold: f32,
    /// What gave the friction, before modifiers.
    pub friction_rule: Rule,
    /// What gave the restitution, before modifiers.
    pub restitution_rule: Rule,
    /// What [`ContactModifier`](crate::ContactModifier)s have multiplied both frictions by.
    pub friction_scale: f32,
    /// What they have multiplied the restitution by.
    pub restitution_scale: f32,
}

impl Rule {
    fn value(self) -> f32 {
        match self {
            Self::Combined {
                mode,
                values: [one, other],
            } => mode.combine(one, other),
            Self::Pair(value) => value,
        }
    }
}

impl Combined {
    /// The scales are those of friction and restitution.
    #[inline(always)]
    pub(crate) fn new(
        one: &SurfaceProperties,
        other: &SurfaceProperties,
        priority: &CombinePriority,
        [friction_scale, restitution_scale]: [f32; 2],
    ) -> Self {
        let pair = one
            .surface
            .as_ref()
            .zip(other.surface.as_ref())
            .and_then(|(one, other)| one.pair_with(other).or_else(|| other.pair_with(one)));
        let (a, b) = (&one.material, &other.material);
        let (grip, bounce) = (
            priority.winner(a.friction_combine, b.friction_combine),
            priority.winner(a.restitution_combine, b.restitution_combine),
        );
        let rule = |given: Option<f32>, mode, values| {
            given.map_or(Rule::Combined { mode, values }, Rule::Pair)
        };
        let friction_rule = rule(
            pair.and_then(|pair| pair.friction),
            grip,
            [a.friction, b.friction],
        );
        let restitution_rule = rule(
            pair.and_then(|pair| pair.restitution),
            bounce,
            [a.restitution, b.restitution],
        );
        let holding = rule(
            pair.and_then(|pair| pair.static_friction.or(pair.friction)),
            grip,
            [one.static_friction, other.static_friction],
        );
        Self {
            friction: (friction_rule.value() * friction_scale).min(MAX_VALUE),
            static_friction: (holding.value().max(friction_rule.value()) * friction_scale)
                .min(MAX_VALUE),
            restitution: (restitution_rule.value() * restitution_scale)
                .min(restitution_rule.value().max(1.0)),
            rolling_resistance: pair
                .and_then(|pair| pair.rolling_resistance)
                .unwrap_or(one.rolling_resistance.max(other.rolling_resistance)),
            bounce_threshold: one.bounce_threshold.max(other.bounce_threshold),
            friction_rule,
            restitution_rule,
            friction_scale,
            restitution_scale,
        }
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Combined {
                mode,
                values: [one, other],
            } => write!(formatter, "{mode:?} of {one} and {other}"),
            Self::Pair(value) => write!(formatter, "the pair's {value}"),
        }
    }
}

impl fmt::Display for Combined {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let why = |rule: Rule, scale: f32| {
            if scale == 1.0 {
                rule.to_string()
            } else {
                format!("{rule}, times {scale} by modifiers")
            }
        };
        write!(
            formatter,
            "friction {:.3} ({}), static {:.3}, ",
            self.friction,
            why(self.friction_rule, self.friction_scale),
            self.static_friction
        )?;
        write!(
            formatter,
            "restitution {:.3} ({})",
            self.restitution,
            why(self.restitution_rule, self.restitution_scale)
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{CombineMode::*, PhysicsMaterial};

    fn surface(value: f32, mode: CombineMode) -> SurfaceProperties {
        SurfaceProperties::plain(PhysicsMaterial {
            friction: value,
            restitution: value,
            friction_combine: mode,
            restitution_combine: mode,
        })
    }

    #[test]
    fn the_higher_mode_gives_the_value_whichever_side_asks_for_it() {
        let ranked = [(Max, 0.8), (Min, 0.6), (Multiply, 0.48), (Average, 0.7)];
        for (one, other) in (0..16).map(|pair| (pair / 4, pair % 4)) {
            let [a, b] = [surface(0.8, ranked[one].0), surface(0.6, ranked[other].0)];
            let combined = Combined::new(&a, &b, &CombinePriority::DEFAULT, [1.0; 2]);
            let expected = ranked[usize::min(one, other)].1;
            assert!(
                (combined.friction - expected).abs() < 1e-6
                    && (combined.restitution - expected).abs() < 1e-6
            );
        }
    }

    #[test]
    fn modifiers_scale_both_frictions_and_never_make_a_bounce_gain_energy() {
        let side = surface(0.5, Average);
        let combined = Combined::new(&side, &side, &CombinePriority::DEFAULT, [0.5, 4.0]);
        assert_eq!(
            [
                combined.friction,
                combined.static_friction,
                combined.restitution
            ],
            [0.25, 0.25, 1.0]
        );
    }
}
